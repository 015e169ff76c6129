"""The order of a sheet: what a fight needs first, then the lists and the story."""

from collections.abc import Sequence

from besm_dsl.render.pdf.attacks import attack_section
from besm_dsl.render.pdf.cards import card, fight_rows
from besm_dsl.render.pdf.entries import held_rows, ledger_notes, ledger_section, list_section
from besm_dsl.render.pdf.flow import NOTES, Flow
from besm_dsl.render.pdf.forms import form_rows, holds_forms
from besm_dsl.render.pdf.masthead import masthead, parted_stats
from besm_dsl.render.pdf.rows import ITEM_SPACE, TIGHT_SPACE, item, keep_whole, space_items
from besm_dsl.render.pdf.sections import Area, PageSection
from besm_dsl.render.pdf.text import Run, joined
from besm_dsl.render.pdf.theme import Theme
from besm_dsl.render.pdf.tiles import fits, named_runs, strips, track_tile, uses_tile, value_tile, with_unit
from besm_dsl.render.pdf.tracks import track_rows
from besm_dsl.rules import vocabulary
from besm_dsl.view.lineup import Lineup, lineups_of
from besm_dsl.view.phrases import award_amount, with_aside
from besm_dsl.view.rows import FieldRow, ValueRow
from besm_dsl.view.sheet import SheetView

_LONGEST_OWNER = 40
_LONGEST_IN_MASTHEAD = 150
# The share of a page that may be left empty so that a card or a table stays whole.
_MOST_WASTE = 0.3
_LEAST_START = 5  # rows; fewer of a list would be stranded at the foot of a page


def lay_out(view: SheetView, flow: Flow, after_masthead: Sequence[PageSection]) -> None:
    main, area, column = view.main, flow.area, flow.area.column
    own, *others = lineups_of(view)
    in_figure, other_stats = parted_stats(main.stats, area.theme)
    kicker = " · ".join(filter(None, (view.badge, view.edition)))
    brief = [each for each in main.prose if each.is_within(_LONGEST_IN_MASTHEAD) and each.title != NOTES]
    details = [*main.details, *view.setting]
    if main.points.matters:
        details.append(FieldRow("Spent", (main.points.summary,)))
    flow.add([masthead(kicker, view.name, details + brief, area, in_figure, main.picture), *after_masthead])
    minor = _minor_values(own, other_stats, area.theme)
    if own.forms:
        _add_forms(own, view.name, minor, flow)
    else:
        flow.add(_tiles(own, other_stats, view.name, area))
    small = area.section("", item(area.text([] if own.forms else minor)))
    flow.add(attack_section(own, area) + small + area.in_full())

    attributes, skills, defects = (list_section(main, title, column) for title in main.lists)
    cards = [_card(each, view.name, column.nested(each.body.color), flow.page_height) for each in others]
    ledger = ledger_section(main.points, _ledger_notes(view, area.theme), column)
    rest = ledger * bool(main.points.matters or main.remarks) + column.prose(
        e for e in main.prose if e not in brief
    )
    # Two cards may be too tall for one column, so the first may head the other.
    orders = [
        cards[:n] + attributes + skills + defects + cards[n:] + rest for n in range(1 + (len(cards) > 1))
    ]
    if not (sections := next((each for each in orders if _fit_page(each, flow)), [])):
        # Where one page cannot hold all, a fight needs the cards first, and then the skills that it rolls.
        lists = attributes + skills if flow.holds(cards + attributes + skills) else skills + attributes
        sections = cards + lists + defects + rest
        for each in lists:
            keep_whole(each.rows[:_LEAST_START], flow.page_height)
    flow.add(sections, in_columns=True)


def _fit_page(sections: list[PageSection], flow: Flow) -> bool:
    """Say whether the page holds these sections. Their items close up if that makes the difference."""
    if flow.holds(sections):
        return True
    rows = [row for each in sections for row in each.rows]
    space_items(rows, TIGHT_SPACE)
    if not (is_held := flow.holds(sections)):
        space_items(rows, ITEM_SPACE)
    return is_held


def _add_forms(lineup: Lineup, owner: str, minor: list[Run], flow: Flow) -> None:
    """The tracks stand beside the table of forms, if a column is wide enough for that."""
    is_narrow = holds_forms(len(lineup.panels), flow.area.column)
    area = flow.area.column if is_narrow else flow.area
    tracks = track_rows(lineup, owner, area) + item(area.text(minor))
    sections = area.section("", form_rows(lineup, area)) + area.section("", tracks)
    for each in sections:
        space_items(each.rows, TIGHT_SPACE)
        keep_whole(each.rows, flow.page_height * _MOST_WASTE)
    flow.add(sections, in_columns=is_narrow)


def _tiles(lineup: Lineup, stats: Sequence[ValueRow], owner: str, area: Area) -> list[PageSection]:
    theme, panel = area.theme, lineup.body
    shown = (each for each in panel.figures.values() if each.key != vocabulary.ACTIONS or not panel.acts_once)
    figures = [value_tile(each, theme) for each in (*stats, *shown)]
    if panel.copies > 1:
        return strips(figures, area) + area.section("", track_rows(lineup, owner, area))
    uses = [uses_tile(each, theme) for each in panel.uses]
    tracks = [track_tile(each, owner, theme) for each in panel.tracks]
    if len(tracks) < 2 and fits(figures + uses + tracks, area):
        return strips(figures + uses + tracks, area)
    if fits(figures + uses, area) or not fits(tracks + uses, area):
        return strips(figures + uses, area) + strips(tracks, area)
    return strips(figures, area) + strips(tracks + uses, area)


def _minor_values(lineup: Lineup, other_stats: Sequence[ValueRow], theme: Theme) -> list[Run]:
    """Give one paragraph of weaknesses and small figures, for which the tiles have no room."""
    panel = lineup.body
    left_out = {*panel.seldom_used, *panel.figures}
    values = [each for each in panel.values if each.key in panel.seldom_used]
    values += (each for each in panel.minor_values if each.key not in left_out)
    values += other_stats if lineup.forms else (e for e in panel.stats if e.variants and e not in other_stats)
    runs = (
        [
            (each.name + " ", theme.small),
            *with_unit(each, theme.name, theme),
            (with_aside("", each.variants_text), theme.small),
        ]
        for each in values
    )
    lead = [("Normal form: ", theme.small_bold)] * bool(values and lineup.forms)
    return joined(named_runs(lineup.hits, theme), lead + joined(*runs))


def _card(lineup: Lineup, owner: str, area: Area, page_height: float) -> PageSection:
    """Set a vehicle, companion or group whole: what it fights with, and then what it is built from."""
    panel = lineup.body
    fight = fight_rows(lineup, f"{owner[:_LONGEST_OWNER]}, {panel.title}", area)
    rows = fight + held_rows(panel, area)
    if not keep_whole(rows, page_height * _MOST_WASTE):
        keep_whole(fight, page_height * _MOST_WASTE)
    return card(panel.title + f" ×{panel.copies}" * (panel.copies > 1), panel, rows, area)


def _ledger_notes(view: SheetView, theme: Theme) -> list[list[Run]]:
    lines = [("", remark) for remark in view.main.remarks]
    if view.awards and view.starting_points is not None:
        lines.append(("Starting points ", str(view.starting_points)))
    lines += ((f"{award_amount(each)} ", each.reason) for each in view.awards)
    notes = ([(lead, theme.small_bold), (text, theme.small)] for lead, text in lines)
    return [*ledger_notes(view.main, theme), *notes]
