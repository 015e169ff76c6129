"""Small Fourth Edition sheets. The usual subject has CV 5, Health 65, Energy 45 and costs 32."""

from support import analysis_of, data_of, named, sheet_of

STATS = "Body 7, Mind 3, Soul 6"


def text_of(lines, stats=STATS, head="npc: Test"):
    return f"{head}\nrules: besm4\n{stats}\n{lines}\n"


def data(lines, **parts):
    return data_of(text_of(lines, **parts))


def block(lines, **parts):
    return sheet_of(text_of(lines, **parts)).block


def first(lines, **parts):
    """The first attribute, or else defect."""
    sheet = data(lines, **parts)
    return [*sheet["attributes"], *sheet["defects"]][0]


def inside(lines, *names, **parts):
    """The contents of a container, by a path of labels."""
    found = data(lines, **parts)
    for name in names:
        found = named(found["attributes"], name)["contents"]
    return found


def problems(lines, **parts):
    """Each problem as `error: message` or `warning: message`."""
    found = analysis_of(text_of(lines, **parts)).diagnostics
    return [f"{each.code.severity}: {each.message}" for each in found]


def variants(found, key):
    return {each.situation: each.figure.value for each in found.value(key).variants}
