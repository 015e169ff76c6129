"""Keeps what a sheet has used up in play with the right tracks: across edits, and from older storage."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.browser.folder import ROOT, Folder, analysis_of
from besm_dsl.ide.lineups import renamed_in
from besm_dsl.semantics.sheet import Actor, Block, Sheet, Track
from besm_dsl.syntax import edit
from besm_dsl.table.seats import mark_id
from besm_dsl.table.state import scale_of
from besm_dsl.view.changes import paired

_Likeness = tuple[str, object]  # a kind, and a size


def marks(folder: Folder, stored: dict[str, float]) -> dict[str, float]:
    """Give what was stored as used up, under the ids that its tracks now have. Any other is kept as it is."""
    analysis = analysis_of(folder)
    if analysis.has_errors or not (sheets := analysis.sheets):
        return stored
    moved = {key: spent for key, spent in stored.items() if "@" in key and " " not in key}
    olds = {old: (new, share) for old, new, share in _positional_keys(sheets)}
    for key in stored.keys() - moved.keys():
        new, share = olds.get(key, (key, 1))
        moved[new] = max(moved.get(new, 0), stored[key] * share)
    # The first sheet keeps its marks when it gains or loses the company of others.
    own, plain = f"{match_key(sheets[0].name)}@", "@"
    before, now = (plain, own) if len(sheets) > 1 else (own, plain)
    return {
        now + key.removeprefix(before) if key.startswith(before) else key: each for key, each in moved.items()
    }


class Moved(NamedTuple):
    ids: dict[str, str]  # the new one of each track and actor
    texts: dict[str, str]  # of the encounters that named one of those actors


def moved_marks(before: Folder, after: Folder) -> Moved:
    """Follow what one edit has renamed or moved: its tracks and actors go, and others come."""
    were, are = (analysis_of(each).sheets for each in (before, after))
    ids = dict(_moves(_tracks(were), _tracks(are)))
    old, new = _actors(were), _actors(are)
    actors = dict(_moves(*({id: (e.kind, e.copies) for id, (e, _) in each.items()} for each in (old, new))))
    names = {
        (old[a][0].name, new[b][0].name, old[a][1]) for a, b in actors.items() if old[a][0].kind != "self"
    }
    return Moved(ids | actors, renamed_in_encounters(after, [each for each in names if each[0] != each[1]]))


def _moves(were: Mapping[str, _Likeness], are: Mapping[str, _Likeness]) -> Iterator[tuple[str, str]]:
    gone, come = (
        [each for each in one.items() if each[0] not in other] for one, other in ((were, are), (are, were))
    )
    pairs = (
        paired(gone, come, lambda each: each[1], lambda each: each[1][0]) if len(gone) == len(come) else ()
    )
    return ((old[0], new[0]) for old, new in pairs if old and new)


def _actors(sheets: Sequence[Sheet]) -> dict[str, tuple[Actor, str]]:
    """Give each actor by the id of its marks, and for a form or vehicle, the name of the one who takes it."""
    return {
        mark_id(sheet, len(sheets) > 1, each.id, head): (each, body.name * (each is not body))
        for sheet in sheets
        for body in sheet.bodies
        for each in sheet.stances_of(body)
        for head in range(body.copies)
    }


def renamed_in_encounters(folder: Folder, names: Sequence[tuple[str, str, str]]) -> dict[str, str]:
    """Give the encounters that change. Each of `names` is an old one, a new one, and any holder's."""
    texts = {}
    for path, text in folder["texts"].items() if names else ():
        if path != folder["path"] and "encounter" in text.lower():
            outline = analysis_of(folder).project.outline(ROOT / path)
            if edits := [
                e for source in outline.encounters for each in names for e in renamed_in(source, *each)
            ]:
                texts[path] = edit.apply(text, edits)
    return texts


def _tracks(sheets: Sequence[Sheet]) -> dict[str, _Likeness]:
    """Give the kind and size of each track, by the id of its marks."""
    return {
        mark_id(sheet, len(sheets) > 1, each.id, head): (each.kind, each.max.value)
        for sheet in sheets
        for actor in sheet.actors
        for each in actor.tracks
        for head in range(actor.copies)
    }


def _positional_keys(sheets: Sequence[Sheet]) -> Iterator[tuple[str, str, float]]:
    """Format 1 stored a mark under the place of its block in the file, and the name of its track."""
    blocks = [(sheet, *each) for sheet in sheets for each in _standing(sheet.block, sheet.actors[0], "")]
    for place, (sheet, actor, thing) in enumerate(blocks):
        # A pilot had boxes for the guns of an Item that is now a vehicle.
        shots = (each for other in sheet.actors for each in other.tracks if each.kind == "shots")
        for track in (*shots, *actor.tracks):
            share = 1 / scale_of(sheet, track) if track.kind == "value" else 1
            for name in _old_names(track, actor, thing):
                for head in range(sheet.copies):
                    old = f"{place} {name}" + f" {head + 1}" * (sheet.copies > 1)
                    yield old, mark_id(sheet, len(sheets) > 1, track.id, head), share


def _standing(block: Block, user: Actor, label: str) -> Iterator[tuple[Actor, str]]:
    """Yield the actor of each block that has values, with the block's name if it is only worn."""
    user = block.actor or user
    if block.stands_alone:
        yield user, "" if block.actor else label
    for each in block.purchases:
        if each.contents:
            yield from _standing(each.contents, user, each.label or each.name)


def _old_names(track: Track, actor: Actor, thing: str) -> list[str]:
    if track.kind == "gear":
        return [track.name.removeprefix(f"{thing}’s ")] * bool(thing)
    in_pools = [f"{each.name} ({each.source}) shots" for each in actor.attacks if each.track == track.id]
    return [] if thing and track.kind == "value" else [track.name, *in_pools]
