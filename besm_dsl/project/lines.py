"""Entries lifted out of their file, so that they can be added up and written into another."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent
from typing import NamedTuple

from besm_dsl.base.names import match_key
from besm_dsl.project.model import BlockModel, EntryModel, SheetEnvironment
from besm_dsl.rules.rule import Rule
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.semantics.policy import Policy
from besm_dsl.syntax import keys
from besm_dsl.syntax.ast import Entry, Head, Section, SheetSource, Statement
from besm_dsl.syntax.quoting import entry_text


class LibraryLine(NamedTuple):
    rule: Rule
    level: int | None = None
    label: str = ""
    items: tuple[str, ...] = ()
    note: str = ""
    inside: "tuple[LibraryLine, ...]" = ()
    options: tuple[Rule, ...] = ()  # those that its items take, and the defaults that they leave

    @property
    def section(self) -> str:
        return f"{self.rule.kind}s"

    @property
    def slot(self) -> tuple[str, ...]:
        """A key that is equal for two lines that a sheet would have to join into one."""
        rule = self.rule
        told_by = () if rule.repeats == "no" else self.items[:1] if rule.needs_option else (self.label,)
        return (rule.kind, rule.key, *map(match_key, told_by))

    @property
    def title(self) -> str:
        """Its name and label, or those of its content if it holds only one entry."""
        if len(self.inside) == 1:
            return self.inside[0].title
        return entry_text(self.rule.title, None, self.label)

    @property
    def text(self) -> str:
        head = entry_text(self.rule.title, self.level, self.label, self.items, self.note * (not self.inside))
        return f"{head} {{\n{indent(text_of(self.inside), '  ')}\n}}" if self.inside else head

    def walk(self) -> "Iterator[LibraryLine]":
        yield self
        for line in self.inside:
            yield from line.walk()

    def is_allowed(self, policy: Policy) -> bool:
        """Whether it may be bought, with its options and all that it holds."""
        rule = policy.rule(self.rule.kind, self.rule.key)
        if rule is None or not policy.allows(rule, self.level, self.options):
            return False
        return all(each.is_allowed(policy.inside(rule, self.options)) for each in self.inside)


def line_of(entry: EntryModel) -> LibraryLine | None:
    """Give None for an entry that the rules do not know."""
    node, rule, resolved = entry.node, entry.rule, entry.resolved
    if rule is None or resolved is None:
        return None
    level, items = node.level.number if node.level else None, tuple(item.text for item in node.items)
    label, note = (part.text if part else "" for part in (node.label, node.note))
    options = tuple(option for option, _ in resolved.options_in_force())
    return LibraryLine(rule, level, label, items, note, lines_in(entry.inside) if node.body else (), options)


def lines_in(model: BlockModel) -> tuple[LibraryLine, ...]:
    return tuple(filter(None, map(line_of, model.entries())))


def lines_among(statements: Iterable[Statement], ruleset: Ruleset) -> tuple[LibraryLine, ...]:
    """Resolve statements that are part of no sheet. Heads and fields are passed over."""
    kept = tuple(each for each in statements if isinstance(each, Entry | Section))
    if not kept:
        return ()
    return lines_in(SheetEnvironment(0, ruleset).model_of(SheetSource(Head("", "", kept[0].span), kept)))


def text_of(lines: Sequence[LibraryLine]) -> str:
    """Write lines as they go between braces, or under a head."""
    parts = []
    for section in keys.SECTIONS:
        texts = [line.text for line in lines if line.section == section]
        if texts and section == "stats":
            parts.append(", ".join(texts))
        elif texts and section == "attributes":
            parts += texts
        elif texts:
            parts += [f"{section}:", *(indent(text, "  ") for text in texts)]
    return "\n".join(parts)


def added(
    lines: Sequence[LibraryLine], more: Iterable[LibraryLine], *, stacks: bool = False
) -> tuple[LibraryLine, ...]:
    """Add lines, joining those of one slot. Levels add up, but a repeated item's only with `stacks`."""
    slots = {line.slot: line for line in lines}
    for line in more:
        old = slots.get(line.slot)
        slots[line.slot] = _joined(old, line, stacks=stacks) if old else line
    return tuple(slots.values())


def _joined(old: LibraryLine, new: LibraryLine, *, stacks: bool = False) -> LibraryLine:
    """Make one line of two that have the same slot."""
    if not stacks and new.inside and {each.slot for each in new.inside} <= {each.slot for each in old.inside}:
        return old
    inside = added(old.inside, new.inside, stacks=stacks)
    had = set(map(match_key, old.items))
    items = (*old.items, *(item for item in new.items if match_key(item) not in had))
    is_said = match_key(new.label) in match_key(old.label)
    label = old.label if is_said else ", ".join(filter(None, (old.label, new.label)))
    line = old._replace(label=label, items=items, inside=inside, options=old.options + new.options)
    if old.level is None or new.level is None:
        return line
    is_same_thing = bool(new.label or new.items) and line.text == old.text
    keeps = not stacks and (is_same_thing or new.rule.kind == "defect")
    return line._replace(level=max(old.level, new.level) if keeps else old.level + new.level)
