"""Changes a file by small edits of its text, which keep its comments and layout.

Each function takes nodes of a parsed file and gives one Edit. Parse the result before editing further.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from pathlib import Path
from textwrap import indent

from besm_dsl.base.diagnostics import Edit
from besm_dsl.base.names import match_key
from besm_dsl.base.source import Source, Span
from besm_dsl.syntax import keys
from besm_dsl.syntax.ast import (
    Entry,
    Field,
    Head,
    Item,
    Section,
    SheetSource,
    Statement,
    may_follow_template,
    secrets_of,
)
from besm_dsl.syntax.characters import for_lexing
from besm_dsl.syntax.quoting import entry_text, field_text, free_text, quoted, secret_text

Block = SheetSource | Entry  # an entry stands for what it holds in braces

LONGEST_BLOCK = 1_000  # statements; a fix that moves a line looks through them all
_STEP = "  "
_BULLETS = "-*•–—"


def apply(text: str, edits: Iterable[Edit]) -> str:
    """Make edits that do not overlap. The text keeps its byte order mark and its kinds of line end."""
    source = Source(Path(), text)
    ends = list(re.finditer(r"\r\n?|\n", text))
    starts = [int(text.startswith("\ufeff")), *(end.end() for end in ends)]

    def as_saved(offset: int) -> int:
        line, column = source.position(offset)
        return starts[line - 1] + column - 1

    parts, done = [], 0
    for span, new in sorted(edits, key=lambda edit: edit.span[1:]):
        parts += [text[done : as_saved(span.start)], new.replace("\n", ends[0][0] if ends else "\n")]
        done = as_saved(span.end)
    return "".join(parts) + text[done:]


def combined(*edits: Edit) -> Edit:
    """Make one edit of several in the same file that do not overlap."""
    ordered = sorted(edits, key=lambda edit: edit.span[1:])
    text = ordered[0].text
    for before, edit in pairwise(ordered):
        text += edit.span.source.text[before.span.end : edit.span.start] + edit.text
    return Edit(ordered[0].span.to(ordered[-1].span), text)


# The parts of an entry


def set_level(entry: Entry, level: int | None) -> Edit:
    if entry.level is None:
        return insert_after(entry.name_span, "" if level is None else f" {level}")
    span = entry.level.span
    if level is None:
        return (
            Edit(span._replace(end=entry.name_span.start), "")
            if span.start < entry.name_span.start
            else _without(span)
        )
    # `Level 2` keeps its word.
    lead = for_lexing(span.text).rstrip("0123456789IVX").rstrip(" ").rstrip("+-−–—")
    number = span._replace(start=span.end - len(span.text[len(lead) :].lstrip()))
    return Edit(number, f"{level:+}" if span.start < entry.name_span.start else str(level))


def set_label(entry: Entry, label: str) -> Edit:
    if entry.label:
        span, gap = entry.label.span, " " * (entry.label.span.text[0] in ":：")
        text = (gap + quoted(label) if label else "") + kept_secrets(entry, span)
        return Edit(span, text) if text else _without(span)
    last = entry.level.span if entry.level and entry.level.span.end > entry.name_span.end else entry.name_span
    return insert_after(last, f" {quoted(label)}" if label else "")


def add_item(entry: Entry, text: str) -> Edit:
    """Put an option or a price last in the entry's parentheses."""
    if entry.items and _rest_of_line(entry.items[-1].span).lstrip().startswith(")"):
        return insert_after(entry.items[-1].span, f", {text}")
    return insert_after(before_note(entry), f" ({text})")


def remove_item(entry: Entry, item: Item) -> Edit:
    text, span = for_lexing(item.span.source.text[: entry.span.end]), item.span
    before, after = text[: span.start].rstrip(" \n"), text[span.end :].lstrip(" \n")
    if not before.endswith(("(", "[", ",", ";")) and not after.startswith((")", "]", ",", ";")):
        return Edit(span._replace(start=len(before.rstrip(" -–—:="))), "")
    if not before.endswith(("(", "[")):
        return Edit(span._replace(start=len(before) - before.endswith((",", ";"))), "")
    if after.startswith((")", "]")):
        return _without(Span(span.source, len(before) - 1, len(text) - len(after) + 1))
    return Edit(span._replace(end=len(text) - len(after.lstrip(",; \n"))), "")


def set_note(entry: Entry, note: str) -> Edit:
    span = _note_of(entry)
    return _guarded(span, (f" -- {free_text(note)}" if note else "") + kept_secrets(entry, span))


def without_colon(entry: Entry) -> Edit:
    """Write `size: Large` as `size (Large)`. With a label or a note, the first would be read otherwise."""
    label, note = (part.text if part else "" for part in (entry.label, entry.note))
    level, items = entry.level.number if entry.level else None, [item.text for item in entry.items]
    return Edit(
        entry.span, entry_text(entry.name, level, label, items, note) + kept_secrets(entry, entry.span)
    )


def _note_of(entry: Entry) -> Span:
    """Give the span of an entry's note with its dash, or the empty one where a note would go."""
    return whole_span(entry)._replace(start=(entry.body.span if entry.body else before_note(entry)).end)


def before_note(entry: Entry) -> Span:
    """Give the span of an entry without its note."""
    if entry.note is None or entry.body:
        return entry.span
    lead = for_lexing(entry.span._replace(end=entry.note.span.start).text).rstrip()
    lead = lead.removesuffix("--") if lead.endswith("--") else lead[:-1]
    return entry.span._replace(end=entry.span.start + len(lead.rstrip()))


# The lines of a block


def add_entry(block: Block, text: str, section: str = "attributes", before: Entry | None = None) -> Edit:
    """Put an entry before another, or last in a section, which is opened if need be. A stat needs none."""
    if before:
        previous = [each for each in _statements(block) if each.span.start < before.span.start]
        return _line_after(block, previous[-1] if previous else None, text, like=before)
    last: Statement | None = None
    current = "attributes"
    for statement in _statements(block):
        current = statement.name if isinstance(statement, Section) else current
        if current == section and isinstance(statement, Entry | Section):
            last = statement
    if last:
        return _line_after(block, last, text, _STEP if isinstance(last, Section) else "")
    lines = [each for each in _statements(block) if isinstance(each, Entry | Section)]
    if section in ("attributes", "stats"):
        above = [each for each in _statements(block) if not lines or each.span.start < lines[0].span.start]
        short = [each for each in above if not (isinstance(each, Field) and each.key in keys.PROSE)]
        return _line_after(block, short[-1] if short else None, text)
    last = lines[-1] if lines else next(reversed(_statements(block)), None)
    margin = next((each for each in reversed(lines) if isinstance(each, Section)), last)
    return _line_after(block, last, f"{section}:\n{indent(text, _STEP)}", like=margin)


def enclose(entry: Entry, lines: Sequence[Statement]) -> Edit:
    """Put an entry's braces around the statements that follow it. Its note follows them."""
    margin, whole, note = " " * entry.span.indentation, whole_span(entry), _note_of(entry)
    start = len(whole.source.text[: note.start - 1].rstrip()) if entry.body else note.start
    if not lines:
        return Edit(note._replace(end=note.start), " {}")
    last = whole_span(lines[-1])
    rest = _rest_of_line(last)
    end = last.end + (len(rest) if rest.lstrip(",; ")[:1] in ("", "#") else 0)
    inside = Span(last.source, whole.end, end).text
    if lines[0].span.line == whole.lines[-1]:
        inside = f"\n{margin}{inside.lstrip(',; ')}"
    if lines[0].span.indentation <= len(margin):
        inside = inside.replace("\n", f"\n{_STEP}")
    return _guarded(
        Span(last.source, start, end), f"{'' if entry.body else ' {'}{inside}\n{margin}}}{note.text}"
    )


def set_field(block: Block, key: str, text: str, nth: int = 0) -> Edit:
    """Give a field this text, in place of any that it has. A key that the language lacks goes in quotes."""
    fields = [each for each in _statements(block) if isinstance(each, Field)]
    is_own = key not in keys.FIELDS
    for field in [e for e in fields if e.own == is_own and match_key(e.key) == match_key(key)][nth:]:
        lead = "secret:" if key == "secret" else field.key_span.text
        # Words are edited with their secrets in them. A number or a choice is not.
        is_words = is_own or keys.FIELDS[key].control in keys.WORD_CONTROLS
        kept = "" if is_words else kept_secrets(field, field.span)
        return _guarded(field.span, f"{lead} {field_text(key, text)}".rstrip() + kept)
    line = f"{quoted(key) if is_own else key}: {field_text(key, text)}".rstrip()
    if key in keys.PROSE or key == "secret":
        return add_lines(block, line)
    # Awards keep their order, by which a run of them is missed.
    if key in keys.REPEATABLE and (same := [each for each in fields if each.key == key and not each.own]):
        return _line_after(block, same[-1], line)
    leading = [each for index, each in enumerate(fields) if _statements(block)[index] is each]
    if key in keys.TEMPLATE_SETTINGS and isinstance(block, SheetSource) and block.head.kind == "campaign":
        leading = list(takewhile(lambda each: not may_follow_template(each), leading))
    return _line_after(block, leading[-1] if leading else None, line)


def add_lines(block: Block, text: str) -> Edit:
    """Put lines last in a block."""
    first = block.head if isinstance(block, SheetSource) else next(iter(_statements(block)), None)
    return _line_after(block, next(reversed(_statements(block)), None), text, like=first)


def set_kind(head: Head, kind: str) -> Edit:
    return Edit(head.span._replace(end=head.span.start + len(head.kind)), kind)


def rename(head: Head, name: str) -> Edit:
    colon = head.span.start + for_lexing(head.span.text).index(":") + 1
    text = f" {field_text(head.kind, name)}{kept_secrets(head, head.span)}"
    return _guarded(head.span._replace(start=colon), text)


def remove(statement: Statement) -> Edit:
    """Take out a statement with its braces, and its line if that is then empty. A comment after it stays."""
    span = whole_span(statement)
    source = span.source
    line_start = source.line_starts[span.line - 1]
    before, after = for_lexing(source.text[line_start : span.start]), _rest_of_line(span)
    following = after.lstrip(",; ")
    end = span.end + len(after) - len(following)
    if not before.strip(f" {_BULLETS}"):
        if following:
            return Edit(Span(source, line_start + len(before) - len(before.lstrip()), end), "")
        return Edit(Span(source, line_start, min(end + 1, len(source.text))), "")
    if following and following[0] not in "}#":
        bullet = before.rstrip().endswith(tuple(_BULLETS))
        return Edit(Span(source, line_start + len(before.rstrip()) - 1 if bullet else span.start, end), "")
    return Edit(span._replace(start=line_start + len(before.rstrip(f",; {_BULLETS}"))), "")


def without_all(text: str, statements: Iterable[Statement]) -> str:
    """Take out several statements, some of which may share a line, and the lines that are then empty."""
    spans = [whole_span(each) for each in statements]
    marked = apply(text, (Edit(span, "\0") for span in spans))
    marked = re.sub(f"(?m)^[ {_BULLETS}]*\0[\0,; {_BULLETS}]*(?:\n|\\Z)", "", marked)
    return re.sub("[,; ]*\0[\0,; ]*$|\0[,; ]*", "", marked, flags=re.MULTILINE)


def lift(entry: Entry) -> tuple[Edit, str]:
    """Take out an entry, and give its text. One with lines to itself takes their comments along."""
    span, margin = whole_span(entry), entry.span.indentation
    text, start = span.source.text, span.source.line_starts[span.line - 1]
    rest = _rest_of_line(span)
    if text[start : span.start].strip() or rest.strip()[:1] not in ("", "#"):
        removal, lines = remove(entry), span.text
    else:
        above = takewhile(lambda line: line.lstrip().startswith("#"), reversed(text[:start].splitlines(True)))
        span = Span(span.source, start - sum(map(len, above)), span.end + len(rest))
        removal, lines = Edit(span._replace(end=min(span.end + 1, len(text))), ""), span.text
    return removal, re.sub(rf"(?m)^[ \t]{{0,{margin}}}", "", lines)


def whole_span(statement: Statement) -> Span:
    if isinstance(statement, Entry) and statement.body:
        return statement.span.to((statement.note or statement.body).span)
    return statement.span


def kept_secrets(statement: Statement, replaced: Span) -> str:
    """Whoever gives the new text has not seen the secret in the old, so it stays."""
    inside = (each for each in secrets_of(statement) if replaced.start <= each.span.start < replaced.end)
    return "".join(f" {secret_text(each.text)}" for each in inside)


def _statements(block: Block) -> Sequence[Statement]:
    return block.statements if isinstance(block, SheetSource) else block.body.statements if block.body else ()


def _line_after(
    block: Block, anchor: Statement | None, text: str, deeper: str = "", like: Statement | None = None
) -> Edit:
    """Start a new line after a statement of a block, or with None, at the block's top."""
    if isinstance(block, Entry) and not block.body:
        margin = " " * block.span.indentation
        return insert_after(before_note(block), f" {{\n{indent(text, margin + _STEP)}\n{margin}}}")
    if isinstance(block, SheetSource):
        opening, inner = block.head.span, ""
    else:
        assert block.body
        opening, inner = block.body.span._replace(end=block.body.span.start + 1), _STEP
    span = whole_span(anchor) if anchor else opening
    guide = guiding.span if (guiding := like or anchor) else opening
    margin = " " * guide.indentation + (inner if guide.line == opening.line else "") + deeper
    rest = _rest_of_line(span)
    following = rest.lstrip(",; ")
    if not following or following[0] == "#":
        return insert_after(span._replace(end=span.end + len(rest)), f"\n{indent(text, margin)}")
    outer = " " * opening.indentation if following[0] == "}" else margin
    gap = Span(span.source, span.end, span.end + len(rest) - len(following))
    return Edit(gap, f"\n{indent(text, margin)}\n{outer}")


def _guarded(span: Span, text: str) -> Edit:
    """Put in text that runs to the end of its line, without swallowing what follows on that line."""
    rest = _rest_of_line(span)
    following = rest.lstrip(",; ")
    if not text or not rest.strip() or (rest[0] == " " and rest.lstrip().startswith(("# ", "}"))):
        return Edit(span, text)
    span = span._replace(end=span.end + len(rest) - len(following))
    return Edit(span, text + (f"\n{' ' * span.indentation}" if following else ""))


def _rest_of_line(span: Span) -> str:
    end = span.source.text.find("\n", span.end)
    return for_lexing(span.source.text[span.end : end if end >= 0 else None])


def insert_after(span: Span, text: str) -> Edit:
    return Edit(Span(span.source, span.end, span.end), text)


def _without(span: Span) -> Edit:
    """Take out a part of a line, with the spaces before it."""
    start = len(for_lexing(span.source.text[: span.start]).rstrip(" "))
    joins = span.source.text[span.end : span.end + 1].isalnum()
    return Edit(span._replace(start=start), " " * joins)


def to_section(entry: Entry, section: str, block: Sequence[Statement]) -> Edit | None:
    """Move an entry, with its braces, to another section of its block."""
    others = [each for each in block if each.span != entry.span]
    if not others or len(block) > LONGEST_BLOCK:
        return None
    holder = SheetSource(Head("", "", others[0].span), tuple(others))
    removal, addition = remove(entry), add_entry(holder, whole_span(entry).text, section)
    is_apart = addition.span.end <= removal.span.start or removal.span.end <= addition.span.start
    return combined(removal, addition) if is_apart else None
