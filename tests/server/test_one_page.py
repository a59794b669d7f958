"""What the screens share: the first screen, the navigation, the forms and the source viewer."""

import os
from pathlib import Path

import pytest

from tests.browser import chromium_page
from tests.memo.papers import annual_report, write_reports

PHONE = {"viewport": {"width": 390, "height": 780}, "color_scheme": "dark"}


@pytest.fixture
def keyless(no_model, monkeypatch, serve):
    for name in ("SERPER_API_KEY", "SEC_USER_AGENT", "DEEP_INQUIRE_SEARCH_ENGINES"):
        monkeypatch.delenv(name, raising=False)
    return serve


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def refusal(page, button="Run"):
    page.get_by_role("button", name=button, exact=True).press("Enter")
    return page.locator("main .notice.warn").inner_text()


@pytest.mark.parametrize(
    ("settings", "search", "has_sec"),
    [
        ({"search_engines": ["ddgs", "serper"]}, "keyless", False),
        ({"search_engines": ["feeds"], "sec_user_agent": "Jo jo@example.com"}, "off", True),
        ({"search_engines": ["searxng"], "searxng_base_url": "http://127.0.0.1:9"}, "set", False),
    ],
)
def test_the_server_says_what_it_is_set_up_for(keyless, settings, search, has_sec):
    said = keyless(**settings).get("/api/server").json()
    assert (said["search"], said["has_sec"]) == (search, has_sec)


def test_with_no_keys_a_job_is_refused_mended_and_run_on_a_phone(keyless):
    for year, revenue in ((2024, 480), (2025, 520)):
        Path(f"{year}.md").write_text(annual_report("Norvik", year, (revenue, 400), (61, 55)))
    with chromium_page(base_url=keyless().url, **PHONE) as page:
        page.goto("/")
        offered = page.locator(".setup").inner_text()
        assert all(name in offered for name in ("LLM_API_KEY", "SERPER_API_KEY", "SEC_USER_AGENT"))
        assert fits(page)
        page.get_by_role("link", name="redline").press("Enter")
        page.get_by_role("heading", name="Redline").wait_for()

        page.get_by_role("button", name="Menu").press("Enter")
        assert page.locator("#side [aria-current]").all_inner_texts() == ["Grids and filings"]
        assert page.locator("main").evaluate("main => main.inert")
        page.keyboard.press("Escape")
        assert page.locator("#side").is_hidden()

        assert "two files, or" in refusal(page)
        page.get_by_label("The older file").set_input_files("2024.md")
        assert "newer file" in refusal(page)
        page.get_by_label("The newer file").set_input_files("2025.md")
        page.get_by_label("From the fiscal year").fill("2020")
        assert "not both" in refusal(page)
        page.get_by_label("From the fiscal year").fill("")
        page.get_by_label("Section").fill("Dragons")
        page.get_by_label("only my files").check()

        page.reload()
        page.get_by_text("but not your files").wait_for()
        page.get_by_label("The older file").set_input_files("2024.md")
        page.get_by_label("The newer file").set_input_files("2025.md")
        page.get_by_label("Section").press("Enter")
        page.get_by_text("Press “Change and run again”").wait_for()
        assert page.get_by_label("Ask a follow-up").is_hidden()
        assert "thinking" not in page.locator("main").inner_text().lower()

        # A run that has ended shows its buttons before any of its events has come.
        page.route("**/events*", lambda route: route.abort())
        page.reload()
        page.get_by_role("button", name="Change and run again").press("Enter")
        page.unroute("**/events*")
        page.get_by_label("The older file").set_input_files("2024.md")
        page.get_by_label("The newer file").set_input_files("2025.md")
        assert page.get_by_label("Section").input_value() == "Dragons"
        assert page.get_by_label("only my files").is_checked()
        page.get_by_label("Section").fill("")
        page.keyboard.press("Enter")
        page.locator(".report ins").get_by_text("520").first.wait_for()
        assert fits(page)

        page.goto("/#/jobs/statements")
        page.get_by_label("Your annual").wait_for(state="attached")
        page.get_by_label("Company").fill("Norvik")
        assert "not set up to fetch" in refusal(page)
        page.get_by_label("only my files").check()
        assert "nothing to read" in refusal(page)
        Path("cut.pdf").write_bytes(b"%PDF-1.7\n")
        page.get_by_label("Your annual").set_input_files("cut.pdf")
        assert "Skipped cut.pdf: it is a broken PDF. The web" in refusal(page)


def test_a_finding_opens_at_the_sources_value_and_outlasts_a_look_elsewhere(keyless):
    memo = Path("memo.md")
    memo.write_text(
        "# Norvik FY2025\n\nRevenue was $520 million and net income was $55 million. "
        "Revenue grew 8.3%. It runs 14 berths."
    )
    with chromium_page(base_url=keyless().url, **PHONE) as page:
        page.goto("/#/memo")
        page.get_by_label("Memo:").set_input_files(memo)
        page.get_by_label("Sources.").set_input_files(list(Path(write_reports()).iterdir()))
        page.get_by_role("button", name="Check", exact=True).press("Enter")
        page.get_by_text("Recomputed (1)").click()
        page.goto("/#/watches")
        page.go_back()
        for outcome, numbers in (("contradicted", ["$61"]), ("recomputed", ["$520", "$480"])):
            place = page.locator(f".{outcome} button")
            place.press("Enter")
            card = page.locator(".proof:popover-open[aria-busy=false]")
            assert "norvik.md" in card.inner_text()
            assert card.locator("mark.hit:visible").all_inner_texts() == numbers
            page.keyboard.press("Escape")
            assert place.evaluate("place => place === document.activeElement")
        assert page.locator(".not_found li").count() == 1
        assert page.locator(".not_found button").count() == 0 and fits(page)

        os.utime(memo, (0, 0))  # as if it had been mended and saved
        assert "memo.md has changed" in refusal(page, "Check")
