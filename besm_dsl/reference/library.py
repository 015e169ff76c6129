"""The ready-made peoples, roles, powers, gear, vehicles and foes of each edition.

They are templates and npcs in rulesets/library/, in a file for each kind. `concept` is an item's summary, and
`templates` names the items that it comes with. A template called `More Ninja` is how Ninja grows.
An edition reads several folders, and an item has the lines that each gives under its name.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from besm_dsl import rulesets
from besm_dsl.base.names import match_key
from besm_dsl.base.source import Source
from besm_dsl.project.built_in import built_in
from besm_dsl.reference.lines import LibraryLine, added, lines_among, text_of
from besm_dsl.reference.options import needed_options
from besm_dsl.reference.starters import starter_of
from besm_dsl.rules import vocabulary
from besm_dsl.rules.keys import BOUGHT_KINDS
from besm_dsl.rules.rule import Rule, is_constant
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.rules.search import Topic, everyday_words
from besm_dsl.semantics.policy import Policy
from besm_dsl.syntax.ast import Field, Section, SheetSource, Statement
from besm_dsl.syntax.parser import parse
from besm_dsl.syntax.quoting import quoted

# The name of each kind's file, and what one of its items is called.
KINDS = {
    "peoples": "people",
    "roles": "role",
    "powers": "power",
    "gear": "gear",
    "vehicles": "vehicle",
    "foes": "foe",
}
FOE = "foe"
TEMPLATE = "template"  # the kind of an item that is a campaign's, and not the library's
_MORE = "More "


@dataclass(eq=False)
class Item:
    """Its lines are resolved only when they are asked for, as a search needs none of them."""

    name: str
    kind: str
    summary: str
    ruleset: Ruleset
    fields: Mapping[str, str]  # such as its race or genre
    comes_with: "tuple[Item, ...]" = ()
    statements: Sequence[Statement] = ()  # none for a campaign's template, which is named and not copied
    more_statements: Sequence[Statement] = ()

    @cached_property
    def own_lines(self) -> tuple[LibraryLine, ...]:
        return lines_among(self.statements, self.ruleset)

    @cached_property
    def more(self) -> tuple[LibraryLine, ...]:
        """What it buys with points to spare, in order."""
        return lines_among(self.more_statements, self.ruleset)

    @cached_property
    def lines(self) -> tuple[LibraryLine, ...]:
        return added(self.own_lines, (line for other in self.comes_with for line in other.lines))

    @property
    def text(self) -> str:
        """The lines to paste."""
        if self.kind == TEMPLATE:
            return f"templates: {self.name}"
        head = f"npc: {self.name}\nnotes: {self.fields['notes']}\n" if self.kind == FOE else ""
        return head + text_of(self.lines)


@cache
def library(edition: str) -> tuple[Item, ...]:
    """Give an edition's items, kind by kind."""
    ruleset = built_in(edition)
    files = [file for folder in starter_of(edition).library for file in rulesets.library_files(folder)]
    written: dict[str, tuple[str, SheetSource]] = {}
    for kind, file in ((KINDS[stem], f) for stem in KINDS for f in files if PurePosixPath(f).stem == stem):
        for head, lines in parse(Source(rulesets.FOLDER / file, rulesets.read(file))).parts()[1]:
            if head.name in written:
                lines = (*written[head.name][1].statements, Section("attributes", head.span), *lines)
            written[head.name] = kind, SheetSource(head, lines)

    @cache
    def item(name: str) -> Item:
        kind, source = written[name]
        fields = _fields(source)
        more = written[_MORE + name][1].statements if _MORE + name in written else ()
        named = (each for field in source.statements if isinstance(field, Field) for each in field.items)
        others = tuple(item(each.text) for each in named)
        return Item(name, kind, fields.pop("concept"), ruleset, fields, others, source.statements, more)

    return tuple(item(name) for name in written if not name.startswith(_MORE))


def items_under(ruleset: Ruleset, templates: Mapping[str, SheetSource]) -> list[Item]:
    """Give a campaign's templates, then the items of the library whose names they have not taken."""
    own = [
        Item(e.head.name, TEMPLATE, _fields(e).get("concept", ""), ruleset, {}) for e in templates.values()
    ]
    return [*own, *(item for item in library(ruleset.edition.name) if match_key(item.name) not in templates)]


def by_kind(items: Iterable[Item]) -> Iterator[tuple[str, list[Item]]]:
    """Group items under the plural of their kind."""
    every = list(items)
    for plural, kind in {"templates": TEMPLATE, **KINDS}.items():
        if group := [item for item in every if item.kind == kind]:
            yield plural, group


def topic_of(thing: Rule | Item, handicap: int = 0) -> Topic[Rule | Item]:
    """Give the names and everyday words by which a search finds a rule, an option or an item."""
    if isinstance(thing, Item):
        return Topic(thing, [thing.name], everyday_words("library", [thing.name]), thing.summary, handicap)
    names = (thing.title, *thing.also)
    return Topic(thing, names, everyday_words(thing.kind, names), thing.text, handicap)


def example_of(rule: Rule, ruleset: Ruleset, option: Rule | None = None) -> LibraryLine | None:
    """Buy the least of a rule, inside a container if a character cannot have it outright.

    Give None for what cannot be bought, such as a genre.
    """
    if rule.kind not in BOUGHT_KINDS:
        return None
    line, policy = _least(rule, option), Policy(ruleset, place=ruleset.find("place", vocabulary.CHARACTER))
    holders = [] if policy.holds(rule) else holders_of(rule, policy)
    return _least(holders[0], None)._replace(inside=(line,)) if holders else line


def holders_of(rule: Rule, policy: Policy) -> list[Rule]:
    """List the usual containers that can hold a rule, the likeliest first."""
    names = starter_of(policy.ruleset.edition.name).holders
    found = filter(None, (policy.rule("attribute", match_key(name)) for name in names))
    return [holder for holder in found if policy.holds(holder) and policy.inside(holder).holds(rule)]


def _least(rule: Rule, option: Rule | None) -> LibraryLine:
    needed = needed_options(rule)
    chosen = needed[:1] * (option not in needed) + ([option] if option else [])
    items = tuple(
        f"{each.title} {quoted(each.needs_detail)}" if each.needs_detail else each.title for each in chosen
    )
    # Where a label is needed only at times, an option stands in for it.
    may_need_label = rule.needs_label and not is_constant(rule.needs_label, "no") and not chosen
    needs_label = may_need_label or is_constant(rule.needs_label, "yes")
    label = next(iter(rule.labels), rule.label_is) if needs_label else ""
    return LibraryLine(
        rule, max(1, rule.least_level) if rule.has_levels else None, label, items, options=tuple(chosen)
    )


def _fields(source: SheetSource) -> dict[str, str]:
    return {each.key: each.text for each in source.statements if isinstance(each, Field) and not each.items}
