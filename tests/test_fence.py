"""No sheet reads a file outside its project, or shows that file's lines."""

import os

import pytest
from support import SHEETS, besmc, write

SHEET = "character: Mika\nBody 4, Mind 4, Soul 4\n"
PRIVATE = "PRIVATE words ("


@pytest.fixture
def game(tmp_path):
    write(
        tmp_path,
        {
            "outside/private.besm": PRIVATE,
            "game/campaign.besm": "campaign: X\npoints: 40",
            "game/.env": PRIVATE,
        },
    )
    (tmp_path / "outside/face.png").write_bytes((SHEETS / "magical-girl.png").read_bytes())
    return tmp_path / "game"


def assert_refused(game, code, *arguments):
    result = besmc("build", "--draft", *(arguments or ["."]), cwd=game)
    assert (result.returncode, f"error[{code}]" in result.stdout) == (1, True), result.stdout + result.stderr
    assert "PRIVATE" not in result.stdout + result.stderr
    assert not any(b"/Subtype /Image" in pdf.read_bytes() for pdf in game.rglob("*.pdf"))


@pytest.mark.parametrize(
    "line",
    [
        "use: ../outside/private.besm",
        "use: ..\\outside\\private.besm",
        "use: {outside}/private.besm",
        "use: link.besm",
        "use: .folder/private.besm",
        "use: .folder/../outside/private.besm",
        "use: ../outside/missing.besm",
        "use: .middle.besm",
        "portrait: ../outside/face.png",
        "portrait: .folder/face.png",
        "templates: T\ntemplate: T\nportrait: ../outside/face.png",
        'Own a Big Mecha 1 "M" {{ portrait: ../outside/face.png }}',
    ],
)
def test_each_route_out_is_closed(game, line):
    outside = game.parent / "outside"
    write(
        game,
        {"mika.besm": SHEET + line.format(outside=outside), ".middle.besm": "use: ../outside/private.besm"},
    )
    (game / "link.besm").symlink_to(outside / "private.besm")
    (game / ".folder").symlink_to(outside)
    assert_refused(game, "outside-project", "mika.besm")


@pytest.mark.parametrize(
    ("link", "target"), [("mika.besm", "private.besm"), ("players", "."), ("campaign.besm", "private.besm")]
)
def test_a_link_in_place_of_a_sheet_folder_or_campaign(game, link, target):
    (game / link).unlink(missing_ok=True)
    (game / link).symlink_to(game.parent / "outside" / target)
    assert_refused(game, "outside-project")
    assert_refused(game, "outside-project", ".", "--root", ".")


@pytest.mark.parametrize("name", [".env", ".disguised.besm"])
def test_use_reads_only_besm_files(game, name):
    write(game, {"mika.besm": f"{SHEET}use: {name}"})
    (game / ".disguised.besm").symlink_to(game / ".env")
    assert_refused(game, "bad-path")


def test_a_link_does_not_make_a_private_file_a_sheet(game):
    (game / "mika.besm").symlink_to(game / ".env")
    assert_refused(game, "bad-path")


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_refused_not_waited_for(game):
    write(game, {"mika.besm": f"{SHEET}use: .pipe.besm"})
    os.mkfifo(game / ".pipe.besm")
    assert_refused(game, "bad-path")


def test_a_link_does_not_move_an_npc_into_the_npc_folder(game):
    write(game, {"players/mika.besm": SHEET.replace("character", "npc")})
    (game / "npcs").symlink_to(game / "players")
    assert_refused(game, "misplaced-npc", "npcs/mika.besm")


def test_a_repository_inside_the_campaign_is_still_governed(game):
    write(game, {"mine/.git": "", "mine/mika.besm": f"{SHEET}points: 99"})
    assert_refused(game, "campaign-only")


@pytest.mark.parametrize(
    ("marker", "arguments", "status"), [("x", [], 1), (".git/HEAD", [], 0), ("x", ["--root", ".."], 0)]
)
def test_the_project_is_the_repository_or_the_named_root(tmp_path, marker, arguments, status):
    write(
        tmp_path,
        {marker: "", "lib/house.besm": "points: 40", "mine/mika.besm": f"{SHEET}use: ../lib/house.besm"},
    )
    assert besmc("check", "mika.besm", *arguments, cwd=tmp_path / "mine").returncode == status
