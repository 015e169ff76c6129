"""How a figure was reached, as a tree, and that tree written as a player would on paper."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from besm_dsl.rules.formulas import Result, as_text

Operator: TypeAlias = Literal[
    "", "+", "-", "*", "/", "rounded down", "rounded up", "at least", "at most", "stopping at", "from"
]

# How tightly each sort of text binds, which decides where parentheses are needed.
_PHRASE, _SUM, _PRODUCT, _ATOM = range(4)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}


class Origin(NamedTuple):
    """A stat, derived value, entry or option that a figure draws on."""

    kind: str
    name: str


class Derivation(NamedTuple):
    """One step of a sum. A leaf has no operator. `from` says whose effect its one part is."""

    value: Result
    name: str = ""  # what a reader calls a leaf, or the giver of an effect
    origin: Origin | None = None
    operator: Operator = ""
    parts: "tuple[Derivation, ...]" = ()

    def steps(self) -> "Iterator[Derivation]":
        yield self
        for part in self.parts:
            yield from part.steps()

    def origins(self) -> Iterator[Origin]:
        return (step.origin for step in self.steps() if step.origin)

    @property
    def working(self) -> str:
        """The sum in words. Empty where it would only repeat the value."""
        term = _written(self)
        return term.text if term.giver is None else f"from {term.giver}" * bool(term.giver)


class Deferred:
    """A derivation that is built when it is first read, since most never are."""

    def __init__(self, build: Callable[[], Derivation]) -> None:
        self._source: Callable[[], Derivation] | Derivation = build

    def derivation(self) -> Derivation:
        if not isinstance(self._source, Derivation):
            self._source = self._source()
        return self._source

    def __eq__(self, other: object) -> bool:
        return self.derivation() == (other.derivation() if isinstance(other, Deferred) else other)

    def __hash__(self) -> int:
        return hash(self.derivation())

    def __reduce__(self) -> tuple[type[Derivation], tuple[object, ...]]:
        return Derivation, tuple(self.derivation())


class _Term(NamedTuple):
    text: str
    binding: int = _ATOM
    giver: str | None = None  # for a term that is only an amount: what gives it, if anything

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def _amount(value: Result, giver: str = "") -> _Term:
    return _Term(as_text(value) + f" for {giver}" * bool(giver), giver=giver)


def _written(step: Derivation) -> _Term:
    if not step.parts:
        return _Term(f"{step.name} {as_text(step.value)}") if step.name else _amount(step.value)
    first = _written(step.parts[0])
    if step.operator == "from":
        is_named = step.origin in set(step.parts[0].origins())
        return first if is_named else _amount(step.value, step.name)
    if step.operator not in _BINDING:
        bound = "".join(f" {as_text(part.value)}" for part in step.parts[1:])
        return _Term(f"{first.text}, {step.operator}{bound}", _PHRASE)
    sign, second, binding = step.operator, _written(step.parts[1]), _BINDING[step.operator]
    amount = step.parts[1].value
    if sign in "+-" and not isinstance(amount, str) and amount is not None and amount < 0:
        # Nobody says `- Size -1 x 2`.
        givers = ", ".join(dict.fromkeys(origin.name for origin in step.parts[1].origins()))
        sign, second = "-" if sign == "+" else "+", _amount(-amount, givers)
    if sign == "+" and first == _amount(0):
        return second
    if sign == "*" and second == _amount(1) and not step.parts[1].origin:
        return first
    if sign == "*" and (giver := _scaled_entry(step)):
        return _amount(step.value, _written(giver).text)
    text = f"{first.within(binding)} {sign.replace('*', 'x')} {second.within(binding + (sign in '-/'))}"
    return _Term(text, binding)


def _scaled_entry(product: Derivation) -> Derivation | None:
    """Find the entry whose level a product only multiplies by a plain number."""
    named = [step for step in product.steps() if (step.name or step.origin) and not step.parts]
    if len(named) != 1 or all(part.value != named[0].value for part in product.parts):
        return None
    kind = named[0].origin.kind if named[0].origin else "attribute" * named[0].name[0].isupper()
    return named[0] if named[0].name and kind in ("attribute", "defect") else None
