"""Compiles a file among the others that the browser keeps with it."""

import re
from base64 import b64decode
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from besm_dsl.base.refusal import Refusal
from besm_dsl.host.pictures import color_named
from besm_dsl.project.analysis import Analysis, analyze
from besm_dsl.project.campaign import FILE_NAME
from besm_dsl.project.files import SUFFIX, Decoder, normalised
from besm_dsl.project.memory import Memory
from besm_dsl.project.project import Project
from besm_dsl.semantics.sheet import Picture

ROOT = Path("/folder").absolute()
_Named = Iterable[tuple[str, str]]
FolderKey = tuple[str, tuple[tuple[str, str], ...], tuple[tuple[str, str], ...]]


class Folder(TypedDict):
    """A file and those around it. Every call sends them all, so a new worker can take over at any time."""

    path: str  # of the file in question
    texts: dict[str, str]
    pictures: dict[str, str]  # each as the browser reduced it: a JPEG in base64, or empty if it could not


class _Files:
    def __init__(self, texts: _Named, pictures: _Named) -> None:
        self._texts = {ROOT / name: text for name, text in texts}
        self._pictures = {ROOT / name: jpeg for name, jpeg in pictures}

    def read(self, path: Path, most: int) -> bytes:
        if path in self._texts:
            return self._texts[path].encode(errors="replace")[:most]
        if path in self._pictures:
            return b64decode(self._pictures[path])[:most]
        raise FileNotFoundError(path)

    def resolve(self, path: Path) -> Path:
        return normalised(path)

    def names_in(self, folder: Path) -> list[str]:
        return sorted({path.relative_to(folder).parts[0] for path in self._texts if folder in path.parents})


def _reduced_picture(data: bytes) -> Picture:
    """Take a picture that the browser has made into a JPEG, since Pillow's decoders do not run there."""
    if not data.startswith(b"\xff\xd8"):
        raise Refusal("this browser cannot read the picture")
    # ReportLab could find the frame's header, but a sheet is checked before ReportLab is downloaded.
    at = 2
    while data[at + 1] not in b"\xc0\xc1\xc2":
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return Picture(data, int.from_bytes(data[at + 7 : at + 9]) / int.from_bytes(data[at + 5 : at + 7]))


def project_of(texts: _Named, pictures: _Named = ()) -> Project:
    return Project(_Files(texts, pictures), Decoder(_reduced_picture, color_named), root=ROOT)


def analysis_of(folder: Folder) -> Analysis:
    return analysis_by_key(key_of(folder))


def key_of(folder: Folder) -> FolderKey:
    """Give a folder in a form that a cache can hold."""
    return folder["path"], tuple(folder["texts"].items()), tuple(folder["pictures"].items())


def name_of(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()


def file_stem(name: str) -> str:
    """Make a file's name of a character's. It is never the campaign's."""
    stem = "-".join(re.findall(r"[^\W_]+", name.lower()))[:60]
    return stem if stem and stem + SUFFIX != FILE_NAME else "sheet"


# One keystroke brings several calls.
@lru_cache(maxsize=3)
def analysis_by_key(key: FolderKey) -> Analysis:
    path, texts, pictures = key
    return analyze(ROOT / path, project_of(texts, pictures), Memory())
