"""Checks a sheet against the limits that a GM sets. They hold at every depth, and after templates."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from besm_dsl.base.diagnostics import Code, Diagnostic, Note
from besm_dsl.base.names import listed, match_key
from besm_dsl.base.numbers import Number, show_number
from besm_dsl.base.source import Source, Span
from besm_dsl.rules.rule import Rule
from besm_dsl.semantics.check.approvals import Approvals, approval_of, with_approval
from besm_dsl.semantics.evaluate.results import EvaluatedBlock, EvaluatedEntry, EvaluatedSheet, Stack
from besm_dsl.semantics.policy import Policy
from besm_dsl.semantics.resolve.model import ResolvedEntry, ResolvedSheet
from besm_dsl.semantics.resolve.settings import Settings
from besm_dsl.syntax.ast import Range


class Authority(NamedTuple):
    """The campaign that binds a player's sheet."""

    sources: frozenset[Source]  # what is written in these is the GM's
    note: Note


def of_entries(
    evaluated: EvaluatedSheet, authority: Authority | None, advice: Mapping[int, list[Diagnostic]]
) -> Iterator[Diagnostic]:
    """Report all that an approval would end. `advice` has the rules' own warnings, by each entry's number."""
    sheet, settings = evaluated.resolved, evaluated.resolved.settings
    policy = Policy(sheet.ruleset, settings)
    approvals, stacks = Approvals(settings.approved), _stacks_by_entry(evaluated)
    raised = dict(pair for block in evaluated.top.walk() for pair in _raised_stats(block, settings))
    for entry in (entry for block in evaluated.top.walk() for entry in block.entries):
        if entry.resolved.guessed or not (rule := entry.resolved.rule):
            continue
        problems = [*_level_limit(entry.resolved, stacks, policy), *_bans(entry.resolved, rule, policy)]
        problems += filter(None, [raised.get(entry.resolved.number)])
        if authority and match_key(settings.word("gm prices")) != "allowed":
            problems += _without_approval(entry, sheet.name, authority)
        for warning in advice.get(entry.resolved.number, ()):
            # One level may be past several bounds, and the first is enough.
            if not any(each.span == warning.span == entry.resolved.level_span for each in problems):
                problems.append(with_approval(warning, approval_of(entry, sheet.name) if authority else ""))
        if problems and not approvals.take(entry, rule):
            line = approval_of(entry, sheet.name) if authority else ""
            yield from (each._replace(approval=line) for each in problems)
    if authority:
        yield from _gm_values(sheet, authority)


def _bans(entry: ResolvedEntry, rule: Rule, policy: Policy) -> Iterator[Diagnostic]:
    found = [(rule, entry.node.name_span, policy.ban_of(rule))]
    found += (
        (option, each.span, policy.ban_of_option(option, rule)) for option, each in entry.options_in_force()
    )
    for banned, span, ban in found:
        if ban:
            group = (each for each in rule.options.values() if banned.default and each.group == banned.group)
            others = listed(each.name for each in group if each.name != banned.name)
            message = f"{banned.title} is banned in this campaign"
            hint = f"{f'choose {others}' if others else 'remove it'}, or ask your GM to lift the ban"
            yield Diagnostic(Code.BANNED, span, message, hint, Note("the ban is set", ban.span))


def _stacks_by_entry(evaluated: EvaluatedSheet) -> dict[int, Stack]:
    """Give the highest stack that each entry answers for, as the last in it that is legal by itself."""
    most, found = evaluated.resolved.settings.number("max level"), {}
    for stack in sorted(evaluated.stacks, key=lambda each: each.level):
        within = [e for e in stack.entries if e.kind == "stat" or most is None or (e.level or 0) <= most]
        found[(within or stack.entries)[-1].number] = stack
    return found


def _level_limit(entry: ResolvedEntry, stacks: dict[int, Stack], policy: Policy) -> Iterator[Diagnostic]:
    if entry.level is None:
        return
    level, after, span = entry.level, " with its templates" * bool(entry.templates), entry.level_span
    what, limit, settings = "it", policy.limit(entry.kind), policy.settings
    if (stack := stacks.get(entry.number)) and (stack.level > level or entry.kind == "stat"):
        level, what = stack.level, "the total"
        after = " in this form" if stack.is_in_form else f" in all, as {len(stack.entries)} entries add up"
    if entry.kind == "attribute":
        fact = f"{entry.name} is level {level}{after}"
        yield from _outside(limit, settings, "max level", level, fact, span, Code.LEVEL_TOO_HIGH, what=what)
    elif entry.kind == "stat":
        fact = f"{entry.name} is {level}{after}"
        yield from _outside(limit, settings, "stat range", level, fact, span, what=what)


def _raised_stats(block: EvaluatedBlock, settings: Settings) -> Iterator[tuple[int, Diagnostic]]:
    """Find each attribute that takes a stat past the top of its range, by the entry's number."""
    bounds = settings.range("stat range")
    actor = block.block.actor
    for name, figure in actor.stats.items() if bounds and actor else ():
        # What lies in a pool counts as if it were in use.
        figure = actor.in_use[1].stats[name] if actor and actor.in_use else figure
        givers = [e.resolved for e in _own_and_gear(block) if e.purchase.origin in figure.origins]
        givers = [each for each in givers if each.kind == "attribute"]
        if bounds and givers and figure.number is not None:
            giver = max(givers, key=lambda each: match_key(each.label) == match_key(name))
            fact, top = f"{name} is {figure} with {giver.name}", bounds._replace(least=None)
            for problem in _outside(
                top, settings, "stat range", figure.number, fact, giver.span, what="the total"
            ):
                yield giver.number, problem


def _own_and_gear(block: EvaluatedBlock) -> Iterator[EvaluatedEntry]:
    for entry in block.entries:
        yield entry
        if entry.contents and not entry.contents.block.actor:
            yield from _own_and_gear(entry.contents)


def _without_approval(entry: EvaluatedEntry, sheet: str, authority: Authority) -> Iterator[Diagnostic]:
    resolved, found = entry.resolved, []
    if price := resolved.prices.get("gm"):
        found.append((Code.CAMPAIGN_ONLY, price.span, "under a campaign, only the GM can set a price"))
    for rule, span in entry.to_approve:
        message = f"{resolved.title if rule is resolved.rule else rule.title} needs the GM's approval"
        found.append((Code.NEEDS_APPROVAL, span, message))
    if entry.is_in_like_pool:
        message = f"{resolved.title} lies inside another {resolved.name}, which needs the GM's approval"
        found.append((Code.NEEDS_APPROVAL, resolved.span, message))
    for code, span, message in found:
        if span.source not in authority.sources:
            line = f"approved: {approval_of(entry, sheet)}"
            hint = f"remove it, or ask your GM to add this line to the campaign: {line}"
            yield Diagnostic(code, span, message, hint, authority.note)


def _gm_values(sheet: ResolvedSheet, authority: Authority) -> Iterator[Diagnostic]:
    for value in (value for block in sheet.block.walk() for value in block.given_values.values()):
        if value.span.source not in authority.sources:
            message = f"under a campaign, only the GM can set {value.rule.title}"
            hint = "remove it: the rules work it out"
            yield Diagnostic(Code.CAMPAIGN_ONLY, value.span, message, hint, authority.note)


def of_block(block: EvaluatedBlock, settings: Settings) -> Iterator[Diagnostic]:
    span = block.resolved.span
    if block.defect_points and (points := block.defect_points.number) is not None:
        own = [e.span for e in block.resolved.entries if e.kind == "defect" and e.span.source is span.source]
        fact = f"{block.title} takes {show_number(points)} points of defects"
        limit = Range(None, settings.number("max defect points"))
        yield from _outside(limit, settings, "max defect points", points, fact, own[-1] if own else span)
    bounds = settings.range("stat points")
    if bounds and block.stat_points and (points := block.stat_points.number) is not None:
        # A familiar could never reach a least that is meant for heroes.
        bounds = bounds._replace(least=None) if block.container else bounds
        fact = f"{block.title} spends {show_number(points)} points on stats"
        yield from _outside(bounds, settings, "stat points", points, fact, span)


def _outside(
    bounds: Range | None,
    settings: Settings,
    key: str,
    number: Number,
    fact: str,
    span: Span,
    code: Code = Code.CAMPAIGN_LIMIT,
    *,
    what: str = "it",
) -> Iterator[Diagnostic]:
    if bounds is None or bounds.includes(number):
        return
    note = Note("the limit is set", settings.fields[key].span)
    if bounds.most is not None and number > bounds.most:
        hint = f"lower {what} to {bounds.most}, or ask your GM to raise the limit"
        yield Diagnostic(code, span, f"{fact}, but this campaign stops at {bounds.most}", hint, note)
    else:
        hint = f"raise {what} to {bounds.least}, or ask your GM to lower the limit"
        yield Diagnostic(code, span, f"{fact}, but this campaign starts at {bounds.least}", hint, note)
