"""Whoever rolls or fights: a sheet, or a mecha, servant or form on it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from besm_dsl.names import by_key, listed, match_key, suggest
from besm_dsl.numbers import Number
from besm_dsl.semantics.sheet import Attack, Block, Edition, Figure, Purchase, Sheet

Thing = TypeVar("Thing")

_MOST_NAMES_LISTED = 20


class CannotPlayError(Exception):
    """What was asked makes no sense for this sheet. The message is for the player."""


class Actor(NamedTuple):
    name: str
    edition: Edition
    block: Block
    pilot: "Actor | None" = None  # lends its stats and combat values to a block that has no stats

    @property
    def stats(self) -> Mapping[str, Figure]:
        return self.pilot.stats if self.pilot else self.block.stats

    def own_figure(self, key: str) -> Figure | None:
        derived = self.block.value(key)
        return derived.figure if derived and derived.figure.number is not None else None

    def figure(self, key: str) -> Figure | None:
        return self.own_figure(key) or (self.pilot.figure(key) if self.pilot else None)

    def number(self, key: str, name: str) -> Number:
        figure = self.figure(key)
        if figure is None or figure.number is None:
            advice = "" if self.stats else ": put it in its pilot's sheet, and choose it there by name"
            raise CannotPlayError(f"{self.name} has no {name}{advice}")
        return figure.number

    def carried(self) -> Iterator[tuple[Purchase, Block]]:
        """Yield the things that have figures of their own but are worn or held, such as an armored item."""
        for purchase in self.block.walk(into_separate=False):
            inside = purchase.contents
            if inside and inside.stands_alone and not inside.stats and match_key(inside.place) != "mecha":
                yield purchase, inside
                yield from self._replace(block=inside).carried()

    def blocks(self) -> list[Block]:
        return [self.block, *(block for _, block in self.carried())]

    def purchases(self) -> list[Purchase]:
        return [purchase for block in self.blocks() for purchase in block.walk(into_separate=False)]

    def attacks(self) -> list[Attack]:
        """List those that are rolled and do a known damage."""
        return [
            attack
            for block in self.blocks()
            for attack in block.attacks
            if all(key in attack.values for key in ("roll", "total_damage"))
        ]

    def initiative_edge(self) -> int:
        return sum(int(number_in(purchase.values, "initiative_edge")) for purchase in self.purchases())


def number_in(values: Mapping[str, Figure], key: str, otherwise: Number = 0) -> Number:
    number = values[key].number if key in values else None
    return otherwise if number is None else number


def choose_actor(sheets: Sequence[Sheet], name: str | None, flag: str) -> tuple[Actor, Sheet]:
    """Find a sheet, or something on one, by name. `flag` is how the player names one."""
    tops = [(Actor(sheet.name, sheet.edition, sheet.block), sheet) for sheet in sheets]
    if name is None:
        if len(tops) > 1:
            raise CannotPlayError(
                f"this file has several sheets: add {flag} with {_some_of(sheet.name for sheet in sheets)}"
            )
        return tops[0]
    inner = [(each, sheet) for top, sheet in tops for each in _within(top)]
    # A form may bear its owner's name, and the sheet itself is then the one meant.
    is_top = any(match_key(sheet.name) == match_key(name) for sheet in sheets)
    return pick(name, [(pair[0].name, pair) for pair in (tops if is_top else tops + inner)], "sheet")


def pick(typed: str, choices: Sequence[tuple[str, Thing]], what: str) -> Thing:
    """Match as names do. A near miss is an error with a suggestion, never a guess."""
    found = [thing for name, thing in choices if match_key(name) == match_key(typed)]
    if len(found) > 1:
        raise CannotPlayError(f"more than one {what} is called {typed}: give each a name of its own")
    if found:
        return found[0]
    names = by_key(name for name, _ in choices)
    meant = suggest(typed, names)
    advice = f": did you mean {meant}?" if meant else f": choose {_some_of(names.values())}" if names else ""
    raise CannotPlayError(f"there is no {what} called {typed}{advice}")


def _some_of(names: Iterable[str]) -> str:
    every = list(dict.fromkeys(names))
    rest = len(every) - _MOST_NAMES_LISTED
    return listed([*every[:_MOST_NAMES_LISTED], f"{rest} more"] if rest > 1 else every)


def _within(owner: Actor) -> Iterator[Actor]:
    for purchase in owner.block.walk(into_separate=False):
        if (inside := purchase.contents) and inside.stands_alone:
            actor = Actor(
                purchase.label or purchase.name, owner.edition, inside, None if inside.stats else owner
            )
            yield actor
            yield from _within(actor)
