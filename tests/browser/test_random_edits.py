"""Random edits in the builder, typed key by key, change only what they are aimed at."""

import re
from random import Random

import pytest
from nesting import character
from site_calls import File, rows_of, words_from

from besm_dsl import rulesets
from besm_dsl.base.source import Source
from besm_dsl.browser.folder import ROOT
from besm_dsl.syntax.ast import Broken, Entry, Field, Head
from besm_dsl.syntax.parser import parse

TOP = ["0"]
EDITS = 8


def things(text):
    """List what a file says, as sorted pairs of a name and all of its text. It must have no syntax error."""
    document = parse(Source(ROOT, text))
    assert [each.message for each in document.diagnostics if each.code != "maybe-secret"] == [], text

    def walk(statements):
        for each in statements:
            assert not isinstance(each, Broken), text
            secrets = [secret.text for secret in getattr(each, "secrets", ())]
            if isinstance(each, Entry):
                parts = (each.level and each.level.number, *(e and e.text for e in (each.label, each.note)))
                yield each.name, repr((parts, [item.text for item in each.items], secrets))
                yield from walk(each.body.statements if each.body else ())
            elif isinstance(each, Field | Head):
                yield (each.key, repr((each.text, secrets))) if isinstance(each, Field) else ("", each.name)

    return sorted([*walk(document.statements), *(("#", each.text) for each in document.comments)])


def changed_between(before, after):
    old, new = things(before), things(after)
    for each in [*old]:
        if each in new:
            old.remove(each)
            new.remove(each)
    return [name for name, _ in old], [name for name, _ in new]


def plain(words):
    """Leave out spaces, the marks of secrets, and what parts a list of specialisations."""
    return re.sub(r"[\s\u200b\]\\,;]", "", words)


def typed(sheet, address, change, words):
    try:
        return bool(sheet.click(address, **change, text=words))
    except ValueError as refusal:
        assert ("would spill" in str(refusal), bool(re.search(r'\||"""|\[\[', words))) == (True, True), (
            words,
            sheet.text,
        )
        return False


def boxes_of(sheet, row):
    """Give each box for words: its thing's name, the change that it makes, and a way to read it."""

    def field(key):
        return lambda: next(
            e["text"] for part in sheet.page["form"] for e in part["inputs"] if e["key"] == key
        )

    yield "", TOP, {"do": "name"}, lambda: sheet.page["name"]
    for key in ("concept", "background", "secret"):
        yield key, TOP, {"do": "field", "key": key}, field(key)
    for part in ("label", "note", "label", "note"):
        yield row["name"], row["address"], {"do": part}, lambda part=part: sheet.choices(row["address"])[part]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("edition", rulesets.names())
def test_only_the_edited_thing_changes(edition, seed):
    dice, sheet = Random(f"{edition} {seed}"), File(character(edition, seed) + "\n# the end\n")
    for _ in range(EDITS):
        rows = [row for part in sheet.page["group"]["parts"] for row in part["rows"]]
        rows = [
            e for e in rows_of({"stats": [], "parts": [{"rows": rows}]}) if e["address"] and e["level"] != 0
        ]
        if not rows:
            return
        row, before = dice.choice(rows), sheet.text
        address, action = row["address"], dice.choice(["type"] * 4 + ["move", "option", "step", "remove"])
        if action == "type":
            name, address, change, read = dice.choice([*boxes_of(sheet, row)])
            words = words_from(dice, has_lines=change.get("key") in ("background", "secret"))
            # The box is left and entered again at each key, so each edit meets the text of the last.
            for end in range(1, len(words) + 1):
                is_kept = typed(sheet, address, change, words[:end])
                assert all(
                    set(each) <= {name} and len(each) <= 1 for each in changed_between(before, sheet.text)
                )
            assert plain(read()) == plain(words) or not is_kept
        elif action == "move":
            into = dice.choice([address[:-1], *(each["address"] for each in sheet.homes(address))])
            others = [each["address"] for each in rows if each["address"][:-1] == into]
            moved = sheet.click(address, "move", into=into, before=dice.choice([None, *others]))
            assert changed_between(before, sheet.text) == ([], [])
            (now,) = (each for each in rows_of(sheet.page["group"]) if each["address"] == moved["address"])
            assert (now["name"], now["label"], len(now["address"])) == (
                row["name"],
                row["label"],
                len(into) + 1,
            )
        elif action == "remove":
            sheet.click(address, "remove")
            gone, come = changed_between(before, sheet.text)
            assert (row["name"] in gone, come, len(gone) == 1 or bool(row["contents"])) == (True, [], True)
        else:
            ticks = [each for each in sheet.choices(address)["ticks"] if not each["barred"]]
            if action == "option" and ticks:
                tick = dice.choice(ticks)
                times = dice.choice([0, *tick["counts"]])
                sheet.click(address, "option", name=tick["name"], nth=tick["nth"], times=times)
            elif row["level"]:
                sheet.click(address, "step", number=1)
            assert all(each in ([], [row["name"]]) for each in changed_between(before, sheet.text))
