"""Chooses the parts of Pyodide's standard library that the site's Python can reach."""

import re
from collections.abc import Iterable, Iterator, Mapping

# Pyodide starts with these, or the interpreter imports them from C.
ROOTS = ("pyodide", "_pyodide", "encodings", "site", "zipimport", "traceback", "_pylong", "_strptime")
# The rest of the library names these, but only to debug, to test itself, for a terminal or for the network.
UNUSED = re.compile(
    r"""( _pyrepl | _pydatetime | _pyio | argparse | ctypes | doctest | email | http | multiprocessing
        | optparse | pdb | plistlib | pydoc | tarfile | unittest | xml
        | asyncio/(__main__|tools|windows_\w+) | concurrent/(interpreters|futures/(interpreter|process))
        | importlib/metadata | logging/(config|handlers) | urllib/(request|robotparser)
    )(/|\.py$)""",
    re.VERBOSE,
)
_IMPORT = re.compile(rb"(?m)(?:^|:)[ \t]*(?:from (\w+)[\w.]* import\b|import ([\w., ]+))")


def reachable(library: Mapping[str, bytes], sources: Iterable[bytes]) -> dict[str, bytes]:
    """Keep each whole package that the sources import, even within a function, and each that those import."""
    packages: dict[str, list[str]] = {}
    for name in library:
        if not UNUSED.match(name):
            packages.setdefault(name.partition("/")[0].removesuffix(".py"), []).append(name)
    # The name of the module that describes the build depends on the platform.
    wanted = [*ROOTS, *(name for name in packages if name.startswith("_sysconfigdata"))]
    wanted += (package for source in sources for package in _imported(source))
    kept = {}
    for package in wanted:
        for name in packages.pop(package, ()):
            kept[name] = library[name]
            wanted += _imported(library[name])
    return dict(sorted(kept.items()))


def _imported(source: bytes) -> Iterator[str]:
    for origin, listed in _IMPORT.findall(source):
        yield from re.findall(r"(?:^|,) *(\w+)", (origin or listed).decode())
