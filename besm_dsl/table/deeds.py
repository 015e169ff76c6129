"""Carries out what is asked of the table, and gives the event for its log."""

from collections.abc import Callable, Iterator
from random import Random

from besm_dsl.base import limits
from besm_dsl.base.names import listed, match_key
from besm_dsl.base.numbers import counted, show_number
from besm_dsl.base.refusal import Refusal
from besm_dsl.ide.typed_text import whole_number
from besm_dsl.play.attempt import Attempt, Term
from besm_dsl.play.combat import Aim, EndRound, step
from besm_dsl.play.contest import Blow
from besm_dsl.play.exchange import Exchange
from besm_dsl.play.offers import typed_hit
from besm_dsl.play.throws import throw
from besm_dsl.render.chat import result_text
from besm_dsl.rules import vocabulary
from besm_dsl.syntax.quoting import one_line
from besm_dsl.table.events import Deed, Happening, Rolled, differences, health_text
from besm_dsl.table.powers import change_stance, lack_of_means, pay
from besm_dsl.table.rolling import open_cases, take_action, typed_dice, used, wound, wounds_of
from besm_dsl.table.state import Affliction, Combatant, FightState
from besm_dsl.view.phrases import joined

_LONGEST_NAME = 60


def done(table: FightState, deed: Deed) -> Happening:
    event = _DEEDS[deed["do"]](table, deed)
    event = event._replace(lines=[*event.lines, *_leave_wrecks(table)])
    throws = [*map(_roll_text, event.rolls)]
    chat = result_text(event.title, [*throws, *event.lines])
    return event._replace(changes=table.changes, throws=throws, chat=chat)


def _leave_wrecks(table: FightState) -> Iterator[str]:
    for each in table.everyone:
        each.put("repairing", each.get("repairing") and each.is_down)
        while occupant := each.stranded:
            wreck = each.stance.name
            each.stand_as(occupant.id)
            each.put("lingering", None)
            yield f"{each.name} fights on without {wreck}. {health_text(each)}"


def _roll_text(roll: Rolled) -> str:
    outcome = {None: "", True: ", a success", False: ", a failure"}[roll.success]
    return (
        f"{roll.title}: rolled {roll.natural}" + f" {roll.bonus} = {roll.total}" * bool(roll.bonus) + outcome
    )


def _start(table: FightState, deed: Deed) -> Happening:
    hurt = (e for e in table.everyone if any(e.left(track) < (track.max.number or 0) for track in e.tracks))
    names = listed((each.name for each in hurt), "and")
    lines = [line for each in table.everyone for line in _take_first_stance(each)]
    return _new_round(table, deed, [f"Not rested since the last fight: {names}."] * bool(names) + lines)


def _take_first_stance(fighter: Combatant) -> Iterator[str]:
    """A form that has a cost is paid for, or else not taken."""
    first, was = fighter.table.seating.first_stances[fighter.seat.row], fighter.condition
    if move := fighter.move_into(first.id):
        if lack := lack_of_means(fighter, move):
            yield lack
            return
        yield f"{fighter.name} pays to start as {first.name}."
        yield from (*pay(fighter, move), *differences(fighter, was))
    fighter.stand_as(first.id)


def _end(table: FightState, deed: Deed) -> Happening:
    last = table.round
    table.set_round(0)
    return Happening(f"The fight ended in round {last}")


def _new_round(table: FightState, deed: Deed, lines: list[str]) -> Happening:
    awaited = [row for row in table.rows if not row[0].has_come]
    table.set_round(table.round + 1)
    for row in table.rows:
        for each in row:
            each.put("actions", 0)
            each.put("has acted", False)
            each.put("has begun", False)
        _roll_initiative(row[0], deed)
    for first in (row[0] for row in awaited if row[0].has_come):
        lines.append(joined((f"{first.seat.member.name} joins the fight.", first.seat.member.note), " "))
    return Happening(f"Round {table.round}", lines)


def _roll_initiative(first: Combatant, deed: Deed, typed: int | None = None) -> None:
    """A tie is settled by lot."""
    actor, random = first.actor, Random(f"{deed.get('seed', 0)} {first.seat.row}")
    attempt = Attempt(
        "", (Term("", 0),), int(actor.totals[vocabulary.INITIATIVE_EDGE]), vocabulary.INITIATIVE
    )
    first.put("dice", sum(throw(actor.edition, attempt, None, random, typed=typed).kept), of_row=True)
    first.put("lot", random.randrange(1, 10_000), of_row=True)


def _round(table: FightState, deed: Deed) -> Happening:
    lines = [line for each in table.everyone if each.has_come for line in _end_round(each)]
    return _new_round(table, deed, lines) if table.seating.has_turns else Happening("The round ends", lines)


def _end_round(fighter: Combatant) -> Iterator[str]:
    if not fighter.table.seating.has_turns:
        fighter.put("shock", False)
    was, causes = fighter.condition, []
    if was.health > 0:
        bleeding = [(e.name, e.damage) for e in fighter.afflictions] + [
            (e.title, e.bleeds or 0) for e in fighter.rules
        ]
        bleeding = [each for each in bleeding if each[1]]
        figures = fighter.fighter()
        (now,), _ = step(
            [was._replace(lingering=(*was.lingering, *((n, 1) for _, n in bleeding)))], EndRound([figures])
        )
        # A field that cannot be paid for is off, and not broken.
        is_unpaid = now.field < was.field
        fighter.become(now._replace(field=was.field))
        taken = [*bleeding, *(("lingering damage", damage) for damage, _ in was.lingering)]
        causes = [f"takes {show_number(damage)} from {name}" for name, damage in taken]
        if regained := now.health - was.health + sum(damage for _, damage in taken):
            causes.append(f"regenerates {show_number(regained)}")
        if fighter.is_field_off and (regained := fighter.of_field(vocabulary.FIELD_REGAINED)):
            before = fighter.field_left
            fighter.leave_field(before + regained)
            causes += [f"could raise a force field of {fighter.field_left} again"] * (
                fighter.field_left > before
            )
        if is_unpaid:
            fighter.drop_field()
            causes.append("cannot pay for the force field")
    yield from [f"{fighter.name} {listed(causes, 'and')}."] * bool(causes)
    yield from differences(fighter, was)
    yield from (f"{each.name} ends for {fighter.name}." for each in fighter.afflictions if each.rounds == 1)
    lasting = (each for each in fighter.afflictions if each.rounds != 1)
    fighter.set_afflictions([each._replace(rounds=max(0, each.rounds - 1)) for each in lasting])


def _pass(table: FightState, deed: Deed) -> Happening:
    fighter = table.find(deed["who"])
    return Happening(f"{fighter.name} is done", list(take_action(fighter, is_passing=True)))


def _amount(deed: Deed) -> int:
    if not (amount := whole_number(deed.get("amount", ""))):
        raise Refusal("Say how much.")
    return amount


def _harm(table: FightState, deed: Deed) -> Happening:
    amount, targets, lines, exchanges = _amount(deed), [*map(table.find, deed["targets"])], list[str](), []
    if not targets:
        raise Refusal("Say to whom.")
    for target in targets:
        was = target.condition
        if not (health := target.track(vocabulary.HEALTH)):
            raise Refusal(f"{target.name} has no Health to keep count of.")
        if deed["do"] == "hit":
            exchanges.append(
                Exchange(target.actor, typed_hit(amount), target.fighter(*deed.get("cases", ())))
            )
            now, landing = Aim(exchanges[-1]).land(was, Blow(1))
            target.become(now)
            lines += wounds_of(landing, exchanges[-1], was)
        elif deed["do"] == "lose":
            wound(target, amount)
        else:
            target.leave(health, was.health + amount)
        lines += list(differences(target, was)) or [f"{target.name} is as before."]
    what = {"hit": f"A hit of {amount} on", "lose": f"{amount} damage to", "heal": f"{amount} healing for"}
    cases = [*open_cases(targets, exchanges), *deed.get("cases", ())] if exchanges else []
    return Happening(
        f"{what[deed['do']]} {listed((e.name for e in targets), 'and')}", lines, [], [*dict.fromkeys(cases)]
    )


def _mark(table: FightState, deed: Deed) -> Happening:
    fighter = table.find(deed["who"])
    track = next((each for each in fighter.tracks if each.id == deed["name"]), None)
    if track is None:
        raise Refusal("That is no longer on the sheet.")
    was = fighter.left(track)
    left = was + (whole_number(deed["amount"], is_signed=True) or 0)
    fighter.leave(track, max(0, left) if track.kind in ("shots", "uses") else left)
    return Happening(f"{fighter.name}: {track.name} {show_number(was)} → {show_number(fighter.left(track))}")


def _switch_field(table: FightState, deed: Deed) -> Happening:
    fighter = table.find(deed["who"])
    field = fighter.actor.force_field
    if not fighter.is_field_off:
        fighter.drop_field()
        return Happening(f"{fighter.name} switches the force field off")
    if spell := next((each for each in fighter.moves if field and each.raises(field)), None):
        return used(table, deed | {"name": spell.title, "targets": []})
    fighter.put("field off", False)
    return Happening(f"{fighter.name} switches the force field on")


def _field(table: FightState, deed: Deed) -> Happening:
    fighter = table.find(deed["who"])
    was, level = (
        fighter.field_left,
        fighter.of_field(vocabulary.FIELD_LOSS) or fighter.of_field(vocabulary.STOPS),
    )
    fighter.leave_field(was + level * (whole_number(deed["amount"], is_signed=True) or 0))
    return Happening(f"{fighter.name}: force field {show_number(was)} → {show_number(fighter.field_left)}")


def _as(table: FightState, deed: Deed) -> Happening:
    fighter = table.find(deed["who"])
    if move := fighter.move_into(deed["name"]):
        return used(table, deed | {"name": move.title, "targets": []})
    return change_stance(fighter, deed["name"])


def _initiative(table: FightState, deed: Deed) -> Happening:
    first = table.find(table.find(deed["who"]).seat.row)
    _roll_initiative(first, deed, typed_dice(deed.get("amount", ""), first.actor.edition.initiative_dice))
    return Happening(f"{first.seat.member.name}: initiative {show_number(first.initiative or 0)}")


def _afflict(table: FightState, deed: Deed) -> Happening:
    name, targets = one_line(deed["name"])[:_LONGEST_NAME], [*map(table.find, deed["targets"])]
    if not (name and targets):
        raise Refusal("Say which condition, and on whom.")
    rounds, damage = (whole_number(each) or 0 for each in (deed.get("rounds", ""), deed.get("amount", "")))
    new, lines = Affliction(name, min(rounds, limits.ROUNDS), deed.get("modifier", 0), damage), []
    for target in targets:
        if deed["do"] == "afflict":
            target.afflict(new)
        else:
            target.cure(name)
    whom = listed((each.name for each in targets), "and")
    if deed["do"] == "cure":
        return Happening(f"{name} ends for {whom}")
    if rule := table.seating.conditions.get(match_key(name)):
        lines.append(f"{rule.text}.")
    return Happening(f"{whom}: {name}" + f", for {counted(new.rounds, 'round')}" * bool(rounds), lines)


def _call_in(table: FightState, deed: Deed) -> Happening:
    first = table.find(deed["who"])
    first.put("called in", True, of_row=True)
    _roll_initiative(first, deed)
    return Happening(f"{first.seat.member.name} joins the fight", [*filter(None, [first.seat.member.note])])


def _hide(table: FightState, deed: Deed) -> Happening:
    fighter = table.find(deed["who"])
    fighter.put("hidden", is_hidden := not fighter.get("hidden"))
    return Happening(f"{fighter.name} is {'hidden from' if is_hidden else 'shown to'} the players")


def _rest(table: FightState, deed: Deed) -> Happening:
    for key in [each for each in table.values if not each.endswith(" as")]:
        table.put(key, None)
    return Happening("Everything is restored")


_DEEDS: dict[str, Callable[[FightState, Deed], Happening]] = {
    **{"start": _start, "round": _round, "pass": _pass, "use": used, "mark": _mark, "as": _as},
    **{"initiative": _initiative, "call in": _call_in, "hide": _hide, "rest": _rest},
    **dict.fromkeys(("hit", "lose", "heal"), _harm),
    **{"field": _field, "switch field": _switch_field, "end": _end},
    **dict.fromkeys(("afflict", "cure"), _afflict),
}
