"""The exported file in a real browser, offline and with no script."""

from deep_inquire import Claim, research
from deep_inquire.export.formats import export
from tests.browser import chromium_page
from tests.environment import EXAMPLES
from tests.export.cited import cards, exported
from tests.export.test_exports import small_report


def overlap(one, other):
    sides = (("x", "width"), ("y", "height"))
    return all(one[a] < other[a] + other[s] and other[a] < one[a] + one[s] for a, s in sides)


def test_cards_open_by_mouse_and_keyboard_and_leave_what_was_clicked_in_view(tmp_path):
    question = "Apple's and Nvidia's revenue and net margin in fiscal 2023, 2024 and 2025"
    figures = research(question, docs=[str(EXAMPLES / "annual-results.csv")], no_web=True)
    (words := tmp_path / "words.html").write_bytes(export(small_report(), "html"))
    (table := tmp_path / "table.html").write_bytes(export(figures, "html"))
    with chromium_page(offline=True, java_script_enabled=False) as page:
        page.set_default_timeout(15_000)
        page.goto(words.as_uri())
        assert not page.get_by_text("It was a good year").is_visible()
        page.get_by_label("Source 1").click()
        assert page.locator(":popover-open mark").inner_text().startswith("Sales rose to $5")
        page.keyboard.press("Escape")
        page.get_by_text("unverified").click()
        assert "Not found" in page.locator(":popover-open").inner_text()

        page.goto(table.as_uri())
        figure = page.locator("td .value", has_text="$391.04 billion").first
        for width, height in ((1280, 800), (360, 740)):
            page.set_viewport_size({"width": width, "height": height})
            figure.focus()
            top = figure.bounding_box()["y"]
            page.keyboard.press("Enter")
            mark, card = page.locator(":popover-open mark"), page.locator(":popover-open")
            assert mark.inner_text() == "391035"
            assert overlap(mark.bounding_box(), card.bounding_box())
            assert figure.bounding_box()["y"] == top
            assert not overlap(figure.bounding_box(), card.bounding_box())
            page.keyboard.press("Escape")


def test_an_unchecked_sentence_stands_out_and_says_why():
    why = "The judge did not read it"
    left = Claim(
        text="Profit tripled.", verdict="unchecked", method="none", reason=why, judge_failure="late"
    )
    (card,) = cards(exported(small_report(doubt=left)), "unchecked", "⚠ unchecked")
    assert why in card.text_content()
