"""A secret in every place where text can stand, marked in every way, through every output."""

import json
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
from in_process import besmc_fixture  # noqa: F401
from pdf.printed import Printed
from support import analysis_of, write

from besm_dsl.base.source import Source
from besm_dsl.browser import api
from besm_dsl.ide.annotations import problems_of
from besm_dsl.ide.hover import hover_at
from besm_dsl.render.findings import findings_of
from besm_dsl.render.json_sheet import sheet_data
from besm_dsl.render.review_json import review_data
from besm_dsl.syntax import edit
from besm_dsl.syntax.format.formatter import format_text
from besm_dsl.syntax.redaction import without_secrets
from besm_dsl.view.review import compare
from besm_dsl.view.sheet import view_of

SECRET = "Xyzzy"
TOP = "character: Rei\npoints: 90\ngenre: cyberpunk\nBody 4, Mind 4, Soul 4\n"
# @ stands for the secret. Each place has an entry, Appearance, or a paragraph, Later, that it could take.
PLACES = [
    "@\nAppearance 1",
    "Speed 2, @\nAppearance 1",
    "Speed 2 -- @\nAppearance 1",
    "Speed 2 -- quick. @\nAppearance 1",
    "Speed 2 -- quick, @ # a comment\nAppearance 1",
    'Speed 2 -- """quick. @"""\nAppearance 1',
    "attributes: Speed 2 -- @\n            Appearance 1",
    "attributes:\n  - Speed 2 -- @\n  - Appearance 1",
    "@\n  Appearance 1",
    "@, Appearance 1",
    'Speed 2 "@", Appearance 1',
    'Speed 2 "quick, @", Appearance 1',
    'Speed 2 """quick. @""", Appearance 1',
    "Speed 2 (@), Appearance 1",
    "Appearance 1\ndefects: Phobia 1 (spiders; @)",
    "skills: Law 1 (tax, @)\nattributes: Appearance 1",
    "concept: @\nAppearance 1",
    "player: Sam, @\nAppearance 1",
    '"Blood type": O. @\nAppearance 1',
    "notes: A cook. @\nAppearance 1",
    "notes: A cook (@)\nAppearance 1",
    "earned: 2 CP -- the heist, @\nAppearance 1",
    'Own a Big Mecha 1 "M" { @ }\nAppearance 1',
    'Own a Big Mecha 1 "M" {\n  notes: Red. @\n  Armor 1\n}\nAppearance 1',
    'background: """\n  A cook.\n\n  @\n"""\nAppearance 1',
    'background: """\n  A cook. @\n\n  Later.\n"""\nAppearance 1',
    'background: """\n  @\n  Later.\n"""\nAppearance 1',
    'background: """@\n\n  Later.\n"""\nAppearance 1',
    'background:\n"""\n- a cook\n- @\n- Later\n"""\nAppearance 1',
    'Own a Big Mecha 1 "M" { Armor 1 } -- red, @\nAppearance 1',
    'Own a Big Mecha 1 "M" {\n  Armor 1\n} -- """\n  @\n\n  Later.\n"""\nAppearance 1',
    "templates: Elf\nAppearance 1\ntemplate: Elf\nSpeed 1 -- @",
    "Appearance 1\nnpc: Bob, @\nBody 4, Mind 4, Soul 4",
]
MARKS = [
    *("secret: %", "Secret:%", "SECRETS : %", "GM only: %", "**Secret:** %", "secret：%", "[[secret: %]]"),
    *("her secret: %", "Top-secret: %", "GM notes: %", "note to GM: %", "Secret identity: %", "secert: %"),
    *("DM: %", "(secret) %", "[GM only] %", "||%||", ">!%!<", "[spoiler]%[/spoiler]"),
]
KEYS = [
    '"GM secret": %',
    '"Secret identity": %',
    'gm notes: """\n  %\n"""',
    '"Real name (secret)": %',
    '"Secret": %',
    '"Hidden": %',
    '"Game master notes": %',
    '"Private": %',
    '"Don\'t tell the other players": %',
    "notes: Players must not know this: %",
    'notes: """\n  A cook.\n\n  --- GM EYES ONLY ---\n  %\n"""',
]
WORDS = ["she is %", "% did it", "%", "the % owes 20 coins", "it's % & co"]
CASES = [(place, mark) for place in PLACES for mark in MARKS] + [(PLACES[0], key) for key in KEYS]


def sheet_with(place, mark):
    words = Random(place + mark).choice(WORDS).replace("%", SECRET)
    return f"{TOP}{place.replace('@', mark.replace('%', words))}\n"


def site(call, texts, path, *arguments):
    return json.loads(
        api.call(call, json.dumps([{"path": path, "texts": texts, "pictures": {}}, *arguments]))
    )


def linked(texts, path):
    link = site("link", texts, path, {})
    return api.call("follow", json.dumps([link["value"]["fragment"]])) if "value" in link else link["refusal"]


def for_players(text):
    """Join all that the outputs would show to someone who is not the GM."""
    analysis = analysis_of(text)
    told = [(e.message, e.hint, [each.title for each in e.readings]) for e in problems_of(analysis)]
    sheets = [(view_of(each), sheet_data(each, gm=False)) for each in analysis.sheets]
    hovers = [hover_at(analysis, at) for at in range(len(TOP), len(text), 6)]
    review = review_data(compare({"a": analysis_of(TOP)}, {"a": analysis}), Path.as_posix)
    shown = without_secrets(Source(Path(), text)).text
    link = linked({"a.besm": text}, "a.besm")
    return str(
        [told, findings_of(analysis.diagnostics, analysis=analysis), sheets, hovers, review, shown, link]
    )


def data(text, *, gm):
    return str([sheet_data(each, gm=gm) for each in analysis_of(text).sheets])


def answered(text, titles, rounds=3):
    """Answer each question with the first of these that it offers."""
    for problem in analysis_of(text).diagnostics:
        if problem.code == "maybe-secret" and rounds:
            picked = next(each for title in titles for each in problem.readings if title in each.title)
            return answered(edit.apply(text, [picked.edit]), titles, rounds - 1)
    return text


def assert_hidden_and_kept(text):
    assert not analysis_of(text).has_errors, text
    for each in (text, format_text(text)):
        assert (SECRET in for_players(each), SECRET in data(each, gm=True)) == (False, True), each


@pytest.mark.parametrize(("place", "mark"), CASES)
def test_a_secret_is_kept_for_the_gm_or_asked_about(place, mark):
    text = sheet_with(place, mark)
    errors = [each for each in analysis_of(text).diagnostics if each.is_error]
    if not errors:
        assert_hidden_and_kept(text)
        assert all(word in data(text, gm=False) for word in ("Appearance", "Later") if word in place)
        return
    assert SECRET not in for_players(text)
    (question,) = (each for each in errors if each.code == "maybe-secret")
    assert len(question.readings) > 1
    assert (question.fix, question.answer("text"), question.answer("rule")) == (None, None, None)
    assert_hidden_and_kept(answered(text, ["End the secret", "Print the rest", "for the GM"]))


@pytest.mark.parametrize("place", [PLACES[n] for n in (2, 11, 14, 18, 19, 21, 25)])
@pytest.mark.parametrize("mark", MARKS[7:])
def test_words_that_are_no_secret_print_as_they_were_typed(place, mark):
    text = answered(f"{TOP}{place.replace('@', mark.replace('%', SECRET))}\n", ["Print it"])
    assert not analysis_of(text).has_errors, text
    assert mark.replace("%", SECRET) in data(text, gm=False)
    assert data(format_text(text), gm=False) == data(text, gm=False)


@pytest.mark.parametrize("seed", range(12))
def test_no_command_shows_a_secret(seed, besmc, capsys, tmp_path):
    place, mark = Random(seed).choice(CASES)
    # The slip gives --fix something to list, and the spaces give fmt something to show.
    text = sheet_with(place, mark).replace("Appearance 1", "Apearance  1" if seed % 2 else "Appearance  1")
    write(tmp_path, {"a.besm": text, "old.besm": TOP})
    commands = [f"check a.besm --format {form}" for form in ("text", "json", "sarif", "github")]
    commands += ["fmt --diff a.besm", "diff old.besm a.besm", "check --fix --reading text a.besm"]
    commands += ["check --fix --reading rule a.besm", "show a.besm", "export a.besm", "party a.besm"]
    printed = [besmc(*each.split())[1] for each in (*commands, "build a.besm")]
    printed += [each.text for each in map(Printed, map(Path.read_bytes, tmp_path.rglob("*.pdf")))]
    assert SECRET not in str(printed)
    assert SECRET in (tmp_path / "a.besm").read_text("utf-8")


CAMPAIGN = f"""campaign: Harbor
points: 30
earned: 2 CP -- the docks
earned: 1 CP for Rin -- {SECRET}
earned: 1 CP for Rin and Bo -- \"\"\"twice
  {SECRET}\"\"\"
approved: Speed 1 "fit for a king" (GM price 9) for Rin — {SECRET}
missed: "the docks" for Bo -- {SECRET}
earned: "3 SP for Kit -- kind"
"""
PLAYERS = {f"{name}.besm": f"character: {name}\nBody 4, Mind 4, Soul 4\n" for name in ("Rin", "Bo", "Kit")}
GAME = {"campaign.besm": CAMPAIGN, **PLAYERS}


@pytest.mark.parametrize(
    ("path", "reasons"), [("campaign.besm", 0), ("Kit.besm", 0), ("Bo.besm", 2), ("Rin.besm", 3)]
)
def test_a_private_reason_is_sent_only_to_those_that_it_is_for(path, reasons):
    sent = linked(GAME, path)
    assert (sent.count(SECRET), sent.count("1 CP for"), "2 CP -- the docks" in sent) == (reasons, 2, True)
    saved = ZipFile(BytesIO(b64decode(site("save", GAME, path, {}, {}, False)["value"]["data"])))
    # The campaign's own file is the GM's copy.
    assert saved.read("campaign.besm").decode().count(SECRET) == (4 if path == "campaign.besm" else reasons)


@pytest.mark.parametrize("line", ["1 CP for Rin - %", "1 CP for Rin (%)", "1 CP -- %, for Rin"])
def test_no_link_is_made_while_a_reason_may_be_private(line):
    campaign = f"campaign: Harbor\npoints: 30\nearned: {line.replace('%', SECRET)}\n"
    assert linked({**GAME, "campaign.besm": campaign}, "campaign.besm").startswith("Mend line 3")


def test_a_link_keeps_the_words_around_a_secret():
    sent = linked({"a.besm": f"{TOP}Speed 2, [[secret: {SECRET}]] Appearance 1\n"}, "a.besm")
    assert "Speed 2, Appearance 1" in sent


def test_a_private_reason_is_printed_only_for_its_player_and_the_gm(besmc, tmp_path):
    write(tmp_path / "new", GAME)
    write(tmp_path / "old", {**GAME, "campaign.besm": "campaign: Harbor\npoints: 30\n"})
    for command in ("show new/Rin.besm", "diff old new --gm", "diff old new --gm --format json"):
        assert SECRET in besmc(*command.split())[1]
    public = ["show new/Kit.besm", "export new/Kit.besm", "party new"]
    public += [f"diff {pair} --format {form}" for pair in ("old new", "new old") for form in ("text", "json")]
    printed = [besmc(*each.split())[1] for each in (*public, "build new/campaign.besm new/Kit.besm")]
    pages = [Printed(each.read_bytes()).text for each in tmp_path.rglob("*.pdf")]
    assert (len(pages), "+1 CP" in str(printed), SECRET in str([printed, pages])) == (3, True, False)


@pytest.mark.parametrize(
    "line",
    [
        "earned: 1 CP for Rinn -- %",
        "earned: 1 XP for Rin -- %",
        "earned: 1 CP for Rin -- % and 3 SP",
        "earned: 1 CP for Rin -- spy, 3 SP for % -- %",
        'earned: """1 CP for Rinn -- %"""',
        'earned: 1 CP for Rin -- """%',
        "earned: 1 CP for Rin--%, points: 40",
        "approved: Sped 1 for Rin -- %",
        "earnd: 1 CP for Rin -- %",
        *("earned: 1 CP for Rin - %", "earned: 1 CP for Rin (%)", "earned: 1 CP for Rin, she told %"),
        *("earned: 1 CP for Rin because of %", "earned: 1 CP for rin: %", "earned: 1 CP for Rin and Bo; %"),
        *("earned: 1 CP to Rin - %", "earned: 1 CP (%) for Rin", "earned: Rin 1 CP -- %"),
        "earned: Episode 3 - Rin 1 CP - %",
        *("earned: 1 CP for Rinn - %", "approved: Speed 1 for Rin - %"),
    ],
)
def test_no_message_quotes_a_private_reason(line):
    text = f"campaign: Harbor\npoints: 30\n{line.replace('%', SECRET)}\n"
    problems = analysis_of(text, PLAYERS, "campaign.besm").diagnostics
    assert problems
    assert SECRET not in str([findings_of(problems), [each.title for e in problems for each in e.readings]])


def test_an_unreadable_award_that_names_nobody_is_shown():
    problems = analysis_of("character: Rin\npoints: 30\nearned: Episode 3 - 2 CP\n").diagnostics
    assert "Episode 3 - 2 CP" in str(findings_of(problems))


@pytest.mark.parametrize("reason", [" - betrayed us", " (betrayed us)", ", betrayed us", ": betrayed us"])
def test_a_reason_without_its_dashes_stays_private_when_it_is_mended(reason):
    text = f"campaign: Harbor\npoints: 30\nearned: 1 CP for Rin{reason}\n"
    (question,) = analysis_of(text, PLAYERS, "campaign.besm").diagnostics
    assert edit.apply(text, [question.answer("rule")]).endswith("earned: 1 CP for Rin -- betrayed us\n")
