"""Packs a sheet or an invitation into a link, and unpacks one."""

import json
import zlib
from base64 import b64decode, urlsafe_b64encode
from typing import NamedTuple

from besm_dsl.base.refusal import Refusal
from besm_dsl.browser.folder import ROOT, Folder, analysis_of
from besm_dsl.browser.origins import FileOrigin, Stamp, stamp_in, stamp_of
from besm_dsl.browser.parcels import MOST_TEXT, Parcel, parcel_of
from besm_dsl.browser.saving import public_files
from besm_dsl.project.files import is_besm, is_plain_path

LINK_FORMAT = "2"
LONGEST_LINK = 60_000
_BROKEN = "This link is broken or cut short. Ask for it again, and copy all of it."


class Link(NamedTuple):
    fragment: str
    left_out: str  # such as "2 comments and 1 secret"


def link(folder: Folder, origins: dict[str, FileOrigin], is_from_gm: bool = True) -> Link:
    """Pack a file and those that it depends on. A campaign's other sheets are never among them."""
    analysis = analysis_of(folder)
    kinds = {sheet.kind for sheet in analysis.sheets}
    if kinds and "character" not in kinds and (analysis.campaign or "npc" in kinds):
        raise Refusal("A link never holds an NPC. To hand one over, save it as a file.")
    if analysis.encounter:
        raise Refusal("A link never holds an encounter. To hand one to another GM, save it as a file.")
    # A player's link may well be posted where the others see it, and the GM has the reasons already.
    texts, left_out = public_files(folder, keeps=["other sheet"], tells_reasons=is_from_gm)
    stamp = stamp_of(analysis, origins, is_copy=True)
    data = json.dumps([texts, stamp], ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    packed = urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(packed) > LONGEST_LINK or len(data) > MOST_TEXT:
        raise Refusal("This is too long for a link. Save it as a file, and send that.")
    return Link(f"{LINK_FORMAT}.{packed}", left_out)


def follow(fragment: str) -> Parcel:
    version, _, packed = fragment.partition(".")
    too_long = "This link holds more than a link may. Ask for a file instead."
    if len(packed) > LONGEST_LINK:
        raise Refusal(too_long)
    if version not in ("1", LINK_FORMAT):
        newer = "This link was made by a newer version of this site. Update the page, then open it again."
        raise Refusal(newer if version.isdecimal() and packed else _BROKEN)
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(b64decode(packed + "==", b"-_"), MOST_TEXT + 1)
        if len(data) > MOST_TEXT:
            raise Refusal(too_long)
        found = json.loads(data) if stream.eof else []
        # Format 1 has only the texts.
        texts, stamp = (found, Stamp(is_copy=True)) if version == "1" else (found[0], stamp_in(found[1]))
    except (ValueError, TypeError, LookupError, zlib.error, RecursionError):
        raise Refusal(_BROKEN) from None
    if not (isinstance(texts, dict) and texts and all(isinstance(each, str) for each in texts.values())):
        raise Refusal(_BROKEN)
    if not all(is_plain_path(name) and is_besm(ROOT / name) for name in texts):
        raise Refusal(_BROKEN)
    return parcel_of(texts, {}, [], stamp._replace(is_copy=True))
