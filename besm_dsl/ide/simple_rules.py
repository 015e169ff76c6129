"""The house rules that a form can hold: a new attribute, skill or defect, or a new price for an old one."""

from typing import NamedTuple, TypedDict

from besm_dsl.base.diagnostics import Edit
from besm_dsl.base.names import match_key
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Span
from besm_dsl.ide.typed_text import whole_number
from besm_dsl.project.analysis import Analysis
from besm_dsl.rules.keys import BOUGHT_KINDS
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.syntax import edit
from besm_dsl.syntax.ast import Document, definitions_in
from besm_dsl.syntax.quoting import one_line
from besm_dsl.syntax.rule_ast import Binary, Constant, Definition, Effect, Name, RuleLine, Setting
from besm_dsl.view.phrases import joined


class SimpleRule(TypedDict):
    """Each part is as it is typed, and empty where the rule leaves it alone."""

    verb: str  # "define" or "change"
    kind: str
    name: str
    cost: str
    levels: str
    stat: str
    text: str
    adds_to: str  # a derived value
    adds: str  # for each level


class ListedRule(NamedTuple):
    name: str
    caption: str
    form: SimpleRule | None  # None for one that only the text can hold
    start: int


class House(NamedTuple):
    """A file's house rules, and what the form for one offers."""

    rules: list[ListedRule]
    stats: list[str]
    values: list[str]
    entries: dict[str, list[str]]  # by their kind


def _definitions(document: Document) -> list[Definition]:
    return list(definitions_in(document.statements))


def house_of(analysis: Analysis) -> House:
    ruleset, found = analysis.environment_at(0).ruleset, []
    for each in _definitions(analysis.document):
        form = _form_of(each, ruleset)
        caption = f"{'New' if each.verb == 'define' else 'Changed'} {each.kind}"
        facts = (form["cost"] and f"{form['cost']} a level", form["text"]) if form else ()
        found.append(ListedRule(each.name, joined((caption, *facts), " · "), form, each.span.start))
    values = [each.title for each in ruleset.all("derived") if not (each.hidden or each.minor)]
    entries: dict[str, list[str]] = {kind: sorted(ruleset.names(kind)) for kind in BOUGHT_KINDS}
    return House(found, [each.title for each in ruleset.stats], values, entries)


def _form_of(definition: Definition, ruleset: Ruleset) -> SimpleRule | None:
    parts: dict[str, str] = {}
    for line in definition.lines:
        if not (part := _part_of(line, ruleset)) or part.keys() & parts.keys():
            return None
        parts |= part
    if definition.kind not in BOUGHT_KINDS or definition.broken:
        return None
    return SimpleRule(
        verb=definition.verb,
        kind=definition.kind,
        name=definition.name,
        cost=parts.get("cost", ""),
        levels=parts.get("levels", ""),
        stat=parts.get("stat", ""),
        text=parts.get("text", ""),
        adds_to=parts.get("adds_to", ""),
        adds=parts.get("adds", ""),
    )


def _part_of(line: RuleLine, ruleset: Ruleset) -> dict[str, str]:
    match line:
        case Setting("cost", _, Constant(int(cost))):
            return {"cost": str(cost)}
        case Setting("levels" | "stat" | "text" as key, (words,)) if key != "levels" or words.isdecimal():
            return {key: words}
        case Effect(
            Name((key,)), "+=", Binary("*", Name(("level",)), Constant(int(each))), None, None, None, _, None
        ) if value := ruleset.find("derived", key):
            return {"adds_to": value.title, "adds": str(each)}
    return {}


def with_rule(analysis: Analysis, nth: int, form: SimpleRule | None) -> str:
    """Write a rule in place of the file's nth, or after the last. With no form, remove that one."""
    document = analysis.document
    old, source = _definitions(document)[nth:][:1], document.source
    if form is None:
        return edit.apply(source.text, map(edit.remove, old))
    form = _tidied(form)
    # It would work below a template too, but look like a part of that.
    templates = (each.head.span.start for each in document.parts()[1] if each.head.kind == "template")
    end = len(source.text[: next(templates, None)].rstrip())
    change = (
        Edit(old[0].span, _text_of(form)) if old else Edit(Span(source, end, end), f"\n\n{_text_of(form)}")
    )
    after = analysis.edited(edit.apply(source.text, [change]))
    ruleset, known = after.environment_at(0).ruleset, {each.message for each in analysis.diagnostics}
    if form not in (_form_of(each, ruleset) for each in _definitions(after.document)):
        raise Refusal("A name holds only words, and the text cannot hold a # sign, braces or a secret.")
    if error := next((e for e in after.diagnostics if e.is_error and e.message not in known), None):
        raise Refusal(f"That is not kept: {error.message}.")
    return after.document.source.text


def _tidied(form: SimpleRule) -> SimpleRule:
    cost, levels, adds = (whole_number(each) for each in (form["cost"], form["levels"], form["adds"]))
    if not match_key(form["name"]):
        raise Refusal("Give it a name." if form["verb"] == "define" else "Choose what to change.")
    if cost is None and (form["verb"] == "define" or not (levels or form["text"].strip())):
        raise Refusal("Say what a level costs.")
    if form["adds_to"] and not adds:
        raise Refusal(f"Say how much each level adds to {form['adds_to']}.")
    return {
        **form,
        "name": one_line(form["name"]),
        "text": one_line(form["text"]),
        "cost": "" if cost is None else str(cost),
        "levels": str(levels or ""),
        "adds": str(adds) if form["adds_to"] else "",
    }


def _text_of(form: SimpleRule) -> str:
    keys = {"cost": form["cost"], "levels": form["levels"], "stat": form["stat"], "text": form["text"]}
    lines = [f"{key}: {value}" for key, value in keys.items() if value]
    lines += [f"{form['adds_to'].lower()} += level * {form['adds']}"] * bool(form["adds_to"])
    return f"{form['verb']} {form['kind']} {form['name']} {{\n" + "".join(f"  {e}\n" for e in lines) + "}"
