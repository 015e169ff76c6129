"""What can be wrong with a file, as data. Codes are stable, and never reused."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Literal, NamedTuple, TypeAlias

from besm_dsl.base.names import is_slip, listed, near_names, suggest
from besm_dsl.base.source import Span


class Code(StrEnum):
    # Reading the text
    SYNTAX = "syntax"
    UNCLOSED = "unclosed"
    STRAY_BRACE = "stray-brace"
    NOT_UTF8 = "not-utf8"
    PAST_LIMIT = "past-limit"
    NO_HEAD = "no-head"
    # Fields
    UNKNOWN_FIELD = "unknown-field"
    BAD_FIELD = "bad-field"
    MISPLACED_FIELD = "misplaced-field"
    DUPLICATE = "duplicate"
    SWALLOWED_TEXT = "swallowed-text"
    MAYBE_SECRET = "maybe-secret"
    UNREAD = "unread"
    # Entries
    UNKNOWN_NAME = "unknown-name"
    OTHER_EDITION = "other-edition"
    WRONG_SECTION = "wrong-section"
    WRONG_PLACE = "wrong-place"
    UNUSUAL_PLACE = "unusual-place"
    MISSING_BRACES = "missing-braces"
    MISSING_STAT = "missing-stat"
    MISSING_LEVEL = "missing-level"
    BAD_LEVEL = "bad-level"
    LEVEL_TOO_HIGH = "level-too-high"
    UNUSUAL_LEVEL = "unusual-level"
    MISSING_LABEL = "missing-label"
    BAD_LABEL = "bad-label"
    NEAR_LABEL = "near-label"
    UNKNOWN_OPTION = "unknown-option"
    BAD_OPTION = "bad-option"
    UNUSUAL_OPTION = "unusual-option"
    BAD_PRICE = "bad-price"
    TYPED_FIGURE = "typed-figure"
    MISSING_GENRE = "missing-genre"
    NOT_OFFERED = "not-offered"
    RULE_BROKEN = "rule-broken"
    RULE_ADVICE = "rule-advice"
    # Points
    OVER_BUDGET = "over-budget"
    NO_BUDGET = "no-budget"
    # Campaigns and templates
    MISPLACED_CAMPAIGN = "misplaced-campaign"
    CAMPAIGN_ONLY = "campaign-only"
    CAMPAIGN_LIMIT = "campaign-limit"
    BANNED = "banned"
    NEEDS_APPROVAL = "needs-approval"
    MISPLACED_NPC = "misplaced-npc"
    UNUSED_CAMPAIGN = "unused-campaign"
    UNKNOWN_RECIPIENT = "unknown-recipient"
    LOST_AWARD = "lost-award"
    SAME_NAME = "same-name"
    UNUSED_TEMPLATE = "unused-template"
    STRAY_TEMPLATE = "stray-template"
    # Encounters
    BROKEN_SHEET = "broken-sheet"
    NO_FOES = "no-foes"
    # Paths and pictures
    BAD_PATH = "bad-path"
    OUTSIDE_PROJECT = "outside-project"
    BAD_PORTRAIT = "bad-portrait"
    MISSING_GLYPH = "missing-glyph"
    # Rules
    BAD_RULE = "bad-rule"
    ALREADY_DEFINED = "already-defined"
    NOT_DEFINED = "not-defined"
    CYCLE = "cycle"
    DIVISION_BY_ZERO = "division-by-zero"

    @property
    def severity(self) -> str:
        return "warning" if self in _WARNINGS else "error"


_WARNINGS = frozenset(
    {
        Code.UNUSUAL_PLACE,
        Code.UNUSUAL_LEVEL,
        Code.UNUSUAL_OPTION,
        Code.TYPED_FIGURE,
        Code.RULE_ADVICE,
        Code.NO_BUDGET,
        Code.NEEDS_APPROVAL,
        Code.UNUSED_CAMPAIGN,
        Code.UNKNOWN_RECIPIENT,
        Code.SAME_NAME,
        Code.UNUSED_TEMPLATE,
        Code.NO_FOES,
    }
)


class Note(NamedTuple):
    """A second place that matters, read as `<text> at <place>`."""

    text: str
    span: Span


class Edit(NamedTuple):
    """New text for a stretch of a file."""

    span: Span
    text: str


Sort: TypeAlias = Literal["text", "rule"]


class Reading(NamedTuple):
    """One thing that some text may mean, and the edit that makes it mean only that."""

    title: str  # in a player's words, such as "Buy Flight 2"
    edit: Edit
    # "text" keeps the figures as they stand, and "rule" makes the words count. None needs a person.
    sort: Sort | None = None


class Diagnostic(NamedTuple):
    """A problem has one certain fix, or readings, or neither. An error with readings is a question."""

    code: Code
    span: Span
    message: str
    hint: str = ""
    note: Note | None = None
    fix: Edit | None = None
    readings: tuple[Reading, ...] = ()
    covers: Span | None = None  # lines about which any other message would be noise, or quote a secret
    advice: str = ""  # the next step for one who sees no text, where that is more than the code implies
    approval: str = ""  # what the campaign would say after `approved:` to end it
    topic: str = (
        ""  # tells apart problems that share a code: the budget that is overspent, or the rule's check
    )

    @property
    def severity(self) -> str:
        return self.code.severity

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    @property
    def edits(self) -> list[Edit]:
        return [self.fix] if self.fix else [each.edit for each in self.readings]

    def answer(self, sort: Sort) -> Edit | None:
        """Give the edit of the one reading of a sort. Of several, none is picked."""
        edits = [each.edit for each in self.readings if each.sort == sort]
        return edits[0] if len(edits) == 1 else None

    def offering(self, *readings: Reading | None) -> "Diagnostic":
        return self._replace(fix=None, readings=tuple(filter(None, readings)))

    def asking(self, title: str, *others: Reading, sort: Sort | None = None) -> "Diagnostic":
        """Make a question of it. A fix that is only likely becomes the first reading, with this title."""
        first = (Reading(title, self.fix, sort),) if self.fix else self.readings
        return self.offering(*first, *others)


class DiagnosticError(Exception):
    """Ends some work with a problem to report."""

    def __init__(self, code: Code, span: Span, message: str, hint: str) -> None:
        self.diagnostic = Diagnostic(code, span, message, hint)


def given_twice(name: str, span: Span, first: Span, hint: str = "keep one of them") -> Diagnostic:
    return Diagnostic(Code.DUPLICATE, span, f"{name} is given twice", hint, Note("it is first given", first))


def misspelt(
    code: Code, span: Span, message: str, known: Mapping[str, str], otherwise: str = "", typed: str = ""
) -> Diagnostic:
    """Offer the known names that `typed`, or else the span, may mean. With none, hint `otherwise`."""
    typed = typed or span.text
    names = near_names(typed, known) or list(filter(None, [suggest(typed, known)]))
    hint = f"did you mean {listed(names)}?" if names else otherwise
    return naming(Diagnostic(code, span, message, hint), names, is_sure=is_slip(typed, names, known))


def naming(problem: Diagnostic, names: Sequence[str], *, is_sure: bool = False) -> Diagnostic:
    """Offer to put each name in place of a problem's span."""
    if is_sure:
        return problem._replace(fix=Edit(problem.span, names[0]))
    return problem.offering(*(Reading(f"It is {name}", Edit(problem.span, name)) for name in names))


def only_words(span: Span, literal: str) -> Reading:
    return Reading("It is only words", Edit(span, literal), "text")


def in_reading_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sort by place and drop repeats: a template or rule that many sheets use is still one mistake."""
    unique = {(str(d.span.source.path), d.span.start, d.code, d.message): d for d in diagnostics}
    ordered = [unique[key] for key in sorted(unique, key=lambda key: key[:2])]
    covered = {(d.covers.source, line) for d in ordered if d.covers for line in d.covers.lines}
    return [d for d in ordered if d.covers or (d.span.source, d.span.line) not in covered]
