"""Turns a click in the builder into a small edit of the text."""

from collections.abc import Callable, Iterable
from functools import partial

from besm_dsl.base.diagnostics import Edit
from besm_dsl.base.numbers import counted
from besm_dsl.base.refusal import Refusal
from besm_dsl.ide import placing
from besm_dsl.ide.clicks import Change, Edited, SetField, SetOption
from besm_dsl.ide.cursor import block_at, entry_of, opener_of_field
from besm_dsl.ide.forms import field_edits, list_with, range_with
from besm_dsl.ide.ledger import award_line, missed_line
from besm_dsl.ide.recipients import require_distinct
from besm_dsl.ide.simple_rules import with_rule
from besm_dsl.ide.typed_text import require_contained, sealed, whole_number
from besm_dsl.project.analysis import Analysis
from besm_dsl.project.model import Address, EntryModel
from besm_dsl.rules.rule import level_word
from besm_dsl.syntax import edit
from besm_dsl.syntax.ast import Entry, Item, Option, Price, PriceKind
from besm_dsl.syntax.characters import unquote
from besm_dsl.syntax.quoting import escaped, fits_in_parentheses, one_line, quoted

Step = Callable[[Entry], Edit]

_LAST = 10**9  # no file has this many of one field


def changed(analysis: Analysis, address: Address, change: Change) -> Edited:
    edited = _changed(analysis, address, change)
    if change["do"] in ("name", "label", "note", "option", "field", "award", "template"):
        require_contained(analysis.document, edited.text)
    return edited


def _changed(analysis: Analysis, address: Address, change: Change) -> Edited:
    text = analysis.document.source.text
    if change["do"] == "add":
        return placing.added(analysis, address, change)
    if change["do"] == "move":
        return placing.moved(analysis, address, change["into"], change["before"])
    if change["do"] == "give up":
        return placing.given_up(analysis, address, change["text"])
    if change["do"] == "rule":
        return Edited(with_rule(analysis, change["nth"], change["rule"]))
    if change["do"] == "template":
        return placing.with_template(analysis, change["text"])
    if change["do"] == "remove" and len(address) == 1:
        return placing.without_template(analysis, address)
    if field := _as_field(analysis, address, change):
        return _with_field(analysis, address, field)
    if change["do"] == "name":
        head = block_at(analysis, address).top.head._replace(secrets=())
        return Edited(edit.apply(text, [edit.rename(head, sealed(change["text"]))]))
    if change["do"] == "step" and (first := placing.first_of_stat(analysis, address)):
        return first
    entry = entry_of(analysis, address)
    # A sword is named twice: as a thing, and as the attack in it.
    is_relabelled = change["do"] == "label" and change["text"].strip() and entry.label
    for each in (*(e for e in entry.inside.entries() if is_relabelled and e.label == entry.label), entry):
        text = _stepped(text, each if text is analysis.document.source.text else each.reread(text), change)
    return Edited(text)


def _stepped(text: str, entry: EntryModel, change: Change) -> str:
    # Each step is given the entry as the one before left it.
    for index, step in enumerate(_steps(entry, change)):
        node = (entry.reread(text) if index else entry).node
        text = edit.apply(text, [step(node)])
    return text


def _as_field(analysis: Analysis, address: Address, change: Change) -> SetField | None:
    """Give the change of a field that a form's change comes to."""
    if change["do"] == "award":
        require_distinct(change["award"]["recipients"], analysis)
        key, nth, text = "earned", change["nth"], award_line(change["award"])
    elif change["do"] == "absence":
        key, nth, text = "missed", _LAST, missed_line(change["first"], change["last"], change["recipients"])
    elif change["do"] == "approve":
        key, nth, text = "approved", _LAST, change["text"]
    elif change["do"] == "bound":
        key, nth = change["key"], 0
        text = range_with(block_at(analysis, address), key, change["bound"], change["text"])
    elif change["do"] == "pick":
        key, nth = change["key"], 0
        text = list_with(block_at(analysis, address), key, change["name"], is_on=change["is_on"])
    else:
        return change if change["do"] == "field" else None
    # Only an award holds words of the GM's own, which may well be a secret.
    return {"do": "field", "key": key, "nth": nth, "text": text if key == "earned" else escaped(text)}


def _with_field(analysis: Analysis, address: Address, change: SetField) -> Edited:
    model = placing.open_block(analysis, address)
    edits = field_edits(model, change["key"], change["nth"], change["text"])
    text = edit.apply(model.top.head.span.source.text, edits)
    if change["key"] != "rules":
        return Edited(text)
    before, after = (sum(e.is_error for e in each.diagnostics) for each in (analysis, analysis.edited(text)))
    note = "Each edition has names and prices of its own, and nothing is converted. "
    note += f"This one would leave {counted(after, 'problem')} to mend."
    return Edited(text, note=note, needs_consent=True) if after > before else Edited(text)


def _steps(entry: EntryModel, change: Change) -> list[Step]:
    node = entry.node
    if change["do"] == "remove":
        return [edit.remove]
    if node.broken:
        raise Refusal(f"The line of {node.name} has a mistake. Mend it under Write, or remove it.")
    if change["do"] == "step" or change["do"] == "level":
        return _level_steps(entry, change["number"], is_relative=change["do"] == "step")
    steps: list[Step] = [edit.without_colon] if opener_of_field(entry) == node else []
    if change["do"] == "option":
        return steps + _option_steps(entry, change)
    assert change["do"] == "label" or change["do"] == "note" or change["do"] == "rate" or change["do"] == "gm"
    words = sealed(one_line(change["text"]))
    if change["do"] == "label":
        return steps + _label_steps(entry, words)
    if change["do"] == "note":
        return [*steps, lambda now: edit.set_note(now._replace(secrets=()), words)]
    kind: PriceKind = "gm" if change["do"] == "gm" else "rate"
    steps += _removing(node, _prices(node, kind))
    if (number := whole_number(words)) is None:
        return steps
    price = f"GM price {number}" if kind == "gm" else f"{number} per {level_word(entry.kind)}"
    return [*steps, partial(edit.add_item, text=price)]


def _level_steps(entry: EntryModel, number: int, *, is_relative: bool) -> list[Step]:
    node, purchase = entry.node, entry.purchase
    own = node.level.number if node.level else (purchase and purchase.level) or 0
    total = own if purchase is None or purchase.level is None else purchase.level
    wanted = total + number if is_relative else number
    least, most = entry.parent.policy().levels(entry.rule) if entry.rule else (0, None)
    # A level that is out of bounds may move towards them.
    if (wanted < total and wanted < (least or 0)) or (wanted > total and most is not None and wanted > most):
        return []
    # A typed cost was that of the old level, and a level in parentheses would contradict the new one.
    stale = _removing(node, _prices(node, "cost", "bare", "level"))
    return [partial(edit.set_level, level=own + wanted - total), *stale]


def _label_steps(entry: EntryModel, label: str) -> list[Step]:
    """Replace the label. The old one may be words in parentheses, or in quotes and read as an option."""
    node, chosen = entry.node, [each.span for each in entry.resolved.options] if entry.resolved else []
    words = (
        e for e in node.items if isinstance(e, Option) and e.span not in chosen and not entry.option_of(e)
    )
    steps = _removing(node, (item for item in words if unquote(item.text) in entry.label))
    if node.label and entry.label_is_option:
        steps.append(partial(edit.add_item, text=node.label.text))
        return [*steps, partial(edit.set_label, label=label)]
    return [*steps, lambda now: edit.set_label(now._replace(secrets=()), label)]


def _option_steps(entry: EntryModel, change: SetOption) -> list[Step]:
    node, rule, name, times = entry.node, entry.rule, one_line(change["name"]), change["times"]
    option = next((each for each in rule.options.values() if each.name == name), None) if rule else None
    if option is None and not (rule and rule.own_options):
        raise Refusal(f"{node.name} has no option called {name}.")
    detail = sealed(one_line(change["detail"]))
    if not fits_in_parentheses(name + detail):
        raise Refusal("That cannot hold quotation marks, so it is not kept.")
    steps: list[Step] = []
    if node.label and entry.label_is_option:
        # The label stands for options, so it is written as those first.
        steps = [partial(edit.add_item, text=node.label.text), partial(edit.set_label, label="")]
        text = node.span.source.text
        for step in steps:
            text = edit.apply(text, [step(entry.node)])
            entry = entry.reread(text)
    items, taken = entry.node.items, entry.resolved.options if entry.resolved else ()
    chosen = [each for each in taken if each.name == name]
    own = [e for e in items if any(e.span == each.span for each in chosen[change["nth"] :][:1])]
    if option:
        # The same option may be typed twice, and add up.
        others = [each.span for each in chosen if len(chosen) > 1]
        own += (e for e in items if entry.option_of(e) is option and e not in own and e.span not in others)
        count = f" {option.sign_mark}{times}" if option.sign_mark else f" x{times}" if times > 1 else ""
        text = name + count + (detail and f' "{detail}"')
    else:
        text = quoted(name)
    rivals = [e for e in items if times and option and (o := entry.option_of(e)) and o.clashes_with(option)]
    if not (times and own):
        steps += _removing(entry.node, own + [each for each in rivals if each not in own])
        return [*steps, partial(edit.add_item, text=text)] if times else steps
    position = items.index(own[0])
    return [*steps, lambda now: Edit(now.items[position].span, text), *_removing(entry.node, own[1:])]


def _prices(entry: Entry, *kinds: PriceKind) -> list[Item]:
    return [item for item in entry.items if isinstance(item, Price) and item.kind in kinds]


def _removing(entry: Entry, items: Iterable[Item]) -> list[Step]:
    """The last goes first, so that the others keep their positions."""

    def without(position: int, now: Entry) -> Edit:
        return edit.remove_item(now, now.items[position])

    return [partial(without, position) for position in sorted(map(entry.items.index, items), reverse=True)]
