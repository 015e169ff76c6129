"""Makes the file that Save gives: for its owner to keep, or for a player."""

import json
from base64 import b64decode
from collections import Counter
from collections.abc import Collection, Iterable
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from besm_dsl.base.names import listed
from besm_dsl.base.numbers import counted
from besm_dsl.base.refusal import Refusal
from besm_dsl.base.source import Source
from besm_dsl.browser import origins as stamps
from besm_dsl.browser.editing import summary_of
from besm_dsl.browser.folder import ROOT, Folder, analysis_of, file_stem, name_of
from besm_dsl.browser.origins import FileOrigin
from besm_dsl.ide.sharing import public_text, require_readable
from besm_dsl.project.files import SUFFIX


class Saved(NamedTuple):
    name: str
    data: bytes
    left_out: str


def public_files(
    folder: Folder, keeps: Collection[str], among: Iterable[Path] | None = None, *, tells_reasons: bool = True
) -> tuple[dict[str, str], str]:
    """Give what a player may see of a file and those that it needs, or just of some, and what is left out.

    `keeps` is what stays in the file itself. With `tells_reasons`, its characters' private reasons stay too.
    """
    analysis, texts = analysis_of(folder), folder["texts"]
    paths = sorted(analysis.parts if among is None else among)
    require_readable(each for each in analysis.diagnostics if each.span.source.path in paths)
    error = next((each for each in analysis.diagnostics if each.is_error), None)
    if error and summary_of(analysis).kind == "campaign":
        raise Refusal(f"Mend the campaign first, or your players' sheets would break: {error.message}.")
    # A private reason could be for another of the same name.
    players = (each for each in analysis.sheets if each.kind == "character" and not analysis.namesakes)
    readers, left_out = [each.name for each in players] * tells_reasons, Counter[str]()
    public = {
        name: public_text(
            Source(path, texts[name]), left_out, readers, keeps if path == analysis.path else ()
        )
        for path in paths
        if (name := name_of(path)) in texts
    }
    return public, listed((counted(number, noun) for noun, number in left_out.items()), "and")


def save(
    folder: Folder, originals: dict[str, str], origins: dict[str, FileOrigin], is_for_player: bool
) -> Saved:
    """Give a file that stands alone as it is. Any other goes in a zip, with all that it needs to build."""
    analysis = analysis_of(folder)
    about, campaign, texts, left_out = summary_of(analysis), analysis.campaign, folder["texts"], ""
    is_copy = is_for_player or about.kind == "character"
    is_whole = about.kind == "campaign" and not is_for_player
    if is_for_player and analysis.encounter:
        raise Refusal(
            "An encounter is for the GM alone. To show the players a fight, open their window from it."
        )
    if is_for_player:
        keeps = ["other sheet", "portrait", *["NPC"] * (about.kind != "character")] * bool(analysis.sheets)
        texts, left_out = public_files(folder, keeps)
        if not analysis.has_errors and analysis_of({**folder, "texts": texts}).has_errors:
            raise Refusal(f"{about.name} is built on something that only the GM may see.")
    elif is_copy and campaign:
        # A player's sheet needs the campaign's rules, but not its secrets.
        texts = texts | public_files(folder, (), campaign.paths)[0]
    needed = analysis.parts.union(analysis.encounter.paths if analysis.encounter else ())
    files = {name: b64decode(data) for name, data in originals.items()}
    files |= {name: text.encode(errors="replace") for name, text in texts.items()}
    files = {name: data for name, data in files.items() if is_whole or ROOT / name in needed}
    # Only a zip can say that a campaign is a player's copy, and of what date.
    if len(files) == 1 and not (is_for_player and campaign):
        name = file_stem(about.name) + SUFFIX if analysis.sheets else analysis.path.name
        return Saved(name, files[folder["path"]], left_out)
    stamp = stamps.stamp_of(analysis, origins, is_copy=is_copy, is_whole=is_whole)
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, data in (*files.items(), (stamps.FILE_NAME, json.dumps(stamp).encode())):
            archive.writestr(name, data)
    suffix = "-for-players" * (is_for_player and about.kind == "campaign")
    return Saved(f"{file_stem(about.name)}{suffix}.zip", buffer.getvalue(), left_out)
