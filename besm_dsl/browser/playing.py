"""A sheet at the table: what it tracks, the keys that its marks are stored under, and what a tap rolls."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.base.numbers import show_number, show_signed
from besm_dsl.base.refusal import Refusal
from besm_dsl.browser.folder import Folder, analysis_of
from besm_dsl.play.checks import RollRequest, attempt_for
from besm_dsl.play.choosing import named_attacks
from besm_dsl.play.dice import show_chance
from besm_dsl.play.throws import throw
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.sheet import Actor, Attack, Block, Rollable, Sheet, Track
from besm_dsl.view.changes import paired
from besm_dsl.view.phrases import joined
from besm_dsl.view.play import AttackRow


class Gauge(NamedTuple):
    id: str  # what its marks are stored under
    name: str
    full: int
    is_count: bool  # shots and uses, which go one at a time and stop at 0
    scale: float  # what one stored point is worth here, so that wounds carry between forms in proportion


class RollButton(NamedTuple):
    heading: str
    title: str
    name: str
    specialisation: str | None
    stat: str | None
    figure: str
    about: str


class Player(NamedTuple):
    """One actor of a sheet."""

    id: str
    name: str
    facts: str
    tracks: list[Gauge]
    rolls: list[RollButton]
    reminder: list[str]


class Rolled(NamedTuple):
    dice: list[int]
    kept: list[int]
    bonus: str  # such as "+4", where it is added to the dice
    total: str
    success: bool | None
    working: str


def players(folder: Folder) -> list[Player]:
    sheets = _sheets(folder)
    return [
        Player(
            _mark_id(sheets, sheet, actor.id),
            actor.name,
            _facts(actor),
            list(_gauges(sheets, sheet, actor)),
            list(_buttons(actor)),
            [*actor.edition.reminder],
        )
        for sheet in sheets
        for actor in sheet.actors
    ]


def roll(
    folder: Folder,
    player: int,
    name: str,
    specialisation: str | None,
    stat: str | None,
    modifier: int,
    seed: int,
) -> Rolled:
    actor = [actor for sheet in _sheets(folder) for actor in sheet.actors][player]
    subjects: dict[str, Attack | Rollable] = {each.id: each for each in actor.attacks}
    subjects |= {each.name: each for each in actor.rolls}
    attempt = attempt_for(actor, subjects[name], RollRequest(modifier, None, specialisation, stat))
    thrown = throw(actor.edition, attempt, None, Random(seed))
    aim = "" if thrown.target is None else f"Needs {show_number(thrown.target)}"
    aim += aim and (" or less" if thrown.bonus is None else " or more")
    aim += "" if thrown.chance is None else f" ({show_chance(thrown.chance)})"
    working = joined((aim, attempt.working))
    bonus = "" if thrown.bonus is None else show_signed(thrown.bonus)
    return Rolled(thrown.dice, thrown.kept, bonus, show_number(thrown.total), thrown.success, working)


def _sheets(folder: Folder) -> tuple[Sheet, ...]:
    analysis = analysis_of(folder)
    if analysis.has_errors:
        raise Refusal("Mend this sheet's errors before you play, since any of its figures might be wrong.")
    return analysis.sheets


def _facts(actor: Actor) -> str:
    shown = (actor.value(key) for key in (vocabulary.ARMOR, vocabulary.SHOCK))
    figures = (f"{each.name} {each.figure}" for each in shown if each and each.figure.value)
    return joined((*figures, *(f"{each.name} stops {each.stops}" for each in actor.protections)))


def _gauges(sheets: tuple[Sheet, ...], sheet: Sheet, actor: Actor) -> Iterator[Gauge]:
    for head in range(actor.copies):
        for each in actor.tracks:
            if full := each.max.number:
                is_count = each.kind in ("shots", "uses")
                name = f"{each.name} {head + 1}" if actor.copies > 1 else each.name
                scale = 1 if is_count else _scale(sheet, each)
                yield Gauge(_mark_id(sheets, sheet, each.id, head), name, int(full), is_count, scale)


def _scale(sheet: Sheet, track: Track) -> float:
    """Compare a track's size with that of the first actor to have it."""
    first = next(each for actor in sheet.actors for each in actor.tracks if each.id == track.id).max.number
    return float(track.max.number / first) if track.max.number and first else 1


def _buttons(actor: Actor) -> Iterator[RollButton]:
    def button(heading: str, subject: Attack | Rollable, title: str, request: RollRequest) -> RollButton:
        attempt = attempt_for(actor, subject, request)
        is_added = actor.edition.high_is_good or attempt.base == vocabulary.INITIATIVE
        figure = (show_signed if is_added else show_number)(attempt.figure)
        title = joined((title, request.specialisation or request.stat or ""), ": ")
        name = subject.id if isinstance(subject, Attack) else subject.name
        return RollButton(heading, title, name, request.specialisation, request.stat, figure, "")

    names = {attack.id: name for name, attack in reversed(named_attacks(actor))}
    for attack in (each for each in actor.attacks if each.is_ready):
        row = AttackRow(actor, attack)
        about = joined((f"{row.damage.text} damage", *row.limits))
        title = names.get(attack.id, attack.name)
        yield button("Attacks", attack, title, RollRequest())._replace(about=about)
    for each in actor.rolls:
        if each.purchase is None:
            yield from [button("Checks", each, each.name, RollRequest())] * (each.base != vocabulary.ACV)
            continue
        # What goes with any stat, or a power that goes with one of several, is offered on each.
        choice = each.purchase.rolls if each.purchase.kind != "skill" else ()
        stats = list(choice if each.base else actor.stats)
        requests = [RollRequest(stat=stat) for stat in stats] or [RollRequest()] * bool(each.base)
        requests += (RollRequest(specialisation=name) for name in each.purchase.specialisations if each.base)
        yield from (button("Skills", each, each.name, request) for request in requests)


def _mark_id(sheets: Sequence[Sheet], sheet: Sheet, track: str, head: int = 0) -> str:
    """A file's only sheet goes unnamed, so that its marks survive a new name."""
    start = f"{match_key(sheet.name)}@" if len(sheets) > 1 else "@"
    return f"{start}{track}" + f"#{head + 1}" * bool(head)


def marks(folder: Folder, stored: dict[str, float]) -> dict[str, float]:
    """Give what was stored as used up, under the ids that its tracks now have. Any other is kept as it is."""
    sheets = _sheets(folder)
    moved = {key: spent for key, spent in stored.items() if "@" in key and " " not in key}
    olds = {old: (new, share) for old, new, share in _positional_keys(sheets)}
    for key in stored.keys() - moved.keys():
        new, share = olds.get(key, (key, 1))
        moved[new] = max(moved.get(new, 0), stored[key] * share)
    # The first sheet keeps its marks when it gains or loses the company of others.
    own, plain = f"{match_key(sheets[0].name) if sheets else ''}@", "@"
    before, now = (plain, own) if len(sheets) > 1 else (own, plain)
    return {
        now + key.removeprefix(before) if key.startswith(before) else key: each for key, each in moved.items()
    }


def marks_after(before: Folder, after: Folder, stored: dict[str, float]) -> dict[str, float]:
    """Move marks along with what one edit has renamed or moved: its tracks go, and others come."""
    were, are = (_tracks(analysis_of(each).sheets) for each in (before, after))
    gone, come = (
        [each for each in one.items() if each[0] not in other] for one, other in ((were, are), (are, were))
    )
    pairs = (
        paired(gone, come, lambda each: each[1], lambda each: each[1][0]) if len(gone) == len(come) else ()
    )
    moves = {old[0]: new[0] for old, new in pairs if old and new}
    kept = {key: spent for key, spent in stored.items() if key not in moves.values()}
    return {moves.get(key, key): spent for key, spent in kept.items()}


def _tracks(sheets: Sequence[Sheet]) -> dict[str, tuple[str, object]]:
    """Give the kind and size of each track, by the id of its marks."""
    return {
        _mark_id(sheets, sheet, each.id, head): (each.kind, each.max.value)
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
            share = 1 / _scale(sheet, track) if track.kind == "value" else 1
            for name in _old_names(track, actor, thing):
                for head in range(sheet.copies):
                    old = f"{place} {name}" + f" {head + 1}" * (sheet.copies > 1)
                    yield old, _mark_id(sheets, sheet, track.id, head), share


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
