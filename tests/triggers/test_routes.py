import pytest
from fastapi.testclient import TestClient

from deep_inquire.server.app import build_app
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store

WATCH = {"name": "w", "topics": ["Q"], "cron": "0 7 * * *"}


@pytest.fixture
def api():
    settings = Settings()
    with Store(settings) as store:
        yield TestClient(build_app(settings, None, store), base_url="http://localhost")


def test_a_watch_is_added_listed_run_and_removed(api, queue):
    assert api.post("/api/watches", json=WATCH).status_code == 201
    assert "already" in api.post("/api/watches", json=WATCH).text
    [task] = api.post("/api/watches/w/run").json()
    assert [waiting.id for waiting in queue.unfinished()] == [task["id"]]
    [listed] = api.get("/api/watches").json()
    assert listed["last_task"] == task and listed["next_run"]
    assert [api.delete("/api/watches/w").status_code for _ in range(2)] == [204, 404]
    assert queue.unfinished() == []


@pytest.mark.parametrize(
    ("field", "value", "named"),
    [
        ("docs", ["."], "docs"),
        ("notify", "json://localhost", "notify"),
        ("feeds", ["http://127.0.0.1/feed"], "not a public address"),
        ("urls", ["http://localhost/"], "not a public name"),
        ("urls", ["http://[bad"], "urls"),
        ("timezone", "Mars/Olympus", "Mars/Olympus"),
    ],
)
def test_what_a_request_may_not_name_is_refused(api, field, value, named):
    refusal = api.post("/api/watches", json=WATCH | {field: value})
    assert refusal.status_code == 422 and named in refusal.text


def test_an_event_becomes_a_task_that_says_why(api):
    event = {"kind": "outdated_info", "question": "Q", "reason": "A year old.", "score": 1}
    task = api.post("/api/events", json=event).json()
    assert (task["priority"], task["reason"], task["origin"]) == (0.9, "A year old.", "api")
    assert api.get(f"/api/tasks/{task['id']}").json() == task == api.get("/api/tasks").json()[0]
    assert api.post("/api/events", json=event | {"kind": "schedule"}).status_code == 422
    assert api.get("/api/tasks/9").status_code == 404
