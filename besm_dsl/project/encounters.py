"""Reads an encounter's lines, and says what is wrong with them."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from besm_dsl import rulesets
from besm_dsl.base import limits
from besm_dsl.base.diagnostics import (
    Code,
    Diagnostic,
    Edit,
    Note,
    Reading,
    given_twice,
    misspelt,
    naming,
    only_words,
)
from besm_dsl.base.names import by_key, listed, match_key
from besm_dsl.base.source import Span
from besm_dsl.project.cast import Cast, library_foes
from besm_dsl.project.environment import edition_environment, environment_named
from besm_dsl.project.outline import Outline, settings_in
from besm_dsl.semantics.encounter import ALLIES, FOES, Encounter, Participant, Role, party_of
from besm_dsl.semantics.environment import Environment
from besm_dsl.semantics.resolve.settings import read_settings
from besm_dsl.semantics.sheet import Detail
from besm_dsl.syntax import keys
from besm_dsl.syntax.ast import Broken, Entry, Field, Item, Option, Section, SheetSource, secrets_of
from besm_dsl.syntax.characters import is_long_text
from besm_dsl.syntax.edit import before_note
from besm_dsl.syntax.quoting import fenced, member_name, quoted

FIELDS = ("rules", "paper", "description", "background", "notes", "secret")
_OPTIONS = 'as "Form", in "Vehicle", of "Owner" or from round 3'
_ONLY_A_COUNT = r"(?i)#? *[x×]? *(\d{1,2}) *(?:[x×]|of them)?"
_MISTAKEN = dict.fromkeys(("enemies", "enemy", "foe", "monsters", "villains", "opponents", "npcs"), "foes")
_MISTAKEN |= dict.fromkeys(("ally", "party", "heroes", "players", "pcs", "friends"), "allies")


def read_encounter(outline: Outline, cast: Cast, problems: list[Diagnostic]) -> Encounter:
    source, *others = outline.encounters
    hint = "give each encounter a file of its own"
    problems += (given_twice("encounter:", each.head.span, source.head.span, hint) for each in others)
    if cast.campaign:
        problems += cast.campaign.check_npc(source.head, cast.path)
    return _Reader(source, outline, cast, problems).encounter()


def option_of(item: Item) -> tuple[str, str]:
    """Give which option an item is, and what follows its words: `as`, `of` or `from`. `in` counts as `as`."""
    if not isinstance(item, Option):
        return "", ""
    if match_key(item.name) == "fromround" and item.times and not (item.detail or item.sign):
        return "from", str(item.times)
    word = item.text.partition(" ")[0].partition('"')[0].rstrip(":").lower()
    rest = item.detail if match_key(item.name) == word and item.times is None else item.text[len(word) :]
    return ({"in": "as"}.get(word, word), rest.strip()) if word in ("as", "in", "of") else ("", "")


class _Reader:
    def __init__(self, source: SheetSource, outline: Outline, cast: Cast, problems: list[Diagnostic]) -> None:
        self.source, self.cast, self.problems = source, cast, problems
        self.comments, self.paths = outline.document.comments, set[Path]()
        self.lines: list[tuple[int, Entry]] = []
        self.sides: dict[str, Span] = {}
        self.library_foe = cache(self._library_foe)
        own = read_settings((e for e in settings_in(source.statements) if e.key in FIELDS), problems)
        self.settings = own.over(read_settings(outline.settings, []))
        if cast.campaign:
            self.settings = cast.campaign.settings_for("npc", "", self.settings, problems)

    def report(self, code: Code, span: Span, message: str, hint: str, note: Note | None = None) -> None:
        self.problems.append(Diagnostic(code, span, message, hint, note))

    def encounter(self) -> Encounter:
        head, reported = self.source.head, len(self.problems)
        details = tuple(self._sort_lines())
        members = [member for line in self.lines if (member := self._member(*line))]
        if "allies" not in self.sides:
            named = {id(each.role.body) for each in members}
            against = {id(each.role.sheet) for each in members if each.role.body.kind == "self"}
            for sheet, path in self.cast.players():
                self._use(path, sheet.name, head.span)
                party = (
                    ()
                    if id(sheet) in against
                    else party_of(sheet, ALLIES, path, len(self.cast.heads[path]) > 1)
                )
                members += (each for each in party if id(each.role.body) not in named)
        members.sort(key=lambda each: each.side)
        self._check(members)
        is_whole = not any(isinstance(each, Broken) for each in self.source.statements)
        if is_whole and reported == len(self.problems) and not any(e.side == FOES for e in members):
            hint = "list them under foes:, as in Goblin 6"
            self.report(Code.NO_FOES, head.span, "this encounter has no foes", hint)
        secrets = (
            Detail("secret", f"Secret of {line.name}" if isinstance(line, Entry) else "Secret", *secret)
            for line in (head, *self.source.statements)
            for secret in secrets_of(line)
        )
        ruleset = (self.environment or edition_environment(rulesets.DEFAULT)).ruleset
        paper, paths = match_key(self.settings.word("paper")) or None, frozenset(self.paths)
        return Encounter(
            head.name, tuple(members), ruleset, details, tuple(secrets), paper, paths, self.cast.roles
        )

    def _sort_lines(self) -> Iterator[Detail]:
        """Note each entry's side, and yield the fields that are printed."""
        side, is_lost = None, False
        for line in self.source.statements:
            if isinstance(line, Section) and line.name in keys.SIDES:
                side, is_lost = keys.SIDES.index(line.name), False
                self.sides.setdefault(line.name, line.span)
            elif isinstance(line, Field) and (line.own or line.key in FIELDS):
                if line.text and not line.is_setting and (line.own or line.key != "secret"):
                    title = line.key if line.own else line.key.capitalize()
                    yield Detail("" if line.own else line.key, title, line.text, line.span)
            elif isinstance(line, Field | Section):
                self.problems.append(_strange_key(line))
                side, is_lost = None, True
            elif isinstance(line, Entry) and side is not None:
                self.lines += [(side, line)] * (not line.broken)
            elif isinstance(line, Entry) and not is_lost:
                hint, is_lost = "put allies: or foes: above it", True
                self.report(Code.WRONG_SECTION, line.span, f"{line.name} is on neither side", hint)

    @cached_property
    def environment(self) -> Environment | None:
        """With no campaign and no `rules`, the edition is that of the sheets that fight."""
        if self.cast.campaign:
            return self.cast.campaign.environment
        if self.settings.field("rules"):
            return environment_named(self.settings, self.problems)
        sheets = [role.sheet for _, entry in self.lines for role in self.cast.called(entry.name)]
        sheets += () if "allies" in self.sides else (sheet for sheet, _ in self.cast.players())
        return edition_environment(sheets[0].edition.name if sheets else rulesets.DEFAULT)

    def _use(self, path: Path, name: str, span: Span) -> None:
        file, shared = self.cast.compiled(path), self.cast.campaign.paths if self.cast.campaign else ()
        error = next((each for each in file.errors if each.span.source.path not in shared), None)
        if error and path != self.cast.path and path not in self.paths:
            message, note = f"the sheet of {name} has an error: {error.message}", Note("it is", error.span)
            self.report(Code.BROKEN_SHEET, span, message, "mend the sheet first", note)
        self.paths.update(file.paths)

    def _library_foe(self, key: str) -> tuple[Role, list[Diagnostic]] | None:
        item = self.environment and library_foes(self.environment.ruleset.edition.name).get(key)
        return self.cast.library_foe(item, self.environment) if item and self.environment else None

    def _knows(self, name: str) -> bool:
        return bool(self.cast.called(name) or self.library_foe(match_key(name)))

    def _member(self, side: int, entry: Entry) -> Participant | None:
        name, span, count = entry.name, entry.name_span, entry.level and entry.level.number
        if entry.level and span.text == name:
            whole = span.to(entry.level.span)
            if not entry.level.span.text[-1].isdecimal():
                name, span, count = whole.text, whole, None
            elif name[-2:].lower() in (" x", " ×") and not self._knows(name) and self._knows(name[:-2]):
                fix, message = Edit(whole, f"{name[:-2]} {count}"), "a count is only a number"
                self.problems.append(Diagnostic(Code.BAD_LEVEL, whole, message, f"write {fix.text}", fix=fix))
                return None
            elif self.cast.called(whole.text):
                self.problems.append(self._unquoted(entry, whole))
                return None
        options = self._options(entry)
        if (role := self._role(name, span, options.get("of"))) is None:
            return None
        most = role.body.copies if role.is_players else limits.FIGHTERS
        if entry.level and count is not None and not 1 <= count <= most:
            message = f"there can be {f'from 1 to {most}' if most > 1 else 'only one'} of {role.body.name}"
            self.report(Code.BAD_LEVEL, entry.level.span, message, "the number says how many of them fight")
            count = None
        stance = None
        if asked := options.get("as"):
            stances = {match_key(each.name): each for each in reversed(role.stances)}
            if (stance := stances.get(match_key(asked[0]))) is None:
                known = {key: option_text(each.name, each.kind) for key, each in stances.items()}
                message, hint = f"{name} has no form or vehicle called {asked[0]}", listed(known.values())
                self.problems.append(
                    misspelt(Code.UNKNOWN_NAME, asked[1], message, known, f"write {hint}", asked[0])
                )
        self._check_note(entry)
        self._check_count(entry)
        from_round = int(options["from"][0]) if "from" in options else 1
        return Participant(role, side, count or role.body.copies, stance, from_round, entry)

    def _unquoted(self, entry: Entry, whole: Span) -> Diagnostic:
        fix, message = Edit(whole, quoted(whole.text)), "a name with a digit goes in quotes"
        problem = Diagnostic(Code.UNKNOWN_NAME, whole, message, f"write {fix.text}", fix=fix)
        if not (entry.level and self._knows(entry.name)):
            return problem
        many = naming(problem, [f"{quoted(entry.name)} {entry.level.number}"]).readings[0]
        many = many._replace(title=f"It is {entry.level.number} of {entry.name}")
        return problem.asking(f"It is the one called {whole.text}", many)

    def _options(self, entry: Entry) -> dict[str, tuple[str, Span]]:
        found: dict[str, tuple[str, Span]] = {}
        for span in (each.span for each in (entry.label, entry.body) if each):
            hint = f"in parentheses it takes {_OPTIONS}; anything else goes after --, or on a sheet"
            self.report(Code.BAD_OPTION, span, f"{entry.name} cannot take this in an encounter", hint)
        for item in entry.items:
            word, rest = option_of(item)
            if not rest:
                hint = f"write {_OPTIONS}; a count follows the name, and a note follows --"
                self.report(Code.UNKNOWN_OPTION, item.span, f"an encounter has no option {item.text}", hint)
            elif word == "from" and int(rest) > limits.ROUNDS:
                message = f"a fight has at most {limits.ROUNDS} rounds"
                self.report(Code.BAD_OPTION, item.span, message, "name an earlier one")
            elif (first := found.setdefault(word, (rest, item.span))[1]) != item.span:
                self.problems.append(given_twice("this option", item.span, first))
        return found

    def _role(self, name: str, span: Span, owner: tuple[str, Span] | None) -> Role | None:
        roles = self.cast.called(name)
        if owner:
            roles = [e for e in self.cast.roles() if match_key(e.body.name) == match_key(name)]
            roles = [e for e in roles if match_key(e.sheet.name) == match_key(owner[0])]
        if roles[1:]:
            owners = listed(f"(of {quoted(e.sheet.name)})" for e in roles if e.body.kind != "self")
            hint, note = (
                f"add {owners}" if owners else "rename one of them",
                Note("one is", roles[0].sheet.span),
            )
            self.report(Code.DUPLICATE, span, f"more than one is called {name}", hint, note)
        if path := roles[0].path if roles else self.cast.has_unread(name):
            self._use(path, name, span)
            return roles[0] if roles else None
        if not owner and (foe := self.library_foe(match_key(name))):
            if errors := foe[1]:
                message = f"the library's {name} does not work under these rules: {errors[0].message}"
                self.report(Code.RULE_BROKEN, span, message, "make an npc of it, and mend that")
            return foe[0]
        if self.environment:
            problem = self._unknown(name, span, owner[0] if owner else "")
            self.problems.append(problem._replace(advice="remove it, and add the one that you mean"))
        return None

    def _unknown(self, name: str, span: Span, owner: str) -> Diagnostic:
        assert self.environment
        roles, foes = self.cast.roles(), library_foes(self.environment.ruleset.edition.name).values()
        names = by_key((*(each.name for each in foes), *(each.body.name for each in roles)))
        message = f"no sheet, companion or foe of the library is called {name}"
        hint = "besmc rules library lists the foes"
        problem = Diagnostic(Code.UNKNOWN_NAME, span, message, hint)
        if owner:
            return problem._replace(
                message=f"{owner} has no companion called {name}", hint="check both names"
            )
        meant = [
            f"{member_name(role.body.name)} ({option_text(each.name, each.kind)})"
            for role in roles
            for each in role.stances[1:]
            if match_key(each.name) == match_key(name)
        ] or [member_name(e.body.name) for e in roles if match_key(name) in by_key(e.body.name.split())]
        if meant:
            return naming(problem._replace(hint=f"did you mean {listed(meant)}?"), meant)
        known = {key: member_name(each) for key, each in names.items()}
        return misspelt(Code.UNKNOWN_NAME, span, message, known, hint, re.sub("ves$", "f", name))

    def _check_note(self, entry: Entry) -> None:
        """A note runs to the end of its line, and may have taken in the next fighter."""
        note = entry.note
        clauses = re.split("[,;]", note.text)[1:] if note and not is_long_text(note.span.text) else ()
        names = (re.sub(r"[\d ]*(\(.*)?$", "", each).strip() for each in clauses[: limits.ITEMS.most])
        if note and (name := next((each for each in names if each and self._knows(each)), None)):
            message = f"{name} is part of this note, and so does not fight"
            problem = Diagnostic(Code.SWALLOWED_TEXT, note.span, message, "give it a line of its own")
            self.problems.append(problem.offering(only_words(note.span, fenced(note.text))))

    def _check_count(self, entry: Entry) -> None:
        """Ask about a note or a comment that is only a number."""
        comments = (each for each in self.comments if each.span.line == entry.span.line)
        words = entry.note or next(
            (e for e in comments if not e.span.source.text[entry.span.end : e.span.start].strip()), None
        )
        if words and not entry.level and (found := re.fullmatch(_ONLY_A_COUNT, words.span.text)):
            rest = entry.name_span._replace(start=entry.name_span.end, end=words.span.end)
            options = rest._replace(end=before_note(entry).end).text
            many = Reading(f"It is {found[1]} of them", Edit(rest, f" {found[1]}{options}"), "rule")
            plain = fenced(words.text) if entry.note else f"# no. {found[1]}"
            message, hint = f"{words.span.text} is not read as a count", "a count follows the name"
            problem = Diagnostic(Code.SWALLOWED_TEXT, words.span, message, hint)
            self.problems.append(problem.offering(many, only_words(words.span, plain)))

    def _check(self, members: list[Participant]) -> None:
        head, seen, total = self.source.head.span, dict[int, Span](), 0
        edition = self.environment.ruleset.edition.name if self.environment else ""
        for each in members:
            span, body = each.entry.name_span if each.entry else head, each.role.body
            if each.role.is_players and body.copies == 1 and seen.setdefault(id(body), span) != span:
                self.problems.append(given_twice(each.name, span, seen[id(body)]))
            if edition and body.edition.name != edition:
                message = f"{each.name} is under {body.edition.name}, and this encounter under {edition}"
                self.report(Code.OTHER_EDITION, span, message, "a fight needs everyone under the same rules")
            if total <= limits.FIGHTERS < (total := total + each.copies):
                message = f"this encounter has more than {limits.FIGHTERS} fighters"
                self.report(Code.PAST_LIMIT, span, message, "split it into two, or bring fewer")


def option_text(name: str, kind: str) -> str:
    """Write the option that has a member fight as one of its actors."""
    return ("in " if kind == "vehicle" else "as ") + quoted(re.sub('["“”]', "", name))


def _strange_key(line: Field | Section) -> Diagnostic:
    key, span = (line.key, line.key_span) if isinstance(line, Field) else (line.name, line.span)
    span, known = span._replace(end=span.end - 1), by_key((*keys.SIDES, *FIELDS))
    hint = f"it has {listed((*keys.SIDES, *FIELDS), 'and')}; a field of your own has its key in quotes"
    known = {match_key(key): side} if (side := _MISTAKEN.get(match_key(key))) else known
    return misspelt(Code.UNKNOWN_FIELD, span, f"an encounter has no field called {key}", known, hint)
