"""Many small figures side by side, each under its name."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from besm_dsl.render.pdf.rows import Cell, Row, table_rows, text_rows
from besm_dsl.render.pdf.text import Style, one_line
from besm_dsl.render.pdf.theme import FINE_BOLD, FINE_LEADING, SMALL, SMALL_LEADING
from besm_dsl.render.pdf.tiles import variants_text
from besm_dsl.render.view_rows import Value

_GAP = 4.0


def value_rows(values: Sequence[Value], style: Style, width: float) -> Iterator[Row]:
    groups: list[list[tuple[Value, float]]] = []
    used = width
    for value in values:
        needed = min(
            max(one_line((value.name, FINE_BOLD)).width, one_line((value.text, style)).width) + 1, width / 3
        )
        used += needed + _GAP
        if used > width:
            groups.append([])
            used = needed + _GAP
        groups[-1].append((value, needed))
    for group in groups:
        gap = min((width - sum(needed for _, needed in group)) / len(group), 3 * _GAP)
        lefts = accumulate((needed + gap for _, needed in group), initial=0.0)
        cells = [
            Cell(x, needed + gap, [(value.name + "\n", FINE_BOLD), (value.text, style)], "center")
            for x, (value, needed) in zip(lefts, group, strict=False)
        ]
        yield from table_rows(cells, FINE_LEADING)
    for value in values:
        if value.variants:
            yield from text_rows([(f"{value.name} {variants_text(value)}", SMALL)], width, SMALL_LEADING)
