"""Brings sheets into the site, from files, zips or links."""

import json
from base64 import b64decode
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Source
from besm_dsl.browser import origins
from besm_dsl.browser.editing import Summary, summary_of
from besm_dsl.browser.folder import ROOT, Folder, analysis_of, file_stem, name_of, project_of
from besm_dsl.browser.origins import Stamp
from besm_dsl.browser.starting import paste
from besm_dsl.host.archives import Archive
from besm_dsl.project.analysis import analyze
from besm_dsl.project.campaign import FILE_NAME
from besm_dsl.project.files import SUFFIX, decode, is_besm
from besm_dsl.project.project import Project
from besm_dsl.semantics.sheet import Picture

MOST_FILES = 200
MOST_BYTES = 60_000_000
# Python is slower in a browser, and every keystroke compiles the file.
MOST_TEXT = 300_000
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")


class ParcelFile(NamedTuple):
    path: str
    text: str
    summary: Summary
    origin: str
    dated: int
    base: int


class Parcel(NamedTuple):
    """Files that belong together, the one to open first."""

    texts: list[ParcelFile]
    pictures: dict[str, bytes]
    notes: list[str]
    named: dict[str, str]  # as in its Stamp
    is_copy: bool


def parcel_of(texts: dict[str, str], pictures: dict[str, bytes], notes: list[str], stamp: Stamp) -> Parcel:
    if len(texts) > MOST_FILES or sum(map(len, texts.values())) > MOST_TEXT:
        raise Refusal(
            f"That is more than {MOST_FILES} files or {MOST_TEXT:,} characters. Open less at a time."
        )
    texts = {name: Source(ROOT, text).text for name, text in texts.items()}
    project = _project_of(texts, pictures)
    found = [
        ParcelFile(name, text, summary_of(analyze(ROOT / name, project)), *stamp.files.get(name, ("", 0, 0)))
        for name, text in texts.items()
    ]
    # With one sheet, that is what was sent. With several, the campaign over them is.
    sheets = sum(each.summary.kind not in ("", "campaign") for each in found)
    order = {"campaign": 2 if sheets == 1 else 0, "": 3}
    found.sort(key=lambda each: (each.path not in list(stamp.files)[:1], order.get(each.summary.kind, 1)))
    return Parcel(found, pictures, notes, stamp.named, stamp.is_copy)


def _project_of(texts: dict[str, str], pictures: dict[str, bytes]) -> Project:
    project = project_of(texts.items(), ((name, "") for name in pictures))
    # The browser has yet to read the pictures, so each is taken to be sound.
    project.decoder = project.decoder._replace(picture=lambda data: Picture(b"", 1))
    return project


def unpack(files: dict[str, str]) -> Parcel:
    """Read one zip, or loose files that belong together, each given in base64."""
    texts: dict[str, str] = {}
    pictures: dict[str, bytes] = {}
    notes: list[str] = []
    given = _without_top(_opened(files))
    stamp = Stamp()
    if data := given.pop(origins.FILE_NAME, None):
        # Without it, the files are told by their names.
        with suppress(ValueError, RecursionError):
            stamp = origins.stamp_in(json.loads(data))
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
    return parcel_of(*_with_npcs_filed(texts, pictures), notes, stamp)


def _with_npcs_filed(
    texts: dict[str, str], pictures: dict[str, bytes]
) -> tuple[dict[str, str], dict[str, bytes]]:
    """Files that are chosen one by one lose their folders. Give NPCs theirs, with copies of what they use."""
    is_loose_campaign = FILE_NAME in map(str.lower, texts) and not any("/" in name for name in texts)
    if not is_loose_campaign or sum(map(len, texts.values())) > MOST_TEXT:
        return texts, pictures
    project, filed, copies = _project_of(texts, pictures), dict(texts), dict(pictures)
    for name in texts:
        file = analyze(ROOT / name, project)
        is_misplaced = any(each.code == Code.MISPLACED_NPC for each in file.diagnostics)
        if file.campaign and is_misplaced and all(each.kind != "character" for each in file.sheets):
            own = {name_of(each) for each in file.parts if each not in file.campaign.paths} | {name}
            filed |= {f"{file.campaign.npc_folders[0]}/{each}": texts[each] for each in own & texts.keys()}
            copies |= {f"{file.campaign.npc_folders[0]}/{e}": pictures[e] for e in own & pictures.keys()}
            del filed[name]
    return filed, copies


def wrap(text: str) -> Parcel:
    """Give a sheet that came from a paste a file of its own."""
    parcel = parcel_of({f"sheet{SUFFIX}": text}, {}, [], Stamp())
    return parcel._replace(texts=[t._replace(path=file_stem(t.summary.name) + SUFFIX) for t in parcel.texts])


def own_files(folder: Folder) -> list[str]:
    """List a sheet and the files that it needs, but for its campaign's."""
    analysis = analysis_of(folder)
    shared = analysis.campaign.paths if analysis.campaign else ()
    return sorted(name_of(path) for path in analysis.parts if path not in shared)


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
