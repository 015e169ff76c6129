"""Awards, approvals and missed awards: the settings that reach only the sheets that they name."""

from collections.abc import Sequence
from typing import NamedTuple

from besm_dsl.base.diagnostics import Code, Diagnostic, Note, misspelt
from besm_dsl.base.names import match_key
from besm_dsl.base.source import Span
from besm_dsl.semantics.sheet import Award
from besm_dsl.semantics.slips.awards import approved_entry, swallowed_amount
from besm_dsl.syntax.ast import Approved, Earned, Entry, Field, Missed, String
from besm_dsl.syntax.quoting import quoted


class Addressed(NamedTuple):
    key: str  # of its field
    typed: Earned | Approved | Missed
    field: Field
    names: frozenset[str]  # the match keys of those that it is for, or only "" for everyone
    is_misread: bool  # its names or reason hold an amount or setting, which has been reported
    entry: Entry | None  # what an approval accepts
    missed_by: frozenset[str] = frozenset()

    @property
    def span(self) -> Span:
        return self.field.span

    @property
    def award(self) -> Award:
        typed = self.typed
        assert isinstance(typed, Earned)
        return Award(typed.points, typed.skill_points, typed.reason.text if typed.reason else "")

    @property
    def gift(self) -> tuple[object, ...]:
        """What it gives and to whom, by which the line is known in another version of its file."""
        what = self.award[:2] if self.key == "earned" else self.entry and match_key(self.entry.span.text)
        return self.key, self.names, what or self.span.text

    def is_for(self, name: str) -> bool:
        return (
            match_key(name) in self.names if self.typed.recipient else match_key(name) not in self.missed_by
        )


def addressed_in(field: Field, problems: list[Diagnostic]) -> Addressed | None:
    """Give None for any other sort of field, and for one that cannot be read."""
    typed = field.value
    entry = approved_entry(typed) if isinstance(typed, Approved) else None
    if not isinstance(typed, Earned | Approved | Missed) or (isinstance(typed, Approved) and not entry):
        return None
    problems += filter(None, [slip := swallowed_amount(field, typed)])
    # A name may itself hold `and` or a comma, so all that follows `for` is a name too.
    names = frozenset(map(match_key, (typed.recipient, *(each.text for each in typed.recipients))))
    return Addressed(field.key, typed, field, names, slip is not None, entry)


def mark_missed(lines: list[Addressed], problems: list[Diagnostic]) -> bool:
    """Withhold each run of missed awards, whichever of its ends is first. Say whether all were found."""
    reported = len(problems)
    for line in lines:
        reasons = line.typed.reasons if isinstance(line.typed, Missed) else ()
        ends = [end for reason in reasons if (end := _position_of(reason, lines, problems)) is not None]
        for index in range(min(ends), max(ends) + 1) if ends else ():
            lines[index] = lines[index]._replace(missed_by=lines[index].missed_by | line.names)
    return len(problems) == reported


def _position_of(reason: String, lines: Sequence[Addressed], problems: list[Diagnostic]) -> int | None:
    """Find the one award for everyone, in the same file, that has this reason."""
    span, key = reason.span, match_key(reason.text)
    awards = ((n, each) for n, each in enumerate(lines) if each.key == "earned" and not each.typed.recipient)
    shared = {n: each.award.reason for n, each in awards if each.span.source is span.source}
    found = [index for index, text in shared.items() if match_key(text) == key]
    if found[1:]:
        message, hint = f"two awards have the reason {span.text}", "give each a reason of its own"
        problems.append(Diagnostic(Code.DUPLICATE, span, message, hint, Note("one is", lines[found[0]].span)))
    elif not found:
        known = {match_key(text): quoted(text) for text in shared.values() if text}
        message = f"no award for everyone in this file has the reason {span.text}"
        hint = "copy all that follows the -- of an earned: line"
        problems.append(misspelt(Code.UNKNOWN_NAME, span, message, known, hint))
    return found[0] if found else None
