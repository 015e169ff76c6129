"""Each problem stands somewhere in the builder, in a player's words, with a button that mends it."""

import re

import pytest
from site_calls import File
from support import REPOSITORY

TOP = ["0"]
HEAD = "character: Aya\npoints: 20\ngenre: martial arts\nBody 4, Mind 4, Soul 4\n"
FOURTH = "character: Aya\nrules: besm4\npoints: 60\nBody 4, Mind 4, Soul 4\n"
CAMPAIGN = {"campaign.besm": "campaign: C\npoints: 40\nmax level: 3\nstat range: 3 to 5\nbanned: Appearance"}
PLAYER = "character: Aya\nBody 4, Mind 4, Soul 4\n"
SYNTAX = r"besmc|braces|parenthes|in quotes|[{}]|\"\"\"|\w: \w+ \d$|\[\[| -- |besm\d"


@pytest.mark.parametrize(
    ("text", "where", "button"),
    [
        (HEAD + "Speed 6, Appearance 4", "0", "Make the budget 22 points"),
        (HEAD + "Energy Power 1 { Flight 4 }", "0/energypower 1", "Raise Energy Power to 2"),
        (HEAD + "Speed 7", "0/speed 1", "Lower Speed to 6"),
        (HEAD + "Energy Power 1\nFlight 1", "0/flight 1", "Move it to Energy Power"),
        (
            HEAD + 'Personal Gear 1 { Major Item "a", Major Item "b" }',
            "0/personalgear 1",
            "Raise Personal Gear to 2",
        ),
        (HEAD + "Speed 1\nSpeed 2", "0/speed 2", "Remove Speed"),
        (HEAD + "skills: Acrobatics 6", "0", "Add Highly Skilled 1"),
        (HEAD + "color: plaid", "0:color", "Clear it"),
        (HEAD + "earned: lots", "0:earned", "Clear it"),
        ("character: Aya\npoints: 20\nBody 4", "0", "Start Mind and Soul at 4"),
        (PLAYER, "0", "Make the budget 35 points"),
        (FOURTH + 'Weapon 3 "Gun" (indirect)', "0/weapon 1", "Drop indirect"),
        (FOURTH + 'Weapon 1 "Gun" (range -3)', "0/weapon 1", "Raise Weapon to 4"),
        ("@" + PLAYER + "Appearance 1", "0/appearance 1", "Remove Appearance"),
        ("@" + PLAYER + "Speed 5", "0/speed 1", "Lower Speed to 3"),
        ("@" + PLAYER + "Speed 1 (GM price 0)", "0/speed 1", "Use the usual price"),
        ("@character: Aya\nBody 2, Mind 4, Soul 4", "0/body 1", "Raise Body to 3"),
    ],
)
def test_a_button_beside_it_mends_it(text, where, button):
    others = CAMPAIGN if text.startswith("@") else {}
    sheet = File(text.lstrip("@") + "\n", others)
    (problem,) = sheet.look(0)["problems"]
    spot = problem["spot"]
    assert ":".join(filter(None, ("/".join(spot["address"]), spot["field"]))) == where
    assert not re.search(SYNTAX, problem["fact"] + problem["advice"])
    assert File(sheet.mends(problem)[button]["text"], others).problems == []


def test_what_only_the_player_can_settle_leads_to_its_control():
    sheet = File("character: Aya\npoints: 9\nBody 4, Mind 4, Soul 4\nskills: Cooking 1\n")
    opened = {
        each["opens"] for problem in sheet.look(0)["problems"] for each in sheet.mends(problem).values()
    }
    assert {"genre", "defect"} <= opened


def test_the_rules_own_hints_name_no_syntax():
    for path in (REPOSITORY / "besm_dsl/rulesets").rglob("*.besm"):
        hints = re.findall(r'hint "([^"]*)"', path.read_text("utf-8"))
        assert [each for each in hints if re.search(r"braces|parenthes|quotes|colon|\s\(| -- ", each)] == []


def test_each_problem_is_offered_only_what_ends_that_problem():
    # 12 + 6 + 4 of 20 points, and 6 x 4 of 20 skill points.
    sheet = File(HEAD + "Speed 6, Appearance 4\nskills: Acrobatics 6")
    offered = {"skill" in each["fact"]: set(sheet.mends(each)) for each in sheet.look(0)["problems"]}
    assert offered == {True: {"Add Highly Skilled 1"}, False: {"Add a defect", "Make the budget 22 points"}}

    # Homing lowers the level that the weapon works at, so dropping it makes that problem worse.
    sheet = File(FOURTH + 'Weapon 6 "Wand" (homing)\nAlternate Form 1 "Star" { Tough 1 }')
    level, detail = sorted(sheet.look(0)["problems"], key=lambda each: "level" not in each["fact"])
    assert (set(sheet.mends(level)), set(sheet.mends(detail))) == ({"Lower Weapon to 5"}, {"Drop homing"})
    assert "level 5 → 6" in sheet.mends(detail)["Drop homing"]["effect"]


def test_a_question_about_a_secret_says_where_it_is_and_quotes_it():
    sheet = File(HEAD + 'background: """\nBorn on Luna.\nSecret: she is a clone\nLikes ramen.\n"""')
    (problem,) = sheet.questions()
    assert problem["advice"] == "Background: “Secret: she is a clone Likes ramen.”"
    assert {each["effect"] for each in problem["remedies"]} == {""}


@pytest.mark.parametrize(
    ("line", "wants", "advice"),
    [
        ('Weapon 3 "Gun" (flare)', "flare", "fill in the sense"),
        ('Weapon 3 "Gun" (drain)', "drain", "fill in Body, Mind or Soul"),
    ],
)
def test_a_missing_detail_names_its_box(line, wants, advice):
    (problem,) = File(f"{FOURTH}{line}\n").look(0)["problems"]
    assert (problem["wants"], problem["advice"]) == (wants, advice)


def test_a_mend_that_spends_points_says_so(file):
    sheet = file(FOURTH + 'Alternate Form 1 "Wolf" { Tough 6 }')
    (problem,) = (each for each in sheet.look(0)["problems"] if each["is_error"])
    assert sheet.mends(problem)["Raise Alternate Form to 2"]["effect"] == "spends 4 points"
