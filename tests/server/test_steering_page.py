from dataclasses import replace

import pytest

from tests.browser import chromium_page
from tests.environment import EXAMPLES
from tests.rig import QUESTION, Fault
from tests.rig.answers.research_plan import step
from tests.server.conftest import SESSIONS
from tests.server.test_page import ask, finished


@pytest.fixture
def page(api):
    with chromium_page(base_url=api.url) as page:
        page.goto("/")
        yield page


def press(page, node, button):
    page.locator(f"[data-node={node}] > .row").get_by_role(
        "button", name=button, exact=True
    ).click()


def test_edits_and_steering_outlast_reloads_and_a_failed_run_is_mended(page, api, rig):
    steps = ("Tides at Dover", "Apple pricing", "Microsoft hiring", "Apple tariffs")
    rig.says["ResearchPlan"] = {"steps": list(map(step, steps))}
    rig.profile = replace(rig.profile, page_words=80, piece_tokens=60)
    quick, rig.profile = rig.profile, replace(rig.profile, search_s=60)
    session = api.start(QUESTION, depth="shallow", review=True)
    page.goto(f"/#/run/{session.rpartition('/')[2]}")
    boxes = page.locator("input[name=step]")
    boxes.nth(3).fill("Apple tariffs on #2")
    page.get_by_role("button", name="Remove").first.click()
    page.reload()
    assert boxes.nth(2).input_value() == "Apple tariffs on #1"
    page.get_by_role("button", name="Run this plan").click()

    press(page, "step-2", "Stop")
    late = api.post(f"{session}/plan", json={"sub_questions": ["From another tab"]})
    assert late.status_code == 409 and "already approved" in late.text
    api.post(f"{session}/nodes/step-1/deepen").raise_for_status()
    page.reload()
    page.get_by_text("It will go deeper after this round.").wait_for()
    page.get_by_text("Stopped. What it had found is kept.").wait_for()
    page.get_by_role("button", name="Cancel", exact=True).click()
    finished(page, "cancelled")

    rig.profile = quick
    rig.faults.add(Fault.LLM_BAD_KEY)
    page.get_by_role("button", name="Resume").click()
    finished(page, "partial")
    page.reload()
    page.locator(".notice.warn", has_text="API key").wait_for()
    rig.faults.clear()
    page.get_by_role("button", name="Resume").click()
    finished(page)
    page.locator(".report", has_text="API key").wait_for(state="detached")
    page.locator(".report").get_by_text("You stopped the research on “Microsoft").wait_for()
    assert "API key" not in page.locator("main").text_content()
    assert page.locator("[data-node=step-1] [data-node^=step-]").count() > 0
    assert not any("#" in search.note for search in rig.requests("search"))


def test_a_thread_on_the_page_in_its_own_terms(no_model, page, api):
    page.get_by_text("Budget and options").click()
    page.get_by_label("only my files").check()
    page.get_by_label("Leave out unverified").check()
    page.get_by_label("Tokens").fill("9000")
    ask(page, "What was the revenue of Apple and Nvidia in fiscal 2025?")
    page.get_by_text("Attach a file, or untick").wait_for()
    table = (EXAMPLES / "annual-results.csv").read_bytes()
    files = {"Q3: results.csv": table, "Shot at 9.41\u202fAM.png": b"\x89PNG\r\n\x1a\n"}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    page.get_by_label("Ask about").press("Enter")
    page.keyboard.press("Enter")
    finished(page)
    page.get_by_text("A follow-up keeps: only your files, the token limit, leaving out").wait_for()

    page.get_by_label("Ask a follow-up").fill("And their net income?")
    page.locator("form.inline").evaluate("form => { form.requestSubmit(); form.requestSubmit() }")
    page.get_by_text("Read as: What was Apple and Nvidia's net income in fiscal 2025?").wait_for()
    page.locator(".report").get_by_text("$72.88 billion").first.wait_for()
    page.get_by_text("A follow-up keeps: only your files, the token limit, leaving out").wait_for()
    page.get_by_label("Earlier questions").get_by_role("link").click()
    page.get_by_label("Follow-ups").get_by_role("link", name="And their net income?").wait_for()
    assert len(api.get(SESSIONS).json()) == 2
    page.get_by_role("link", name="Q3: results.csv").wait_for()
    text = page.locator("main").inner_text()
    assert "Skipped Shot" in text and "--" not in text and "/uploads/" not in text
