"""Sheets in, a PDF out. Reads no file but its fonts: pictures come through a reader that it is given."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from besm_dsl.diagnostics import Diagnostic, in_reading_order
from besm_dsl.numbers import counted
from besm_dsl.render.pdf.context import Context
from besm_dsl.render.pdf.document import Document
from besm_dsl.render.pdf.furniture import Pages
from besm_dsl.render.pdf.glyphs import glyph_warnings
from besm_dsl.render.pdf.portrait import Picture, UnusablePictureError, bad_portrait, read_picture
from besm_dsl.render.pdf.prose import labelled_rows, reminder_section
from besm_dsl.render.pdf.rows import Section, inner, item
from besm_dsl.render.pdf.sheet_layout import lay_out
from besm_dsl.render.pdf.theme import palette_of
from besm_dsl.render.view import panels_within, view_of
from besm_dsl.render.view_rows import Field, SheetView
from besm_dsl.semantics.sheet import Portrait, Sheet


class Rendered(NamedTuple):
    pdf: bytes
    diagnostics: list[Diagnostic]


def render_sheets(
    sheets: Sequence[Sheet],
    *,
    paper: str,
    gm: bool,
    read_bytes: Callable[[Path], bytes],
    errors: Sequence[Diagnostic] = (),
) -> Rendered:
    """Start each sheet on a new page. With `errors`, every page is stamped and the first lists them."""
    views = [view_of(sheet, gm=gm) for sheet in sheets]
    document = Document(", ".join(view.title for view in views) or "Draft", paper)
    pictures, diagnostics = _read_pictures(views, read_bytes)
    errors = in_reading_order([*errors, *diagnostics])
    stamp = f"Not ready for play: {counted(len(errors), 'error')}, listed on the first page" if errors else ""
    for index, (sheet, view) in enumerate(zip(sheets, views, strict=True)):
        palette = palette_of(view.main.color)
        pages = Pages(paper, palette, stamp)
        context = Context(palette, view.rolling, pictures, nested=False)
        flow = lay_out(view, pages.flow, context, [] if index else _error_list(errors, pages.flow.width))
        bodies = flow.finish(partial(reminder_section, context))
        foot = f"{view.edition} · {view.rolling.summary}"
        missing = document.add_pages(pages.framed(bodies, view.title, foot))
        diagnostics += glyph_warnings(missing, [sheet], gm=gm)
    if not sheets:
        pages = Pages(paper, palette_of(None), stamp)
        pages.flow.add(_error_list(errors, pages.flow.width))
        document.add_pages(pages.framed(pages.flow.finish(), "Draft", ""))
    return Rendered(document.finish(), diagnostics)


def _error_list(errors: Sequence[Diagnostic], width: float) -> list[Section]:
    """The lines themselves are left out, since one may hold a secret."""
    rows = []
    for error in errors:
        place = f"{error.span.source.path.name}, line {error.span.line}"
        rows += item(labelled_rows(Field(place, (error.message,)), inner(width)))
    return [Section("Errors", rows, width, palette_of(None), accented=True, listed=True)] if rows else []


def _read_pictures(
    views: Sequence[SheetView], read_bytes: Callable[[Path], bytes]
) -> tuple[dict[Portrait | None, Picture], list[Diagnostic]]:
    @cache
    def picture_or_reason(path: Path) -> Picture | str:
        try:
            return read_picture(read_bytes(path))
        except UnusablePictureError as problem:
            return str(problem)
        except OSError as error:
            return (error.strerror or "it cannot be read").lower()

    pictures: dict[Portrait | None, Picture] = {}
    problems = []
    panels = (panel for view in views for panel in (view.main, *panels_within(view.main)))
    for portrait in dict.fromkeys(panel.portrait for panel in panels if panel.portrait):
        found = picture_or_reason(portrait.path)
        if isinstance(found, Picture):
            pictures[portrait] = found
        else:
            problems.append(bad_portrait(portrait, found))
    return pictures, problems
