"""What a handout holds: a campaign's primer, or a file's templates as cards. Neither can hold a secret."""

from typing import NamedTuple

from besm_dsl.view.phrases import joined
from besm_dsl.view.rows import FieldRow, Rolling, ValueRow
from besm_dsl.view.sheet import EntryRow, Panel
from besm_dsl.view.text_block import choices_of, unfolded


class HouseRule(NamedTuple):
    name: str
    caption: str  # such as "new attribute, 2 per level, levels 1 to 4"
    says: tuple[FieldRow, ...]  # a field may have no title


class Card(NamedTuple):
    """A template, as what it adds to a character."""

    price: str  # "12 points"
    stats: str  # "Body +2, Mind -1"
    panel: Panel

    @property
    def summary(self) -> str:
        entries = (*self.panel.attributes, *self.panel.skills, *self.panel.defects)
        held = (
            each.heading + choices_of(each) for each, _ in unfolded(entries) if isinstance(each, EntryRow)
        )
        return joined((self.price, joined((self.stats, *held), ", ")), ": ")


class Handout(NamedTuple):
    title: str
    kind: str  # "Players’ primer" or "Templates"
    edition: str
    rolling: Rolling
    paper: str | None
    setting: tuple[FieldRow, ...]
    prose: tuple[FieldRow, ...]  # the GM's own words
    benchmarks: tuple[ValueRow, ...]  # what the rules advise for a character
    figures: tuple[ValueRow, ...]  # budgets and limits
    terms: tuple[FieldRow, ...]  # bans and the like
    house_rules: tuple[HouseRule, ...]
    cards: tuple[Card, ...]
    omits_notes: bool
