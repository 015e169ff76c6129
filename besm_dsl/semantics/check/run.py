"""Runs every check on an evaluated sheet. A check that meets an unknown figure says nothing."""

from collections.abc import Iterator

from besm_dsl.base.diagnostics import Code, Diagnostic, Note, only_words
from besm_dsl.rulesets import is_built_in
from besm_dsl.semantics.check import blocks, campaign, entries
from besm_dsl.semantics.check.approvals import approval_of_value, with_approval
from besm_dsl.semantics.check.campaign import Authority
from besm_dsl.semantics.evaluate.results import EvaluatedEntry, EvaluatedSheet, FailedCheck
from besm_dsl.semantics.resolve.model import ResolvedEntry
from besm_dsl.semantics.resolve.targets import relabelled
from besm_dsl.syntax import edit
from besm_dsl.syntax.rule_ast import names_in

_ENDED_BY_APPROVAL = (Code.UNUSUAL_LEVEL, Code.UNUSUAL_OPTION, Code.UNUSUAL_PLACE)


def check(evaluated: EvaluatedSheet, authority: Authority | None) -> Iterator[Diagnostic]:
    sheet = evaluated.resolved
    advice: dict[int, list[Diagnostic]] = {}  # by entry, the warnings that its approval would end
    yield from blocks.missing_settings(evaluated, is_bound=authority is not None)
    for block in evaluated.top.walk():
        for entry in block.entries:
            if entry.resolved.guessed or not (rule := entry.resolved.rule):
                continue
            found = list(entries.of_wording(entry, rule, block, sheet))
            # An entry that is wrong in itself would break the rules' own checks too, for the same reason.
            if not entry.resolved.unsure and not any(problem.is_error for problem in found):
                found += entries.of_figures(entry, rule, sheet)
                yield from _failed_checks(entry, advice)
            for problem in found:
                if problem.code in _ENDED_BY_APPROVAL:
                    advice.setdefault(entry.resolved.number, []).append(problem)
                else:
                    yield problem
        if block.resolved.place and not sheet.nesting_is_guessed:
            yield from blocks.of_block(block, block.resolved.place, sheet)
            yield from campaign.of_block(block, sheet.settings)
            for failed in block.failed:
                is_given, line = approval_of_value(failed.check, block, sheet)
                if not is_given:
                    yield with_approval(_diagnostic(failed), line if authority else "")
    yield from campaign.of_entries(evaluated, authority, advice)


def _failed_checks(entry: EvaluatedEntry, advice: dict[int, list[Diagnostic]]) -> Iterator[Diagnostic]:
    """Yield the rule's errors and warnings, and add what it asks of the GM to `advice`."""
    resolved = entry.resolved
    for failed in entry.failed:
        problem = _diagnostic(failed, resolved)
        if not failed.check.asks_gm:
            yield problem
            continue
        reads_level = any(name.path == ("level",) for name in names_in(failed.check.condition))
        if failed.span == resolved.span and (reads_level or resolved.kind == "stat"):
            problem = problem._replace(span=resolved.level_span)
        advice.setdefault(resolved.number, []).append(problem)


def _diagnostic(failed: FailedCheck, entry: ResolvedEntry | None = None) -> Diagnostic:
    line = failed.check
    note = None if is_built_in(line.span.source) else Note("the rule is set", line.span)
    code = Code.RULE_BROKEN if line.is_error else Code.RULE_ADVICE
    fix = edit.add_item(entry.node, failed.fix) if entry and failed.fix else None
    problem = Diagnostic(code, failed.span, failed.message, failed.hint, note, fix, advice=failed.hint)
    problem = problem._replace(topic=f"{line.span.source.path} {line.span.start}")
    if not (entry and line.is_error):
        return problem
    may_be_words = any(name.path == ("labelisonlywords",) for name in names_in(line.condition))
    words = [only_words(*relabelled(entry, entry.label, is_literal=True))] * may_be_words
    return problem.asking(f"Add the option {failed.fix}", *words, sort="rule")
