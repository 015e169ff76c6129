"""Writes the names that awards and approvals are for, and keeps them in step with the sheets."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from besm_dsl.base.diagnostics import Edit
from besm_dsl.base.names import match_key
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.campaign import Campaign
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


def readdressed(campaign: Campaign, old: str, new: str) -> dict[Path, str]:
    """Give each of a campaign's files that names someone, with their new name."""
    edits: list[Edit] = []
    for line in (each.typed for each in campaign.settings.addressed if match_key(new)):
        spans = [each.span for each in line.recipients if match_key(each.text) == match_key(old)]
        if line.recipients and match_key(line.recipient) == match_key(old):
            spans = [line.recipients[0].span.to(line.recipients[-1].span)]
        edits += (Edit(span, names_text([new])) for span in spans)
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
