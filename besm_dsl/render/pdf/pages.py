"""What frames every page: the running head, the foot, and the marks of a draft or the GM's copy."""

from collections.abc import Iterator

from besm_dsl.render.pdf.drawing import Bookmark, Box, Drawing, slab
from besm_dsl.render.pdf.flow import Flow
from besm_dsl.render.pdf.sections import Area
from besm_dsl.render.pdf.text import clipped, one_line
from besm_dsl.render.pdf.theme import ALARM, MARGIN, PADDING, PAPERS, WHITE, Theme
from besm_dsl.view.rows import Rolling

_HEAD = 19.0
_STAMP = 26.0
_FOOT = 11.5


def paper_for(*choices: str | None) -> str:
    """Give the first paper that is chosen, by the caller or by a sheet, or else the usual one."""
    return next(filter(None, choices), "letter")


class Pages:
    """The pages of one sheet. `stamp` is the line that marks a draft, or empty."""

    def __init__(
        self, paper: str, theme: Theme, rolling: Rolling, *, gm: bool = False, stamp: str = ""
    ) -> None:
        paper_width, paper_height = (side / theme.zoom for side in PAPERS[paper])
        self._theme = theme
        self._gm = gm
        self._stamp = stamp
        self._margin = MARGIN / theme.zoom
        self._top = self._margin + (_STAMP if stamp else 0)
        self._foot = paper_height - self._margin - 1
        self._width = paper_width - 2 * self._margin
        height = self._foot - _FOOT - self._top
        self.flow = Flow(Area(self._width, theme, rolling, []), height, height - _HEAD)

    def framed(self, title: str, foot: str) -> Iterator[Drawing]:
        theme, width, left = self._theme, self._width, self._margin
        bodies = self.flow.finish()
        for number, body in enumerate(bodies, 1):
            page = Drawing()
            top = self._top
            if self._stamp:
                page.place(self._stamp_drawing(), left, left)
            if number == 1:
                page.place(Bookmark(title, 0))
            else:
                page.write(line := clipped(title, theme.subtitle, width * 0.8), left, top + 11)
                end = left + line.width + 9
                page.polygon(slab(Box(end, top + 5, left + width - end, 3), left=True), theme.palette.accent)
                top += _HEAD
            page.place(body, left, top)
            page.place(self._foot_drawing(foot, f"Page {number} of {len(bodies)}"), left, self._foot)
            yield page

    def _foot_drawing(self, text: str, folio: str) -> Drawing:
        theme, foot, left = self._theme, Drawing(), 0.0
        if self._gm:
            mark = one_line(("GM’s copy", theme.heading.colored(WHITE)))
            left = mark.width + 2 * PADDING + 5
            foot.polygon(slab(Box(0, -9, left - 5, 12), right=True), ALARM)
            foot.write(mark, PADDING, 0)
        foot.write(clipped(text, theme.fine, self._width - left - 62), left, 0)
        foot.label(folio, theme.fine_bold, self._width, 0, "right")
        return foot

    def _stamp_drawing(self) -> Drawing:
        stamp = Drawing()
        stamp.polygon(slab(Box(0, 0, 60, 20), right=True), ALARM)
        stamp.polygon(slab(Box(0, 0, self._width, 20)), stroke=ALARM, weight=1.5)
        stamp.label("DRAFT", self._theme.subtitle.colored(WHITE), PADDING, 14.6)
        stamp.write(clipped(self._stamp, self._theme.small_bold.colored(ALARM), self._width - 80), 70, 12.6)
        return stamp
