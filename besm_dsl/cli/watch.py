"""besmc build --watch: builds again whenever a sheet, or anything that it uses, changes."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import typer
from watchfiles import watch

from besm_dsl.base.refusal import Refusal
from besm_dsl.cli import console
from besm_dsl.cli.batch import Batch, InputFile, Job, attempt
from besm_dsl.host.disk import Stamp, has_changed, stamps_of
from besm_dsl.project.campaign import FILE_NAME

# An editor's save is several events within a few milliseconds.
_QUIET_MS = 10
# Some drives send no events, and a locked PDF sends none when it is freed.
_LOOK_ANYWAY_MS = 1000


def watch_and_build(first: Batch, plan: Callable[[Batch], Job], *, draft: bool) -> None:
    stamps: dict[InputFile, dict[Path, Stamp]] = {}  # of the files that each read
    failures: dict[InputFile, str | None] = {}  # a build that failed is tried again
    complain_once = cache(console.complain)

    def folders() -> set[Path]:
        holding = {path.parent for read in stamps.values() for path, stamp in read.items() if stamp}
        named = {first.project.absolute(Path(path)) for path in first.paths}
        return set(filter(os.path.isdir, holding | named)) or {Path.cwd()}

    def build_stale(batch: Batch) -> None:
        changed = {file for file in batch.files if file not in stamps or has_changed(stamps[file])}
        stale = [file for file in batch.files if file in changed or failures[file]]
        if not stale:
            return
        job, now = plan(batch), time.strftime("%H:%M:%S")
        for file in stale:
            source = batch.project.absolute(file.path)
            # Stamps are taken before reading, so that a save during the build is not missed.
            campaigns = (each / FILE_NAME for each in source.parents)
            known = stamps_of([source, *batch.zips, *campaigns, *stamps.get(file, ())])
            outcome = attempt(job, batch.project, file)
            if file in changed or outcome.failure != failures[file]:
                batch.show(outcome._replace(lines=[f"{now} {line}" for line in outcome.lines]))
            stamps[file], failures[file] = stamps_of(outcome.inputs) | known, outcome.failure
        if batch.errors and not draft:
            console.say(f"{now} {batch.problems}. The last good PDF is kept.")

    with suppress(KeyboardInterrupt):
        build_stale(first)
        console.say("Watching for changes. Press Ctrl-C to stop.")
        # Folders are watched, not files, since many editors save by putting a new file in place.
        while watched := folders():
            events = watch(
                *watched,
                watch_filter=None,
                recursive=False,
                step=_QUIET_MS,
                rust_timeout=_LOOK_ANYWAY_MS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            with suppress(FileNotFoundError, typer.Exit):
                for _ in events:
                    try:
                        build_stale(Batch(first.paths, first.project.reopened(), quietly=True))
                    except Refusal as refusal:
                        complain_once(str(refusal))
                    if folders() != watched:
                        break
