"""What `run.py web` builds from, and what it says when it cannot build."""

import json
import os
import re
import subprocess
import sys
from importlib import import_module, metadata

import pytest
from support import REPOSITORY

from besm_dsl.browser.resources import FONTS


@pytest.fixture
def tools(monkeypatch):
    """Give a way to import a module of the build."""
    monkeypatch.syspath_prepend(REPOSITORY / "web/tools")
    return import_module


def refusal(folder, **environment):
    command = [sys.executable, REPOSITORY / "web/tools/main.py", "--out", folder]
    done = subprocess.run(
        command, env={**os.environ, **environment}, capture_output=True, text=True, check=False
    )
    assert done.returncode == 1
    return done.stderr


def test_without_node_it_says_what_is_needed(tmp_path):
    assert "needs Node 20" in refusal(tmp_path, PATH=str(tmp_path))


def test_a_folder_of_other_files_is_not_written_over(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "left as it is" in refusal(tmp_path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("index.html", "mine")]


def test_every_npm_package_is_locked():
    wanted = json.loads((REPOSITORY / "web/package.json").read_text("utf-8"))
    locked = json.loads((REPOSITORY / "web/package-lock.json").read_text("utf-8"))["packages"]
    own = locked.pop("")
    assert [own[key] == wanted[key] for key in ("dependencies", "devDependencies")] == [True, True]
    assert [name for name, each in locked.items() if "integrity" not in each or "resolved" in each] == []


def test_every_python_package_in_the_site_is_pinned(tools):
    stage, providers = tools("stage"), metadata.packages_distributions()
    packages = {"PIL", *stage.PACKAGES, *FONTS} - {"besm_dsl", "besm_dsl.grammar"}
    pinned = re.findall(r"(?m)^(.+)==\d", (REPOSITORY / "web/constraints.txt").read_text("utf-8"))
    assert sorted(providers[each][0].lower().replace("_", "-") for each in packages) == pinned


def test_the_repository_names_no_registry():
    if not (REPOSITORY / ".git").exists():
        pytest.skip("this needs a clone")
    address = (
        r"registry\.[a-z]+\.(org|com)|pypi\.(org|python)|files\.pythonh|conda\.anac|index[-]url|registry ?="
    )
    found = subprocess.run(
        ["git", "grep", "-IinE", address], cwd=REPOSITORY, capture_output=True, check=False
    )
    assert (found.returncode, found.stdout) == (1, b"")


def test_the_standard_library_keeps_all_that_can_be_imported(tools):
    library = {
        "csv.py": b"def sniff():\n    import copy, os.path as p\n    import pdb",
        "copy.py": b"try: from json.decoder import x\nexcept ImportError: pass",
        "encodings/cp437.py": b"",
        **dict.fromkeys(("json/__init__.py", "json/decoder.py", "os.py", "pdb.py", "wave.py"), b""),
    }
    kept = tools("standard_library").reachable(library, [b"import csv"])
    assert set(library) - set(kept) == {"pdb.py", "wave.py"}
