"""The manual's cards, kept for as long as their rules are. Each takes several runs of the compiler."""

from functools import lru_cache

from besm_dsl.manual.describe import OptionCard, RuleCard, describe, describe_option
from besm_dsl.rules.rule import Rule
from besm_dsl.rules.ruleset import Ruleset


class Cards:
    def __init__(self, ruleset: Ruleset, genre: str) -> None:
        self._ruleset = ruleset
        self._genre = genre
        self._rules: dict[object, RuleCard] = {}
        self._options: dict[object, OptionCard] = {}

    def of_rule(self, rule: Rule) -> RuleCard:
        slot = (rule.kind, rule.key, rule.lineage)
        if slot not in self._rules:
            self._rules[slot] = describe(rule, self._ruleset, self._genre)
        return self._rules[slot]

    def of_option(self, option: Rule, rule: Rule) -> OptionCard:
        slot = (rule.kind, rule.key, rule.lineage, option.key)
        if slot not in self._options:
            self._options[slot] = describe_option(option, rule, self._ruleset, self._genre)
        return self._options[slot]


cards_of = lru_cache(maxsize=8)(Cards)
