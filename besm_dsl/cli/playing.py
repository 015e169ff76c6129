"""What roll and duel share: choosing who acts, and printing the result."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from besm_dsl.cli import console
from besm_dsl.cli.batch import Outcome, Tally, unreadable
from besm_dsl.cli.inputs import Where, find_inputs
from besm_dsl.play.actor import Actor, CannotPlayError, actors_of, choose_actor
from besm_dsl.project.analysis import analyze
from besm_dsl.render.findings import findings_of
from besm_dsl.render.reports import Painter, painter


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="For people, or for a program.")]
SheetOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which sheet of the file, or which mecha or form on it.")
]


class Table:
    """Loads the files of one command, and says each of their problems once."""

    def __init__(self, where: Where) -> None:
        self._project = where.project()
        self._tally = Tally()

    def actor(self, file: str, name: str | None, flag: str) -> Actor:
        """Ends the command if the file has errors, since any figure of it might then be wrong."""
        if Path(file).is_dir():
            console.stop(f"{file} is a folder: name one sheet's file")
        path = find_inputs([file]).files[0].path
        try:
            analysis = analyze(path, self._project)
        except OSError as error:
            self._tally.take(unreadable(path, error))
            raise typer.Exit(self._tally.status()) from None
        self._tally.show(Outcome(findings_of(analysis.diagnostics)), err=True)
        if analysis.has_errors:
            raise typer.Exit(self._tally.status())
        if not analysis.sheets:
            console.stop(f"there is no character, npc or mecha in {file}")
        return choose_actor(actors_of(analysis), name, flag)


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except CannotPlayError as refusal:
        console.stop(str(refusal))


def report(form: Format, data: object, lines: Callable[[Painter], Iterable[str]]) -> None:
    if form == Format.JSON:
        console.say(console.json_text(data), end="")
    else:
        console.say("\n".join(lines(painter(console.is_colored(sys.stdout)))))
