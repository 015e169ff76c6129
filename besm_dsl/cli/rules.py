"""besmc rules"""

from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from besm_dsl import rulesets
from besm_dsl.base.names import listed, match_key
from besm_dsl.base.refusal import Refusal
from besm_dsl.cli import console, inputs
from besm_dsl.cli.inputs import CampaignOption, RootOption
from besm_dsl.project.built_in import built_in, other_than
from besm_dsl.project.campaign import FILE_NAME, Campaign
from besm_dsl.project.library import TEMPLATE
from besm_dsl.reference.lookup import KIND_TITLES, Pasted, Rulebook, item_listing
from besm_dsl.render.plain import as_plain_text
from besm_dsl.rules.search import CALLED, LONGEST_QUERY, entries_called
from besm_dsl.semantics.resolve.settings import Settings
from besm_dsl.view.text_block import Heading, Line, Paragraph, Part

_ADVICE = (
    'For one rule in full, or to search: besmc rules "see in the dark"',
    "For ready-made peoples, roles, gear and foes: besmc rules library",
)


def look_up(
    name: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORDS", help="A rule, a kind such as skills or library, or your own words."),
    ] = None,
    rules: Annotated[str | None, inputs.rules_option()] = None,
    genre: Annotated[str | None, typer.Option(metavar="NAME", help="Price skills for this genre.")] = None,
    campaign: CampaignOption = None,
    root: RootOption = None,
) -> None:
    """List and search the library and the rules in force in this folder, house rules included."""
    typed = " ".join(name or ()).strip()
    if not rules and match_key(typed) in rulesets.names():
        rules, typed = typed, ""
    edition = inputs.edition_named(rules)
    found = inputs.campaign_over(Path(FILE_NAME), inputs.project_at(campaign, root))
    if found and found.environment and edition not in (None, found.environment.ruleset.edition.name):
        found = None
    book = _rulebook(found, edition, genre)
    parts = book.look_up(typed) if typed else _contents(book, found)
    is_answered = not typed or book.named(typed) or book.group(typed)
    elsewhere = "" if is_answered else _elsewhere(book, typed)
    if elsewhere or not parts:
        meant = None if elsewhere else book.suggestion(typed)
        advice = elsewhere or (f"did you mean {meant}?" if meant else "besmc rules lists them all")
        raise Refusal(f"{book.ruleset.edition.name} has no rule called {typed[:LONGEST_QUERY]}: {advice}")
    console.say(_as_text(parts))


def _as_text(parts: Sequence[Part | Pasted]) -> str:
    text, width = "", console.text_width()
    for part in parts:
        if isinstance(part, Pasted):
            text = f"{text.rstrip()}\n{indent(part.text, '    ')}".rstrip() + "\n\n"
        else:
            text += as_plain_text([part], width) + "\n" * (not isinstance(part, Heading))
    return text.rstrip()


def _rulebook(campaign: Campaign | None, edition: str | None, genre: str | None) -> Rulebook:
    environment = campaign.environment if campaign else None
    ruleset = environment.ruleset if environment else built_in(edition or rulesets.DEFAULT)
    settings = campaign.settings if campaign else Settings()
    chosen = ruleset.find("genre", match_key(inputs.genre_in(ruleset, genre) or settings.word("genre")))
    return Rulebook(ruleset, chosen, settings, environment.templates if environment else {})


def _contents(book: Rulebook, campaign: Campaign | None) -> list[Part]:
    edition = book.ruleset.edition
    title = (edition.edition_title or edition.name) + (f", as played in {campaign.name}" if campaign else "")
    templates = item_listing("templates", (item for item in book.items() if item.kind == TEMPLATE))
    advice = Paragraph(tuple(Line("", each) for each in _ADVICE))
    return [Heading(title, 1), *book.listing(book.everything()), *templates, advice]


def _elsewhere(book: Rulebook, typed: str) -> str:
    """Say which other edition has what was asked for, if this one has nothing that goes by those words."""
    if any(hit.score >= CALLED for hit in book.search(typed)):
        return ""
    for other in other_than(book.ruleset.edition.name):
        if names := entries_called(typed, other, KIND_TITLES):
            edition = other.edition.name
            return f"{edition} has {listed(names[:3], 'and')}, so add --rules {edition}"
    return ""
