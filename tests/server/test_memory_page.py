import pytest

from deep_inquire import Settings
from deep_inquire.memory import Memory
from tests.browser import chromium_page
from tests.memory.reports import files_holding, lesson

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


def test_a_source_and_a_topic_are_forgotten_after_a_preview_and_a_source_is_allowed(api, home):
    url = "https://b.example/wings"
    Memory(Settings()).learn(lesson(f"Drone wings {MARKUP}", "They are of Zanzibar oak.", url=url))
    with chromium_page(base_url=api.url) as page:
        page.goto("/#/memory/2")
        dialog = page.get_by_role("dialog")
        source = page.locator(".with-action", has_text=url).get_by_role("button")
        source.click()
        assert "Will stay" in dialog.text_content() and "Zanzibar oak" in dialog.text_content()
        page.keyboard.press("Enter")  # on Cancel
        dialog.wait_for(state="detached")
        assert files_holding(home, "zanzibar")
        page.keyboard.press("Enter")  # on Forget again
        dialog.get_by_role("button", name="Forget for good").click()
        source.wait_for(state="detached")
        assert files_holding(home, "zanzibar") == []

        page.get_by_role("button", name="Forget this topic").click()
        assert MARKUP in dialog.inner_text() and not page.locator("dialog img").count()
        dialog.get_by_role("button", name="Forget for good").click()
        page.get_by_role("button", name=f"Allow {url}").click()
        page.get_by_role("heading", name="Forgotten sources").wait_for(state="detached")
        assert page.locator(".entries a").all_inner_texts() == ["Size of Fjord Works"]
    assert files_holding(home, "wings") == []


def test_deleting_a_session_removes_its_upload_and_what_it_taught(no_model, serve, home):
    api = serve(memory=True)
    text = "Acme builds kayaks from Zanzibar driftwood."
    upload = api.post("/api/uploads", params={"name": "a.md"}, content=text).json()["id"]
    api.events(session := api.start("What does Acme build?", uploads=[upload], no_web=True))
    assert "MEMORY.md" in files_holding(home, "zanzibar")
    missing = api.post("/api/memory/forget", json={"kind": "source", "thing": "kayaks"})
    assert missing.status_code == 422 and "Nothing matches" in missing.text
    assert api.delete(session).status_code == 204
    assert files_holding(home, "zanzibar") == []
    assert len(api.get("/api/memory/topics").json()) == 2
