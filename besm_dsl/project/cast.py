"""Finds those that an encounter may name: the campaign's sheets and companions, and the library's foes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from besm_dsl.base.diagnostics import Diagnostic
from besm_dsl.base.names import match_key
from besm_dsl.base.source import Source
from besm_dsl.project.campaign import Campaign, is_among_npcs
from besm_dsl.project.files import read_source
from besm_dsl.project.library import FOE, Item, library, starter_of
from besm_dsl.project.lines import text_of
from besm_dsl.project.outline import Outline, settings_in
from besm_dsl.project.project import Project
from besm_dsl.project.roster import heads_in
from besm_dsl.semantics.compiler import compile_sheet
from besm_dsl.semantics.encounter import Role
from besm_dsl.semantics.environment import Environment, Reporter
from besm_dsl.semantics.resolve.settings import read_settings
from besm_dsl.semantics.sheet import Sheet
from besm_dsl.syntax.ast import Head
from besm_dsl.syntax.parser import parse


class CompiledFile(NamedTuple):
    sheets: Sequence[Sheet]
    errors: Sequence[Diagnostic]
    paths: Collection[Path]


class Cast:
    """With no campaign, the sheets are those in the encounter's folder, or around its npcs/ folder."""

    def __init__(
        self,
        project: Project,
        campaign: Campaign | None,
        path: Path,
        outline: Outline,
        compile: Callable[[Path], CompiledFile],
    ) -> None:
        self.campaign, self.path = campaign, path
        self._project, self._own = project, [each.head for each in outline.sheets]
        self.compiled = cache(compile)

    @cached_property
    def heads(self) -> dict[Path, list[Head]]:
        if self.campaign:
            return self._project.roster(self.campaign, self.path, self._own).files
        is_below = is_among_npcs(self.path, None)
        folder = self.path.parents[is_below]
        return heads_in(folder, self._project.files, {self.path: self._own}, deep=is_below)

    def players(self) -> Iterator[tuple[Sheet, Path]]:
        for path, heads in self.heads.items():
            if any(head.kind == "character" for head in heads):
                yield from ((each, path) for each in self.compiled(path).sheets if each.kind == "character")

    def roles(self) -> list[Role]:
        """List all of the campaign's. This compiles every sheet."""
        return [role for path, heads in self.heads.items() if heads for role in self._roles_in(path)]

    def called(self, name: str) -> list[Role]:
        """Find the sheets that have a name, or failing those, the companions and groups."""
        key = match_key(name)
        paths = [path for path, heads in self.heads.items() if any(match_key(e.name) == key for e in heads)]
        # Of two with one name, that in the encounter's own file is the one meant.
        paths = [self.path] if self.path in paths else paths
        is_sheet = bool(paths)
        paths = paths or [path for path, heads in self.heads.items() if heads and self._may_have(path, key)]
        roles = (role for path in paths for role in self._roles_in(path))
        return [e for e in roles if match_key(e.body.name) == key and (e.body.kind == "self") == is_sheet]

    def has_unread(self, name: str) -> Path | None:
        """Find a file whose errors have left no sheet of a head with this name."""
        named = (path for path, heads in self.heads.items() if match_key(name) in map(_key_of, heads))
        return next((path for path in named if self.compiled(path).errors), None)

    def _may_have(self, path: Path, key: str) -> bool:
        """Spare the compiling of a sheet that neither spells a name nor takes templates, which might."""
        source = read_source(path, self._project.files)
        letters = "".join(map(match_key, source.text.split())) if isinstance(source, Source) else ""
        is_given = self.campaign is not None and bool(self.campaign.settings.templates)
        return key in letters or "templates" in letters or is_given

    def _roles_in(self, path: Path) -> Iterator[Role]:
        sheets = self.compiled(path).sheets
        return (Role(sheet, body, path, len(sheets) > 1) for sheet in sheets for body in sheet.bodies)

    def library_foe(self, item: Item, environment: Environment) -> tuple[Role, list[Diagnostic]]:
        """Build a foe under the rules in force, as `besmc new` would write it."""
        fields = {"npc": item.name, "concept": item.summary, **item.fields}
        if not (self.campaign and self.campaign.settings.word("genre")):
            fields.setdefault("genre", starter_of(environment.ruleset.edition.name).genre)
        text = "".join(f"{key}: {value}\n" for key, value in fields.items() if value) + text_of(item.lines)
        (source,), reporter = parse(Source(Path(), text)).parts()[1], Reporter()
        settings = read_settings(settings_in(source.statements), reporter.problems)
        if self.campaign:
            settings = self.campaign.settings_for("npc", "", settings, reporter.problems)
        sheet = compile_sheet(source, environment, settings, reporter).sheet
        return Role(sheet, sheet.actors[0]), [each for each in reporter.problems if each.is_error]


def library_foes(edition: str) -> dict[str, Item]:
    return {match_key(item.name): item for item in library(edition) if item.kind == FOE}


def _key_of(head: Head) -> str:
    return match_key(head.name)
