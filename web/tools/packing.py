"""Runs inside Pyodide. Packs Python files as the worker downloads them."""

import marshal
import zlib
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

GZIP = 16 + zlib.MAX_WBITS


def files_in(archive: str) -> dict[str, bytes]:
    with ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def pack(target: str, home: str, files: dict[str, bytes], as_source: set[str]) -> None:
    """Write a zip of bytecode, gzipped whole: that is smaller, and quick for a browser to unpack."""
    with ZipFile(whole := BytesIO(), "w") as archive:
        for name, data in files.items():
            if name.endswith(".py") and name not in as_source:
                name, data = name + "c", _bytecode(data, home, name)
            archive.writestr(ZipInfo(name), data)
    Path(target).write_bytes(zlib.compress(whole.getvalue(), 9, GZIP))


def _bytecode(source: bytes, home: str, name: str) -> bytes:
    # This drops docstrings and assertions. Pyodide reads its own docstrings, and besmc keeps its assertions.
    level = 0 if name.startswith(("_pyodide/", "besm_dsl/")) else 2
    code = compile(source, f"{home}/{name}", "exec", dont_inherit=True, optimize=level)
    # The flag says that the source is not to be looked for.
    return MAGIC_NUMBER + b"\1\0\0\0" + bytes(8) + marshal.dumps(code)
