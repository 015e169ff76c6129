"""Renders sheets as one PDF, and reports characters that no font can set. Reads no file but its fonts."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic, in_reading_order
from besm_dsl.base.numbers import counted
from besm_dsl.base.source import Source, Span
from besm_dsl.project.analysis import Analysis
from besm_dsl.render.pdf.document import PdfWriter
from besm_dsl.render.pdf.fonts import MISSING_MARK
from besm_dsl.render.pdf.pages import Pages, paper_for
from besm_dsl.render.pdf.sheet_layout import lay_out
from besm_dsl.render.pdf.theme import STANDARD, Theme
from besm_dsl.semantics.sheet import Sheet
from besm_dsl.syntax.parser import parse
from besm_dsl.view.rows import FieldRow
from besm_dsl.view.sheet import view_of


class Rendered(NamedTuple):
    pdf: bytes
    missing: list[str]  # each run of characters that is printed as boxes


def render_sheets(
    sheets: Sequence[Sheet],
    *,
    paper: str | None = None,
    gm: bool,
    errors: Sequence[Diagnostic] = (),
    theme: Theme = STANDARD,
) -> Rendered:
    """Start each sheet on a new page. With `errors`, every page is stamped and the first lists them."""
    paper = paper_for(paper, *(sheet.paper for sheet in sheets))
    views = [view_of(sheet, gm=gm) for sheet in sheets]
    document = PdfWriter(", ".join(view.title for view in views), paper, theme.zoom)
    stamp = f"Not ready for play: {counted(len(errors), 'error')}, listed on the first page" if errors else ""
    # The lines are not quoted, since one may hold a secret.
    listed = [FieldRow(f"{e.span.source.path.name}, line {e.span.line}", (e.message,)) for e in errors]
    for view in views:
        pages = Pages(paper, theme.colored(view.main.color), view.rolling, gm=gm, stamp=stamp)
        alarm = pages.flow.area._replace(theme=theme, accented=True)
        lay_out(view, pages.flow, alarm.section("Errors", alarm.facts(listed if view is views[0] else ())))
        missing = document.add_pages(pages.framed(view.title, f"{view.edition} · {view.rolling.summary}"))
    return Rendered(document.finish(), missing)


def glyph_errors(missing: Sequence[str], analyses: Sequence[Analysis], *, gm: bool) -> list[Diagnostic]:
    """Give one error for each line where a missing run was typed. A secret's characters are not named."""
    if not missing:
        return []
    from besm_dsl.syntax.redaction import without_secrets

    sources = dict.fromkeys(source for analysis in analyses for source in _sources(analysis))
    comments = {source: [each.span for each in parse(source).comments] for source in sources}
    public = {source: _blanked(without_secrets(source).text, comments[source]) for source in sources}
    whole = {source: _blanked(source.text, comments[source]) for source in sources}
    errors: dict[tuple[Source, int], Diagnostic] = {}
    hint = f"write it with other characters; --draft prints {MISSING_MARK} in its place"
    for run in missing[: limits.PROBLEMS_PER_FILE]:
        shown, typed = _place_of(run, public), _place_of(run, whole)
        name = f"U+{ord(run[0]):04X} {unicodedata.name(run[0], '').lower()}".rstrip()
        what = "a character of some private text" if not shown and (typed or gm) else f"{run[0]} ({name})"
        span = shown or typed or Span(analyses[0].document.source, 0, 0)
        error = Diagnostic(Code.MISSING_GLYPH, span, f"the PDF cannot print {what}", hint)
        errors.setdefault((span.source, span.line), error)
    return in_reading_order(errors.values())


def _sources(analysis: Analysis) -> list[Source]:
    used = (analysis.project.shared_outline(path).document.source for path in analysis.used.values())
    return [analysis.document.source, *([analysis.campaign.span.source] if analysis.campaign else []), *used]


def _blanked(text: str, spans: Sequence[Span]) -> str:
    letters = list(text)
    for span in spans:
        letters[span.start : span.end] = " " * len(span.text)
    return "".join(letters)


def _place_of(run: str, texts: Mapping[Source, str]) -> Span | None:
    """Find a run's first character, within the same run if that was typed as it is printed."""
    places = ((source, text.find(sought)) for sought in (run, run[0]) for source, text in texts.items())
    return next((Span(source, at, at + 1) for source, at in places if at >= 0), None)
