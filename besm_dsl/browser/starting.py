"""Writes a new sheet or campaign: from the library, from a pasted stat block, or from nothing."""

from typing import Literal, NamedTuple, TypedDict

from besm_dsl.base import limits
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Source
from besm_dsl.browser.folder import ROOT, Folder, analysis_of, file_stem, project_of
from besm_dsl.ide.forms import RUN_BY, MenuChoice
from besm_dsl.ide.sharing import comments_out
from besm_dsl.ide.typed_text import sealed, whole_number
from besm_dsl.project.analysis import draft_compiler
from besm_dsl.project.campaign import FILE_NAME
from besm_dsl.project.files import SUFFIX
from besm_dsl.project.library import starter_of
from besm_dsl.reference.concepts import character_from, items_open_to
from besm_dsl.reference.starters import Draft, Request, campaign_starter
from besm_dsl.semantics.trial import USUAL_STAT
from besm_dsl.syntax import edit
from besm_dsl.syntax.ast import Field
from besm_dsl.syntax.parser import parse
from besm_dsl.syntax.quoting import field_text
from besm_dsl.view.phrases import joined

_QUOTED = 60
_SHELVES = {
    "character": {"template": "From the campaign", "people": "People", "role": "Role"},
    "npc": {"foe": "Foe", "template": "From the campaign", "people": "People", "role": "Role"},
}
_WHOLE = ("role", "foe")  # these spend all the points, and any other only its own


class Wish(TypedDict):
    kind: Literal["character", "npc"]
    name: str
    edition: str  # unless a campaign sets it
    points: str  # as typed
    genre: str
    count: str  # as typed
    items: list[str]


class Idea(NamedTuple):
    name: str
    summary: str


class Shelf(NamedTuple):
    title: str
    ideas: list[Idea]
    spends_all: bool


class Beginnings(NamedTuple):
    points: int
    budgets: list[MenuChoice]
    genres: list[MenuChoice]
    shelves: list[Shelf]


class Written(NamedTuple):
    name: str  # for its file
    text: str
    notes: list[str]


def beginnings(campaign: Folder | None, wish: Wish) -> Beginnings:
    request = _request(campaign, wish)
    items = items_open_to(request)
    shelves = (
        Shelf(
            title,
            [Idea(item.name, item.summary) for item in items if item.kind == kind],
            (wish["kind"], kind) == ("character", "role"),
        )
        for kind, title in _SHELVES[wish["kind"]].items()
    )
    starter = starter_of(request.edition)
    budgets = [MenuChoice(points, points, called) for points, called in starter.budgets.items()]
    genres = [MenuChoice(each.title.lower(), each.title) for each in request.ruleset.all("genre")]
    return Beginnings(starter.points, budgets, genres, [each for each in shelves if each.ideas])


def new_sheet(campaign: Folder | None, wish: Wish) -> Written:
    request = _request(campaign, wish)
    home = (ROOT / campaign["path"]).parent if campaign else ROOT
    path = home / ("npcs/.new.besm" if request.kind == "npc" else ".new.besm")
    judge = draft_compiler(path, project_of(campaign["texts"].items() if campaign else ()))
    left_out: tuple[str, ...] = ()
    if items := [item for item in items_open_to(request) if item.name in wish["items"]]:
        grows = any(item.kind in _WHOLE for item in items)
        text, left_out = character_from(items, request, judge, grows=grows)
    else:
        text = Draft(request, {}, USUAL_STAT, judge).text
    # A starter's comments tell of the command line, and its background only holds a place.
    document = parse(Source(ROOT, text))
    filler = (each for each in document.statements if isinstance(each, Field) and each.key == "background")
    text = edit.apply(text, [*map(edit.remove, filler), *comments_out(document)]).strip() + "\n"
    return Written(file_stem(request.name) + SUFFIX, text, [f"Left out {each}." for each in left_out])


def new_campaign(name: str, run_by: str, edition: str) -> Written:
    title = field_text("campaign", sealed(name) or "New Campaign")
    document = parse(Source(ROOT, campaign_starter(title, edition)))
    edits = comments_out(document)
    if run_by.strip():
        edits.append(edit.set_field(document.parts()[1][0], RUN_BY, sealed(run_by)))
    return Written(FILE_NAME, edit.apply(document.source.text, edits).strip() + "\n", [])


def new_encounter(name: str) -> Written:
    return Written(
        file_stem(name) + SUFFIX, f"encounter: {field_text('encounter', sealed(name))}\nfoes:\n", []
    )


def _request(folder: Folder | None, wish: Wish) -> Request:
    usual = next(iter(wish["items"]), "New NPC") if wish["kind"] == "npc" else "New Character"
    request = Request(sealed(wish["name"]) or usual, wish["edition"], kind=wish["kind"])
    if not 1 <= (copies := 1 if (typed := whole_number(wish["count"])) is None else typed) <= limits.COPIES:
        raise Refusal(f"There can be from 1 to {limits.COPIES} of them.")
    request = request._replace(copies=copies)
    if folder is None:
        return request._replace(points=whole_number(wish["points"]), genre=wish["genre"])
    campaign = analysis_of(folder).campaign
    if not campaign or not campaign.environment:
        raise Refusal("This campaign has a mistake that hides its rules. Its GM must mend that first.")
    return request._replace(campaign=campaign, edition=campaign.environment.ruleset.edition.name)


class UnreadLine(NamedTuple):
    text: str  # what follows `unread:`
    line: int  # in the source


class PastedSheet(NamedTuple):
    text: str
    notes: list[str]
    unread: list[UnreadLine]


def paste(text: str, edition: str | None, file: str) -> PastedSheet:
    """Read a stat block, and say where each question in the result came from."""
    from besm_dsl.importers.stat_block import import_stat_block

    try:
        result = import_stat_block(text, edition, file)
    except Refusal as error:
        raise Refusal(f"That cannot be read: {error}.") from None
    # A note may be shown without the source in view, so its line is quoted and not numbered.
    lines = dict(enumerate(Source(ROOT, text).text.split("\n")[1:], 2))
    notes = [
        joined((lines.get(each.line, "").strip()[:_QUOTED], each.text), " → ")
        for each in result.notices
        if not each.unread
    ]
    unread = [UnreadLine(each.unread, each.line) for each in result.notices if each.unread]
    return PastedSheet(result.text, notes, unread)
