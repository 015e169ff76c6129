"""The abstract syntax tree of a .besm file. It holds what was typed and where, and no meaning."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import Literal, NamedTuple, TypeAlias

from besm_dsl.base.diagnostics import Diagnostic
from besm_dsl.base.numbers import Number
from besm_dsl.base.source import Source, Span
from besm_dsl.syntax import keys
from besm_dsl.syntax.characters import is_long_text, unquote
from besm_dsl.syntax.rule_ast import Definition

PriceKind: TypeAlias = Literal["gm", "rate", "cost", "bare", "level"]


class String(NamedTuple):
    """A player's words, cleaned and without their quotes. The span includes the quotes."""

    text: str
    span: Span


class Head(NamedTuple):
    kind: str
    name: str
    span: Span
    secrets: tuple[String, ...] = ()


class Section(NamedTuple):
    name: str
    span: Span


class Range(NamedTuple):
    least: int | None
    most: int | None

    def includes(self, number: Number) -> bool:
        return (self.least is None or self.least <= number) and (self.most is None or number <= self.most)

    def __str__(self) -> str:
        return f"{self.least or 0} {'or more' if self.most is None else f'to {self.most}'}"


class Earned(NamedTuple):
    """The value of an `earned` field."""

    points: int
    skill_points: int
    amounts: Span
    recipient: str  # all that follows `for`; empty for everyone
    recipients: tuple[String, ...]  # the same, parted at commas and `and`
    reason: String | None


class Approved(NamedTuple):
    """The value of an `approved` field."""

    entry: Span
    recipient: str
    recipients: tuple[String, ...]
    reason: String | None


class Missed(NamedTuple):
    """The value of a `missed` field."""

    reasons: tuple[String, ...]  # of one award, or of the two ends of a run
    recipient: str
    recipients: tuple[String, ...]
    reason: String | None


class Names(NamedTuple):
    """The value of a field that holds a list."""

    items: tuple[String, ...]


FieldValue: TypeAlias = int | Range | Earned | Approved | Missed | Names


class Field(NamedTuple):
    key: str  # the language's spelling where it knows the key, else as typed
    own: bool  # the key was in quotes
    text: str
    key_span: Span
    text_span: Span  # with its quotes, where it has them
    value: FieldValue | None = None  # of a setting that has a form, if it fits the form
    secrets: tuple[String, ...] = ()  # cut from the text; in a `secret` field, all of the text

    @property
    def span(self) -> Span:
        return self.key_span.to(self.text_span)

    @property
    def word(self) -> str:
        """The text as one name or path, without quotes or a trailing comma."""
        return unquote(self.text.rstrip(",; "))

    @property
    def items(self) -> tuple[String, ...]:
        return self.value.items if isinstance(self.value, Names) else ()

    @property
    def is_long(self) -> bool:
        return is_long_text(self.text_span.text[:3])

    @property
    def is_setting(self) -> bool:
        return not self.own and self.key in keys.ALL_SETTINGS


class Level(NamedTuple):
    number: int
    span: Span
    is_dashed: bool = False  # typed as `Armour - 3`, where the dash may be a minus


class Option(NamedTuple):
    """An item in parentheses that is not a price. Only the rules can tell an option from a label."""

    text: str
    span: Span
    name: str  # empty where the whole item is in quotes
    times: int | None = None
    sign: str = ""  # "+" or "-", as typed with the count
    detail: str = ""


class Price(NamedTuple):
    """An item that is only a figure: a price, or a level in parentheses."""

    text: str
    span: Span
    kind: PriceKind
    number: int


Item: TypeAlias = Option | Price


class Body(NamedTuple):
    statements: "tuple[Statement, ...]"
    span: Span  # from `{` to `}`


class Entry(NamedTuple):
    name: str
    name_span: Span
    span: Span  # without its body, or a note that follows its body
    level: Level | None = None
    label: String | None = None
    items: tuple[Item, ...] = ()  # from all of its parentheses
    note: String | None = None
    body: Body | None = None
    broken: bool = False  # a syntax error cut it short, so nothing after its name can be trusted
    secrets: tuple[String, ...] = ()  # cut from its label, items and note


class Broken(NamedTuple):
    """Text that could not be read. It has been reported, and checks that depend on it stay silent."""

    span: Span
    braces: bool = False  # braces do not pair up, so the nesting of this sheet is a guess


Statement: TypeAlias = Head | Section | Field | Entry | Definition | Broken


def secrets_of(statement: Statement) -> tuple[String, ...]:
    """Give what a line hides. Each span starts at its mark, and each text after it."""
    return statement.secrets if isinstance(statement, Head | Field | Entry) else ()


def definitions_in(statements: Iterable[Statement]) -> Iterator[Definition]:
    for statement in statements:
        if isinstance(statement, Definition):
            yield statement
        elif isinstance(statement, Entry) and statement.body:
            yield from definitions_in(statement.body.statements)


class SheetSource(NamedTuple):
    """A head and the statements under it."""

    head: Head
    statements: tuple[Statement, ...]


class Document(NamedTuple):
    source: Source
    statements: tuple[Statement, ...]  # a sheet runs from one Head to the next
    comments: tuple[String, ...]  # each from its `#` on
    diagnostics: tuple[Diagnostic, ...]

    def parts(self) -> tuple[tuple[Statement, ...], list[SheetSource]]:
        """Give the statements above the first head, and each head with its own.

        In a file without sheets, a setting that is typed after a template is the campaign's, or the file's.
        """
        statements = self.statements
        heads = [(index, each) for index, each in enumerate(statements) if isinstance(each, Head)]
        ends = [*(index for index, _ in heads), len(statements)]
        sheets = [
            SheetSource(head, statements[index + 1 : end])
            for (index, head), end in zip(heads, ends[1:], strict=True)
        ]
        above = statements[: ends[0]]
        if any(each.head.kind in (*keys.SHEET_HEADS, "encounter") for each in sheets):
            return above, sheets
        late: tuple[Statement, ...] = ()
        for index, (head, lines) in enumerate(sheets):
            if head.kind == "template":
                late += tuple(filter(may_follow_template, lines))
                sheets[index] = SheetSource(head, tuple(filterfalse(may_follow_template, lines)))
        if sheets and sheets[0].head.kind == "campaign":
            return above, [sheets[0]._replace(statements=sheets[0].statements + late), *sheets[1:]]
        return above + late, sheets


def may_follow_template(line: Statement) -> bool:
    return isinstance(line, Field) and line.is_setting and line.key not in keys.TEMPLATE_SETTINGS
