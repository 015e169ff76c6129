"""What the builder and the text editor show of a file. Offsets count UTF-16 units, as JavaScript does."""

import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from besm_dsl.base.diagnostics import Code, Diagnostic
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Span
from besm_dsl.browser.folder import Folder, analysis_of, name_of
from besm_dsl.ide import completion, hover
from besm_dsl.ide import offers as catalogue
from besm_dsl.ide.annotations import Hint, Role, colours_of, hints_of, problems_of
from besm_dsl.ide.builder import Group, group_of
from besm_dsl.ide.changes import changed
from besm_dsl.ide.choices import Choices, Home, choices_of, homes_of
from besm_dsl.ide.clicks import Change, Edited, SetOption
from besm_dsl.ide.completion import CompletionItem
from besm_dsl.ide.cursor import block_at, entry_at, entry_of
from besm_dsl.ide.effects import Working, effect_on, workings_of_block, workings_of_entry
from besm_dsl.ide.forms import Fieldset, MenuChoice, form_of
from besm_dsl.ide.mending import Mend, Spot, in_plain_words, mends_of, spot_of, wanted_words
from besm_dsl.ide.offers import About, Offer, OfferKind
from besm_dsl.ide.picks import picks_for
from besm_dsl.ide.simple_rules import House, house_of
from besm_dsl.ide.typed_text import as_typed
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.model import Address
from besm_dsl.project.remedies import NO_CHANGE, Remedies
from besm_dsl.syntax.ast import Head
from besm_dsl.syntax.characters import inside_fence, unquote
from besm_dsl.syntax.keys import SHEET_HEADS
from besm_dsl.view.text_block import Line

# A line that is still being typed gives one of these, or else leaves the points unknown.
_HALF_TYPED = (Code.UNKNOWN_FIELD, Code.UNKNOWN_NAME, Code.BAD_FIELD, Code.BAD_PORTRAIT, Code.MISSING_STAT)


class TextEdit(NamedTuple):
    start: int
    end: int
    text: str


class Remedy(NamedTuple):
    title: str
    effect: str  # what it does to the figures; empty for a certain fix
    edit: TextEdit


class Problem(NamedTuple):
    start: int
    end: int
    line: int
    is_error: bool
    is_question: bool
    wants: str  # the box to fill in: "label", an option's name, or none
    message: str
    hint: str
    remedies: list[Remedy]
    spot: Spot  # where the builder shows it
    fact: str  # the message and the hint, as the builder words them
    advice: str
    approval: str


class Colour(NamedTuple):
    start: int
    end: int
    role: Role


class Summary(NamedTuple):
    """What a list of files says of one."""

    kind: str  # of its first head; empty for a file of rules and templates
    name: str
    concept: str
    edition: str
    points: str
    errors: int
    color: str | None
    portrait: str = ""  # its path


class Page(NamedTuple):
    """One sheet or template of a file, or its campaign."""

    address: Address
    kind: str
    name: str
    group: Group | None
    form: list[Fieldset]


class PageName(NamedTuple):
    name: str
    kind: str


class Look(NamedTuple):
    summary: Summary
    is_half_typed: bool
    has_secrets: bool
    problems: list[Problem]
    colours: list[Colour]
    asides: list[Hint]
    names: list[PageName]
    page: Page | None
    first: Address  # of the sheet that sets the paper
    house: House | None  # of a file with no sheet


class Completions(NamedTuple):
    start: int
    end: int
    items: list[CompletionItem]


class Tip(NamedTuple):
    start: int
    end: int
    parts: list[list[Line]]


def look(folder: Folder, page: int) -> Look:
    """Its readings have no effects yet. Those take longer, so the page asks `questions` once typing stops."""
    analysis = analysis_of(folder)
    text, problems = analysis.document.source.text, problems_of(analysis)
    members = analysis.encounter.members if analysis.encounter else ()
    blocks = [sheet.block for sheet in (*analysis.sheets, *(each.role.sheet for each in members))]
    every = [each.head for each in analysis.document.parts()[1]]
    heads, shown = sorted(every, key=lambda head: (head.kind == "template", head.kind != "encounter")), None
    for head in heads[page:][:1] or heads[:1]:
        model = block_at(analysis, [str(every.index(head))])
        name = as_typed("", head.span).partition(":")[2].strip()
        name = unquote(inside_fence(name)).strip() if name else head.name
        shown = Page(model.address, head.kind, name, model.block and group_of(model), form_of(model))
    return Look(
        summary_of(analysis),
        bool(analysis.document.diagnostics)
        or any(each.code in _HALF_TYPED for each in problems)
        or any(purchase.cost.value is None for block in blocks for purchase in block.walk()),
        bool(analysis.encounter and analysis.encounter.secrets)
        or any(inner.secrets for b in blocks for inner in (b, *(p.contents for p in b.walk() if p.contents))),
        _problems(problems, analysis, Remedies(None)),
        [Colour(*_range(span), role) for role, span in colours_of(analysis.document)],
        [Hint(_units(text, each.offset), each.text) for each in hints_of(analysis)],
        [PageName(head.name, head.kind) for head in heads],
        shown,
        [str(every.index(head)) for head in heads[:1]],
        None if analysis.encounter or any(head.kind in SHEET_HEADS for head in heads) else house_of(analysis),
    )


def questions(folder: Folder) -> list[Problem]:
    """Give the problems of `look` again, with what each reading does to the figures."""
    analysis = analysis_of(folder)
    return _problems(problems_of(analysis), analysis, Remedies(analysis))


def summary(folder: Folder) -> Summary:
    return summary_of(analysis_of(folder))


def summary_of(analysis: Analysis) -> Summary:
    errors = sum(each.is_error for each in analysis.diagnostics)
    if fight := analysis.encounter:
        return Summary(
            "encounter",
            fight.name,
            f"Encounter: {fight.line_up}",
            fight.ruleset.edition.edition_title,
            "",
            errors,
            None,
        )
    if analysis.sheets:
        first, more = analysis.sheets[0], len(analysis.sheets) - 1
        concept = next((each.text for each in first.block.details if each.key == "concept"), "")
        spent, available = first.block.points.spent, first.block.points.available
        points = f"{spent} of {available} points" if available else f"{spent} points"
        points = f"and {more} more" if more else f"{first.copies} of them, " * (first.copies > 1) + points
        portrait = name_of(first.block.portrait.path) if first.block.portrait else ""
        return Summary(
            first.kind, first.name, concept, first.edition.title, points, errors, first.block.color, portrait
        )
    heads = _pages(analysis)
    edition = analysis.environments[0].ruleset.edition.edition_title if analysis.environments else ""
    kind, name = (heads[0].kind, heads[0].name) if heads else ("", analysis.path.name)
    return Summary(kind, name, "Campaign" * (kind == "campaign"), edition, "", errors, None)


def change(folder: Folder, address: Address, change: Change) -> Edited:
    return changed(_readable(folder), address, change)


def effect(folder: Folder, address: Address, option: SetOption, is_taken: bool) -> str:
    """Say what an option does to its entry's figures, or would do."""
    now = _readable(folder)
    other = now.edited(changed(now, address, {**option, "times": 0} if is_taken else option).text)
    return effect_on(address, *((other, now) if is_taken else (now, other)))


def mends(folder: Folder, message: str, address: Address) -> list[Mend]:
    """Give no mend for a problem that is gone."""
    now = _readable(folder)
    found = (e for e in problems_of(now) if e.message == message and spot_of(e, now).address == address)
    return next((mends_of(each, now) for each in found), [])


def workings(folder: Folder, address: Address, is_inside: bool) -> list[Working]:
    """Explain the figures of an entry, or those of the sheet or container at that address."""
    analysis = analysis_of(folder)
    if is_inside:
        return list(workings_of_block(block_at(analysis, address)))
    return workings_of_entry(entry_of(analysis, address))


def tidy(folder: Folder) -> Edited:
    from besm_dsl.ide.formatting import format_document
    from besm_dsl.syntax.format.formatter import CannotFormat

    analysis = _readable(folder)
    try:
        return Edited(format_document(analysis.document.source.text, lambda: analysis))
    except CannotFormat as refusal:
        raise Refusal(f"Not tidied: {refusal}") from None


def offers(folder: Folder, address: Address, kind: OfferKind, words: str) -> list[Offer]:
    return catalogue.offers(block_at(analysis_of(folder), address), kind, words)


def about(folder: Folder, address: Address, kind: OfferKind, name: str) -> About:
    return catalogue.about(block_at(analysis_of(folder), address), kind, name)


def picks(folder: Folder, address: Address, key: str, words: str) -> list[MenuChoice]:
    return picks_for(key, block_at(analysis_of(folder), address), words)


def choices(folder: Folder, address: Address) -> Choices:
    return choices_of(entry_of(analysis_of(folder), address))


def homes(folder: Folder, address: Address) -> list[Home]:
    top = block_at(analysis_of(folder), address[:1])
    return homes_of(entry_at(top, address), top)


def complete(folder: Folder, offset: int, on_space: bool) -> Completions:
    analysis = _readable(folder)
    at = _offset(analysis.document.source.text, offset)
    span, items = completion.complete(analysis, at, on_space=on_space)
    return Completions(*_range(span), items)


def tip(folder: Folder, offset: int) -> Tip | None:
    analysis = _readable(folder)
    found = hover.hover_at(analysis, _offset(analysis.document.source.text, offset))
    return found and Tip(*_range(found.span), [list(part.lines) for part in found.parts])


def _pages(analysis: Analysis) -> list[Head]:
    return [each.head for each in analysis.document.parts()[1] if each.head.kind != "template"]


def _readable(folder: Folder) -> Analysis:
    """A file past a limit has no source, and an edit of that would empty it."""
    analysis = analysis_of(folder)
    if folder["texts"][folder["path"]] and not analysis.document.source.text:
        raise Refusal(analysis.document.diagnostics[0].message)
    return analysis


def _problems(problems: list[Diagnostic], analysis: Analysis, remedies: Remedies) -> list[Problem]:
    shown = []
    for each in problems:
        offered = [
            Remedy(
                title,
                effect * (effect != NO_CHANGE or each.code != Code.MAYBE_SECRET),
                TextEdit(*_range(fix.span), fix.text),
            )
            for title, effect, fix, _ in remedies.of(each)
        ]
        (start, end), (fact, advice) = _range(each.span), in_plain_words(each, analysis)
        problem = Problem(
            start,
            end,
            each.span.line,
            each.is_error,
            bool(each.readings),
            wanted_words(each, analysis),
            each.message,
            each.hint,
            offered,
            spot_of(each, analysis),
            fact,
            advice,
            each.approval,
        )
        shown.append(problem)
    return shown


@lru_cache(maxsize=2)
def _wide_in(text: str) -> list[int]:
    """Find each character that takes two UTF-16 units."""
    return [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]


def _units(text: str, offset: int) -> int:
    return offset + bisect_left(_wide_in(text), offset)


def _range(span: Span) -> tuple[int, int]:
    return _units(span.source.text, span.start), _units(span.source.text, span.end)


def _offset(text: str, units: int) -> int:
    return units - bisect_left(_wide_in(text), units, key=lambda offset: _units(text, offset))
