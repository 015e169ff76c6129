"""Plays a fight until its chances are known well enough."""

from collections.abc import Iterator
from functools import partial
from math import sqrt
from typing import NamedTuple

from besm_dsl.base import limits
from besm_dsl.play.choosing import CannotPlayError
from besm_dsl.play.fight import Fight

MOST_TURNS = 15_000_000
MARGIN = 0.01
_MOST_IN_SMALL_FIGHT = 5
_WIDEST_MARGIN = 0.03  # for a larger one, which would otherwise keep the GM waiting
_Z = 1.96  # a margin holds 95 times in 100
_QUICK_TURNS = 120_000
_TURNS_BETWEEN_LOOKS = 1_500
_TURNS_TO_JUDGE_BY = 50_000


class Odds(NamedTuple):
    wins: tuple[float, float]
    rounds: float | None  # on average, in the fights that a side wins; None if none does
    falls: list[float]  # for each fighter, the first side's first
    fights: int  # how many were played
    margin: float  # the widest, of the chances above


def estimates_of(fight: Fight, asked: float | None = None) -> Iterator[Odds]:
    """Yield the odds after each moment's play, until they are within the margin that is `asked`."""
    wins, stands = [0, 0], [0] * len(fight.everyone)
    fights = rounds = 0
    while True:
        look_at = fight.turns + _TURNS_BETWEEN_LOOKS
        while fight.turns < look_at:
            winner, length = fight.play(limits.ROUNDS)
            fights += 1
            if winner is not None:
                wins[winner] += 1
                rounds += length
            for place in fight.standing:
                stands[place] += 1
        shares = [count / fights for count in (*wins, *(fights - each for each in stands))]
        least_sure = max((*shares, 1 - sum(wins) / fights), key=partial(_margin, fights=fights))
        margin = _margin(least_sure, fights)
        yield Odds(
            (shares[0], shares[1]), rounds / sum(wins) if any(wins) else None, shares[2:], fights, margin
        )
        # A fight that is quick to play is played more often than any margin needs.
        is_small = len(stands) <= _MOST_IN_SMALL_FIGHT
        wanted = asked or (MARGIN if is_small else _WIDEST_MARGIN)
        if margin <= wanted and fight.turns >= _QUICK_TURNS:
            return
        # The fights that these chances need, were they to stay as they are.
        needed = (_Z / wanted) ** 2 * (least_sure + wanted) * (1 - least_sure + wanted)
        if fight.turns >= _TURNS_TO_JUDGE_BY and fight.turns / fights * needed > MOST_TURNS:
            raise CannotPlayError(
                f"this fight takes about {fight.turns // fights:,} rolls, and its odds would take more than "
                f"the limit of {MOST_TURNS:,}: try a part of it, with fewer on each side"
            )


def _margin(share: float, fights: int) -> float:
    """Reach the far end of Wilson's interval, which stays honest near 0 and 1."""
    pull = _Z**2 / fights
    half = _Z * sqrt((share * (1 - share) + pull / 4) / fights)
    return (abs(0.5 - share) * pull + half) / (1 + pull)
