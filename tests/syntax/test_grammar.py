"""The grammar file is the specification: Lark alone reads whole files by it, as besmc does."""

import re
from pathlib import Path
from random import Random

import generate
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lark import Lark, UnexpectedInput
from support import REPOSITORY, SHEETS
from typist import Typist

from besm_dsl import rulesets
from besm_dsl.base.names import match_key
from besm_dsl.base.source import Source
from besm_dsl.syntax import grammars, keys
from besm_dsl.syntax.ast import Range
from besm_dsl.syntax.grammars import ParseError
from besm_dsl.syntax.parser import parse, parse_strictly
from besm_dsl.syntax.recovery import parse_with_recovery
from besm_dsl.syntax.scanner import Scanner

GRAMMAR = Lark.open(str(REPOSITORY / "grammar/sheet.lark"), parser="lalr")
FILES = [*sorted(SHEETS.rglob("*.besm")), *sorted(rulesets.FOLDER.rglob("*.besm"))]


def statement_in(text):
    document = parse(Source(Path(), text))
    assert document.diagnostics == ()
    return document.statements[0]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_lark_alone_gives_the_tree_that_besmc_builds_on(path):
    scanner = Scanner(Source(path, path.read_text("utf-8")))
    assert GRAMMAR.parse(scanner.text) == scanner.parse("start")
    assert GRAMMAR.parse(path.read_text("utf-8").rstrip()).children


def test_lark_alone_accepts_and_refuses_what_besmc_does():
    outcomes = []
    for random in map(Random, range(300)):
        text = Typist(random).file()
        cut = random.randrange(len(text) + 1)
        scanner = Scanner(Source(Path(), text[:cut] + random.choice(["", "", *'"({}:2']) + text[cut:]))
        try:
            expected = GRAMMAR.parse(scanner.text)
        except UnexpectedInput:
            with pytest.raises(ParseError):
                scanner.parse("start")
            outcomes.append("refused")
        else:
            assert scanner.parse("start") == expected
            outcomes.append("accepted")
    assert min(map(outcomes.count, ("accepted", "refused"))) > 30


def test_terminals_are_listed_in_the_order_in_which_they_are_tried():
    text = (REPOSITORY / "grammar/sheet.lark").read_text("utf-8")
    priorities = [int(each) for each in re.findall(r"(?m)^\w+\.(\d+):", text)]
    assert priorities == sorted(set(priorities), reverse=True)
    assert max(priorities) == GRAMMAR.get_terminal("SPACE").priority


@pytest.mark.parametrize(
    "text",
    [
        *["Speed 1 2 3", 'Speed "a" "b"', "Speed 1 (a", "Item { Speed 1", "Speed 1 }", "{ Speed 1 }"],
        *[
            "Speed 1 -- a\n{ Flight 1 }",
            "points: lots",
            "points: 4, genre: x",
            "stat range: 2",
            "earned: 2",
            "2 Speed",
        ],
    ],
)
def test_lark_alone_refuses(text):
    with pytest.raises(UnexpectedInput):
        GRAMMAR.parse(text)


@pytest.mark.parametrize("name", grammars.STARTS)
def test_a_grammar_is_packed_to_the_same_bytes_each_time(name):
    assert grammars._packed(name) == grammars._packed(name)


@pytest.mark.parametrize("rules", rulesets.names())
def test_recovery_reads_a_sound_file_as_the_whole_parse_does(rules):
    texts = [generate.sheet(rules, Random(seed), 2) for seed in range(5)]
    for text in (*texts, *(path.read_text("utf-8") for path in SHEETS.rglob("*.besm"))):
        source = Source(Path(), text)
        assert parse_with_recovery(Scanner(source)) == parse_strictly(Scanner(source))


@pytest.mark.parametrize(
    ("item", "parts"),
    [
        ("hover", ("hover", None, "", "")),
        ("limited shots x2", ("limited shots", 2, "", "")),
        ("slow twice", ("slow", 2, "", "")),
        ("slow Six Times", ("slow", 6, "", "")),
        ("slow ſix times", ("slow ſix times", None, "", "")),
        ("Range-3", ("Range", 3, "-", "")),
        ("shots: 3", ("shots", 3, "", "")),
        ('partner 900 "Red, Two"', ("partner", 900, "", "Red, Two")),
        ("drain: soul +2", ("drain", 2, "+", "soul")),
        ('"Agent 47"', ("", None, "", "Agent 47")),
        ("8 points of doom", ("8 points of doom", None, "", "")),
        ("GM price: -2 CP", ("gm", -2)),
        ("3 pts/level", ("rate", 3)),
        ("2BP", ("cost", 2)),
        ("+3", ("bare", 3)),
    ],
)
def test_items(item, parts):
    assert statement_in(f"Speed 1 ({item})").items[0][2:] == parts


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("points: 40 CP,", 40),
        ('skill points: "30"', 30),
        ("stat range: 2-9", Range(2, 9)),
        ("stat points: at most 20", Range(None, 20)),
        ("points: lots", None),
    ],
)
def test_settings(line, value):
    assert statement_in(line).value == value


@pytest.mark.parametrize(
    ("line", "amounts", "names"),
    [
        ("earned: 2 CP, 3 SP and 1 point for A, B & C", (3, 3), ["A, B & C", "A", "B", "C"]),
        ('earned: """2 CP\n  for A"""', (2, 0), ["A", "A"]),
    ],
)
def test_awards(line, amounts, names):
    earned = statement_in(line).value
    assert (earned.points, earned.skill_points) == amounts
    assert [earned.recipient, *(each.text for each in earned.recipients)] == names


@pytest.mark.parametrize("entry", ["Nose for News", 'Nose for News 2 "for fun" (only for (a) day)'])
def test_an_approval_s_entry_may_hold_the_word_for(entry):
    approved = statement_in(f"approved: {entry} for Agent 47").value
    assert (approved.entry.text, approved.recipient) == (entry, "Agent 47")


@pytest.mark.parametrize("text", ["A, B; C", '"A", "B", "C",', '"""\n  A\n  B, C\n"""'])
def test_lists(text):
    assert [item.text for item in statement_in(f"banned: {text}").items] == ["A", "B", "C"]


# A secret is taken out before the grammar sees the text.
LEXED = [spec for spec in keys.FIELDS.values() if spec.key != "secret"]


def terminal_for(spec):
    by_form = {"amount": "AMOUNT_KEY", "range": "RANGE_KEY", "names": "LIST_KEY", "award": "AWARD_KEY"}
    by_form |= {"approval": "APPROVAL_KEY", "absence": "ABSENCE_KEY"}
    return by_form.get(spec.form, "KEY")


@pytest.mark.parametrize("spec", LEXED, ids=lambda spec: spec.key)
def test_the_grammar_has_each_key_under_its_form(spec):
    for spelling in (spec.key, *spec.also):
        token = next(GRAMMAR.parse_interactive(f"{spelling}: 2").iter_parse())
        assert (token.type, statement_in(f"{spelling}: 2").key) == (terminal_for(spec), spec.key)


@pytest.mark.parametrize("name", sorted(set(map(terminal_for, LEXED))))
@settings(database=None, derandomize=True, deadline=None, max_examples=200)
@given(data=st.data())
def test_the_grammar_has_no_other_key(name, data):
    pattern = re.compile(GRAMMAR.get_terminal(name).pattern.to_regexp(), re.ASCII)
    typed = data.draw(st.from_regex(pattern, fullmatch=True, alphabet=st.characters(codec="ascii")))
    assert terminal_for(keys.FIELDS[keys.SPELLINGS[match_key(typed)]]) == name
