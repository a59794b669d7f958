from deep_inquire import Claim
from deep_inquire.export.formats import export
from tests.browser import chromium_page
from tests.export.test_exports import small_report


def test_in_html_a_citation_opens_its_passage_offline_with_the_words_marked(tmp_path):
    (file := tmp_path / "report.html").write_bytes(export(small_report(), "html"))
    with chromium_page(offline=True, java_script_enabled=False) as page:
        page.goto(file.as_uri())
        assert not page.get_by_text("It was a good year").is_visible()
        page.get_by_label("Source 1").click()
        assert page.locator(":popover-open mark").inner_text().startswith("Sales rose to $5")
        page.keyboard.press("Escape")
        page.get_by_text("unverified").click()
        assert "Not found" in page.locator(":popover-open").inner_text()


def test_an_unchecked_sentence_stands_out():
    why = "The judge did not read it"
    left = Claim(
        text="Profit tripled.", verdict="unchecked", method="none", reason=why, judge_failure="late"
    )
    html = export(small_report(doubt=left), "html").decode()
    assert '<button class="unchecked"' in html and why in html


def test_figures_get_charts_formulas_and_their_inputs(figures_report):
    page = export(figures_report, "html").decode()
    assert all(part in page for part in ("<svg", "<mfrac>", "<h5>Inputs</h5>", "XBRL tag"))
