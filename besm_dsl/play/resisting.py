"""Plays a power through against a target who resists it."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import prod
from random import Random
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.play.attempt import Attempt, attempt_of
from besm_dsl.play.checks import lacking
from besm_dsl.play.contest import Contest, chances_of
from besm_dsl.play.exchange import aimed
from besm_dsl.play.situations import Harm, Switches
from besm_dsl.play.throws import Throw, throw
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.sheet import Actor, number_in


class PlayedPower(NamedTuple):
    target: Actor
    attempt: Attempt
    own: Throw
    answers: list[tuple[Attempt, Throw]]  # the target's rolls, up to the one that stops it
    works: bool
    chance: Fraction
    is_immune: bool
    is_ruling: bool  # no source gives this roll


class Resister(NamedTuple):
    """How a target at the table rolls."""

    dice: Random
    hinder: Callable[[Attempt], Attempt]  # counts its conditions


def play_power(
    actor: Actor,
    attempt: Attempt,
    target: Actor,
    switches: Switches,
    random: Random,
    resister: Resister | None = None,
    typed: tuple[int | None, int | None] = (None, None),
) -> PlayedPower:
    """Where the rules name no roll against it, the target opposes it with the same stat.

    `typed` has any real dice: those of the power, and the target's first.
    """
    assert attempt.power
    power, edition, target = attempt.power, target.edition, switches.applied_to(target)
    values, harm = power.values, Harm(power.values, (power.name, power.label))
    met = {key: harm.meets(cases, switches) for key, cases in target.cases.items()}
    if needs_hit := number_in(values, vocabulary.NEEDS_HIT):
        attempt = aimed(attempt, actor, target, harm, switches)
    own = throw(edition, attempt, None, random, is_opposed=True, typed=typed[0])
    is_ruling = vocabulary.RESISTED_BY not in values or bool(number_in(values, vocabulary.IS_RULING))
    if any(not each.amount for each in met.get(vocabulary.DAMAGE_TAKEN_TIMES, ())):
        return PlayedPower(target, attempt, own, [], False, Fraction(0), True, False)

    usual = vocabulary.DCV if attempt.base == vocabulary.ACV else attempt.base
    resistance = _best_of(target, str(values.get(vocabulary.RESISTED_BY, usual)).split(" or "))
    for each in met.get(vocabulary.RESIST_ROLL_CHANGE, ()):
        resistance = resistance.plus(each.giver, each.amount)
    resistance = resistance.plus(target.name, target.totals[vocabulary.RESIST_ROLL_CHANGE])
    resistance = resistance.plus(power.name, number_in(values, vocabulary.DEFENSE_CHANGE))
    # Each hurdle is a roll of the target's, and the number that it needs if it is not an opposed one.
    hurdles = [(resistance, int(number_in(values, vocabulary.RESISTED_ON)) or None)]
    if needs_hit:
        defence = reduce(Attempt.plus_case, met.get(vocabulary.DCV, ()), _best_of(target, [vocabulary.DCV]))
        hurdles.insert(0, (defence, None))

    answers, chances, works = [], list[Fraction](), own.success is not False
    for plain, needed in hurdles:
        answer = resister.hinder(plain) if resister else plain
        thrown = throw(
            edition,
            answer,
            needed if edition.high_is_good else None,
            resister.dice if resister else random,
            is_opposed=not needed,
            typed=None if chances else typed[1],
        )
        answers += [(answer, thrown)] if works else []
        if needed:
            chances.append(1 - (thrown.chance or Fraction(0)))
            works = works and not thrown.success
        else:
            contest = Contest(edition, attempt.figure, attempt.edge, answer.figure, answer.edge)
            chances.append(chances_of(contest)[0])
            works = works and contest.blow(sum(own.kept), sum(thrown.kept)) is not None
    return PlayedPower(
        target, attempt, own, answers, works, prod(chances, start=Fraction(1)), False, is_ruling
    )


def _best_of(target: Actor, names: list[str]) -> Attempt:
    keys = set(map(match_key, names))
    if rolls := [each for each in target.rolls if not each.purchase and each.base in keys]:
        return attempt_of(max(rolls, key=lambda each: each.base_value))
    raise lacking(target, f"{names[0].capitalize()} to resist with")
