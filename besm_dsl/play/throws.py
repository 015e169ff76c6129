"""Throws the dice for a check, and says how it went."""

from fractions import Fraction
from random import Random
from typing import NamedTuple

from besm_dsl.base.numbers import Number
from besm_dsl.play import dice
from besm_dsl.play.attempt import Attempt
from besm_dsl.play.choosing import CannotPlayError
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.sheet import Edition, number_in


class Throw(NamedTuple):
    """Initiative has no target, chance or success. Nor has a roll against an opponent who is not named."""

    dice: list[int]
    kept: list[int]
    bonus: Number | None  # added to the dice; None where they are only compared with the target
    target: Number | None = None
    chance: Fraction | None = None
    success: bool | None = None
    has_misfired: bool = False

    @property
    def total(self) -> Number:
        return sum(self.kept) + (self.bonus or 0)


def throw(
    edition: Edition,
    attempt: Attempt,
    target: int | None,
    random: Random,
    *,
    is_opposed: bool = False,
    typed: int | None = None,
) -> Throw:
    """`typed` is what the dice that count add up to, where real ones were thrown."""
    figure, edge = attempt.figure, attempt.edge
    if attempt.base == vocabulary.INITIATIVE:
        if target is not None:
            raise CannotPlayError("initiative has no target: the highest total goes first")
        faces = _faces(dice.dice_rolled(edge, edition.initiative_dice), random)
        kept = sorted(faces, reverse=edge >= 0)[: edition.initiative_dice]
        return Throw(faces, kept, figure) if typed is None else Throw([], [typed], figure)
    if not edition.high_is_good and target is not None:
        raise CannotPlayError(f"under {edition.name} the sheet sets the target: change it with --modifier")
    faces = _faces(dice.dice_rolled(edge), random)
    faces, kept = (faces, dice.kept_dice(edition, faces, edge)) if typed is None else ([], [typed])
    misfires = number_in(attempt.attack.values, vocabulary.MISFIRES) if attempt.attack else 0
    has_misfired = dice.is_among_worst(edition, sum(kept), misfires)
    if edition.high_is_good and target is None:
        if is_opposed or attempt.is_opposed:
            return Throw(
                faces, kept, figure, success=False if has_misfired else None, has_misfired=has_misfired
            )
        target = edition.usual_target
        if target is None:
            raise CannotPlayError("these rules have no usual target: name one with --target")
    return Throw(
        faces,
        kept,
        figure if edition.high_is_good else None,
        target if edition.high_is_good else figure,
        dice.chance(edition, figure, edge=edge, target=target, misfires=misfires),
        dice.succeeds(edition, sum(kept), figure, target) and not has_misfired,
        has_misfired,
    )


def _faces(count: int, random: Random) -> list[int]:
    return [random.randint(1, dice.SIDES) for _ in range(count)]
