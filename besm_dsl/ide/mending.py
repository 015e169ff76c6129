"""A problem as the builder shows it: where it stands, its words, and the changes that end it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from textwrap import shorten
from typing import NamedTuple

from besm_dsl.base.diagnostics import Code, Diagnostic
from besm_dsl.base.names import listed
from besm_dsl.base.refusal import Refusal
from besm_dsl.ide.annotations import problems_of
from besm_dsl.ide.changes import changed
from besm_dsl.ide.choices import choices_of, homes_of
from besm_dsl.ide.clicks import Change
from besm_dsl.ide.cursor import Cursor, block_at, cursor_at
from besm_dsl.ide.effects import effect_on, price_between
from besm_dsl.ide.forms import fields_with
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.library import starter_of
from besm_dsl.project.model import Address, BlockModel, EntryModel
from besm_dsl.reference.cards import changes
from besm_dsl.rules.rule import Rule
from besm_dsl.semantics.trial import USUAL_STAT
from besm_dsl.syntax import edit, keys
from besm_dsl.syntax.ast import Field
from besm_dsl.view.phrases import joined

_LONGEST_QUOTE = 90
_FURTHEST = 6  # levels from the one that is bought
_UNREAD = (Code.SYNTAX, Code.UNCLOSED, Code.STRAY_BRACE)
_OF_RULES = (Code.RULE_BROKEN, Code.RULE_ADVICE, Code.CAMPAIGN_LIMIT)
_TOO_LOW = (*_OF_RULES, Code.OVER_BUDGET, Code.BAD_LEVEL, Code.MISSING_LEVEL)
_TOO_HIGH = (*_OF_RULES, Code.LEVEL_TOO_HIGH, Code.UNUSUAL_LEVEL, Code.NOT_OFFERED)
_OF_DETAILS = (Code.RULE_ADVICE, Code.BAD_OPTION)
_MISPLACED = (Code.RULE_BROKEN, Code.WRONG_PLACE, Code.UNUSUAL_PLACE)
# The hints of these name no syntax.
_PLAIN = (Code.OVER_BUDGET, Code.BANNED, Code.CAMPAIGN_LIMIT, Code.LEVEL_TOO_HIGH, Code.NOT_OFFERED)
_ADVICE = {
    Code.CAMPAIGN_ONLY: "take it off, or ask your GM",
    Code.NEEDS_APPROVAL: "ask your GM to approve it",
    Code.DUPLICATE: "keep one, or tell them apart by their names",
    Code.BAD_PORTRAIT: "choose the picture again",
    Code.BROKEN_SHEET: "open that sheet, and mend it",
    Code.NO_FOES: "add one",
}

Candidate = tuple[str, Address, Change]


class Spot(NamedTuple):
    address: Address  # of an entry, or of a sheet
    field: str  # the key of a field inside that, or empty
    nth: int


class Mend(NamedTuple):
    title: str
    text: str | None  # the file as mended, or None where the player must choose
    opens: str = ""  # then "defect" for the catalogue, or the key of a field
    is_removal: bool = False
    effect: str = ""  # on its entry's figures, and on the points


def spot_of(problem: Diagnostic, analysis: Analysis) -> Spot:
    return _spot(problem, cursor_at(analysis, problem.span.start))


def _spot(problem: Diagnostic, cursor: Cursor) -> Spot:
    line, model = cursor.statement, cursor.model
    if cursor.entry:
        return Spot(cursor.entry.address, "", 0)
    if isinstance(line, Field) and problem.code != Code.OVER_BUDGET:
        same = fields_with(line.key, model)
        return Spot(model.address, line.key, same.index(line) if line in same else 0)
    return Spot(model.address, "", 0)


def in_plain_words(problem: Diagnostic, analysis: Analysis) -> tuple[str, str]:
    """Give the fact and the next step, for one who does not see the text."""
    cursor, code = cursor_at(analysis, problem.span.start), problem.code
    rule, line = cursor.entry and cursor.entry.rule, cursor.statement
    if code in _UNREAD:
        return f"line {problem.span.line} of the text cannot be read", ""
    if code == Code.MAYBE_SECRET:
        return problem.message, _doubtful_words(problem, cursor)
    if code == Code.MISSING_LABEL and rule and not rule.refers_to:
        return f"{rule.title} needs {rule.label_is or listed(rule.labels) or 'a name'}", ""
    if option := _without_detail(problem, cursor):
        return problem.message, f"fill in {option.needs_detail or option.takes_detail}"
    if code == Code.BAD_FIELD and isinstance(line, Field) and line.is_setting:
        spec = keys.FIELDS[line.key]
        advice = (
            f"try {spec.example}" if spec.form in ("amount", "range") else "clear it, and fill it in again"
        )
        return f"“{line.text[:40]}” will not do for {spec.title or line.key}", advice
    return problem.message, problem.advice or _ADVICE.get(code) or problem.hint * (code in _PLAIN)


def wanted_words(problem: Diagnostic, analysis: Analysis) -> str:
    """Say which box of its entry must be filled in: "label", an option's name, or none."""
    option = _without_detail(problem, cursor_at(analysis, problem.span.start))
    return option.name if option else "label" * (problem.code == Code.MISSING_LABEL)


def _without_detail(problem: Diagnostic, cursor: Cursor) -> Rule | None:
    resolved = cursor.entry.resolved if cursor.entry and problem.code in _OF_DETAILS else None
    bare = (e.rule for e in (resolved.options if resolved else ()) if e.span == problem.span and not e.detail)
    return next((rule for rule in bare if rule and rule.has_detail), None)


def _doubtful_words(problem: Diagnostic, cursor: Cursor) -> str:
    """Say where a doubtful secret is, and quote it. Only one who has the whole text sees this."""
    line, span = cursor.statement, problem.span
    where = cursor.entry.title if cursor.entry else line.key.capitalize() if isinstance(line, Field) else ""
    end = max((each.span.end for each in problem.edits), default=span.end)
    words = shorten(span.source.text[span.start : end], _LONGEST_QUOTE, placeholder="…")
    return joined((where, f"“{words}”"), ": ")


def mends_of(problem: Diagnostic, analysis: Analysis) -> list[Mend]:
    """Try likely changes, and offer those that end the problem without making another."""
    cursor = cursor_at(analysis, problem.span.start)
    spot, entry, model = _spot(problem, cursor), cursor.entry, cursor.model

    def tally(version: Analysis) -> tuple[int, int, int]:
        """Count its like, the other errors and all others. A raised pool may put its sheet over budget."""
        same, others = 0, []
        for each in problems_of(version):
            address = spot_of(each, version).address if each.code == Code.OVER_BUDGET else None
            if (each.code, each.topic) == (problem.code, problem.topic) and address in (None, spot.address):
                same += 1
            elif address is None or len(address) > 1:
                others.append(each)
        return same, sum(each.is_error for each in others), len(others)

    same, errors, others = tally(analysis)

    def best(candidates: Iterable[Candidate]) -> list[Mend]:
        """Give the first that brings no warning, or else the first that brings no error."""
        found = []
        for title, address, change in candidates:
            with suppress(Refusal):
                after = analysis.edited(text := changed(analysis, address, change).text)
                same_now, errors_now, others_now = tally(after)
                if same_now < same and errors_now <= errors:
                    effect = effect_on(address, analysis, after) if change["do"] == "option" else ""
                    price = price_between(*(block_at(each, address[:1]) for each in (analysis, after)))
                    found.append(
                        Mend(title, text, effect=joined((effect, price * ("cost" not in effect)), ", "))
                    )
                    if others_now <= others:
                        return found[-1:]
        return found[:1]

    if spot.field:
        clear: Change = {"do": "field", "key": spot.field, "nth": spot.nth, "text": None}
        return [] if problem.readings else best([("Clear it", spot.address, clear)])
    block = entry.inside if entry else model
    mends = [*_choices(problem, block)]
    for candidates in _candidates(problem, entry, block, analysis):
        mends += best(candidates)
    if entry and entry.kind != "stat" and not (problem.edits or mends):
        rest = changed(analysis, entry.address, {"do": "remove"}).text
        mends.append(Mend(f"Remove {entry.title}", rest, is_removal=True))
    return mends


def _choices(problem: Diagnostic, block: BlockModel) -> Iterator[Mend]:
    if problem.code == Code.BAD_FIELD and not block.top.head.name:
        yield Mend("Name it", None, "name")
    if problem.code in (Code.DUPLICATE, Code.SAME_NAME) and problem.span == block.top.head.span:
        yield Mend("Rename it", None, "name")
    if problem.code == Code.MISSING_GENRE and not block.environment.campaign:
        yield Mend("Choose a genre", None, "genre")
    if problem.topic == "points" and block.place:
        yield from [Mend("Add a defect", None, "defect")] * ("defects" in block.place.takes)
    if problem.code == Code.MISSING_STAT and block.block:
        given = {each.name for each in block.block.of_kind("stat")}
        lacking = [each.title for each in block.environment.ruleset.stats if each.title not in given]
        addition = edit.add_entry(
            block.source, ", ".join(f"{name} {USUAL_STAT}" for name in lacking), "stats"
        )
        text = edit.apply(addition.span.source.text, [addition])
        yield Mend(f"Start {listed(lacking, 'and')} at {USUAL_STAT}", text)


def _candidates(
    problem: Diagnostic, entry: EntryModel | None, block: BlockModel, analysis: Analysis
) -> Iterator[Iterable[Candidate]]:
    """Yield each sort of change, the smallest of it first."""
    code, ruleset, settings = problem.code, block.environment.ruleset, block.environment.settings
    if code in (Code.OVER_BUDGET, Code.NO_BUDGET) and block.block:
        left = block.block.points.left
        if problem.topic == "skill points":
            for rule in (each for each in ruleset.all("attribute") if changes(each, "skillpoints")):
                owned = next((each for each in block.entries() if each.key == rule.key), None)
                yield _levels(owned, 1) if owned else _buying(rule.title, block.address)
        if not (entry or block.environment.campaign):
            over = -(left.number or 0) if left else 0
            points = (settings.number("points") or starter_of(ruleset.edition.name).points) + over
            field: Change = {"do": "field", "key": "points", "nth": 0, "text": str(points)}
            yield [(f"Make the budget {points} points", block.address, field)]
    if entry is None or entry.rule is None:
        return
    yield _levels(entry, -1) if code in _TOO_HIGH else ()
    yield _levels(entry, 1) if code in _TOO_LOW else ()
    choices = choices_of(entry)
    named = [e.name for e in (entry.resolved.options if entry.resolved else ()) if e.span == problem.span]
    for tick in choices.ticks:
        if tick.times and (tick.name in named or (not named and code in _OF_RULES)):
            fewer = [*(each for each in reversed(tick.counts) if each < tick.times), 0]
            yield (_with_option(entry, tick.name, tick.nth, times, tick.detail) for times in fewer)
    if choices.gm_price and code == Code.CAMPAIGN_ONLY:
        yield [("Use the usual price", entry.address, {"do": "gm", "text": ""})]
    for home in (
        homes_of(entry, block_at(analysis, entry.address[:1]))[:_FURTHEST] if code in _MISPLACED else ()
    ):
        move: Change = {"do": "move", "into": home.address, "before": None}
        yield [(f"Move it to {home.title}", entry.address, move)]


def _levels(entry: EntryModel, by: int) -> Iterator[Candidate]:
    if not (entry.rule and entry.rule.has_levels):
        return
    now, allowed = (entry.resolved and entry.resolved.level) or 0, entry.parent.policy().levels(entry.rule)
    start = max(now + 1, allowed.least or 0) if by > 0 else min(now - 1, allowed.most or now)
    for level in filter(allowed.includes, range(start, start + by * _FURTHEST, by)):
        title = f"{'Raise' if by > 0 else 'Lower'} {entry.rule.title} to {level}"
        yield title, entry.address, {"do": "level", "number": level}


def _buying(name: str, address: Address) -> Iterator[Candidate]:
    for level in range(1, _FURTHEST + 1):
        add: Change = {"do": "add", "kind": "attribute", "name": name, "level": level, "answers": {}}
        yield f"Add {name} {level}", address, add


def _with_option(entry: EntryModel, name: str, nth: int, times: int, detail: str) -> Candidate:
    title = f"Lower {name} to {times}" if times else f"Drop {name}"
    return title, entry.address, {"do": "option", "name": name, "nth": nth, "times": times, "detail": detail}
