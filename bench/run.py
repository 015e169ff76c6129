"""Times whole besmc processes beside bare programs and the nearest peer, and prints Markdown tables.

    python bench/run.py [--peer PATH_OF_MAKESHEETS] [--only single|batch|scale|commands|editor]

Every input is generated afresh. Programs that are compared take turns, and each figure is a median.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import editor
import generate

from besm_dsl import rulesets

BESMC = str(Path(sys.executable).with_name("besmc"))
BARE = "import lark, typer\n{imports}\ndef main(path: str) -> None:\n    {body}\ntyper.run(main)\n"
BARE_CHECK = BARE.format(imports="", body="pass")
BARE_BUILD = BARE.format(
    imports="from reportlab.pdfgen.canvas import Canvas",
    body="page = Canvas(path); page.showPage(); page.save()",
)
PEER_SHEET = """dungeonsheets_version = "0.19.0"
name = "{name}"
classes = ["Fighter"]
levels = [{level}]
race = "Human"
strength, dexterity, constitution, intelligence, wisdom, charisma = {scores}
weapons = ["longsword", "shortbow"]
personality_traits = "{words}"
"""
BATCH, PEER_BATCH = 500, 20
random = Random()


def run(command: list[str]) -> tuple[float, float]:
    """Give a process's wall time in seconds, and the peak MB of the largest of it and its workers."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def medians(commands: list[list[str]], rounds: int) -> list[float]:
    times = [[run(command)[0] for command in commands] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def saved(name: str, text: str) -> str:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def folder_of(rules: str, count: int) -> str:
    for number in range(count):
        saved(f"{rules}-{count}/{number}.besm", generate.sheet(rules, random))
    return f"{rules}-{count}"


def peer_sheet(name: str) -> str:
    scores = [random.randint(8, 17) for _ in range(6)]
    text = PEER_SHEET.format(
        name=generate.words(random, 2),
        level=random.randint(1, 9),
        scores=scores,
        words=generate.words(random, 20),
    )
    return saved(name, text)


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def single(peer: str | None) -> None:
    table(
        "One sheet", "`check`", "against bare", "`build`", "against bare", "against the peer", "First `build`"
    )
    others = [
        [sys.executable, saved("bare_check.py", BARE_CHECK), "x"],
        [sys.executable, saved("bare_build.py", BARE_BUILD), "x.pdf"],
    ]
    for rules in rulesets.names():
        sheet = saved(f"{rules}.besm", generate.sheet(rules, random))
        first = run(["env", f"XDG_CACHE_HOME={Path.cwd() / rules}", BESMC, "build", sheet])[0]
        check, build, bare_check, bare_build = medians(
            [[BESMC, "check", sheet], [BESMC, "build", sheet], *others], 21
        )
        theirs = medians([[peer, peer_sheet("fighter.py")]], 5)[0] if peer else None
        against_peer = f"{theirs / build:.1f} x as fast ({ms(theirs)})" if theirs else "-"
        row(
            rules,
            ms(check),
            f"{check / bare_check:.2f} x ({ms(bare_check)})",
            ms(build),
            f"{build / bare_build:.2f} x ({ms(bare_build)})",
            against_peer,
            ms(first),
        )


def batch(peer: str | None) -> None:
    table(f"`build`, {BATCH} sheets", "Time", "A sheet", "Against the peer's rate")
    sheets = [peer_sheet(f"peer/{number}.py") for number in range(PEER_BATCH)]
    theirs = medians([[peer, *sheets]], 1)[0] / PEER_BATCH if peer else None
    for rules in rulesets.names():
        each = medians([[BESMC, "build", folder_of(rules, BATCH)]], 3)[0] / BATCH
        row(
            rules,
            f"{each * BATCH:.1f} s",
            f"{each * 1000:.1f} ms",
            f"{theirs / each:.0f} x ({ms(theirs)} a sheet)" if theirs else "-",
        )


def scale(_: str | None) -> None:
    table("`check`", "1,000 sheets", "10,000 sheets", "Growth", "Largest process")
    for rules in rulesets.names():
        (few, _), (many, memory) = (
            run([BESMC, "check", folder_of(rules, count)]) for count in (1_000, 10_000)
        )
        row(rules, f"{few:.1f} s", f"{many:.1f} s", f"{many / few:.1f} x", f"{memory:.0f} MB")


def commands(_: str | None) -> None:
    def inputs(rules: str, size: int) -> dict[str, list[str]]:
        one, other = (
            saved(f"{rules}-{size}{name}.besm", generate.sheet(rules, random, size)) for name in "ab"
        )
        yaml = saved(f"{size}.yaml", generate.besm_tools_yaml(random, size))
        return {
            "check": [one],
            "build": [one],
            "fmt": [one],
            "show": [one, "--why"],
            "export": [one, "--format", "markdown"],
            "party": [folder_of(rules, 5 * size)],
            "roll": [one, "attack"],
            "duel": [one, other],
            "import": [yaml, "--rules", "besm2" if rules == "classic" else rules],
        }

    table("Slowest ruleset", "Usual input", "Ten times that")
    jobs = [(inputs(rules, 1), inputs(rules, 10)) for rules in rulesets.names()]
    for name in jobs[0][0]:
        times = [medians([[BESMC, name, *size[name]] for size in sizes], 5) for sizes in jobs]
        row(f"`{name}`", *(ms(max(column)) for column in zip(*times, strict=True)))


def editing(_: str | None) -> None:
    table("While writing", "Keystroke to diagnostics", "Save to new PDF")
    hero = (Path(__file__).parent.parent / "sheets" / "hero.besm").read_text("utf-8")
    for name, text in {
        "the hero": hero,
        **{rules: generate.sheet(rules, random) for rules in rulesets.names()},
    }.items():
        path = Path(saved("editing/sheet.besm", text)).resolve()
        row(name, f"{editor.keystroke(BESMC, path) * 1000:.1f} ms", ms(editor.save(BESMC, path)))


PARTS = {"single": single, "batch": batch, "scale": scale, "commands": commands, "editor": editing}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=os.path.abspath, help="the makesheets program of dungeonsheets 0.19")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    arguments = parser.parse_args()
    # Users' installs have compiled bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in arguments.only:
            PARTS[part](arguments.peer)
