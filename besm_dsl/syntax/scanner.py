"""The text that is being parsed, and the comments and mistakes found in it so far."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from lark import Token

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic
from besm_dsl.base.source import Source, Span
from besm_dsl.syntax.ast import String
from besm_dsl.syntax.characters import clean
from besm_dsl.syntax.grammars import InvalidStatement, TokenParser, Tree, end_of, pattern, start_of
from besm_dsl.syntax.secrets import Secret, secrets_in

_BETWEEN_STATEMENTS = frozenset({"_GAP", "OPEN_BRACE"})


class Scanner:
    """Offsets count from `start`. The spans that it gives count from the start of the file."""

    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        self.source = source
        self.base = start
        self._secrets, text = secrets_in(source)
        # The added line end lets the last statement end as all others do.
        self.text = text[start:end] + "\n"
        self._end = start + len(self.text) - 1
        self.secrets = self._between(start, self._end)
        self.comments: list[String] = []
        self.diagnostics: list[Diagnostic] = []
        self.is_in_encounter = False  # as of the last head that was read
        self._tokens = 0

    def parse(self, start: str) -> Tree:
        """Parse all of the text by one rule of the sheet grammar, or raise ParseError."""
        parser = TokenParser(start, self.text)
        for token in parser.tokens():
            self.count((token,))
            parser.take(token)
            if token.type in _BETWEEN_STATEMENTS and "#" in token:
                self.keep_comments(start_of(token), end_of(token))
        return parser.finish()

    def count(self, tokens: Sequence[Token]) -> None:
        self._tokens += len(tokens)
        if self._tokens > limits.TOKENS.most:
            raise limits.PastQuota(limits.TOKENS, self.span_of(tokens[-1]))

    def span(self, start: int, end: int) -> Span:
        """Give the place of some of the text, less the spaces at its end."""
        end = start + len(self.text[start:end].rstrip())
        return Span(self.source, self.base + start, self.base + end)

    def span_of(self, token: Token) -> Span:
        start = self.base + (token.start_pos or 0)
        return Span(self.source, start, start + len(token.rstrip()))

    def span_over(self, tokens: Sequence[Token]) -> Span:
        return self.span(start_of(tokens[0]), end_of(tokens[-1]))

    def words(self, *tokens: Token) -> str:
        if not tokens:
            return ""
        # A token's trailing spaces may stand for a secret.
        end = min(self.base + end_of(tokens[-1]), self._end)
        return clean(self.public(Span(self.source, self.base + start_of(tokens[0]), end)))

    def _between(self, start: int, end: int) -> tuple[Secret, ...]:
        """Give those that start between two offsets of the file."""
        first, last = (bisect_left(self._secrets, at, key=lambda e: e.span.start) for at in (start, end))
        return self._secrets[first:last]

    def public(self, span: Span) -> str:
        """Give a span's text less its secrets, and less the signs that led up to each."""
        text = span.text
        for secret in reversed(self._secrets and self._between(span.start, span.end)):
            before, after = text[: secret.span.start - span.start], text[secret.span.end - span.start :]
            if before.endswith(("(", "[")) and after[:1] in ")]":
                before, after = before[:-1], after[1:]
            ends_line = not after.partition("\n")[0].strip()
            text = before.rstrip(" ,;，；|*•–—-" if ends_line else " ").removesuffix("\n" * ends_line) + after
        return text

    def keep_comments(self, start: int, end: int) -> None:
        """Record the comments in text that lies between statements."""
        while (start := self.text.find("#", start, end)) >= 0:
            span = self.span(start, line_end := self.text.index("\n", start))
            self.comments.append(String(clean(span.text), span))
            start = line_end

    def skip(self, skipped: re.Pattern[str], offset: int) -> int:
        match = skipped.match(self.text, offset)
        return match.end() if match else offset

    def skip_gap(self, offset: int) -> int:
        """Give the start of the next statement, and record the comments on the way."""
        self.keep_comments(offset, start := self.skip(pattern("<BLANK>"), offset))
        return start


def require_short_number(digits: str, span: Span) -> None:
    if len(digits) > limits.TYPED_DIGITS:
        message = f"this number has {len(digits)} digits, and the limit is {limits.TYPED_DIGITS}"
        raise InvalidStatement(Code.PAST_LIMIT, span, message, "check it for a stuck key")


def depth_of(span: Span) -> tuple[int, bool]:
    """Give a line's indentation. A bullet sets it deeper than a line with none."""
    return span.indentation, bool(re.match(r"\s*[-*•](?!\*)", span.source.line(span.line)))


def is_indented_under(entry: Span, following: Span) -> bool:
    """Entries that start on the line of `attributes:` may well go on, indented, and do not count."""

    def before(span: Span) -> str:
        return span.source.text[span.start - span.column + 1 : span.start]

    return (
        following.line > entry.line
        and depth_of(following) > depth_of(entry)
        and not before(following).strip(" \t-*•")
        and ":" not in before(entry)
    )
