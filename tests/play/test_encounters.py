"""Encounters: their language, what the commands make of them, and their edits on the site."""

import json
from contextlib import suppress
from io import BytesIO
from random import Random

import pdfplumber
import pytest
from site_calls import File, words_from
from support import analysis_of, besmc, sheet_of, write

from besm_dsl import rulesets
from besm_dsl.ide.completion import complete
from besm_dsl.project.cast import library_foes
from besm_dsl.syntax.format.formatter import format_text

STATS = "Body 4, Mind 4, Soul 4\n"
GAME = {
    "campaign.besm": "campaign: Night\nrules: besm4\npoints: 100\n",
    "hikari.besm": f"character: Hikari Amane\n{STATS}Wealth 1, Flight 1\n"
    'Alternate Form 2 "Heart" { Weapon 5 "Ray" }\n'
    f'Companion 3 "Mochi" {{ {STATS} }}\nsecret: a princess\n',
    "rei.besm": f'character: Rei\n{STATS}Item "Kestrel Mk-9" {{ Capacity 1, Armour 4, Weapon 6 "Gun" }}\n',
    "npcs/queen.besm": f"npc: Queen\n{STATS}secret: her mother\n"
    f"npc: Unit 01\ncount: 2\n{STATS}npc: Henry VIII\n{STATS}",
}
AMBUSH = """encounter: Ambush
allies:
  Hikari Amane (as "Heart")
  Rei (in "Kestrel Mk-9")
  Mochi
foes:
  Goblin 6, Ogre
  Queen (from round 3) -- drops through the skylight
secret: a trap
"""
PATH = "npcs/fight.besm"


def analysed(text, others=GAME):
    return analysis_of(text, others, PATH)


def members(text, others=GAME):
    analysis = analysed(text, others)
    assert [each.message for each in analysis.diagnostics] == []
    return [
        (e.side, e.name, e.copies, e.stance and e.stance.name, e.from_round)
        for e in analysis.encounter.members
    ]


def test_each_name_is_a_sheet_or_a_companion_or_else_a_foe_of_the_library():
    assert members(AMBUSH) == [
        (0, "Hikari Amane", 1, "Heart", 1),
        (0, "Rei", 1, "Kestrel Mk-9", 1),
        (0, "Mochi", 1, None, 1),
        (1, "Goblin", 6, None, 1),
        (1, "Ogre", 1, None, 1),
        (1, "Queen", 1, None, 3),
    ]
    own = analysed(
        "encounter: A\nfoes: Goblin", GAME | {"npcs/g.besm": "npc: Goblin\nBody 9, Mind 1, Soul 1"}
    )
    assert own.encounter.members[-1].role.body.stats["Body"].value == 9


def test_with_no_allies_all_the_players_come_with_their_companions():
    found = members('encounter: A\nFoes: "Unit 01", Henry VIII, "Unit 01" 3 (from round 2), Rei')
    assert [each[:3] for each in found] == [
        *((0, "Hikari Amane", 1), (0, "Mochi", 1)),
        *((1, "Unit 01", 2), (1, "Henry VIII", 1), (1, "Unit 01", 3), (1, "Rei", 1)),
    ]


def test_with_no_campaign_it_takes_the_sheets_around_it_and_their_edition():
    others = {"aya.besm": f"character: Aya\nrules: besm2\npoints: 12\n{STATS}"}
    assert (
        analysed("encounter: A\nfoes: Wolf 2", others).encounter.members[1].role.body.edition.name == "besm2"
    )


@pytest.mark.parametrize(
    ("lines", "code", "words"),
    [
        ("foes: Gobln 2", "unknown-name", "did you mean Goblin?"),
        ("foes: Goblins 2", "unknown-name", "did you mean Goblin?"),
        ("allies: Hikari\nfoes: Ogre", "unknown-name", "did you mean Hikari Amane?"),
        ("allies: Heart\nfoes: Ogre", "unknown-name", 'Hikari Amane (as "Heart")'),
        ('allies: Rei (as "Kestrl Mk-9")\nfoes: Ogre', "unknown-name", 'did you mean in "Kestrel Mk-9"?'),
        ("foes: Unit 01", "unknown-name", 'write "Unit 01"'),
        ("foes: Wolves 2", "unknown-name", "did you mean Wolf?"),
        ("foes: Goblin x3", "bad-level", "write Goblin 3"),
        ("foes: Ogre #2", "swallowed-text", "not read as a count"),
        ("foes: Ogre (from round 2) -- x3", "swallowed-text", "not read as a count"),
        ("foes:\n  Wolf\n  2 Ogres", "syntax", "Goblin 6 (from round 2)"),
        ("PCs: Rei\nfoes: Ogre", "unknown-field", "did you mean allies?"),
        ("foes: Ogre 0", "bad-level", "from 1 to 40"),
        ("allies: Rei 2\nfoes: Ogre", "bad-level", "only one of Rei"),
        ("allies: Rei\nfoes: Rei", "duplicate", "Rei is given twice"),
        ("foes: Ogre (asleep)", "unknown-option", "no option asleep"),
        ("foes: Ogre (from round 2, from round 3)", "duplicate", "given twice"),
        ('foes: Ogre "Grug"', "bad-option", "cannot take this"),
        ("foes: Ogre { Tough 2 }", "bad-option", "cannot take this"),
        ("foes: Ogre -- big, Wolf 2", "swallowed-text", "Wolf is part of this note"),
        ("Ogre\nWolf", "wrong-section", "on neither side"),
        ("enemies:\n  Ogre", "unknown-field", "did you mean foes?"),
        ("points: 40\nfoes: Ogre", "unknown-field", "no field called points"),
        ("rules: besm2\nfoes: Ogre", "campaign-only", "rules: besm4"),
        ("foes: Goblin 30, Wolf 8", "past-limit", "more than 40 fighters"),
        ("foes: Ogre\nencounter: B\nfoes: Wolf", "duplicate", "a file of its own"),
        ("foes:", "no-foes", "no foes"),
    ],
)
def test_one_mistake_gives_one_message(lines, code, words):
    (problem,) = analysed(f"encounter: A\n{lines}\n").diagnostics
    assert (problem.code, words in f"{problem.message} {problem.hint}") == (code, True), problem


def test_a_name_with_a_digit_that_could_be_a_count_is_a_question():
    (problem,) = analysed(
        "encounter: A\nfoes: Ogre 2", GAME | {"npcs/o.besm": f"npc: Ogre 2\n{STATS}"}
    ).diagnostics
    assert [each.edit.text for each in problem.readings] == ['"Ogre 2"', '"Ogre" 2']


def test_it_is_kept_where_npcs_are_and_rests_on_sound_sheets():
    assert [e.code for e in analysis_of(AMBUSH, GAME, "fight.besm").diagnostics] == ["misplaced-npc"]
    broken = analysed(AMBUSH, GAME | {"rei.besm": GAME["rei.besm"] + "Flihgt 2"})
    assert [(e.code, e.span.text) for e in broken.diagnostics] == [("broken-sheet", "Rei")]


def test_a_sheet_may_still_have_a_house_rule_called_allies():
    text = f"define attribute Allies {{ cost: 1 }}\ncharacter: A\npoints: 14\n{STATS}Allies: Guild 2"
    assert sheet_of(text).block.points.spent.value == 14


@pytest.mark.parametrize("edition", rulesets.names())
def test_every_foe_of_the_library_can_be_named(edition):
    names = [each.name for each in library_foes(edition).values()]
    found = members(f"encounter: A\nrules: {edition}\nallies:\nfoes: {', '.join(names)}", {})
    assert [each[1] for each in found] == names


def test_it_is_formatted_and_completed():
    messy = (
        'Encounter :Ambush\nAllies:\nRei(in "Kestrel Mk-9")\nfoes :\n     "Unit  01"   2,Ogre--big # why\n'
    )
    tidy = 'encounter: Ambush\nallies:\n  Rei (in "Kestrel Mk-9")\nfoes:\n  "Unit  01" 2, Ogre -- big # why\n'
    assert (format_text(messy).replace("  #", " #"), format_text(AMBUSH)) == (tidy, AMBUSH)

    def offers(text):
        return {each.name for each in complete(analysed(text), len(text)).offers}

    assert offers("encounter: A\nfoes:\n  O") >= {"Ogre", "Queen", '"Unit 01"', "Mochi", "Rei", "allies:"}
    assert offers("encounter: A\nallies:\n  Rei (") == {'in "Kestrel Mk-9"', "from round"}


@pytest.fixture
def game(tmp_path):
    return write(tmp_path, GAME | {PATH: AMBUSH})


def test_duel_leads_with_what_a_gm_asks_and_leaves_out_only_what_could_matter(game):
    lines = besmc("duel", PATH, cwd=game).stdout.splitlines()
    assert lines[0].startswith("Ambush: ") and lines[1].startswith("The allies win") and "rounds" in lines[2]
    left_out = " ".join(each for each in lines if "Left out" in each)
    assert ("Flight" in left_out, "Wealth" in left_out, "Features" in left_out) == (True, False, False)
    assert "no encounter: name the other side too" in besmc("duel", "rei.besm", cwd=game).stderr


def test_unless_told_otherwise_everyone_fights_as_their_strongest(game):
    def fighters(*arguments):
        data = json.loads(besmc("duel", *arguments, "--format", "json", cwd=game).stdout)
        return [(each["name"], each["attack"]) for each in data["fighters"]]

    assert fighters("hikari.besm", "rei.besm") == [
        ("Heart", "Ray"),
        ("Mochi", "Unarmed"),
        ("Kestrel Mk-9", "Gun"),
    ]
    assert fighters("hikari.besm", "rei.besm", "--sheet-b", "Rei")[-1] == ("Rei", "Unarmed")


def test_one_who_comes_later_keeps_the_fight_going_until_then(tmp_path):
    # The first never misses, goes first, and fells one with each blow.
    ace = f'npc: Ace\nrules: besm4\n{STATS}Attack Mastery 16, Defence Mastery 16, Weapon 9 "Axe"\n'
    write(tmp_path, {"a.besm": f"encounter: A\nallies: Ace\nfoes: Goblin, Goblin 2 (from round 5)\n{ace}"})
    data = json.loads(besmc("duel", "a.besm", "--format", "json", cwd=tmp_path).stdout)
    assert (data["wins"], data["rounds"], data["difficulty"]) == ([1, 0], 6, "easy")
    assert [(e["name"], e["falls"]) for e in data["fighters"][1:]] == [(f"Goblin {n}", 1) for n in (1, 2, 3)]


@pytest.mark.parametrize("gm", [[], ["--gm"]])
def test_a_usual_fight_is_one_page_and_its_secrets_need_the_gm(game, gm):
    assert besmc("build", PATH, "-o", "a.pdf", *gm, cwd=game).returncode == 0
    with pdfplumber.open(BytesIO((game / "a.pdf").read_bytes())) as pdf:
        (page,) = pdf.pages
        words = page.extract_text()
    assert all(
        each in words for each in ("Order", "Goblin ×6", "from round 3; drops through", "Kestrel Mk-9")
    )
    assert [each in words for each in ("a trap", "her mother", "a princess")] == [bool(gm), bool(gm), False]


def test_a_draft_quotes_no_line_that_may_be_the_rest_of_a_secret(game):
    write(game, {PATH: AMBUSH + "The mayor did it\n"})
    assert besmc("build", PATH, "-o", "a.pdf", "--draft", cwd=game).returncode == 1
    with pdfplumber.open(BytesIO((game / "a.pdf").read_bytes())) as pdf:
        assert [each in pdf.pages[0].extract_text() for each in ("Line 10", "mayor")] == [True, False]


def recast(file, do, line, text=""):
    file.folder["texts"][PATH] = file.recast({"do": do, "line": line, "text": text})["text"]


def test_an_encounter_is_made_by_tapping():
    file = File(File.call("new_encounter", "Alley")["text"], GAME, PATH)
    for name in ("Wolf", '"Unit 01"', "Wolf"):
        recast(file, "add", 1, name)
    assert [each["name"] for each in file.lineup()] == ["Hikari Amane", "Mochi", "Rei", "Wolf", "Unit 01"]
    for change in (
        ("step", 4, "-1"),
        ("delay", 4, "2"),
        ("remove", 1),
        ("as", 0, 'as "Heart"'),
        ("note", 2, "hungry"),
    ):
        recast(file, *change)
    assert file.text == (
        'encounter: Alley\nallies:\n  Hikari Amane (as "Heart")\n  Rei\n'
        'foes:\n  Wolf 2 -- hungry\n  "Unit 01" 1 (from round 3)\n'
    )
    while not (estimate := file.size())["is_final"]:
        assert estimate["difficulty"]
    with pytest.raises(ValueError, match="never holds an encounter"):
        file.link()


@pytest.mark.parametrize("seed", range(30))
def test_any_name_can_be_put_in_an_encounter_and_follows_a_rename(seed):
    dice = Random(seed)
    npc = File(f"npc: Old\n{STATS}", GAME | {PATH: "encounter: A\nfoes: Old 2\n"}, "npcs/new.besm")
    name = dice.choice(
        ["R2-D2", "Define", "Skills", "Pope Pius X", "Foes", "a, b (c)", "Secret Agent", "魎呼", "7"]
    )
    npc.click(["0"], "name", text=name + dice.choice(["", " Jr.", ' "Ace"', " -- 2"]))
    file = File(npc.renamed("Old")[PATH], npc.folder["texts"], PATH)
    recast(
        file,
        "add",
        0,
        next(each["text"] for each in file.recruits() if each["name"] == npc.summary()["name"]),
    )
    assert file.problems == []
    with suppress(ValueError):
        recast(file, "note", 4, words_from(dice))
    assert [(e["name"], e["copies"]) for e in file.lineup()[3:]] == [
        (npc.summary()["name"], n) for n in (1, 2)
    ]


def test_an_encounter_cut_short_anywhere_can_still_be_edited_and_run():
    for end in range(len("encounter:"), len(AMBUSH), 5):
        file = File(AMBUSH[:end], GAME, PATH)
        look = file.look(0)
        assert look["page"]["kind"] == "encounter" and file.complete(end, False)["end"] <= end
        assert (file.tip(end - 1) or {"end": 0})["end"] <= end
        assert all(each["title"] for problem in look["problems"] for each in file.mends(problem).values())
        assert len(file.lineup()) >= len(file.table({}, "")["turns"]) and file.size()["lines"]
