"""Every character is printed and can be copied, or is an error at its place."""

import json
import unicodedata
from io import BytesIO

import pdfplumber
import pypdfium2
import pytest
from fontTools.ttLib import TTFont
from pdf import font_index
from pdf.printed import STATS, Printed, printed, render
from support import analysis_of, besmc, write

from besm_dsl.render.pdf import fonts
from besm_dsl.render.pdf.build import glyph_errors, render_sheets
from besm_dsl.render.pdf.files import render_file
from besm_dsl.render.pdf.text import printable, wrap
from besm_dsl.render.pdf.theme import STANDARD

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
EMOJI = ["🌸", "✨", "🤖", "🥷", "❤️", "👍🏽", "👩🏽‍🚀", "👨‍👩‍👧‍👦", "1️⃣", "#⃣", "🇯🇵", "🏳️‍🌈", SCOTLAND]


def errors_of(text, others=None, *, gm=False):
    analysis = analysis_of(text, others)
    return glyph_errors(render_sheets(analysis.sheets, gm=gm).missing, [analysis], gm=gm)


def places(errors):
    return [(each.span.source.path.name, each.span.line, each.span.text) for each in errors]


def test_the_index_is_of_the_installed_fonts():
    assert json.loads(font_index.PATH.read_bytes()) == font_index.index()
    for file in fonts.CJK_FILES:
        assert font_index.characters(file.replace("Regular", "Bold")) == font_index.characters(file)


@pytest.mark.parametrize("emoji", EMOJI)
def test_an_emoji_is_one_glyph_that_copies_as_it_was_typed(emoji):
    (page,) = printed(f"npc: Rei{emoji}\n{STATS}\nnotes: a{emoji}{emoji}z").pages
    drawn = [glyph for glyph in page.glyphs if "Emoji" in glyph.font]
    assert [glyph.text for glyph in drawn] == [emoji] * 3
    assert all((glyph.right - glyph.left) / glyph.size == pytest.approx(1.27) for glyph in drawn)
    assert "Poppins" in page.find("Rei")[0].font


@pytest.mark.parametrize(
    ("emoji", "name"), [("🇯🇵", "flagJapan"), ("1️⃣", "keycap1"), ("🏴‍☠️", "pirateFlag"), ("👍🏽", "thumbsUp")]
)
def test_a_sequence_embeds_its_own_picture(emoji, name):
    font, character = fonts.stack_for(emoji, "regular").glyph_for(emoji)
    subset, whole = (
        TTFont(BytesIO(font.face.makeSubset([ord(character)]))),
        font_index.opened(fonts.EMOJI_FILE),
    )
    embedded = subset.getGlyphName(1)
    outline = subset["glyf"][embedded].getCoordinates(subset["glyf"])
    assert outline == whole["glyf"][name].getCoordinates(whole["glyf"])
    assert subset["hmtx"][embedded] == whole["hmtx"][name]


def test_every_emoji_fits_in_one_pdf():
    every = [text for text in font_index.emoji() if len(fonts.clusters(text)) == 1 and text > "🌀"]
    rendered = render(f"npc: Rei\n{STATS}\nnotes: {' '.join(every)}")
    text = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(rendered.pdf))
    assert len(every) > 1000 and rendered.missing == []
    assert [each for each in every if each not in text] == []


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("👩🏽‍🦖", ["👩🏽‍", "🦖"]),
        ("🇿🇿", ["🇿", "🇿"]),
        ("a🏽", ["a", "🏽"]),
        ("葛\U000e0100", ["葛\U000e0100"]),
    ],
)
def test_a_sequence_that_no_font_joins_prints_as_its_parts(typed, parts):
    (page,) = printed(f"npc: Rei\n{STATS}\nnotes: [{typed}]").pages
    texts = [glyph.text for glyph in page.glyphs]
    assert texts[texts.index("[") + 1 : texts.index("]")] == parts


def test_a_symbol_is_text_unless_it_asks_to_be_an_emoji():
    (page,) = printed(f"npc: Rei\n{STATS}\nnotes: ♥ ♥\ufe0e ♥\ufe0f").pages
    assert ["Emoji" in glyph.font for glyph in page.glyphs if "♥" in glyph.text] == [False, False, True]


@pytest.mark.parametrize("emoji", EMOJI)
def test_no_line_breaks_within_an_emoji(emoji):
    lines = [line.pieces[0][0] for line in wrap([(emoji * 40, STANDARD.body)], 75)]
    assert len(lines) > 1 and "".join(lines) == emoji * 40
    assert all(line.replace(emoji, "") == "" for line in lines)


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("Zoë ♥ →", []),
        ("🌸 ☀ 1️⃣", ["NotoEmoji"]),
        ("我们", ["NotoSansSC"]),
        ("김 金 🌸", ["NotoEmoji", "NotoSansKR"]),
        ("☽ Արամ", ["NotoSansArmenian", "NotoSansSymbols"]),
        ("سلام", []),
    ],
)
def test_only_the_fonts_that_a_text_needs_are_read(text, needed, monkeypatch):
    read, load = set(), fonts.load_font
    monkeypatch.setattr(fonts, "load_font", lambda file: read.add(file) or load(file))
    fonts._stack.cache_clear()
    fonts.stack_for(text, "regular").measure(text)
    noto = sorted(file.split("/")[-1].split("-")[0].split("[")[0] for file in read if "Noto" in file)
    assert noto == needed


@pytest.mark.parametrize("name", ["سلام", "שלום", "किरण", "มิกะ", "ᚠᚢ", "\ue000", "\U00040000"])
def test_what_cannot_be_set_is_one_error_at_its_place_and_boxes_in_a_draft(name):
    analysis = analysis_of(f"# {name}\nnpc: Rei 👍🏽 {name}\n{STATS}")
    rendered = render_file(analysis, paper=None, gm=False, theme=STANDARD)
    (error,) = glyph_errors(rendered.missing, [analysis], gm=False)
    assert error.is_error and f"{name[0]} (U+{ord(name[0]):04X}" in error.message
    assert (error.span.line, error.span.column) == (2, 13)
    text = Printed(rendered.pdf).text
    assert "DRAFT" in text and "line 2" in text and "□" * len(name) in text


def test_no_fallback_font_offers_a_script_that_runs_from_the_right_or_needs_shaping():
    held = printable("".join(font_index.index()["characters"].values()))
    assert [each for each in held if unicodedata.bidirectional(each) in ("R", "AL")] == []
    assert [each for each in held if "\u0590" <= each <= "\u109f" or "\u1780" <= each <= "\u18af"] == []


def test_each_line_has_its_error_in_the_file_that_holds_it():
    others = {"kin.besm": 'template: Djinn\nSpeed 1 "ريح"'}
    errors = errors_of(f"npc: سلام عليكم\nuse: kin.besm\ntemplates: Djinn\n{STATS}\nnotes: שלום", others)
    assert sorted(places(errors)) == [("kin.besm", 2, "ر"), ("sheet.besm", 1, "س"), ("sheet.besm", 5, "ש")]


def test_a_secret_counts_only_for_the_gm_and_is_never_named():
    text = f"npc: Rei\nsecret: שלום\n{STATS}"
    assert errors_of(text) == []
    (error,) = errors_of(text, gm=True)
    assert error.span.line == 2 and error.message.isascii() and "U+" not in error.message
    assert places(errors_of(f"{text}\nnotes: שלום")) == [("sheet.besm", 4, "ש")]


@pytest.mark.parametrize(
    ("command", "file", "text", "made"),
    [
        ("build", "rei.besm", f"\nnpc: Rei שלום [[secret: HUSH]]\n{STATS}", "rei.pdf"),
        ("party", "rei.besm", f"\nnpc: Rei שלום [[secret: HUSH]]\n{STATS}", "party.pdf"),
        ("build", "campaign.besm", "campaign: Dunes\ntemplate: שלום\nSpeed 1", "campaign.pdf"),
    ],
)
def test_a_command_writes_no_pdf_unless_it_is_a_draft(command, file, text, made, tmp_path):
    write(tmp_path, {file: text})
    refused = besmc(command, file, cwd=tmp_path)
    assert refused.returncode == 1 and not (tmp_path / "output" / made).exists()
    assert f"{file}:2:" in refused.stdout and "error[missing-glyph]" in refused.stdout
    assert "hebrew letter shin" in refused.stdout and "HUSH" not in refused.stdout
    drafted = besmc(command, file, "--draft", cwd=tmp_path)
    assert drafted.returncode == 1 and "Drafted" in drafted.stdout
    assert "□□□□" in Printed((tmp_path / "output" / made).read_bytes()).text


def test_the_bytes_do_not_depend_on_what_was_printed_before(tmp_path):
    write(tmp_path, {"a.besm": f"npc: 🇧🇷 👍🏿\n{STATS}", "b.besm": f"npc: 👍🏽 🇧🇷\n{STATS}"})
    besmc("build", "a.besm", "b.besm", cwd=tmp_path)
    besmc("build", "b.besm", "-o", "alone.pdf", cwd=tmp_path)
    assert (tmp_path / "alone.pdf").read_bytes() == (tmp_path / "output/b.pdf").read_bytes()


def test_the_version_is_declared_and_each_field_has_an_appearance_of_its_size():
    data = render(f"npc: Rei\n{STATS}").pdf
    assert data.startswith(b"%PDF-1.4")
    with pdfplumber.open(BytesIO(data)) as pdf:
        fields = pdf.pages[0].annots
        looks = [field["data"]["AP"]["N"] for field in fields]
        assert len({look.objid for look in looks}) == 2
        for field, look in zip(fields, looks, strict=True):
            assert look["BBox"] == pytest.approx([0, 0, field["width"], field["height"]], abs=0.01)
            assert b"re S /Tx BMC" in look.get_data()
