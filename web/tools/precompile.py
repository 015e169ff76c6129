"""Runs inside Pyodide, after boot.py. Uses the compiler once, then packs it with its caches and bytecode."""

import json
import pickle
import sys

from packing import files_in, pack

from besm_dsl import rulesets
from besm_dsl.base import resources
from besm_dsl.browser import api

PRINT_CHOICES = {"paper": None, "usual_paper": "a4", "gm": False, "large": False}


def call(name: str, *arguments: object) -> dict:
    return json.loads(api.call(name, json.dumps(arguments)))["value"]


def checked_sheet(edition: str) -> dict:
    wish = {
        "kind": "character",
        "name": "Trial",
        "edition": edition,
        "points": "",
        "genre": "",
        "count": "",
        "items": [],
    }
    text = call("new_sheet", None, wish)["text"] + "\nSpede 2\ndefine attribute Luck { cost: 2 }"
    folder = {"path": "a.besm", "texts": {"a.besm": text}, "pictures": {}}
    call("look", folder, 0)
    return folder


def pack_used(name: str, more: dict[str, bytes]) -> None:
    """Pack an archive with the caches made since the last one. A library's unused modules stay as source."""
    home, caches = f"/{name}.zip", resources.provider().caches
    files = files_in(home) | {path: pickle.dumps(cache) for path, cache in caches.items()} | more
    caches.clear()
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    unused = {each for each in files if f"{home}/{each}" not in imported and not each.startswith("besm_dsl/")}
    pack(f"/generated/{name}.pack", home, files, unused)


folders = [checked_sheet(edition) for edition in rulesets.names()]
call("paste", "Body 4, Mind 4, Soul 4", None, "")
pack_used("besmc", files_in("/generated/cards.zip"))

add_printing()  # noqa: F821
for folder in folders:
    call("pdf", folder, PRINT_CHOICES)
pack_used("printing", {})
