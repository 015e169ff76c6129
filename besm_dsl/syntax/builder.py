"""Builds the AST from Lark's tree."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from textwrap import dedent

from lark import Token

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic, misspelt
from besm_dsl.base.names import by_key, match_key, nearly
from besm_dsl.base.source import Span
from besm_dsl.syntax import keys
from besm_dsl.syntax.ast import Body, Entry, Field, FieldValue, Head, Item, Section, Statement, String
from besm_dsl.syntax.characters import clean, inside_fence, is_literal, is_long_text, unquote
from besm_dsl.syntax.grammars import (
    InvalidStatement,
    ParseError,
    Tree,
    branch,
    end_of,
    leaf,
    start_of,
    tokens_in,
)
from besm_dsl.syntax.quoting import one_line
from besm_dsl.syntax.scanner import Scanner
from besm_dsl.syntax.secrets import Secret
from besm_dsl.syntax.values import build_items, build_level, build_value, enclosed_words, items_in

_CLOSED_TEXT = r'(?s)["“”]{3}(.*)["“”]{3}'
_REOPENED_TEXT = r"""\n *(?:[\w "]{1,40}:|.* --) *\Z"""
_STRUCTURE = by_key((*keys.SECTIONS, "character", "campaign", "mecha"))


class Builder:
    """Raises ParseError where only recovery can say what the text means."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner

    def statements(self, trees: list["Tree | Token"], depth: int = 0) -> tuple[Statement, ...]:
        if depth > limits.NESTING:
            raise ParseError(0)
        built = []
        for tree in map(branch, trees):
            built.append(statement := self.statement(tree, depth))
            # The text after a side or a misspelt section must be read again, and a head ends any open braces.
            if tree.data == "field" and (
                (isinstance(statement, Section) and tree.children[1:])
                or (depth and isinstance(statement, Head))
            ):
                raise ParseError(statement.span.end)
        return tuple(built)

    def statement(self, tree: Tree, depth: int = 0) -> Statement:
        first = leaf(tree.children[0])
        if first.type == "LABEL" and not self.scanner.is_in_encounter:
            raise ParseError(start_of(first))
        if first.type in ("NAME", "LEADING_LEVEL", "LABEL"):
            return self._entry(tree, depth)
        if first.type == "SECTION":
            name = first.rstrip(":. ").split()[-1].lower()
            return Section(name if name in keys.SECTIONS else "stats", self.scanner.span_of(first))
        if first.type == "RULE":
            return self._definition(tree)
        return self.field(first, tree.children[1] if len(tree.children) > 1 else None)

    def field(self, key_token: Token, content: "Tree | Token | None") -> Head | Section | Field:
        scanner = self.scanner
        key_span, own = scanner.span_of(key_token), key_token.type == "OWN_KEY"
        key = self._key(key_token)
        if key in keys.SECTIONS and not own:
            return Section(key, key_span)
        if self.is_side(key) and not own:
            return Section(match_key(key), key_span)
        if content is not None and not isinstance(content, Token):
            tokens = tokens_in(content)
            if tokens[-1].type == "LONG_TEXT":
                require_closed(tokens[-1], scanner)
            span = scanner.span_over(tokens)
            return Field(key, own, scanner.words(*tokens), key_span, span, build_value(content, scanner))
        text = self.text(content or key_token)
        if key in keys.HEADS and not own:
            scanner.is_in_encounter = key == "encounter"
            return Head(key, one_line(unquote(text.text)), key_span.to(text.span))
        form = keys.FIELDS[key].form if key in keys.FIELDS and not own else "text"
        value = value_in(text.span, form) if form in keys.PARSED_FORMS else None
        return Field(key, own, text.text, key_span, text.span, value)

    def is_side(self, name: str) -> bool:
        """Anywhere but in an encounter, these may be the names of house rules."""
        return self.scanner.is_in_encounter and match_key(name) in keys.SIDES

    def reads_as_key(self, name: str) -> bool:
        """Whether a name that a colon and a label follow is a head or a section after all."""
        return self.is_side(name) or bool(misspelt_structure(name))

    def _key(self, token: Token) -> str:
        span = self.scanner.span(start_of(token), end_of(token) - 1)
        typed = clean(span.text)
        if token.type == "OWN_KEY":
            return clean(unquote(typed))
        if known := keys.SPELLINGS.get(match_key(typed)):
            return known
        # Reading a misspelt head or section as it was meant keeps the lines under it from being reported too.
        if meant := misspelt_structure(typed):
            message = f"there is no field or section called {typed}"
            self.scanner.diagnostics.append(misspelt(Code.UNKNOWN_FIELD, span, message, _STRUCTURE))
        return meant or typed

    def text(self, token: Token) -> String:
        """Read the last token of a field or note. If that is its key or dash, the text is empty."""
        span = self.scanner.span_of(token)
        if token.type in ("TEXT", "LABEL"):
            return String(self.scanner.words(token), span)
        if token.type != "LONG_TEXT":
            return String("", Span(span.source, span.end, span.end))
        require_closed(token, self.scanner)
        return String(dedented(self.scanner.public(Span(span.source, span.start + 3, span.end - 3))), span)

    def _entry(self, tree: Tree, depth: int) -> Entry:
        scanner = self.scanner
        first = last = name_span = scanner.span_of(leaf(tree.children[0]))
        level = label = note = body = None
        items: list[Item] = []
        for part in tree.children:
            token = part if isinstance(part, Token) else leaf(part.children[-1])
            kind, span = part.type if isinstance(part, Token) else part.data, scanner.span_of(token)
            if kind == "body":
                opening, *inside, _ = branch(part).children
                braces = scanner.span(end_of(leaf(opening)) - 1, end_of(token))
                body = Body(self.statements(inside, depth + 1), braces)
                continue
            last = last if body else span
            if kind == "NAME" or (kind == "LABEL" and part is tree.children[0]):
                name_span = span
            elif kind in ("LEVEL", "LEADING_LEVEL"):
                level = build_level(token, span)
            elif kind in ("LABEL", "COLON_LABEL"):
                if kind == "COLON_LABEL" and self.reads_as_key(name_span.text):
                    raise ParseError(start_of(token))
                label = self._label(token, span)
            elif kind == "note":
                note = self.text(token)
                if token.type == "TEXT" and token.rstrip().endswith("{"):
                    brace, hint = span._replace(start=span.end - 1), "put the note after the closing }"
                    problem = Diagnostic(Code.SYNTAX, brace, "this { is part of the note", hint)
                    scanner.diagnostics.append(problem)
            elif group := self._items(part, span):
                items += group
                if len(items) > limits.ITEMS.most:
                    raise limits.PastQuota(limits.ITEMS, items[limits.ITEMS.most].span)
        name = one_line(unquote(clean(scanner.public(name_span))))
        return Entry(name, name_span, first.to(last), level, label, tuple(items), note, body)

    def _label(self, token: Token, span: Span) -> String:
        plain = token.lstrip(": ").rstrip() if token.type == "COLON_LABEL" else token.value
        typed = span._replace(start=span.end - len(plain))
        if unquote(plain) == plain:
            return String(clean(self.scanner.public(typed)), span)
        words = enclosed_words(typed, self.scanner)
        return String(words if is_literal(plain) else words.replace('""', '"'), span)

    def _items(self, group: "Tree | Token", span: Span) -> list[Item]:
        if not isinstance(group, Token):
            return build_items(branch(group.children[1]), self.scanner) if len(group.children) > 2 else []
        if group.type == "BRACKETS":
            return items_in(Span(span.source, span.start + 1, span.end - 1))
        # A dash with a space after it only sets the cost apart.
        cost = group.lstrip(":= ") if group.lstrip(":= ")[1].isdecimal() else group.lstrip(":= -–—")
        return items_in(span._replace(start=span.end - len(cost)))

    def _definition(self, tree: Tree) -> Statement:
        from besm_dsl.syntax.rule_parser import RuleParser

        parser = RuleParser(self.scanner, start_of(leaf(tree.children[0])))
        definition = parser.definition()
        # Only recovery can go on where the two grammars disagree on the rule's end.
        if self.scanner.text[slice(*sorted((parser.offset, end_of(leaf(tree.children[-1])))))].strip():
            raise ParseError(parser.offset)
        return definition


def misspelt_structure(name: str) -> str | None:
    """Give the head or section that a name is a slip away from."""
    return nearly(name, _STRUCTURE)


def dedented(text: str, tidy: Callable[[str], str] = clean) -> str:
    """Give text of several lines without its margin."""
    first, _, rest = text.partition("\n")
    # The bars keep `clean` from taking the indentation, which tells a list from a paragraph.
    lines = "\n".join(tidy(f"|{line.expandtabs(4)}")[1:] for line in rest.split("\n"))
    return f"{tidy(first)}\n{dedent(lines)}".strip()


def with_secrets(statements: Sequence[Statement], secrets: Sequence[Secret]) -> tuple[Statement, ...]:
    """Give each secret to the statement that it is part of. One that stands alone becomes a field."""
    starts = [each.span.start for each in secrets]
    edges = [*(bisect_left(starts, each.span.start) for each in statements), len(secrets)]
    placed: list[Statement] = [*map(_as_field, secrets[: edges[0]])]
    for statement, (first, last) in zip(statements, pairwise(edges), strict=True):
        after = []
        if isinstance(statement, Entry) and (body := statement.body):
            inner, end = (bisect_left(starts, at, first, last) for at in body.span[1:])
            body = body._replace(statements=with_secrets(body.statements, secrets[inner:end]))
            statement, after, last = statement._replace(body=body), [*secrets[end:last]], inner
            while isinstance(statement, Entry) and statement.note and after and not after[0].is_alone:
                statement = _holding(statement, after.pop(0))
        for secret in reversed(secrets[first:last]):
            if isinstance(statement, Section) or (
                secret.is_alone and secret.span.start >= statement.span.end
            ):
                after.insert(0, secret)
            elif isinstance(statement, Head | Field | Entry):
                statement = _holding(statement, secret)
        placed += (statement, *map(_as_field, after))
    return tuple(placed)


def _as_field(secret: Secret) -> Field:
    key, text = secret.span._replace(end=secret.mark.end), dedented(inside_fence(secret.words.text))
    rest = secret.span._replace(start=key.end)
    return Field("secret", False, text, key, rest, None, (String(text, secret.span),))


def _holding(line: Head | Field | Entry, secret: Secret) -> Statement:
    """Add a secret to a statement, whose text then reaches over it."""
    _, start, end = secret.span

    def over(span: Span) -> Span:
        return Span(span.source, min(span.start, start) if span.text else start, max(span.end, end))

    line = line._replace(secrets=(*_as_field(secret).secrets, *line.secrets))
    if isinstance(line, Field):
        return line._replace(text_span=over(line.text_span))
    if isinstance(line, Entry) and line.note and end >= line.note.span.start - 1:
        line = line._replace(note=line.note._replace(span=over(line.note.span)))
    is_past_braces = isinstance(line, Entry) and line.body and line.body.span.end <= start
    return line if is_past_braces else line._replace(span=over(line.span))


def require_closed(token: Token, scanner: Scanner) -> None:
    closed = re.fullmatch(_CLOSED_TEXT, token)
    # Quotes that follow a key open the next long text. They do not close this one.
    if not closed or re.search(_REOPENED_TEXT, closed[1][-200:]):
        span = scanner.span(start_of(token), start_of(token) + 3)
        raise InvalidStatement(Code.UNCLOSED, span, 'this """ is never closed', 'end the text with """')


def value_in(text: Span, form: str) -> FieldValue | None:
    """Read a setting's value from inside its quotes, or from text that the statement's own parse refused."""
    typed = text.text if form == "award" else text.text.rstrip(",; ")
    marks = 3 if is_long_text(typed) else int(form != "names" and unquote(typed) != typed)
    start, end = text.start + marks, text.start + len(typed) - marks
    scanner = Scanner(text.source, start, end)
    if form == "names":
        # Here these marks are only part of a name.
        scanner.text = scanner.text.translate(str.maketrans("\n{}#", ",___"))
    else:
        scanner.text = scanner.text.replace("\n", " ").lstrip(", ").rjust(len(scanner.text))
    with suppress(ParseError):
        return build_value(scanner.parse(form), scanner)
    return None
