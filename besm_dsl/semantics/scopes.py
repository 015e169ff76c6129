"""What the names in a formula stand for, in a block, an entry and an option.

The three refer to each other at every turn, so they share a module.
"""

from collections.abc import Iterator
from itertools import chain

from besm_dsl import limits
from besm_dsl.names import match_key
from besm_dsl.numbers import Number
from besm_dsl.rules import vocabulary
from besm_dsl.rules.formulas import Result, Unknown, as_number, evaluate, fold, within_limits
from besm_dsl.rules.rule import Rule
from besm_dsl.semantics.cells import Cells, Push, Speaker, Start, rounded
from besm_dsl.semantics.listing import Contents, Context, Listing, Picked
from besm_dsl.source import Span
from besm_dsl.syntax.rule_tree import Aggregate, names_in, parts_of


class Frame(Cells):
    """One block: a sheet, or the inside of a container. It has no place if a mistake leaves that unknown."""

    def __init__(
        self,
        place: Rule | None,
        contents: Contents,
        container: "Holding | None",
        context: Context,
        span: Span,
    ) -> None:
        super().__init__(context, container.open_cells if container else [])
        self.place = place
        self.contents = contents
        self.container = container
        self.owner: Frame | None = container.frame if container else None
        self.top: Frame = self.owner.top if self.owner else self
        self.span = span
        self.valuing = place.choice("values", "none") if place else "none"
        self.base = self.owner.with_values() if self.owner and self.valuing == "layered" else None
        self.holdings: list[Holding] = []
        self.attacks: list[Holding] = []
        self.by_rule: dict[tuple[str, str], list[Holding]] = {}
        self.anywhere: dict[tuple[str, str], list[Holding]] = self.owner.anywhere if self.owner else {}
        self.totals: dict[tuple[object, ...], Result] = {}
        self.budget: int | None = None  # of a whole sheet; a container's is its `pool`
        self.has_own_stats = False
        self.genre: Rule | None = None
        self.wants_genre = False

    def hold(self, holding: "Holding") -> None:
        self.holdings.append(holding)
        slots = [(holding.kind, "")] + ([(holding.kind, holding.rule.key)] if holding.rule else [])
        for slot in slots:
            self.by_rule.setdefault(slot, []).append(holding)
            self.anywhere.setdefault(slot, []).append(holding)
        self.has_own_stats |= holding.kind == "stat"

    def with_values(self) -> "Frame":
        return self.owner.with_values() if self.owner and self.valuing == "none" else self

    def outwards(self) -> Iterator["Frame"]:
        yield self
        if self.owner and not self.has_own_stats:
            yield from self.owner.outwards()

    def of_kind(self, kind: str) -> list["Holding"]:
        return self.by_rule.get((kind, ""), [])

    @property
    def has_stats(self) -> bool:
        return self.base.has_stats if self.base else self.has_own_stats or self.stats_are == "needed"

    @property
    def stats_are(self) -> str:
        return self.place.choice("stats", "none") if self.place else "none"

    def look_up(self, path: tuple[str, ...]) -> Result:
        return self.own(path[0]) if len(path) == 1 else follow(self, path)

    def own(self, key: str) -> Result:
        if key in vocabulary.CONSTANTS:
            return vocabulary.CONSTANTS[key]
        if self.place is None or self.place.broken:
            raise Unknown
        if key in vocabulary.BLOCK_NAMES or key in self.place.values:
            return self.value(key)
        rule = self.context.ruleset.meaning(key)
        if rule is None:
            return None
        if rule.kind in ("stat", "derived"):
            return self.value(rule.key)
        if rule.kind == "switch":
            return int(
                any(
                    match_key(item.text) in rule.spellings
                    for item in self.context.settings.items("optional rules")
                )
            )
        if rule.kind == "genre":
            return int(self.top.genre is not None and rule.key in self.top.genre.lineage)
        return self.levels(rule)

    def levels(self, rule: Rule) -> Result:
        held = self.by_rule.get((rule.kind, rule.key), ())
        levels = [holding.value("level") for holding in held] + (
            [self.base.levels(rule)] if self.base else []
        )
        return fold("sum", levels, rule.span) if levels else 0

    def levels_of(self, name: str) -> Result:
        rule = self.context.ruleset.meaning(match_key(name))
        return (
            0
            if rule is None
            else fold(
                "sum", (h.value("level") for h in self.anywhere.get((rule.kind, rule.key), ())), rule.span
            )
        )

    def aggregate(self, formula: Aggregate) -> Result:
        return total(formula, self, self)

    def start_of(self, key: str) -> Start:
        assert self.place
        value = self.place.values.get(key)
        if value and (not value.condition or evaluate(value.condition, self)):
            return Start(value.formula)
        if key in vocabulary.BLOCK_NAMES:
            return Start(value=self._given(key))
        rule = self.context.ruleset.meaning(key)
        if rule is None or rule.kind not in ("stat", "derived"):
            return Start()
        if rule.broken or self.place.broken:
            raise Unknown
        if self.valuing == "none":
            return Start()
        return Start(rule.formula) if rule.kind == "derived" else Start(value=self._stat(rule))

    def _stat(self, rule: Rule) -> Result:
        if self.base:
            return self.base._stat(rule)
        if ("stat", rule.key) in self.by_rule:
            return self.levels(rule)
        if self.stats_are == "needed":
            raise Unknown
        return 0 if self.has_own_stats else None

    def _given(self, key: str) -> Result:
        match key:
            case "spent":
                return within_limits(
                    self.cost_of("stat", "attribute", "defect") - self.number("rebate"), self.span
                )
            case "statpoints":
                return self.cost_of("stat")
            case "defectpoints":
                return -self.cost_of("defect")
            case "budget":
                return self.container.value("pool") if self.container else self._sheet_budget()
            case "skillpoints":
                return self._base_skill_points()
            case "hasstats":
                return int(self.has_stats)
            case "playercharacter":
                return int(self.owner is None and self.context.is_player_character)
            case "genre" if self.top.genre:
                return self.top.genre.number("column")
            case "genre":
                self.top.wants_genre = True
                raise Unknown
        return 0

    def _sheet_budget(self) -> Result:
        if self.context.settings.unreadable & {"points", "earned"}:
            raise Unknown
        return self.budget

    def _base_skill_points(self) -> Result:
        settings = self.context.settings
        base = self.context.ruleset.edition.number("skill points", 0) or 0
        if self.base:
            return self.base.value("skillpoints")
        if self.owner:
            return base
        if settings.unreadable & {"skill points", "earned"} or self.contents.may_have_meant("skill points"):
            raise Unknown
        return settings.numbers.get("skill points", base) + sum(
            each.award.skill_points for each in settings.earned
        )

    def cost_of(self, *kinds: str) -> Number:
        # An unpriced entry makes the whole total unknown. Counting it as zero would show the player
        # spare points that they do not have.
        lacks_stat = (
            "stat" in kinds
            and self.stats_are == "needed"
            and len(self.of_kind("stat")) < len(self.context.ruleset.stats)
        )
        is_unbuilt = self.owner is not None and not self.holdings
        if self.contents.incomplete or self.context.nesting_is_guessed or (lacks_stat and not is_unbuilt):
            raise Unknown
        return sum(holding.cost() for kind in kinds for holding in self.of_kind(kind))

    def number(self, key: str) -> Number:
        return as_number(self.value(key), self.span) or 0

    def pushes_on(self, key: str) -> list[Push]:
        rule = self.context.ruleset.meaning(key) if self.base else None
        inherited = (
            self.base.pushes_on(key) if self.base and rule and rule.kind in ("stat", "derived") else []
        )
        return inherited + self.pushes.get(key, [])

    def finish(self, key: str, value: Result) -> Result:
        rule = self.context.ruleset.meaning(key)
        return rounded(rule.choice("round"), value) if rule and rule.kind == "derived" else value

    def describe(self, key: str) -> tuple[str, Span]:
        if self.place and (value := self.place.values.get(key)):
            return value.name, value.span
        rule = self.context.ruleset.meaning(key)
        if rule and key not in vocabulary.BLOCK_NAMES:
            return rule.title, rule.formula_span
        return key, self.place.span if self.place else self.span


class Holding(Cells):
    """One entry in its block."""

    def __init__(self, listing: Listing, frame: Frame) -> None:
        super().__init__(frame.context, frame.open_cells)
        self.listing = listing
        self.kind = listing.kind
        self.rule = listing.rule
        self.frame = frame
        self.position = len(frame.holdings) + 1
        self.inside: Frame | None = None
        self.targets: list[Holding] = []
        self.grants: list[Push] = []
        self.effects_on_sheet: list[tuple[Rule, Push]] = []
        self.option_spellings = self.context.ruleset.options_by_spelling(self.rule) if self.rule else {}
        self.taken = [
            Taken(picked, picked.rule, self) for picked in (*listing.picked, *self._defaults()) if picked.rule
        ]

    def _defaults(self) -> Iterator[Picked]:
        options = self.rule.options.values() if self.rule else ()
        for option in options:
            if "default" in option.settings and option.flag("default"):
                group = option.choice("group")
                if not any(
                    p.rule is option or (group and p.rule and p.rule.choice("group") == group)
                    for p in self.listing.picked
                ):
                    yield Picked(option, option.name, 1, "", self.listing.span)

    @property
    def is_doubtful(self) -> bool:
        top = self.rule.number("levels") if self.rule else None
        return top is not None and (self.listing.level or 0) > top

    def require_sure(self) -> None:
        if self.listing.unsure:
            raise Unknown

    def has(self, key: str) -> bool:
        return key in vocabulary.ENTRY_NAMES or (self.rule is not None and key in self.rule.values)

    def look_up(self, path: tuple[str, ...]) -> Result:
        if len(path) > 1:
            return follow(self, path)
        key = path[0]
        if self.has(key):
            return self.value(key)
        if key in self.option_spellings:
            self.require_sure()
            return sum(taken.picked.times for taken in self._taken_as(key))
        return self.around(key)

    def around(self, key: str) -> Result:
        """Look in the entry's block, and for a stat or derived value that it lacks, in its owner's."""
        value = self.frame.own(key)
        rule = self.context.ruleset.meaning(key) if value is None else None
        owner = self.frame.owner if rule and rule.kind in ("stat", "derived") else None
        while value is None and owner:
            value, owner = owner.own(key), owner.owner
        return value

    def _taken_as(self, key: str) -> list["Taken"]:
        keys = [option.key for option in self.option_spellings.get(key, ())]
        return [taken for taken in self.taken if taken.rule.key in keys]

    def detail_of(self, path: tuple[str, ...]) -> str:
        return ", ".join(filter(None, (taken.picked.detail for taken in self._taken_as(path[-1]))))

    def levels_of(self, name: str) -> Result:
        return self.frame.levels_of(name)

    def aggregate(self, formula: Aggregate) -> Result:
        return total(formula, self, self)

    def start_of(self, key: str) -> Start:
        if key not in ("label", "name", "position"):
            self.require_sure()
        if (
            key == "rate"
            and self.rule
            and "open cost" in self.rule.settings
            and "rate" in self.listing.prices
        ):
            return Start(value=self.listing.prices["rate"].number)
        speakers: list[Taken | Holding] = [*reversed(self.taken), self]
        for speaker in speakers:
            value = (
                speaker.rule.values.get(key) if speaker.rule and (key != "does" or speaker is self) else None
            )
            if value and (not value.condition or evaluate(value.condition, speaker)):
                return Start(value.formula, speaker)
        if key == "rate" and self.rule:
            return Start(self.rule.formula_of("cost"))
        return Start(value=self._given(key))

    def pushes_on(self, key: str) -> list[Push]:
        # A rate that the player states is the whole rate, whatever the options would make it.
        if (
            key == "rate"
            and self.rule
            and "open cost" in self.rule.settings
            and "rate" in self.listing.prices
        ):
            return []
        return self.pushes.get(key, []) + (self.grants if key == "level" else [])

    def _given(self, key: str) -> Result:
        listing = self.listing
        match key:
            case "bought" | "level":
                return 1 if listing.level is None else listing.level
            case "price":
                rate = as_number(self.value("rate"), listing.span)
                return None if rate is None else within_limits(rate * self.bought, listing.span)
            case "name" | "label":
                return listing.name if key == "name" else listing.label
            case "position":
                return self.position
            case "specialisations":
                return len(listing.specialisations)
            case "invented":
                return sum(picked.rule is None for picked in listing.picked)
            case "target":
                return len(self.targets)
            case "stat" if self.rule:
                names, averaged = self.context.ruleset.stats_of(self.rule)
                stats = [self.around(match_key(name)) for name in (names if averaged else names[:1])]
                whole = as_number(fold("sum", stats, listing.span), listing.span)
                return None if not stats or None in stats or whole is None else whole // len(stats)
        return None

    @property
    def bought(self) -> int:
        return 1 if self.listing.level is None else self.listing.level

    def list_cost(self) -> Number:
        """What the rules charge. A defect's is negative."""
        price = 0 if self.listing.granted_only else as_number(self.value("price"), self.listing.span)
        if price is None:
            raise Unknown
        return -price if self.kind == "defect" else price

    def cost(self) -> Number:
        if price := self.listing.prices.get("gm"):
            return -abs(price.number) if self.kind == "defect" else price.number
        return self.list_cost()

    def describe(self, key: str) -> tuple[str, Span]:
        value = self.rule.values.get(key) if self.rule else None
        span = value.span if value else self.rule.span if self.rule else self.listing.span
        return f"{self.listing.name}'s {value.name if value else key}", span


class Taken(Speaker):
    """One option of an entry."""

    def __init__(self, picked: Picked, rule: Rule, holding: Holding) -> None:
        self.picked = picked
        self.rule = rule
        self.holding = holding
        self._own = _OptionValues(self)

    def require_sure(self) -> None:
        self.holding.require_sure()

    def look_up(self, path: tuple[str, ...]) -> Result:
        key = path[0]
        if len(path) == 1 and key in vocabulary.OPTION_NAMES:
            return self.picked.times if key == "count" else self.picked.detail
        if len(path) == 1 and key in self.rule.values and (key == "does" or not self.holding.has(key)):
            return self._own.value(key)
        return self.holding.look_up(path)

    def detail_of(self, path: tuple[str, ...]) -> str:
        return self.holding.detail_of(path)

    def levels_of(self, name: str) -> Result:
        return self.holding.levels_of(name)

    def aggregate(self, formula: Aggregate) -> Result:
        return total(formula, self.holding, self)


class _OptionValues(Cells):
    def __init__(self, taken: Taken) -> None:
        super().__init__(taken.holding.context, taken.holding.open_cells)
        self.taken = taken

    def look_up(self, path: tuple[str, ...]) -> Result:
        return self.taken.look_up(path)

    def start_of(self, key: str) -> Start:
        value = self.taken.rule.values[key]
        applies = not value.condition or evaluate(value.condition, self.taken)
        return Start(value.formula, self.taken) if applies else Start()

    def describe(self, key: str) -> tuple[str, Span]:
        value = self.taken.rule.values[key]
        return f"{self.taken.rule.name}'s {value.name}", value.span


class _Visit(Speaker):
    """One entry as a formula over entries sees it. `this.` leads back to the formula's own."""

    def __init__(self, holding: Holding, this: Speaker) -> None:
        self.holding = holding
        self.this = this

    def look_up(self, path: tuple[str, ...]) -> Result:
        return (
            self.this.look_up(path[1:]) if path[0] == "this" and len(path) > 1 else self.holding.look_up(path)
        )

    def detail_of(self, path: tuple[str, ...]) -> str:
        return (self.this if path[0] == "this" else self.holding).detail_of(path)

    def levels_of(self, name: str) -> Result:
        return self.holding.levels_of(name)

    def aggregate(self, formula: Aggregate) -> Result:
        return total(formula, self.holding, self)


def follow(start: Frame | Holding, path: tuple[str, ...]) -> Result:
    """Look up a name that has dots in it."""
    node, rest = walk(start, path)
    if node is None:
        return None
    if len(rest) == 1:
        return node.look_up(rest)
    frame = frame_of(node)
    if rest[0] == "in":
        if frame.place is None:
            raise Unknown
        place = frame.context.ruleset.find("place", rest[1])
        return int(place is not None and place.key in frame.place.lineage)
    rule = _rule_named(frame, rest)
    if rule and rest[0] in vocabulary.KIND_PREFIXES:
        return frame.levels(rule)
    return fold("sum", (holding.value("level") for holding in _entries(start, path)), frame.span)


def walk(
    node: Frame | Holding | None, path: tuple[str, ...]
) -> tuple[Frame | Holding | None, tuple[str, ...]]:
    """Follow the prefixes that lead to another block or entry, and give the rest of the name."""
    while node and len(path) > 1:
        frame = frame_of(node)
        match path[0]:
            case "contents":
                node = node.inside if isinstance(node, Holding) else None
            case "target":
                node = node.targets[0] if isinstance(node, Holding) and node.targets else None
            case "container":
                node = frame.container
            case "owner":
                node = frame.owner
            case "sheet":
                node = frame.with_values()
            case prefix if prefix != "this":
                break
        path = path[1:]
    return node, path


def frame_of(node: Frame | Holding) -> Frame:
    return node.frame if isinstance(node, Holding) else node


def _rule_named(frame: Frame, path: tuple[str, ...]) -> Rule | None:
    ruleset = frame.context.ruleset
    kinds = (
        path[-2:-1]
        if len(path) > 1 and path[-2] in vocabulary.KIND_PREFIXES
        else ("attribute", "defect", "skill", "stat")
    )
    return next(filter(None, (ruleset.find(kind, path[-1]) for kind in kinds)), None)


def _pools(start: Frame | Holding, path: tuple[str, ...]) -> list[list[Holding]]:
    node, rest = walk(start, path)
    if node is None:
        return []
    frame = frame_of(node)
    if rest[-1] in vocabulary.GROUPS:
        slot = (vocabulary.GROUPS[rest[-1]], "")
    elif (
        rule := start.rule if rest[-1] == "same" and isinstance(start, Holding) else _rule_named(frame, rest)
    ):
        slot = (rule.kind, rule.key)
    else:
        return []
    tables = (
        [frame.anywhere]
        if rest[0] == "all"
        else [f.by_rule for f in (frame.outwards() if rest[0] == "around" else [frame])]
    )
    return [table[slot] for table in tables if slot in table]


def _entries(start: Frame | Holding, path: tuple[str, ...]) -> Iterator[Holding]:
    return chain.from_iterable(_pools(start, path))


def total(formula: Aggregate, start: Frame | Holding, this: Speaker) -> Result:
    """Work out a sum, count, min or max over entries.

    The answer is kept for other entries that ask the same, so that a block's work stays linear.
    """
    pools = _pools(start, formula.over.path)
    if not pools:
        return fold(formula.function, (), formula.span)
    mine = [name.path for part in parts_of(formula) for name in names_in(part) if name.path[0] == "this"]
    asked = (
        id(formula),
        *map(id, pools),
        *((this.look_up(path[1:]), this.detail_of(path)) for path in mine if len(path) > 1),
    )
    totals = frame_of(start).top.totals
    if asked not in totals:
        frame_of(start).context.effort.spend(limits.VISITS, formula.span, sum(map(len, pools)))
        visits = (_Visit(holding, this) for holding in chain.from_iterable(pools))
        chosen = (visit for visit in visits if not formula.condition or evaluate(formula.condition, visit))
        figures = (evaluate(formula.each, visit) if formula.each else 1 for visit in chosen)
        totals[asked] = fold(formula.function, figures, formula.span)
    return totals[asked]
