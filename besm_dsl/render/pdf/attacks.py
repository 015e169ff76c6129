"""The table of attacks. A column that no attack uses is left out."""

from collections.abc import Callable, Sequence

from besm_dsl.render.pdf.context import Context
from besm_dsl.render.pdf.rows import Cell, Section, column_headings, inner, item, table_rows
from besm_dsl.render.pdf.text import Run, joined, one_line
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


def attack_section(attacks: Sequence[AttackRow], width: float, context: Context) -> list[Section]:
    chance = SMALL_BOLD.colored(context.palette.deep)
    # Each column's heading, share of the width, first line, and the small type under that.
    columns: list[tuple[str, float, Callable[[AttackRow], tuple[list[Run], list[Run]]]]] = [
        ("", 112, lambda a: ([(a.name + "  ", NAME), (a.source, SMALL_GREY)], [])),
        (
            context.rolling.roll_heading,
            58,
            lambda a: ([(a.roll.figure + " ", FIGURE), (a.roll.chance, chance)], [(a.roll.working, FINE)]),
        ),
        ("Damage", 100, lambda a: ([(a.damage, FIGURE)], [(a.damage_working, FINE)])),
    ]
    if any(attack.range for attack in attacks):
        columns.append(("Range", 52, lambda a: ([(a.range or "–", SMALL)], [])))
    if any(attack.energy for attack in attacks):
        columns.append(("Energy", 30, lambda a: ([(a.energy, FIGURE) if a.energy else ("–", SMALL)], [])))
    if any(attack.traits or attack.effects or attack.shots for attack in attacks):
        columns.append(("Traits", 190, _traits))

    scale = (inner(width) + _GAP) / sum(share for _, share, _ in columns)
    lefts = [scale * sum(share for _, share, _ in columns[:index]) for index in range(len(columns))]
    rows = []
    for attack in attacks:
        cells = []
        for x, (_, share, runs_of) in zip(lefts, columns, strict=True):
            first, under = runs_of(attack)
            # The small type runs on beside a figure where there is room for all of it.
            gap = "   " if one_line(*first, ("   ", FINE), *under).width <= share * scale - _GAP else "\n"
            cells.append(Cell(x, share * scale - _GAP, [*first, (gap, FINE), *under]))
        rows += item(table_rows(cells, SMALL_LEADING))
    headings = column_headings((column[0], x, "left") for x, column in zip(lefts, columns, strict=True))
    return context.section("Attacks", rows, width, headings)


def _traits(attack: AttackRow) -> tuple[list[Run], list[Run]]:
    under = joined((effect, FINE) for effect in attack.effects)
    if attack.shots:
        under += [("\nShots ", SMALL_BOLD), *tick_boxes(attack.shots)]
    return [(", ".join(attack.traits), SMALL_BOLD)], under
