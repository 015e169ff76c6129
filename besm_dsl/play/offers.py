"""Lists every roll that an actor's sheet has a figure for, and every power that heals or has a cost."""

from collections.abc import Iterator
from typing import NamedTuple

from besm_dsl.base.numbers import Number, show_number, show_signed
from besm_dsl.play.attempt import Attempt, Term, attack_attempt, attempt_of
from besm_dsl.play.checks import RollRequest, attempt_for
from besm_dsl.play.choosing import named_attacks
from besm_dsl.play.combat import Cost
from besm_dsl.play.situations import own_roll_variants
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.sheet import Actor, Attack, Figure, Protection, Purchase, Rollable, Variant, number_in


class Maneuver(NamedTuple):
    heading: str
    title: str  # no two of an actor's are the same
    attempt: Attempt | None  # None for a power that takes no roll
    power: Purchase | None = None

    @property
    def heals(self) -> Number:
        return number_in(self.power.values, vocabulary.HEALS) if self.power else 0

    def raises(self, protection: Protection) -> bool:
        return protection.is_cast and self.power is not None and self.power.values is protection.values

    def cost_to(self, user: Actor) -> Cost:
        if attack := self.attempt and self.attempt.attack:
            return Cost(user, attack.values, attack.track)
        return Cost(user, self.power.values if self.power else {})

    def figure_for(self, user: Actor) -> str:
        if self.attempt is None:
            return ""
        is_added = user.edition.high_is_good or self.attempt.base == vocabulary.INITIATIVE
        return (show_signed if is_added else show_number)(self.attempt.figure)


def moves_open_to(actor: Actor, *, has_target: bool = False) -> list[Maneuver]:
    """With `has_target`, a figure that the target settles by itself is left out."""
    moves: dict[str, Maneuver] = {}
    for move in (*_attacks(actor, has_target), *_checks(actor), *_skills(actor), *_powers(actor)):
        title, number = move.title, 1
        while title in moves:
            title = f"{move.title} ({(number := number + 1)})"
        moves[title] = move._replace(title=title)
    return list(moves.values())


def _varied(attempt: Attempt, variant: Variant) -> Attempt | None:
    figure, damage = variant.figure.number, variant.total_damage and variant.total_damage.number
    varied = attempt.plus(variant.situation, (figure or 0) - attempt.figure)
    varied = varied if damage is None else varied._replace(damage=damage)
    return varied if figure is not None and varied != attempt else None


def _with_variants(heading: str, title: str, attempt: Attempt, variants: list[Variant]) -> Iterator[Maneuver]:
    yield Maneuver(heading, title, attempt)
    for each in variants:
        if varied := _varied(attempt, each):
            yield Maneuver(heading, f"{title}, {each.situation}", varied)


def _attacks(actor: Actor, has_target: bool) -> Iterator[Maneuver]:
    names = {attack.id: name for name, attack in reversed(named_attacks(actor))}
    for attack in sorted(actor.attacks, key=lambda each: each.is_free):
        figures = (attack.values.get(key) for key in (vocabulary.ROLL, vocabulary.TOTAL_DAMAGE))
        if all(each and each.number is not None for each in figures):
            variants = [*attack.variants, *(() if has_target else own_roll_variants(actor, attack))]
            yield from _with_variants("Attacks", names[attack.id], attack_attempt(attack), variants)


def _checks(actor: Actor) -> Iterator[Maneuver]:
    for roll in (each for each in actor.rolls if not each.purchase):
        derived = actor.value(roll.base)
        yield from _with_variants(
            "Checks", roll.name, attempt_of(roll), [*derived.variants] if derived else []
        )


def _skills(actor: Actor) -> Iterator[Maneuver]:
    for roll in actor.rolls:
        if (purchase := roll.purchase) and not purchase.is_passive:
            is_skill = purchase.kind == "skill" or not roll.base
            for title, attempt in _ways_to_roll(actor, roll, purchase):
                yield Maneuver("Skills" if is_skill else "Powers", title, attempt, purchase)


def _ways_to_roll(actor: Actor, roll: Rollable, purchase: Purchase) -> Iterator[tuple[str, Attempt]]:
    """What goes with any stat, or a power that goes with one of several, is offered on each."""
    stats = (purchase.rolls if purchase.kind != "skill" else ()) if roll.base else actor.stats
    for stat in stats:
        yield f"{roll.name}: {stat}", attempt_for(actor, roll, RollRequest(stat=stat))
    if roll.base:
        plain = attempt_of(roll)
        yield from [(roll.name, plain)] * (not stats)
        for name in purchase.specialisations:
            if (special := attempt_for(actor, roll, RollRequest(specialisation=name))).figure != plain.figure:
                yield f"{roll.name}: {name}", special


def _powers(actor: Actor) -> Iterator[Maneuver]:
    rolled = {each.purchase.id for each in actor.rolls if each.purchase and not each.purchase.is_passive}
    for each in actor.purchases:
        is_own_move = each.id not in rolled and each.id != actor.id and vocabulary.DAMAGE not in each.values
        # The uses of a reroll, say, are only counted. Those of a form or a defence switch it on.
        is_switched = each.contents is not None or vocabulary.STOPS in each.values
        keys = (vocabulary.ENERGY_COST, vocabulary.HEALS, *[vocabulary.BOXES] * is_switched)
        if is_own_move and any(number_in(each.values, key) > 0 for key in keys):
            yield Maneuver("Powers", each.title, None, each)


def typed_hit(damage: Number) -> Attempt:
    """Stand in for an attack of which only the damage is known."""
    values = dict.fromkeys((vocabulary.DAMAGE, vocabulary.TOTAL_DAMAGE), Figure(damage))
    return Attempt("A hit", (Term("roll", 0),), attack=Attack("", "", values, (), ""), damage=damage)
