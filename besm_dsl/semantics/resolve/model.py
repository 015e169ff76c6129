"""The resolved sheet: what each line means under the rules, before any figure is worked out."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.base.source import Span
from besm_dsl.rules.keys import Kind
from besm_dsl.rules.rule import Rule
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.semantics.resolve.settings import Settings
from besm_dsl.semantics.sheet import Detail, Portrait
from besm_dsl.syntax.ast import Entry, Head, Option, PriceKind, Statement


class BlockSource(NamedTuple):
    """Statements of one block, and the templates through which they got there."""

    statements: tuple[Statement, ...]
    templates: tuple[str, ...] = ()


class ResolvedOption(NamedTuple):
    """An option of one entry. It has no rule if the player invented it."""

    rule: Rule | None
    name: str
    times: int
    detail: str
    span: Span


class Stated(NamedTuple):
    """A figure as the player typed it."""

    number: int
    span: Span


class ResolvedEntry(NamedTuple):
    """One entry of a block, with the levels that templates add to it."""

    node: Entry
    kind: Kind
    rule: Rule | None
    name: str
    level: int | None
    label: str
    label_span: Span
    notes: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()
    sources: tuple[BlockSource, ...] = ()  # of its contents
    # Either flag makes its figures unknown. A guess also keeps every further message about it silent.
    unsure: bool = False
    guessed: bool = False
    options: tuple[ResolvedOption, ...] = ()  # as typed
    words: tuple[Option, ...] = ()  # the items in parentheses that became its label, or part of its note
    specialisations: tuple[str, ...] = ()
    prices: Mapping[PriceKind, Stated] = {}
    typed_values: Mapping[str, Stated] = {}  # such as `(damage 45)`, by match key
    contents: "ResolvedBlock | None" = None
    number: int = 0  # tells it from every other entry of the sheet; 0 if the rules supply it
    shares: tuple[tuple[str, int], ...] = ()  # the levels that each of its templates gave

    @property
    def span(self) -> Span:
        return self.node.span

    @property
    def level_span(self) -> Span:
        return self.node.level.span if self.node.level else self.node.span

    @property
    def title(self) -> str:
        return f'{self.name} "{self.label}"' if self.label else self.name

    @property
    def short_name(self) -> str:
        is_list = self.rule and self.rule.label_lists
        return self.label if self.label and not is_list else self.name

    @property
    def name_id(self) -> str:
        """Its name, with the label or choice that tells it from others of its rule."""
        rule = self.rule
        if rule is None or rule.repeats == "no":
            return rule.key if rule else match_key(self.name)
        has_subject = rule.needs_label or rule.takes_label or rule.label_is or rule.repeats == "by label"
        kinds = (
            each for each in self.options if each.rule and each.rule.group == (rule.needs_option or None)
        )
        words = (
            self.label if has_subject else "",
            *(text for each in kinds for text in (each.name, each.detail)),
        )
        return ":".join((rule.key, *map(match_key, filter(None, words))))

    @property
    def chosen_options(self) -> frozenset[tuple[str, int, str]]:
        """Equal for two entries with the same options, however they are typed."""
        chosen = (each for each in self.options if not (each.rule and each.rule.default))
        return frozenset((match_key(each.name), each.times, match_key(each.detail)) for each in chosen)

    def options_in_force(self) -> list[tuple[Rule, ResolvedOption]]:
        """List the options that have rules: those typed, then the defaults that none of them replaces."""
        typed = [(each.rule, each) for each in self.options if each.rule]
        return typed + [
            (option, ResolvedOption(option, option.name, 1, "", self.span))
            for option in (self.rule.default_options if self.rule else ())
            if not any(rule is option or (option.group and rule.group == option.group) for rule, _ in typed)
        ]


def supplied(rule: Rule, span: Span, level: int | None = None) -> ResolvedEntry:
    """Make an entry that nobody typed: a free attack, or one that another grants."""
    node = Entry(rule.name, span, span)
    return ResolvedEntry(
        node, rule.kind, rule, rule.title, level, "", span, unsure=rule.broken, guessed=rule.broken
    )


class TypedValue(NamedTuple):
    """A derived value as it is typed: to be checked, or to be used as given."""

    rule: Rule
    number: int
    span: Span
    is_gm_value: bool = False
    templates: tuple[str, ...] = ()  # those through which it came


class Details(NamedTuple):
    printed: tuple[Detail, ...]
    secrets: tuple[Detail, ...]
    portrait: Portrait | None
    color: str | None


class ResolvedBlock(NamedTuple):
    """A sheet, or the inside of a container."""

    place: Rule | None  # None where a mistake leaves it unknown, and at the top of a template
    span: Span
    sources: tuple[BlockSource, ...]  # its own lines, then each template's
    entries: tuple[ResolvedEntry, ...]
    typed_values: tuple[TypedValue, ...]
    details: Details
    templates: tuple[str, ...]
    unread: tuple[str, ...]  # match keys of text that is reported, and may have been meant as anything
    incomplete: bool  # some entry is missing or misplaced, so no total is known
    is_statless: bool = False  # an extra, whose typed values stand in for stats
    shed: tuple[ResolvedEntry, ...] = ()  # the lines that give up what a template gives

    @property
    def given_values(self) -> dict[str, TypedValue]:
        """The values that are used in place of the rules' own, by key."""
        return {each.rule.key: each for each in self.typed_values if each.is_gm_value or self.is_statless}

    def may_have_meant(self, name: str) -> bool:
        return any(match_key(name) in text for text in self.unread)

    def walk(self) -> "Iterator[ResolvedBlock]":
        yield self
        for entry in self.entries:
            if entry.contents:
                yield from entry.contents.walk()


class ResolvedSheet(NamedTuple):
    head: Head
    ruleset: Ruleset
    settings: Settings  # with only the awards that reach it
    genre: Rule | None
    tier: Rule | None
    block: ResolvedBlock
    nesting_is_guessed: bool  # its braces do not pair up
    used_templates: frozenset[str]  # match keys
    targets: Mapping[int, list[ResolvedEntry]]  # by an entry's number, those that its label refers to

    @property
    def name(self) -> str:
        return self.head.name or "this sheet"
