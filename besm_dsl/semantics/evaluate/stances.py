"""Finds each way that a sheet can stand on the table, and the entries that it has there."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from besm_dsl.base.names import match_key
from besm_dsl.base.numbers import Number
from besm_dsl.rules import vocabulary
from besm_dsl.semantics.evaluate.figures import attempt, number_of, value_of
from besm_dsl.semantics.evaluate.forms import Layered, is_given_up, layered, level_of
from besm_dsl.semantics.evaluate.nodes import BlockNode, EntryNode

# What a container's braces are to its owner. A mode is a form that is built anew, and keeps nothing.
Role: TypeAlias = Literal["form", "mode", "vehicle", "creature", "worn", "pool", "none"]


class Stance(NamedTuple):
    body: BlockNode
    forms: tuple[BlockNode, ...] = ()  # of the body or of its gear, the outermost first
    owner: "Stance | None" = None
    operator: "Stance | None" = None  # lends stats to a body that has none

    @property
    def block(self) -> BlockNode:
        """The block that it is typed as."""
        return self.forms[-1] if self.forms else self.body

    def layers(self, block: BlockNode) -> list[BlockNode]:
        """List the body or a piece of its gear, and then the forms that it has taken."""
        layers = [block]
        for form in self.forms:
            if form.base is layers[-1]:
                layers.append(form)
        return layers


class Member(NamedTuple):
    """An entry that an actor has."""

    parts: Layered
    source: BlockNode  # the body or worn thing that has it; only entries of one source add up
    holder: str = ""  # the name of the gear or pool that it lies in
    pool: BlockNode | None = None  # where it counts only while that is in use
    is_lent: bool = False  # it is the operator's
    outclassed_by: "tuple[Member, ...]" = ()  # the better entries of another source

    @property
    def entry(self) -> EntryNode:
        return self.parts[0]


def stances_of(stance: Stance) -> Iterator[Stance]:
    """Yield a stance and all that are typed inside it, each after its owner."""
    yield stance
    yield from _within(stance.block, stance, stance.forms)


def _within(block: BlockNode, owner: Stance, forms: tuple[BlockNode, ...]) -> Iterator[Stance]:
    for inside in (entry.contents for entry in block.entries if entry.contents):
        role = role_of(inside)
        if role in ("worn", "pool"):
            yield from _within(inside, owner, forms)
        elif (
            role == "form" and inside.entries and all(e.contents and e.contents.base for e in inside.entries)
        ):
            # Braces that only list forms are not one themselves.
            yield from _within(inside, owner, (*forms, inside))
        elif role == "form":
            yield from stances_of(owner._replace(forms=(*forms, inside), owner=owner))
        elif role != "none":
            operator = None if inside.has_stats else owner if owner.body.has_stats else owner.operator
            yield from stances_of(Stance(inside, (), owner, operator))


def role_of(block: BlockNode) -> Role:
    place = block.place
    if place is None or place.applies == "never" or (block.container and is_given_up(block.container)):
        return "none"
    if block.base:
        return "form"
    acts_as, is_worn = _acts_as(block), place.applies == "always"
    if block.valuing == "none" or not (acts_as == "vehicle" or (stands_alone(block) and not is_worn)):
        return "worn" if is_worn else "pool"
    return "mode" if acts_as == "form" else "creature" if block.has_stats and not acts_as else "vehicle"


def _acts_as(block: BlockNode) -> str:
    key = match_key(vocabulary.ACTS_AS)
    return str(attempt(block, block.own, key) or "") if block.place and key in block.place.values else ""


def stands_alone(block: BlockNode) -> bool:
    """Whether a block has derived values of its own."""
    if block.owner is None:
        return True
    # A companion that is named but not yet built has no figures to show.
    if block.valuing == "none" or (block.needs_stats and not block.entries):
        return False
    tracks = (rule for rule in block.ruleset.derived if rule.track)
    return block.has_stats or any(attempt(block, block.own, rule.key) for rule in tracks)


def shared_id(block: BlockNode) -> str:
    """Give the start of the ids of a block's tracks, which its forms and modes share."""
    if block.container is None or block.owner is None:
        return ""
    if block.base or _acts_as(block) == "form":
        return shared_id(block.owner.with_values())
    return f"{shared_id(block.owner)}{block.container.own_id}/"


def members_of(stance: Stance, *, in_use: bool = False) -> list[Member]:
    """List all that a stance has. With `in_use`, what lies in its pools counts as the rest does."""
    members = list(_held(stance.body, stance, Member((), stance.body)))
    if in_use:
        members = [each._replace(pool=None) for each in members]
    for each in members_of(stance.operator, in_use=in_use) if stance.operator else ():
        entry = each.entry
        if not (each.outclassed_by or entry.contents or _is_attack(entry) or stays_with_body(entry)):
            members.append(Member(each.parts, (stance.operator or stance).body, each.holder, each.pool, True))
    return _with_the_better(members) if len({each.source for each in members}) > 1 else members


def _held(block: BlockNode, stance: Stance, where: Member) -> Iterator[Member]:
    names: set[str] = set()
    for parts in layered(block, stance.layers(block)[1:]):
        entry, inside, holder = parts[0], parts[0].contents, where.holder
        # A form's entry goes by the form's name where its owner has a namesake.
        if entry.name_id in names and entry.block is not block and (form := entry.block.container):
            holder = form.resolved.short_name
        names.add(entry.name_id)
        if where.source is stance.body or not stays_with_body(entry):
            yield Member(parts, where.source, holder, where.pool)
        if inside and (role := role_of(inside)) in ("worn", "pool"):
            held = where._replace(holder=entry.resolved.short_name)
            held = held._replace(source=inside) if role == "worn" else held._replace(pool=inside)
            yield from _held(inside, stance, held)


def _with_the_better(members: list[Member]) -> list[Member]:
    """Where two sources have an attribute or skill, mark all but the better. A tie goes to its owner's."""
    rivals: dict[object, dict[BlockNode, list[Member]]] = {}
    counts = Counter(each.entry.name_id for each in members)
    named_twice = [each for each in members if counts[each.entry.name_id] > 1]
    for each in sorted(named_twice, key=lambda each: (not each.is_lent, role_of(each.source) == "worn")):
        entry = each.entry
        is_plain = entry.kind in ("attribute", "skill") and not (entry.contents or _is_attack(entry))
        # Two potions are two doses.
        is_dose = (
            any(vocabulary.BOXES in option.rule.values for option in entry.options)
            and not entry.effects_on_block
        )
        is_relevant = not each.is_lent or entry.kind == "skill" or changes_lent_value(entry)
        if is_plain and is_relevant and not (each.pool or is_dose):
            variety = (entry.resolved.chosen_options, match_key(entry.resolved.label))
            key = entry.name_id, variety if _merit(each) is None else None
            rivals.setdefault(key, {}).setdefault(each.source, []).append(each)
    beaten: dict[EntryNode, tuple[Member, ...]] = {}
    for sources in (each.values() for each in rivals.values() if len(each) > 1):
        best = max(sources, key=lambda own: sum(map(_strength, own)))
        beaten |= {each.entry: tuple(best) for own in sources if own is not best for each in own}
    return [
        each._replace(outclassed_by=beaten[each.entry]) if each.entry in beaten else each for each in members
    ]


def _merit(member: Member) -> Number | None:
    key = match_key(vocabulary.COMPARED_BY)
    if not member.entry.has(key):
        return level_of(member.parts)
    numbers = [number_of(each, key) for each in member.parts]
    return None if numbers[0] is None else sum(each or 0 for each in numbers)


def _strength(member: Member) -> Number:
    merit = _merit(member)
    return (level_of(member.parts) or 0) if merit is None else merit


def is_gear(member: Member, stance: Stance) -> bool:
    """Whether it is a worn thing, or lies in one."""
    inside = member.entry.contents
    return not member.is_lent and (
        member.source is not stance.body or bool(inside and role_of(inside) == "worn")
    )


def changes_lent_value(entry: EntryNode) -> bool:
    return any(rule.lent or rule.kind == "stat" for rule, _ in entry.effects_on_sheet)


def _is_attack(entry: EntryNode) -> bool:
    return value_of(entry, vocabulary.DAMAGE) is not None


def stays_with_body(entry: EntryNode) -> bool:
    return bool(value_of(entry, vocabulary.STAYS_WITH_BODY))
