"""A campaign's primer, or templates as cards."""

from besm_dsl.render.pdf.build import Rendered
from besm_dsl.render.pdf.document import PdfWriter
from besm_dsl.render.pdf.entries import entry_rows
from besm_dsl.render.pdf.masthead import banner, masthead
from besm_dsl.render.pdf.pages import Pages, paper_for
from besm_dsl.render.pdf.rows import Row, item, keep_whole
from besm_dsl.render.pdf.sections import Area, PageSection
from besm_dsl.render.pdf.theme import GUTTER, STANDARD, Theme
from besm_dsl.render.pdf.tiles import strips, value_tile
from besm_dsl.view.handout import Card, Handout, HouseRule
from besm_dsl.view.rows import FieldRow

_LINE_GAP = 1.0
_LONGEST_WHOLE_RULE = 200.0


def render_handout(
    handout: Handout, *, paper: str | None = None, gm: bool = False, theme: Theme = STANDARD
) -> Rendered:
    """Render a handout. `gm` only marks the pages."""
    paper = paper_for(paper, handout.paper)
    pages = Pages(paper, theme, handout.rolling, gm=gm)
    flow, area, column = pages.flow, pages.flow.area, pages.flow.area.column
    flow.add([masthead(f"{handout.kind} · {handout.edition}", handout.title, handout.setting, area)])
    flow.add(strips([value_tile(each, theme) for each in handout.figures], area) + area.in_full())
    flow.add(area.prose(handout.prose))
    terms = [row for term in handout.terms for row in item(_field_rows(term, area))]
    flow.add(area.section("In this campaign", terms))
    if marks := strips([value_tile(each, theme) for each in handout.benchmarks], area):
        flow.add([banner("Benchmarks", "A guide, within the campaign’s limits", area), *marks])
    rules = [row for rule in handout.house_rules for row in _rule_rows(rule, column)]
    flow.add(column.section("House rules", rules), in_columns=True)
    if cards := [_card(each, column) for each in handout.cards]:
        for card in cards:
            keep_whole(card.rows, flow.page_height - card.overhead)
        heading = banner("Templates", f"To take one, write  templates: {cards[0].title}", area)
        if heading.height + GUTTER + min(cards[0].height, flow.page_height / 2) > flow.room:
            flow.turn_page()
        flow.add([heading])
        flow.add(cards, in_columns=True)
    document = PdfWriter(f"{handout.title}: {handout.kind}", paper, theme.zoom)
    missing = document.add_pages(pages.framed(handout.title, f"{handout.edition} · {handout.kind}"))
    return Rendered(document.finish(), missing)


def _field_rows(field: FieldRow, area: Area, line_gap: float = 0) -> list[Row]:
    runs = [(field.title and field.title + "  ", area.theme.name), (field.text, area.theme.body)]
    return area.text(runs, line_gap=line_gap)


def _rule_rows(rule: HouseRule, area: Area) -> list[Row]:
    head = [(rule.name + "  ", area.theme.figure), (rule.caption, area.theme.accented(area.theme.small_bold))]
    rows = area.text(head, line_gap=_LINE_GAP)
    rows += (row for field in rule.says for row in _field_rows(field, area, _LINE_GAP))
    keep_whole(rows, _LONGEST_WHOLE_RULE)
    return item(rows)


def _card(card: Card, area: Area) -> PageSection:
    panel, theme = card.panel, area.theme.colored(card.panel.color)
    area = area._replace(theme=theme, accented=True)
    rows = item(area.text([(card.stats, theme.figure)])) + area.facts((*panel.details, *panel.prose))
    rows += entry_rows((*panel.attributes, *panel.skills, *panel.defects), area)
    return PageSection(panel.title, rows, area, corner=[(card.price, theme.accented(theme.figure))])
