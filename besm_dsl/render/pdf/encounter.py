"""The page to run an encounter from: an order to fill in, the party's figures, and a block for each foe."""

from collections.abc import Iterator, Sequence

from besm_dsl.base.diagnostics import Diagnostic
from besm_dsl.base.numbers import counted
from besm_dsl.render.pdf.build import Rendered
from besm_dsl.render.pdf.document import PdfWriter
from besm_dsl.render.pdf.drawing import Box
from besm_dsl.render.pdf.masthead import banner
from besm_dsl.render.pdf.pages import Pages, paper_for
from besm_dsl.render.pdf.party import add_stat_blocks, roster
from besm_dsl.render.pdf.rows import TableColumn, item, table_rows
from besm_dsl.render.pdf.sections import Area, PageSection
from besm_dsl.render.pdf.theme import STANDARD, Theme
from besm_dsl.render.pdf.tracks import draw_field
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.encounter import FOES, Encounter, Participant
from besm_dsl.semantics.sheet import Sheet
from besm_dsl.view.lineup import Lineup, lineups_of
from besm_dsl.view.phrases import joined
from besm_dsl.view.rows import FieldRow, Rolling
from besm_dsl.view.sheet import Panel, SheetView, view_of

_ROUNDS = 8
_BOX = 22.0


def render_encounter(
    encounter: Encounter,
    others: Sequence[Sheet] = (),
    *,
    paper: str | None = None,
    gm: bool,
    errors: Sequence[Diagnostic] = (),
    theme: Theme = STANDARD,
) -> Rendered:
    """`others` are the sheets in its file. Each has a block, even if it does not fight."""
    members, paper = encounter.members, paper_for(paper, encounter.paper)
    sheets = {id(each): each for each in (*(each.role.sheet for each in members), *others)}
    views = {key: view_of(each, gm=gm) for key, each in sheets.items()}
    stamp = f"Not ready for play: {counted(len(errors), 'error')}" if errors else ""
    pages = Pages(paper, theme, Rolling(), gm=gm, stamp=stamp)
    flow, area = pages.flow, pages.flow.area
    area.fit("Encounter", encounter.name, theme.subtitle, area.width * 0.6, 1)
    flow.add([banner(encounter.name, f"Encounter · {encounter.line_up}", area)])
    facts = [FieldRow(e.title, (e.text,)) for e in (*encounter.details, *encounter.secrets * gm)]
    # A line that cannot be read may be the rest of a secret.
    facts += (
        FieldRow(f"Line {each.span.line}", (each.message if gm else "has an error",)) for each in errors
    )
    flow.add(area.in_full() + area.section("The scene", area.facts(facts)))
    cast = [(each, views[id(each.role.sheet)]) for each in members]
    flow.add(_order(cast, area))
    party = [(view, panel) for each, view in cast if each.role.is_players for panel in _panels(each, view)]
    flow.add(roster("The party", party, area))
    idle = [views[id(each)] for each in others if not any(e.role.sheet is each for e in members)]
    add_stat_blocks(
        [*_blocks(cast), *((view, e) for view in idle for e in lineups_of(view))], flow, is_brief=True
    )
    document = PdfWriter(encounter.name, paper, theme.zoom)
    foot = " · ".join(dict.fromkeys(f"{each.edition} · {each.rolling.summary}" for each in views.values()))
    missing = document.add_pages(pages.framed(encounter.name, foot))
    return Rendered(document.finish(), missing)


def _panels(member: Participant, view: SheetView) -> list[Panel]:
    """Give the form or vehicle that it starts in, or else all that it may be."""
    stance, (body, *_) = member.stance, (every := member.role.stances)
    ids = [each.id for each in ([stance] if stance and stance is not body else every)]
    return [each for each in (view.main, *view.panels) if each.id in ids]


def _order(cast: list[tuple[Participant, SheetView]], area: Area) -> list[PageSection]:
    theme, start = area.theme, area.right - _ROUNDS * (_BOX + 2)
    columns = [TableColumn(0, start - 118), TableColumn(start - 114, 110, "Initiative")]
    boxes = [
        TableColumn(start + at * (_BOX + 2), _BOX, f"{at + 1}" if at else "Rd 1", "center")
        for at in range(_ROUNDS)
    ]
    rows = []
    for line, (member, view) in enumerate(cast, 1):
        name = member.name + f" ×{member.copies}" * (member.copies > 1)
        is_other = member.stance is not None and member.stance is not member.role.body
        stance = member.stance.name if member.stance and is_other else ""
        said = (stance, f"from round {member.from_round}" * (member.from_round > 1), member.note)
        values = [each for panel in _panels(member, view) if (each := panel.value(vocabulary.INITIATIVE))]
        figures = joined(
            (" / ".join(dict.fromkeys(e.text for e in values)), values[0].aside if values else ""), " "
        )
        style = theme.accented(theme.name) if member.side == FOES else theme.name
        own = table_rows(
            columns, [[(name + "  ", style), (joined(said), theme.small)], [(figures, theme.small)]]
        )
        for number, box in enumerate(boxes[member.from_round - 1 :], member.from_round):
            place = Box(box.x, 0.5, _BOX, own[0].height - 0.5)
            draw_field(own[0], place, f"{line} {member.name}", f"round {number}", theme)
        rows += item(own)
    return area.section("Order", rows, [*columns, *boxes])


def _blocks(cast: list[tuple[Participant, SheetView]]) -> Iterator[tuple[SheetView, Lineup]]:
    """The players mark their own sheets. All others have tracks here, one for each copy on any line."""
    counts: dict[int, int] = {}
    for member, _ in cast:
        counts[id(member.role.body)] = counts.get(id(member.role.body), 0) + member.copies
    for member, view in cast:
        if (copies := counts.pop(id(member.role.body), 0)) and not member.role.is_players:
            own = {each.id for each in member.role.stances}
            for panel in (each for each in (view.main, *view.panels) if each.id in own):
                panel.copies = copies
            if member.role.body.kind == "self":
                view.title = view.name + f" ×{copies}" * (copies > 1)
            yield from ((view, each) for each in lineups_of(view) if each.body.id in own)
