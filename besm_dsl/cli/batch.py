"""Finds the files that a command names, runs a job on each, and tallies what is found in them."""

import os
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import typer

from besm_dsl.base.diagnostics import Code
from besm_dsl.base.numbers import counted
from besm_dsl.base.refusal import Refusal
from besm_dsl.cli import console
from besm_dsl.host import services
from besm_dsl.host.archives import Mounted, zip_holding
from besm_dsl.project.analysis import Analysis, analyze
from besm_dsl.project.files import SUFFIX, proper_name, search
from besm_dsl.project.project import Project
from besm_dsl.render.findings import Finding, Place

# Starting a worker costs about as much as checking this many sheets.
_WORTH_A_WORKER = 12
_LARGEST_CHUNK = 20


class InputFile(NamedTuple):
    path: Path
    folder: Path  # what was searched to find it, or its own folder if it was named
    is_named: bool  # on the command line, and not only found in a folder


class Outcome(NamedTuple):
    """What became of one file."""

    findings: Sequence[Finding] = ()
    lines: Sequence[str] = ()  # what to print on success, such as each sheet's points
    sheets: int = 0
    failure: str | None = None  # why the job could not be done at all
    inputs: Iterable[Path] = ()  # the files that were read, where the command must not write over one
    data: Any = None  # what else the command asked for, such as each sheet's JSON


Job = Callable[[Project, InputFile], Outcome]


def attempt(job: Job, project: Project, file: InputFile) -> Outcome:
    """Run a job, so that one bad file never stops the others."""
    try:
        return job(project, file)
    except OSError as error:
        return Outcome(failure=f"cannot read {console.shown_path(file.path)}: {error.strerror}")
    except Refusal as refusal:
        return Outcome(failure=str(refusal))


class Batch:
    """The files that some paths lead to. Ends the command if there are none."""

    def __init__(self, paths: Sequence[str], project: Project, *, quietly: bool = False) -> None:
        self.paths, self.project, self._quietly = paths, project, quietly
        self.failed = self._has_encounter = False
        self.sheets = self.errors = self.warnings = 0
        self.findings: dict[tuple[Place, str, str], Finding] = {}
        found: dict[Path, InputFile] = {}
        named = set(map(Path, paths))
        self.zips = frozenset(map(project.resolve, filter(None, map(zip_holding, named))))
        if self.zips:
            project.files = Mounted(project.files, self.zips)
        for typed in paths:
            for path in self._files_at(typed):
                folder = path.parent if path == Path(typed) else Path(typed)
                found.setdefault(project.absolute(path), InputFile(path, folder, path in named))
        if not found:
            raise typer.Exit(console.COULD_NOT_RUN)
        self.files, self.inputs = list(found.values()), {*found, *self.zips}
        self.is_one_file = len(paths) == 1 and self.files[0].is_named

    def _files_at(self, typed: str) -> list[Path]:
        if not os.path.lexists(typed) and not zip_holding(Path(typed)):
            guess = f": did you mean {typed}{SUFFIX}?" if os.path.isfile(typed + SUFFIX) else ""
            self._fail(f"there is no file or folder {typed}{guess}")
            return []
        try:
            if not is_folder(typed, self.project):
                return [Path(typed)]
        except (Refusal, OSError) as error:
            self._fail(f"cannot read {typed}: {error.strerror}" if isinstance(error, OSError) else str(error))
            return []
        files = []
        for path in search(Path(typed), self._names_in, self.project.files.resolve):
            if name := proper_name(path):
                self._fail(f"{path} is not read, as its name does not end in {SUFFIX}: rename it to {name}")
            else:
                files.append(path)
        if not files:
            self._fail(f"there is no {SUFFIX} file in {typed}")
        return files

    def _names_in(self, path: Path) -> list[str] | None:
        if self.zips and zip_holding(path):
            return self.project.files.names_in(path) or None
        try:
            return os.listdir(path) if os.path.isdir(path) else None
        except OSError as error:
            self._fail(f"cannot search {path}: {error.strerror}")
            return []

    def _fail(self, reason: str) -> None:
        self.failed = True
        if not self._quietly:
            console.complain(reason)

    def run(self, job: Job, files: Sequence[InputFile] | None = None) -> Iterator[Outcome]:
        """Yield outcomes in the order of the files, from every core if there are many. `job` must pickle."""
        files, run = self.files if files is None else files, partial(attempt, job, self.project.reopened())
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        workers = min(cores, len(files) // _WORTH_A_WORKER)
        if workers < 2:
            yield from map(run, files)
            return
        from concurrent.futures import ProcessPoolExecutor

        # The first job loads rules and fonts, which forked workers then have for nothing.
        yield run(files[0])
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(run,))
        try:
            chunk = min(_LARGEST_CHUNK, len(files) // (workers * 8) + 1)
            yield from pool.map(_work, files[1:], chunksize=chunk)
        finally:
            pool.shutdown(cancel_futures=True)

    def take(self, outcome: Outcome) -> list[Finding]:
        """Count an outcome, and give its new findings. A problem in a shared file is counted once."""
        self.sheets += outcome.sheets
        self.inputs.update(outcome.inputs)
        if outcome.failure:
            self.failed = True
            console.complain(outcome.failure)
        by_key = {(each.place, each.code, each.message): each for each in outcome.findings}
        fresh = [each for key, each in by_key.items() if key not in self.findings]
        self.findings |= by_key
        self.errors += sum(each.severity == "error" for each in fresh)
        self.warnings += sum(each.severity == "warning" for each in fresh)
        return fresh

    def show(self, outcome: Outcome) -> None:
        console.say_findings(self.take(outcome))
        console.say(*(console.painter()("good", line) for line in outcome.lines))

    def load(self, despite: Container[Code] = (), *, warns: bool = True) -> list[Analysis]:
        """Give the sound files, and end the command if they hold no sheet."""
        sound = self.sound(despite, warns=warns)
        return sound if any(each.sheets for each in sound) else self.stop_without_sheets()

    def sound(self, despite: Container[Code] = (), *, warns: bool = True) -> list[Analysis]:
        """Give the files with no errors beyond `despite`, and print problems to standard error."""
        sound = []
        for file in self.files:
            outcome = attempt(compile_file, self.project, file)
            shown = (each for each in self.take(outcome) if warns or each.severity == "error")
            console.say_findings(shown, err=True)
            analysis: Analysis | None = outcome.data
            self._has_encounter |= bool(analysis and analysis.encounter)
            if analysis and all(each.code in despite for each in analysis.diagnostics if each.is_error):
                sound.append(analysis)
        return sound

    def stop_without_sheets(self, purpose: str = "") -> NoReturn:
        if self.status():
            raise typer.Exit(self.status())
        advice = "Rules and templates show on the sheets that bring them in, with use: and templates:"
        advice += ". An encounter is for check, duel and build" * self._has_encounter
        raise Refusal(f"there is no character, npc or mecha {purpose}in {', '.join(self.paths)}. {advice}")

    @property
    def problems(self) -> str:
        return f"{counted(self.errors, 'error')}, {counted(self.warnings, 'warning')}"

    def status(self, *, strict: bool = False) -> int:
        if self.failed:
            return console.COULD_NOT_RUN
        return console.HAS_ERRORS if self.errors or (strict and self.warnings) else console.CLEAN


def refuse_zips(paths: Sequence[str], command: str) -> None:
    if found := next(filter(None, map(zip_holding, map(Path, paths))), None):
        raise Refusal(f"{command} cannot work inside {found}: unpack it, and name the folder")


def is_folder(typed: str, project: Project) -> bool:
    """A zip counts as one, once a batch has named it."""
    return os.path.isdir(typed) or bool(project.files.names_in(Path(typed)))


def compile_file(project: Project, file: InputFile) -> Outcome:
    """The outcome's data is the analysis, which a worker cannot send."""
    analysis = analyze(file.path, project)
    return Outcome(console.findings_of(analysis.diagnostics, analysis), inputs=analysis.inputs, data=analysis)


_worker_job: Callable[[InputFile], Outcome]


def _start_worker(job: Callable[[InputFile], Outcome]) -> None:
    import signal

    global _worker_job
    _worker_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    services.install()


def _work(file: InputFile) -> Outcome:
    return _worker_job(file)
