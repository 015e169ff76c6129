"""Finds and reads a project's files and portraits, and refuses paths that lead outside it."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

import webencodings

from besm_dsl import rulesets
from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Source, Span
from besm_dsl.semantics.sheet import Picture, Portrait
from besm_dsl.syntax.ast import Document, Field
from besm_dsl.syntax.parser import unread

SUFFIX = ".besm"
# A folder that lists this name, as a zip does, is a project that nothing above it governs.
SEAL = ".<sealed>"
# What editors and word processors add to a name, and slips of the finger.
_MISNAMED = (*(SUFFIX + end for end in (".txt", ".rtf", ".doc", ".docx", ".odt", ".", " ")), ".bsem", ".bems")

Parser: TypeAlias = Callable[[Source], Document]


class Files(Protocol):
    def read(self, path: Path, most: int) -> bytes:
        """Read at most `most` bytes of an ordinary file, or raise OSError."""

    def resolve(self, path: Path) -> Path:
        """Follow every link in a path."""

    def names_in(self, folder: Path) -> list[str]:
        """List a folder. One that cannot be listed is empty."""


class Overlay(NamedTuple):
    """The same files, with some texts that are not saved."""

    files: Files
    texts: Mapping[Path, str]  # by real path

    def read(self, path: Path, most: int) -> bytes:
        text = self.texts.get(self.resolve(path))
        return self.files.read(path, most) if text is None else text.encode(errors="replace")[:most]

    def resolve(self, path: Path) -> Path:
        return self.files.resolve(path)

    def names_in(self, folder: Path) -> list[str]:
        return [*self.files.names_in(folder), *(path.name for path in self.texts if path.parent == folder)]


class Decoder(NamedTuple):
    picture: Callable[[bytes], Picture]  # gives one that is ready to print, or raises Refusal
    color_named: Callable[[str], str | None]  # as #rrggbb


class ProjectArtwork(NamedTuple):
    root: Path
    files: Files
    decoder: Decoder
    asked_for: set[Path]  # each portrait's path, even if nothing is there yet, so that a watcher sees it come

    def color_named(self, name: str) -> str | None:
        return self.decoder.color_named(name)

    def portrait(self, field: Field) -> Portrait | Diagnostic:
        path = locate(field, self.root, self.files.resolve)
        if isinstance(path, Diagnostic):
            return path
        self.asked_for.add(path)
        try:
            data = self.files.read(path, limits.PICTURE_BYTES + 1)
            return Portrait(path, field.word, field.text_span, self.decoder.picture(data))
        except OSError as error:
            return cannot_open(field, error, Code.BAD_PORTRAIT)
        except Refusal as reason:
            message = f"the portrait {path.name} cannot be printed: {reason}"
            hint = "save the picture again as a PNG or JPEG of modest size"
            return Diagnostic(Code.BAD_PORTRAIT, field.text_span, message, hint)


def is_besm(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def is_plain_path(name: str) -> bool:
    return len(name) <= 1000 and all(part not in ("", ".", "..") for part in re.split(r"[/\\:\0]", name))


def normalised(path: Path) -> Path:
    """Resolve a path where there are no links."""
    return Path(posixpath.normpath(path.as_posix()))


def search(
    folder: Path, names_in: Callable[[Path], list[str] | None], resolve: Callable[[Path], Path]
) -> Iterator[Path]:
    """Yield each .besm file, and each that is misnamed. `names_in` gives None for what is not a folder.

    Hidden files and installed programs are passed over, as their own .besm files are nobody's sheets.
    """
    searched = {resolve(folder)}

    def within(folder: Path, home: Path, names: list[str]) -> Iterator[Path]:
        for name in sorted(set(names)):
            if name.startswith(".") or name == "node_modules":
                continue
            path = folder / name
            if (inside := names_in(path)) is None:
                if is_besm(path) or proper_name(path):
                    yield path
                continue
            real = resolve(path)
            if real == rulesets.FOLDER or "pyvenv.cfg" in inside or real in searched:
                continue
            if real != home / name:
                if any(map(real.is_relative_to, searched)):
                    continue
                # A link's files are listed, so that none escapes a check. Each is refused if it lies outside.
                searched.add(real)
            yield from within(path, real, inside)

    return within(folder, resolve(folder), names_in(folder) or [])


def proper_name(path: Path) -> str | None:
    """Give the name that a file such as `sam.besm.txt` was meant to have."""
    ending = next((each for each in _MISNAMED if path.name.lower().endswith(each)), None)
    return path.name[: -len(ending)] + SUFFIX if ending else None


def read_source(path: Path, files: Files) -> Source | Document:
    """Give a file's text, or a stand-in for a file that is refused."""
    data = files.read(path, limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        message = f"this file is larger than the limit of {limits.FILE_BYTES:,} bytes"
        return refused(path, Code.PAST_LIMIT, message, "split it into several files")
    if (text := decode(data)) is not None:
        return Source(path, text)
    hint = "save it again from your editor as UTF-8"
    readable = re.split("[\0\ufffd]", webencodings.decode(data, "utf-8")[0], maxsplit=1)[0]
    line = len(Source(path, readable).line_starts)
    return refused(path, Code.NOT_UTF8, "this file is not UTF-8 text", hint, line)


def decode(data: bytes) -> str | None:
    """Read UTF-8, or UTF-16 with its mark. Anything else gives None."""
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text


def refused(path: Path, code: Code, message: str, hint: str, line: int = 1) -> Document:
    """Make an empty document that carries one error, for a file that cannot be read."""
    return unread(Diagnostic(code, Span(Source(path, "\n" * (line - 1)), line - 1, line - 1), message, hint))


def locate(field: Field, root: Path, resolve: Callable[[Path], Path]) -> Path | Diagnostic:
    """Find the file that a field names. Nothing outside `root` is opened, or even said to exist."""
    typed = field.word
    if not typed or len(typed) > 1000 or "\n" in typed:
        message = f"{field.key} needs the path of a file"
        return Diagnostic(Code.BAD_PATH, field.span, message, "write it after the colon")
    path = resolve(resolve(field.span.source.path).parent / typed.replace("\\", "/"))
    if not path.is_relative_to(root):
        hint = "move the file into the project, or name a wider folder with --root"
        return Diagnostic(Code.OUTSIDE_PROJECT, field.text_span, f"{typed} is outside the project", hint)
    return path


def cannot_open(field: Field, error: OSError, code: Code = Code.BAD_PATH) -> Diagnostic:
    is_missing = isinstance(error, FileNotFoundError | NotADirectoryError)
    name, hint = field.word, "a path starts from the folder of the file that names it"
    message = f"there is no file {name}" if is_missing else f"{name} cannot be read: {error.strerror}"
    return Diagnostic(code, field.text_span, message, hint)
