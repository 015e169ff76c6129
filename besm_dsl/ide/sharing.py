"""Removes a file's secrets, comments and NPCs before it is shared."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

from besm_dsl.base.diagnostics import Code, Diagnostic, Edit
from besm_dsl.base.names import match_key
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Source, Span
from besm_dsl.ide.recipients import absent_marked
from besm_dsl.syntax import edit, keys
from besm_dsl.syntax.ast import Document, Entry, Field, Statement, definitions_in
from besm_dsl.syntax.parser import parse
from besm_dsl.syntax.redaction import private_reasons
from besm_dsl.syntax.secrets import secrets_in


def require_readable(problems: Iterable[Diagnostic]) -> None:
    """Refuse a file with unreadable text, as its secrets cannot be found for certain."""
    unread = (Code.SYNTAX, Code.UNCLOSED, Code.STRAY_BRACE, Code.PAST_LIMIT, Code.UNKNOWN_FIELD)
    if doubt := next((e for e in problems if e.covers or e.code in unread or _is_about_award(e)), None):
        where = f"line {doubt.span.line} of {doubt.span.source.path.name}"
        raise Refusal(f"Mend {where} first. Until it can be read, a secret there could slip out.")


def _is_about_award(problem: Diagnostic) -> bool:
    """A private reason may then stand where it is not known for one."""
    key = problem.span.source.line(problem.span.line).partition(":")[0]
    return problem.is_error and match_key(key) in ("earned", "approved", "missed")


def public_text(
    source: Source, left_out: Counter[str], readers: Collection[str], keeps: Collection[str] = ()
) -> str:
    """Give what the sheets named in `readers` may see, and count in `left_out` what was taken, by its noun.

    `keeps` has the nouns of what may stay. A portrait's line goes unless its picture is sent too.
    """
    finders: dict[str, Callable[[Document], Iterable[Edit]]] = {
        "NPC": partial(_sheets, ("npc",)),
        "encounter": partial(_sheets, ("encounter",)),
        "other sheet": partial(_sheets, keys.SHEET_HEADS),
        "secret": lambda document: (_with_margin(each.span) for each in secrets_in(document.source)[0]),
        "private reason": lambda document: map(_with_margin, private_reasons(document.source, readers)),
        "comment": comments_out,
        "portrait": lambda document: _portraits(document.statements),
    }
    document = parse(source)
    for noun, find in finders.items():
        if noun not in keeps and (edits := list(find(document))):
            left_out[noun] += len(edits)
            document = parse(Source(source.path, edit.apply(document.source.text, edits)))
    return edit.apply(document.source.text, absent_marked(document, readers)).lstrip("\n")


def comments_out(document: Document) -> list[Edit]:
    return [_with_margin(each.span) for each in document.comments]


def _sheets(kinds: tuple[str, ...], document: Document) -> Iterator[Edit]:
    """Remove the sheets of these kinds, but keep the house rules in them, which hold for the whole file."""
    parts = document.parts()[1]
    ends = [*(part.head.span.start for part in parts[1:]), len(document.source.text)]
    for (head, statements), end in zip(parts, ends, strict=False):
        if head.kind in kinds:
            rules = "".join(f"\n{each.span.text}\n" for each in definitions_in(statements))
            yield Edit(head.span._replace(end=end), rules)


def _with_margin(span: Span) -> Edit:
    """Take out the space before a span too, and its line if that is then empty."""
    text, start = span.source.text, span.source.line_starts[span.line - 1]
    is_last = text[span.end : span.end + 1] in "\n)"
    before = text[start : span.start].rstrip(" \t,;" if is_last else " \t")
    is_alone = not before and text.startswith("\n", span.end)
    return Edit(Span(span.source, start + len(before), span.end + is_alone), "")


def _portraits(statements: Iterable[Statement]) -> Iterator[Edit]:
    for each in statements:
        if isinstance(each, Field) and each.key == "portrait" and not each.own:
            yield edit.remove(each)
        yield from _portraits(each.body.statements if isinstance(each, Entry) and each.body else ())
