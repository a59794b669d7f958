import pytest
from fastapi.testclient import TestClient

from deep_inquire.server.app import build_app
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store
from deep_inquire.triggers.watches import Watches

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
    assert api.get(f"/api/tasks/{task['id']}").json() == task
    assert api.get("/api/tasks").json() == [task | {"undelivered": False}]
    assert api.post("/api/events", json=event | {"kind": "schedule"}).status_code == 422
    assert api.get("/api/tasks/9").status_code == 404


def test_a_watch_is_edited_and_keeps_what_is_not_named(api, queue):
    feed = "https://news.example.com/s3cret/feed"
    Watches(queue).add(WATCH | {"feeds": [feed], "urls": ["https://example.com/a"]}, 0)
    changed = {"topics": ["R"], "cron": "0 9 1 1 *", "feeds": ["news.example.com"]}
    shown = api.patch("/api/watches/w", json=changed | {"timezone": "UTC"}).json()
    assert (shown["topics"], shown["urls"]) == (["R"], ["https://example.com/a"])
    assert "-01-01T09:00" in shown["next_run"] and Watches(queue).get("w").feeds == (feed,)
    for refused in ({"cron": "x"}, {"docs": ["."]}, {"urls": ["http://localhost/"]}, {"feeds": 3}):
        assert api.patch("/api/watches/w", json=refused).status_code == 422
    assert api.get("/api/watches").json() == [shown]
    assert api.patch("/api/watches/other", json={}).status_code == 404


def test_a_request_cannot_put_another_question_to_a_watchs_files(api, queue, tmp_path):
    Watches(queue).add(WATCH | {"docs": [str(tmp_path)], "no_web": True}, 0)
    assert "watch edit" in api.patch("/api/watches/w", json={"topics": ["R"]}).text
    shown = api.patch("/api/watches/w", json={"depth": "deep"})
    assert shown.json()["files"] == [tmp_path.name] and str(tmp_path) not in shown.text
