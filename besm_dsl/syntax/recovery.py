"""Reads a file that has mistakes. The grammar starts again at each statement, so a mistake costs only one."""

import re
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from lark import Token

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic
from besm_dsl.base.source import Span
from besm_dsl.syntax import keys
from besm_dsl.syntax.ast import Body, Broken, Entry, Head, Section, Statement, String
from besm_dsl.syntax.builder import Builder, require_closed, with_secrets
from besm_dsl.syntax.grammars import InvalidStatement, Lexed, branch, end_of, lex_statement, pattern, start_of
from besm_dsl.syntax.messages import REST_OF_LINE, explain, pasted_table
from besm_dsl.syntax.scanner import Scanner

_SETTING_KEYS = ("AMOUNT_KEY", "RANGE_KEY", "AWARD_KEY", "APPROVAL_KEY", "ABSENCE_KEY", "LIST_KEY")
_IN_ENCOUNTER = "write a name, then any count, option and note, as in: Goblin 6 (from round 2) -- by the roof"
_REST_OF_STATEMENT = re.compile(r'(?:"[^"\n]*"|\([^(){}\n]*\)|(?:--|[–—"“(])[^\n{}]*|[^\n,;{}#])*+')
_UP_TO_NEXT_KEY = re.compile(rf"(?is).*?(?=\n *(?:{'|'.join(keys.SPELLINGS.values())}) *:|\n\Z)")


class Brace(NamedTuple):
    opens: bool
    span: Span
    note: String | None = None  # that follows a closing one


Found: TypeAlias = tuple[list[Statement | Brace], int]  # and the offset at which to go on


def parse_with_recovery(scanner: Scanner) -> tuple[Statement, ...]:
    flat: list[Statement | Brace] = []
    offset = 0
    while (start := scanner.skip_gap(offset)) < len(scanner.text):
        if len(scanner.diagnostics) > limits.PROBLEMS_PER_FILE:
            flat.append(Broken(scanner.span(start, len(scanner.text)), braces=True))
            break
        found, offset = _read(scanner, start)
        flat += found
    if table := pasted_table(scanner.diagnostics):
        scanner.diagnostics[:] = [table]
        return (Broken(table.span, braces=True),)
    # No block runs past a head, so one sheet's missing brace never spoils the next sheet.
    starts = [0, *(index for index, item in enumerate(flat) if isinstance(item, Head)), len(flat)]
    sheets = (_nested(flat[first:last], scanner.diagnostics) for first, last in pairwise(starts))
    return with_secrets([statement for sheet in sheets for statement in sheet], scanner.secrets)


def _read(scanner: Scanner, start: int) -> Found:
    """Read one statement, bullet or brace."""
    lexed = lex_statement(scanner.text, start)
    if lexed.tokens and lexed.tokens[0].type == "LABEL" and not scanner.is_in_encounter:
        lexed = Lexed([], start, None)
    tokens, end = lexed.tokens, lexed.end
    scanner.count(tokens)
    try:
        if found := _understood(scanner, lexed):
            return found
        problem = explain(scanner, lexed)
        if scanner.is_in_encounter and problem.code == Code.SYNTAX:
            problem = problem._replace(hint=_IN_ENCOUNTER).offering()
        scanner.diagnostics.append(problem)
        end = max(scanner.skip(REST_OF_LINE if lexed.open_bracket else _REST_OF_STATEMENT, end), start + 1)
    except InvalidStatement as refusal:
        scanner.diagnostics.append(refusal.diagnostic)
        if tokens[-1].type == "LONG_TEXT":
            end = scanner.skip(_UP_TO_NEXT_KEY, start_of(tokens[-1]))
    broken = Broken(scanner.span(start, end))
    if tokens and tokens[0].type == "NAME":
        name = scanner.span_of(tokens[0])
        return [broken, Entry(scanner.words(tokens[0]), name, broken.span, broken=True)], end
    if tokens and tokens[0].type == "HEAD_KEY":
        return [Head(tokens[0].rstrip(": ").lower(), "?", scanner.span_of(tokens[0])), broken], end
    return [broken], end


def _understood(scanner: Scanner, lexed: Lexed) -> Found | None:
    tokens, end, tree, _ = lexed
    if not tokens:
        return None
    first, last, builder = tokens[0], tokens[-1], Builder(scanner)
    if first.type == "RULE":
        from besm_dsl.syntax.rule_parser import RuleParser

        parser = RuleParser(scanner, start_of(first))
        return [parser.definition()], parser.offset
    if first.type == "BRACE":
        return [Brace(first == "{", scanner.span_of(first), builder.text(last) if tokens[1:] else None)], end
    if tokens[1:] and tokens[1].type == "COLON_LABEL" and builder.reads_as_key(first):
        return _as_text(scanner, "OTHER_KEY", start_of(first), start_of(tokens[1]) + 1)
    if last.type == "LONG_TEXT":
        require_closed(last, scanner)
    elif first.type in _SETTING_KEYS and (not tree or scanner.text[end] == "{"):
        return _as_text(scanner, first.type, start_of(first), end_of(first))
    match [builder.statement(branch(each)) for each in tree.children] if tree else None:
        case [Section() as section]:
            return [section], section.span.end - scanner.base
        case [Entry(span=span) as entry] if last.type == "TEXT" and last.rstrip().endswith("{"):
            # The builder has reported a note that ends with a brace. The brace is taken to count.
            return [entry._replace(note=None), Brace(True, span._replace(start=span.end - 1))], end
        case [*statements]:
            return [*statements], end
    return None


def _as_text(scanner: Scanner, kind: str, start: int, end: int) -> Found:
    """Read what follows a key as plain text. A setting's own check reports a value that does not fit."""
    found = pattern(" *+(<TEXT>)").match(scanner.text, end)
    text = Token("TEXT", found[1], found.start(1), end_pos=found.end()) if found else None
    field = Builder(scanner).field(Token(kind, scanner.text[start:end], start, end_pos=end), text)
    return [field], found.end() if found and not isinstance(field, Section) else end


def _nested(items: list[Statement | Brace], problems: list[Diagnostic]) -> list[Statement]:
    """Pair up braces, and give each entry its body. Indentation is only a clue to which brace is missing."""
    statements: list[Statement] = []
    opened: list[tuple[Span, int, Entry]] = []  # each open brace, with the place of its entry and that entry
    ignored, reported = 0, len(problems)  # open braces that have been reported as belonging to nothing

    def report(code: Code, span: Span, message: str, hint: str) -> None:
        problems.append(Diagnostic(code, span, message, hint))
        limits.require(limits.ERRORS, len(problems), span)

    def close(last: Statement | Brace, *, is_typed: bool = False) -> None:
        brace, index, owner = opened.pop()
        if not is_typed:
            report(Code.UNCLOSED, brace, "this { is never closed", "add } after its last entry")
        body = Body(tuple(statements[index + 1 :]), brace.to(last.span))
        note = last.note if is_typed and isinstance(last, Brace) else None
        statements[index:] = [owner._replace(body=body, note=note)]

    missing = sum(1 if item.opens else -1 for item in items if isinstance(item, Brace))
    for index, item in enumerate(items):
        while missing > 0 and opened and _is_outside(item, opened[-1][0]):
            close(items[index - 1])
            missing -= 1
        owner = items[index - 1] if index else None
        if not isinstance(item, Brace):
            statements.append(item)
        elif ignored:
            ignored += 1 if item.opens else -1
        elif not item.opens and opened:
            close(item, is_typed=True)
        elif not item.opens:
            report(Code.STRAY_BRACE, item.span, "this } closes nothing", "remove it, or add its {")
        elif len(opened) == limits.NESTING:
            message, ignored = f"braces nest more than {limits.NESTING} deep here", 1
            report(Code.PAST_LIMIT, item.span, message, "close the blocks that have ended")
        elif isinstance(owner, Entry) and not owner.note and statements[-1] is owner:
            opened.append((item.span, len(statements) - 1, owner))
        else:
            hint, ignored = "put it straight after the entry that holds the contents, before any note", 1
            report(Code.STRAY_BRACE, item.span, "this { belongs to no entry", hint)
    while opened:
        close(items[-1])
    return statements + [Broken(each.span, braces=True) for each in problems[reported:][-1:]]


def _is_outside(item: Statement | Brace, brace: Span) -> bool:
    closes = isinstance(item, Brace) and not item.opens
    return item.span.line > brace.line and item.span.indentation + closes <= brace.indentation
