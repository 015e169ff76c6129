"""Compares two versions of a sheet or a campaign, and fits one that arrives to what is here."""

from collections import Counter
from typing import NamedTuple

from besm_dsl.base.names import listed, match_key
from besm_dsl.base.numbers import counted
from besm_dsl.base.refusal import Refusal
from besm_dsl.browser.campaigns import LineGroup, sheets_under, sound_handout
from besm_dsl.browser.editing import summary_of
from besm_dsl.browser.folder import Folder, analysis_of, name_of
from besm_dsl.browser.marks import renamed_in_encounters
from besm_dsl.ide.joining import given_way, with_private_parts
from besm_dsl.ide.recipients import heads_under, readdressed, with_known_reasons
from besm_dsl.ide.sharing import public_text
from besm_dsl.project.analysis import Analysis
from besm_dsl.reference.news import news_of
from besm_dsl.render.review_text import sheet_parts
from besm_dsl.view.phrases import budget_text
from besm_dsl.view.review import compare
from besm_dsl.view.text_block import Bullets, Heading, Line


class Fitted(NamedTuple):
    text: str
    notes: list[str]


class Update(NamedTuple):
    texts: dict[str, str]
    changes: list[LineGroup]


def fitted(folder: Folder, old: Folder | None) -> Fitted:
    """Give a sheet that arrives as it is to be kept, in place of any old version."""
    analysis = analysis_of(folder)
    text, notes = given_way(analysis)
    if old:
        before = analysis_of(old)
        text, kept = with_private_parts(before, analysis.edited(text))
        notes += kept
        had, has = (_private_parts(each) for each in (before, analysis.edited(text)))
        if lost := listed((counted(number, noun) for noun, number in (had - has).items()), "and"):
            notes.append(f"It lacks {lost} of the version that is here. History keeps that version.")
    return Fitted(text, notes)


def _private_parts(analysis: Analysis) -> Counter[str]:
    public_text(analysis.document.source, found := Counter[str](), (), ["other sheet"])
    return found


def renamed(folder: Folder, old: str, had_it_first: bool = False) -> dict[str, str] | None:
    """Give the campaign's texts that change as a sheet's awards and encounters follow it from its old name.

    They stay with another who has the old name, unless this one `had_it_first`. Give None while another has
    the new name.
    """
    analysis = analysis_of(folder)
    new, campaign = summary_of(analysis).name, analysis.campaign
    names = Counter(match_key(head.name) for heads in heads_under(analysis).values() for head in heads)
    if not campaign or analysis.encounter:
        return {}
    if (names[match_key(old)] and not had_it_first) or match_key(new) == match_key(old):
        return {}
    texts = readdressed(campaign, old, new) if campaign.shared.names(old) else {}
    if texts and (names[match_key(new)] > 1 or campaign.shared.names(new)):
        return None
    encounters = renamed_in_encounters(folder, [(old, new, "")])
    if encounters and (names[match_key(new)] > 1 or not match_key(new)):
        return None
    return {name_of(path): text for path, text in texts.items()} | encounters


def _called(folder: Folder, old: str) -> Folder:
    return {**folder, "texts": folder["texts"] | (renamed(folder, old) or {})}


def changes(earlier: Folder, later: Folder) -> list[LineGroup]:
    """Say what differs between two versions of a file, as `besmc diff` does. A purchase has a depth."""
    was, now = (summary_of(analysis_of(each)) for each in (earlier, later))
    if "encounter" in (was.kind, now.kind):
        old, new = (Counter(each["texts"][each["path"]].split("\n")) for each in (earlier, later))
        lines = [
            Line(lead, f" {e.strip()}")
            for lead, some in (("Gone:", old - new), ("New:", new - old))
            for e in some
            if e.strip()
        ]
        return [LineGroup("", lines)] * bool(lines)
    if "campaign" in (was.kind, now.kind):
        return _news(analysis_of(earlier), analysis_of(later), None)
    before, after = analysis_of(_called(earlier, now.name)), analysis_of(_called(later, was.name))
    sheets, passages = compare({"": before}, {"": after}, gm=True), []
    for sheet in sheets:
        passages.append(LineGroup(sheet.name * (len(after.sheets) > 1), []))
        for part in sheet_parts(sheet):
            if isinstance(part, Heading):
                passages.append(LineGroup(part.text, []))
            else:
                passages[-1].lines.extend(
                    e._replace(depth=int(isinstance(part, Bullets))) for e in part.lines
                )
    has_changed = any(each.has_changed for each in sheets)
    passages = [each for each in passages if each.lines and has_changed]
    return passages + _problems(after) * has_changed


def _news(old: Analysis, new: Analysis, readers: list[str] | None) -> list[LineGroup]:
    sound_handout(new)
    try:
        sound_handout(old)
    except Refusal:
        return [LineGroup("", [Line("", "The earlier version has a mistake that hides its rules.")])]
    lines = [Line("", each) for each in news_of(old, new, readers)]
    return [LineGroup("", lines)] * bool(lines)


def _problems(analysis: Analysis) -> list[LineGroup]:
    found = (each for each in analysis.diagnostics if each.is_error or each.approval)
    lines = [Line("Needs approval:" if each.approval else "To mend:", f" {each.message}") for each in found]
    return [LineGroup("Under the rules as they are now", lines)] * bool(lines)


def update(folder: Folder, texts: dict[str, str], called: dict[str, str], others: list[str]) -> Update:
    """Give a campaign's new texts as a player is to keep them, and what is new in them for that player.

    `called` has, by each sheet's path, the name that the GM knows it by. `others` has the names that a sheet
    here shares with another player's, whose awards must not reach it.
    """
    new: Folder = {**folder, "texts": folder["texts"] | texts}
    for name in others:
        if campaign := analysis_of(new).campaign:
            apart = readdressed(campaign, name, f"another {name}", is_absent=True)
            new["texts"] |= {name_of(path): text for path, text in apart.items()}
    for path, name in called.items():
        new["texts"] = _called({**new, "path": path}, name)["texts"]
    before, after = analysis_of(folder), analysis_of(new)
    if before.campaign and after.campaign:
        known = with_known_reasons(before.campaign, after.campaign)
        new["texts"] |= {name_of(path): text for path, text in known.items()}
        after = analysis_of(new)
    files = list(sheets_under(after))
    news = _news(before, after, [sheet.name for file in files for sheet in file.sheets])
    for file in files if news else ():
        lines = [Line("", f"Spends {budget_text(each.block.points, 'point')}.") for each in file.sheets]
        lines += (Line("To mend:", f" {each.message}") for each in file.diagnostics if each.is_error)
        news.append(LineGroup(summary_of(file).name, lines))
    return Update({path: new["texts"][path] for path in texts}, news)
