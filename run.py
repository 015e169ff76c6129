"""Runs besmc, its tests or its linters from a clone, with nothing installed but Python.

    python3 run.py build sheets/hero.besm    any besmc command
    python3 run.py web [--out DIR]           builds the site and serves it, or only writes it; needs Node 20
    python3 run.py test                      the tests; more arguments go to pytest
    python3 run.py style                     ruff and mypy

What each needs is installed into .venv on first use, and again when pyproject.toml or the site's pins change.
"""

import subprocess
import sys
import venv
from pathlib import Path

CLONE = Path(__file__).resolve().parent
ENVIRONMENT = CLONE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PINS = "web/constraints.txt"
OLDEST_PYTHON = (3, 11)


def install(extras: str) -> None:
    wanted = (CLONE / "pyproject.toml").read_bytes() + (CLONE / PINS).read_bytes() + bytes(CLONE)
    receipt = ENVIRONMENT / f"installed{extras}"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT} ...", file=sys.stderr)
    if not any(ENVIRONMENT.glob("installed*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    options = ["--quiet", "--disable-pip-version-check", "--constraint", PINS]
    run(["pip", "install", *options, "--editable", f".{extras}"], CLONE)
    receipt.write_bytes(wanted)


def run(arguments: "list[str | Path]", folder: Path = Path()) -> None:
    """Run a module, or a script if it is given as a path."""
    if status := subprocess.call([PYTHON, *["-m"] * isinstance(arguments[0], str), *arguments], cwd=folder):
        sys.exit(status)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install("[test]")
        run(["pytest", "--numprocesses=auto", *arguments[1:]], CLONE)
    elif arguments == ["style"]:
        install("[lint]")
        for linter in (
            ["ruff", "check", "."],
            ["ruff", "format", "--check", "."],
            ["mypy", "--strict", "besm_dsl"],
        ):
            run(linter, CLONE)
    elif arguments[:1] == ["web"]:
        install("")
        run([CLONE / "web/tools/main.py", *arguments[1:]])
    else:
        install("")
        run(["besm_dsl", *arguments])


if __name__ == "__main__":
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("besmc needs Python 3.11 or later")
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
