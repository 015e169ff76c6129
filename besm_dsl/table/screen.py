"""What the table shows: the order and one fighter's card to the GM, and much less to the players."""

from collections.abc import Iterator
from typing import NamedTuple

from besm_dsl.base.numbers import Number, counted, show_number, show_signed
from besm_dsl.play.offers import Maneuver
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.encounter import ALLIES, FOES
from besm_dsl.semantics.sheet import number_in
from besm_dsl.table.powers import lack_of_means
from besm_dsl.table.rolling import manual_cases
from besm_dsl.table.seats import uncast
from besm_dsl.table.state import Affliction, Combatant, FightState
from besm_dsl.view.phrases import joined, with_aside

# The least share of its Health that each word needs.
_STATES = (("Unhurt", 1), ("Grazed", 0.75), ("Hurt", 0.5), ("Badly hurt", 0.25), ("Barely standing", 0))


class Face(NamedTuple):
    """One fighter in the order."""

    id: str
    name: str
    number: int  # among its copies
    health: str
    share: float  # of its Health that is left
    tags: list[str]
    is_down: bool
    has_acted: bool


class Turn(NamedTuple):
    """One line of the encounter, whose copies act together."""

    name: str
    stance: str  # such as "as Lunar Heart", where all of them agree
    is_foe: bool
    initiative: str
    awaited: str  # such as "from round 3", until it has come
    faces: list[Face]


class Gauge(NamedTuple):
    id: str
    name: str
    left: str
    full: str
    share: float
    is_count: bool  # shots and uses, which go one at a time
    word: str = ""  # such as "Down"


class MoveButton(NamedTuple):
    heading: str
    title: str
    figure: str
    about: str
    most_targets: int  # with none, it is rolled at once
    is_spent: bool
    is_for_friends: bool


class Named(NamedTuple):
    id: str
    name: str


class Kit(NamedTuple):
    """All that one fighter has."""

    id: str
    name: str
    stance: str
    stances: list[Named]
    facts: str
    notes: list[str]
    gauges: list[Gauge]
    field: Gauge | None
    is_field_on: bool
    is_hidden: bool
    conditions: list[Named]
    suggestions: list[str]  # of conditions
    moves: list[MoveButton]
    is_high_good: bool
    reminder: list[str]


class Glimpse(NamedTuple):
    """One fighter, as the players see it."""

    name: str
    state: str
    is_foe: bool
    is_current: bool
    is_down: bool


class Screen(NamedTuple):
    round: int
    turns: list[Turn]
    current: str  # the id of the one whose turn it is; empty when all have acted
    outcome: str
    card: Kit | None
    public: list[Glimpse]  # in the order of the turns
    trouble: str = ""


def screen_of(table: FightState, chosen: str) -> Screen:
    """`chosen` is the fighter whose card is wanted. Without one, it is that whose turn it is."""
    order, has_turns = table.in_order(), table.seating.has_turns
    everyone = [each for row in order for each in row]
    faces = {each.id: _face(each) for each in everyone}
    present = [each for each in everyone if each.has_come]
    current = table.current(order)
    usual = current or next((each for each in everyone if not faces[each.id].is_down), None)
    shown = next((each for each in everyone if each.id == chosen), usual or next(iter(everyone), None))
    standing = {each.side for each in everyone if not faces[each.id].is_down}
    outcome = (
        "Every foe is down." if FOES not in standing else "Every ally is down." * (ALLIES not in standing)
    )
    seen = [each for each in present if has_turns and not each.get("hidden")]
    return Screen(
        table.round,
        [_turn(row, [faces[each.id] for each in row]) for row in order],
        current.id if current else "",
        outcome * has_turns,
        _card(shown) if shown else None,
        [_glimpse(each, faces[each.id], each is current) for each in seen],
    )


def _face(fighter: Combatant) -> Face:
    track = fighter.track(vocabulary.HEALTH)
    left, full = (fighter.left(track), track.max.number or 1) if track else (1, 1)
    tags = ["Shock"] * bool(fighter.get("shock"))
    tags += (with_aside(each.name, str(each.rounds or "")) for each in fighter.afflictions)
    tags += (f"{damage:.3g} a round ({int(rounds)})" for damage, rounds in fighter.get("lingering") or ())
    tags = ["hidden"] * bool(fighter.get("hidden")) + tags * (left > 0)
    health, share = show_number(left) if track else "", max(0, float(left / full))
    return Face(
        fighter.id,
        fighter.name,
        fighter.seat.head + 1,
        health,
        share,
        tags,
        left <= 0,
        bool(fighter.get("has acted")),
    )


def _affliction_text(each: Affliction) -> str:
    parts = (
        f"{show_signed(each.modifier)} to attack and defend" * bool(each.modifier),
        f"{each.damage} damage a round" * bool(each.damage),
        counted(each.rounds, "round") * bool(each.rounds),
    )
    return with_aside(each.name, joined(parts, ", "))


def _turn(row: list[Combatant], faces: list[Face]) -> Turn:
    first, member = row[0], row[0].seat.member
    is_alike = all(each.stance is first.stance for each in row)
    initiative = first.initiative if first.has_come else None
    return Turn(
        member.name if row[1:] else first.name,
        first.stance_words * is_alike,
        member.side == FOES,
        "" if initiative is None else show_number(initiative),
        "" if first.has_come else f"from round {member.from_round}",
        faces,
    )


def _glimpse(fighter: Combatant, face: Face, is_current: bool) -> Glimpse:
    """A condition in the GM's own words may tell too much, so a foe shows only those of the rules."""
    words = "Down" if face.is_down else next(name for name, least in _STATES if face.share >= least)
    if is_foe := fighter.side == FOES:
        tags = [*["Shock"] * bool(fighter.get("shock")), *(each.title for each in fighter.rules)]
    else:
        words, tags = joined((with_aside(words, face.health), fighter.stance_words), " "), face.tags
    return Glimpse(
        fighter.name, ", ".join([words, *tags * (not face.is_down)]), is_foe, is_current, face.is_down
    )


def _card(fighter: Combatant) -> Kit:
    actor, seating, member = fighter.actor, fighter.table.seating, fighter.seat.member
    gauges = [
        _gauge(
            each.id,
            each.name + " uses" * (each.kind == "uses"),
            fighter.left(each),
            each.max.number or 1,
            each.kind in ("shots", "uses"),
        )
        for each in fighter.tracks
    ]
    if health := fighter.track(vocabulary.HEALTH):
        word = "Down" if fighter.is_down else "Shock" * bool(fighter.get("shock"))
        gauges = [each._replace(word=word) if each.id == health.id else each for each in gauges]
    field, full = actor.force_field, fighter.of_field(vocabulary.STOPS)
    plain = fighter.stance
    suggestions = [each.title for each in seating.conditions.values()]
    suggestions += [plain.in_use[0].words] if plain.in_use else []
    suggestions += (words for words, _ in manual_cases(actor))
    details = member.role.sheet.block.details
    is_told = not member.role.is_players and member.role.body.kind == "self"
    return Kit(
        fighter.id,
        fighter.name,
        plain.id,
        [
            Named(e.id, with_aside(e.name, "down" * fighter.is_wreck(e)))
            for e in seating.stances_of(fighter.seat).values()
        ],
        joined(_facts(fighter), " · "),
        [
            *filter(None, [member.note]),
            *(f"{e.title}: {e.text}" for e in details if is_told and e.key in ("notes", "")),
        ],
        gauges,
        _gauge("", field.name, fighter.field_left, full, True) if field and full > 0 else None,
        not fighter.is_field_off,
        bool(fighter.get("hidden")),
        [
            Named(each.name, _affliction_text(each))
            for each in fighter.afflictions
            if each.name != (field and field.name)
        ],
        list(dict.fromkeys(suggestions)),
        [_button(fighter, each) for each in fighter.moves],
        actor.edition.high_is_good,
        [*actor.edition.reminder],
    )


def _gauge(id: str, name: str, left: Number, full: Number, is_count: bool) -> Gauge:
    return Gauge(id, name, show_number(left), show_number(full), max(0, float(left / full)), is_count)


def _facts(fighter: Combatant) -> Iterator[str]:
    actor = fighter.actor
    if fighter.is_down:
        yield "Down"
    elif fighter.table.seating.has_turns:
        left = 0 if fighter.get("has acted") else max(0, fighter.actions_left)
        yield f"{left} of {counted(actor.actions, 'action')} left" + ", after Shock" * bool(
            fighter.get("shock")
        )
        yield f"{counted(made, 'defence')} made" if (made := fighter.get("defences")) else ""
    else:
        yield counted(actor.actions, "action") * (actor.actions > 1)
    shown = (actor.value(key) for key in (vocabulary.DCV, vocabulary.ARMOR, vocabulary.SHOCK))
    yield from (f"{each.name} {each.figure}" for each in shown if each and each.figure.value)
    if actor.force_field and not fighter.is_field_off:
        yield f"{actor.force_field.name} {show_number(fighter.field_left)}"
    idle = (actor.force_field, *uncast(actor, fighter.cases))
    others = (each for each in actor.protections if each not in idle)
    yield from (joined((f"{each.name} stops {each.stops}", each.when), " ") for each in others)


def _button(fighter: Combatant, move: Maneuver) -> MoveButton:
    actor, attack = fighter.actor, move.attempt and move.attempt.attack
    cost, now = move.cost_to(actor), fighter.condition
    about = [f"{show_number(move.attempt.damage)} damage"] if move.attempt and attack else []
    about += [f"{show_number(cost.cost)} Energy"] * bool(cost.cost)
    about += [] if cost.magazine is None else [f"{counted(now.shots[cost.magazine], 'shot')} left"]
    about += [f"{counted(fighter.left(uses), 'use')} left"] if (uses := fighter.uses_of(move)) else []
    about += [f"readied {now.prepared} of {cost.preparation}"] * bool(cost.preparation)
    most = 1 + max(0, int(number_in(attack.values, vocabulary.EXTRA_TARGETS))) if attack else 0
    about += [f"up to {most} targets"] * (most > 1)
    about += (each.name for each in (attack.options if attack else ()) if not each.detail)
    about += [f"heals {show_number(move.heals)}"] * bool(move.heals)
    is_power = move.attempt and move.heading == "Powers"
    is_aimed = bool(move.heals or (fighter.table.seating.has_turns and (attack or is_power)))
    return MoveButton(
        move.heading,
        move.title,
        move.figure_for(actor),
        joined(about, ", "),
        max(1, most) * is_aimed,
        bool(lack_of_means(fighter, move)),
        bool(move.heals),
    )
