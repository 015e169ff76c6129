"""Decides, before a fight, which attack each fighter makes and on whom."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.base.numbers import Number
from besm_dsl.play.attempt import Attempt, attack_attempt
from besm_dsl.play.contest import chances_of
from besm_dsl.play.exchange import Exchange
from besm_dsl.play.fighter import Fighter
from besm_dsl.play.situations import with_one_skill
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.sheet import Attack, Case


class Tactic(NamedTuple):
    """An attack on one foe."""

    exchange: Exchange
    foe: int  # its place on its side
    cases: list[Case]  # the cases that the attack is taken to be in


def moves_of(fighter: Fighter, foes: Sequence[Fighter], named: Sequence[str] = ()) -> list[Tactic]:
    """List every attack on every foe, the most wanted first. `named` are the match keys of those to lead."""
    ranked = []
    for attack in (each for each in fighter.actor.attacks if each.is_ready):
        is_named = match_key(attack.name) in named or match_key(attack.name + attack.source) in named
        attempt, cases = _as_used(fighter, attack)
        # Copies of an npc are one fighter, worked out once.
        exchanges = {foe: Exchange(fighter.actor, attempt, foe) for foe in dict.fromkeys(foes)}
        for place, exchange in enumerate(exchanges[foe] for foe in foes):
            if is_named or not exchange.number(vocabulary.HELD_BACK):
                merit = (is_named, _pace(exchange, len(foes)), attempt.damage)
                ranked.append((merit, Tactic(exchange, place, cases)))
    return [move for _, move in sorted(ranked, key=lambda each: each[0], reverse=True)]


def within_reach(fighter: Fighter, moves: list[Tactic]) -> Iterator[Tactic]:
    """Drop the moves that it cannot pay for, and those behind one on the same foe that never runs out."""
    settled = set()
    for move in moves:
        cost = 0 if fighter.energy is None else move.exchange.number(vocabulary.ENERGY_COST)
        if move.foe not in settled and cost <= max(0, fighter.energy or 0):
            yield move
            if cost <= 0 and vocabulary.SHOTS not in move.exchange.attack.values:
                settled.add(move.foe)


def _as_used(fighter: Fighter, attack: Attack) -> tuple[Attempt, list[Case]]:
    """Take the best of the figures that its row offers, and the cases that the GM has named."""
    cases = attack.cases
    offered = [each for each in cases if each.is_on_row and (each.amount, each.damage) > (0, 0)]
    best = sorted(offered, key=lambda each: (each.amount, each.damage), reverse=True)[:1]
    attempt = attack_attempt(attack)
    used = with_one_skill(filter(fighter.switches.allows, (*fighter.switches.chosen(cases), *best)))
    used = [each for each in used if not (each.skill and attempt.skill)]
    return reduce(Attempt.plus_case, used, attempt), used


def _pace(exchange: Exchange, foes: int) -> Number:
    """How much of a foe it fells for each action, on average."""
    if not exchange.streaks:
        return 0
    _, hits = chances_of(exchange.contest())
    targets = min(foes, 1 + exchange.number(vocabulary.EXTRA_TARGETS))
    actions = 1 + max(0, exchange.number(vocabulary.PREPARATION))
    return Fraction(hits * targets, exchange.hits_needed * actions)


def best_pace(fighter: Fighter, foe: Fighter) -> float:
    """How much of a foe it fells in a round, with its best attack."""
    moves = within_reach(fighter, moves_of(fighter, [foe]))
    return float(fighter.actor.actions * max((_pace(each.exchange, 1) for each in moves), default=0))
