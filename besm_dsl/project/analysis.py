"""The one way in for every command and editor: a file in, its sheets and problems out."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from besm_dsl import rulesets
from besm_dsl.base.diagnostics import Diagnostic, in_reading_order
from besm_dsl.base.source import Span
from besm_dsl.project.built_in import built_in
from besm_dsl.project.campaign import Campaign
from besm_dsl.project.file_compiler import FileCompiler
from besm_dsl.project.files import Overlay
from besm_dsl.project.memory import Memory
from besm_dsl.project.model import BlockModel, SheetEnvironment
from besm_dsl.project.project import Project
from besm_dsl.semantics.encounter import Encounter
from besm_dsl.semantics.resolve.model import ResolvedBlock
from besm_dsl.semantics.sheet import Sheet
from besm_dsl.syntax.ast import Document, Head, SheetSource


class Analysis(NamedTuple):
    path: Path
    real_path: Path  # with its links followed
    document: Document
    sheets: tuple[Sheet, ...]
    diagnostics: tuple[Diagnostic, ...]  # those of its campaign and of the files that it uses too
    campaign: Campaign | None
    environments: tuple[SheetEnvironment, ...]
    parts: frozenset[Path]  # the file, and all that it is built from
    namesakes: frozenset[Path]  # the campaign's files that have another sheet of the same name
    used: Mapping[Span, Path]  # the file that each `use` line leads to
    resolved: Mapping[int, ResolvedBlock]  # by each head's offset; `model_at` makes any that is missing
    project: Project
    encounter: Encounter | None

    @property
    def inputs(self) -> frozenset[Path]:
        """Every file that the result depends on."""
        return self.parts.union(self.namesakes, self.encounter.paths if self.encounter else ())

    @property
    def has_errors(self) -> bool:
        return any(diagnostic.is_error for diagnostic in self.diagnostics)

    def edited(self, text: str) -> "Analysis":
        """Compile another text in this file's place, as an editor would."""
        return analyze(self.path, self.project.reopened({self.path: text}), Memory())

    def environment_at(self, offset: int) -> SheetEnvironment:
        earlier = [each for each in self.environments if each.start <= offset] or self.environments[:1]
        if earlier:
            return earlier[-1]
        return SheetEnvironment(0, built_in(rulesets.DEFAULT), campaign=self.campaign)

    def model_at(self, offset: int) -> BlockModel:
        """Give the meaning of the lines under the head that an offset follows, or above the first."""
        above, parts = self.document.parts()
        index = sum(each.head.span.start <= offset for each in parts) - 1
        source = (
            parts[index] if index >= 0 else SheetSource(Head("", "", Span(self.document.source, 0, 0)), above)
        )
        resolved = self.resolved.get(source.head.span.start) if index >= 0 else None
        model = self.environment_at(offset).model_of(source, [str(index)], resolved)
        sheet = next((each for each in self.sheets if each.span == source.head.span), None)
        return model._replace(sheet=sheet, block=sheet.block) if sheet else model


def analyze(path: Path, project: Project, memory: Memory | None = None, *, brief: bool = False) -> Analysis:
    """Compile a file. Only a failure to open that file itself raises, as OSError.

    An editor gives the same `memory` with each version of the file. Only then is the resolver's work kept.
    `brief` gives the same problems sooner, with sheets of which only the points may be read.
    """
    file = FileCompiler(project.absolute(path), project, memory, brief)
    file.compile()
    encounter = file.read_encounter()
    return Analysis(
        file.path,
        file.real,
        file.outline.document,
        tuple(file.sheets),
        tuple(in_reading_order(file.problems)),
        file.campaign,
        tuple(file.environments),
        frozenset(file.inputs),
        frozenset(file.namesakes),
        file.used,
        file.resolved,
        project,
        encounter,
    )


def draft_compiler(path: Path, project: Project) -> Callable[[str], Analysis]:
    """Give a function that compiles drafts of a file, and reads their campaign only once."""
    drafts: dict[Path, str] = {}
    project = project.reopened()
    project.files = Overlay(project.files, drafts)

    def compiled(text: str) -> Analysis:
        drafts[project.resolve(path)] = text
        return analyze(path, project)

    return compiled
