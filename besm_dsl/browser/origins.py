"""What a link or a zip says of its files: which character or campaign each is, and of what date."""

from typing import Any, NamedTuple, TypedDict

from besm_dsl.browser.folder import name_of
from besm_dsl.project.analysis import Analysis

FILE_NAME = "besmc-origin.json"
_LONGEST_WORDS = 1_000
_LATEST = 2**45  # in milliseconds, a thousand years from now


class FileOrigin(TypedDict):
    id: str  # the same in every browser that has a copy; empty if it is not known
    dated: int  # of its last edit
    base: int  # the date of the last version that it took from elsewhere
    name: str


class Stamp(NamedTuple):
    files: dict[str, tuple[str, int, int]] = {}  # noqa: RUF012 - id, date and base; the one to open first
    named: dict[str, str] = {}  # noqa: RUF012 - by their ids, what the campaign calls those that it gives something
    is_copy: bool = False  # the campaign is only what a player may see of it


def stamp_of(
    analysis: Analysis, origins: dict[str, FileOrigin], *, is_copy: bool, is_whole: bool = False
) -> Stamp:
    """With `is_whole`, it covers every file of the folder."""
    campaign, own = analysis.campaign, name_of(analysis.path)
    parts = {path: [path] for path in (own, *(origins if is_whole else ()))}
    if campaign:
        parts[name_of(campaign.path)] = list(map(name_of, campaign.paths))
    dates = {
        path: max((origins[e]["dated"] for e in parts[path] if e in origins), default=0) for path in parts
    }
    files = {
        path: (origins[path]["id"], date, origins[path]["base"])
        for path, date in dates.items()
        if path in origins
    }
    named = (each for each in origins.values() if campaign and campaign.shared.names(each["name"] or "?"))
    return Stamp(files, {each["id"]: each["name"] for each in named}, is_copy)


def stamp_in(data: Any) -> Stamp:
    """Read a stamp from JSON. Raises ValueError for anything else."""
    match data:
        case [dict(files), dict(named), bool(is_copy)] if all(map(_is_words, named.values())):
            return Stamp({path: _origin_in(each) for path, each in files.items()}, named, is_copy)
    raise ValueError(data)


def _origin_in(data: object) -> tuple[str, int, int]:
    match data:
        case [str(origin), int(dated), int(base)] if (
            _is_words(origin) and 0 <= dated < _LATEST and 0 <= base < _LATEST
        ):
            return origin, dated, base
    raise ValueError(data)


def _is_words(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_WORDS
