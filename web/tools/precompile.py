"""Runs inside Pyodide. Uses the compiler once, then packs it with its caches and bytecode."""

import json
import marshal
import shutil
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

GENERATED = Path("/generated")
ARCHIVE = shutil.copy(GENERATED / "sources.zip", "/besmc.zip")
STANDARD_LIBRARY = next(entry for entry in sys.path if entry.endswith(".zip"))
sys.path.insert(0, ARCHIVE)


def use_everything() -> dict[str, bytes]:
    from besm_dsl import rulesets
    from besm_dsl.browser import api
    from besm_dsl.browser.resources import install

    def call(name: str, *arguments: object) -> dict:
        return json.loads(api.call(name, json.dumps(arguments)))["value"]

    resources = install(ARCHIVE, str(GENERATED / "fonts"))
    for edition in rulesets.names():
        wish = {
            "kind": "character",
            "name": "Trial",
            "edition": edition,
            "points": "",
            "genre": "",
            "items": [],
        }
        text = call("new_sheet", None, wish)["text"] + "\nSpede 2\ndefine attribute Luck { cost: 2 }"
        folder = {"path": "a.besm", "texts": {"a.besm": text}, "pictures": {}}
        call("look", folder, 0)
        call("pdf", folder, {"paper": None, "usual_paper": "a4", "gm": False, "large": False})
    call("paste", "Body 4, Mind 4, Soul 4", None, "")
    return resources.made


def pack(source: str, target: str, more: dict[str, bytes]) -> None:
    """What was not imported stays as source, which is smaller."""
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    with ZipFile(source) as old, ZipFile(GENERATED / target, "w") as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | more).items():
            if name.endswith(".py") and (f"{source}/{name}" in imported or name.startswith("besm_dsl/")):
                code = compile(data, f"{source}/{name}", "exec", dont_inherit=True)
                # The flag says that the source is not to be looked for.
                name, data = name + "c", MAGIC_NUMBER + b"\1\0\0\0" + bytes(8) + marshal.dumps(code)
            new.writestr(ZipInfo(name), data, ZIP_DEFLATED)


pack(ARCHIVE, "besmc.zip", use_everything())
pack(STANDARD_LIBRARY, "stdlib.zip", {})
