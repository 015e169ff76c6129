"""The few ways in that tests use."""

import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from textwrap import dedent
from zipfile import ZIP_DEFLATED, ZipFile

from besm_dsl.host.services import open_project
from besm_dsl.project.analysis import analyze
from besm_dsl.project.files import normalised
from besm_dsl.render.json_sheet import sheet_data

REPOSITORY = Path(__file__).parent.parent
SHEETS = REPOSITORY / "sheets"
HERO = SHEETS / "hero.besm"
FOLDER = Path(os.path.abspath("/game"))


class MemoryFiles:
    def __init__(self, texts):
        self.texts = {FOLDER / name: dedent(text).encode() for name, text in texts.items()}

    def read(self, path, most):
        if path not in self.texts:
            raise FileNotFoundError(path)
        return self.texts[path][:most]

    def resolve(self, path):
        return normalised(path)

    def names_in(self, folder):
        return sorted({path.relative_to(folder).parts[0] for path in self.texts if folder in path.parents})


def analysis_of(text, others=None, name="sheet.besm", *, brief=False):
    """Compile text that is dedented first. `others` maps the paths of more files to their text."""
    return analyze(FOLDER / name, open_project(MemoryFiles({name: text, **(others or {})})), brief=brief)


def codes_of(text, others=None, name="sheet.besm"):
    return [diagnostic.code.value for diagnostic in analysis_of(text, others, name).diagnostics]


def sheet_of(text, others=None):
    """Give the first sheet of text that must have no errors."""
    analysis = analysis_of(text, others)
    assert not [(each.span.line, each.message) for each in analysis.diagnostics if each.is_error]
    return analysis.sheets[0]


def data_of(text, others=None):
    """Give that sheet as `export --format json` does."""
    return sheet_data(sheet_of(text, others), gm=False)


def named(entries, name):
    """Pick an entry of the JSON by its label or name."""
    return next(entry for entry in entries if name in (entry["label"], entry["name"]))


def besmc(*arguments, cwd=None, **environment):
    """Run the real command."""
    return subprocess.run(
        [sys.executable, "-m", "besm_dsl", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
        check=False,
    )


def zipped(files):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write(folder, files):
    """Write dedented files, by relative path, and give the folder."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")
    return folder
