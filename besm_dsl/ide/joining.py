"""Fits a sheet that arrives to the campaign, and to the copy of it, that are here already."""

from collections.abc import Iterator
from pathlib import Path

from besm_dsl.base.diagnostics import Edit
from besm_dsl.base.names import listed
from besm_dsl.base.numbers import counted
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.model import BlockModel
from besm_dsl.semantics.resolve.settings import meaning_of
from besm_dsl.syntax import edit, keys
from besm_dsl.syntax.ast import Field, Statement, definitions_in, secrets_of
from besm_dsl.syntax.characters import inside_fence, unquote
from besm_dsl.syntax.quoting import secret_text
from besm_dsl.syntax.rule_ast import Definition
from besm_dsl.syntax.secrets import Secret, secrets_in
from besm_dsl.view.changes import paired


def given_way(analysis: Analysis) -> tuple[str, list[str]]:
    """Take out of a player's file all that only its campaign may set. Give the text, and what went."""
    campaign, document = analysis.campaign, analysis.document
    text, (above, sheets) = document.source.text, document.parts()
    players = [each for each in sheets if each.head.kind == "character"]
    if not campaign or not players:
        return text, []
    lines = [*above, *(line for each in players for line in each.statements)]
    ceded: list[Statement] = [*definitions_in(document.statements)]
    said = [f"its house rule {each.name}" for each in ceded if isinstance(each, Definition)]
    for field in (each for each in lines if isinstance(each, Field) and each.is_setting):
        used = [path for span, path in analysis.used.items() if span.line == field.span.line]
        if keys.FIELDS[field.key].players_may_set and not any(_has_rules(e, analysis) for e in used):
            continue
        ceded.append(field)
        theirs = campaign.settings.field(field.key)
        if not theirs or meaning_of(theirs) != meaning_of(field):
            title = "rules in" if used else (keys.FIELDS[field.key].title or field.key).lower()
            said.append(f"its {title} “{field.text}”")
    text = edit.without_all(text, ceded)
    notes = [f"{campaign.name} sets the rules and the points, in place of {listed(said, 'and')}."] * bool(
        said
    )
    if errors := sum(each.is_error for each in analysis.edited(text).diagnostics) * bool(said):
        notes.append(f"Nothing else is converted, which leaves {counted(errors, 'problem')} to mend.")
    return text, notes


def _has_rules(path: Path, analysis: Analysis) -> bool:
    outline = analysis.project.shared_outline(path)
    is_shared = analysis.campaign and path in analysis.campaign.paths
    return not is_shared and bool(outline.definitions or outline.settings)


def with_private_parts(old: Analysis, new: Analysis) -> str:
    """Give a version that came by link with the portraits and secrets that only the old one has."""
    text, before = new.document.source.text, old.document.parts()[1]
    for was, now in reversed(list(zip(before, new.document.parts()[1], strict=False))):
        fields = [{e.key: e for e in each.statements if isinstance(e, Field)} for each in (was, now)]
        if "portrait" in fields[0] and "portrait" not in fields[1]:
            picture = old.path.parent / fields[0]["portrait"].word
            up, common = next(each for each in enumerate(new.path.parents) if each[1] in picture.parents)
            path = Path(*[".."] * up, picture.relative_to(common))
            text = edit.apply(text, [edit.set_field(now, "portrait", path.as_posix())])
    if secrets_in(new.document.source)[0] or not (every := secrets_in(old.document.source)[0]):
        return text
    new, unplaced = new.edited(text), {each.span.start: each for each in every}
    heads = zip(before, new.document.parts()[1], strict=False)
    sheets = ((old.model_at(was.head.span.start), new.model_at(now.head.span.start)) for was, now in heads)
    text = edit.apply(text, [each for pair in sheets for each in _secrets_back(*pair, unplaced)])
    rest = "".join(f"{_written(each)}\n" for each in unplaced.values())
    return text.removesuffix("\n") + f"\n{rest}" if rest else text


def _secrets_back(old: BlockModel, new: BlockModel, unplaced: dict[int, Secret]) -> Iterator[Edit]:
    """Put each secret on the line that had it. If that is gone, its block takes it, under that name."""

    def taken(line: Statement, whose: str = "") -> list[str]:
        found = (unplaced.pop(each.span.start, None) for each in secrets_of(line))
        return [_written(each, whose) for each in found if each]

    def put_on(was: Statement, now: Statement) -> list[Edit]:
        return [edit.insert_after(now.span, f" {each}") for each in taken(was)]

    own, olds, news = list[str](), list(old.entries()), list(new.entries())
    for was, now in paired(olds, news, lambda e: (e.key, e.label), lambda e: (e.key,)):
        if was and now:
            yield from put_on(was.node, now.node)
            yield from _secrets_back(was.inside, now.inside, unplaced) if was.node.body else ()
        elif was:
            lines = (line for e in (was, *was.inside.walk()) for line in (e.node, *e.inside.statements))
            own += (each for line in lines for each in taken(line, f"{was.title}: "))
    were, are = ([e for e in side.statements if isinstance(e, Field)] for side in (old, new))
    for field, same in paired(were, are, lambda e: (e.key,)):
        if field and same:
            yield from put_on(field, same)
        elif field:
            own += taken(field, f"{field.key.capitalize()}: " * (field.key != "secret"))
    yield from [edit.add_lines(new.source, "\n".join(own))] * bool(own)


def _written(secret: Secret, whose: str = "") -> str:
    return secret_text(whose + unquote(inside_fence(secret.words.text)).strip())
