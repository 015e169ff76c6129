"""Finds a file's secrets before it is parsed. The grammar sees spaces in their place, so it never reads one.

Text that only may be secret is hidden in the same way, and comes with a question.
"""

import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic, Edit, Reading
from besm_dsl.base.source import Source, Span
from besm_dsl.syntax import markers
from besm_dsl.syntax.characters import for_lexing, is_long_text
from besm_dsl.syntax.enclosures import Enclosure, enclosure_at
from besm_dsl.syntax.grammars import pattern
from besm_dsl.syntax.markers import REACH, TOPIC
from besm_dsl.syntax.quoting import quoted, secret_text

_WORD = r"(?:secrets?|gm[- ](?:eyes[- ])?only)"
_SPOILER_TAG = r"(?:spoiler|secret|hide|hidden|private|gm)"
_MARK = rf"""(?ix) (?P<escape>\\)? (?:
    (?P<exact> \[\[\ *secret\ *: ) (?s:.)*? (?: \]\](?!\]) | (?=\[\[\ *secret|\Z) )
  | (?P<spoiler> \|\|(?=\S) | \[\[(?!\[) | >! | <!-- | [\[<]{_SPOILER_TAG}(?:=[^\]\n]*)?[\]>] )
    (?P<spoilt> (?:(?!\n\n|\[\[|>!|<!|[\[<]{_SPOILER_TAG})(?s:.)){{1,2000}}? )
    (?: (?<=\S)\|\| | \]\] | !< | --> | [\[<]/{_SPOILER_TAG}[\]>] )
  | (?<![^\W_]) (?P<word> [*_]{{0,3}} (?:["“]{{1,3}}{_WORD}["”]{{1,3}} | {_WORD}) [*_]*
      (?:\ *\([^()\n]*\))?\ * (?: :\** | (?P<dash>(?!---)[-–—]+(?=\ \D|\n)) ) )
  | (?<![\[<]/) (?-x:{TOPIC}) )"""
_NEW_CLAUSE = r"""(?:[\n,;(\[|]|[.!?…。]['"”’)]*|--|[–—]| -|["“”]{3})[ *•-]*"""
_KEY = r"""[*_]*(?:<LABEL>|(?:(?!--)[^\d\n:,;{}#"“”()–—]|\([^()]*\))++(?:#?\d+ *)?)[*_ ]*:\**"""
_LINE_UNDER = r"[^\n}]*+(?P<gap>(?:\n *+)*)\n(?P<margin> *+)(?!\})(?P<words>(?:<LONG_TEXT>|[^\n])+)"
_HEADING = r" *(?i:character|npc|mecha|template|stats|attributes|skills|defects) *:"
_REST_OF_BLOCK = r"(?:<LONG_TEXT>|\{(?:[^{}]|\{[^{}]*+\})*+\}|(?!\n *+<HEAD_KEY>)[^}])*+"
_PARAGRAPH = r"\s*+(?:<LONG_TEXT>|(?!\n *\n)(?s:.))*+"
_UNPRINTED_LINES = rf"(?i)(?:\n *(?:#.*|{_WORD} *:(?:\s*<LONG_TEXT>|.*(?:\n +.*)*+)))*+"
_FENCED = r'(?s)["“”]{3}(?>.*?["“”]{3}(?!["“”]))'
_INSIDE = {"(": r"(?:<PARENTHESISED>|[^()])*+(?=\))", "[": r"[^\[\]]*+(?=\])"}
_HOW = "put [[secret: and ]] around just the words to hide"
_ALL_THE_REST = "Keep all the rest of this text for the GM"


class Secret(NamedTuple):
    span: Span  # all that is hidden
    mark: Span  # the part of that which a message may show
    words: Span
    question: Diagnostic | None = None
    is_open_ended: bool = False  # no quotes or brackets of its own say where it ends
    is_alone: bool = False  # it is a statement, and not part of one


def secrets_in(source: Source) -> tuple[tuple[Secret, ...], str]:
    """Give the secrets in order, and the text for the lexer."""
    return _secrets_in(source, id(source))  # The spans must be of this very source, and not of an equal one.


@lru_cache(maxsize=16)
def _secrets_in(source: Source, _: int) -> tuple[tuple[Secret, ...], str]:
    finder = _SecretFinder(source)
    if may_hold_secret(finder.text):
        finder.find()
    return tuple(finder.secrets), finder.text


def may_hold_secret(plain: str) -> bool:
    """A quick test that most text fails."""
    return any(mark in plain for mark in ("||", "[[", ">!", "<!--")) or bool(re.search(TOPIC, plain.lower()))


def secret_at(span: Span) -> Secret:
    secrets = secrets_in(span.source)[0]
    return secrets[bisect_left(secrets, span.start, key=lambda each: each.span.start)]


def question(mark: Span, message: str, hiding: Mapping[str, Span], *others: Reading) -> Diagnostic:
    """Ask which stretch is the secret. No reading has a sort, so only a person can answer."""
    dropped = "" if markers.other_words(for_lexing(mark.text)) else mark.text
    titles = {span: title for title, span in hiding.items()}  # of two for the same stretch, the later
    readings = (
        Reading(title, Edit(span, secret_text(span.text.removeprefix(dropped).strip())))
        for span, title in titles.items()
    )
    return Diagnostic(Code.MAYBE_SECRET, _topic_in(mark), message, _HOW, readings=(*readings, *others))


class _SecretFinder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = for_lexing(source.text)
        self.secrets: list[Secret] = []

    def find(self) -> None:
        offset, seen, around = 0, 0, Enclosure("statement", 0, 0)
        while mark := re.compile(_MARK).search(self.text, offset):
            if not (around.kind.endswith("text") and mark.start() < around.end):
                around = enclosure_at(self.text, mark.start(), around.head)
            offset = mark.end() if mark["escape"] else mark.start() + 2
            secret = None if mark["escape"] else self._secret(mark, around)
            if (seen := seen + 1) > limits.SECRETS.most:
                rest, start = self._span(mark.start(), len(self.text)), self._span(mark.start(), mark.start())
                problem = limits.PastQuota(limits.SECRETS, start).diagnostic
                secret = Secret(rest, start, rest, problem._replace(covers=rest))
            if secret:
                _, first, offset = secret.span
                self.secrets.append(secret._replace(is_alone=secret.is_alone or first == around.head))
                self.text = self.text[:first] + " " * (offset - first) + self.text[offset:]

    def _span(self, start: int, end: int) -> Span:
        words = self.text[start:end]
        start += len(words.rstrip()) - len(words.strip())
        return Span(self.source, start, start + len(words.strip()))

    def _skip(self, regex: str, start: int, end: int | None = None) -> int:
        found = pattern(regex).match(self.text, start, end or len(self.text))
        return found.end() if found else start

    def _secret(self, found: re.Match[str], around: Enclosure) -> Secret | None:
        mark = self._span(*found.span())
        if around.kind == "comment":
            return self._in_comment(mark, around)
        if found["exact"]:
            opening, is_closed = self._span(*found.span("exact")), found[0].endswith("]]")
            problem = Diagnostic(Code.UNCLOSED, opening, "this secret is never closed", "end it with ]]")
            words = self._span(opening.end, mark.end - 2 * is_closed)
            return Secret(mark, opening, words, None if is_closed else problem)
        if found["spoiler"]:
            opening, words = self._span(*found.span("spoiler")), self._span(*found.span("spoilt"))
            hide = Reading("Keep it for the GM", Edit(mark, secret_text(words.text)))
            return _in_doubt(mark, opening, {}, hide, _printing(opening))
        topic = _topic_in(mark)
        phrase = markers.phrase_at(self.text, topic.start, topic.end, around.start)
        key = self._since(
            around.head, self._span(around.head, self._skip(_KEY, around.head, mark.end + REACH))
        )
        is_key = key.start == around.head and key.end >= mark.end
        if markers.is_escaped(key.text if is_key else phrase.words):
            return None
        lead = self.text[max(around.start, mark.start - REACH) : mark.start]
        clause = re.split(_NEW_CLAUSE, f"\n{lead}")[-1]
        if found["word"] and not (lead.split("\n")[-1].strip(" -*•") if found["dash"] else clause):
            return self._as_heading(mark, around) or self._marked(mark, around)
        if is_key:
            is_entry = pattern(r'(?<!["”])<LEVEL><ENTRY_END>').match(self.text, key.end - 1)
            return None if is_entry else self._as_heading(key, around) or self._keyed(key, around)
        marker = self._since(phrase.start, self._span(mark.start, min(phrase.end, around.end or phrase.end)))
        if phrase.role == "key":
            words, furthest = self._ends(marker, around)
            sentence = marker if around.kind == "statement" else self._since(mark.start - len(clause), marker)
            hiding = {
                "Keep this sentence for the GM": sentence.to(words),
                _ALL_THE_REST: marker.to(furthest),
                "Keep what follows for the GM": marker.to(words),
            }
            show = _printing(marker, "-- " * (around.kind == "statement"))
            return _in_doubt(marker.to(furthest), marker, hiding, show)
        # One word in an entry's parentheses or label, such as `hidden`, is more likely an option or a name.
        is_plain = not re.search(r"(?i)\w \w|secret|spoiler|[gd]m", phrase.words)
        is_item = is_plain and around.kind in ("parentheses", "label")
        if phrase.role == "tag" and not is_item:
            return self._as_heading(marker, around) or self._tagged(marker, around)
        return None

    def _in_comment(self, mark: Span, around: Enclosure) -> Secret | None:
        """A comment that is only a marker is about what stands before it, or else about the lines below."""
        line = self.source.line_starts[mark.line - 1]
        comment = self._span(self.text.index("#", max(line, around.start)), self._skip(".*", mark.start))
        if (
            len(comment.text) > REACH
            or markers.is_escaped(comment.text)
            or not (markers.is_marker(comment.text) or markers.is_banner(comment.text))
        ):
            return None
        if not self.source.text[line : comment.start].strip():
            return self._as_heading(comment, around)
        before = self._since(self._skip(_HEADING, line), comment._replace(end=comment.start))
        hiding = {"Keep this line for the GM, where it does not count": before}
        secret = _in_doubt(before.to(comment), comment, hiding, _printing(comment))
        return secret._replace(is_alone=True) if before.text else None

    def _as_heading(self, marker: Span, around: Enclosure) -> Secret | None:
        """Ask about a marker with a line to itself, under which stand lines that would be printed."""
        is_comment, is_key = around.kind == "comment", marker.text.rstrip("*").endswith((":", "："))
        if (
            not (is_comment or around.kind == "statement")
            or self.source.line(marker.line).strip() != marker.text
        ):
            return None
        below = self._skip(_UNPRINTED_LINES, self._skip(" *", marker.end))
        # Comments or secrets that a blank line ends are all that it is about, unless it says otherwise.
        has_own = "\n" in self.text[marker.end : below] and self._skip(r" *\n *\n", below) > below
        if (has_own and not markers.points_on(marker.text)) or (
            is_key and not is_comment and self._ends(marker, around)[0].text
        ):
            return None
        whole = self._span(marker.start, self._skip(_REST_OF_BLOCK, marker.end))
        if self._skip("<BLANK>", below) >= whole.end:
            return None
        first = self._span(marker.start, self._skip(_PARAGRAPH, marker.end, whole.end))
        hiding = {
            "Keep the rest of this sheet for the GM, where it does not count": whole,
            "Keep the lines just below for the GM, where they do not count": first,
        }
        return _in_doubt(whole, marker, hiding, _printing(marker, "# " * (not is_comment)))._replace(
            is_alone=True
        )

    def _marked(self, mark: Span, around: Enclosure) -> Secret:
        """Read a sure secret. Only its end is in question, where more follows in the same text."""
        end, furthest = self._ends(mark, around)
        if furthest == end or re.match(rf"(?i)[\s*•_-]*{_WORD}[*_ ]*:", self.text[end.end : furthest.end]):
            is_fenced = is_long_text(end.text)
            problem = Diagnostic(Code.UNCLOSED, mark, 'this secret does not end with """', 'end it with """')
            is_closed = not is_fenced or re.fullmatch(_FENCED, end.text)
            is_open_ended = not is_fenced and around.kind not in ("label", "long text")
            return Secret(mark.to(end), mark, end, None if is_closed else problem, is_open_ended)
        hiding = {_ALL_THE_REST: mark.to(furthest), "Print the rest of this text": mark.to(end)}
        asked = question(mark, "more text follows this secret: is that secret too?", hiding)
        return Secret(mark.to(furthest), mark, furthest, asked._replace(covers=mark.to(furthest)))

    def _keyed(self, key: Span, around: Enclosure) -> Secret:
        """Ask about a key that speaks of a secret or of the GM."""
        text, name = self._ends(key, around)[0], key.text.strip('*_:： "“”')
        fence = text.text[:3] * is_long_text(text.text)
        kept = f"{name}: " if markers.other_words(name) else ""
        start = key._replace(end=text.start + len(fence)) if fence or "\n" not in key.to(text).text else key
        hide = Reading("Keep it for the GM", Edit(start, f"secret: {fence}{kept}"))
        own = quoted(re.sub(f"(?i)(?={TOPIC})", r"\\", name, count=1))
        show = Reading("Print it, as a field of your own", Edit(key, f"{own}:"))
        return _in_doubt(key.to(text), key, {}, hide, show, how="write secret: in place of this key")

    def _tagged(self, tag: Span, around: Enclosure) -> Secret:
        """Ask about a tag such as `(secret)`, which may be about the words on either side of it."""
        if around.first_part is not None:
            after = around.end + 1 if around.end else tag.end
            end = self._skip(r"(?: *<LABEL>)?(?: *<DASH> *(?:<LONG_TEXT>|<TEXT>))?", after)
            whole = self._since(around.first_part, self._span(tag.start, end))
            title = "Keep this entry's label, parentheses and note for the GM, where they do not count"
            return _in_doubt(whole, tag, {title: whole}, _printing(tag))
        paragraph = max(around.start, self.text.rfind("\n\n", around.start, tag.start))
        is_needed = around.kind == "statement" or self._skip(_HEADING, around.head) > around.head
        near, whole = (self._since(tag.start if is_needed else paragraph, e) for e in self._ends(tag, around))
        return _in_doubt(
            whole, tag, {_ALL_THE_REST: whole, "Keep this text for the GM": near}, _printing(tag)
        )

    def _since(self, start: int, end: Span) -> Span:
        """Reach back to an offset, but not into the last secret."""
        return self._span(max(start, self.secrets[-1].span.end if self.secrets else 0), end.end)

    def _ends(self, mark: Span, around: Enclosure) -> tuple[Span, Span]:
        """Give the words of a secret that starts at a mark, and the most that they could be."""
        text, start = self.text, self.source.line_starts[mark.line - 1]
        line = for_lexing(self.source.text[start : min(mark.end, start + 200)])
        end = furthest = max(around.end, mark.end)
        is_alone, margin = mark.start == around.head, len(line) - len(line.lstrip())
        if around.kind in ("statement", "text"):
            end = furthest = max(end, self._skip(r"(?:\s*<LONG_TEXT>)?<TEXT>?", mark.end))
            is_fenced = is_long_text(text[mark.end : end].lstrip())
            while not is_fenced and (under := pattern(_LINE_UNDER).match(text, furthest)):
                if len(under["margin"]) <= margin or (not is_alone and re.match(_HEADING, under["words"])):
                    break
                # After a blank line, the text that holds the secret may be going on.
                is_part = end == furthest and (is_alone or not under["gap"])
                end, furthest = under.end() if is_part else end, under.end()
        elif around.kind == "long text":
            # It goes on below only where a sentence is wrapped, or in lines that are indented under it.
            item = r"|[-*•] |\d+[.)] " * bool(re.match(r" *([-*•]|\d+[.)]) ", line))
            fresh = rf" {{0,{margin}}}(?:[A-ZÀ-Þ]|\w[\w ]{{0,20}}:{item})"
            gap = re.compile(rf"\S *\n(?: *\n|{fresh})").search(text, mark.end, end)
            end = gap.start() + 1 if gap else end
        inside = _INSIDE.get(text[around.start : mark.start].rstrip()[-1:])
        if inside and around.kind != "statement" and (closing := pattern(inside).match(text, mark.end, end)):
            end = closing.end()
        has_more = text[end:furthest].strip(".,;!?) \n")
        return self._span(mark.end, end), self._span(mark.end, furthest if has_more else end)


def _topic_in(mark: Span) -> Span:
    word = re.search(f"(?i){TOPIC}", for_lexing(mark.text))
    return Span(mark.source, mark.start + word.start(), mark.start + word.end()) if word else mark


def _printing(mark: Span, lead: str = "") -> Reading:
    """Put a backslash before a mark's topic. `lead` makes the mark text, where it stands in none."""
    before = mark._replace(end=_topic_in(mark).start)
    return Reading("Print it: it is only words", Edit(before, f"{lead}{before.text}\\"))


def _in_doubt(
    whole: Span, mark: Span, hiding: Mapping[str, Span], *others: Reading, how: str = _HOW
) -> Secret:
    """Hide text until a person says whether it is secret."""
    word = _topic_in(mark)
    asked = question(mark, f"{word.text} may mean that this is only for the GM: is it?", hiding, *others)
    hint = f"if so, {how}; if not, write \\{word.text}" + ", with the key in quotes" * (how != _HOW)
    return Secret(whole, word, whole, asked._replace(hint=hint, covers=whole))
