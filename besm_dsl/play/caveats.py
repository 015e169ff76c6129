"""Says what a duel assumes and leaves out for one fighter."""

from collections.abc import Iterator

from besm_dsl.base.names import listed, match_key
from besm_dsl.base.numbers import show_signed
from besm_dsl.play.fighter import Fighter
from besm_dsl.play.tactics import Tactic
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.sheet import Case, Choice, Purchase, number_in

_FIGHT_FIGURES = {
    vocabulary.ACV: "ACV",
    vocabulary.DCV: "DCV",
    vocabulary.INITIATIVE: "Initiative",
    vocabulary.ARMOR: "armor",
    vocabulary.ATTACKER_ROLL_CHANGE: "attackers' rolls",
    vocabulary.DAMAGE_TAKEN_TIMES: "damage taken",
}


def case_text(key: str, case: Case) -> str:
    """Say what a case does to a figure of its fighter's."""
    if key == vocabulary.DAMAGE_TAKEN_TIMES:
        change = f"damage taken x {case.amount}" if case.amount else "no damage taken"
    else:
        change = f"{_FIGHT_FIGURES[key]} {show_signed(case.amount)}"
    is_named = key in vocabulary.HIT_FIGURES and case.giver
    return f"{change} {case.situation.words}" + (f" ({case.giver})" if is_named else "")


def assumptions_of(made: list[Tactic], faced: list[Tactic]) -> Iterator[str]:
    """Say which figures for special cases were taken to hold, in the attacks that it makes and faces."""
    attacks = (
        f"that it uses {move.exchange.attack.name} {each.situation.words}"
        if each.is_on_row
        else f"{move.exchange.attack.name} {show_signed(each.amount)} {each.situation.words}"
        for move in made
        for each in move.cases
    )
    yield from dict.fromkeys(attacks)
    met: dict[str, dict[str, None]] = {}
    for exchange in (move.exchange for move in faced):
        for key in (key for key in _FIGHT_FIGURES if key not in (vocabulary.ACV, vocabulary.INITIATIVE)):
            for case in exchange.met.get(key, ()):
                met.setdefault(case_text(key, case), {})[exchange.attack.name] = None
    yield from (f"{text}, against {listed(names, 'and')}" for text, names in met.items())


def left_out_of(fighter: Fighter, made: list[Tactic], faced: list[Tactic]) -> Iterator[str]:
    actor = fighter.actor
    used = {move.exchange.attack.id for move in made}
    for attack in actor.attacks:
        if attack.id in used:
            yield from _options_left_out(attack.name, attack.options)
            if fighter.energy is None and number_in(attack.values, vocabulary.ENERGY_COST):
                yield f"what {attack.name} costs, as the sheet gives no Energy"
        elif number_in(attack.values, vocabulary.HELD_BACK):
            yield f"{attack.name}, which works only in special circumstances"

    met = {case for move in faced for cases in move.exchange.met.values() for case in cases}
    unused = [
        case_text(key, case)
        for key in _FIGHT_FIGURES
        for case in fighter.cases(key)
        if case.giver
        and case.situation.is_open
        and not (case.is_counted or case in met or fighter.switches.chosen([case]))
    ]
    if unused:
        yield f"figures for special cases: {listed(unused, 'and')}"

    skills = {
        each.skill for cases in (*actor.cases.values(), *(move.cases for move in made)) for each in cases
    }
    skills |= {move.exchange.attempt.skill.name for move in made if move.exchange.attempt.skill}
    field, unread, idle = actor.force_field, {each.id for each in actor.unread}, []
    for each in filter(_might_matter, actor.purchases):
        is_field = field is not None and each.values is field.values
        if each.kind == "skill":
            idle += [each.title] if each.name not in skills else []
        elif each.id in unread and not (is_field or vocabulary.WORN_ARMOR in each.values):
            idle.append(each.title)
        else:
            yield from _options_left_out(each.name, each.options)
    if idle:
        yield listed(dict.fromkeys(idle), "and")


def _might_matter(purchase: Purchase) -> bool:
    """Stats always count, other attacks were not chosen, and most skills are for no combat roll."""
    if purchase.kind == "skill":
        return match_key(purchase.stat) in _FIGHT_FIGURES
    may_tell = purchase.is_tactical or purchase.is_house_rule
    is_actor = purchase.contents is not None and purchase.contents.stands_alone
    return may_tell and not is_actor and purchase.kind != "stat" and vocabulary.DAMAGE not in purchase.values


def _options_left_out(owner: str, options: tuple[Choice, ...]) -> Iterator[str]:
    if unread := [each.name for each in options if not each.counts_in_fight]:
        yield f"the special effects of {owner} ({', '.join(unread)})"
