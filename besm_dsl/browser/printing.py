"""Builds the PDFs that `besmc build` and `besmc party` would."""

from typing import Literal, NamedTuple, TypedDict

from besm_dsl.base.refusal import Refusal
from besm_dsl.browser.campaigns import sheets_under, sound_handout
from besm_dsl.browser.editing import summary_of
from besm_dsl.browser.folder import Folder, analysis_of, file_stem
from besm_dsl.syntax.keys import SHEET_HEADS


class PrintChoices(TypedDict):
    paper: str | None  # as the player chose it
    usual_paper: str  # for a sheet that names none
    gm: bool
    large: bool


class Printed(NamedTuple):
    name: str
    pdf: bytes
    paper: str
    unprintable: list[str]  # errors that only printing finds


def pdf(folder: Folder, style: PrintChoices) -> Printed:
    """Build the file's PDF. One with errors gives a stamped draft."""
    from besm_dsl.render.pdf.build import glyph_errors
    from besm_dsl.render.pdf.files import render_file
    from besm_dsl.render.pdf.theme import LARGE, STANDARD

    analysis = analysis_of(folder)
    if not (lead := analysis.encounter or next(iter(analysis.sheets), None)):
        raise Refusal("There is no sheet to print yet.")
    paper = style["paper"] or lead.paper or style["usual_paper"]
    theme = LARGE if style["large"] else STANDARD
    rendered = render_file(analysis, paper=paper, gm=style["gm"], theme=theme)
    errors = glyph_errors(rendered.missing, [analysis], gm=style["gm"])
    listed = [f"{each.span.source.path.name}, line {each.span.line}: {each.message}" for each in errors]
    return Printed(f"{file_stem(lead.name)}.pdf", rendered.pdf, paper, listed)


def handout(folder: Folder, what: Literal["primer", "party", "sheets"], style: PrintChoices) -> Printed:
    """Build a PDF of a campaign: its primer, the GM's summary of everyone, or all the players' sheets."""
    from besm_dsl.render.pdf.build import glyph_errors, render_sheets
    from besm_dsl.render.pdf.handout import render_handout
    from besm_dsl.render.pdf.party import render_party

    campaign = analysis_of(folder)
    primer, kinds = sound_handout(campaign), {"primer": (), "party": SHEET_HEADS, "sheets": ("character",)}
    paper, files = primer.paper or style["usual_paper"], list(sheets_under(campaign, kinds[what]))
    unready = [summary_of(file).name for file in files if file.has_errors]
    sheets = [sheet for file in files if what == "party" or not file.has_errors for sheet in file.sheets]
    fate = "so this is a draft" if what == "party" else "and is left out"
    notes = [f"{name} has something to mend, {fate}." for name in unready]
    shown = {sheet.name for sheet in sheets}
    unready = [name if name in shown else f"{name} (left out)" for name in unready]
    if what == "primer" and not campaign.has_errors:
        rendered = render_handout(primer, paper=paper)
    elif sheets and what == "party" and not campaign.has_errors:
        rendered = render_party(sheets, paper=paper, gm=style["gm"], unready=unready)
    elif sheets and what == "sheets":
        rendered = render_sheets(sheets, paper=paper, gm=style["gm"])
    else:
        raise Refusal(
            "Mend the campaign first." if campaign.has_errors else "No sheet is ready to print yet."
        )
    notes += (each.message for each in glyph_errors(rendered.missing, [campaign, *files], gm=style["gm"]))
    return Printed(f"{file_stem(primer.title)}-{what}.pdf", rendered.pdf, paper, notes)
