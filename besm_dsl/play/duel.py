"""Sets two sides against each other."""

from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from random import Random
from typing import NamedTuple

from besm_dsl.base.names import by_key, listed
from besm_dsl.play.caveats import assumptions_of, left_out_of
from besm_dsl.play.choosing import CannotPlayError, named_attacks, pick
from besm_dsl.play.dice import chance_of_going_first
from besm_dsl.play.fight import Fight
from besm_dsl.play.fighter import Fighter
from besm_dsl.play.odds import Odds, estimates_of
from besm_dsl.play.situations import NO_SWITCHES, Switches
from besm_dsl.play.tactics import Tactic, moves_of, within_reach
from besm_dsl.play.troops import Troop
from besm_dsl.semantics.sheet import Actor

MOST_ACTIONS = 20


class Entrant(NamedTuple):
    """One troop's part in a fight."""

    troop: Troop
    fighter: Fighter
    moves: list[Tactic]  # on the foe that it goes for first: the first while it lasts, and so on
    later: list[Tactic]  # its first move on each other foe
    foe: Fighter
    goes_first: Fraction  # before that foe
    assumed: list[str]
    left_out: list[str]
    falls: list[float]  # for each copy

    @property
    def side(self) -> int:
        return self.troop.side


class Duel(NamedTuple):
    entrants: list[Entrant]
    odds: Odds
    seed: int


class Matchup:
    """The troops of both sides, the first side's first. Each side uses its `attacks` before any other."""

    def __init__(
        self,
        troops: Sequence[Troop],
        attacks: tuple[Sequence[str], Sequence[str]] = ((), ()),
        switches: Switches = NO_SWITCHES,
    ) -> None:
        switches.require_known([each.actor for each in troops], "case on these sheets")
        self._troops = {Fighter(each.actor, switches): each for each in troops}
        self._sides = [
            [fighter for fighter, troop in self._troops.items() if troop.side == side for _ in troop.marks]
            for side in (0, 1)
        ]
        named = [
            _named_attacks([e.actor for e in troops if e.side == side], attacks[side]) for side in (0, 1)
        ]
        self._moves = {}
        for fighter, troop in self._troops.items():
            if (actions := fighter.actor.actions) > MOST_ACTIONS:
                raise CannotPlayError(
                    f"{fighter.actor.name} has {actions:,} actions, and the limit is {MOST_ACTIONS}"
                )
            self._moves[fighter] = moves_of(fighter, self._sides[1 - troop.side], named[troop.side])

    def estimates(self, seed: int = 0, margin: float | None = None) -> Iterator[Odds]:
        from_rounds = [self._troops[each].from_round for side in self._sides for each in side]
        return estimates_of(Fight(self._sides, self._moves, Random(seed).random, from_rounds), margin)

    def duel(self, seed: int = 0, margin: float | None = None) -> Duel:
        (odds,) = deque(self.estimates(seed, margin), 1)
        plans = {each: list(within_reach(each, own)) for each, own in self._moves.items()}
        every_move, falls = [move for plan in plans.values() for move in plan], iter(odds.falls)
        entrants = [
            self._entrant(fighter, plans[fighter], every_move, list(islice(falls, len(troop.marks))))
            for fighter, troop in self._troops.items()
        ]
        return Duel(entrants, odds, seed)

    def _entrant(
        self, fighter: Fighter, plan: list[Tactic], every_move: list[Tactic], falls: list[float]
    ) -> Entrant:
        troop = self._troops[fighter]
        faced = [move for move in every_move if move.exchange.defender is fighter]
        by_foe: dict[int, list[Tactic]] = {}
        for move in plan:
            by_foe.setdefault(move.foe, []).append(move)
        first, *later = by_foe.values() or [[]]
        foe = self._sides[1 - troop.side][first[0].foe if first else 0]
        goes_first = chance_of_going_first(
            fighter.actor.edition.initiative_dice,
            (fighter.initiative, foe.initiative),
            (fighter.initiative_edge, foe.initiative_edge),
        )
        assumed, left_out = list(assumptions_of(plan, faced)), list(left_out_of(fighter, plan, faced))
        left_out += [listed(troop.unused, "and")] * bool(troop.unused)
        others = [each[0] for each in later]
        return Entrant(troop, fighter, first, others, foe, goes_first, assumed, left_out, falls)


def _named_attacks(actors: Sequence[Actor], typed: Sequence[str]) -> list[str]:
    choices = [(name, key) for key, name in by_key(n for e in actors for n, _ in named_attacks(e)).items()]
    whose = actors[0].name if len(actors) == 1 else "that side"
    return [pick(each, choices, f"attack of {whose}") for each in typed]
