"""The ready-made peoples, roles, powers, gear, vehicles and foes of each edition.

They are templates and npcs in rulesets/library/, in a file for each kind. `concept` is an item's summary, and
`templates` names the items that it comes with. A template called `More Ninja` is how Ninja grows.
An edition reads several folders, and an item has the lines that each gives under its name.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from besm_dsl import rulesets
from besm_dsl.base.source import Source
from besm_dsl.project.built_in import built_in
from besm_dsl.project.lines import LibraryLine, added, lines_among, text_of
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.syntax.ast import Field, Section, SheetSource, Statement
from besm_dsl.syntax.parser import parse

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


class Starter(NamedTuple):
    """An edition's NAME.toml."""

    points: int = 40
    budgets: Mapping[str, str] = {}  # what each usual number of points is called
    stat: int = 4
    genre: str = ""
    examples: str = ""  # the lines of a first sheet
    remedies: str = ""  # lines that are taken only where they end a problem
    library: Sequence[str] = ()  # its folders in rulesets/library/
    fillers: str = ""  # lines that suit anyone, for the points that a concept leaves
    foe_fillers: str = ""  # the same, for a foe
    holders: Sequence[str] = ()  # containers for what a character cannot buy outright, the likeliest first


@cache
def starter_of(edition: str) -> Starter:
    """An edition needs no starter of its own."""
    try:
        return Starter(**tomllib.loads(rulesets.read(f"{edition}.toml")))
    except FileNotFoundError:
        return Starter()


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
        fields = fields_of(source)
        more = written[_MORE + name][1].statements if _MORE + name in written else ()
        named = (each for field in source.statements if isinstance(field, Field) for each in field.items)
        others = tuple(item(each.text) for each in named)
        return Item(name, kind, fields.pop("concept"), ruleset, fields, others, source.statements, more)

    return tuple(item(name) for name in written if not name.startswith(_MORE))


def fields_of(source: SheetSource) -> dict[str, str]:
    return {each.key: each.text for each in source.statements if isinstance(each, Field) and not each.items}
