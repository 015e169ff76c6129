"""Each foe can be found and made, and is as dangerous as its rank says."""

from collections import Counter
from functools import cache
from random import Random
from statistics import mean

import pytest
from reference.test_concepts import make

from besm_dsl import rulesets
from besm_dsl.play.fight import Fight
from besm_dsl.play.fighter import Fighter
from besm_dsl.play.situations import NO_SWITCHES
from besm_dsl.play.tactics import moves_of
from besm_dsl.project.library import library
from besm_dsl.reference.concepts import items_for
from besm_dsl.reference.library import topic_of
from besm_dsl.reference.starters import Request

FOES = {item.name: item.summary.partition(".")[0] for item in library("besm4") if item.kind == "foe"}
HEROES = ("samurai", "gunslinger", "mage", "martial artist")
FIGHTS = 200

pytestmark = pytest.mark.parametrize("edition", rulesets.names())


@cache
def actors_of(concept, edition):
    made, analysis = make(concept, edition)
    assert (made.left_out, analysis.diagnostics) == ((), ()), concept
    return analysis.sheets[0].actors


def ranked(rank, edition):
    return [(name, actors_of(name, edition)) for name in FOES if FOES[name] == rank]


def party(edition):
    return [actors_of(each, edition)[0] for each in HEROES]


def chance(heroes, foes):
    """Play the fight as `duel` does, but fewer times, and give the heroes' share of the wins."""
    sides = [[Fighter(each, NO_SWITCHES) for each in side] for side in (heroes, foes)]
    moves = {each: moves_of(each, sides[1 - side], []) for side in (0, 1) for each in sides[side]}
    fight = Fight(sides, moves, Random(0).random)
    return mean(fight.play(200)[0] == 0 for _ in range(FIGHTS))


def alone(edition, foes):
    return mean(chance([hero], foes) for hero in party(edition))


def test_each_foe_has_a_rank_and_its_own_way_to_fight(edition):
    foes = [item for item in library(edition) if item.kind == "foe"]
    assert Counter(FOES[item.name] for item in foes) == {"Mook": 14, "Elite": 17, "Boss": 9}
    assert len({item.fields["notes"] for item in foes}) == 40
    assert len({frozenset(line.rule.key + line.label for line in item.lines) for item in foes}) == 40


def test_a_foe_is_found_by_its_name_and_its_first_word(edition):
    for item in (each for each in library(edition) if each.kind == "foe"):
        for words in (item.name, topic_of(item).words[0]):
            assert items_for(words, Request("A", edition)) == [item], words


def test_a_new_foe_says_how_it_fights(edition):
    assert "\nnotes: Never dodges" in make("zombie", edition)[0].text


def test_a_mook_falls_to_one_hero_but_six_are_a_threat(edition):
    for name, (foe, *_) in ranked("Mook", edition):
        assert alone(edition, [foe]) >= 0.85, name
        assert alone(edition, [foe] * 6) <= 0.8, name


def test_an_elite_is_a_match_for_one_hero_but_not_for_four(edition):
    for name, (foe, *_) in ranked("Elite", edition):
        assert 0.3 <= alone(edition, [foe]) <= 0.65, name
        assert chance(party(edition), [foe]) >= 0.85, name


def test_a_boss_takes_the_whole_party_and_its_second_form_is_worse(edition):
    for name, (foe, *others) in ranked("Boss", edition):
        (notes,) = (item.fields["notes"] for item in library(edition) if item.name == name)
        (form,) = (each for each in others if each.name in notes)
        first, second = (chance(party(edition), [each]) for each in (foe, form))
        assert alone(edition, [foe]) <= 0.25, name
        assert 0.45 <= first <= 0.9 and 0.05 <= second < first, name
