"""Small pieces of wording that several outputs share."""

from collections.abc import Iterable

from besm_dsl.base.numbers import counted, show_signed
from besm_dsl.semantics.sheet import Award, Budget


def joined(parts: Iterable[str], between: str = "; ") -> str:
    return between.join(filter(None, parts))


def with_aside(text: str, aside: str) -> str:
    return f"{text} ({aside})" if aside else text


def entry_name(name: str, level: str, label: str) -> str:
    """Write an entry in the order that players do."""
    return joined((name, level, label and f"“{label}”"), " ")


def budget_text(budget: Budget, noun: str) -> str:
    """Write "43 of 45 points", or "43 points" where there is no limit."""
    last = budget.available or budget.spent
    amount = f"{last} {noun}s" if last.number is None else counted(last.number, noun)
    return f"{budget.spent} of {amount}" if budget.available else amount


def award_amount(award: Award) -> str:
    amounts = [(award.points, "CP"), (award.skill_points, "SP")]
    return ", ".join(f"{show_signed(points)} {unit}" for points, unit in amounts if points) or "+0 CP"


def award_in_words(award: Award) -> str:
    amounts = [(award.points, "point"), (award.skill_points, "skill point")]
    return joined((counted(points, noun) for points, noun in amounts if points), " and ") or "0 points"


def award_text(award: Award) -> str:
    return joined((award_amount(award), award.reason), ": ")


def bounds_text(bounds: tuple[int | None, int | None] | None) -> str:
    least, most = bounds or (None, None)
    if least is None:
        return "anything" if most is None else f"at most {most}"
    return f"at least {least}" if most is None else f"{least} to {most}"
