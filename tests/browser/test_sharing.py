"""Links and files, on their way out and in."""

import json
import random
import zlib
from base64 import b64decode, b64encode, urlsafe_b64encode
from io import BytesIO
from zipfile import ZipFile

import pytest
from support import zipped

AYA = "character: Aya\nBody 4, Mind 4, Soul 4\n"
FOLDER = {
    "campaign.besm": "# plot\ncampaign: Harbor\npoints: 40 # plot\nuse: more.besm\nsecret: plot\n",
    "more.besm": "define attribute Luck { # plot\n  cost: 2 # plot\n}\ntemplate: Elf\nMind 1\nsecret: plot\n",
    "npcs/boss.besm": "npc: plot\nBody 9, Mind 9, Soul 9\n",
    "players/other.besm": "character: plot\nBody 4, Mind 4, Soul 4\n",
}


def packed(data, version="1"):
    return f"{version}.{urlsafe_b64encode(zlib.compress(data)).decode().rstrip('=')}"


def unpacked(file, files):
    return file.call("unpack", {name: b64encode(data).decode() for name, data in files.items()})


def test_a_campaigns_link_holds_its_rules_and_nothing_private(file):
    link = file(FOLDER["campaign.besm"], FOLDER, "campaign.besm").link()
    texts = file.call("follow", link["fragment"])["texts"]
    assert {each["path"]: each["text"] for each in texts} == {
        "campaign.besm": "campaign: Harbor\npoints: 40\nuse: more.besm\n",
        "more.besm": "define attribute Luck {\n  cost: 2\n}\ntemplate: Elf\nMind 1\n",
    }
    assert link["left_out"] == "2 secrets and 4 comments"


@pytest.mark.parametrize(
    "private",
    [
        'secret: """\n  plot\n  plot\n"""',
        "SECRET: plot # plot",
        "concept: spy, secret: plot",
        "Speed 1 -- quick, secret: plot",
        "Own a Big Mecha 1 {\n  secret: plot\n  Armor 1 # plot\n}",
        "npc: plot\nBody 1, Mind 1, Soul 1\nnotes: plot",
        "portrait: plot.png",
    ],
)
def test_a_sheets_link_leaves_out_what_is_private_and_still_builds(file, private):
    link = file(f"points: 30\n{AYA}{private}\n").link()
    (sheet,) = file.call("follow", link["fragment"])["texts"]
    assert ("plot" in sheet["text"], sheet["summary"]["errors"], bool(link["left_out"])) == (False, 0, True)


@pytest.mark.parametrize("mistake", ["secert: plot", 'secret: """ plot', "npc plot\nBody 1 }"])
def test_no_link_is_made_where_a_mistake_might_hide_a_secret(file, mistake):
    with pytest.raises(ValueError, match="Mend line"):
        file(f"{AYA}{mistake}\n").link()


def test_a_used_file_gives_its_rules_and_none_of_its_sheets(file):
    more = "npc: plot\nBody 1\ndefine attribute Luck { cost: 2 }\nmecha: plot\nArmor 1\n"
    link = file(FOLDER["campaign.besm"], {"more.besm": more}, "campaign.besm").link()
    assert file.call("follow", link["fragment"])["texts"][1]["text"] == "define attribute Luck { cost: 2 }\n"


def test_an_npc_has_no_link(file):
    with pytest.raises(ValueError, match="never holds an NPC"):
        file(FOLDER["npcs/boss.besm"], FOLDER, "npcs/boss.besm").link()


def test_a_sheet_comes_first_and_needs_none_of_its_campaigns_files(file):
    sheet = file(AYA, FOLDER, "players/aya.besm")
    texts = file.call("follow", sheet.link()["fragment"])["texts"]
    assert [each["path"] for each in texts] == ["players/aya.besm", "campaign.besm", "more.besm"]
    assert sheet.own_files() == ["players/aya.besm"]


def test_a_link_of_format_1_keeps_opening(file):
    fragment = packed(json.dumps({"aya.besm": AYA}).encode())
    assert file.call("follow", fragment)["texts"][0]["text"] == AYA


@pytest.mark.parametrize(
    ("fragment", "reason"),
    [
        ("", "broken"),
        ("1.%%%é", "broken"),
        (packed(json.dumps({"a.besm": AYA}).encode())[:-6], "broken"),
        (packed(b"[" * 100_000), "broken"),
        (packed(b'{"../a.besm": ""}'), "broken"),
        (packed(b'{"a.besm": 1}'), "broken"),
        (packed(b"{}", "2"), "broken"),
        (packed(b'[{"a.besm": ""}, [{"a.besm": ["x", -1]}, {}, true]]', "2"), "broken"),
        (packed(b'[{"a.besm": ""}, [{}, {"x": 1}, true]]', "2"), "broken"),
        (packed(b"{}", "3"), "newer version"),
        (packed(b" " * 20_000_000), "more than a link may"),
        ("1." + "A" * 70_000, "more than a link may"),
    ],
    ids=range(12),
)
def test_a_bad_link_is_refused(file, fragment, reason):
    with pytest.raises(ValueError, match=reason):
        file.call("follow", fragment)


def test_too_much_for_a_link_is_refused_to_the_sender(file):
    with pytest.raises(ValueError, match="too long for a link"):
        file(f"{AYA}notes: {random.Random(1).randbytes(60_000).hex()}\n").link()


def test_a_sheet_is_saved_whole_with_only_what_it_needs(file):
    alone = file(f"{AYA}# mine\n").save({})
    assert (alone["name"], b64decode(alone["data"]).decode()) == ("aya.besm", f"{AYA}# mine\n")
    saved = file(AYA, FOLDER, "players/aya.besm").save({})
    archive = ZipFile(BytesIO(b64decode(saved["data"])))
    names = archive.namelist()
    assert not any(b"plot" in archive.read(name) for name in names)
    assert saved["name"] == "aya.zip"
    assert sorted(names) == ["besmc-origin.json", "campaign.besm", "more.besm", "players/aya.besm"]


def test_files_read_as_people_save_them(file):
    notepad = AYA.replace("\n", "\r\n").encode("utf-16")
    archive = zipped({"game/Aya.BESM": notepad, "game/a.png": b"?", "game/.git/x": b"", "game/a.pdf": b""})
    parcel = unpacked(file, {"game.zip": archive})
    assert [(each["path"], each["text"]) for each in parcel["texts"]] == [("Aya.BESM", AYA)]
    assert (list(parcel["pictures"]), len(parcel["notes"])) == (["a.png"], 1)


def test_a_portrait_that_comes_with_its_sheet_is_no_error(file):
    sheets = {f"{name}.besm": f"points: 30\n{AYA}portrait: {name}.png\n".encode() for name in "ab"}
    parcel = unpacked(file, {**sheets, "a.png": b"?"})
    assert [each["summary"]["errors"] for each in parcel["texts"]] == [0, 1]


def test_npcs_that_come_loose_with_their_campaign_are_filed_with_their_pictures(file):
    stats = "Body 4, Mind 4, Soul 4\n"
    loose = {
        "campaign.besm": "campaign: C\npoints: 30\n",
        "aya.besm": f"character: Aya\nportrait: a.png\n{stats}",
        "oni.besm": f"npc: Oni\nportrait: a.png\n{stats}",
        "raid.besm": "encounter: Raid\nfoes: Oni 2\n",
        "a.png": "?",
    }
    parcel = unpacked(file, {name: text.encode() for name, text in loose.items()})
    assert {each["path"]: each["summary"]["errors"] for each in parcel["texts"]} == dict.fromkeys(
        ("campaign.besm", "aya.besm", "npcs/oni.besm", "npcs/raid.besm"), 0
    )
    assert sorted(parcel["pictures"]) == ["a.png", "npcs/a.png"]


def test_stat_blocks_of_one_name_both_arrive(file):
    blocks = {"a.txt": b"Name: Aya\nBody 4, Mind 5, Soul 6\n", "a.md": b"Name: Rei\nBody 4, Mind 5, Soul 6\n"}
    assert [each["summary"]["name"] for each in unpacked(file, blocks)["texts"]] == ["Aya", "Rei"]


def test_a_text_file_is_read_as_a_stat_block(file):
    (sheet,) = unpacked(file, {"aya.txt": b"Name: Aya\nBody 4, Mind 5, Soul 6\n"})["texts"]
    assert (sheet["path"], sheet["summary"]["name"]) == ("aya.besm", "Aya")


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.besm", lambda: b"\xff\xfa", "not UTF-8"),
        ("a.besm", lambda: b" " * 1_000_001, "larger than the limit"),
        ("a.besm", lambda: b" " * 300_001, "300,000 characters"),
        ("a.zip", lambda: b"PK", "damaged"),
        ("a.zip", lambda: zipped({"a.besm": bytes(61_000_000)}), "holds more than"),
        ("a.png", lambda: b"", "no sheet there"),
        ("a.txt", lambda: b"a shopping list", "cannot be read"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(file, name, make, reason):
    with pytest.raises(ValueError, match=reason):
        unpacked(file, {name: make()})
