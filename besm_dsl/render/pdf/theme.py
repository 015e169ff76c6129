"""The look of a page: its measures, type scale and colours."""

from typing import NamedTuple

from besm_dsl.render.pdf.text import Color, Style

PAPERS = {"letter": (612.0, 792.0), "a4": (595.28, 841.89)}
MARGIN = 34.0
GUTTER = 6.0
PADDING = 7.0
BORDER = 1.5
HAIRLINE = 0.4
# How far a slanted edge moves sideways for each point of height. It matches the display type.
LEAN = 0.18

INK: Color = (0.07, 0.07, 0.09)
GREY: Color = (0.34, 0.34, 0.38)
RULE: Color = (0.74, 0.74, 0.77)
PALE: Color = (0.88, 0.88, 0.9)
WHITE: Color = (1.0, 1.0, 1.0)
ALARM: Color = (0.75, 0.05, 0.1)

NUMERAL = Style("display", 22, INK)
SUBTITLE = Style("display", 13, INK)
FIGURE = Style("display", 10.5, INK)
HEADING = Style("display", 8.5, INK)
NAME = Style("bold", 8.8, INK)
BODY = Style("regular", 8.8, INK)
SMALL = Style("regular", 7.3, INK)
SMALL_BOLD = Style("bold", 7.3, INK)
SMALL_GREY = Style("regular", 7.3, GREY)
NOTE = Style("regular", 7.3, INK, slanted=True)
FINE = Style("regular", 6.4, GREY)
FINE_BOLD = Style("bold", 6.4, GREY)

BODY_LEADING = 11.2
SMALL_LEADING = 8.8
FINE_LEADING = 7.6

_DEFAULT_ACCENT = "#d92b3a"


class Palette(NamedTuple):
    """One accent, made safe for each of its uses whatever colour the player chose."""

    accent: Color  # for shapes: shows against white
    deep: Color  # for text, and behind white text
    tone: Color  # for screentone
    tint: Color  # behind black text


def palette_of(color: str | None) -> Palette:
    red, green, blue = (part / 255 for part in bytes.fromhex((color or _DEFAULT_ACCENT)[1:]))
    accent = _no_lighter_than((red, green, blue), 0.42)
    return Palette(accent, _no_lighter_than(accent, 0.16), _paler(accent, 0.55), _paler(accent, 0.87))


def _no_lighter_than(color: Color, limit: float) -> Color:
    red, green, blue = color
    luminance = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2
    scale = 1.0 if luminance <= limit else (limit / luminance) ** (1 / 2.2)
    return red * scale, green * scale, blue * scale


def _paler(color: Color, share: float) -> Color:
    red, green, blue = (part + (1 - part) * share for part in color)
    return red, green, blue
