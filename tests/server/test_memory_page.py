import pytest

from deep_inquire import Settings
from deep_inquire.memory import Memory
from tests.browser import chromium_page
from tests.memory.reports import lesson

MARKUP = "<img src=x>"


@pytest.fixture(autouse=True)
def two_topics(home):
    memory = Memory(Settings())
    for amount in (40, 42):
        memory.learn(
            lesson("Size of Fjord Works", f"Fjord Works earned ${amount} million in 2024.")
        )
    memory.learn(lesson(f"Drone wings {MARKUP}", "The wings come from Fjord Works."))


def test_the_api_searches_and_refuses_what_is_not_there(api):
    found = api.get("/api/memory/search", params={"q": 'earned" OR *'}).json()
    assert [fact["state"] for fact in found["facts"]] == ["current", "superseded"]
    assert api.get("/api/memory/topics/3").status_code == 404
    assert api.get("/api/memory/graph", params={"limit": 0}).status_code == 422


def test_the_page_draws_the_graph_and_leads_to_a_topics_history(api):
    with chromium_page(base_url=api.url) as page:
        page.goto("/#/memory")
        page.locator(".graph .entity").focus()
        assert page.locator(".graph .topic").count() == 2
        assert (
            MARKUP in page.locator(".entries").inner_text() and not page.locator("main img").count()
        )
        page.keyboard.press("Enter")
        page.get_by_role("heading", name="Facts").wait_for()
        page.get_by_role("link", name="Size of Fjord Works").click()
        assert (
            "$40 million"
            in page.locator(".superseded:has-text('Superseded on')").first.inner_text()
        )
