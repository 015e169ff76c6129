"""The marks of Play: how they follow their tracks, and how those of storage format 1 are moved."""

from in_process import site
from site_calls import File, cards_of

SHEET = """
character: Rei
rules: besm4
points: 300
Body 5, Mind 5, Soul 5, Mulligan 1
Item "Mail" { Armour 2, Weapon 1 "Spike" (ammo 2) }
Item "Kestrel" { Capacity 1, Armour 6, Weapon 3 "Gun" (ammo 1), Alternate Form 1 "Jet" { Flight 1 } }
Alternate Form 1 "Oni" { Tough 5 }
"""


def left(text, stored):
    """Give what the page shows of each track that has a mark."""
    return {
        (card["actor"] if card["stances"][1:] else card["name"], each["name"]): int(each["left"])
        for card in cards_of(text, site("marks", text, stored))
        for each in card["gauges"]
        if each["left"] != each["full"]
    }


def test_marks_of_format_1_reach_their_tracks():
    # Format 1 counted Rei, Mail, Kestrel, Jet and Oni, in that order.
    stored = {
        "0 Energy": 5,
        "0 Mulligan": 1,
        "1 Health": 4,
        "0 Spike shots": 2,
        "2 Health": 7,
        "0 Gun shots": 3,
    }
    shown = left(SHEET, stored | {"4 Health": 40})
    assert {name: each for (who, name), each in shown.items() if who == "Rei"} == {
        "Health": 30,
        "Energy": 45,
        "Mulligan uses": 1,
        "Mail’s Health": 6,
        "Spike shots": 1,
    }
    assert [shown["Oni", "Health"], shown["Jet", "Health"], shown["Kestrel", "Gun shots"]] == [60, 23, 3]


def test_each_of_several_extras_keeps_its_own_marks():
    text = "npc: Ann\nBody 4, Mind 4, Soul 4\nnpc: Guard\ncount: 3\nBody 4, Mind 4, Soul 4"
    assert left(text, {"0 Health": 1, "1 Health 2": 9}) == {("Ann", "Health"): 39, ("Guard 2", "Health"): 31}


def test_marks_stay_with_their_tracks_when_the_sheet_changes():
    marks = site("marks", SHEET, {"2 Health": 7, "9 Gone": 1})
    assert site("marks", SHEET, marks) == marks and marks["9 Gone"] == 1
    edits = [
        SHEET.replace('Item "Mail"', 'Item "Tank" { Capacity 1, Armour 1 }\nItem "Mail"'),
        SHEET.replace("character: Rei", "character: Rei Kurata"),
        SHEET + "npc: Cat\nBody 1, Mind 1, Soul 1",
    ]
    for text in edits:
        assert left(text, marks) == {("Kestrel", "Health"): 23, ("Jet", "Health"): 23}


def test_marks_follow_what_is_renamed_and_stay_off_what_takes_the_place_of_something_removed():
    renamed = SHEET.replace("Kestrel", "Osprey")
    tracks = {
        f"@{each['id']}" for card in cards_of(SHEET) for each in card["gauges"] if "kestrel" in each["id"]
    }
    fight = {"npcs/e.besm": 'encounter: E\nallies: Rei (in "Kestrel")\nfoes: Ogre'}
    moved = File(SHEET, fight).moved_marks(File(renamed, fight).folder)
    assert moved["ids"].items() > {e: e.replace("kestrel", "osprey") for e in tracks}.items() and tracks
    assert moved["texts"] == {"npcs/e.besm": fight["npcs/e.besm"].replace("Kestrel", "Osprey")}

    without = "\n".join(line for line in SHEET.split("\n") if "Kestrel" not in line)
    for before, after in ((SHEET, without), (without, renamed)):
        assert File(before).moved_marks(File(after).folder)["ids"] == {}
