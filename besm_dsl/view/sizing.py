"""What a GM asks of a fight: how hard it is, how long it lasts, and who is likely to fall."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from besm_dsl.base.names import listed
from besm_dsl.base.numbers import counted
from besm_dsl.play.dice import show_chance
from besm_dsl.play.odds import Odds
from besm_dsl.play.troops import Troop
from besm_dsl.semantics.encounter import ALLIES

# Our own scale: the least chance that the allies win, and the largest share of them that falls.
_SCALE = (("Easy", 0.95, 0.15), ("Fair", 0.85, 0.4), ("Hard", 0.6, 1), ("Deadly", 0.25, 1))
_AT_RISK = 0.2


class Sizing(NamedTuple):
    difficulty: str
    lines: list[str]


def sizing_of(troops: Sequence[Troop], odds: Odds) -> Sizing:
    names = [each.body.name + mark for each in troops if each.side == ALLIES for mark in each.marks]
    falls = sorted(zip(odds.falls, names, strict=False), key=lambda each: -each[0])
    wins, lost = odds.wins[ALLIES], sum(share for share, _ in falls) / len(falls)
    difficulty = next(
        (name for name, least, most in _SCALE if wins >= least and lost <= most), "Overwhelming"
    )
    at_risk = listed((f"{name} ({_percent(share)})" for share, name in falls if share >= _AT_RISK), "and")
    lines = [
        f"The allies win {_percent(wins)} of the time.",
        f"It lasts about {counted(round(odds.rounds), 'round')}." if odds.rounds else "It may never end.",
        f"Likely to fall: {at_risk}." if at_risk else "No ally is likely to fall.",
    ]
    return Sizing("Stalemate" if sum(odds.wins) < 1 / 2 else difficulty, lines)


def _percent(share: float) -> str:
    """No number of trials shows a thing to be certain."""
    return show_chance(Fraction(min(max(share, 0.001), 0.999)))
