"""Tells the formatter, which knows no game, which names are containers."""

from besm_dsl import rulesets
from besm_dsl.names import match_key
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.built_in import built_in
from besm_dsl.rules.rule import ENTRY_KINDS


def may_hold(name: str, analysis: Analysis) -> bool:
    """A name that no rules know may be a container. A file of templates may be used under any rules."""
    key = match_key(name)
    in_force = {each.ruleset for each in analysis.in_force}
    if not analysis.sheets:
        in_force |= set(map(built_in, rulesets.names()))
    found = [[rules.find(kind, key) for kind in (*ENTRY_KINDS, "derived")] for rules in in_force]
    known = [rule for each in found for rule in each if rule]
    return not known or any("holds" in rule.settings for rule in known)
