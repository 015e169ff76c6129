"""Who is at a table, and the keys under which what happens to each is stored."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.play.fighter import Fighter
from besm_dsl.play.offers import Maneuver, moves_open_to
from besm_dsl.play.situations import Switches
from besm_dsl.play.troops import heads_of, marks_of, strongest
from besm_dsl.rules import vocabulary
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.semantics.encounter import Participant, Role
from besm_dsl.semantics.sheet import Actor, Protection, Sheet, number_in


def mark_id(sheet: Sheet, has_company: bool, track: str, head: int = 0) -> str:
    """A file's only sheet goes unnamed, so that its marks survive a new name."""
    return f"{match_key(sheet.name) * has_company}@{track}" + f"#{head + 1}" * bool(head)


def uncast(actor: Actor, conditions: Sequence[str]) -> list[Protection]:
    """List the protections that have yet to be paid for. One that has been is a condition of its name."""
    return [each for each in actor.protections if each.is_cast and each.name not in conditions]


class Seat(NamedTuple):
    """One fighter."""

    member: Participant
    home: str  # stands for its file
    head: int  # which copy it is
    name: str
    id: str
    row: str  # the id of the first of its line, with whom it shares a turn

    def key_of(self, track: str) -> str:
        """Give the key of a track. That of an actor, after a `#`, starts the keys of all else about it."""
        role = self.member.role
        return f"{self.home}|{mark_id(role.sheet, role.has_company, track, self.head)}"


class Seating:
    """All that stays the same while no sheet is edited. Without `has_turns`, one player keeps one sheet."""

    def __init__(
        self,
        members: Sequence[Participant],
        home_of: Callable[[Role], str],
        ruleset: Ruleset,
        *,
        has_turns: bool,
    ) -> None:
        self.members, self.has_turns = members, has_turns
        self.conditions = {each.key: each for each in ruleset.all("situation") if each.condition}
        self.rows: list[list[Seat]] = []
        for member, heads, marks in zip(members, heads_of(members), marks_of(members), strict=True):
            role, home = member.role, home_of(member.role)
            ids = [f"#{home}|{mark_id(role.sheet, role.has_company, role.body.id, each)}" for each in heads]
            seats = zip(heads, marks, ids, strict=True)
            self.rows.append([Seat(member, home, h, member.name + mark, id, ids[0]) for h, mark, id in seats])
        self._actors = {id(actor): actor for each in members for actor in each.role.sheet.actors}
        self._stances = {row[0].row: {e.id: e for e in row[0].member.role.stances} for row in self.rows}
        self._fighter, self._moves = cache(self._make_fighter), cache(self._list_moves)

    @cached_property
    def first_stances(self) -> dict[str, Actor]:
        """As whom each row starts a fight. An NPC keeps its other forms for when the GM wants them."""
        best = zip(self.rows, self.members, strongest(self.members), strict=True)
        return {row[0].row: actor if e.role.is_players else e.stance or e.role.body for row, e, actor in best}

    def stances_of(self, seat: Seat) -> dict[str, Actor]:
        return self._stances[seat.row]

    def fighter(self, actor: Actor, cases: Iterable[str]) -> Fighter:
        return self._fighter(id(actor), tuple(cases))

    def moves(self, actor: Actor, cases: Iterable[str]) -> list[Maneuver]:
        return self._moves(id(actor), tuple(cases))

    def _make_fighter(self, actor: int, cases: tuple[str, ...]) -> Fighter:
        fighter = Fighter(self._actors[actor], Switches(cases))
        fighter.armor -= sum(number_in(e.values, vocabulary.WORN_ARMOR) for e in uncast(fighter.actor, cases))
        return fighter

    def _list_moves(self, actor: int, cases: tuple[str, ...]) -> list[Maneuver]:
        return moves_open_to(Switches(cases).applied_to(self._actors[actor]), has_target=self.has_turns)
