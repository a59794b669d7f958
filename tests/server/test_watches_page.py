import time
from contextlib import closing

from deep_inquire import Settings
from deep_inquire.planner.requests import new_request
from deep_inquire.store.runs import Store
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.watches import Watches
from deep_inquire.types.runs import Options
from tests.browser import chromium_page

PAGE = "https://example.com/fees"


def test_a_watch_is_seen_whole_and_edited_and_its_runs_stay_out_of_the_history(api):
    settings, now = Settings(), time.time()
    with closing(Queue(settings)) as queue, Store(settings) as store:
        watches = Watches(queue)
        watches.add({"name": "w", "topics": ["Fees?"], "cron": "5 7 * * *", "urls": [PAGE]}, now)
        for question in ("Asked by hand?", "Fees?"):
            store.create(request := new_request(question, Options(), settings))
        [task] = watches.run_now("w", now)
        queue.update(task, status="done", changes=1, run_id=request.run_id)
        sql = "INSERT INTO alerts (task, target, title, body, tries) VALUES (?, 't', ?, '', 1)"
        queue.database.rows(sql, task.id, "w: 1 change")

        with chromium_page(base_url=api.url) as page:
            page.goto("/#/watches")
            card = page.locator(".watch-list > li")
            card.get_by_role("link", name=PAGE).wait_for()
            assert "Undelivered: “w: 1 change”" in card.inner_text()
            page.locator("#history a").wait_for()
            assert "Fees?" not in page.locator("#history").inner_text()
            card.get_by_text("Its runs").click()
            card.get_by_role("link", name="Fees?").wait_for()

            page.get_by_role("button", name="Edit: w").click()
            card.get_by_label("Questions, one a line").fill("Fees?\nRates?")
            card.get_by_role("button", name="Save").click()
            card.locator("p", has_text="Rates?").wait_for()
            assert page.evaluate("document.activeElement.ariaLabel") == "Edit: w"

            page.get_by_text("Add a watch").click()
            page.get_by_label("Name").fill("a second")
            page.get_by_label("Questions, one a line").fill("Tides?")
            page.get_by_role("button", name="Add the watch").click()
            card.first.get_by_role("heading", name="a-second").wait_for()
        edited = watches.get("w")
    assert (edited.topics, edited.urls, edited.cron) == (("Fees?", "Rates?"), (PAGE,), "5 7 * * *")
