"""Takes parts out of a statement's text, and puts them where they count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from besm_dsl.base.diagnostics import Edit, Reading
from besm_dsl.base.names import listed
from besm_dsl.base.source import Span
from besm_dsl.semantics.slips.clauses import Part
from besm_dsl.syntax import edit, keys
from besm_dsl.syntax.ast import Entry, Field, Head, SheetSource, Statement
from besm_dsl.syntax.parser import parse_text

_SIGNS = r"(?:[ \n,;|/&+:=，；、–—]|(?<= )-(?= )|(?<=\w)\.(?= *\0)|\b(?:and|plus|but|with|then)\b)*"
# Each hole that a cut leaves is a NUL. They close in this order.
_CLOSINGS = (
    (rf"\0(?:(?:{_SIGNS}|[ .]*|\s*--\s*)\0)+", "\0"),
    (r" *(?:\( *\0 *\)|\[ *\0 *\]|\{ *\0 *\})", "\0"),
    (r" *[\"“]\0[.!]?[\"”]", "\0"),
    (rf"(\A[^:\"“(]*: *|\A\"[^\"]*\": *|[(\[\"“]|-- *)\0{_SIGNS}", r"\1"),
    (rf"{_SIGNS}\0", ""),
    (r" *(?:\( *\)|--[ .]*\Z)", ""),
)
_TITLES = {
    "parentheses": "add {} to it",
    "level": "make it level {}",
    "braces": "buy {} inside it",
    "section": "buy {}",
    "line": "give {} a line of its own",
    "templates": "add the line templates: {}",
}


class Move(NamedTuple):
    """A part of some text that reads as a rule, and where it would count."""

    what: str  # such as "an attribute"
    part: Part
    to: Literal["parentheses", "level", "braces", "section", "line", "templates"]
    text: str  # empty where no one change would make it count
    section: str = ""
    stays: bool = False  # the words are kept where they are, too


def counting(
    statement: Head | Field | Entry, moves: Sequence[Move], block: Sequence[Statement]
) -> Reading | None:
    """Give the reading in which every part counts. `block` is the statements among which this one stands."""
    if len(block) > edit.LONGEST_BLOCK or not all(each.text for each in moves):
        return None
    span, margin = edit.whole_span(statement), " " * statement.span.indentation
    words = span if isinstance(statement, Entry) and statement.note else statement.span
    text = without(words, [each.part.cut for each in moves if not each.stays])
    if isinstance(statement, Field) and text.rstrip().endswith(":") and not statement.secrets:
        # A key of the player's own is a word to keep.
        text = statement.span.text if statement.own else ""
    text = margin + text + span._replace(start=words.end).text
    inner = [each for each in moves if each.to in ("parentheses", "level")]
    for move in (*inner, *_by_section(moves, "braces")):
        document = parse_text(text)
        if document.diagnostics or not isinstance(entry := document.statements[0], Entry):
            return None
        text = edit.apply(text, [_into(entry, move)])
    lines = [each.text for each in moves if each.to == "line"]
    holder = SheetSource(Head("", "", block[0].span if block else span), tuple(block))
    added = [edit.add_entry(holder, each.text, each.section) for each in _by_section(moves, "section")]
    if names := ", ".join(each.text for each in moves if each.to == "templates"):
        given = next(
            (each for each in block if isinstance(each, Field) and each.key == "templates" and each.items),
            None,
        )
        added += [edit.insert_after(given.items[-1].span, f", {names}")] if given else []
        lines += [] if given else [f"templates: {names}"]
    # A setting takes the rest of its line, on which more may follow an entry.
    lines.insert(len(lines) if isinstance(statement, Entry) else 0, text.strip(" "))
    change = edit.combined(
        Edit(span, f"\n{margin}".join(filter(None, lines))), *(_after(each, span) for each in added)
    )
    steps = (
        _TITLES[to].format(listed((each.text for each in same), "and"))
        for to, same in groupby(moves, lambda each: each.to)
    )
    return Reading(f"It counts: {', and '.join(steps)}", change, "rule")


def _by_section(moves: Sequence[Move], to: str) -> Iterator[Move]:
    """Join the new entries of each section into one addition."""
    for section in keys.SECTIONS:
        if group := [each for each in moves if (each.to, each.section) == (to, section)]:
            yield group[0]._replace(text="\n".join(each.text for each in group))


def _into(entry: Entry, move: Move) -> Edit:
    if move.to == "level":
        return edit.set_level(entry, int(move.text))
    if move.to == "braces":
        return edit.add_entry(entry, move.text, move.section)
    return edit.add_item(entry, move.text)


def _after(addition: Edit, replaced: Span) -> Edit:
    """Keep a new line from landing inside the statement that is being rewritten."""
    if replaced.start <= addition.span.start < replaced.end:
        return Edit(replaced._replace(start=replaced.end), addition.text)
    return addition


def without(span: Span, cuts: Iterable[Span]) -> str:
    """Give a statement's text with parts cut out, and the signs that joined them to the rest."""
    text = span.text
    for cut in sorted(cuts, key=lambda each: -each.start):
        text = f"{text[: cut.start - span.start]}\0{text[cut.end - span.start :]}"
    for pattern, replacement in _CLOSINGS:
        text = re.sub(pattern, replacement, text)
    return text
