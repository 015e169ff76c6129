"""Sorts a file's statements into its settings, rules, templates and sheets."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic, misspelt, naming
from besm_dsl.base.names import match_key, suggest
from besm_dsl.base.source import Span
from besm_dsl.semantics.slips.overruns import without_overruns
from besm_dsl.syntax import ast, keys
from besm_dsl.syntax.ast import Document, Entry, Field, Head, Section, SheetSource, Statement
from besm_dsl.syntax.rule_ast import Definition


class Outline(NamedTuple):
    document: Document
    campaign: Head | None
    settings: list[Field]  # above the first head, or under the campaign's
    definitions: list[Definition]
    templates: list[SheetSource]
    sheets: list[SheetSource]
    npcs: dict[str, SheetSource]  # its sheets that are the GM's, by match key
    problems: list[Diagnostic]
    encounters: list[SheetSource]

    @property
    def is_damaged(self) -> bool:
        """Whether some of a file that others rely on could not be read."""
        has_lost_setting = any(problem.code == Code.UNKNOWN_FIELD for problem in self.problems)
        return has_lost_setting or any(isinstance(each, ast.Broken) for each in self.document.statements)


def outline_of(document: Document) -> Outline:
    problems = list(document.diagnostics)
    above, parts = document.parts()
    holds_sheets = any(part.head.kind not in ("template", "campaign") for part in parts)
    campaign = parts[0].head if parts and parts[0].head.kind == "campaign" and not holds_sheets else None
    preamble = list(above)
    texts: list[SheetSource] = []
    for part in parts:
        if part.head.kind != "campaign":
            texts.append(part)
            continue
        if texts:
            texts[-1] = texts[-1]._replace(statements=texts[-1].statements + part.statements)
        else:
            preamble += part.statements
        if part.head is not campaign:
            message = "a campaign comes first in a file that holds no characters"
            hint = (
                'put it in campaign.besm; to print a campaign\'s name on a sheet, write "Campaign": in quotes'
            )
            problems.append(Diagnostic(Code.MISPLACED_CAMPAIGN, part.head.span, message, hint))

    preamble = without_overruns(preamble, None, problems.append)
    settings = settings_in(preamble)
    lines = (each for each in preamble if isinstance(each, Entry | Section | Field))
    stray = [each for each in lines if not (isinstance(each, Field) and each.is_setting)]
    problems += _explain_stray(stray[: limits.ERRORS.most], in_campaign=campaign is not None)
    if not document.statements:
        start, hint = Span(document.source, 0, 0), "start a sheet with character: and a name"
        problems.append(Diagnostic(Code.NO_HEAD, start, "this file is empty", hint))
    templates = [text for text in texts if text.head.kind == "template"]
    sheets = [text for text in texts if text.head.kind in keys.SHEET_HEADS]
    encounters = [text for text in texts if text.head.kind == "encounter"]
    definitions = list(ast.definitions_in(document.statements))
    npcs = {match_key(each.head.name): each for each in reversed(sheets) if each.head.kind != "character"}
    return Outline(document, campaign, settings, definitions, templates, sheets, npcs, problems, encounters)


def settings_in(statements: Iterable[Statement]) -> list[Field]:
    return [each for each in statements if isinstance(each, Field) and each.is_setting]


def _explain_stray(stray: list[Entry | Section | Field], *, in_campaign: bool) -> Iterator[Diagnostic]:
    """Report each misspelt setting, and only the first of the lines that lack a head."""
    headless = False
    for statement in stray:
        is_prose = isinstance(statement, Field) and (
            statement.own or statement.key in (*keys.PROSE, "secret")
        )
        if (is_prose and in_campaign) or (isinstance(statement, Entry) and statement.broken):
            continue
        typed = statement.key if isinstance(statement, Field) else statement.name
        is_key = isinstance(statement, Field) or ":" in statement.span.text
        if is_key and match_key(typed) not in keys.SPELLINGS and suggest(typed, keys.SPELLINGS):
            span = Span(statement.span.source, statement.span.start, statement.span.start + len(typed))
            yield misspelt(Code.UNKNOWN_FIELD, span, f"there is no field called {typed}", keys.SPELLINGS)
        elif in_campaign and is_key:
            hint = f"its settings are {', '.join(keys.ALL_SETTINGS)}; to print a field, put its key in quotes"
            yield Diagnostic(
                Code.MISPLACED_FIELD, statement.span, f"a campaign has no setting called {typed}", hint
            )
        elif not headless:
            headless = True
            hint = f"put a line such as {'template' if in_campaign else 'character'}: Name above it"
            problem = Diagnostic(Code.NO_HEAD, statement.span, "this line belongs to no sheet", hint)
            if start := re.match(rf"(?i)(?:name *:|({'|'.join(keys.HEADS)}) )", statement.span.text):
                key = statement.span._replace(end=statement.span.start + len(start[0].rstrip()))
                head = f"{(start[1] or 'character').lower()}:"
                problem = naming(problem._replace(span=key, hint=f"a sheet starts with {head}"), [head])
            yield problem
