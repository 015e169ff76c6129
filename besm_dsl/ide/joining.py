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


def with_private_parts(old: Analysis, new: Analysis) -> tuple[str, list[str]]:
    """Give a new version with the portraits and secrets that only the old one has, and notes on that."""
    text, before = new.document.source.text, old.document.parts()[1]
    for was, now in reversed(list(zip(before, new.document.parts()[1], strict=False))):
        fields = [{e.key: e for e in each.statements if isinstance(e, Field)} for each in (was, now)]
        if "portrait" in fields[0] and "portrait" not in fields[1]:
            picture = old.path.parent / fields[0]["portrait"].word
            up, common = next(each for each in enumerate(new.path.parents) if each[1] in picture.parents)
            path = Path(*[".."] * up, picture.relative_to(common))
            text = edit.apply(text, [edit.set_field(now, "portrait", path.as_posix())])
    theirs = set(map(_written, secrets_in(new.document.source)[0]))
    keeper = _SecretKeeper([e for e in secrets_in(old.document.source)[0] if _written(e) not in theirs])
    if not (count := len(keeper.unplaced)):
        return text, []
    new = new.edited(text)
    heads = zip(before, new.document.parts()[1], strict=False)
    sheets = ((old.model_at(was.head.span.start), new.model_at(now.head.span.start)) for was, now in heads)
    text = edit.apply(text, [each for pair in sheets for each in keeper.edits(*pair)])
    rest = "".join(f"{_written(each)}\n" for each in keeper.unplaced.values())
    notes = [f"{each} is gone. Its secret stays, with those of its owner." for each in keeper.orphans]
    notes += [f"Its secrets are added to {counted(count, 'secret')} that only yours has."] * bool(theirs)
    return text.removesuffix("\n") + f"\n{rest}" if rest else text, notes


class _SecretKeeper:
    """Puts each secret on the line that had it. If that is gone, its block takes it, under that name."""

    def __init__(self, secrets: list[Secret]) -> None:
        self.unplaced = {each.span.start: each for each in secrets}
        self.orphans: list[str] = []  # the titles of entries that are gone, and had a secret

    def edits(self, old: BlockModel, new: BlockModel) -> Iterator[Edit]:
        own, olds, news = list[str](), list(old.entries()), list(new.entries())
        for was, now in paired(olds, news, lambda e: (e.key, e.label), lambda e: (e.key,)):
            if was and now:
                yield from self._put_on(was.node, now.node)
                own += self._take(was.node, f"{was.title}: ")
                yield from self.edits(was.inside, now.inside) if was.node.body else ()
            elif was:
                lines = (line for e in (was, *was.inside.walk()) for line in (e.node, *e.inside.statements))
                own += (found := [each for line in lines for each in self._take(line, f"{was.title}: ")])
                self.orphans += [was.title] * bool(found)
        were, are = ([e for e in side.statements if isinstance(e, Field)] for side in (old, new))
        for field, same in paired(were, are, lambda e: (e.key,)):
            if field and same:
                yield from self._put_on(field, same)
            if field:
                own += self._take(field, f"{field.key.capitalize()}: " * (field.key != "secret"))
        yield from [edit.add_lines(new.source, "\n".join(own))] if own else ()

    def _take(self, line: Statement, whose: str = "") -> list[str]:
        found = (self.unplaced.pop(each.span.start, None) for each in secrets_of(line))
        return [_written(each, whose) for each in found if each]

    def _put_on(self, was: Statement, now: Statement) -> list[Edit]:
        """A secret that is on the new line might take in whatever follows it."""
        return [] if secrets_of(now) else [edit.insert_after(now.span, f" {e}") for e in self._take(was)]


def _written(secret: Secret, whose: str = "") -> str:
    return secret_text(whose + unquote(inside_fence(secret.words.text)).strip())
