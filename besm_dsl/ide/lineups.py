"""An encounter in the builder: its two sides as rows, those who could join them, and the edits of a tap."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypedDict

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Edit
from besm_dsl.base.names import match_key
from besm_dsl.base.refusal import Refusal
from besm_dsl.ide.forms import MenuChoice
from besm_dsl.ide.typed_text import as_typed, require_contained, sealed, whole_number
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.cast import library_foes
from besm_dsl.project.encounters import option_of, option_text
from besm_dsl.semantics.encounter import ALLIES, Encounter, Participant, Role
from besm_dsl.syntax import edit, keys
from besm_dsl.syntax.ast import Entry, Section, SheetSource
from besm_dsl.syntax.quoting import member_name, one_line, quoted


class Recast(TypedDict):
    """`line` is a place among all the rows, or for `add`, the side. `step` and `delay` take a change."""

    do: Literal["add", "remove", "step", "as", "delay", "note"]
    line: int
    text: str


class LineupRow(NamedTuple):
    line: int
    is_foe: bool
    name: str
    caption: str
    copies: int
    most: int
    stance: str  # the words of its option
    stances: list[MenuChoice]
    from_round: int
    note: str


class Recruit(NamedTuple):
    heading: str
    name: str
    about: str
    text: str  # its line
    is_players: bool = False


def require_encounter(analysis: Analysis) -> Encounter:
    if analysis.encounter is None:
        raise Refusal("This file holds no encounter.")
    return analysis.encounter


def _source(analysis: Analysis) -> SheetSource:
    return next(each for each in analysis.document.parts()[1] if each.head.kind == "encounter")


def _lines(analysis: Analysis) -> list[tuple[int, Entry | None, Participant | None]]:
    """List the allies, then the foes. One who comes unnamed has no entry, and an unknown name no member."""
    members, side = require_encounter(analysis).members, None
    named = {each.entry.span: each for each in members if each.entry}
    lines: list[tuple[int, Entry | None, Participant | None]] = [
        (e.side, None, e) for e in members if not e.entry
    ]
    for each in _source(analysis).statements:
        if isinstance(each, Section):
            side = keys.SIDES.index(each.name) if each.name in keys.SIDES else None
        elif isinstance(each, Entry) and side is not None:
            lines.append((side, each, named.get(each.span)))
    return sorted(lines, key=lambda each: each[0])


def rows_of(analysis: Analysis) -> Iterator[LineupRow]:
    for line, (side, entry, member) in enumerate(_lines(analysis)):
        note = as_typed(entry.note.text, entry.note.span) if entry and entry.note else ""
        if member is None:
            yield LineupRow(
                line, side != ALLIES, entry.name if entry else "", "Not found", 1, 1, "", [], 1, note
            )
            continue
        role, stance = member.role, member.stance
        stances = [MenuChoice(option_text(e.name, e.kind), e.name) for e in role.stances]
        yield LineupRow(
            line,
            side != ALLIES,
            member.name,
            _about(role),
            member.copies,
            role.body.copies if role.is_players else limits.FIGHTERS,
            option_text(stance.name, stance.kind) if stance else "",
            [
                MenuChoice("", "its strongest" if role.is_players else "itself, but sized at its strongest"),
                *stances,
            ]
            * bool(stances[1:]),
            member.from_round,
            note,
        )


def _about(role: Role) -> str:
    if role.body.kind != "self":
        return f"With {role.sheet.name}"
    return next((each.text for each in role.sheet.block.details if each.key == "concept"), "")


def _written(role: Role, everyone: list[Role]) -> str:
    alike = [each for each in everyone if match_key(each.body.name) == match_key(role.body.name)]
    return member_name(role.body.name) + f" (of {quoted(role.sheet.name)})" * bool(
        alike[1:] and role.body.owner
    )


def recruits(encounter: Encounter) -> list[Recruit]:
    """List all who could be named, but for the players' characters that are there already."""
    everyone = encounter.everyone()
    present = {id(each.role.body) for each in encounter.members if each.role.is_players}
    own = [
        Recruit(
            "The party" if e.is_players else "Your NPCs",
            e.body.name,
            _about(e),
            _written(e, everyone),
            e.is_players,
        )
        for e in everyone
        if id(e.body) not in present
    ]
    taken = {match_key(each.body.name) for each in everyone}
    foes = (item for key, item in library_foes(encounter.ruleset.edition.name).items() if key not in taken)
    return own + [Recruit("The library", each.name, each.summary, member_name(each.name)) for each in foes]


def recast(analysis: Analysis, change: Recast) -> str:
    lines, do, words = _lines(analysis), change["do"], change["text"]
    if do != "add" and change["line"] >= len(lines):
        raise Refusal("That one is no longer in the encounter.")
    side, entry, member = (change["line"], None, None) if do == "add" else lines[change["line"]]
    text, source = analysis.document.source.text, _source(analysis)
    if side == ALLIES and (unnamed := [each for _, typed, each in lines if each and not typed]):
        # The party comes by itself only while no ally is named.
        everyone = require_encounter(analysis).everyone()
        names = "".join(f"\n  {_written(each.role, everyone)}" for each in unnamed)
        first = next((each for each in source.statements if isinstance(each, Section)), None)
        at = first.span._replace(end=first.span.start) if first else None
        listing = (
            Edit(at, f"allies:{names}\n")
            if at
            else edit.add_entry(source, names[3:].replace("\n  ", "\n"), "allies")
        )
        return recast(analysis.edited(edit.apply(text, [listing])), change)
    if entry is None:
        for line, (on, typed, same) in enumerate(lines):
            if on == side and same and typed and not typed.items and member_name(same.name) == words:
                return recast(analysis, {"do": "step", "line": line, "text": "1"})
        return edit.apply(text, [edit.add_entry(source, words, keys.SIDES[side])])
    text = edit.apply(text, [_edit_of(entry, member, change)])
    require_contained(analysis.document, text)
    return text


def _edit_of(entry: Entry, member: Participant | None, change: Recast) -> Edit:
    do, words = change["do"], change["text"]
    if do == "remove":
        return edit.remove(entry)
    if do == "note":
        return edit.set_note(entry._replace(secrets=()), sealed(one_line(words)))
    by = whole_number(words, is_signed=True) or 0 if do in ("step", "delay") else 0
    if do == "step":
        count = max(1, (member.copies if member else 1) + by)
        level = "" if member and count == member.role.body.copies == 1 else f" {count}"
        end = entry.level.span.end if entry.level else entry.name_span.end
        return Edit(
            entry.name_span._replace(end=end),
            (member_name(member.name) if member else entry.name_span.text) + level,
        )
    if do == "delay":
        first = min((member.from_round if member else 1) + by, limits.ROUNDS)
        words = f"from round {first}" * (first > 1)
    old = next((each for each in entry.items if option_of(each)[0] == ("as" if do == "as" else "from")), None)
    if old:
        return Edit(old.span, words) if words else edit.remove_item(entry, old)
    return edit.add_item(entry, words) if words else Edit(entry.name_span, entry.name_span.text)


def renamed_in(source: SheetSource, old: str, new: str, holder: str = "") -> Iterator[Edit]:
    """Give a new name to the lines of an encounter that have an old one. A form is only its `holder`'s."""
    for entry in (each for each in source.statements if isinstance(each, Entry)):
        if match_key(entry.name) == match_key(old) and not holder:
            yield Edit(entry.name_span, member_name(new))
        for item in entry.items if not holder or match_key(entry.name) == match_key(holder) else ():
            word, name = option_of(item)
            if match_key(name) == match_key(old):
                lead = item.text[:2] if word == "as" else word
                yield Edit(item.span, lead + option_text(new, "").removeprefix("as"))
