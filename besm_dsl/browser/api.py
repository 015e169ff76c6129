"""The one interface between the site and the compiler. The site's types are generated from these signatures.

Arguments and results travel as JSON: a named tuple is an object, and bytes are base64.
"""

import json
from base64 import b64encode
from collections.abc import Callable

from besm_dsl.base.refusal import Refusal
from besm_dsl.browser import (
    campaigns,
    editing,
    links,
    marks,
    parcels,
    playing,
    printing,
    saving,
    starting,
    versions,
)
from besm_dsl.browser.resources import FileNeeded

_FUNCTIONS: list[Callable[..., object]] = [
    *(starting.beginnings, starting.new_sheet, starting.new_campaign, starting.new_encounter, starting.paste),
    *(editing.look, editing.questions, editing.summary, editing.complete, editing.tip, editing.tidy),
    *(editing.change, editing.offers, editing.about, editing.choices),
    *(editing.effect, editing.mends, editing.workings, editing.homes),
    *(printing.pdf, marks.marks, marks.moved_marks, playing.table, playing.act, playing.online),
    *(playing.lineup, playing.recruits, playing.recast, playing.size),
    *(links.link, links.follow, parcels.unpack, parcels.wrap, parcels.own_files, saving.save),
    *(campaigns.primer, campaigns.party, printing.handout, editing.picks),
    *(versions.fitted, versions.renamed, versions.changes, versions.update),
]
CALLS = {function.__name__: function for function in _FUNCTIONS}


def call(name: str, arguments: str) -> str:
    """Answer with a `value`, a `refusal` to show, or the file that it `needs` before it is called again."""
    try:
        return json.dumps({"value": plain(CALLS[name](*json.loads(arguments)))})
    except Refusal as refusal:
        return json.dumps({"refusal": str(refusal)})
    except FileNeeded as file:
        return json.dumps({"needs": str(file)})


def plain(value: object) -> object:
    if isinstance(value, tuple | list):
        fields = getattr(value, "_fields", None)
        return dict(zip(fields, map(plain, value), strict=True)) if fields else list(map(plain, value))
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return b64encode(value).decode() if isinstance(value, bytes) else value
