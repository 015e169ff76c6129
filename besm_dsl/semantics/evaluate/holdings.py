"""What the entries that an actor holds come to: its totals, wards, protections and tracks."""

from collections.abc import Iterator
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.base.numbers import Number
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.evaluate.figures import attempt, figure_of
from besm_dsl.semantics.evaluate.nodes import BlockNode, EntryNode
from besm_dsl.semantics.evaluate.stances import Member, Stance, role_of, shared_id
from besm_dsl.semantics.sheet import (
    UNKNOWN,
    Derived,
    Figure,
    Protection,
    Purchase,
    Rollable,
    Track,
    number_in,
)

_ADDED_UP = (
    vocabulary.EXTRA_ACTIONS,
    vocabulary.EXTRA_DEFENSES,
    vocabulary.INITIATIVE_EDGE,
    vocabulary.ENERGY_REGAINED,
    vocabulary.HEALTH_REGAINED,
)
_READ_FROM_ENTRIES = frozenset({*_ADDED_UP, vocabulary.WORN_ARMOR, vocabulary.WARD, vocabulary.SHIELD_MARGIN})


class Held(NamedTuple):
    """An entry as one actor has it."""

    member: Member
    scope: EntryNode
    purchase: Purchase
    roll: Rollable | None = None


def totals_of(had: list[Held], scope: BlockNode) -> dict[str, Number]:
    """An operator lends all but its body's healing and armor."""
    totals: dict[str, Number] = dict.fromkeys(_ADDED_UP, 0)
    worn: dict[str, Number] = {}
    for member, entry, purchase, _ in had:
        for key in totals.keys() & purchase.values.keys():
            if not (member.pool or (member.is_lent and key == vocabulary.HEALTH_REGAINED)):
                totals[key] += number_in(purchase.values, key)
        # Armor in a pool is taken to be worn, as a field is to be up. Of two alike, the better is.
        if not member.is_lent and (armor := number_in(purchase.values, vocabulary.WORN_ARMOR)):
            worn[entry.name_id] = max(worn.get(entry.name_id, 0), armor)
    totals[vocabulary.WORN_ARMOR] = sum(worn.values())
    for name in vocabulary.HIT_FIGURES:
        totals[name] = (attempt(scope, scope.own, match_key(name)) or UNKNOWN).number or 0
    return totals


def wards_of(had: list[Held]) -> dict[str, Number]:
    wards: dict[str, Number] = {}
    for member, _, purchase, _ in had:
        if vocabulary.WARD in purchase.values and not (member.is_lent or member.pool):
            kind = match_key(str(purchase.values.get(vocabulary.WARD_AGAINST, "")))
            wards[kind] = wards.get(kind, 0) + number_in(purchase.values, vocabulary.WARD)
    return wards


def protections_of(held: list[Held]) -> Iterator[Protection]:
    apart = [e for e in held if e.purchase.values.keys() & {vocabulary.FIELD_LOSS, vocabulary.STOPS_WHEN}]
    for member, _, purchase, _ in apart:
        values, is_field = purchase.values, vocabulary.FIELD_LOSS in purchase.values
        stops = None if member.is_lent or member.outclassed_by else values.get(vocabulary.STOPS)
        if stops and not stops.is_negative:
            when = str(values.get(vocabulary.STOPS_WHEN, ""))
            yield Protection(_title(purchase, member, apart), stops, when, values, is_field)


def _title(purchase: Purchase, member: Member, held: list[Held]) -> str:
    """Two of one title are told apart by what holds them."""
    is_twin = member.holder and sum(each.purchase.title == purchase.title for each in held) > 1
    return f"{purchase.title} ({member.holder})" if is_twin else purchase.title


def value_tracks(stance: Stance, derived: tuple[Derived, ...]) -> Iterator[Track]:
    for each in (each for each in derived if each.track):
        body = (stance.operator or stance).body if each.is_lent else stance.body
        yield Track(shared_id(body) + each.key, each.name, each.figure, "value", each.key)


def entry_tracks(stance: Stance, had: list[Held]) -> list[Track]:
    """Give the tracks of worn things, of shots and of uses. A form's uses add to those of its owner."""
    tracks: dict[str, Track] = {}
    for member, entry, purchase, _ in had:
        inside, name = entry.contents, purchase.label or purchase.name
        if inside and inside.valuing == "own" and role_of(inside) == "worn":
            for rule in (each for each in inside.ruleset.derived if each.track):
                if figure := figure_of(stance.layers(inside)[-1], rule.key):
                    key = shared_id(inside) + rule.json_name
                    tracks[key] = Track(key, f"{name}’s {rule.title}", figure, "gear", rule.json_name)
        # An attack's uses are its shots.
        is_shots = vocabulary.SHOTS in purchase.values and vocabulary.DAMAGE in purchase.values
        if amount := int(number_in(purchase.values, vocabulary.SHOTS if is_shots else vocabulary.BOXES)):
            key = f"{shared_id(entry.home)}{entry.own_id}/{'shots' if is_shots else 'uses'}"
            amount += int(tracks[key].max.number or 0) if key in tracks else 0
            if is_shots:
                tracks[key] = Track(key, f"{name} shots", Figure(amount), "shots")
            elif not (member.is_lent and vocabulary.STOPS in purchase.values):
                tracks[key] = Track(
                    key, _title(purchase, member, had), Figure(amount), "uses", "", purchase.id
                )
    return [each for each in tracks.values() if each.kind == "gear" or (each.max.number or 0) > 0]


def _is_read(held: Held) -> bool:
    """Whether some figure of its actor depends on an entry, or would if its pool were in use."""
    entry = held.member.entry
    is_asked = entry.slots[-1] in entry.state.asked or not _READ_FROM_ENTRIES.isdisjoint(held.purchase.values)
    return (
        is_asked or bool(entry.targets) or any(attempt(entry, each.amount) for each in entry.effects_on_block)
    )


def is_unread(held: Held, stance: Stance) -> bool:
    """Gear, pools and the forms that it has taken are not listed themselves, since their contents are."""
    inside = held.scope.contents
    is_open = inside and (inside in stance.forms or role_of(inside) in ("worn", "pool"))
    is_power = vocabulary.RESISTED_BY in held.purchase.values
    return not is_open and (is_power or held.member.pool is not None or not _is_read(held))


def counts_in_use(held: Held) -> bool:
    """Whether an entry of a pool may change its actor's figures. An attack or armor is at hand anyway."""
    values = held.purchase.values
    if held.member.pool and held.scope.state.is_brief:
        return bool(held.member.entry.effects_on_sheet)
    if held.member.pool is None or vocabulary.DAMAGE in values or vocabulary.WORN_ARMOR in values:
        return False
    return held.purchase.kind == "skill" or _is_read(held)
