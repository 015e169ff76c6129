"""Hands the core its data and cache inside the browser, where besmc runs from archives."""

import pickle
from collections.abc import Callable, Iterable
from pathlib import Path
from zipfile import ZipFile

FONTS = ("rendercv_fonts", "manimgx_fonts")


class FileNeeded(Exception):
    """The page fetches the file that this names, and makes the call again."""


class ArchiveResources:
    """Reads data and a ready-made cache from the site's archives, and fetched fonts from a folder."""

    def __init__(self, fonts: Path) -> None:
        self._archives: dict[str, ZipFile] = {}  # by the name of each file in them
        self._fonts = fonts
        self.caches: dict[str, dict[str, bytes]] = {}  # by their file in an archive

    def add(self, archive: str) -> None:
        self._archives |= dict.fromkeys((opened := ZipFile(archive)).namelist(), opened)

    def read(self, package: str, name: str) -> bytes:
        if package in FONTS:
            font = self._fonts / Path(name).name
            if not font.exists():
                raise FileNeeded(font.name)
            return font.read_bytes()
        if (path := _folder_of(package) + name) not in self._archives:
            raise FileNotFoundError(name)
        return self._archives[path].read(path)

    def names(self, package: str) -> list[str]:
        folder = _folder_of(package)
        return sorted(name.removeprefix(folder) for name in self._archives if name.startswith(folder))

    def cached(self, name: str, inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
        """The inputs were built with the cache, so they go unread. Names alike up to a dot share a file."""
        if (path := f"cache/{name.partition('.')[0]}") not in self.caches:
            self.caches[path] = (
                pickle.loads(self._archives[path].read(path)) if path in self._archives else {}
            )
        if name not in self.caches[path]:
            self.caches[path][name] = make()
        return self.caches[path][name]


def _folder_of(package: str) -> str:
    return package.replace(".", "/") + "/"
