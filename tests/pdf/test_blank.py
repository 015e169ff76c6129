import pytest
from pdf.printed import PAPERS, STATS, Printed, sheets_of

from besm_dsl.render.pdf.blank import render_blank


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("rules", ["classic", "besm2", "besm4"])
def test_a_blank_sheet_is_one_page_of_names_without_figures(rules, paper):
    (sheet,) = sheets_of(f"npc: Rei\nrules: {rules}\n{STATS}")
    data = render_blank(sheet.edition, list(sheet.block.stats), sheet.block.derived, paper=paper)
    (page,) = Printed(data).pages
    for name in (
        "Name",
        "Body",
        "Mind",
        "Soul",
        "ACV",
        "Health",
        "Attacks",
        "Skills",
        "Defects",
        "How to roll",
    ):
        assert name in page.text
    assert "40" not in page.text and "Rei" not in page.text
