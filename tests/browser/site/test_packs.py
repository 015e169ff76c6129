"""What the build packs: Python that can import all that it names, and cards that need no trial."""

import ast
import gzip
import json
import subprocess
from zipfile import ZipFile

import pytest
from support import REPOSITORY, analysis_of

from besm_dsl import rulesets
from besm_dsl.base import resources
from besm_dsl.browser.resources import ArchiveResources
from besm_dsl.ide.cards import KeptCard
from besm_dsl.project.built_in import built_in
from besm_dsl.reference.cards import RuleCard
from besm_dsl.rules.keys import ENTRY_KINDS
from besm_dsl.semantics.trial import Trial

# Runs a script from standard input in Pyodide, on the unpacked archives of a folder.
IN_PYODIDE = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";
const [, folder] = process.argv;
const python = await loadPyodide({ stdLibURL: `${folder}/stdlib.zip` });
for (const name of ["besmc", "printing"])
  python.FS.writeFile(`/${name}.zip`, readFileSync(`${folder}/${name}.zip`));
python.runPython(readFileSync("src/engine/boot.py", "utf8"));
python.runPython(readFileSync(0, "utf8"));
"""
IMPORT_EACH = """
import codecs, json
def failing(names, load):
    for name in names:
        try:
            load(name)
        except (ImportError, LookupError) as error:
            yield f"{name}: {error}"
failed = [*failing(%r, __import__), *failing(("cp437", "cp932", "gbk", "euc-kr", "utf-16"), codecs.lookup)]
add_printing()
print(json.dumps([*failed, *failing(%r, __import__)]))
"""


@pytest.fixture(scope="module")
def archives(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives")
    for pack in site.glob("assets/*.pack"):
        (folder / f"{pack.name.partition('-')[0]}.zip").write_bytes(gzip.decompress(pack.read_bytes()))
    return folder


def named_by(archive):
    """List besmc's modules in an archive, and all that they import, even on the way to an error."""
    names = set()
    for path in ZipFile(archive).namelist():
        name = path.removesuffix(".pyc").removesuffix("/__init__").replace("/", ".")
        if path.startswith("besm_dsl/") and path.endswith(".pyc"):
            source = REPOSITORY / path[:-1].removeprefix("besm_dsl/" * path.startswith("besm_dsl/grammar/"))
            nodes = list(ast.walk(ast.parse(source.read_text("utf-8"))))
            names |= {name, *(node.module for node in nodes if isinstance(node, ast.ImportFrom))}
            names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return names


def test_every_import_works_and_only_printing_needs_its_archive(archives):
    printing = named_by(archives / "printing.zip")
    # Only besm_dsl.load() uses the services of a computer with a disk.
    elsewhere = ("besm_dsl.render.pdf", "besm_dsl.host.services")
    core = {name for name in named_by(archives / "besmc.zip") if not name.startswith(elsewhere)}
    assert {"yaml", "zipfile", "besm_dsl.browser.api"} <= core and "reportlab.pdfbase" in printing
    done = subprocess.run(
        ["node", "--input-type=module", "--eval", IN_PYODIDE, archives.as_posix()],
        input=IMPORT_EACH % (sorted(core), sorted(printing)),
        cwd=REPOSITORY / "web",
        capture_output=True,
        text=True,
        check=False,
    )
    assert json.loads(done.stdout or "null") == [], done.stdout + done.stderr[-2000:]


def parts_of(card):
    return card.by_level, card.assumes, card.every_option


@pytest.fixture
def from_the_site(archives, monkeypatch):
    """Give a way to read a card from the site's cache, with no trial allowed."""
    provider = ArchiveResources(archives)
    provider.add(str(archives / "besmc.zip"))

    def read(rule, ruleset):
        with monkeypatch.context() as patch:
            patch.setattr(resources, "_provider", provider)
            patch.setattr(Trial, "_among", None)
            return parts_of(KeptCard(rule, ruleset))

    return read


@pytest.mark.parametrize("edition", rulesets.names())
def test_every_built_in_card_is_ready_and_true(from_the_site, edition):
    ruleset = built_in(edition)
    rules = (rule for kind in ENTRY_KINDS for rule in ruleset.all(kind) if not rule.is_priced_by_genre)
    places = list(ruleset.all("place"))
    pairs = ((rule, place) for rule in rules for place in places if ruleset.may_hold(place, rule))
    placed = {id(each): each for each in (ruleset.in_place(*pair) for pair in pairs)}.values()
    ready = [(rule, from_the_site(rule, ruleset)) for rule in placed]
    assert len(ready) > 50
    assert [rule.name for rule, kept in ready[::25] if kept != parts_of(RuleCard(rule, ruleset))] == []


def test_house_rules_that_do_not_touch_a_weapon_leave_its_card_ready(from_the_site):
    house = """
        define attribute Luck { cost: 2 }
        define derived Nerve = (mind + soul) * 2
        change derived Health = (body + soul) * 6
        change attribute Flight { cost: 2 }
        character: Aya
        rules: besm4
    """
    ruleset = analysis_of(house).environments[-1].ruleset
    weapon = ruleset.find("attribute", "weapon")
    assert ruleset.has_house_rules
    assert from_the_site(weapon, ruleset) == parts_of(RuleCard(weapon, ruleset))
