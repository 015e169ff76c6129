"""Plays a fight round by round: throws the dice, and has each fighter follow its plan."""

from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, product

from besm_dsl.play import dice
from besm_dsl.play.combat import Aim, Condition, EndRound, Ready, Recover, State, Strike, fresh, step
from besm_dsl.play.exchange import Exchange
from besm_dsl.play.fighter import Fighter
from besm_dsl.play.tactics import Tactic, within_reach
from besm_dsl.rules import vocabulary

# Initiative is thrown with the two further rolls that would settle a tie, each of which weighs this
# much of the last. A third tie is settled by lot.
_LATER_ROLL = 1e-3


class _Thrower(Aim):
    """An aim, with the tables that throw its dice."""

    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange)
        self.attack_steps, self.defence_steps = (
            _steps_of([0, 0, *dice.total_ways(exchange.attacker.edition, each.edge).values()])
            for each in (exchange.attempt, exchange.defence)
        )
        self.extra_targets = max(0, int(exchange.number(vocabulary.EXTRA_TARGETS)))
        self.is_sure = self.is_free and bool(exchange.streaks)
        self._has_effect = cache(exchange.has_effect)

    def is_worth_making(self, me: Condition, foe: Condition) -> bool:
        return bool(self.exchange.streaks or self._has_effect(foe.field)) and self.is_affordable(me)


# An attack, the place of its foe, and the same for each other foe that it may strike too.
_Move = tuple[_Thrower, int, list[tuple[_Thrower, int]]]


class Fight:
    def __init__(
        self,
        sides: Sequence[Sequence[Fighter]],
        moves: Mapping[Fighter, list[Tactic]],
        random: Callable[[], float],
        from_rounds: Sequence[int] = (),
    ) -> None:
        """`from_rounds` has, for each fighter, the round in which it arrives."""
        self._random = random
        self.everyone = [*sides[0], *sides[1]]
        self._second = len(sides[0])  # where the second side starts
        plans = {
            each: _plan(each, own, self._second if each in sides[0] else 0) for each, own in moves.items()
        }
        self._plans = [plans[each] for each in self.everyone]
        self._initiative = list(map(cache(_initiative), self.everyone))
        self._fresh = [fresh(each.actor) for each in self.everyone]
        self._arrivals: dict[int, list[int]] = {}
        for place, first in enumerate(from_rounds or [1] * len(self.everyone)):
            self._arrivals.setdefault(first, []).append(place)
        # Nobody attacks one with no Health, so that stands for one who has yet to come.
        absent = Condition(0, 0, None, 0, ())
        self._start = [
            each if at in self._arrivals.get(1, ()) else absent for at, each in enumerate(self._fresh)
        ]
        self.standing: list[int] = []  # as the last fight ended, with those who never had to come
        self.turns = 0  # attacks and initiative rolls so far, in all fights

    def play(self, most_rounds: int) -> tuple[int | None, int]:
        """Fight once, from fresh. Give the side that wins, if one does, and the rounds that it took."""
        state: State = self._start
        end, second = EndRound(self.everyone), self._second
        standing = self._arrivals.get(1, [])
        awaited = [each for each in range(len(state)) if each not in standing]
        for rounds in range(1, most_rounds + 1):
            if awaited and rounds > 1 and (come := self._arrivals.get(rounds)):
                state = [self._fresh[at] if at in come else each for at, each in enumerate(state)]
                standing, awaited = sorted(standing + come), [each for each in awaited if each not in come]
            self.turns += len(standing) or 1
            start = state
            for who in sorted(standing, key=self._throw_initiative):
                if state[who].health > 0:
                    state = self._take_turn(state, who)
            before = state
            standing = [each for each in standing if before[each].health > 0]
            left = sorted(standing + awaited) if awaited else standing
            if left and left[0] < second <= left[-1]:
                state = after = step(before, end)[0]
                if after != before:
                    standing = [each for each in standing if after[each].health > 0]
                    left = sorted(standing + awaited)
                if before is start and not awaited and not any(map(_may_matter, before, after)):
                    self.standing = left
                    break
            self.standing = left
            if not left or left[-1] < second or left[0] >= second:
                return int(left[0] >= second) if left else None, rounds
        return None, rounds

    def _throw_initiative(self, who: int) -> float:
        """Give a number that is lower for one who goes sooner."""
        totals, steps = self._initiative[who]
        return self._random() * _LATER_ROLL**3 - totals[bisect(steps, self._random())]

    def _take_turn(self, state: State, who: int) -> State:
        """Give the very same state if it has nothing worth doing."""
        random, actions = self._random, self.everyone[who].actor.actions
        if state[who].is_shocked:
            state, actions = step(state, Recover(who))[0], actions - 1
        for _ in range(actions):
            for move in self._plans[who]:
                aim, foe, others = move
                if state[foe].health > 0 and (aim.is_sure or aim.is_worth_making(state[who], state[foe])):
                    break
            else:
                break
            if aim.preparation and state[who].prepared < aim.preparation:
                state = step(state, Ready(who))[0]
                continue
            targets = [(aim, foe, bisect(aim.defence_steps, random()))]
            if others:
                struck = [each for each in others if state[each[1]].health > 0][: aim.extra_targets]
                targets += ((each, at, bisect(each.defence_steps, random())) for each, at in struck)
            self.turns += len(targets)
            state = step(state, Strike(who, bisect(aim.attack_steps, random()), targets))[0]
        return state


def _may_matter(before: Condition, after: Condition) -> bool:
    """Whether the end of a round changed what could still fell a fighter, or let it or a foe attack."""
    return bool(before.lingering) or (before.energy, before.field) != (after.energy, after.field)


def _steps_of(ways: Iterable[int]) -> list[float]:
    """Cut 0 to 1 into a piece for each outcome, so that one random number throws the dice."""
    *sums, throws = accumulate(ways)
    return [each / throws for each in sums]


def _initiative(fighter: Fighter) -> tuple[list[float], list[float]]:
    ways, figure = (
        dice.ways_of(fighter.actor.edition.initiative_dice, fighter.initiative_edge),
        fighter.initiative,
    )
    rolls = list(product(ways, repeat=3))
    totals = [figure + a + _LATER_ROLL * (figure + b + _LATER_ROLL * (figure + c)) for a, b, c in rolls]
    return totals, _steps_of(ways[a] * ways[b] * ways[c] for a, b, c in rolls)


def _plan(fighter: Fighter, moves: list[Tactic], first_foe: int) -> list[_Move]:
    aim_of, plan = cache(_Thrower), []
    for move in within_reach(fighter, moves):
        aim = aim_of(move.exchange)
        same = (each for each in moves if aim.extra_targets and each.exchange.attack is aim.exchange.attack)
        others = [(aim_of(each.exchange), first_foe + each.foe) for each in same if each is not move]
        plan.append((aim, first_foe + move.foe, others))
    return plan
