"""The formats of `check` say the same thing, each as its readers specify."""

import json

import pytest
from support import besmc, write

NAME = "a, b%.besm"


@pytest.fixture
def check(tmp_path):
    sheet = "character: 月 100% ::error::x\nBody 4, Mind 4, Soul 4, Speed 2 (3 CP)\n"
    write(tmp_path, {"campaign.besm": "campaign: X\npoints: 13", NAME: sheet})
    return lambda form: besmc("check", ".", "--format", form, cwd=tmp_path).stdout


def test_json(check):
    first, second = json.loads(check("json"))["diagnostics"]
    assert (first["file"], first["line"], first["column"], first["severity"], first["code"]) == (
        NAME,
        1,
        1,
        "error",
        "over-budget",
    )
    assert first["notes"][0]["file"] == "campaign.besm"
    assert (second["line"], second["column"], second["severity"]) == (2, 34, "warning")


def test_github_escapes_users_text(check):
    error, warning, summary = check("github").splitlines()
    assert error.startswith(
        "::error file=a%2C b%25.besm,line=1,endLine=1,col=1,endColumn=28,title=over-budget::"
    )
    assert (
        "::月 100%25 ::error::x spends 14 of 13 points: 1 over%0Anote: the budget is set at campaign" in error
    )
    assert warning.startswith("::warning file=a%2C b%25.besm,line=2,")
    assert summary == "Checked 1 sheet in 2 files: 1 error, 1 warning"


def test_sarif(check):
    log = json.loads(check("sarif"))
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert [(each["ruleId"], each["level"]) for each in run["results"]] == [
        ("over-budget", "error"),
        ("typed-figure", "warning"),
    ]
    assert all(
        run["tool"]["driver"]["rules"][each["ruleIndex"]]["id"] == each["ruleId"] for each in run["results"]
    )
    assert run["results"][1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b%25.besm"},
        "region": {"startLine": 2, "startColumn": 34, "endLine": 2, "endColumn": 38},
    }
