"""The order, size and privacy of alerts, with a local webhook."""

import json
import time

from deep_inquire.triggers.alerts import Alerts, undelivered
from deep_inquire.triggers.views import shown_tasks, shown_watches
from deep_inquire.triggers.watches import Watches
from tests.servers.site import reply
from tests.triggers.conftest import opened

NOW = time.time()
WATCH = {"name": "w", "topics": ["Q"], "cron": "0 7 * * *"}


def alert(queue, title, body="text"):
    [task] = Watches(queue).run_now("w", NOW)
    Alerts(queue).add(queue.update(task, status="done"), title, body)


async def test_none_overtakes_one_that_was_refused_and_both_show_until_they_arrive(
    site, webhook, cli
):
    site.routes["/hook/s3cret"] = reply(status=500)
    with opened() as queue:
        Watches(queue).add(WATCH, NOW)
        for title in ("first", "second"):
            alert(queue, title)
            assert "“first”" in "".join(await Alerts(queue).deliver(NOW))
        [shown] = shown_watches(queue, NOW)
        assert [one["title"] for one in shown["undelivered"]] == ["first", "second"]
        assert all(task["undelivered"] for task in shown_tasks(queue, NOW, 9))
        assert "undelivered: “first”" in cli("watch", "list").stdout
        site.routes["/hook/s3cret"] = reply("ok")
        alert(queue, "third")
        assert await Alerts(queue).deliver(NOW) == [] == undelivered(queue, NOW)
    assert [sent["title"] for sent in webhook()] == ["first"] * 3 + ["second", "third"]


async def test_one_that_is_given_up_still_shows_and_holds_back_no_other(site, webhook):
    site.routes["/hook/s3cret"] = reply(status=500)
    with opened() as queue:
        Watches(queue).add(WATCH, NOW)
        alert(queue, "lost")
        errors = [await Alerts(queue).deliver(NOW + day * 86_400) for day in range(9)]
        assert "last try" in errors[7][0] and not errors[8]
        site.routes["/hook/s3cret"] = reply("ok")
        alert(queue, "next")
        await Alerts(queue).deliver(NOW)
        assert [(a["title"], a["given_up"]) for a in undelivered(queue, NOW)] == [("lost", True)]
    assert webhook()[-1]["title"] == "next"


async def test_a_long_one_is_split_to_the_services_limit(webhook):
    words = [f"word{n}" for n in range(9000)]
    with opened() as queue:
        Watches(queue).add(WATCH, NOW)
        alert(queue, "long", " ".join(words))
        await Alerts(queue).deliver(NOW)
    parts = [sent["message"] for sent in webhook()]
    assert max(map(len, parts)) <= 32_768 and " ".join(parts).split() == words


async def test_a_private_watch_sends_none_until_the_user_says_so(site, webhook, cli, tmp_path):
    with opened() as queue:
        Watches(queue).add(WATCH | {"docs": [str(tmp_path)], "no_web": True}, NOW)
        alert(queue, "secret")
        await Alerts(queue).deliver(NOW)
        assert webhook() == [] and shown_watches(queue, NOW)[0]["alerts_withheld"]
        assert "reads: " in cli("watch", "edit", "w", "--send-alerts").stdout
        assert Watches(queue).get("w").no_web
        alert(queue, "allowed")
        await Alerts(queue).deliver(NOW)
    assert "secret" not in json.dumps(webhook()) and len(webhook()) == 1


async def test_discord_takes_a_long_one_in_parts(site, monkeypatch):
    from apprise.plugins.discord import NotifyDiscord

    def content(seen):
        return json.loads(seen.body)["content"]

    site.routes["*"] = lambda h: reply(status=400 if len(content(h.seen)) > 2000 else 200)(h)
    monkeypatch.setattr(NotifyDiscord, "notify_url", site.url)
    monkeypatch.setenv("DEEP_INQUIRE_NOTIFY", f"discord://{'1' * 18}/{'a' * 64}")
    changes = [f"Change{n} {'revenue rose ' * 15}" for n in range(14)]
    with opened() as queue:
        Watches(queue).add(WATCH, NOW)
        alert(queue, "14 changes", "\n".join(changes))
        assert await Alerts(queue).deliver(NOW) == []
    sent = " ".join(map(content, site.seen))
    assert all(f"Change{n}" in sent for n in range(14))
