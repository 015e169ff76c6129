"""A card that is kept between runs never hides a house rule."""

import pytest
from support import analysis_of

from besm_dsl.ide.cards import KeptCard
from besm_dsl.project.built_in import built_in
from besm_dsl.reference.cards import RuleCard


@pytest.mark.parametrize(
    ("edition", "key", "house_rule"),
    [
        ("besm4", "weapon", "change derived Damage Multiplier = 7"),
        ("besm4", "weapon", "change derived Combat Value = body * 3"),
        ("besm4", "weapon", "change attribute Weapon { cost: 3 }"),
        ("classic", "damnhealthy", "change derived Health { unit: hearts, hidden: yes }"),
    ],
)
def test_a_house_rule_shows_however_far_away_it_acts(edition, key, house_rule):
    usual = KeptCard(built_in(edition).find("attribute", key), built_in(edition)).by_level
    ruleset = analysis_of(f"{house_rule}\ncharacter: Aya\nrules: {edition}").environments[-1].ruleset
    rule = ruleset.find("attribute", key)
    assert KeptCard(rule, ruleset).by_level == RuleCard(rule, ruleset).by_level != usual
