"""Brings sheets into the site and takes them out: as files, zips or links."""

import json
import zlib
from base64 import b64decode, urlsafe_b64encode
from collections import Counter
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from besm_dsl.base import limits
from besm_dsl.base.names import listed
from besm_dsl.base.numbers import counted
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Source
from besm_dsl.browser.editing import Summary, summary, summary_of
from besm_dsl.browser.folder import ROOT, Folder, analysis_of, file_stem, name_of, project_of
from besm_dsl.browser.starting import paste
from besm_dsl.host.archives import Archive
from besm_dsl.ide.sharing import public_text, require_readable
from besm_dsl.project.analysis import analyze
from besm_dsl.project.files import SUFFIX, decode, is_besm, is_plain_path
from besm_dsl.semantics.sheet import Picture

MOST_FILES = 200
MOST_BYTES = 60_000_000
# Python is slower in a browser, and every keystroke compiles the file.
MOST_TEXT = 300_000
LINK_FORMAT = "1"
LONGEST_LINK = 60_000
_BROKEN = "This link is broken or cut short. Ask for it again, and copy all of it."
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")


class ParcelFile(NamedTuple):
    path: str
    text: str
    summary: Summary


class Parcel(NamedTuple):
    """Files that belong together, the one to open first."""

    texts: list[ParcelFile]
    pictures: dict[str, bytes]
    notes: list[str]


class Saved(NamedTuple):
    name: str
    data: bytes


class Link(NamedTuple):
    fragment: str
    left_out: str  # such as "2 comments and 1 secret"


def _parcel_of(texts: dict[str, str], pictures: dict[str, bytes], notes: list[str]) -> Parcel:
    if len(texts) > MOST_FILES or sum(map(len, texts.values())) > MOST_TEXT:
        raise Refusal(
            f"That is more than {MOST_FILES} files or {MOST_TEXT:,} characters. Open less at a time."
        )
    texts = {name: Source(ROOT, text).text for name, text in texts.items()}
    project = project_of(texts.items(), ((name, "") for name in pictures))
    # The browser has yet to read the pictures, so each is taken to be sound.
    project.decoder = project.decoder._replace(picture=lambda data: Picture(b"", 1))
    found = [
        ParcelFile(name, text, summary_of(analyze(ROOT / name, project))) for name, text in texts.items()
    ]
    # With one sheet, that is what was sent. With several, the campaign over them is.
    sheets = sum(each.summary.kind not in ("", "campaign") for each in found)
    order = {"campaign": 2 if sheets == 1 else 0, "": 3}
    return Parcel(sorted(found, key=lambda each: order.get(each.summary.kind, 1)), pictures, notes)


def unpack(files: dict[str, str]) -> Parcel:
    """Read one zip, or loose files that belong together, each given in base64."""
    texts: dict[str, str] = {}
    pictures: dict[str, bytes] = {}
    notes: list[str] = []
    given = _without_top(_opened(files))
    has_sheets = any(is_besm(ROOT / name) for name in given)
    for name, data in given.items():
        if name.lower().endswith(_PICTURES):
            pictures[name] = data
        elif has_sheets and not is_besm(ROOT / name):
            notes.append(f"{name} was left out, as it is neither a sheet nor a picture.")
        elif len(data) > limits.FILE_BYTES:
            raise Refusal(f"{name} is larger than the limit of {limits.FILE_BYTES:,} bytes.")
        elif (text := decode(data)) is None:
            raise Refusal(f"{name} is not UTF-8 text. Open a .besm file, or a stat block saved as text.")
        elif has_sheets:
            texts[name] = text
        else:
            pasted = paste(text, None, name)
            stem = name.rpartition(".")[0] or name
            while stem + SUFFIX in texts:
                stem += "-2"
            texts[stem + SUFFIX] = pasted.text
            notes += pasted.notes
    if not texts:
        raise Refusal("There is no sheet there. To add a portrait, open a character's looks and details.")
    return _parcel_of(texts, pictures, notes)


def wrap(text: str) -> Parcel:
    """Give a sheet that came from a paste a file of its own."""
    parcel = _parcel_of({f"sheet{SUFFIX}": text}, {}, [])
    return parcel._replace(texts=[t._replace(path=file_stem(t.summary.name) + SUFFIX) for t in parcel.texts])


def own_files(folder: Folder) -> list[str]:
    """List a sheet and the files that it needs, but for its campaign's."""
    analysis = analysis_of(folder)
    shared = analysis.campaign.paths if analysis.campaign else ()
    return sorted(name_of(path) for path in analysis.inputs if path not in shared)


def save(folder: Folder, originals: dict[str, str]) -> Saved:
    """Give a file that stands alone as it is. Any other goes in a zip, with all that it needs to build."""
    analysis, about = analysis_of(folder), summary(folder)
    files = {name: b64decode(data) for name, data in originals.items()}
    files |= {name: text.encode(errors="replace") for name, text in folder["texts"].items()}
    if about.kind != "campaign":
        files = {name: data for name, data in files.items() if ROOT / name in analysis.inputs}
    if about.kind == "character" and analysis.campaign:
        # The file may go to a player, who needs the campaign's rules but not its secrets.
        sources, readers = analysis.campaign.sources, [sheet.name for sheet in analysis.sheets]
        require_readable(each for each in analysis.diagnostics if each.span.source in sources)
        for source in sources:
            files[name_of(source.path)] = public_text(source, Counter(), readers).encode(errors="replace")
    if len(files) == 1:
        name = file_stem(about.name) + SUFFIX if analysis.sheets else analysis.path.name
        return Saved(name, files[folder["path"]])
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return Saved(f"{file_stem(about.name)}.zip", buffer.getvalue())


def link(folder: Folder) -> Link:
    """Pack a file and those that it depends on. A campaign's other sheets are never among them."""
    analysis, own, texts = analysis_of(folder), folder["path"], folder["texts"]
    left_out: Counter[str] = Counter()
    kinds = {sheet.kind for sheet in analysis.sheets}
    if kinds and "character" not in kinds and (analysis.campaign or "npc" in kinds):
        raise Refusal("A link never holds an NPC. To hand one over, save it as a file.")
    require_readable(analysis.diagnostics)
    readers = [sheet.name for sheet in analysis.sheets]
    names = [name for name in sorted(map(name_of, analysis.inputs)) if name in texts]
    public = {
        name: public_text(Source(ROOT / name, texts[name]), left_out, readers, with_sheets=name == own)
        for name in names
    }
    data = json.dumps(public, ensure_ascii=False).encode(errors="replace")
    packed = urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(packed) > LONGEST_LINK or len(data) > MOST_TEXT:
        raise Refusal("This is too long for a link. Save it as a file, and send that.")
    return Link(f"{LINK_FORMAT}.{packed}", listed((counted(n, noun) for noun, n in left_out.items()), "and"))


def follow(fragment: str) -> Parcel:
    version, _, packed = fragment.partition(".")
    too_long = "This link holds more than a link may. Ask for a file instead."
    if len(packed) > LONGEST_LINK:
        raise Refusal(too_long)
    if version != LINK_FORMAT:
        newer = "This link was made by a newer version of this site. Update the page, then open it again."
        raise Refusal(newer if version.isdecimal() and packed else _BROKEN)
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(b64decode(packed + "==", b"-_"), MOST_TEXT + 1)
        if len(data) > MOST_TEXT:
            raise Refusal(too_long)
        texts = json.loads(data) if stream.eof else None
    except (ValueError, zlib.error, RecursionError):
        raise Refusal(_BROKEN) from None
    if not (isinstance(texts, dict) and texts and all(isinstance(each, str) for each in texts.values())):
        raise Refusal(_BROKEN)
    if not all(is_plain_path(name) and is_besm(ROOT / name) for name in texts):
        raise Refusal(_BROKEN)
    return _parcel_of(texts, {}, [])


def _opened(files: dict[str, str]) -> dict[str, bytes]:
    first, *others = files
    if others or not first.lower().endswith(".zip"):
        return {name.replace(":", "-").replace("\\", "-"): b64decode(files[name]) for name in files}
    archive = Archive(first, b64decode(files[first]), MOST_FILES, MOST_BYTES)
    return {member: archive.read(member, MOST_BYTES) for member in archive.members}


def _without_top(files: dict[str, bytes]) -> dict[str, bytes]:
    """Drop the folders that all of the files lie in."""
    while files and len({PurePosixPath(n).parts[0] for n in files}) == 1 and all("/" in n for n in files):
        files = {name.partition("/")[2]: data for name, data in files.items()}
    return files
