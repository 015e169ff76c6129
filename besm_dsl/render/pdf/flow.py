"""Breaks sections into columns and pages. Knows nothing of what they say."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from besm_dsl.render.pdf.drawing import Box, Drawing, slab
from besm_dsl.render.pdf.sections import Area, Bare, PageSection
from besm_dsl.render.pdf.theme import GUTTER

# Less spare room than this is shared out among the panels; more becomes a panel for notes.
_ROOM_FOR_NOTES = 58.0
# How much unevenness between two columns is better than parting a section.
_COST_OF_PARTING = 44.0
NOTES = "Notes"


class _Stream:
    """The rows of some sections in order, with the height of any stretch of them at hand."""

    def __init__(self, sections: Sequence[PageSection]) -> None:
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

    def sections(self) -> list[PageSection]:
        """Give the section of each row."""
        return [section for section, _ in self.stream.places[self.breaks[0] : self.breaks[-1]]]


def _band(stream: _Stream, start: int, columns: int, room: float, *, forced: bool) -> _Band:
    breaks = [start]
    for _ in range(columns):
        breaks.append(stream.fill(breaks[-1], room, forced=forced))
    if columns == 2 and breaks[2] == stream.end:
        breaks[1] = stream.balance(start, room, breaks[1])
    return _Band(stream, tuple(breaks), max(map(stream.height, breaks, breaks[1:])))


class Flow:
    """Places sections on pages. Nothing is drawn until `finish`."""

    def __init__(self, area: Area, first_height: float, later_height: float) -> None:
        self.area = area
        self.page_height = later_height
        self.room = first_height
        self._bands: list[_Band] = []
        self._full_pages: list[tuple[list[_Band], float]] = []
        # The reminder of how to roll ends the first page, unless a GM has made an essay of it.
        self._reminder = area.reminder()
        self._footer = next((each for each in self._reminder if each.height < first_height / 4), None)
        self.room -= self._footer.height + GUTTER if self._footer else 0

    def holds(self, sections: Sequence[PageSection]) -> bool:
        """Whether the columns left on this page can take all of these."""
        stream = _Stream(sections)
        return _band(stream, 0, self.area.theme.columns, self.room, forced=False).breaks[-1] == stream.end

    def add(self, sections: Sequence[PageSection], *, in_columns: bool = False) -> None:
        columns = self.area.theme.columns if in_columns else 1
        stream = _Stream(sections)
        start = 0
        while start < stream.end:
            band = _band(stream, start, columns, self.room, forced=not self._bands)
            if band.height:
                self._bands.append(band)
                self.room -= band.height + GUTTER
            start = band.breaks[-1]
            if start < stream.end:
                self.turn_page()

    def turn_page(self) -> None:
        """Start a new page, unless this one is empty."""
        if self._bands:
            self._full_pages.append((self._bands, self.room))
            self._bands = []
            self.room = self.page_height

    def finish(self) -> list[Drawing]:
        self.add([] if self._footer else self._reminder)
        pages = enumerate([*self._full_pages, (self._bands, self.room)])
        return [self._draw(bands, room, None if page else self._footer) for page, (bands, room) in pages]

    def _draw(self, bands: list[_Band], room: float, footer: PageSection | None) -> Drawing:
        spare = room + GUTTER
        ends_in_notes = spare >= _ROOM_FOR_NOTES
        # Otherwise the spare room is shared among the rows that can take it.
        weights = [
            0 if ends_in_notes else sum(not isinstance(each, Bare) for each in band.sections())
            for band in bands
        ]
        page = Drawing()
        y = 0.0
        has_notes = ends_in_notes
        # The lines go without a title where the sheet has notes of its own.
        titles = {section.title for band in bands for section in band.sections()}
        title = "" if NOTES in titles else NOTES
        for band, weight in zip(bands, weights, strict=True):
            height = band.height + (spare * weight / sum(weights) if weight else 0)
            area = self.area if len(band.breaks) == 2 else self.area.column
            for column, (start, end) in enumerate(pairwise(band.breaks)):
                x, hole = column * (area.width + GUTTER), height - band.stream.height(start, end)
                # A page has one panel for notes at most.
                takes_notes = not has_notes and hole >= _ROOM_FOR_NOTES + end - start
                drawn = _column(band.stream, start, end, 0 if takes_notes else hole)
                page.place(drawn, x, y)
                if takes_notes:
                    has_notes = True
                    page.place(area.ruled(title, height - drawn.height), x, y + drawn.height)
                elif start == end:
                    outline = slab(Box(0, 0, area.width, height))
                    drawn.shade(outline, area.width, area.width * 0.7, area.theme.palette.tone)
                    drawn.frame(outline)
            y += height + GUTTER
        if ends_in_notes:
            page.place(self.area.ruled(title, spare - GUTTER), 0, y)
            y += spare
        if footer:
            page.place(footer.draw(0, len(footer.rows), 0), 0, y)
        return page


def _column(stream: _Stream, start: int, end: int, spare: float) -> Drawing:
    """Draw a stretch of rows with spare height shared among them. Its height includes a gutter below."""
    parts = [
        (section, [index for _, index in places])
        for section, places in groupby(stream.places[start:end], lambda place: place[0])
    ]
    stretchable = sum(len(indices) for section, indices in parts if not isinstance(section, Bare))
    column = Drawing()
    for section, indices in parts:
        drawn = section.draw(indices[0], indices[-1] + 1, spare * len(indices) / (stretchable or 1))
        column.place(drawn, 0, column.height)
        column.height += drawn.height + GUTTER
    return column
