"""Spells any words as .besm, so that none of it is read as syntax."""

import re
from collections.abc import Sequence

from besm_dsl.syntax import keys
from besm_dsl.syntax.characters import clean, for_lexing, unquote
from besm_dsl.syntax.markers import TOPIC

# Braces, a comment sign, an opening quote, or a comma and what looks like one more entry or field.
_NEEDS_FENCE = re.compile(r'[{}#]|^["“”„「]|[,;] *(?:[^\W\d_][^\d,;]{0,60}[\d:=("“]|["“])')
_HIDES = rf"(?i){TOPIC}"
_QUOTE = '"“”＂'


def one_line(text: str) -> str:
    return " ".join(text.split())


def quoted(text: str, *, is_risky: bool = False) -> str:
    """Write a label, or the key of a field of one's own. A risky label is marked as only text."""
    if is_risky and not re.search(f"[{_QUOTE}]{{2}}|^[{_QUOTE}]|[{_QUOTE}]$", one_line(text)):
        return f'"""{one_line(text)}"""'
    # A zero-width space, which is never printed, keeps a quote at the start from making three.
    return '"' + re.sub(f"^(?=[{_QUOTE}])", "\u200b", re.sub('["＂]', '""', one_line(text))) + '"'


def free_text(text: str) -> str:
    """Write the text of a field or a note."""
    plain = for_lexing(text)
    # With no fence to end it, a secret may take in the lines below.
    return fenced(text) if "\n" in text or _NEEDS_FENCE.search(plain) or re.search(_HIDES, plain) else text


def fenced(text: str) -> str:
    # A zero-width space, which is never printed, keeps three quotes in the text from closing it.
    text = re.sub(f"(?<=[{_QUOTE}]{{2}})(?=[{_QUOTE}])", "\u200b", text)
    if "\n" in text or text[0] in _QUOTE or text[-1] in _QUOTE:
        return f'"""\n{text}\n"""'
    return f'"""{text}"""'


def escaped(text: str) -> str:
    """Mark each word that could be taken for the start of a secret as only a word."""
    return re.sub(_HIDES, r"\\\g<0>", text)


def secret_text(words: str) -> str:
    """Write a secret in the form that may stand anywhere."""
    return "[[secret: " + re.sub(r"(?<=\[)(?=\[)|(?<=\])(?=\]|\Z)", " ", words) + "]]"


def field_text(key: str, text: str) -> str:
    """Write what follows the colon of a head or a field. A setting's value is syntax, and stays as it is."""
    if key in keys.HEADS:
        text = one_line(text)
        # A name loses one pair of quotes. Straight ones around its own would make three.
        return free_text(text if unquote(text) == text else "「" + text.replace('"', '""') + "」")
    return text if key in keys.ALL_SETTINGS or key == "color" else free_text(text)


def entry_text(
    name: str, level: int | None = None, label: str = "", items: Sequence[str] = (), note: str = ""
) -> str:
    """Write an entry. `items` go into its parentheses as they are."""
    parts = [
        name,
        "" if level is None else str(level),
        label and quoted(label),
        items and f"({', '.join(items)})",
    ]
    return " ".join(str(part) for part in (*parts, note and f"-- {free_text(note)}") if part)


def member_name(name: str) -> str:
    """Write the name of one who fights in an encounter. Any but plain words go in quotes."""
    name = re.sub(f"[{_QUOTE}]", "", name) or name  # it still matches, as punctuation does not count
    is_plain = re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*", name)
    is_key = re.search(
        rf"(?i)^(define|change)\b|\b({'|'.join(keys.SECTIONS)}|statistics|values)$| [IVX]+$", name
    )
    return name if is_plain and not is_key and escaped(name) == name else escaped(quoted(name))


def comments(texts: list[str]) -> list[str]:
    """The first line of each keeps the spacing that it had after its `#`."""
    return [clean(f"#{line}") for text in texts for line in text.replace("\n", "\n  ").split("\n")]


def fits_in_parentheses(text: str) -> bool:
    """Whether text can be an option's detail or a specialisation."""
    return bool(text) and not re.search(r'["“”„「」\n]', for_lexing(text))


def recipient_text(name: str) -> str:
    """Write a sheet's name to stand after `for`. It still matches, as punctuation does not count."""
    return " ".join(re.sub(r"--+|[–—{}#:]", " ", for_lexing(name)).split())
