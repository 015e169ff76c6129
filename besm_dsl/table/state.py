"""A fight's state: each live sheet, read with what has been done to it.

Only losses are stored, and never a figure of a sheet, so an edit in the middle of a fight loses nothing.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.base.numbers import Number
from besm_dsl.base.refusal import Refusal
from besm_dsl.play.combat import Condition
from besm_dsl.play.fighter import Fighter
from besm_dsl.play.offers import Maneuver
from besm_dsl.play.situations import Switches
from besm_dsl.play.troops import title_of
from besm_dsl.rules import vocabulary
from besm_dsl.rules.rule import Rule
from besm_dsl.semantics.sheet import Actor, Sheet, Track, number_in
from besm_dsl.table.seats import Seat, Seating, uncast

_ROUND = "#round"


class Affliction(NamedTuple):
    """A condition that is on a fighter. It may also switch on the case of the sheet that has its name."""

    name: str
    rounds: int = 0  # that are left; with none, it lasts until it is taken off
    modifier: int = 0  # to attack and defence rolls
    damage: int = 0  # at the end of each round


def scale_of(sheet: Sheet, track: Track) -> float:
    """Say what one stored point is worth on a track, so that wounds carry between forms in proportion."""
    if track.kind in ("shots", "uses"):
        return 1
    first = next((e.max.number for actor in sheet.actors for e in actor.tracks if e.id == track.id), None)
    return float(track.max.number / first) if track.max.number and first else 1


def _exact(stored: float) -> Number:
    number = round(stored) if stored % 1 == 0 else Fraction(stored).limit_denominator(100)
    return int(number) if number.denominator == 1 else number


class FightState:
    def __init__(self, seating: Seating, stored: Mapping[str, Any]) -> None:
        self.seating, self._stored, self.values = seating, stored, dict(stored)
        self.rows = [[Combatant(seat, self) for seat in row] for row in seating.rows]
        self.everyone = [each for row in self.rows for each in row]
        # A vehicle may have been wrecked in another fight.
        for each in self.everyone:
            while occupant := each.stranded:
                each.stance = occupant

    def put(self, key: str, value: object) -> None:
        """What is 0, false or empty is not stored."""
        self.values[key] = float(value) if isinstance(value, Fraction) else value or None

    @property
    def changes(self) -> dict[str, Any]:
        return {key: each for key, each in self.values.items() if each != self._stored.get(key)}

    @property
    def round(self) -> int:
        return int(self.values.get(_ROUND) or 0)

    def set_round(self, number: int) -> None:
        """With 0, no fight is under way."""
        self.put(_ROUND, number)

    def find(self, id: str) -> "Combatant":
        if found := next((each for each in self.everyone if each.id == id), None):
            return found
        raise Refusal("That one is no longer in the fight.")

    def current(self, order: "list[list[Combatant]]") -> "Combatant | None":
        """Say whose turn it is. One who has begun it keeps it, though the order may change."""
        everyone = sorted((each for row in order for each in row), key=lambda each: not each.get("has begun"))
        return next((each for each in everyone if self.seating.has_turns and each.may_act), None)

    def in_order(self) -> "list[list[Combatant]]":
        """Give the rows by initiative. Those that have none come last."""
        if not self.seating.has_turns:
            return self.rows
        return sorted(self.rows, key=lambda row: (row[0].has_come, row[0].rank), reverse=True)


class Combatant:
    def __init__(self, seat: Seat, table: FightState) -> None:
        self.seat, self.table = seat, table
        self.id, self.name, self.side = seat.id, seat.name, seat.member.side
        self.is_npc = not seat.member.role.is_players

    def get(self, what: str, *, of_row: bool = False) -> Any:
        return self.table.values.get(f"{self.seat.row if of_row else self.id} {what}")

    def put(self, what: str, value: object, *, of_row: bool = False) -> None:
        self.table.put(f"{self.seat.row if of_row else self.id} {what}", value)

    @cached_property
    def stance(self) -> Actor:
        member, stances = self.seat.member, self.table.seating.stances_of(self.seat).values()
        chosen = (each for each in stances if self.table.values.get(self._key_as(each.id)))
        return next(chosen, member.stance or member.role.body)

    def stand_as(self, id: str) -> None:
        stances = self.table.seating.stances_of(self.seat)
        self.stance = stances.get(id, self.stance)
        for each in stances:
            self.table.put(self._key_as(each), each == self.stance.id)

    @property
    def stance_words(self) -> str:
        """Such as "as Lunar Heart". Empty while it is itself."""
        body = self.seat.member.role.body
        return title_of(body, self.stance).removeprefix(body.name).strip()

    @property
    def others(self) -> list[str]:
        """The names of the forms and vehicles that it could take from where it stands."""
        return [
            e.name for e in self.table.seating.stances_of(self.seat).values() if e.owner == self.stance.id
        ]

    def _key_as(self, id: str) -> str:
        return f"#{self.seat.key_of(id)} as"

    @property
    def occupant(self) -> Actor | None:
        """The one inside, where the Health at stake is a vehicle's."""
        stances, health, inner = (
            self.table.seating.stances_of(self.seat),
            self.track(vocabulary.HEALTH),
            self.stance,
        )
        while (
            health
            and inner.owner in stances
            and health.id in {each.id for each in inner.tracks if each.kind == "value"}
        ):
            inner = stances[inner.owner]
        is_apart = health and health.id not in {each.id for each in inner.tracks if each.kind == "value"}
        return inner if is_apart else None

    @property
    def stranded(self) -> Actor | None:
        """The one who must get out of a wreck, unless it was chosen as one, to repair it."""
        return self.occupant if self.stance.owner and self.is_down and not self.get("repairing") else None

    def is_wreck(self, stance: Actor) -> bool:
        health, own = (self.track(vocabulary.HEALTH, each) for each in (stance, self.seat.member.role.body))
        return health is not None and not (own and own.id == health.id) and self.left(health) <= 0

    @property
    def afflictions(self) -> list[Affliction]:
        return [Affliction(*each) for each in self.get("conditions") or ()]

    def set_afflictions(self, afflictions: list[Affliction]) -> None:
        self.put("conditions", list(map(list, afflictions)))

    def cure(self, name: str) -> None:
        self.set_afflictions([each for each in self.afflictions if match_key(each.name) != match_key(name)])

    def afflict(self, new: Affliction) -> None:
        """It replaces one of the same name."""
        self.cure(new.name)
        self.set_afflictions([*self.afflictions, new])

    @property
    def cases(self) -> list[str]:
        return [each[0] for each in self.get("conditions") or ()]

    @property
    def rules(self) -> list[Rule]:
        """Those of its conditions that the rules define."""
        return list(filter(None, map(self.table.seating.conditions.get, map(match_key, self.cases))))

    @property
    def actor(self) -> Actor:
        return Switches(cases).applied_to(self.stance) if (cases := self.cases) else self.stance

    @property
    def moves(self) -> list[Maneuver]:
        return self.table.seating.moves(self.stance, self.cases)

    def move_into(self, stance: str) -> Maneuver | None:
        """Give the power by which it takes a form, if that has a cost."""
        return next((e for e in self.moves if self.form_of(e) == stance and not e.attempt), None)

    def form_of(self, move: Maneuver) -> str:
        """Give the id of the form that a power puts it in, if any."""
        return (
            move.power.id if move.power and move.power.id in self.table.seating.stances_of(self.seat) else ""
        )

    def uses_of(self, move: Maneuver) -> Track | None:
        return next((each for each in self.tracks if move.power and each.purchase == move.power.id), None)

    def fighter(self, *cases: str) -> Fighter:
        return self.table.seating.fighter(self.stance, (*self.cases, *cases))

    @property
    def has_come(self) -> bool:
        return bool(self.get("called in", of_row=True)) or self.seat.member.from_round <= max(
            1, self.table.round
        )

    @property
    def initiative(self) -> Number | None:
        """Its dice are stored, so that this follows its sheet and its form."""
        dice, figure = self.get("dice", of_row=True), self.actor.number(vocabulary.INITIATIVE)
        if not dice or figure is None:
            return None
        cases = Switches(self.cases).chosen(self.actor.cases.get(vocabulary.INITIATIVE, ()))
        return int(dice) + figure + sum(each.amount for each in cases)

    @property
    def rank(self) -> tuple[bool, Number, float]:
        return (initiative := self.initiative) is not None, initiative or 0, self.get("lot", of_row=True) or 0

    @property
    def actions_left(self) -> int:
        """Shock has already been counted."""
        return self.actor.actions - int(self.get("actions") or 0) - bool(self.get("shock"))

    @property
    def is_down(self) -> bool:
        return (health := self.track(vocabulary.HEALTH)) is not None and self.left(health) <= 0

    @property
    def may_act(self) -> bool:
        return not self.get("has acted") and self.has_come and not self.is_down

    @property
    def tracks(self) -> list[Track]:
        return [each for each in self.actor.tracks if each.max.number]

    def track(self, key: str, of: Actor | None = None) -> Track | None:
        found = (e for e in (of or self.actor).tracks if e.kind == "value" and e.key == key and e.max.number)
        return next(found, None)

    def left(self, track: Track) -> Number:
        full, mark = track.max.number or 0, self.table.values.get(self.seat.key_of(track.id))
        if not mark:
            return full
        spent = _exact(mark * scale_of(self.seat.member.role.sheet, track))
        # Some hits leave fractions. One that only comes from a change of form is rounded, and fells nobody.
        return full - spent if self.get("fractions") else full - round(spent) or int(spent < full)

    def leave(self, track: Track, left: Number) -> None:
        if left != self.left(track):
            self.put("fractions", self.get("fractions") or left.denominator > 1)
            spent = max(0, (track.max.number or 0) - left) / scale_of(self.seat.member.role.sheet, track)
            self.table.put(self.seat.key_of(track.id), spent)

    def of_field(self, key: str) -> Number:
        field = self.actor.force_field
        return number_in(field.values, key) if field else 0

    @property
    def field_left(self) -> Number:
        """What its force field stops while it is on."""
        return max(0, self.of_field(vocabulary.STOPS) - _exact(self.get("field lost") or 0))

    @property
    def is_field_off(self) -> bool:
        field = self.actor.force_field
        return (
            field in uncast(self.actor, self.cases)
            if field and field.is_cast
            else bool(self.get("field off"))
        )

    def drop_field(self) -> None:
        if (field := self.actor.force_field) and field.is_cast:
            self.cure(field.name)
        else:
            self.put("field off", True)

    def leave_field(self, left: Number) -> None:
        self.put("field lost", max(0, self.of_field(vocabulary.STOPS) - max(0, left)))

    @property
    def condition(self) -> Condition:
        health, energy = self.track(vocabulary.HEALTH), self.track(vocabulary.ENERGY)
        return Condition(
            self.left(health) if health else 0,
            ((health and health.max.number) or 0) - _exact(self.get("scars") or 0),
            self.left(energy) if energy else self.actor.number(vocabulary.ENERGY),
            0 if self.is_field_off else self.field_left,
            tuple(self.left(each) for each in self.actor.tracks if each.kind == "shots"),
            bool(self.get("shock")),
            int(self.get("defences") or 0),
            int(self.get("prepared") or 0),
            tuple((_exact(damage), int(rounds)) for damage, rounds in self.get("lingering") or ()),
        )

    def become(self, now: Condition) -> None:
        """Store what the combat step gave."""
        was, health, energy = self.condition, self.track(vocabulary.HEALTH), self.track(vocabulary.ENERGY)
        magazines = (each for each in self.actor.tracks if each.kind == "shots")
        for track, left in (
            (health, now.health),
            (energy, now.energy),
            *zip(magazines, now.shots, strict=True),
        ):
            if track and left is not None:
                self.leave(track, left)
        if now.field != was.field:
            self.leave_field(now.field)
        self.put("scars", _exact(self.get("scars") or 0) + was.mends_to - now.mends_to)
        self.put("shock", now.is_shocked and now.health > 0)
        self.put("defences", now.defences)
        self.put("prepared", now.prepared)
        self.put("lingering", [[float(damage), rounds] for damage, rounds in now.lingering])
