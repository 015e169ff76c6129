"""Writes the names that awards and approvals are for, and keeps them in step with the sheets."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from pathlib import Path

from besm_dsl.base.diagnostics import Edit
from besm_dsl.base.names import match_key
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Span
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.campaign import Campaign
from besm_dsl.semantics.resolve.awards import Addressed
from besm_dsl.syntax import edit
from besm_dsl.syntax.ast import Approved, Document, Earned, Field, Head, Missed
from besm_dsl.syntax.characters import is_literal
from besm_dsl.syntax.quoting import recipient_text


def names_text(names: Iterable[str]) -> str:
    """Write what follows `for`. A name that holds a comma or `and` must not fall in two."""
    plain = (re.sub('[,"“”]', "", recipient_text(name)) for name in names)
    return ", ".join(re.sub("(?i) (and|&) ", r"-\1-", name) for name in plain)


def heads_under(analysis: Analysis) -> dict[Path, list[Head]]:
    """Give the heads of every sheet of a file's campaign, by their files."""
    campaign = analysis.campaign
    return analysis.project.roster(campaign, campaign.path, []).files if campaign else {}


def require_distinct(names: Iterable[str], analysis: Analysis) -> None:
    heads = [match_key(head.name) for each in heads_under(analysis).values() for head in each]
    if twice := next((each for each in names if heads.count(match_key(each)) > 1), None):
        raise Refusal(f"Two sheets are called {twice}, and both would get this. Rename one of them first.")


def readdressed(campaign: Campaign, old: str, new: str, *, is_absent: bool = False) -> dict[Path, str]:
    """Give each of a campaign's files that names someone, with their new name."""
    edits, quotes = list[Edit](), '"""' * is_absent
    for line in (each.typed for each in campaign.settings.addressed if match_key(new)):
        spans = [each.span for each in line.recipients if match_key(each.text) == match_key(old)]
        if line.recipients and match_key(line.recipient) == match_key(old):
            spans = [line.recipients[0].span.to(line.recipients[-1].span)]
        edits += (Edit(span, quotes + names_text([new]) + quotes) for span in spans)
    return _applied(edits)


def with_known_reasons(old: Campaign, new: Campaign) -> dict[Path, str]:
    """Give the files of a player's new copy that lack a private reason which the old copy has."""
    had, has = (_private_lines(each) for each in (old, new))
    edits = [
        Edit(Span(now.span.source, end := now.typed.recipients[-1].span.end, end), f" -- {reason.span.text}")
        # Where one of several like lines is gone, nothing says which.
        for gift in had
        if len(had[gift]) <= len(has[gift])
        for was, now in zip(had[gift], has[gift], strict=False)
        if (reason := was.typed.reason) and not now.typed.reason
    ]
    return _applied(edits)


def _private_lines(campaign: Campaign) -> defaultdict[Hashable, list[Addressed]]:
    lines = defaultdict[Hashable, list[Addressed]](list)
    for line in (each for each in campaign.settings.addressed if each.typed.recipients):
        lines[line.gift].append(line)
    return lines


def _applied(edits: Collection[Edit]) -> dict[Path, str]:
    sources = {each.span.source for each in edits}
    return {s.path: edit.apply(s.text, [e for e in edits if e.span.source is s]) for s in sources}


def absent_marked(document: Document, readers: Collection[str]) -> Iterator[Edit]:
    """Put the others' names in three quotes. Without their sheets, each could look like a slip."""
    present = set(map(match_key, readers))
    for line in (each.value for each in document.statements if isinstance(each, Field)):
        if isinstance(line, Earned | Approved | Missed) and match_key(line.recipient) not in present:
            absent = (
                e for e in line.recipients if not (match_key(e.text) in present or is_literal(e.span.text))
            )
            yield from (Edit(each.span, f'"""{names_text([each.text])}"""') for each in absent)
