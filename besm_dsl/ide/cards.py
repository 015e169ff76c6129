"""The manual's cards, kept while the rules stay the same. Each takes several runs of the compiler."""

import pickle
from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache
from typing import Any
from zlib import crc32

from besm_dsl import rulesets
from besm_dsl.base import resources
from besm_dsl.base.names import match_key
from besm_dsl.project.built_in import built_in
from besm_dsl.project.model import SheetEnvironment
from besm_dsl.reference.cards import RuleCard, house_span
from besm_dsl.reference.options import OptionCard
from besm_dsl.rules.rule import Rule
from besm_dsl.syntax import grammars
from besm_dsl.syntax.rule_ast import Formula, names_in

_CARD_CODE = ("besm_dsl.base", "besm_dsl.semantics", "besm_dsl.reference")


def card_of(rule: Rule, environment: SheetEnvironment) -> RuleCard:
    ruleset, campaign, genre = environment.ruleset, environment.campaign, environment.genre
    rules: Hashable = ruleset
    # A campaign's rules are built anew at each keystroke, so they are known by their text.
    if campaign and campaign.environment and campaign.environment.ruleset is ruleset:
        rules = campaign.sources
    # A place may give a rule more traits, and with them other options.
    slot = (rule.kind, rule.key, rule.lineage)
    return _kept(rules, genre and genre.key).setdefault(slot, KeptCard(rule, ruleset, genre))


@lru_cache(maxsize=8)
def _kept(rules: Hashable, genre: str | None) -> dict[Hashable, RuleCard]:
    return {}


def option_cards(rule: Rule, environment: SheetEnvironment) -> dict[str, OptionCard]:
    return card_of(rule, environment).every_option


def _stored(part: Any) -> Any:
    """Keep a cached property of a card between runs, wherever it is the same for everyone."""

    def read(card: "KeptCard") -> object:
        if card.rule.is_priced_by_genre or card.meets_house_rule:
            return part.func(card)
        rule, traits = card.rule, crc32(" ".join(sorted(card.rule.lineage)).encode())
        name = f"{card.ruleset.edition.name}-cards.{rule.kind}-{rule.key}-{traits:x}-{part.attrname}"
        stored = resources.provider().cached(name, _inputs(), lambda: pickle.dumps(part.func(card)))
        return pickle.loads(stored)

    return cached_property(read)


class KeptCard(RuleCard):
    by_level = _stored(RuleCard.by_level)
    assumes = _stored(RuleCard.assumes)
    every_option = _stored(RuleCard.every_option)

    @cached_property
    def meets_house_rule(self) -> bool:
        """Whether one is in the rule, in what every character has, or in what their formulas lead to."""
        rules = self.ruleset
        met = [self.rule, rules.edition, *rules.all("place"), *rules.stats] if rules.has_house_rules else []
        seen = {self.rule.key}
        for rule in met:
            lines = (*rule.settings.values(), *rule.values.values(), *rule.effects)
            names = names_in(rule.formula, *(f for line in lines for f in line if isinstance(f, Formula)))
            keys = {key for name in names for key in name.path if key in rules.index.spellings["derived"]}
            keys |= {*map(match_key, rule.refers_to), *(effect.target.path[0] for effect in rule.effects)}
            met += (*rule.options.values(), *filter(None, map(rules.meaning, keys - seen)))
            seen |= keys
        # A formula that is only a number has no span, so it is compared.
        return any(map(house_span, met)) or any(
            each.formula != built_in(rules.edition.name).as_written(each.kind, each.key).formula
            for each in met
            if each.formula
        )


def _inputs() -> Iterator[bytes]:
    files = resources.provider()
    yield from (*grammars.texts(), *(rulesets.read(file).encode() for file in rulesets.files()))
    yield from (files.read(package, name) for package in _CARD_CODE for name in files.names(package))
