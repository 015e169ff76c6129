"""Finds the campaign and the project that a file belongs to, and reads each shared file once."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic, Note
from besm_dsl.base.source import Source
from besm_dsl.project.campaign import FILE_NAME, Campaign, read_campaign
from besm_dsl.project.files import SEAL, Decoder, Files, Overlay, Parser, is_besm, read_source, refused
from besm_dsl.project.imports import ImportResolver
from besm_dsl.project.outline import Outline, outline_of
from besm_dsl.semantics.resolve.settings import SharedSettings, read_settings
from besm_dsl.syntax.ast import Head
from besm_dsl.syntax.parser import parse

if TYPE_CHECKING:
    from besm_dsl.project.roster import CampaignRoster


PathName = str | Path | None
_TOPS = (".git", SEAL)


class Project:
    """The files and campaigns of one run, each read once."""

    def __init__(
        self, files: Files, decoder: Decoder, campaign: PathName = None, root: PathName = None
    ) -> None:
        self.files = files
        self.decoder = decoder
        self.named_campaign = self.absolute(Path(campaign)) if campaign else None
        self.named_root = files.resolve(Path(root)) if root else None
        self._rosters: dict[tuple[Path, Path | None], CampaignRoster] = {}
        self.shared_outline = lru_cache(maxsize=limits.USED_FILES)(self.outline)
        self.resolve = lru_cache(maxsize=limits.USED_FILES)(files.resolve)
        self._landmarks = cache(self._find_landmarks)
        self._own_landmarks = cache(self._find_own_landmarks)
        self.used_settings = cache(self._read_used_settings)
        self.campaign = cache(self._load_campaign)

    def reopened(self, unsaved: Mapping[Path, str] | None = None) -> "Project":
        """Give a project that reads everything afresh, and these texts in place of their files."""
        texts = {self.files.resolve(path): text for path, text in (unsaved or {}).items()}
        files = Overlay(self.files, texts) if texts else self.files
        return Project(files, self.decoder, self.named_campaign, self.named_root)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets a project that has read nothing yet."""
        return Project, (self.files, self.decoder, self.named_campaign, self.named_root)

    def absolute(self, path: Path) -> Path:
        """Make a path absolute as it is spelt. Links are followed only where `..` needs them to be."""
        if ".." not in path.parts:
            return path.absolute()
        last = len(path.parts) - path.parts[::-1].index("..")
        return self.files.resolve(Path(*path.parts[:last])).joinpath(*path.parts[last:])

    def outline(self, path: Path, parser: Parser = parse) -> Outline:
        source = read_source(path, self.files)
        return outline_of(parser(source) if isinstance(source, Source) else source)

    def outline_within(self, path: Path, root: Path, parser: Parser = parse) -> Outline:
        """Read a sheet or campaign, unless a link makes it some other file than it seems to be."""
        real = self.resolve(path)
        is_link = real != path and real != self.resolve(path.parent) / path.name
        leaves = not real.is_relative_to(root)
        if leaves and (is_link or any(self.resolve(folder).is_relative_to(root) for folder in path.parents)):
            message = "a link puts this file outside the project"
            hint = "put the file itself here, or name a wider folder with --root"
            return outline_of(refused(path, Code.OUTSIDE_PROJECT, message, hint))
        if is_link and not is_besm(real):
            message = "this is a link to something that is not a .besm file"
            return outline_of(refused(path, Code.BAD_PATH, message, "put the sheet itself here"))
        return self.outline(path, parser)

    def campaigns_over(self, path: Path) -> list[Path]:
        """List the campaign files in a file's folder and above, outermost first. That one governs."""
        found = self._campaigns_above(path.parent)
        if named := self.named_campaign:
            return found[found.index(named) :] if named in found else [named]
        return found or self._campaigns_above(self.resolve(path.parent))

    def root_of(self, path: Path, *, is_campaign: bool = False) -> Path:
        """Give the folder that a file may not reach out of: its zip's, repository's, campaign's or own."""
        repository = next((each for each in self._landmarks(path.parent) if each.name in _TOPS), None)
        if repository and repository.name == SEAL:
            return self.resolve(repository.parent)
        over = [] if is_campaign else self.campaigns_over(path)
        return self.named_root or self.resolve((repository or next(iter(over), path)).parent)

    def _campaigns_above(self, folder: Path) -> list[Path]:
        return [each for each in reversed(self._landmarks(folder)) if each.name not in _TOPS]

    def _find_landmarks(self, folder: Path) -> list[Path]:
        """List each campaign file and top in a folder and above it, nearest first, as far as any seal."""
        found = [each / name for each in (folder, *folder.parents) for name in self._own_landmarks(each)]
        seal = next((each for each in found if each.name == SEAL), None)
        return [each for each in found if not seal or each.is_relative_to(seal.parent)]

    def _find_own_landmarks(self, folder: Path) -> list[str]:
        names = self.files.names_in(folder)
        return sorted({name for name in names if name in _TOPS or name.lower() == FILE_NAME})

    def roster(self, campaign: Campaign, real: Path, heads: list[Head]) -> "CampaignRoster":
        """Give the sheets under a campaign. A file that lies elsewhere brings its neighbours too."""
        from besm_dsl.project.roster import CampaignRoster, heads_in

        home, lines = campaign.path.parent, campaign.settings.addressed
        elsewhere = None if real.is_relative_to(home) or not heads else real.parent
        if (slot := (campaign.path, elsewhere)) not in self._rosters:
            known = {real: heads} if heads else {}
            files = self.roster(campaign, home, []).files if elsewhere else heads_in(home, self.files, known)
            beside = heads_in(elsewhere, self.files, known, deep=False) if elsewhere else {}
            self._rosters[slot] = CampaignRoster(files | beside, lines)
        roster = self._rosters[slot]
        is_listed = real in roster.files or not heads
        return roster if is_listed else CampaignRoster(roster.files | {real: heads}, lines)

    def _read_used_settings(self, paths: tuple[Path, ...]) -> tuple[SharedSettings, list[Diagnostic]]:
        problems: list[Diagnostic] = []
        fields = (field for path in paths for field in self.shared_outline(path).settings)
        return SharedSettings(read_settings(fields, problems).without(["count"])), problems

    def _load_campaign(self, path: Path) -> Campaign:
        root = self.root_of(path, is_campaign=True)
        try:
            outline = self.outline_within(path, root)
        except OSError as error:
            message = f"the campaign cannot be read: {error.strerror}"
            outline = outline_of(refused(path, Code.BAD_PATH, message, "mend or remove it"))
        imports = ImportResolver(root, self.resolve, self.shared_outline)
        imports.add(outline.settings, (self.resolve(path),))
        return read_campaign(outline, imports)

    def second_campaigns(self, paths: list[Path]) -> list[Diagnostic]:
        note = Note("the first is", self.campaign(paths[0]).span)
        hint = "remove it, or move its folder out from under the first"
        message = "there is already a campaign over this folder"
        spans = (self.campaign(path).span for path in paths[1:])
        return [Diagnostic(Code.MISPLACED_CAMPAIGN, span, message, hint, note) for span in spans]
