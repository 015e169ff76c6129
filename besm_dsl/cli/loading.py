"""Loads sheets for the commands that need sound ones, such as show and roll."""

from collections.abc import Sequence

import typer

from besm_dsl.cli import console
from besm_dsl.cli.batch import Outcome, Tally, unreadable
from besm_dsl.cli.inputs import NO_SHEET_ADVICE, Where, find_inputs
from besm_dsl.project.analysis import analyze
from besm_dsl.render.findings import findings_of
from besm_dsl.semantics.sheet import Sheet


def sound_sheets(paths: Sequence[str], where: Where) -> tuple[list[Sheet], Tally]:
    """Give the sheets of the files that have no errors, with problems printed to standard error.

    Ends the command if that leaves none. Otherwise the caller ends it with the tally's status.
    """
    inputs = find_inputs(paths)
    project, tally = where.project(), Tally(failed=inputs.failed)
    sheets: list[Sheet] = []
    for each in inputs.files:
        try:
            analysis = analyze(each.path, project)
        except OSError as error:
            tally.take(unreadable(each.path, error))
            continue
        tally.show(Outcome(findings_of(analysis.diagnostics)), err=True)
        if not analysis.has_errors:
            sheets += analysis.sheets
    if not sheets and tally.status() == console.CLEAN:
        console.stop(f"there is no character, npc or mecha in {', '.join(paths)}{NO_SHEET_ADVICE}")
    if not sheets:
        raise typer.Exit(tally.status())
    return sheets, tally
