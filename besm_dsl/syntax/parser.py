"""Reads a file into a Document, whatever is wrong with it."""

from contextlib import suppress
from pathlib import Path

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Diagnostic
from besm_dsl.base.source import Source
from besm_dsl.syntax.ast import Broken, Document, Head, Statement
from besm_dsl.syntax.builder import Builder, with_secrets
from besm_dsl.syntax.grammars import InvalidStatement, ParseError
from besm_dsl.syntax.scanner import Scanner


def parse(source: Source, start: int = 0, end: int | None = None) -> Document:
    try:
        scanner = Scanner(source, start, end)
        statements = parse_strictly(scanner)
        if statements is None:
            from besm_dsl.syntax.recovery import parse_with_recovery

            scanner = Scanner(source, start, end)
            statements = parse_with_recovery(scanner)
        if heads := [each for each in statements if isinstance(each, Head)]:
            limits.require(limits.SHEETS, len(heads), heads[-1].span)
    except limits.PastQuota as refusal:
        return unread(refusal.diagnostic)
    comments = {comment.span.start: comment for comment in scanner.comments}
    in_order = tuple(comments[offset] for offset in sorted(comments))
    questions = (each.question for each in scanner.secrets if each.question)
    return Document(source, statements, in_order, (*questions, *scanner.diagnostics))


def parse_text(text: str, *, is_in_encounter: bool = False) -> Document:
    """Parse text that belongs to no file."""
    document = parse(Source(Path(), "encounter:\n" * is_in_encounter + text))
    return document._replace(statements=document.statements[1:]) if is_in_encounter else document


def parse_strictly(scanner: Scanner, start: str = "start") -> tuple[Statement, ...] | None:
    """Parse all of a scanner's text at once. Give None if it has a mistake."""
    with suppress(ParseError, InvalidStatement):
        statements = Builder(scanner).statements(scanner.parse(start).children)
        if not scanner.diagnostics:
            return with_secrets(statements, scanner.secrets) if scanner.secrets else statements
    return None


def unread(problem: Diagnostic) -> Document:
    """Stand in for a file that is refused as a whole."""
    return Document(problem.span.source, (Broken(problem.span, braces=True),), (), (problem,))
