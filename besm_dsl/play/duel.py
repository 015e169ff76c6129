"""Sets two fighters against each other, and says what the model leaves out for them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from besm_dsl.names import listed, match_key
from besm_dsl.play.actor import Actor, CannotPlayError, number_in, pick
from besm_dsl.play.blows import Blows, Defender, best_blows, blows_of, defender_of
from besm_dsl.play.initiative import chance_of_going_first
from besm_dsl.play.odds import Odds, odds_of
from besm_dsl.semantics.sheet import Attack, Purchase

_FIGURES_USED = ("health", "shock", "acv", "dcv", "initiative", "armor")
# An option that changes one of these is in the figures, or has a line of its own among what is left out.
_VALUES_USED = frozenset(
    map(
        match_key,
        (
            *("roll", "edge", "damage", "total_damage", "defense_change", "range", "shots", "energy_cost"),
            *("armor_times", "armor_change", "field_times", "field_change"),
        ),
    )
)


class Side(NamedTuple):
    actor: Actor
    defender: Defender
    blows: Blows  # against the other side
    goes_first: Fraction
    left_out: tuple[str, ...]


class Duel(NamedTuple):
    sides: tuple[Side, Side]
    odds: Odds


def duel(a: Actor, b: Actor, attack_a: str | None = None, attack_b: str | None = None) -> Duel:
    if a.edition.name != b.edition.name:
        raise CannotPlayError(
            f"{a.name} is under {a.edition.name} and {b.name} under {b.edition.name}: "
            "a duel needs both under the same rules"
        )
    if _dice_of(a) != _dice_of(b):
        raise CannotPlayError(f"house rules give {a.name} and {b.name} different dice: a duel needs the same")
    guard_a, guard_b = defender_of(a), defender_of(b)
    blows_a, blows_b = _blows(a, attack_a, guard_b), _blows(b, attack_b, guard_a)
    first = chance_of_going_first(
        a.edition.initiative_dice,
        (a.number("initiative", "Initiative"), b.number("initiative", "Initiative")),
        (a.initiative_edge(), b.initiative_edge()),
    )
    sides = (
        Side(a, guard_a, blows_a, first, tuple(_left_out(a, guard_a, blows_a.attack))),
        Side(b, guard_b, blows_b, 1 - first, tuple(_left_out(b, guard_b, blows_b.attack))),
    )
    return Duel(sides, odds_of((blows_a, blows_b), first))


def _dice_of(actor: Actor) -> object:
    return actor.edition._replace(title="", reminder=(), usual_target=None)


def _blows(actor: Actor, named: str | None, defender: Defender) -> Blows:
    if named is None:
        return best_blows(actor, defender)
    attack = pick(named, [(each.name, each) for each in actor.attacks()], f"attack of {actor.name}")
    return blows_of(actor, attack, defender)


def _left_out(actor: Actor, defender: Defender, attack: Attack | None) -> Iterator[str]:
    if attack:
        if cost := number_in(attack.values, "energy_cost"):
            pool = actor.own_figure("energy")
            yield f"that {attack.name} costs {cost} Energy a use{f', out of {pool}' if pool else ''}"
        if shots := number_in(attack.values, "shots"):
            yield f"that {attack.name} runs out after shot {shots}"
        if names := [each.name for each in attack.options if not each.affects & _VALUES_USED]:
            yield f"what {listed(names, 'and')} would do for {attack.name}, beyond its damage"
    if defender.field and defender.field.options:
        names = [each.name for each in defender.field.options]
        yield f"what {listed(names, 'and')} would do for {defender.field.name}, beyond what it stops"
    used = [derived for block in actor.blocks() for derived in block.derived if derived.key in _FIGURES_USED]
    if variants := [f"{each.name} {v.figure} {v.situation}" for each in used for v in each.variants]:
        yield f"figures for special cases: {listed(variants, 'and')}"

    # The rules are data, so an entry is known to count by being named in the working of a figure that does.
    figures = [*actor.stats.values(), *filter(None, map(actor.figure, _FIGURES_USED))]
    figures += [*(each.figure for each in used), *(attack.values.values() if attack else ())]
    workings = "\n".join(figure.working for figure in figures)
    carried = {id(purchase) for purchase, _ in actor.carried()}
    idle = [
        each
        for each in actor.purchases()
        if each is not defender.field and id(each) not in carried and _is_idle(each, workings)
    ]
    if idle:
        yield listed((f"{each.name} “{each.label}”" if each.label else each.name for each in idle), "and")


def _is_idle(purchase: Purchase, workings: str) -> bool:
    if purchase.kind == "stat" or "damage" in purchase.values or "initiative_edge" in purchase.values:
        return False
    if purchase.contents:
        return purchase.contents.stands_alone
    if purchase.kind == "skill" and match_key(purchase.stat) not in _FIGURES_USED:
        return False
    return "stops_when" in purchase.values or purchase.name not in workings
