"""Makes the PDF of a file."""

from functools import partial

from besm_dsl.base import limits
from besm_dsl.project.analysis import Analysis
from besm_dsl.render.pdf.build import Rendered, glyph_errors, render_sheets
from besm_dsl.render.pdf.theme import Theme


def render_file(analysis: Analysis, *, paper: str | None, gm: bool, theme: Theme) -> Rendered:
    """Render a file's sheets or encounter. Any error, even one that only printing finds, makes a draft."""
    render = partial(render_sheets, analysis.sheets, paper=paper, gm=gm, theme=theme)
    if analysis.encounter:
        from besm_dsl.render.pdf.encounter import render_encounter

        render = partial(
            render_encounter, analysis.encounter, analysis.sheets, paper=paper, gm=gm, theme=theme
        )
    errors = [each for each in analysis.diagnostics if each.is_error][: limits.PROBLEMS_PER_FILE]
    first = render(errors=errors)
    found = glyph_errors(first.missing, [analysis], gm=gm)
    return first._replace(pdf=render(errors=errors + found).pdf) if found else first
