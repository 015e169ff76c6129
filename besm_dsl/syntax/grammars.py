"""Loads the Lark grammars, and runs one from any place in a text.

Only this module uses Lark's private parts. Lark is pinned to its minor version for that reason, and
tests/syntax/test_grammar.py compares the results with those of Lark's own parser.
"""

import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

import lark
from lark import Lark, Token
from lark.lexer import Lexer
from lark.parsers.lalr_analysis import Shift

from besm_dsl.base import limits, resources
from besm_dsl.base.diagnostics import DiagnosticError

Tree: TypeAlias = "lark.Tree[Token]"
Matcher: TypeAlias = Callable[[str, int], re.Match[str] | None]

PACKAGE = "besm_dsl.grammar"
STARTS = {
    "sheet": ["start", "entry_first", "items", "amount", "range", "award", "approval", "absence", "names"],
    "rules": ["opener", "line", "formula"],
}
_KEPT = ("LEVEL_WORD", "ROMAN", "BLANK", "FENCE", "ENTRY_END", "PARENTHESISED", "NEWLINE")
_ENDS = ("_GAP", "OPEN_BRACE", "CLOSE_BRACE", "NEWLINE", "_COMMA")
_WHOLE = ("_GAP", "_BULLET", "SECTION")  # these may be all of a statement
OPENING = ("OPEN", "_OPEN", "OPEN_TABLE")
CLOSING = ("CLOSE", "_CLOSE", "_CLOSE_TABLE")


class ParseError(Exception):
    """The grammar has no reading of the text at `offset`."""

    def __init__(self, offset: int) -> None:
        self.offset = offset


class InvalidStatement(DiagnosticError):
    """The grammar reads the statement, but it cannot stand."""


def _grammar_text(name: str) -> bytes:
    return resources.provider().read(PACKAGE, f"{name}.lark")


def texts() -> list[bytes]:
    return list(map(_grammar_text, STARTS))


def _imported(base: object, file: str) -> tuple[str, str]:
    return file, _grammar_text(file.removesuffix(".lark")).decode()


class _NoLexer(Lexer):
    """Spares Lark the building of a lexer, as `TokenParser` finds the tokens."""

    def __init__(self, conf: object) -> None: ...

    def lex(self, lexer_state: object, parser_state: object) -> Iterator[Token]:
        raise NotImplementedError


def compile_grammar(name: str, *, debug: bool = False) -> Lark:
    # Lark drops the pieces that no rule names, unless a post-lexer asks for them.
    keep = SimpleNamespace(always_accept=_KEPT)
    options = {"start": STARTS[name], "import_paths": [_imported], "postlex": keep, "debug": debug}
    return Lark(_grammar_text(name).decode(), parser="lalr", lexer=_NoLexer, **options)


def _packed(name: str) -> bytes:
    """Keep only what a parse needs. Lark's own save and load take three times as long."""
    compiled = compile_grammar(name)
    terminals = sorted(
        compiled.terminals, key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name)
    )
    patterns = {each.name: each.pattern.to_regexp() for each in terminals}
    ignored = "|".join(patterns[name] for name in compiled.ignore_tokens)
    parser = compiled.parser.parser.parser
    table = parser.parse_table
    steps = {r: (len(r.expansion), str(r.origin.name), parser.callbacks[r]) for r in compiled.rules}
    # Lark's own order depends on where things lie in memory, and the same grammar must give the same bytes.
    order, actions = [table.start_states[each] for each in STARTS[name]], {}
    numbers, symbols = {state: at for at, state in enumerate(order)}, dict[str, str]()
    for state in order:
        row = actions[numbers[state]] = dict[str, object]()
        for symbol, (action, to) in sorted((str(key), each) for key, each in table.states[state].items()):
            if action is Shift and numbers.setdefault(to, len(order)) == len(order):
                order.append(to)
            row[symbols.setdefault(symbol, symbol)] = numbers[to] if action is Shift else steps[to]
    starts, ends = (
        {e: numbers[states[e]] for e in STARTS[name]} for states in (table.start_states, table.end_states)
    )
    return pickle.dumps((actions, starts, ends, patterns, ignored))


class _Grammar:
    # By state and symbol: the state to shift to, or a rule's length, name and tree builder.
    actions: dict[int, dict[str, Any]]

    def __init__(self, name: str) -> None:
        inputs = [lark.__version__.encode(), *texts()]
        stored = resources.provider().cached(f"{name}-grammar", inputs, lambda: _packed(name))
        self.actions, self.starts, self.ends, self.patterns, ignored = pickle.loads(stored)
        self.skip_ignored = re.compile(f"(?:{ignored})*").match
        self.matchers = cache(self._matchers)

    def _matchers(self, state: int) -> list[tuple[str, Matcher]]:
        """Give the terminals that a state of the parser accepts. A rule's line end may stand anywhere."""
        wanted = {*self.actions[state], "NEWLINE"}
        return [(name, re.compile(each).match) for name, each in self.patterns.items() if name in wanted]


_grammar = cache(_Grammar)
_new_token: Callable[..., Token] = Token._future_new  # Token() only checks for old keywords, and calls this


@cache
def pattern(text: str) -> re.Pattern[str]:
    """Compile a regular expression in which `<NAME>` stands for that terminal of the sheet grammar."""
    return re.compile(re.sub("<([A-Z_]+)>", lambda name: f"(?:{_grammar('sheet').patterns[name[1]]})", text))


class TokenParser:
    """One parse, token by token, so that the caller can count the tokens and say where to stop.

    It follows Lark's table, and matches terminals as Lark's contextual lexer does. That lexer cannot start in
    the middle of a text, and compiles its patterns again for each state, which costs 10 ms of every run.
    """

    def __init__(self, start: str, text: str, offset: int = 0) -> None:
        self._grammar = _grammar("sheet" if start in STARTS["sheet"] else "rules")
        self._states = [self._grammar.starts[start]]
        self._last_state = self._grammar.ends[start]
        self._values: list[Any] = []
        self._text = text
        self._offset = offset

    def tokens(self) -> Iterator[Token]:
        """Yield tokens for the caller to `take` or drop."""
        text, grammar, states = self._text, self._grammar, self._states
        while (gap := grammar.skip_ignored(text, self._offset)) and (start := gap.end()) < len(text):
            for name, match in grammar.matchers(states[-1]):
                if found := match(text, start):
                    self._offset = found.end()
                    yield _new_token(name, found[0], start, None, None, None, None, self._offset)
                    break
            else:
                raise ParseError(start)

    def take(self, token: Token) -> None:
        if (state := self._reduce(token.type)) is None:
            raise ParseError(start_of(token))
        self._states.append(state)
        self._values.append(token)

    def finish(self) -> Tree:
        self._reduce("$END")
        if self._states[-1] != self._last_state:
            raise ParseError(self._offset)
        return branch(self._values[-1])

    def _reduce(self, terminal: str) -> int | None:
        """Build each rule that ends before this terminal, and give the state that takes it, if one does."""
        actions, states, values = self._grammar.actions, self._states, self._values
        while isinstance(action := actions[states[-1]].get(terminal), tuple):
            length, name, build = action
            first = len(values) - length
            values[first:] = [build(values[first:])]
            states[first + 1 :] = [actions[states[first]][name]]
        return action


class Lexed(NamedTuple):
    tokens: list[Token]
    end: int  # where the statement ends, or where its mistake is
    tree: "Tree | None"  # None if it has a mistake
    open_bracket: Token | None = None  # the innermost, at its end


def lex_statement(text: str, offset: int, start: str = "start", most: int = limits.TOKENS.most) -> Lexed:
    """Read one statement by itself, as far as the grammar can, and for little more than `most` tokens.

    Which braces are open is not known here, so in a sheet each is a statement, with the note that follows it.
    """
    tokens, brackets = list[Token](), list[Token]()
    if is_brace := start == "start" and text.startswith(("{", "}"), offset):
        tokens.append(Token("BRACE", text[offset], offset, end_pos=(offset := offset + 1)))
        if not pattern(r"(?<=\}) *<DASH>").match(text, offset):
            return Lexed(tokens, offset, None)
    parser, end = TokenParser(start, text, offset), len(text)
    if is_brace:
        parser.take(Token("NAME", ""))  # in place of the entry whose note this is
    try:
        for token in parser.tokens():
            if tokens and token.type in _ENDS and not brackets:
                end = start_of(token)
                break
            if token.type != "NEWLINE":
                parser.take(token)
            tokens.append(token)
            if token.type in OPENING:
                brackets.append(token)
            elif token.type in CLOSING:
                brackets.pop()
            elif token.type in _WHOLE or len(tokens) > most:
                end = end_of(token)
                break
    except ParseError as error:
        if text[end := error.offset] not in "{},;":
            return Lexed(tokens, end, None, *brackets[-1:])
    with suppress(ParseError):
        return Lexed(tokens, end, parser.finish())
    return Lexed(tokens, min(end, len(text) - 1), None, *brackets[-1:])


def start_of(token: Token) -> int:
    return token.start_pos or 0


def end_of(token: Token) -> int:
    return token.end_pos or 0


def leaf(node: "Tree | Token") -> Token:
    assert isinstance(node, Token)
    return node


def branch(node: "Tree | Token") -> Tree:
    assert isinstance(node, lark.Tree)
    return node


def tokens_in(tree: Tree) -> list[Token]:
    """List a tree's tokens in the order of the text."""
    return list(tree.scan_values(lambda value: isinstance(value, Token)))
