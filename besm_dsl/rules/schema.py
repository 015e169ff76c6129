"""Which keys each kind of definition takes, and what their words must look like."""

import re
from typing import NamedTuple

from besm_dsl.rules.rule import ENTRY_KINDS


class Shape(NamedTuple):
    example: str
    pattern: str = ".*"
    several: bool = False
    names: tuple[str, ...] = ()  # the kinds of definition that its words name

    def fits(self, words: tuple[str, ...]) -> bool:
        return (self.several or len(words) <= 1) and all(
            re.fullmatch(self.pattern, word, re.IGNORECASE) for word in words
        )


def _one_of(*choices: str) -> Shape:
    return Shape(" or ".join(choices), "|".join(choices))


def _naming(*kinds: str, several: bool = True) -> Shape:
    return Shape(
        "a name, or several in square brackets" if several else "one name", several=several, names=kinds
    )


_DIGITS = r"\d{1,9}"
_TEXT = Shape("one piece of text")
_LIST = Shape("a name, or several in square brackets", several=True)
_FLAG = _one_of("yes", "no")
_NUMBER = Shape("a whole number", _DIGITS)
_FORMULA = Shape("a formula")
_PLURAL_KINDS = "(stat|attribute|skill|defect|attack|place)s"

_COMMON = {"text": _TEXT, "also": _LIST, "page": _TEXT, "like": _LIST, "unconfirmed": _TEXT}
_ENTRY = {
    "cost": _FORMULA,
    "open cost": Shape("a range, as in 1 to 4", rf"{_DIGITS} to ({_DIGITS}|any)"),
    "levels": Shape("a whole number, any or none", f"{_DIGITS}|any|none"),
    "least level": _NUMBER,
    "usual levels": _FORMULA,
    "level from points": _FLAG,
    "stat": _TEXT,
    "needs label": _FORMULA,
    "takes label": _FLAG,
    "label is": _TEXT,
    "labels": _LIST,
    "repeats": _one_of("no", "by label", "by options", "freely"),
    "needs option": _TEXT,
    "own options": _FLAG,
    "in": _naming("place"),
    "holds": _naming("place", several=False),
    "refers to": _naming(*ENTRY_KINDS),
    "may refer to": _naming(*ENTRY_KINDS),
    "mistaken for": _LIST,
    "needs approval": _FORMULA,
}
_OWN_KEYS = {
    **dict.fromkeys(ENTRY_KINDS, _ENTRY),
    "option": {
        "group": _TEXT,
        "default": _FLAG,
        "times": Shape("a whole number, or any", f"{_DIGITS}|any"),
        "usual times": Shape("a whole number, or any", f"{_DIGITS}|any"),
        "counts": Shape("whole numbers in square brackets", _DIGITS, several=True),
        "sign": _one_of("minus", "plus"),
        "needs detail": _TEXT,
        "takes detail": _TEXT,
        "excludes": _LIST,
        "holds": _ENTRY["holds"],
        "needs approval": _FORMULA,
    },
    "place": {
        "takes": Shape("attributes, skills or defects", "attributes|skills|defects", several=True),
        "stats": _one_of("needed", "optional", "none"),
        "values": _one_of("own", "layered", "none"),
        "bars": _naming(*ENTRY_KINDS),
        "discourages": _naming(*ENTRY_KINDS),
        "gives": _naming("trait"),
        "advised": Shape("points or skill points", "points|skill points", several=True),
        "called": _TEXT,
    },
    "derived": {
        "round": _one_of("down", "up"),
        "track": _FLAG,
        "minor": _FLAG,
        "hidden": _FLAG,
        "unit": _TEXT,
        "key": _TEXT,
    },
    "genre": {"column": _NUMBER},
    "ruleset": {
        "title": _TEXT,
        "reminder": _LIST,
        "good rolls": _one_of("low", "high"),
        "always succeeds": _NUMBER,
        "always fails": _NUMBER,
        "initiative dice": Shape("a number from 1 to 4", "[1-4]"),
        "usual target": _NUMBER,
        "shock costs turn": _FLAG,
        "bare number": _one_of("cost", "level"),
        "skill points": _NUMBER,
    },
}
_TRAIT = {key: shape for shapes in _OWN_KEYS.values() for key, shape in shapes.items()} | {
    "for": Shape("kinds, such as attributes", _PLURAL_KINDS, several=True)
}


def shapes_for(kind: str) -> dict[str, Shape]:
    return _COMMON | (_TRAIT if kind == "trait" else _OWN_KEYS.get(kind, {}))
