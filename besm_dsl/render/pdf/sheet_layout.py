"""The order of a sheet: what play needs first, then the lists, each mecha or servant, and the story."""

from collections.abc import Sequence

from besm_dsl.render.pdf.attacks import attack_section
from besm_dsl.render.pdf.context import Context, PictureSource
from besm_dsl.render.pdf.entries import entry_section, skill_section
from besm_dsl.render.pdf.flow import Flow
from besm_dsl.render.pdf.ledger import ledger_section
from besm_dsl.render.pdf.masthead import banner, masthead
from besm_dsl.render.pdf.prose import facts_section, picture_rows, prose_sections
from besm_dsl.render.pdf.rows import Bare, Row, Section, inner, item, text_rows
from besm_dsl.render.pdf.stat_figure import figure_stats
from besm_dsl.render.pdf.text import Run
from besm_dsl.render.pdf.theme import FINE, NAME, SMALL, palette_of
from besm_dsl.render.pdf.tiles import strips, track_tile, uses_tile, value_tile, variants_text
from besm_dsl.render.view import entries_of, panels_within
from besm_dsl.render.view_rows import Field, Panel, SheetView, Value

_MOST_ENTRIES_IN_A_COLUMN = 8
# Prose shorter than this, in one column, would leave the other column empty.
_SHORT_PROSE = 130.0
# A mecha's or servant's panel starts on a page only if this much of it fits there.
_LEAST_START = 240.0


def lay_out(view: SheetView, flow: Flow, context: Context, after_masthead: Sequence[Section] = ()) -> None:
    main = view.main
    in_figure = figure_stats(main.stats)
    kicker = " · ".join(filter(None, (view.badge, view.edition)))
    details = [*main.details, *view.setting, Field("Spent", (main.points.summary,))]
    picture = context.picture_of(main.portrait)
    flow.add([Bare([masthead(kicker, view.name, details, in_figure, picture, flow.width, context)])])
    flow.add(after_masthead)
    flow.add(_play_sections(main, view.name, main.stats[len(in_figure) :], flow.width, context))

    column = flow.column_width
    lists = _lists(main, column, context)
    lists += ledger_section(main, column, context, view.starting_points, view.awards)
    small = [panel for panel in view.panels if _is_small(panel)]
    large = [panel for panel in view.panels if not _is_small(panel)]
    for panel in small:
        nested = _nested_context(panel, view, context.picture_of)
        lists += _panel_head(panel, view, column, nested) + _panel_body(panel, column, nested)
    prose = prose_sections(main.prose, column, context)
    flow.add(lists if large else lists + prose, columns=2)

    for panel in large:
        nested = _nested_context(panel, view, context.picture_of)
        head, body = _panel_head(panel, view, flow.width, nested), _panel_body(panel, column, nested)
        flow.need(min(_height(head) + _height(body) / 2, _LEAST_START))
        flow.add(head)
        flow.add(body, columns=2)
    if large and _height(prose) < _SHORT_PROSE:
        flow.add(prose_sections(main.prose, flow.width, context))
    elif large:
        flow.add(prose, columns=2)


def _is_small(panel: Panel) -> bool:
    entries = sum(len(entries_of(each)) for each in (panel, *panels_within(panel)))
    return not panel.attacks and not panel.stats and entries <= _MOST_ENTRIES_IN_A_COLUMN


def _height(sections: Sequence[Section]) -> float:
    return sum(section.height for section in sections)


def _nested_context(panel: Panel, view: SheetView, picture_of: PictureSource) -> Context:
    return Context(palette_of(panel.color or view.main.color), view.rolling, picture_of, nested=True)


def _panel_head(panel: Panel, view: SheetView, width: float, context: Context) -> list[Section]:
    owner = f"{view.name[:40]}, {panel.title}"
    sections = _play_sections(panel, owner, panel.stats, width, context)
    for section in sections:
        section.rows[-1].keep = isinstance(section, Bare)
    return [Bare([banner(panel, width, context)]), *sections]


def _panel_body(panel: Panel, width: float, context: Context) -> list[Section]:
    if panel.attributes and len(panel.attributes) == len(entries_of(panel)) and not panel.remarks:
        # A single list is its own ledger.
        lists = entry_section("Attributes", panel.attributes, width, context, panel.points)
    else:
        lists = _lists(panel, width, context) + ledger_section(panel, width, context)
    return [
        *context.section("Picture", picture_rows(context.picture_of(panel.portrait), inner(width)), width),
        *facts_section("Details", panel.details, width, context),
        *lists,
        *prose_sections(panel.prose, width, context),
    ]


def _play_sections(
    panel: Panel, owner: str, stats: Sequence[Value], width: float, context: Context
) -> list[Section]:
    figures = [value_tile(value, context) for value in (*stats, *panel.values, *panel.protections)]
    spent = [track_tile(track, owner, context) for track in panel.tracks]
    uses = [uses_tile(each, context) for each in panel.uses]
    if len(figures) <= 2:
        rows = strips(spent + figures + uses, width)
    else:
        rows = strips(figures, width) + strips(spent + uses, width)
    return [
        *(Bare([row]) for row in rows),
        *context.section("Other values", _minor_rows(panel.minor_values, inner(width)), width),
        *facts_section("In full", context.overflow, width, context),
        *attack_section(panel.attacks, width, context),
    ]


def _minor_rows(values: Sequence[Value], width: float) -> list[Row]:
    runs: list[Run] = []
    for value in values:
        variants = f" ({variants_text(value)})" if value.variants else ""
        runs += [(value.name + " ", SMALL), (value.text, NAME), (variants, SMALL), ("      ", FINE)]
    return item(text_rows(runs, width, 11))


def _lists(panel: Panel, width: float, context: Context) -> list[Section]:
    return [
        *entry_section("Attributes", panel.attributes, width, context),
        *skill_section(panel, width, context),
        *entry_section("Defects", panel.defects, width, context),
    ]
