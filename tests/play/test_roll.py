"""besmc roll. Targets are worked out by hand from the rules, and chances by counting throws."""

import json
from fractions import Fraction
from random import Random

import pytest
from support import HERO, SHEETS, analysis_of, besmc, write

from besm_dsl.play.actor import CannotPlayError, actors_of, choose_actor
from besm_dsl.play.checks import Request, check_for
from besm_dsl.play.throws import throw

KAEDE = HERO.read_text("utf-8")
GUNNER = """
    npc: Gunner
    genre: space opera
    Body 6, Mind 3, Soul 6
    Own a Big Mecha 1 "Crab" { Weapon Attack 2 "Cannon" (accurate) }
    skills: Heavy Weapons 2 (gunnery), Unarmed Defense 1 (holds), Boating 1
"""
KNIGHT = """
    npc: Knight
    rules: besm4
    Body 7, Mind 3, Soul 5
    Attack Mastery 1, Combat Technique 1 (lightning reflexes)
    Skill Group 2 (Street), Skill Group 3 (Occupation "smith")
    Item "Sword" { Weapon 3 "Edge" (accurate) }
    Alternate Form 1 "Giant" { Augmented 2 "Body" }
"""


def actor_of(text, sheet=None):
    analysis = analysis_of(text)
    assert not analysis.has_errors
    return choose_actor(actors_of(analysis), sheet, "--sheet")


def thrown(text, name, sheet=None, target=None, seed=1, **request):
    actor = actor_of(text, sheet)
    return throw(actor.edition, check_for(actor, Request(name, **request)), target, Random(seed))


@pytest.mark.parametrize(
    ("text", "name", "asked", "target"),
    [
        (KAEDE, "body", {}, 7),
        (KAEDE, "attack", {}, 9),
        (KAEDE, "ACV", {}, 9),
        (KAEDE, "Defence", {}, 7),
        (KAEDE, "defense", {"modifier": 2}, 9),
        (KAEDE, "acrobatics", {"modifier": -3}, 7 + 2 - 3),
        (KAEDE, "Acrobatics", {"specialisation": "Tumbling"}, 7 + 2 + 1),
        (KAEDE, "Cooking", {"stat": "soul"}, 6 + 3),
        (KAEDE, "storm-palm", {}, 9),
        (KAEDE, "Unarmed", {}, 9 + 1),
        (KAEDE, "Unarmed", {"skill": "Unarmed Attack"}, 9 + 1),
        (KAEDE, "Unarmed", {"specialisation": "strikes"}, 9 + 1 + 1),
        (KAEDE, "attack", {"specialisation": "strikes"}, 9 + 1 + 1),
        (GUNNER, "Unarmed Defence", {}, 3 + 1),
        (GUNNER, "defence", {"skill": "unarmed defence", "specialisation": "holds"}, 3 + 1 + 1),
        (GUNNER, "Boating", {}, (6 + 3) // 2 + 1),
        (GUNNER, "Boating", {"stat": "Soul"}, 6 + 1),
        (GUNNER, "Cannon", {"sheet": "crab", "skill": "Heavy Weapons"}, 5 + 2 + 2),
    ],
)
def test_targets_where_low_is_good(text, name, asked, target):
    assert thrown(text, name, **asked).target == target


@pytest.mark.parametrize(
    ("name", "asked", "bonus"),
    [
        ("Soul", {}, 5),
        ("attack", {"modifier": 2}, 6 + 2),
        ("defence", {}, 5),
        ("Street", {"stat": "Mind"}, 3 + 2),
        ("Skill Group (Street)", {"stat": "Body"}, 7 + 2),
        ("smith", {"stat": "Body"}, 7 + 3),
        ("Mind", {"skill": "Street"}, 3 + 2),
        ("Street", {"sheet": "Giant", "stat": "Body"}, 9 + 2),
        ("Edge", {}, 6),
    ],
)
def test_bonuses_where_high_is_good(name, asked, bonus):
    result = thrown(KNIGHT, name, **asked)
    assert (result.bonus, result.target) == (bonus, 12)


def test_chances():
    assert thrown(KAEDE, "attack").chance == Fraction(30, 36)
    assert thrown(KAEDE, "Mind", modifier=-20).chance == Fraction(1, 36)
    assert thrown(KAEDE, "Mind", modifier=20).chance == Fraction(35, 36)
    assert thrown(KNIGHT, "Soul").chance == Fraction(21, 36)
    assert thrown(KNIGHT, "Soul", target=17).chance == Fraction(1, 36)
    # The best two of three dice make 12 in 16 throws of 216, and the worst two in 1.
    assert thrown(KNIGHT, "Edge", target=18).chance == Fraction(16, 216)
    assert thrown(KNIGHT, "Edge", target=18, edge=-2).chance == Fraction(1, 216)


def test_success_follows_the_dice():
    for seed in range(40):
        low, high = thrown(KAEDE, "Body", seed=seed), thrown(KNIGHT, "Edge", seed=seed, target=15)
        assert low.success == (sum(low.dice) <= 7)
        assert high.success == (sum(sorted(high.dice)[1:]) + 6 >= 15)


def test_initiative():
    one, edged = thrown(KAEDE, "initiative"), thrown(KNIGHT, "initiative")
    assert (len(one.dice), one.total, one.success) == (1, one.dice[0] + 11, None)
    assert (len(edged.dice), edged.total) == (3, sum(sorted(edged.dice)[1:]) + 6)


@pytest.mark.parametrize(
    ("text", "name", "asked", "message"),
    [
        (KAEDE, "Acrobatcs", {}, "did you mean Acrobatics"),
        (KAEDE, "atack", {}, "did you mean attack"),
        (KAEDE, "Health", {}, "no roll called Health"),
        (KAEDE, "Stealth", {}, "does not have the skill Stealth: without it, roll Body"),
        (KAEDE, "Cooking", {"specialisation": "sushi"}, "choose ramen"),
        (KAEDE, "defence", {"specialisation": "strikes"}, "no specialisation for Defence"),
        (KAEDE, "Cooking", {"stat": "Sol"}, "did you mean Soul"),
        (KAEDE, "Body", {"stat": "Soul"}, "--stat goes with a skill"),
        (KAEDE, "Body", {"target": 12}, "--modifier"),
        (KAEDE, "initiative", {"skill": "Cooking"}, "no skill adds"),
        (KNIGHT, "Street", {}, "add one, as in --stat"),
        (KNIGHT, "Skill Group", {}, "more than one"),
        (KAEDE, "Body", {"sheet": "Tsubami"}, "did you mean Tsubame"),
        ("mecha: Hulk\npoints: 20\nArmor 1", "attack", {}, "Hulk has no ACV"),
    ],
)
def test_refusals(text, name, asked, message):
    with pytest.raises(CannotPlayError, match=message):
        thrown(text, name, **asked)


def test_json_and_seed():
    arguments = ("roll", HERO, "attack", "--seed", "7", "--format", "json")
    first = besmc(*arguments).stdout
    data = json.loads(first)
    assert (data["target"], data["chance"], data["success"]) == (9, 0.8333, sum(data["dice"]) <= 9)
    assert besmc(*arguments).stdout == first


def test_text_shows_the_working():
    shown = besmc("roll", HERO, "acrobatics", "--specialization", "tumbling", "-m", "-2").stdout
    assert "8 or less, from Body 7 + Acrobatics 2 + tumbling 1 - modifier 2" in shown
    assert "72% (13 in 18)" in shown


def test_a_file_of_several_sheets_needs_one_named():
    result = besmc("roll", SHEETS / "npcs.besm", "Body")
    assert (result.returncode, result.stdout) == (2, "")
    assert "add --sheet with" in result.stderr


def test_a_sheet_with_errors_is_not_rolled(tmp_path):
    result = besmc("roll", write(tmp_path, {"a.besm": "npc: A\nBody 4"}) / "a.besm", "Body")
    assert (result.returncode, result.stdout) == (1, "")


FIGHTER = """
npc: A
rules: besm2
genre: martial arts
skill points: 99
Body 6, Mind 6, Soul 6
Weapon Attack 1 "Gun", Item of Power 3 "Rod" { Weapon Attack 3 "Gun" (accurate) }
Own a Big Mecha 1 "Tank" { Weapon Attack 2 "Cannon" }
skills: Unarmed Attack 3, Melee Attack 2 (sword), Melee Defense 1
"""


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (Request("unarmed", specialisation="sword"), "a roll takes one skill"),
        (Request("attack", skill="Melee Defense"), "only to rolls on DCV"),
        (Request("cannon"), 'add --sheet "Tank"'),
    ],
)
def test_rolls_that_would_mislead_are_refused(request_, words):
    with pytest.raises(CannotPlayError, match=words):
        check_for(actor_of(FIGHTER), request_)


def test_attacks_of_one_name_go_by_their_pools():
    assert [check_for(actor_of(FIGHTER), Request(name)).figure for name in ("gun", "gun (rod)")] == [6, 8]


def test_a_figure_for_one_case():
    actor = actor_of('npc: A\nrules: besm4\nBody 6, Mind 6, Soul 6, Ranged Defence 3 "all"')
    assert check_for(actor, Request("defence", situation="ranged")).figure == 6 + 3 * 2
