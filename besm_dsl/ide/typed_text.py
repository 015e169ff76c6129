"""Reads a part of a line for a box of the builder, and checks what is typed into one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from besm_dsl.base.diagnostics import Code
from besm_dsl.base.names import listed
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Source, Span
from besm_dsl.syntax.ast import Document, Entry, Statement, String
from besm_dsl.syntax.builder import dedented
from besm_dsl.syntax.characters import for_lexing, inside_fence
from besm_dsl.syntax.parser import parse
from besm_dsl.syntax.reparse import shared_length
from besm_dsl.syntax.secrets import may_hold_secret


def as_typed(text: str, span: Span) -> str:
    """Give words with their secrets and marks, since what is edited takes the place of all of them."""
    return dedented(inside_fence(span.text), str.rstrip) if may_hold_secret(for_lexing(span.text)) else text


def hidden_words(secrets: tuple[String, ...], typed: str) -> str:
    """Explain the marks in a box that keep words for the GM, or say that they are no secret."""
    words = listed((f"“{each.text}”" for each in secrets if each.text), "and")
    is_escaped = "\\" in typed and may_hold_secret(for_lexing(typed))
    said = (
        words and f"Kept for the GM, and not printed: {words}.",
        "A \\ marks what follows as no secret, and is not printed." * is_escaped,
    )
    return " ".join(filter(None, said))


def sealed(text: str) -> str:
    """Close each secret that is left open, which would hide the rest of the file."""
    parts = re.split(r"(?i)(?=\[\[ *secret)", text.strip())
    return "".join(each + "]]" * bool(re.match(r"(?is)\[\[ *secret *:(?!.*\]\])", each)) for each in parts)


def require_contained(before: Document, text: str) -> None:
    """Refuse words with a mark, such as `||`, that pairs with one elsewhere and so takes in other lines."""
    after, old = parse(Source(before.source.path, text)), before.source.text
    start = shared_length(old, text)
    end = len(old) - shared_length(old[start:][::-1], text[start:][::-1])
    edited = Span(before.source, start, end).lines
    others = Counter(each.text for each in _spans_in(before.statements) if set(each.lines).isdisjoint(edited))
    faults = [sum(e.code != Code.MAYBE_SECRET for e in each.diagnostics) for each in (before, after)]
    if faults[1] > faults[0] or others - Counter(each.text for each in _spans_in(after.statements)):
        raise Refusal("These marks would spill into the rest of the sheet, so this is not kept.")


def _spans_in(statements: Iterable[Statement]) -> Iterator[Span]:
    for each in statements:
        yield each.span
        yield from _spans_in(each.body.statements if isinstance(each, Entry) and each.body else ())


def whole_number(text: str, *, is_signed: bool = False) -> int | None:
    """Give None for an empty box."""
    typed = for_lexing(text).strip()
    if typed and not re.fullmatch(r"[-+]?" * is_signed + "[0-9]{1,9}", typed):
        wanted = "a whole number" if is_signed else "a whole number of 0 or more"
        raise Refusal(f"“{typed[:20]}” is not {wanted}, so it is not kept.")
    return int(typed) if typed else None
