"""The resolved model: what each line of a file means. Editors and the builder read names only through it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from besm_dsl.base.limits import PastQuota
from besm_dsl.base.names import match_key
from besm_dsl.base.source import Source, Span
from besm_dsl.project.campaign import Campaign
from besm_dsl.rules.keys import Kind
from besm_dsl.rules.rule import Rule
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.semantics.environment import Environment, Reporter
from besm_dsl.semantics.evaluate.build_sheet import evaluate
from besm_dsl.semantics.policy import Policy
from besm_dsl.semantics.resolve.blocks import resolve
from besm_dsl.semantics.resolve.model import ResolvedBlock, ResolvedEntry
from besm_dsl.semantics.resolve.settings import NAMED_BY, Settings
from besm_dsl.semantics.sheet import Block, Purchase, Sheet
from besm_dsl.syntax import keys
from besm_dsl.syntax.ast import Entry, Item, Option, SheetSource, Statement
from besm_dsl.syntax.parser import parse
from besm_dsl.syntax.readings import option_in

# The number of a head in its file, then a step for each entry on the way in: ["0", "energypower 1"].
# Unlike a purchase's id, it stays the same while the entry's label is typed.
Address = Sequence[str]


class SheetEnvironment(NamedTuple):
    """What holds from one head of a file to the next."""

    start: int
    ruleset: Ruleset
    templates: Mapping[str, SheetSource] = {}
    settings: Settings = Settings()
    npcs: Mapping[str, SheetSource] = {}
    campaign: Campaign | None = None

    @property
    def genre(self) -> Rule | None:
        return self.rule_in("genre", self.settings.word("genre"))

    def rule_in(self, key: str, name: str) -> Rule | None:
        """Find what a name stands for in a setting such as `banned`."""
        return self.ruleset.first(NAMED_BY.get(key, ()), match_key(name))

    def template(self, name: str) -> SheetSource | None:
        return self.templates.get(match_key(name))

    def model_of(
        self, source: SheetSource, address: Address = (), resolved: ResolvedBlock | None = None
    ) -> "BlockModel":
        """Run the resolver, unless its result is given. What is not a sheet is resolved as a template."""
        if resolved is None and source.head.kind != "encounter":
            is_sheet = source.head.kind in keys.SHEET_HEADS
            text = source if is_sheet else source._replace(head=source.head._replace(kind="template"))
            environment = Environment(self.ruleset, self.templates, npcs=self.npcs)
            with suppress(PastQuota):
                resolved = resolve(text, environment, self.settings, Reporter()).block
        return BlockModel(address, source, source, self, resolved)


class BlockModel(NamedTuple):
    """The lines under a head, or those inside a container."""

    address: Address
    source: SheetSource | Entry
    top: SheetSource
    environment: SheetEnvironment
    resolved: ResolvedBlock | None
    sheet: Sheet | None = None  # None in a template, which has no figures
    block: Block | None = None

    @property
    def statements(self) -> Sequence[Statement]:
        """As they are parsed, so that `size: Large` is a field."""
        if isinstance(self.source, SheetSource):
            return self.source.statements
        return self.source.body.statements if self.source.body else ()

    @property
    def place(self) -> Rule | None:
        return self.resolved.place if self.resolved else None

    def entries(self) -> Iterator["EntryModel"]:
        """Yield those that are typed here, in whatever form, and not those that only a template gives."""
        block, ruleset = self.resolved, self.environment.ruleset
        lines = block.sources[0].statements if block and self.statements else self.statements
        lines = () if self.top.head.kind == "encounter" else lines
        meanings = {each.span[:2]: each for each in ((*block.entries, *block.shed) if block else ())}
        purchases, seen = purchases_by_start(self.block), Counter[str]()
        for node in (each for each in lines if isinstance(each, Entry)):
            if resolved := meanings.get(node.span[:2]):
                # For a name that it does not know, the resolver's rule is only a suggestion.
                is_known = resolved.rule and (not resolved.guessed or resolved.rule.is_among((node.name,)))
                node, rule = resolved.node, resolved.rule if is_known else None
            else:
                rule = ruleset.find("derived", match_key(node.name))
            seen[key := rule.key if rule else match_key(node.name)] += 1
            address = [*self.address, f"{key} {seen[key]}"]
            yield EntryModel(address, self, node, rule, resolved, purchases.get(node.span[:2]))

    def walk(self) -> Iterator["EntryModel"]:
        """Yield the entries at every depth, each before those inside it."""
        for entry in self.entries():
            yield entry
            yield from entry.inside.walk() if entry.node.body else ()

    def policy(self, without: "EntryModel | None" = None) -> Policy:
        """Say what more may be bought here. `without` is an entry that is still being typed."""
        rules = (each.rule for each in self.entries() if not without or each.address != without.address)
        bought = frozenset((rule.kind, rule.key) for rule in rules if rule)
        return Policy(self.environment.ruleset, self.environment.settings, self.place, bought)

    def targets_of(self, rule: Rule) -> list[Purchase]:
        """List the purchases, at any depth of the sheet, that a rule's label may refer to."""
        names, ruleset = (*rule.refers_to, *rule.may_refer_to), self.environment.ruleset
        titles = {found.title for name in names if (found := ruleset.entry_anywhere(name, "attribute"))}
        purchases = self.sheet.block.walk() if self.sheet and titles else ()
        return [each for each in purchases if each.name in titles]

    def priced(self) -> "BlockModel":
        """Give a template as it would be on a character with nothing else, so that its entries have costs."""
        rules, source = self.environment, self.top._replace(head=self.top.head._replace(kind="npc"))
        environment = Environment(rules.ruleset, rules.templates, npcs=rules.npcs)
        settings = rules.settings.without(keys.where(reaches_npcs=False))._replace(addressed=())
        with suppress(PastQuota):
            resolved = resolve(source, environment, settings, Reporter())
            sheet, rules = evaluate(resolved, Reporter()).sheet, rules._replace(settings=settings)
            return self._replace(environment=rules, resolved=resolved.block, sheet=sheet, block=sheet.block)
        return self

    def reread(self, text: str) -> "BlockModel":
        """Give the same sheet after an edit of its entries. It is resolved, but has no figures."""
        sheets = parse(Source(self.top.head.span.source.path, text)).parts()[1]
        return self.environment.model_of(sheets[int(self.address[0])], self.address[:1])


class EntryModel(NamedTuple):
    """An entry as it is typed, and what the compiler made of it."""

    address: Address
    parent: BlockModel
    node: Entry
    rule: Rule | None  # None where its name is not known
    resolved: ResolvedEntry | None  # None for a line that buys nothing, such as `Health 40`
    purchase: Purchase | None

    @property
    def kind(self) -> Kind:
        return self.resolved.kind if self.resolved else self.rule.kind if self.rule else "attribute"

    @property
    def label(self) -> str:
        """A skill's specialisations stand for its label."""
        return (self.resolved.label or ", ".join(self.resolved.specialisations)) if self.resolved else ""

    @property
    def key(self) -> str:
        return self.rule.key if self.rule else match_key(self.node.name)

    @property
    def title(self) -> str:
        name = self.rule.title if self.rule else self.node.name
        return f"{name} “{self.label}”" if self.label else name

    @property
    def label_is_option(self) -> bool:
        """Whether what is typed as its label is read as options, as in `Skill Group 1 "Street"`."""
        label, taken = self.node.label, self.resolved.options if self.resolved else ()
        return label is not None and any(
            label.span.start <= each.span.start < label.span.end for each in taken
        )

    def reread(self, text: str) -> "EntryModel":
        """Give the same entry after an edit of it."""
        return next(each for each in self.parent.reread(text).walk() if each.address == self.address)

    @property
    def inside(self) -> BlockModel:
        resolved = self.resolved.contents if self.resolved else None
        block = self.purchase.contents if self.purchase else None
        return self.parent._replace(address=self.address, source=self.node, resolved=resolved, block=block)

    def holds(self, span: Span) -> bool:
        """Whether a span starts on the entry itself, and not in its braces or another file."""
        own = self.node.span
        return span.source == own.source and own.start <= span.start < own.end

    def option_of(self, item: Item | str) -> Rule | None:
        """Find the option that one of its items takes, or that text would if it were typed there."""
        item = option_in(item.strip()) if isinstance(item, str) else item
        if not self.rule or not isinstance(item, Option):
            return None
        taken = (
            (each.rule for each in self.resolved.options if each.span == item.span) if self.resolved else ()
        )
        spelt = self.rule.options_by_spelling.get(match_key(item.name), [])
        signed = (each for each in spelt if len(spelt) == 1 or each.sign_mark == item.sign)
        return next(iter(taken), None) or next(signed, None)


def purchases_by_start(block: Block | None) -> dict[tuple[Source, int], Purchase]:
    # What an entry grants has the entry's span too, but comes after it.
    return {each.span[:2]: each for each in reversed(block.purchases if block else ())}
