"""All use of ReportLab's private parts. tests/pdf/test_internals.py compares it with stock ReportLab."""

import pickle
import zlib
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from io import BytesIO
from operator import mul
from typing import Any
from weakref import WeakKeyDictionary

import reportlab
from reportlab.pdfbase import pdfdoc, ttfonts
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFStream, PDFString
from reportlab.pdfbase.ttfonts import TTFont

from besm_dsl.base import resources

# A font starts with a checksum of each of its tables, so this much stands for all of its content.
_DIRECTORY_BYTES = 1024
_LONGEST_BLOCK = 100
# With these from the start, most sheets have the same subset of a font, which is then made only once.
_USUAL_MARKS = "·“”‘’–—×≤□…"
_REPORTLAB_MAP = ttfonts.makeToUnicodeCMap
_COMPRESSION = 2  # a third of the usual level's time, for a file that is a little larger
_FIRST_STAND_IN = 0x40000  # Unicode has nothing to print from here on
_stood_for: dict[int, str] = {}


def cached_font(name: str, data: bytes) -> TTFont:
    """Read a font through the cache: a Japanese font's tables take longer to read than a sheet to lay out."""

    def tables() -> bytes:
        read: Any = TTFont(name, BytesIO(data), asciiReadable=True, shapable=False)
        # Whole numbers sum alike in every Python.
        read.face.charWidths = {code: round(width) for code, width in read.face.charWidths.items()}
        # ReportLab has scaled the widths of a font's last glyphs, which then are floats, and no others.
        em, metrics = read.face.unitsPerEm / 1000, read.face.hmetrics
        read.face.hmetrics = [(round(w * em) if isinstance(w, float) else w, x) for w, x in metrics]
        read.face.glyphToChar = None  # only for shaping, and slow to load
        # These cannot be stored, and are put back afterwards.
        read.state = read.face._ttf_data = read.face._pdfScale = None
        return pickle.dumps(read)

    inputs = [b"ASCII first, one scale, no shaping", reportlab.Version.encode(), data[:_DIRECTORY_BYTES]]
    font = pickle.loads(resources.provider().cached(name, inputs, tables))
    units = font.face.unitsPerEm
    font.state, font.face._ttf_data = WeakKeyDictionary(), data
    font.face._pdfScale = partial(mul, 1 if units == 1000 else 1000 / units)
    # Making a subset and writing out its widths would take a fifth of each sheet's time.
    font.face.getCharWidth = cache(
        lambda code: b"%d" % font.face.charWidths.get(code, font.face.defaultWidth)
    )
    subset_of = lru_cache(maxsize=8)(font.face.makeSubset)
    font.face.makeSubset = lambda codes: subset_of(tuple(codes))
    assert isinstance(font, TTFont)
    return font


def has_glyph(font: TTFont, character: str) -> bool:
    """Whether a font can set a character. The scripts from Hebrew to Myanmar need shaping, so none can."""
    code = ord(character)
    return code < _FIRST_STAND_IN and not 0x590 <= code <= 0x109F and bool(font.face.charToGlyph.get(code))


@cache
def stand_in(font: Any, text: str, glyph: int = 0) -> str:
    """Give one character that copies out as `text`, and draws `glyph` or else the text's first character."""
    code, face = _FIRST_STAND_IN + len(_stood_for), font.face
    _stood_for[code] = text
    face.charToGlyph[code] = glyph = glyph or face.charToGlyph[ord(text[0])]
    face.charWidths[code] = round(face._pdfScale(face.hmetrics[glyph][0]))
    return chr(code)


def width_of(font: TTFont, character: str) -> int:
    return int(font.face.charWidths[ord(character)])


class RawCanvas:
    """Does to a canvas what its public methods cannot, or do too slowly."""

    def __init__(self, canvas: Any) -> None:
        self._canvas, self._pdf = canvas, canvas._doc
        self._fields: list[object] = []
        self._first_subsets: dict[object, str] = {}  # in these, each ASCII character is its own code

    def text_operators(self, font: Any, size: float, text: str) -> str:
        if font not in self._first_subsets:
            font.splitString(_USUAL_MARKS, self._pdf)
            self._first_subsets[font] = font.getSubsetInternalName(0, self._pdf)
        if text.isascii():
            return f" {self._first_subsets[font]} {size} Tf <{text.encode().hex()}> Tj"
        return "".join(
            f" {font.getSubsetInternalName(subset, self._pdf)} {size} Tf <{codes.hex()}> Tj"
            for subset, codes in font.splitString(text, self._pdf)
        )

    def add_text_field(self, name: str, corners: list[float]) -> None:
        """The public form fields take only Latin-1 names."""
        width, height = corners[2] - corners[0], corners[3] - corners[1]
        # Each field has a stream of its own, since a viewer may write what is typed into it.
        form = {"Subtype": "/Form", "BBox": f"[0 0 {width:.2f} {height:.2f}]", "Resources": "<< >>"}
        frame = f"0.4 w 0.2 0.2 {width - 0.4:.2f} {height - 0.4:.2f} re S /Tx BMC EMC"
        widget = PDFDictionary(
            {
                "Type": "/Annot",
                "Subtype": "/Widget",
                "FT": "/Tx",
                "T": _text(name),
                "TU": _text(f"{name} now"),  # what a screen reader says
                "Rect": PDFArray(corners),
                "P": self._pdf.thisPageRef(),
                "DA": "(/Helv 0 Tf 0 g)",
                "AP": PDFDictionary({"N": self._pdf.Reference(PDFStream(PDFDictionary(form), frame))}),
                "Q": 1,  # centred
                "F": 4,  # printed
            }
        )
        self._canvas._addAnnotation(widget)
        self._fields.append(self._pdf.Reference(widget))

    def finish(self) -> bytes:
        if self._fields:
            # A reader supplies this font for what is typed into a field. No printed text uses it.
            font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
            fonts = f"<< /Font << /Helv {font} >> >>"
            self._pdf.Catalog.AcroForm = PDFDictionary({"Fields": PDFArray(self._fields), "DR": fonts})
        vars(ttfonts)["makeToUnicodeCMap"] = lambda name, subset: _unicode_map(name, tuple(subset))
        vars(pdfdoc.PDFZCompress)["encode"] = _compressed
        stock = {name: vars(pdfdoc)[name] for name in _FASTER}
        vars(pdfdoc).update(_FASTER)
        try:
            return bytes(self._canvas.getpdfdata())
        finally:
            del vars(pdfdoc.PDFZCompress)["encode"]
            ttfonts.makeToUnicodeCMap = _REPORTLAB_MAP
            vars(pdfdoc).update(stock)


def _text(text: str) -> object:
    """Write anything past ASCII as UTF-16. Some readers lack PDF's own encoding, which ReportLab prefers."""
    return PDFString(text) if text.isascii() else f"<FEFF{text.encode('utf-16-be').hex()}>"


class _Array(PDFArray):
    """A font's widths are written out already, so they are joined and not formatted one by one."""

    def __init__(self, sequence: Iterable[object]) -> None:
        parts: list[Any] = list(sequence)
        super().__init__([b" ".join(parts)] if set(map(type, parts)) == {bytes} else parts)


# Every PDF has much the same names and numbers.
_FASTER = {"PDFArray": _Array} | {
    name: lru_cache(maxsize=2048)(vars(pdfdoc)[name]) for name in ("PDFName", "pdfdocEnc", "fp_str")
}


@lru_cache(maxsize=32)
def _compressed(stream: str | bytes) -> bytes:
    """Most of a PDF's streams are its fonts, which are the same from one sheet to the next."""
    return zlib.compress(stream.encode() if isinstance(stream, str) else stream, _COMPRESSION)


@lru_cache(maxsize=16)
def _unicode_map(font_name: str, subset: tuple[int, ...]) -> str:
    """ReportLab writes code points where PDF wants UTF-16, and one block where PDF allows 100 entries."""
    texts = (_stood_for.get(code, chr(code)) for code in subset)
    entries = [f"<{index:02X}> <{text.encode('utf-16-be').hex()}>" for index, text in enumerate(texts)]
    lines = _REPORTLAB_MAP(font_name, subset).split("\n")
    start, end = lines.index(f"{len(subset)} beginbfchar"), lines.index("endbfchar")
    blocks = (entries[at : at + _LONGEST_BLOCK] for at in range(0, len(entries), _LONGEST_BLOCK))
    lines[start : end + 1] = [
        "\n".join((f"{len(block)} beginbfchar", *block, "endbfchar")) for block in blocks
    ]
    return "\n".join(lines)
