"""Takes apart one item in parentheses: an option with its count and detail, or a price."""

import re
from typing import NamedTuple

from besm_dsl.syntax.characters import clean, for_lexing, unquote

_COUNT_WORDS = {"once": 1, "twice": 2, "three times": 3, "four times": 4, "five times": 5, "six times": 6}
_DETAIL = re.compile(r'["“„]([^"“”]*)["“”]|\(([^()]*)\)|\[([^\[\]]*)\]|:(?! *[-+−–x×]? *\d)(.+)')
_COUNT = re.compile(
    rf"(?:(?:\bx|[×*]) ?|([-+−–]) ?)?(?<![\d.])(\d{{1,9}})x?$|\b((?a:{'|'.join(_COUNT_WORDS)}))$", re.I
)
_NUMBER = r"([-+−–]? ?\d{1,9})"
_UNIT = r"(?:(?:character |skill |bonus |mecha |power )?(?:points?|pts?)|[cbsmp]p)\.?"
# Left for `re` to compile when first needed, which on most sheets is never.
_PRICES = {
    "gm": rf"g\.?m\.?[- ]*price[ :=]*{_NUMBER} *(?:{_UNIT})?",
    "rate": rf"{_NUMBER} *(?:{_UNIT})? *(?:per +|/ *|a +)(?:level|lvl?|rank)",
    "cost": rf"{_NUMBER} *{_UNIT}",
    "bare": _NUMBER,
}


class OptionText(NamedTuple):
    name: str  # empty where the whole item is in quotes
    times: int | None
    sign: str
    detail: str


class Price(NamedTuple):
    kind: str  # "gm", "rate", "cost" or "bare"
    number: int


def read_price(text: str) -> Price | None:
    plain = " ".join(for_lexing(text).split())
    if not plain.lower().startswith(("gm", "g.m")) and not plain.lstrip("-+−– ")[:1].isdecimal():
        return None
    for kind, pattern in _PRICES.items():
        if match := re.fullmatch(pattern, plain, re.IGNORECASE):
            return Price(kind, int(re.sub("[−–]", "-", match[1]).replace(" ", "")))
    return None


def read_option(text: str) -> OptionText:
    if unquote(text) != text:
        return OptionText("", None, "", clean(unquote(text)))
    plain = for_lexing(text)
    detail = ""
    if match := _DETAIL.search(plain):
        detail = clean(text[slice(*match.span(match.lastindex or 0))])
        plain = f"{plain[: match.start()]} {plain[match.end() :]}".strip()
        # In `drain: soul -2` the count follows the detail.
        if match.lastindex == 4 and (tail := _COUNT.search(for_lexing(detail))):
            plain, detail = f"{plain} {tail[0]}", detail[: tail.start()].strip()
        detail = unquote(detail)
    if not (count := _COUNT.search(plain)):
        return OptionText(plain, None, "", detail)
    number = int(count[2]) if count[2] else _COUNT_WORDS[count[3].lower()]
    sign = "+" if count[1] == "+" else "-" if count[1] else ""
    return OptionText(plain[: count.start()].strip(" :="), number, sign, detail)
