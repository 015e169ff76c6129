"""Pours sections into columns and pages. Decides where things break; knows nothing of what they say."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from copy import copy
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from besm_dsl.render.pdf.drawing import Drawing
from besm_dsl.render.pdf.rows import Bare, Section, ruled_panel
from besm_dsl.render.pdf.theme import GUTTER, Palette

# Less spare room than this is shared out among the panels; more becomes a panel for notes.
_ROOM_FOR_NOTES = 58.0
# How much unevenness between two columns is better than parting a section.
_COST_OF_PARTING = 26.0


class _Stream:
    """The rows of some sections in order, with the height of any stretch of them at hand."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = sections
        self.places = [(section, index) for section in sections for index in range(len(section.rows))]
        heights = (
            section.rows[index].height + (0 if index else section.overhead + GUTTER)
            for section, index in self.places
        )
        self._tops = [0.0, *accumulate(heights)]
        self.end = len(self.places)

    def parts_section(self, position: int) -> bool:
        return position < self.end and self.places[position][1] > 0

    def may_break(self, position: int) -> bool:
        section, index = self.places[position - 1]
        return position == self.end or not section.rows[index].keep

    def _origin(self, start: int) -> float:
        repeated_head = self.places[start][0].overhead if self.parts_section(start) else -GUTTER
        return self._tops[start] - repeated_head

    def height(self, start: int, end: int) -> float:
        return self._tops[end] - self._origin(start) if end > start else 0.0

    def fill(self, start: int, room: float, *, forced: bool) -> int:
        """Find the last break within the room. `forced` parts rows that would rather stay together."""
        if start == self.end:
            return start
        furthest = max(start, bisect_right(self._tops, self._origin(start) + room) - 1)
        allowed = next((end for end in range(furthest, start, -1) if self.may_break(end)), start)
        return max(furthest, start + 1) if allowed == start and forced else allowed

    def balance(self, start: int, room: float, fallback: int) -> int:
        """Find the break that makes two columns of the remaining rows most alike."""

        def cost(middle: int) -> float:
            left, right = self.height(start, middle), self.height(middle, self.end)
            if max(left, right) > room:
                return float("inf")
            return max(left, right) + _COST_OF_PARTING * self.parts_section(middle)

        return min([fallback, *filter(self.may_break, range(start + 1, self.end))], key=cost)


class _Band(NamedTuple):
    """Columns side by side, between the positions in `breaks`."""

    stream: _Stream
    breaks: tuple[int, ...]
    height: float


def _band(stream: _Stream, start: int, columns: int, room: float, *, forced: bool) -> _Band:
    breaks = [start]
    for _ in range(columns):
        breaks.append(stream.fill(breaks[-1], room, forced=forced))
    if columns == 2 and breaks[2] == stream.end:
        breaks[1] = stream.balance(start, room, breaks[1])
    return _Band(stream, tuple(breaks), max(map(stream.height, breaks, breaks[1:])))


class Body(NamedTuple):
    """What a page holds, and the mecha or servant whose panel it continues, if any."""

    drawing: Drawing
    owner: str


class Flow:
    """Nothing is drawn until `finish`, so a copy can try an arrangement out cheaply."""

    def __init__(self, width: float, first_height: float, later_height: float, palette: Palette) -> None:
        self.width = width
        self.column_width = (width - GUTTER) / 2
        self.page_height = later_height
        self.room = first_height
        self._palette = palette
        self._bands: list[_Band] = []
        self._full_pages: list[tuple[list[_Band], float]] = []

    @property
    def page_count(self) -> int:
        return len(self._full_pages) + 1

    def copy(self) -> "Flow":
        twin = copy(self)
        twin._bands, twin._full_pages = self._bands[:], self._full_pages[:]
        return twin

    def blank_page(self) -> "Flow":
        return Flow(self.width, self.page_height, self.page_height, self._palette)

    def add(self, sections: Sequence[Section], *, columns: int = 1) -> None:
        stream = _Stream(sections)
        start = 0
        while start < stream.end:
            band = _band(stream, start, columns, self.room, forced=not self._bands)
            if band.height:
                self._bands.append(band)
                self.room -= band.height + GUTTER
            start = band.breaks[-1]
            if start < stream.end:
                self._turn_page()

    def holds(self, sections: Sequence[Section], *, columns: int = 1) -> bool:
        """Say whether these would end on the current page."""
        stream = _Stream(sections)
        return _band(stream, 0, columns, self.room, forced=False).breaks[-1] == stream.end

    def need(self, height: float) -> None:
        """Turn the page unless this much room is left on it."""
        if height > self.room and self._bands:
            self._turn_page()

    def _turn_page(self) -> None:
        self._full_pages.append((self._bands, self.room))
        self._bands = []
        self.room = self.page_height

    def finish(self, closing: Callable[[float], Section | None] = lambda _: None) -> list[Body]:
        """Draw the pages. `closing` makes, for a width, a section to end the last one if there is room."""
        footer = closing(self.width)
        if footer and footer.height > self.room:
            footer = None
            self._squeeze_in(closing(self.column_width))
        bodies = [self._draw(bands, room, None) for bands, room in self._full_pages]
        return [*bodies, self._draw(self._bands, self.room, footer)]

    def _squeeze_in(self, section: Section | None) -> None:
        """Add a section to the last two columns, unless that would take another page."""
        if section is None or not self._bands or len(self._bands[-1].breaks) != 3:
            return
        last = self._bands[-1]
        room = self.room + GUTTER + last.height
        band = _band(_Stream([*last.stream.sections, section]), last.breaks[0], 2, room, forced=False)
        if band.breaks[-1] == band.stream.end:
            self._bands[-1] = band
            self.room = room - band.height - GUTTER

    def _draw(self, bands: list[_Band], room: float, footer: Section | None) -> Body:
        spare = room + GUTTER - (footer.height + GUTTER if footer else 0)
        has_notes = spare >= _ROOM_FOR_NOTES
        weights = [0 if has_notes else self._give(band) for band in bands]
        page = Drawing()
        y = 0.0
        for band, weight in zip(bands, weights, strict=True):
            height = band.height + (spare * weight / sum(weights) if weight else 0)
            width = self.width if len(band.breaks) == 2 else self.column_width
            for column, (start, end) in enumerate(pairwise(band.breaks)):
                page.place(self._column(band.stream, start, end, width, height), column * (width + GUTTER), y)
            y += height + GUTTER
        if has_notes:
            page.place(ruled_panel("Notes", self.width, spare - GUTTER, self._palette), 0, y)
            y += spare
        if footer:
            page.place(footer.draw(0, len(footer.rows), 0), 0, y)
        return Body(page, bands[0].stream.places[bands[0].breaks[0]][0].owner if bands else "")

    @staticmethod
    def _give(band: _Band) -> int:
        """Count the rows of a band that spare room can be shared among."""
        places = band.stream.places[band.breaks[0] : band.breaks[-1]]
        return sum(not isinstance(section, Bare) for section, _ in places)

    def _column(self, stream: _Stream, start: int, end: int, width: float, height: float) -> Drawing:
        parts = [
            (section, [index for _, index in places])
            for section, places in groupby(stream.places[start:end], lambda place: place[0])
        ]
        spare = height - stream.height(start, end)
        stretchable = sum(len(indices) for section, indices in parts if not isinstance(section, Bare))
        has_notes = not parts or spare >= _ROOM_FOR_NOTES + stretchable
        column = Drawing()
        y = 0.0
        for section, indices in parts:
            extra = 0 if has_notes or not stretchable else spare * len(indices) / stretchable
            drawn = section.draw(indices[0], indices[-1] + 1, extra)
            column.place(drawn, 0, y)
            y += drawn.height + GUTTER
        if has_notes:
            column.place(ruled_panel("Notes", width, height - y, self._palette), 0, y)
        return column
