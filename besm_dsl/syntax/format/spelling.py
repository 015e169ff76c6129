"""How the formatter spells one statement. Spacing and order change; no word does."""

import re
from itertools import pairwise
from textwrap import dedent

from besm_dsl.base.source import Span
from besm_dsl.syntax import keys
from besm_dsl.syntax.ast import Entry, Field, Head, String, secrets_of
from besm_dsl.syntax.characters import for_lexing, unquote
from besm_dsl.syntax.format.output import STEP
from besm_dsl.syntax.parser import parse_text

_LONG_TEXT = re.compile('["“”]{3}')
_LEVEL = re.compile(r"([:=]?) *([^\W\d]*[.:=]*) *(.*)")


def spelling(statement: Head | Field | Entry, indent: int, *, is_name: bool = False) -> str:
    """Spell a statement, less its braces. `is_name` keeps the case of a key that may name an entry."""
    is_secret = isinstance(statement, Field) and statement.key == "secret"
    if is_secret and not re.match(r'(?i)secret *: *(?:\S|\s*["“”]{3})', statement.span.text):
        return hung(statement.span.text, indent)
    if isinstance(statement, Entry):
        inside = tuple(each for each in statement.secrets if each.span.start < statement.span.end)
        statement = statement._replace(body=None, note=None, secrets=inside) if statement.body else statement
        tidy = _entry(statement, indent)
    else:
        tidy = _field(statement, indent, is_name)
    typed = statement.span.text
    if tidy == typed:
        return tidy
    # A few lines read differently once tidied: `notes:# 1` would become a comment.
    again = parse_text(tidy, is_in_encounter=isinstance(statement, Entry) and typed[0] in '"“”„「')
    is_same = not again.diagnostics and without_places(again.statements) == without_places((statement,))
    return tidy if is_same else hung(typed, indent) if secrets_of(statement) else typed


def without_places(node: object) -> object:
    """Give a tree that is equal for two texts that differ only in layout."""
    if isinstance(node, Span):
        return None
    return (type(node), *map(without_places, node)) if isinstance(node, tuple) else node


def single_spaced(text: str) -> str:
    return re.sub("[ \t]+", " ", text).strip(" ")


def lower_case(keyword: str) -> str:
    return keyword.lower() if keyword.isascii() else keyword


def _field(field: Head | Field, indent: int, is_name: bool) -> str:
    typed = field.span.text
    plain = for_lexing(typed)
    colon = len(field.key_span.text) - 1 if isinstance(field, Field) else plain.index(":")
    key = typed[: len(plain[:colon].rstrip())]
    if not is_name and (isinstance(field, Head) or (field.key in keys.FIELDS and not field.own)):
        key = lower_case(single_spaced(key))
    return f"{key}:{_text(typed[len(typed) - len(plain[colon + 1 :].lstrip()) :], indent)}"


def _text(typed: str, indent: int) -> str:
    """Give text with the space before it. Long text moves as a whole, to sit under its key."""
    if "\n" not in typed or not _LONG_TEXT.match(for_lexing(typed[:3])):
        return f" {hung(typed, indent)}" if typed else ""
    first, _, rest = typed[:-3].partition("\n")
    *lines, last = dedent(rest.expandtabs(4)).split("\n")
    margin = " " * (indent + STEP)
    inside = [(margin + line).rstrip(" ") for line in lines]
    return "\n".join(
        [" " + first.rstrip(" \t"), *inside, (margin + last if last else " " * indent) + typed[-3:]]
    )


def hung(typed: str, indent: int) -> str:
    """Keep the later lines of a secret indented under its first."""
    if _LONG_TEXT.search(for_lexing(typed)):
        return typed
    first, _, rest = typed.partition("\n")
    lines = dedent(rest.expandtabs(4)).split("\n") if rest else []
    return "\n".join([first, *((" " * (indent + STEP) + line).rstrip() for line in lines)])


def _entry(entry: Entry, indent: int) -> str:
    name = entry.name_span.text
    parts = [single_spaced(name) if unquote(name) == name else name]
    if entry.label and entry.label.span.text[0] in ":：":
        parts.append(entry.label.span.text)
        entry = entry._replace(label=None)
    if entry.level:
        level = _LEVEL.fullmatch(single_spaced(for_lexing(entry.level.span.text)))
        assert level
        parts.append(("" if level[1] == ":" else " ") + " ".join(filter(None, level.groups())))
    if entry.label:
        parts.append(f" {entry.label.span.text}")
    if entry.items:
        parts.append(f" ({_options(entry, indent)})")
    if entry.note:
        parts.append(note_spelling(entry.note, indent))
    return "".join(parts)


def note_spelling(note: String, indent: int) -> str:
    return f" --{_text(note.span.text, indent)}"


def _options(entry: Entry, indent: int) -> str:
    """Commas keep their spacing, because the items may be one label: `(1,000 cats)`."""
    spans = [option.span for option in entry.items]
    parts = [spans[0].text]
    for before, span in pairwise(spans):
        between = re.sub("[ \t]+", " ", span.source.text[before.end : span.start])
        wrapped = re.sub(r" ?\n[ \n]*", "\n" + " " * (indent + 2 * STEP), between)
        parts += [") (" if for_lexing(between).strip(" \n,;") else wrapped, span.text]
    return "".join(parts)
