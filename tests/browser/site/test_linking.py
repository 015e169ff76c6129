"""A link that is too long for a chat, in Chromium."""

from hashlib import sha256
from io import BytesIO
from zipfile import ZipFile

from playwright.sync_api import expect
from support import HERO, SHEETS


def test_only_a_long_link_puts_the_file_first(visit):
    for sheet, warnings, first in ((HERO, 0, "Copy link"), (SHEETS / "veteran.besm", 1, "Save file")):
        player = visit(phone=True)
        player.open(sheet)
        player.press("More", "Share a link")
        assert (len(player.find("textbox", "Link").input_value()) > 2000) == warnings
        expect(player.page.get_by_text("Discord")).to_have_count(warnings)
        expect(player.page.locator("dialog .primary")).to_have_text(first)
        player.is_accessible()


def test_the_file_in_place_of_a_long_invitation_holds_no_secret(visit):
    noise = " ".join(sha256(bytes(n)).hexdigest() for n in range(60))
    gm = visit()
    gm.open(("campaign.besm", f"campaign: Harbor\npoints: 30\nnotes: {noise}\n# hush\nsecret: the mayor\n"))
    gm.press("Invite players")
    name, data = gm.download("Save for players")
    text = ZipFile(BytesIO(data)).read("campaign.besm").decode()
    assert (name, [word in text for word in (noise, "mayor", "hush")]) == (
        "harbor-for-players.zip",
        [1, 0, 0],
    )
    # It opens as an invitation does.
    player = visit()
    player.page.get_by_label("Open files").set_input_files({"name": name, "mimeType": "", "buffer": data})
    player.sees("Only your GM changes these rules")
