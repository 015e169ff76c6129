"""Figures that are worked out on demand, once each, from a starting formula and the effects on it."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from besm_dsl.base.diagnostics import Code
from besm_dsl.base.source import Span
from besm_dsl.rules.formulas import (
    EvaluationError,
    Result,
    Scope,
    Unknown,
    as_number,
    combine,
    evaluate,
    fold,
)
from besm_dsl.rulesets import is_built_in
from besm_dsl.semantics.environment import Reporter
from besm_dsl.syntax.rule_ast import Constant, Effect, Formula

_ORDER = {"+=": 0, "-=": 0, "*=": 2, "/=": 2, "rounded down": 3, "rounded up": 3, "at least": 4, "at most": 4}
_BOUNDED_ORDER = 1


class BoundEffect(NamedTuple):
    """An effect, and the scope of the place, entry or option that has it."""

    effect: Effect
    source: "MemoScope"
    visit: Scope | None = None  # one of the entries that an effect with `for` acts for

    @property
    def scope(self) -> Scope:
        return self.visit or self.source

    def amount(self) -> Result:
        """Give the effect's figure, or None where it does not apply."""
        self.source.require_sure()
        if self.effect.condition and not evaluate(self.effect.condition, self.source):
            return None
        amount = evaluate(self.effect.amount, self.scope)
        if amount is None and self.source.is_doubtful:
            raise Unknown
        return amount

    def applied(self, value: Result, amount: Result, *, bounded: bool = True) -> Result:
        effect = self.effect
        if effect.operator.startswith("rounded"):
            return rounded(effect.operator.removeprefix("rounded "), as_number(value, effect.span))
        if effect.operator.startswith("at"):
            return fold("max" if effect.operator == "at least" else "min", (value, amount), effect.span)
        if (
            effect.operator == "+="
            and value is not None
            and isinstance(value, str) != isinstance(amount, str)
        ):
            hint = 'to join them, make both text, as in += "+{level}"; to add them, take off the quotes'
            raise EvaluationError(Code.BAD_RULE, effect.span, "this rule adds a number and text", hint)
        changed = combine(effect.operator[0], value, amount, effect.span)
        if effect.bound is None or not bounded or (bound := evaluate(effect.bound, self.scope)) is None:
            return changed
        # A bound stops this effect. It never undoes what other effects have done.
        outer, inner = ("min", "max") if effect.operator == "+=" else ("max", "min")
        return fold(outer, (changed, fold(inner, (value, bound), effect.span)), effect.span)


class Step(NamedTuple):
    effect: BoundEffect
    amount: Result
    after: Result


class History(NamedTuple):
    """How a figure came about: its first value, the formula that gave it, and each effect that changed it."""

    first: Result
    formula: Formula | None = None
    scope: Scope | None = None
    steps: tuple[Step, ...] = ()

    @property
    def is_plain(self) -> bool:
        return not self.steps and (self.formula is None or isinstance(self.formula, Constant))


class MemoScope(Scope):
    """A scope with figures of its own. It remembers each, and reports a figure that depends on itself."""

    def __init__(self, reporter: Reporter, pending: list[tuple["MemoScope", str]]) -> None:
        self.reporter = reporter
        self.pending = pending  # one list for a whole sheet: the figures now being worked out
        self.effects: dict[str, list[BoundEffect]] = {}
        self.histories: dict[str, History] = {}
        self._values: dict[str, Result] = {}
        self._unknown: set[str] = set()  # pending, or spoilt by a mistake

    @abstractmethod
    def start_of(self, key: str) -> History:
        """Give a figure's value before effects."""

    @abstractmethod
    def describe(self, key: str) -> tuple[str, Span]:
        """Give a figure's name, and the rule that sets it."""

    @property
    def is_doubtful(self) -> bool:
        """Whether a figure that it lacks is missing only because of a mistake."""
        return False

    def require_sure(self) -> None:
        """Raise Unknown if a mistake spoils all that it says."""

    def effects_on(self, key: str) -> list[BoundEffect]:
        return self.effects.get(key, [])

    def finish(self, key: str, value: Result) -> Result:
        return value

    def by_formula(self, formula: Formula | None) -> History:
        return History(evaluate(formula, self), formula, self) if formula else History(None)

    def value(self, key: str) -> Result:
        if key in self._values:
            return self._values[key]
        if key in self._unknown:
            if (self, key) in self.pending:
                self.reporter.report(_cycle(self.pending[self.pending.index((self, key)) :]).diagnostic)
            raise Unknown
        self._unknown.add(key)
        self.pending.append((self, key))
        try:
            value = self._values[key] = self._work_out(key)
        except EvaluationError as error:
            self.reporter.report(error.diagnostic)
            raise Unknown from None
        except RecursionError:
            name, span = self.pending[0][0].describe(self.pending[0][1])
            message = f"{name} rests on too long a chain of other figures"
            self.reporter.report(
                EvaluationError(Code.PAST_LIMIT, span, message, "shorten the chain").diagnostic
            )
            raise Unknown from None
        finally:
            self.pending.pop()
        return value

    def add_effect(self, key: str, effect: BoundEffect) -> None:
        self._values.pop(key, None)
        self.effects.setdefault(key, []).append(effect)

    def history_of(self, key: str) -> History:
        """A constant has none of its own."""
        value = self.value(key)
        return self.histories.get(key) or History(value)

    def adopt(self, other: "MemoScope", key: str) -> None:
        """Take another's figure, and its history, in place of working it out."""
        self._values[key], self.histories[key] = other.value(key), other.history_of(key)

    def _work_out(self, key: str) -> Result:
        history = self.start_of(key)
        value = history.first
        effects = self.effects_on(key) if value is not None else ()
        if effects and (steps := steps_from(value, (each for each in effects if not each.effect.situation))):
            history, value = history._replace(steps=steps), steps[-1].after
        self.histories[key] = history
        return self.finish(key, value)


def steps_from(value: Result, effects: Iterable[BoundEffect]) -> tuple[Step, ...]:
    """Apply effects in their order, and give those that change the value."""
    steps = []
    for each in sorted(effects, key=_order):
        if (amount := each.amount()) is not None and (after := each.applied(value, amount)) != value:
            steps.append(Step(each, amount, value := after))
    return tuple(steps)


def rounded(direction: str, value: Result) -> Result:
    if not direction or value is None or isinstance(value, str):
        return value
    return math.ceil(value) if direction == "up" else math.floor(value)


def _order(bound: BoundEffect) -> int:
    return _BOUNDED_ORDER if bound.effect.bound else _ORDER[bound.effect.operator]


def _cycle(loop: list[tuple[MemoScope, str]]) -> EvaluationError:
    """Word a cycle the same way whichever of its figures was asked for first, so that it is reported once."""
    described = [scope.describe(key) for scope, key in loop]
    names = [name for name, _ in described]
    first = names.index(min(names))
    chain = " needs ".join([*names[first:], *names[: first + 1]][:12])
    spans = [span for _, span in described]
    spans += (each.effect.span for scope, key in loop for each in scope.effects_on(key))
    span = min(spans, key=lambda span: (is_built_in(span.source), str(span.source.path), span.start))
    message = f"these figures go round in a circle: {chain}"
    return EvaluationError(Code.CYCLE, span, message, "work one of them out from something else")
