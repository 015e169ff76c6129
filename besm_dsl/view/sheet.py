"""One view of what a sheet says, for the PDF, the terminal and Markdown alike. Computes no game value."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.base.numbers import counted, show_number, show_signed
from besm_dsl.rules import vocabulary
from besm_dsl.rules.keys import Kind
from besm_dsl.rules.rule import level_word
from besm_dsl.semantics.sheet import (
    Actor,
    Block,
    Budget,
    Detail,
    Edition,
    Purchase,
    Sheet,
    Subtotal,
    number_in,
)
from besm_dsl.view.phrases import budget_text, entry_name, joined, with_aside
from besm_dsl.view.play import ActorView, options_of, roll_of, rolling_of
from besm_dsl.view.rows import FieldRow, ValueRow, View

_BADGES = {"npc": "NPC", "mecha": "Mecha"}
_PROSE_KEYS = ("description", "background", "equipment", "notes")
_LONGEST_DETAIL = 120
# A typed line at least this long was ended by the edge of the editor, not by its writer.
_FULL_LINE = 56
_LIST_ITEM = r"[-*•]|\d+[.)] |[^ ]+: "


def view_of(sheet: Sheet, *, gm: bool = False) -> "SheetView":
    """Secrets enter the view only with `gm`, so no output can print them by mistake."""
    return SheetView(sheet, Panel(sheet.block, sheet.name, sheet.edition, gm=gm, actors=sheet.actors))


class SheetView(View):
    def __init__(self, sheet: Sheet, main: "Panel") -> None:
        self.name = sheet.name
        self.badge = _BADGES.get(sheet.kind, "") + (f" ×{sheet.copies}" if sheet.copies > 1 else "")
        self.title = with_aside(sheet.name, self.badge)
        self.edition = sheet.edition.title
        self.rolling = rolling_of(sheet.edition)
        setting = {"Campaign": sheet.campaign, "Genre": sheet.genre}
        self.setting = [FieldRow(title, (text,)) for title, text in setting.items() if text]
        self.starting_points = sheet.starting_points
        self.awards = sheet.awards
        self.main = main
        self.panels = [each for each in main.within() if each.stands_alone]  # every mecha, servant and form
        for panel in self.panels:
            panel.has_card = panel.kind != "form"


class Panel(ActorView):
    """What a sheet or a container holds. Gear and pools do not stand alone, and have no figures."""

    def __init__(
        self, block: Block, title: str, edition: Edition, *, gm: bool = False, actors: Sequence[Actor] = ()
    ) -> None:
        def entries(kind: Kind) -> list[EntryRow]:
            return [EntryRow(purchase, edition, gm, actors) for purchase in block.of_kind(kind)]

        super().__init__(block.actor or Actor("", title, "self", 1, edition), block, actors)
        self.title = title
        self.caption = ""  # the entry that holds it, such as "Own a Big Mecha 1"
        self.stands_alone = block.actor is not None
        self.has_card = False  # on paper, it is not listed under its entry
        self.color = block.color
        self.picture = block.portrait.picture if block.portrait else None
        self.portrait = block.portrait.path.name if block.portrait else ""

        self.bought_stats = entries("stat")
        self.attributes = entries("attribute")
        self.skills = entries("skill")
        self.defects = entries("defect")
        self.lists = {"Attributes": self.attributes, "Skills": self.skills, "Defects": self.defects}
        self.entries = [*self.bought_stats, *self.attributes, *self.skills, *self.defects]

        self.points = Points(block.points, "point", block.ledger)
        budget, self.skill_points = block.skill_points, None
        if budget and (self.skills or (budget.available and budget.available.value)):
            self.skill_points = Points(budget, "skill point")

        self.details = [_field(each) for each in block.details if _is_short(each)]
        if block.templates:
            self.details.append(FieldRow("Templates", (", ".join(block.templates),)))
        self.prose = [_field(each) for each in block.details if not _is_short(each)]
        if gm:
            self.prose += (_field(each, secret=True) for each in block.secrets)

    def within(self) -> Iterator["Panel"]:
        """Yield the contents of every container at any depth, each after its owner."""
        for entry in self.entries:
            if entry.contents:
                yield entry.contents
                yield from entry.contents.within()


class Points(View):
    """A budget. Its lines sum to `spent`; `available` and `left` are empty where there is no limit."""

    def __init__(self, budget: Budget, noun: str, lines: Sequence[Subtotal] = ()) -> None:
        self.lines = lines
        self.ledger = ", ".join(f"{name} {cost}" for name, cost in lines if len(lines) > 1)
        self.spent = str(budget.spent)
        self.available = str(budget.available or "")
        self.working = budget.available.working if budget.available else ""
        self.left = str(budget.left or "")
        self.summary = budget_text(budget, noun)
        self.matters = bool(self.available or lines)  # not so for an npc of given values
        self.balance = ""
        if budget.left and budget.left.value != 0:
            self.balance = f"{budget.left.magnitude} {'over' if budget.left.is_negative else 'unspent'}"


class LevelPips(NamedTuple):
    text: str = ""  # "2", or "2 (3)" for bought (effective)
    bought: int = 0  # the effective levels that were paid for
    extra: int = 0  # the effective levels that were granted or traded for
    scale: int = 0  # the highest level, where there is one
    working: str = ""  # of the effective level, where that is not the level bought
    effective: str = ""


class EntryRow(View):
    """A stat, attribute, skill or defect as bought."""

    def __init__(self, purchase: Purchase, edition: Edition, gm: bool, actors: Sequence[Actor]) -> None:
        values = purchase.values
        self.name = purchase.name
        self.label = purchase.label
        self.title = purchase.title
        self.level = _level(purchase)
        self.heading = entry_name(self.name, self.level.text, self.label)
        self.specialisations = purchase.specialisations
        self.note = purchase.note
        self.page = purchase.page
        self.cost = purchase.cost
        self.gm_price = f"GM price {self.cost}, by the rules {ruled}" if (ruled := purchase.list_cost) else ""
        self.remarks = [*filter(None, (*_sources(purchase), self.gm_price))]

        # An attack is rolled, and its options are explained, in the table of attacks.
        self.is_attack = vocabulary.DAMAGE in values
        self.options = options_of(purchase.options, explained=not self.is_attack)
        edge = int(number_in(values, vocabulary.EDGE))

        def roll(name: str, key: str) -> ValueRow | None:
            if key not in values or self.is_attack:
                return None
            return roll_of(edition, name, values[key], edge, opposed=vocabulary.RESISTED_BY in values)

        bonus_or_roll = roll("roll", vocabulary.ROLL)
        self.roll = bonus_or_roll if purchase.stat and not purchase.is_passive else None
        on_each = [roll_of(edition, f"{stat} roll", each, edge) for stat, each in purchase.rolls.items()]
        self.stat_rolls = on_each or [self.roll._replace(name=f"{purchase.stat} roll")] if self.roll else []
        specialised = roll("specialised roll", vocabulary.SPECIALISED_ROLL)
        self.specialised_roll = specialised if self.specialisations else None

        # The variety is the option that says which one it is. A roll without a stat is a bonus on other
        # rolls: those of the field that the first option names. An option that only names an entry without
        # levels, such as a size, is all that there is to it.
        picks = [row for row, choice in zip(self.options, purchase.options, strict=True) if not choice.sign]
        is_name = picks and not (purchase.has_levels or picks[0].does or self.is_attack)
        self.variety = picks[0] if is_name or (picks and bonus_or_roll and not purchase.stat) else None

        # A GM's own words are in no rulebook, so every output gives them.
        house_words = purchase.gist if purchase.is_house_rule else ""
        energy = "" if self.is_attack else energy_use(purchase)
        self.does = [*filter(None, (house_words, purchase.does, *purchase.effects, energy))]
        is_rolled = self.is_attack or (purchase.kind == "skill" and bonus_or_roll)
        self.is_lost = purchase.effective_level.is_negative  # a form gives it up
        is_plain = self.does or is_rolled or self.is_lost or any(each.does for each in picks)
        self.gist = "" if is_plain else purchase.gist

        self.contents: Panel | None = None
        if block := purchase.contents:
            self.contents = Panel(block, self.label or self.name, edition, gm=gm, actors=actors)
            copies = f"×{block.actor.copies}" if block.actor and block.actor.kind == "group" else ""
            self.contents.caption = joined((self.name, self.level.text, copies), " ")
        is_defence = vocabulary.STOPS in values
        self.is_figure = purchase.kind == "stat" or bool(purchase.effects) or self.is_attack or is_defence
        # Contents that have no panel of their own are listed under the entry.
        self.pool = self.contents if self.contents and not self.contents.stands_alone else None

    @property
    def listed(self) -> Panel | None:
        """Its contents, if paper lists them under it and not on a card."""
        return self.contents if self.contents and not self.contents.has_card else None


def _level(purchase: Purchase) -> LevelPips:
    if not purchase.has_levels:
        return LevelPips()
    bought, effective, scale = purchase.level, purchase.effective_level, purchase.top_level or 0
    if bought is None:
        return LevelPips("?", 0, 0, scale)
    if effective.number is None:
        return LevelPips(f"{bought} ({effective})", max(bought, 0), 0, scale)
    needs_one_figure = (bought == 0 and purchase.granted_by) or (
        effective.number == -bought and vocabulary.DAMAGE not in purchase.values
    )
    text = str(effective) if needs_one_figure or effective.number == bought else f"{bought} ({effective})"
    in_play = max(int(effective.number), 0)
    paid_for = max(min(bought, in_play), 0)
    working = "" if effective.number == bought else effective.working
    return LevelPips(text, paid_for, in_play - paid_for, scale, working, str(effective))


def _sources(purchase: Purchase) -> Iterator[str]:
    """Say where an entry's levels came from. A template that gave them all needs no share."""
    noun, shares = level_word(purchase.kind), dict(purchase.shares)
    if purchase.granted_by:
        yield f"{'granted' if purchase.level == 0 else 'raised'} by {', '.join(purchase.granted_by)}"
    elif purchase.level_in_all is not None:
        yield f"{noun} {show_number(purchase.level_in_all)} in all"
    if purchase.templates and list(shares.values()) in ([], [purchase.level]):
        yield f"from {', '.join(purchase.templates)}"
    elif purchase.templates:
        say = show_signed if purchase.kind == "stat" else partial(counted, noun=noun)
        yield ", ".join(f"{say(levels)} from {name}" for name, levels in shares.items())


def energy_use(purchase: Purchase) -> str:
    """Say what a power costs to use, unless its own words already give that figure."""
    cost = purchase.values.get(vocabulary.ENERGY_COST)
    is_said = match_key(vocabulary.ENERGY_COST) in purchase.quoted_values
    return f"{cost} Energy to use" if cost and cost.value != 0 and not is_said else ""


def _is_short(detail: Detail) -> bool:
    return detail.key not in _PROSE_KEYS and len(detail.text) <= _LONGEST_DETAIL and "\n" not in detail.text


def _field(detail: Detail, *, secret: bool = False) -> FieldRow:
    paragraphs = (_reflowed(each.split("\n")) for each in re.split(r"\n\s*\n", detail.text.strip()))
    return FieldRow(detail.title + " (GM only)" * secret, tuple(paragraphs), secret)


def _reflowed(typed: Iterable[str]) -> str:
    """Join lines that were only wrapped to fit an editor. Short lines and list items keep their breaks."""
    lines = [line.strip() for line in typed]
    return lines[0] + "".join(
        (" " if len(before) >= _FULL_LINE and not re.match(_LIST_ITEM, line) else "\n") + line
        for before, line in pairwise(lines)
    )
