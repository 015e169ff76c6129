"""A whole character in a few dense lines, with Health boxes, for the GM's summary."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from besm_dsl.numbers import counted
from besm_dsl.render.pdf.drawing import Drawing
from besm_dsl.render.pdf.prose import labelled_rows
from besm_dsl.render.pdf.rows import Cell, Row, Section, inner, item, table_rows, text_rows
from besm_dsl.render.pdf.text import Run, joined, one_line
from besm_dsl.render.pdf.theme import (
    FIGURE,
    FINE,
    FINE_BOLD,
    FINE_LEADING,
    HEADING,
    NOTE,
    SMALL,
    SMALL_BOLD,
    SMALL_GREY,
    SMALL_LEADING,
    Palette,
    palette_of,
)
from besm_dsl.render.pdf.tiles import draw_track, variants_text
from besm_dsl.render.view import entries_of, panels_within
from besm_dsl.render.view_rows import AttackRow, Entry, Panel, SheetView, Value

_LABEL_WIDTH = 35.0
_VALUE_GAP = 4.0


def stat_block(view: SheetView, width: float) -> Section:
    palette = palette_of(view.main.color)
    rows = list(_panel_rows(view.main, inner(width)))
    for panel in view.panels:
        rows += _heading(panel, inner(width), palette)
        rows += _panel_rows(panel, inner(width))
    return Section(view.title, rows, width, palette, aside=view.main.points.summary, listed=True)


def attack_runs(attack: AttackRow) -> list[Run]:
    return [(attack.name + " ", SMALL_BOLD), (f"roll {attack.roll.figure}, damage {attack.damage}", SMALL)]


def entry_runs(entries: Sequence[Entry]) -> list[Run]:
    """List entries as a player would type them, with each pool's contents in square brackets."""
    runs: list[Run] = []
    for index, entry in enumerate(entries):
        text = " ".join(filter(None, (entry.name, entry.level.text, entry.label and f"“{entry.label}”")))
        said = [
            *(option.text for option in entry.options),
            *([f"roll {entry.roll.figure}"] if entry.roll else []),
        ]
        if entry.specialisations:
            figure = f" {entry.specialised_roll.figure}" if entry.specialised_roll else ""
            said.append(", ".join(entry.specialisations) + figure)
        runs.append((f"{text} ({', '.join(said)})" if said else text, SMALL))
        if entry.note:
            runs.append((f" {entry.note}", NOTE))
        pool = entry.contents
        if pool and not pool.stands_alone and (held := entry_runs(entries_of(pool))):
            held[0] = (" [" + held[0][0], held[0][1])
            runs += _ended(held, "]")
        if index < len(entries) - 1:
            _ended(runs, "; ")
    return runs


def _ended(runs: list[Run], mark: str) -> list[Run]:
    """Punctuation joins the last run, because a line may break between two."""
    runs[-1] = (runs[-1][0] + mark, runs[-1][1])
    return runs


def _heading(panel: Panel, width: float, palette: Palette) -> list[Row]:
    runs = [(panel.title + "  ", HEADING.colored(palette.deep)), (panel.caption, FINE)]
    rows = item(text_rows(runs, width, 12))
    rows[-1].keep = True
    return rows


def _panel_rows(panel: Panel, width: float) -> Iterator[Row]:
    def labelled(label: str, runs: Sequence[Run]) -> list[Row]:
        cells = [Cell(0, _LABEL_WIDTH, [(label, FINE_BOLD)]), Cell(_LABEL_WIDTH, width - _LABEL_WIDTH, runs)]
        return table_rows(cells, SMALL_LEADING) if runs else []

    yield Row(2)
    yield from text_rows(
        joined(*((f"{f.title}: {f.text}", SMALL_GREY) for f in panel.details)), width, SMALL_LEADING
    )
    values = (*panel.stats, *panel.values, *panel.tracks, *panel.protections)
    yield Row(2)
    yield from _value_rows(values, width)
    if health := panel.value("health"):
        ruler = Drawing(2)
        draw_track(ruler, health, width - _LABEL_WIDTH)
        track = Row(ruler.height + 1)
        track.label("Health", FINE_BOLD, 0, 11.5)
        track.place(ruler, _LABEL_WIDTH)
        yield track
    for index, attack in enumerate(panel.attacks):
        energy, shots = (
            attack.energy and f"{attack.energy} Energy",
            attack.shots and counted(attack.shots, "shot"),
        )
        more = ", ".join(
            filter(None, (attack.range, energy, shots or "", *(trait.text for trait in attack.traits)))
        )
        yield from labelled(
            "" if index else "Attacks", [*attack_runs(attack), (more and f" ({more})", SMALL_GREY)]
        )
    for label, entries in (
        ("Attributes", panel.attributes),
        ("Skills", panel.skills),
        ("Defects", panel.defects),
    ):
        yield from labelled(label, entry_runs(entries))
    pools = [pool for pool in panels_within(panel) if not pool.stands_alone]
    for field in (field for each in (panel, *pools) for field in each.prose if field.secret):
        yield from item(labelled_rows(field, width))


def _value_rows(values: Sequence[Value], width: float) -> Iterator[Row]:
    """Set figures side by side, each under its name."""
    groups: list[list[tuple[Value, float]]] = []
    used = width
    for value in values:
        needed = min(
            max(one_line((value.name, FINE_BOLD)).width, one_line((value.text, FIGURE)).width) + 1, width / 3
        )
        used += needed + _VALUE_GAP
        if used > width:
            groups.append([])
            used = needed + _VALUE_GAP
        groups[-1].append((value, needed))
    for group in groups:
        gap = min((width - sum(needed for _, needed in group)) / len(group), 3 * _VALUE_GAP)
        lefts = accumulate((needed + gap for _, needed in group), initial=0.0)
        cells = [
            Cell(x, needed + gap, [(value.name + "\n", FINE_BOLD), (value.text, FIGURE)], "center")
            for x, (value, needed) in zip(lefts, group, strict=False)
        ]
        yield from table_rows(cells, FINE_LEADING)
    for value in values:
        if value.variants:
            yield from text_rows([(f"{value.name} {variants_text(value)}", SMALL)], width, SMALL_LEADING)
