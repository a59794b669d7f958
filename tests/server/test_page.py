from dataclasses import replace

import pytest

from tests.browser import chromium_page
from tests.environment import EXAMPLES
from tests.rig import QUESTION, Fault

MARKUP = "<img src=x onerror=\"document.title='run'\">"


@pytest.fixture
def page(api):
    with chromium_page(base_url=api.url) as page:
        page.goto("/")
        yield page


def ask(page, question):
    page.get_by_label("Ask about").fill(question)
    page.keyboard.press("Enter")


def finished(page, status="complete"):
    page.locator(f".status.{status}").wait_for()


def test_ask_watch_reload_halfway_open_a_citation_and_export(page, api, rig):
    rig.profile = replace(rig.profile, search_s=0.7)
    rig.faults.add(Fault.FABRICATE)
    ask(page, QUESTION)
    page.locator("[data-node=step-4]").wait_for()
    page.reload()
    page.locator("[data-node=observation-1-2] .node").click()
    page.get_by_label("Step", exact=True).get_by_text("Passages", exact=True).wait_for()
    page.keyboard.press("Escape")
    finished(page)

    stored = api.get(f"/api/research/sessions/{page.url.rpartition('/')[2]}").json()
    drawn = page.locator("[data-node]").evaluate_all("rows => rows.map(row => row.dataset.node)")
    assert drawn == [node["node_id"] for node in stored["tree"]]
    page.get_by_role("heading", name="Sources", exact=True).wait_for()
    assert page.locator("button.unverified").count() == stored["markdown"].count("[unverified]") > 0

    for cite in page.locator(".cite").all():  # an invented sentence has nothing to highlight
        page.keyboard.press("Escape")
        cite.focus()
        page.keyboard.press("Enter")
        page.locator(".proof:popover-open[aria-busy=false]").wait_for()
        if page.locator(".proof:popover-open mark").count():
            break
    marked = page.locator(".proof:popover-open mark").first.inner_text()
    assert marked.rstrip(".") in page.locator(".report").inner_text()
    page.keyboard.press("Escape")

    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Markdown").click()
    assert download.value.path().read_text() == stored["markdown"]


def test_upload_review_follow_up_search_and_delete(no_model, page):
    page.locator("input[type=file]").set_input_files(
        [EXAMPLES / "nvidia.md", EXAMPLES / "apple.md"]
    )
    page.get_by_text("Budget and options").click()
    page.get_by_label("review the plan").check()
    page.get_by_label("only my files").check()
    ask(page, f"How did Nvidia's margins change? {MARKUP}")
    page.locator("input[name=step]").first.fill("Nvidia gross margin")
    page.get_by_role("button", name="Run this plan").click()
    finished(page)
    page.locator(".report").get_by_text("75.0%").first.wait_for()
    assert MARKUP in page.locator("h1").inner_text() and page.locator("main img").count() == 0

    page.get_by_label("Ask a follow-up").fill("What was Apple's gross margin?")
    page.keyboard.press("Enter")
    page.locator(".report").get_by_text("46.9%").first.wait_for()
    page.get_by_label("Search the history").fill("nvidia")
    page.locator("#history li").nth(1).wait_for(state="detached")
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("#history a").click()
    page.get_by_role("heading", name="Nvidia's margins").wait_for()
    page.get_by_role("button", name="Delete").click()
    page.get_by_text("No question holds those words").wait_for()


def test_on_a_phone_a_run_is_cancelled_resumed_and_a_failure_says_what_to_do(page, rig):
    page.set_viewport_size({"width": 360, "height": 740})
    quick, rig.profile = rig.profile, replace(rig.profile, first_token_s=60)
    ask(page, QUESTION)
    page.get_by_role("button", name="Cancel").click()
    finished(page, "cancelled")
    rig.profile = quick
    rig.faults.add(Fault.SEARCH_NO_CREDIT)
    page.get_by_role("button", name="Resume").click()
    finished(page, "failed")
    notice = page.locator(".notice.warn").inner_text()
    assert "credit" in notice and "press Resume" in notice
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_steps_are_drawn_in_reading_order_whichever_came_first(page):
    drawn = page.evaluate("""async () => {
        const { Tree } = await import(new URL("tree.js", document.querySelector("script").src));
        const tree = new Tree("");
        for (const [node_id, order] of [["tool", 0], ["follow-up", 1001], ["summary", 2]])
            tree.put({ node_id, order, parent_id: null, title: node_id });
        return [...tree.root.children].map((row) => row.dataset.node);
    }""")
    assert drawn == ["tool", "summary", "follow-up"]
