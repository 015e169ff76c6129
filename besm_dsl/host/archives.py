"""Reads zips, for the site and the command line alike. Nothing is unpacked to a disk."""

import errno
import os
from collections import defaultdict
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from besm_dsl.base import limits
from besm_dsl.base.refusal import Refusal
from besm_dsl.host.disk import Disk, Stamp, stamps_of
from besm_dsl.project.files import SEAL, Files, is_plain_path


class Archive:
    """The files of a zip, but for those that are hidden or that lead out of it."""

    def __init__(self, name: str, data: bytes, most_files: int, most_bytes: int) -> None:
        from zipfile import ZipFile

        too_large = f"{name} holds more than {most_files:,} files or {most_bytes // 10**6:,} MB"
        if len(data) > most_bytes:
            raise Refusal(too_large)
        try:
            self._name, self._zip = name, ZipFile(BytesIO(data))
        except Exception:
            # A damaged archive raises many kinds of exception.
            raise Refusal(f"{name} is damaged, or is not a zip file") from None
        listed = {each.filename.replace("\\", "/"): each for each in self._zip.infolist()}
        self.members = {n: each for n, each in listed.items() if is_plain_path(n) and "/." not in f"/{n}"}
        if len(self.members) > most_files or sum(m.file_size for m in self.members.values()) > most_bytes:
            raise Refusal(too_large)
        if any(member.count("/") > limits.ZIP_DEPTH for member in self.members):
            raise Refusal(f"{name} has folders more than {limits.ZIP_DEPTH} deep")
        self.folders: dict[Path, set[str]] = defaultdict(set, {Path(): {SEAL}})
        for path in map(Path, self.members):
            for folder, inside in zip(reversed(path.parents), path.parts, strict=True):
                self.folders[folder].add(inside)

    def read(self, name: str, most: int) -> bytes:
        if name not in self.members:
            raise FileNotFoundError(errno.ENOENT, "there is no such file in the zip")
        try:
            with self._zip.open(self.members[name]) as file:
                return file.read(most)
        except Exception:
            raise Refusal(f"{self._name}/{name} is damaged, or is locked with a password") from None


class Mounted(NamedTuple):
    """The same files, with some zips as folders. Each of those is a project of its own."""

    files: Files
    zips: frozenset[Path]  # by real path

    def _find(self, path: Path) -> tuple[Archive, Path] | None:
        real = self.resolve(path)
        top = next((each for each in (real, *real.parents) if each in self.zips), None)
        return (_opened(top, stamps_of([top])[top]), real.relative_to(top)) if top else None

    def read(self, path: Path, most: int) -> bytes:
        found = self._find(path)
        return found[0].read(found[1].as_posix(), most) if found else self.files.read(path, most)

    def resolve(self, path: Path) -> Path:
        return self.files.resolve(path)

    def names_in(self, folder: Path) -> list[str]:
        if found := self._find(folder):
            return sorted(found[0].folders.get(found[1], ()))
        # A campaign on the disk must not take the sheets in a zip for its own.
        real = self.resolve(folder)
        return [name for name in self.files.names_in(folder) if real / name not in self.zips]


def zip_holding(path: Path) -> Path | None:
    """Give the zip on the disk that a path names, or leads into."""
    return next((p for p in (path, *path.parents) if p.suffix.lower() == ".zip" and os.path.isfile(p)), None)


@lru_cache(maxsize=4)
def _opened(path: Path, _: Stamp) -> Archive:
    data = Disk().read(path, limits.ZIP_BYTES + 1)
    return Archive(path.name, data, limits.ZIP_FILES, limits.ZIP_BYTES)
