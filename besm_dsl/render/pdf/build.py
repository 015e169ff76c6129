"""Sheets in, a PDF out. Reads no file but its fonts: pictures come through a reader that it is given."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from besm_dsl.diagnostics import Code, Diagnostic
from besm_dsl.numbers import counted
from besm_dsl.render.pdf.context import Context
from besm_dsl.render.pdf.document import Document
from besm_dsl.render.pdf.furniture import Pages
from besm_dsl.render.pdf.glyphs import glyph_warnings
from besm_dsl.render.pdf.portrait import Picture, UnusablePictureError, read_picture
from besm_dsl.render.pdf.prose import labelled_rows, reminder_section
from besm_dsl.render.pdf.rows import Section, inner, item
from besm_dsl.render.pdf.sheet_layout import lay_out
from besm_dsl.render.pdf.theme import palette_of
from besm_dsl.render.view import view_of
from besm_dsl.render.view_rows import Field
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
    pictures = _Pictures(read_bytes)
    diagnostics = []
    stamp = f"Not ready for play: {counted(len(errors), 'error')}, listed on the first page" if errors else ""
    for index, (sheet, view) in enumerate(zip(sheets, views, strict=True)):
        palette = palette_of(view.main.color)
        pages = Pages(paper, palette, stamp)
        context = Context(palette, view.rolling, pictures.read, nested=False)
        flow = lay_out(view, pages.flow, context, [] if index else _error_list(errors, pages.flow.width))
        bodies = flow.finish(partial(reminder_section, context))
        foot = f"{view.edition} · {view.rolling.summary}"
        missing = document.add_pages(pages.framed(bodies, view.title, foot))
        diagnostics += glyph_warnings(missing, [sheet], gm=gm)
    if not sheets:
        pages = Pages(paper, palette_of(None), stamp)
        pages.flow.add(_error_list(errors, pages.flow.width))
        document.add_pages(pages.framed(pages.flow.finish(), "Draft", ""))
    return Rendered(document.finish(), pictures.problems + diagnostics)


def _error_list(errors: Sequence[Diagnostic], width: float) -> list[Section]:
    """The lines themselves are left out, since one may hold a secret."""
    rows = []
    for error in errors:
        place = f"{error.span.source.path.name}, line {error.span.line}"
        rows += item(labelled_rows(Field(place, (error.message,)), inner(width)))
    return [Section("Errors", rows, width, palette_of(None), accented=True, listed=True)] if rows else []


class _Pictures:
    """Reads each picture once, and notes those that cannot be used."""

    def __init__(self, read_bytes: Callable[[Path], bytes]) -> None:
        self.problems: list[Diagnostic] = []
        self._read_bytes = read_bytes
        self._known: dict[Path, Picture | str] = {}

    def read(self, portrait: Portrait | None) -> Picture | None:
        if portrait is None:
            return None
        if portrait.path not in self._known:
            self._known[portrait.path] = self._picture_or_reason(portrait.path)
        found = self._known[portrait.path]
        if isinstance(found, Picture):
            return found
        message = f"the portrait {portrait.path.name} cannot be printed: {found}"
        hint = "name a PNG or JPEG picture, by its path from this file"
        self.problems.append(Diagnostic(Code.BAD_PORTRAIT, portrait.span, message, hint))
        return None

    def _picture_or_reason(self, path: Path) -> Picture | str:
        try:
            return read_picture(self._read_bytes(path))
        except UnusablePictureError as problem:
            return str(problem)
        except OSError as error:
            return (error.strerror or "it cannot be read").lower()
