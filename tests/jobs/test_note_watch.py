"""A watch on filings sends the note when a release is filed."""

import json

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.triggers.watches import Watches
from tests.jobs.releases import FIRST, SECOND, file_releases
from tests.servers.sec import SecServer
from tests.triggers.conftest import NOW, at, queue, running_loop, site, webhook  # noqa: F401
from tests.triggers.test_routes import api  # noqa: F401

DAY = 86400


async def test_a_release_gets_a_note_and_other_filings_get_none(webhook, monkeypatch):  # noqa: F811
    first, other, second = ("2025-04-24", FIRST), ("2025-07-20", None), ("2025-07-24", SECOND)
    with SecServer() as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        async with running_loop() as loop:
            loop.now = at("2025-07-19T21:00Z")
            loop.watches.add({"name": "w", "filings": ["ACME"], "note": True}, loop.now)
            for filed in ([first], [other, first], [second, other, first], [second, other, first]):
                file_releases(sec, *filed)
                await loop.run_once()
                loop.now += 3 * DAY
    [sent] = webhook()
    assert sent["title"] == "w: earnings note"
    assert "Acme, Q2 FY2025: revenue came in above its guidance" in sent["message"]
    assert "What to watch" in sent["message"]


def test_the_command_and_the_route_add_it_and_run_it_now(api, cli):  # noqa: F811
    added = cli("watch", "add", "one", "--filings", "ACME", "--note")
    assert "filings of ACME; an earnings note on each release" in added.stdout
    body = {"name": "two", "filings": ["ACME"], "note": True, "topics": ["What is new?"]}
    assert api.post("/api/watches", json=body).json()["note"] is True
    tasks = api.post("/api/watches/two/run").json()
    assert [(task["kind"], task["question"]) for task in tasks] == [
        ("user_request", "What is new?"),
        ("earnings_note", "ACME"),
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"note": True, "cron": "0 7 * * *"}, "needs a company's filings"),
        ({"filings": ["ACME"]}, "at least one question"),
        ({"note": True, "filings": ["ACME"], "cron": "0 7 * * *"}, "needs a question to run"),
        ({"note": True, "filings": ["ACME"], "no_web": True}, "needs the web"),
    ],
)
def test_a_watch_that_could_send_nothing_is_refused(queue, fields, cause):  # noqa: F811
    with pytest.raises(UsageError, match=cause):
        Watches(queue).add({"name": "w", **fields}, NOW)


def test_a_stored_watch_that_does_not_speak_of_notes_sends_none(queue):  # noqa: F811
    spec = json.dumps({"name": "old", "topics": ["Q"], "filings": ["ACME"]})
    queue.database.rows("INSERT INTO watches VALUES ('old', ?)", spec)
    assert [task.kind for task in Watches(queue).run_now("old", NOW)] == ["user_request"]
