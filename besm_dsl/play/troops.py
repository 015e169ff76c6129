"""Decides as which of its actors each member of a fight stands, and numbers those of one name."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from besm_dsl.base import limits
from besm_dsl.play.choosing import CannotPlayError
from besm_dsl.play.fighter import Fighter, require_same_rules
from besm_dsl.play.situations import NO_SWITCHES, Switches
from besm_dsl.play.tactics import best_pace
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.encounter import Participant
from besm_dsl.semantics.sheet import Actor

# Keeps one who deals or takes no harm at all comparable with another.
_LEAST_PACE = 0.002


class Troop(NamedTuple):
    """All that one line of a side brings to a fight."""

    body: Actor
    actor: Actor
    side: int
    marks: Sequence[str] = ("",)  # for each copy, what follows its name, such as " 2"
    from_round: int = 1
    unused: Sequence[str] = ()  # the forms, vehicles and followers that it has and does not bring

    @property
    def title(self) -> str:
        return title_of(self.body, self.actor)


def title_of(body: Actor, actor: Actor) -> str:
    if actor.name == body.name:
        return body.name
    return f"{body.name} {'in' if actor.kind == 'vehicle' else 'as'} {actor.name}"


def heads_of(members: Sequence[Participant]) -> list[range]:
    """Number each member's copies from 0. Where a later line has more of the same, the numbers go on."""
    counts, heads = Counter[int](), []
    for each in members:
        first = counts[id(each.role.body)]
        counts[id(each.role.body)] += each.copies
        heads.append(range(first, first + each.copies))
    return heads


def marks_of(members: Sequence[Participant]) -> list[list[str]]:
    heads = heads_of(members)
    several = {id(each.role.body) for each, own in zip(members, heads, strict=True) if own.stop > 1}
    return [
        [f" {head + 1}" * (id(each.role.body) in several) for head in own]
        for each, own in zip(members, heads, strict=True)
    ]


def troops_of(members: Sequence[Participant], switches: Switches = NO_SWITCHES) -> list[Troop]:
    if (count := sum(each.copies for each in members)) > limits.FIGHTERS:
        raise CannotPlayError(
            f"this fight has {count:,} fighters, and the limit is {limits.FIGHTERS}: "
            "choose some with --sheet-a and --sheet-b"
        )
    if len({each.side for each in members}) < 2:
        raise CannotPlayError("a fight needs someone on each side")
    require_same_rules(*(each.role.body for each in members))
    present, troops = {id(each.role.body) for each in members}, []
    for each, actor, marks in zip(members, strongest(members, switches), marks_of(members), strict=True):
        sheet, body = each.role[:2]
        others = [other for other in each.role.stances[1:] if other is not actor and each.stance]
        others += (other for other in sheet.bodies if other.owner == body.id and id(other) not in present)
        troops.append(Troop(body, actor, each.side, marks, each.from_round, [e.name for e in others]))
    return troops


def strongest(members: Sequence[Participant], switches: Switches = NO_SWITCHES) -> list[Actor]:
    """Give each the actor that was asked for, or else that which deals the most harm for what it takes."""

    @cache
    def choices(place: int) -> list[Fighter]:
        member, fighters = members[place], []
        for actor in [member.stance] if member.stance else member.role.stances:
            with suppress(CannotPlayError):
                fighters += [Fighter(actor, switches)] * (actor.number(vocabulary.DCV) is not None)
        return fighters

    def merit(fighter: Fighter, side: int) -> float:
        foes = [(e.copies, choices(at)) for at, e in enumerate(members) if e.side != side and choices(at)]
        dealt = sum(copies * min(best_pace(fighter, foe) for foe in ways) for copies, ways in foes)
        taken = sum(copies * max(best_pace(foe, fighter) for foe in ways) for copies, ways in foes)
        return (dealt + _LEAST_PACE) / (taken + _LEAST_PACE)

    actors = []
    for place, member in enumerate(members):
        best = member.stance or member.role.body
        if not member.stance and member.role.stances[1:] and choices(place):
            chosen = max(choices(place), key=lambda each: merit(each, member.side)).actor
            best = next(each for each in member.role.stances if each.id == chosen.id)
        actors.append(best)
    return actors
