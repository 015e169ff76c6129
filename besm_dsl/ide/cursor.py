"""Finds what is at an offset or an address in a file, and the rule or template that it stands for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Source, Span
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.model import Address, BlockModel, EntryModel, SheetEnvironment
from besm_dsl.reference.cards import house_span
from besm_dsl.rules import builtins
from besm_dsl.rules.keys import KIND_OF_SECTION, KINDS, Kind
from besm_dsl.rules.rule import Rule, keys_for
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.syntax.ast import Broken, Entry, Field, Section, SheetSource, Statement, String
from besm_dsl.syntax.keys import SECTIONS
from besm_dsl.syntax.rule_ast import Definition, Formula, Setting, Value, names_in


class Cursor(NamedTuple):
    offset: int
    environment: SheetEnvironment | None  # None where the rules could not be read
    model: BlockModel  # the innermost
    container: EntryModel | None = None
    kind: Kind = "attribute"  # what the open section holds
    statement: Statement | None = None  # the one that it is in, or that only spaces part it from
    entry: EntryModel | None = None  # what that statement is read as


def cursor_at(analysis: Analysis, offset: int) -> Cursor:
    model = analysis.model_at(offset)
    statements = (model.top.head, *model.statements) if model.top.head.kind else model.statements
    return _within(Cursor(offset, model.environment if analysis.environments else None, model), statements)


def _within(cursor: Cursor, statements: Sequence[Statement]) -> Cursor:
    offset = cursor.offset
    earlier = [e for e in statements if e.span.start <= offset and not (isinstance(e, Broken) and e.braces)]
    section = next((each.name for each in reversed(earlier) if isinstance(each, Section)), "attributes")
    cursor = cursor._replace(kind=KIND_OF_SECTION[section] if section in SECTIONS[1:] else "attribute")
    if not earlier:
        return cursor
    last = earlier[-1]
    # A field may be read as several entries.
    entries = [each for each in cursor.model.entries() if last.span.start <= each.node.span.start <= offset]
    entry = entries[-1] if entries else None
    if entry and entry.node.body and _is_between(entry.node.body.span, offset):
        return _within(cursor._replace(model=entry.inside, container=entry), entry.node.body.statements)
    is_adjacent = not last.span.source.text[last.span.end : offset].strip(" \t")
    return cursor._replace(statement=last, entry=entry) if is_adjacent else cursor


def _is_between(braces: Span, offset: int) -> bool:
    if offset <= braces.start:
        return False
    if offset < braces.end or braces.text.count("{") <= braces.text.count("}"):
        return offset < braces.end
    # Braces that are not closed yet hold what is indented under them.
    here = Span(braces.source, offset, offset)
    return here.line == braces.line or here.indentation > braces.indentation


def touches(span: Span, offset: int) -> bool:
    return span.start <= offset <= span.end


def innermost(definition: Definition, offset: int) -> Definition:
    """Give the option of a definition that holds the offset, or else the definition itself."""
    options = [
        each for each in definition.lines if isinstance(each, Definition) and touches(each.span, offset)
    ]
    return innermost(options[-1], offset) if options else definition


def block_at(analysis: Analysis, address: Address) -> BlockModel:
    """Unlike an offset, an address outlasts edits to the lines around it."""
    for source in analysis.document.parts()[1][int(address[0]) :][:1]:
        top = analysis.model_at(source.head.span.start)
        top = top.priced() if source.head.kind == "template" else top
        return entry_at(top, address).inside if len(address) > 1 else top
    raise Refusal("That sheet is no longer in the file.")


def entry_at(block: BlockModel, address: Address) -> EntryModel:
    """Look at any depth under a block."""
    for entry in block.entries():
        if entry.address == address[: len(entry.address)]:
            return entry if entry.address == address else entry_at(entry.inside, address)
    raise Refusal("That entry is no longer on the sheet.")


def entry_of(analysis: Analysis, address: Address) -> EntryModel:
    return entry_at(block_at(analysis, address[:1]), address)


def opener_of_field(entry: EntryModel) -> Entry | None:
    """If an entry is read out of a field, give the entry that the field's key names."""
    fields = (each.span for each in entry.parent.statements if isinstance(each, Field))
    starts = [span.start for span in fields if touches(span, entry.node.span.start)]
    return next((each.node for each in entry.parent.entries() if each.node.span.start in starts), None)


class Reference(NamedTuple):
    span: Span  # of the name
    target: Rule | SheetSource
    owner: Rule | None = None  # the rule of the entry, where the target is one of its options


def definition_at(analysis: Analysis, offset: int) -> list[Span]:
    """Give the place where a name is defined, or where a house rule changes a built-in one."""
    cursor = cursor_at(analysis, offset)
    field = cursor.statement
    if isinstance(field, Field) and field.key == "use" and not field.own:
        path = analysis.used.get(field.span)
        return [Span(Source(path, ""), 0, 0)] if path else []
    reference = reference_at(cursor)
    if reference is None:
        return []
    target = reference.target
    return [target.head.span] if isinstance(target, SheetSource) else [house_span(target) or target.span]


def reference_at(cursor: Cursor) -> Reference | None:
    statement, entry, offset = cursor.statement, cursor.entry, cursor.offset
    if cursor.environment is None:
        return None
    if entry and entry.rule:
        for item in entry.node.items:
            if touches(item.span, offset) and (option := entry.option_of(item)):
                return Reference(item.span, option, entry.rule)
        return Reference(entry.node.span, entry.rule)
    if isinstance(statement, Field) and not statement.own:
        return _in_field(statement, offset, cursor.environment)
    if isinstance(statement, Definition):
        found = _in_definition(statement, offset, cursor.environment.ruleset)
        return next((Reference(span, rule) for span, rule in found if rule and touches(span, offset)), None)
    return None


def _in_field(field: Field, offset: int, environment: SheetEnvironment) -> Reference | None:
    for name, span in field.items or [String(field.word, field.text_span)]:
        target = (
            environment.template(name) if field.key == "templates" else environment.rule_in(field.key, name)
        )
        if target and touches(span, offset):
            return Reference(span, target)
    return None


def kinds_named_by(key: str, definition: Definition) -> Sequence[Kind]:
    """Give the kinds of rule that a key of a definition may name."""
    known = keys_for(definition.kind).get(key)
    if known is Rule.like:
        return ("trait", *(kind for kind in KINDS if kind == definition.kind))
    return known.form.names if known else ()


def _in_definition(definition: Definition, offset: int, rules: Ruleset) -> Iterator[tuple[Span, Rule | None]]:
    kinds = (kind for kind in KINDS if kind == definition.kind)
    yield definition.name_span, rules.first(kinds, match_key(definition.name))
    inner = innermost(definition, offset)
    for line in (each for each in inner.lines if isinstance(each, Setting)):
        source, start, _ = line.span
        for word in line.value or ():
            if (at := line.span.text.find(word, line.span.text.find(":"))) > 0:
                span = Span(source, start + at, start + at + len(word))
                yield span, rules.first(kinds_named_by(line.key, inner), match_key(word))
    own = {match_key(line.name) for line in (*definition.lines, *inner.lines) if isinstance(line, Value)}
    formulas = (part for line in (inner, *inner.lines) for part in line if isinstance(part, Formula))
    for name in (name for formula in formulas for name in names_in(formula)):
        if name.path[-1] not in own | builtins.ENTRY_NAMES:
            yield name.span, rules.meaning(name.path[-1])
