"""Reads a player's picture: upright, reduced and without its metadata. Pillow is imported only for this."""

import warnings
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from besm_dsl.diagnostics import Code, Diagnostic
from besm_dsl.semantics.sheet import Portrait

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_MEGAPIXELS = 50
# Enough for 300 dots an inch at the size printed.
_LONGEST_SIDE = 750
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")


class Picture(NamedTuple):
    jpeg: bytes
    aspect: float  # width over height


class UnusablePictureError(Exception):
    """Carries a reason worded for a player."""


def portrait_problem(data: bytes) -> str | None:
    """Say why these bytes cannot be printed as a portrait, if they cannot."""
    try:
        _decoded(data)
    except UnusablePictureError as problem:
        return str(problem)
    return None


def bad_portrait(portrait: Portrait, reason: str) -> Diagnostic:
    message = f"the portrait {portrait.path.name} cannot be printed: {reason}"
    return Diagnostic(
        Code.BAD_PORTRAIT, portrait.span, message, "save the picture again as a PNG or JPEG of modest size"
    )


def read_picture(data: bytes) -> Picture:
    from PIL import Image

    picture = _decoded(data)
    # A new picture carries none of the old one's metadata, and shows white through any transparency.
    printed = Image.new("RGB", picture.size, "white")
    printed.paste(picture, mask=picture)
    jpeg = BytesIO()
    printed.save(jpeg, "JPEG", quality=90, subsampling=0)
    return Picture(jpeg.getvalue(), printed.width / printed.height)


def _decoded(data: bytes) -> "Image":
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = f"the picture has more than {MOST_MEGAPIXELS} megapixels"
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(BytesIO(data), formats=_FORMATS)
            if picture.width * picture.height > MOST_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            picture.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
            if picture.mode.startswith("I;16"):
                picture = picture.convert("I").point(lambda grey: grey / 257)
            if picture.mode != "RGB" or picture.has_transparency_data:
                picture = picture.convert("RGBA")
            picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            return ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise UnusablePictureError(too_large) from None
    except UnidentifiedImageError:
        raise UnusablePictureError("the file is not a PNG, JPEG, WebP, GIF, BMP or TIFF picture") from None
    except Exception as error:
        # Pillow's decoders raise many kinds of exception for a damaged file.
        raise UnusablePictureError("the picture is damaged or cut short") from error
