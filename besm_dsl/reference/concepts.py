"""Makes a character from a concept such as `catgirl, ninja`: decides what to buy, and in what order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from besm_dsl.base.names import by_key, listed, match_key, suggest
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.words import SPELT_NUMBERS, names
from besm_dsl.project.library import FOE, TEMPLATE, Item, starter_of
from besm_dsl.project.lines import LibraryLine
from besm_dsl.reference.library import items_under, topic_of
from besm_dsl.reference.starters import Draft, Judge, Request
from besm_dsl.rules.search import CALLED, LONGEST_QUERY, rank
from besm_dsl.semantics.resolve.settings import Settings
from besm_dsl.semantics.trial import USUAL_STAT

MOST_ITEMS = 12
_OWN_ROUNDS = 2
_ROUNDS = 8
_SKILL_ROUNDS = 3
# Stats start ordinary at an edition's usual budget, and rise with its square root.
_LARGEST_SCALE = 4


class NewSheet(NamedTuple):
    text: str
    left_out: tuple[str, ...]  # the lines of the concept that could not be had, by reason


def sheet_from(concept: str, request: Request, judge: Judge) -> NewSheet:
    """Make the sheet that a concept asks for. A number before its first creature is an npc's count."""
    try:
        count, items = 1, items_for(concept, request)
    except Refusal:
        first, _, rest = concept.strip().partition(" ")
        numbers = {word: number for number, word in enumerate(SPELT_NUMBERS, 1)}
        count = int(first) if first.isdecimal() and len(first) < 10 else numbers.get(first.lower(), 0)
        if not count or (items := items_for(rest, request))[0].kind not in (FOE, TEMPLATE, "people", "role"):
            raise
    if count > 1 and request.campaign and request.kind != "npc":
        raise Refusal(f"only an npc has a count, so put the file in {request.campaign.npc_folders[0]}/")
    # A file's name that is only part of an item's, such as lord, stands for all of it.
    name = next((item.name for item in items if names(request.name, item.name)), request.name)
    request = request._replace(name=name, copies=count, kind="npc" if count > 1 else request.kind)
    return character_from(items, request, judge)


def items_open_to(request: Request) -> list[Item]:
    environment = request.campaign.environment if request.campaign else None
    return items_under(request.ruleset, environment.templates if environment else {})


def items_for(concept: str, request: Request) -> list[Item]:
    """Find the items that a concept names, by their names or everyday words. Commas are optional."""
    if len(concept) > LONGEST_QUERY:
        raise Refusal(f"a concept has at most {LONGEST_QUERY} characters")
    every = items_open_to(request)
    found = {item.name: item for part in concept.split(",") for item in _items_in(part.split(), every)}
    if not 0 < len(found) <= MOST_ITEMS:
        raise Refusal(f'a concept names 1 to {MOST_ITEMS} things, as in "catgirl, ninja"')
    return list(found.values())


def character_from(items: Sequence[Item], request: Request, judge: Judge, *, grows: bool = True) -> NewSheet:
    """Give a sheet with the items' lines, grown to its budget. An npc without one has only those lines."""
    has_foe = any(item.kind == FOE for item in items)
    if has_foe and not request.campaign:
        request = request._replace(kind="npc")
    starter = starter_of(request.edition)
    points = request.limits.number("points") or request.points or starter.points
    stat = 1 if has_foe else round(USUAL_STAT * min(_LARGEST_SCALE, points / starter.points) ** 0.5)
    draft = Draft(request, _fields_of(items, request.limits), stat if grows else USUAL_STAT, judge)
    items = _in_order(items)
    _buy_concept(draft, items)
    lost: dict[str, dict[str, None]] = {}
    for line, reason in draft.refusals:
        lost.setdefault(reason, {})[line.title] = None
    if grows and draft.points_left is not None:
        _grow(draft, items, request.read(starter.foe_fillers if has_foe else starter.fillers))
    return NewSheet(draft.text, tuple(f"{listed(titles, 'and')}: {why}" for why, titles in lost.items()))


def _items_in(words: list[str], every: Sequence[Item]) -> Iterator[Item]:
    """Read words as names, the longest first. A foe is taken only where nothing else will do."""
    topics = [topic_of(item).about(item, 12 * (item.kind == FOE)) for item in every]
    while words:
        for end in range(len(words), 0, -1):
            hits = rank(" ".join(words[:end]), topics)
            if hits and hits[0].score >= CALLED:
                yield hits[0].thing
                words = words[end:]
                break
        else:
            typed = " ".join(words)
            known = by_key(item.name for item in every)
            slip = suggest(typed, known) or suggest(words[0], known)
            near = [slip] if slip else [hit.thing.name for hit in rank(typed, topics)[:3]]
            advice = f"did you mean {listed(near)}?" if near else "besmc rules library lists what it has"
            raise Refusal(f"the library has no {typed}: {advice}")


def _in_order(items: Sequence[Item]) -> list[Item]:
    """Add what the items come with, and sort them all so that those that matter most are paid for first."""
    # A pilot who names a starfighter has no need of the usual robot.
    replaced = {item.kind for item in items} & {"vehicle"}
    extras = [other for item in items for other in item.comes_with if other.kind not in replaced]
    named = sorted(items, key=lambda item: (item.kind == "people", item.kind == "role"))
    every = [*(each for each in extras if each.kind == "vehicle"), *named, *extras]
    return list({item.name: item for item in every}.values())


def _fields_of(items: Sequence[Item], limits: Settings) -> dict[str, str]:
    who = [item.name for kind in (TEMPLATE, "people", "role") for item in items if item.kind == kind]
    summary = next((item.summary for item in items if item.kind == FOE), "")
    fields = {
        "concept": summary or " ".join(who).capitalize() or listed((item.name for item in items), "and")
    }
    for item in reversed(items):
        fields |= item.fields
    everyones = by_key(each.text for field in limits.templates for each in field.items)
    named = (item.name for item in items if item.kind == TEMPLATE and match_key(item.name) not in everyones)
    return fields | {"templates": ", ".join(named)}


def _buy_concept(draft: Draft, items: Sequence[Item]) -> None:
    """Take defects first, since they pay for the rest, then a line of each item in turn."""
    base = {line.slot: line.level or 0 for line in draft.lines if line.section == "stats"}

    def lines_of(item: Item, section: str) -> list[LibraryLine]:
        lines = [line for line in item.own_lines if line.section == section]
        # A foe's stats are whole, where those of a people or role are what it adds.
        if (item.kind, section) == (FOE, "stats"):
            return [line._replace(level=max(0, (line.level or 0) - base[line.slot])) for line in lines]
        return lines

    for section in ("defects", "attributes", "stats", "skills"):
        draft.buy(_in_turn([lines_of(item, section) for item in items]))
    # A defect may need an attribute that came after it.
    again = [line for line, _ in draft.refusals if line.section == "defects"]
    draft.refusals = [each for each in draft.refusals if each[0].section not in ("defects", "stats")]
    draft.buy([line for item in items for line in item.own_lines if line in again])


def _grow(draft: Draft, items: Sequence[Item], fillers: Sequence[LibraryLine]) -> None:
    """Spend what is left in rounds: first on the items' further lines, then on stats and fillers too."""

    def repeat(lines: list[LibraryLine], rounds: int) -> list[LibraryLine]:
        for _ in range(rounds):
            if lines and (draft.points_left or lines[0].section == "skills"):
                lines = [line for line in draft.buy(lines, stacks=True) if _repeats(line)]
        return lines

    def one_more_of(section: str) -> list[LibraryLine]:
        lines = sorted((e for e in draft.lines if e.section == section), key=lambda line: line.level or 0)
        return [LibraryLine(line.rule, 1) for line in lines]

    # Without its first line, a further one might be a weapon that lacks its options.
    lacking = _slots(line for item in items for line in item.own_lines) - _slots(draft.lines)
    further = _in_turn([_more_of(item) for item in items])
    more = [line for line in further if lacking.isdisjoint(_slots([line]))]
    if any(item.kind == FOE for item in items):
        # A foe's weak stats are part of what it is, so they rise last.
        repeat([*repeat(more, _OWN_ROUNDS), *fillers], _ROUNDS)
        repeat(one_more_of("stats"), _ROUNDS)
    else:
        repeat(one_more_of("stats"), 1)
        more = repeat(more, _OWN_ROUNDS)
        repeat([*one_more_of("stats"), *more, *fillers], _ROUNDS)
    repeat(one_more_of("skills"), _SKILL_ROUNDS)


def _more_of(item: Item) -> Sequence[LibraryLine]:
    """A foe grows by its own lines, and by the gear that is priced by what it holds."""
    gear = (line for other in item.comes_with for line in other.lines if line.level is None)
    return [*_next_levels([*item.own_lines, *gear])] if item.kind == FOE else item.more


def _next_levels(lines: Sequence[LibraryLine]) -> Iterator[LibraryLine]:
    """Yield one more level of the highest stat, and of each attribute at any depth."""
    best = max((line.level or 0 for line in lines if line.section == "stats"), default=0)
    for line in lines:
        is_raised = line.section == "attributes" or (line.section, line.level) == ("stats", best)
        inside = tuple(_next_levels(line.inside))
        if is_raised and (line.level or inside):
            items = line.items[:1] if line.rule.needs_option else ()
            yield line._replace(level=line.level and 1, items=items, inside=inside)


def _slots(lines: Iterable[LibraryLine]) -> set[tuple[str, ...]]:
    return {each.slot for line in lines for each in line.walk()}


def _in_turn(lists: Sequence[Sequence[LibraryLine]]) -> list[LibraryLine]:
    return [line for turn in zip_longest(*lists) for line in turn if line]


def _repeats(line: LibraryLine) -> bool:
    """A line that makes a choice, or holds a creature, is bought once."""
    makes_choice = any(each.items and not each.rule.needs_option for each in line.walk())
    return not makes_choice and all(each.section == "attributes" for each in line.inside)
