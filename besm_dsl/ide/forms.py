"""The fields of a sheet or a campaign, as a form to fill in."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from besm_dsl import rulesets
from besm_dsl.base.diagnostics import Edit
from besm_dsl.base.names import match_key
from besm_dsl.ide.typed_text import as_typed, hidden_words, sealed, whole_number
from besm_dsl.project.built_in import built_in
from besm_dsl.project.model import BlockModel
from besm_dsl.semantics.resolve.settings import NAMED_BY
from besm_dsl.syntax import edit, keys
from besm_dsl.syntax.ast import Earned, Field
from besm_dsl.syntax.quoting import free_text, one_line, recipient_text
from besm_dsl.view.phrases import joined

AwardPart = Literal["points", "skill points", "reason", "recipient"]

KIND = "kind"  # stands for the head, which is no field

_SHEET_SETTINGS = [
    key for key in keys.SETTINGS if keys.FIELDS[key].control and key not in ("count", "earned")
]
_LIMITS = [key for key in keys.CAMPAIGN_SETTINGS if keys.FIELDS[key].control]
_STORY = (*keys.PROSE, "secret")
# However many lines give one of these, they mean one text or list, so they have one box.
_JOINED = {"secret": "\n\n", "banned": ", "}
_AWARD_PARTS: dict[AwardPart, str] = {
    "points": "Points",
    "skill points": "Skill points",
    "reason": "What for",
    "recipient": "Who gets it, if not everyone",
}


class MenuChoice(NamedTuple):
    value: str
    title: str
    text: str = ""


class FormInput(NamedTuple):
    key: str
    nth: int  # which of the fields with this key, from 0
    title: str
    help: str
    control: keys.Control
    text: str
    items: Sequence[str] = ()  # of a list
    choices: Sequence[MenuChoice] = ()
    part: AwardPart | None = None
    is_own: bool = False  # its key is the player's, so it stays until it is removed


class Fieldset(NamedTuple):
    title: str
    inputs: list[FormInput]
    takes_own: bool = False


def editions() -> list[MenuChoice]:
    found = ((name, built_in(name).edition) for name in rulesets.names())
    return [MenuChoice(name, edition.edition_title, edition.text) for name, edition in found]


def fields_with(key: str, model: BlockModel) -> list[Field]:
    fields = (each for each in model.statements if isinstance(each, Field))
    return [each for each in fields if each.key == key and each.own == (key not in keys.FIELDS)]


def form_of(model: BlockModel) -> list[Fieldset]:
    kind, fields = model.top.head.kind, [each for each in model.statements if isinstance(each, Field)]
    looks = ("portrait", "color", *keys.DETAILS, *dict.fromkeys(e.key for e in fields if e.own))
    sets: dict[str, Sequence[str]] = {"Looks and details": tuple(dict.fromkeys(looks)), "Story": _STORY}
    if len(model.address) > 1:
        if not (fields or (model.block and model.block.stands_alone)):
            return []
        sets["Templates"] = ["templates"]
    elif kind == "campaign":
        sets = {"Rules and points": _SHEET_SETTINGS, "Limits": _LIMITS, "Awards": ["earned"]}
    else:
        settings = [*[KIND] * (kind != "mecha"), *_SHEET_SETTINGS, *["count"] * (kind == "npc"), "earned"]
        if model.environment.campaign:
            # What is the GM's to set is shown only where the sheet sets it, so that it can be cleared.
            free = (*keys.where(players_may_set=True), *["points"] * (kind != "character"))
            settings = [key for key in settings if key in free or fields_with(key, model)]
        sets["Rules and points"] = [key for key in settings if key != "earned"]
        sets["Awards"] = [key for key in settings if key == "earned"]
    inputs = {title: [each for key in sets[title] for each in _inputs(key, model)] for title in sets}
    return [Fieldset(title, each, "portrait" in sets[title]) for title, each in inputs.items() if each]


def _inputs(key: str, model: BlockModel) -> Iterator[FormInput]:
    if key == KIND:
        kinds = [MenuChoice("character", "A player's character"), MenuChoice("npc", "An NPC")]
        yield FormInput(key, 0, "Kind", "", "one", model.top.head.kind, [], kinds)
        return
    spec = keys.FIELDS.get(key) or keys.FieldSpec(key, "printed", "detail", "line", "")
    control, choices = spec.control or "line", values_of(key, model)
    title = spec.title or key[:1].upper() + key[1:]
    help_text = spec.help if spec.builder_help is None else spec.builder_help
    fields = fields_with(key, model)
    if control in ("one", "several") and not choices and not fields:
        return
    if control == "one" and choices and key != "rules":
        choices = [MenuChoice("", spec.default or "none"), *(e for e in choices if e.value != spec.default)]
    if not fields and len(model.address) == 1 and key in model.environment.settings.fields:
        fields = [model.environment.settings.fields[key]]
    titles = {match_key(choice.value): choice.value for choice in choices}
    is_one_box = key in _JOINED or not spec.repeats
    for nth, group in enumerate([fields] if is_one_box else [*([each] for each in fields), []]):
        field, text = group[0] if group else None, _JOINED.get(key, "").join(e.text for e in group)
        if control == "award" and (not field or isinstance(field.value, Earned)):
            yield from _award_inputs(model, nth)
            continue
        if field and key not in _JOINED:
            text = as_typed(field.text, field.text_span) if control in keys.WORD_CONTROLS else field.text
        if control == "one":
            text = titles.get(match_key(text), text or (rulesets.DEFAULT if key == "rules" else ""))
        elif control == "number" and field and isinstance(field.value, int):
            text = str(field.value)
        elif control == "color":
            text = (model.block and model.block.color) or ""
        items = [titles.get(match_key(item.text), item.text) for each in group for item in each.items]
        said = joined(
            (help_text, hidden_words(field.secrets, text) if field and key != "secret" else ""), " "
        )
        yield FormInput(key, nth, title, said, control, text, items, choices, is_own=key not in keys.FIELDS)


def _award_parts(model: BlockModel, nth: int) -> dict[AwardPart, str]:
    for award in (each.value for each in fields_with("earned", model)[nth:][:1]):
        if isinstance(award, Earned):
            points, skills, reason = award.points or "", award.skill_points or "", award.reason
            parts = (str(points), str(skills), reason.text if reason else "", award.recipient)
            return dict(zip(_AWARD_PARTS, parts, strict=True))
    return dict.fromkeys(_AWARD_PARTS, "")


def _award_inputs(model: BlockModel, nth: int) -> Iterator[FormInput]:
    for part, text in _award_parts(model, nth).items():
        if text or part != "recipient" or model.top.head.kind == "campaign":
            control: keys.Control = "number" if part.endswith("points") else "line"
            yield FormInput("earned", nth, _AWARD_PARTS[part], "", control, text, part=part)


def award_with(model: BlockModel, nth: int, part: AwardPart, text: str) -> str | None:
    """Write an award with one part changed. One with nothing left is None."""
    parts = _award_parts(model, nth) | {part: sealed(one_line(text))}
    points, skills = (whole_number(parts[each], is_signed=True) or 0 for each in ("points", "skill points"))
    amounts = joined((f"{points} CP" * bool(points or not skills), f"{skills} SP" * bool(skills)), ", ")
    recipient = recipient_text(parts["recipient"]) if part == "recipient" else parts["recipient"]
    rest = (recipient and f"for {recipient}", parts["reason"] and f"-- {free_text(parts['reason'])}")
    return joined((amounts, *rest), " ") if any(parts.values()) else None


def field_edits(model: BlockModel, key: str, nth: int, text: str | None) -> list[Edit]:
    if key == KIND and text:
        return [edit.set_kind(model.top.head, text)]
    spec, fields = keys.FIELDS.get(key), fields_with(key, model)
    own, others = fields[nth:][:1], fields[1:] if key in _JOINED else []
    if text is None or (spec and not text.strip()):
        return [*map(edit.remove, own + others)]
    text = str(whole_number(text)) if spec and spec.control == "number" else sealed(text)
    return [edit.set_field(model.source, key, text, nth), *map(edit.remove, others)]


def values_of(key: str, model: BlockModel) -> list[MenuChoice]:
    """List what a field may name, where that is not free."""
    if key == "rules":
        return editions()
    ruleset, heads = model.environment.ruleset, (each.head for each in model.environment.templates.values())
    names = sorted({name.replace("_", " ") for kind in NAMED_BY.get(key, ()) for name in ruleset.names(kind)})
    names += keys.FIELDS[key].choices if key in keys.FIELDS else ()
    names += (head.name for head in heads if key == "templates" and head[:2] != model.top.head[:2])
    return [MenuChoice(name, name) for name in names]
