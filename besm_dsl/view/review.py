"""Compares two versions of a set of files: which sheet became which, and what happened to each."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from besm_dsl.base.diagnostics import Diagnostic
from besm_dsl.base.names import match_key
from besm_dsl.project.analysis import Analysis
from besm_dsl.semantics.sheet import Award, Sheet
from besm_dsl.syntax.keys import SHEET_HEADS
from besm_dsl.view.changes import BlockChanges, bought_in, fingerprint, is_worked_out, paired


class Version(NamedTuple):
    """The old or the new version of a sheet. `sheet` is None if errors in its file may be hiding it."""

    file: str
    errors: list[Diagnostic]
    sheet: Sheet | None = None
    name: str = ""  # as a key
    contents: Hashable = None


class SheetChanges:
    def __init__(self, old: Version | None, new: Version | None) -> None:
        self.old, self.new = old, new
        self.old_errors, self.errors = (side.errors if side else [] for side in (old, new))
        before, after = (side.sheet if side else None for side in (old, new))
        sheet = after or before
        self.name = sheet.name if sheet else new.file if new else ""
        self.status = "not compared"
        self.blocks: list[BlockChanges] = []  # its own, then those of the containers that changed
        self.facts: dict[str, tuple[str, str]] = {}  # such as its genre, before and after, where they differ
        self.earned: list[Award] = []
        self.withdrawn: list[Award] = []
        if (old and not before) or (new and not after):
            return
        self.status = "changed" if before and after else "new" if after else "deleted"
        blocks = (side.block if side else None for side in (before, after))
        own = BlockChanges(*blocks, has_refunds=self.status == "changed")
        self.blocks = [own, *own.inner]
        if old and new and before and after:
            were, are = _facts(old.file, before), _facts(new.file, after)
            self.facts = {key: (were[key], are[key]) for key in are if were[key] != are[key]}
            had, has = Counter(before.awards), Counter(after.awards)
            self.earned, self.withdrawn = list((has - had).elements()), list((had - has).elements())

    @property
    def has_changed(self) -> bool:
        changes = (self.facts, self.earned, self.withdrawn, *(not each.is_empty for each in self.blocks))
        return any((self.status != "changed", *changes))


def compare(
    old: Mapping[str, Analysis], new: Mapping[str, Analysis], *, gm: bool = False
) -> list[SheetChanges]:
    """List the sheets that have changed or now have errors. Both sides give each file under the same name."""
    olds, news = ([each for file in side.items() for each in _versions(*file, gm)] for side in (old, new))
    old_doubts, new_doubts = _doubtful_files(old), _doubtful_files(new)
    sharing = Counter(each.file for each in olds) | Counter(each.file for each in news)
    found = []
    for before, after in paired(
        olds,
        news,
        lambda each: (each.file, each.name, each.contents),
        lambda each: (each.file, each.name),
        lambda each: (each.name, each.contents),
        lambda each: each.name,
        lambda each: (each.file, each.contents),
        lambda each: sharing[each.file] == 1 and (each.file,),
        lambda each: each.contents,
    ):
        known = after or before
        assert known
        found.append(SheetChanges(before or old_doubts.get(known.file), after or new_doubts.get(known.file)))
    # A file that is too broken to show any sheet must not pass for unchanged.
    told = {error for each in found for error in each.errors}
    found += (SheetChanges(None, each) for each in new_doubts.values() if not told.issuperset(each.errors))
    return [each for each in found if each.has_changed or each.errors]


def _versions(file: str, analysis: Analysis, gm: bool) -> Iterator[Version]:
    """Give each sheet the errors of its file, less those that lie in another sheet."""
    errors = [each for each in analysis.diagnostics if each.is_error]
    source, starts = analysis.document.source, {sheet.span.start for sheet in analysis.sheets}
    heads = [part.head.span.start for part in analysis.document.parts()[1]] if errors else []

    def head_above(error: Diagnostic) -> int | None:
        above = (start for start in heads if start <= error.span.start and error.span.source == source)
        return max(above, default=None)

    owners = {error: head_above(error) for error in errors}
    for sheet in analysis.sheets:
        own = [error for error, at in owners.items() if at == sheet.span.start or at not in starts]
        # Every player may read a review, so only the GM's has the reasons for private awards.
        lines = () if gm else analysis.environment_at(sheet.span.start).settings.earned
        private = {each.award for each in lines if each.typed.recipient}
        awards = (each._replace(reason="") if each in private else each for each in sheet.awards)
        shown = sheet._replace(awards=tuple(awards))
        yield Version(file, own, shown, match_key(sheet.name), fingerprint(bought_in(sheet.block)))


def _doubtful_files(side: Mapping[str, Analysis]) -> dict[str, Version]:
    """Find the files whose errors may hide a sheet, which then is neither new nor deleted."""
    return {
        file: Version(file, [each for each in analysis.diagnostics if each.is_error])
        for file, analysis in side.items()
        if analysis.has_errors and not _shows_every_sheet(analysis)
    }


def _shows_every_sheet(analysis: Analysis) -> bool:
    heads = [part for part in analysis.document.parts()[1] if part.head.kind in SHEET_HEADS]
    return 0 < len(heads) == len(analysis.sheets) and all(is_worked_out(s.block) for s in analysis.sheets)


def _facts(file: str, sheet: Sheet) -> dict[str, str]:
    return {
        "name": sheet.name,
        "file": file,
        "kind": sheet.kind,
        "count": str(sheet.copies),
        "rules": sheet.edition.name,
        "genre": sheet.genre,
        "templates": ", ".join(sorted(sheet.block.templates)),
    }
