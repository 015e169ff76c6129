"""The table of attacks. A column that no attack uses is left out."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from besm_dsl.numbers import counted
from besm_dsl.render.pdf.context import Context
from besm_dsl.render.pdf.prose import option_runs
from besm_dsl.render.pdf.rows import Cell, Section, column_headings, inner, item, table_rows
from besm_dsl.render.pdf.text import Run, joined
from besm_dsl.render.pdf.theme import (
    FIGURE,
    FINE,
    NAME,
    SMALL,
    SMALL_BOLD,
    SMALL_GREY,
    SMALL_LEADING,
)
from besm_dsl.render.pdf.tiles import tick_boxes
from besm_dsl.render.view_rows import AttackRow

_GAP = 7.0


class _Column(NamedTuple):
    heading: str
    share: float  # of the table's width
    runs: Callable[[AttackRow], list[Run]]


def attack_section(attacks: Sequence[AttackRow], width: float, context: Context) -> list[Section]:
    chance = SMALL_BOLD.colored(context.palette.deep)

    def roll(attack: AttackRow) -> list[Run]:
        figure, odds, working = attack.roll
        return [(figure + " ", FIGURE), (odds and odds + "  ", chance), (working, FINE)]

    columns = [
        _Column("", 92, lambda a: [(a.name + "  ", NAME), (a.source, SMALL_GREY)]),
        _Column(context.rolling.roll_heading, 98, roll),
        _Column("Damage", 96, lambda a: [(a.damage + "  ", FIGURE), (a.damage_working, FINE)]),
    ]
    if any(attack.range for attack in attacks):
        columns.append(_Column("Range", 50, lambda a: [(a.range or "–", SMALL)]))
    if any(attack.energy for attack in attacks):
        columns.append(_Column("Energy", 30, lambda a: [(a.energy, FIGURE) if a.energy else ("–", SMALL)]))
    if any(attack.traits or attack.effects or attack.shots for attack in attacks):
        columns.append(_Column("Traits", 172, _traits))

    scale = (inner(width) + _GAP) / sum(column.share for column in columns)
    placed = list(
        zip(columns, accumulate((column.share * scale for column in columns), initial=0.0), strict=False)
    )
    rows = []
    for attack in attacks:
        cells = (Cell(x, column.share * scale - _GAP, column.runs(attack)) for column, x in placed)
        rows += item(table_rows(cells, SMALL_LEADING))
    headings = column_headings((column.heading, x, "left") for column, x in placed)
    return context.section("Attacks", rows, width, headings)


def _traits(attack: AttackRow) -> list[Run]:
    shots = tick_boxes(attack.shots, counted(attack.shots, "shot"), 11.5) if attack.shots else []
    return joined(
        shots, option_runs(attack.traits, SMALL_GREY), *((effect, SMALL_GREY) for effect in attack.effects)
    )
