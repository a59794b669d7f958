"""Watches from end to end: a real planner, a local page and a local webhook."""

import asyncio
import json
import os
import sys
import time

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.store.runs import Store
from deep_inquire.types.runs import Command
from tests.processes import start, wait_for
from tests.rig import QUESTION
from tests.servers.sec import SecServer, made_up_filers
from tests.servers.site import hang, reply
from tests.triggers.conftest import NOW, page, post, running_loop

DAY = 86_400
FARES = "What does a Northwind Ferries ticket cost?"
ROUTE = "Northwind Ferries sails between Harwick and the islands, with 14 crossings a day."


def fares(price, wording="An adult ticket on Northwind Ferries costs {}."):
    return page(ROUTE, wording.format(price), "A child ticket costs $9.")


def watch_fares(loop, site, topic=FARES):
    spec = {"name": "fares", "topics": [topic], "cron": "0 7 * * *", "timezone": "UTC"}
    loop.watches.add(spec | {"urls": [f"{site.url}/fares"], "depth": "surface"}, NOW)

    async def next_day(route):
        site.routes["/fares"] = route
        loop.now += DAY
        await loop.run_once()
        return loop.outcomes[-1]

    return next_day


def lead(loop, outcome):
    return loop.planner.store.report(outcome.task.run_id).markdown.split("\n## ")[0].strip()


async def test_a_changed_figure_is_all_that_the_report_leads_with_and_the_webhook_gets(
    site, webhook
):
    async with running_loop() as loop:
        next_day = watch_fares(loop, site)
        await next_day(fares("$24"))
        reworded = await next_day(
            fares("$24", "The cost of a Northwind Ferries adult ticket is {}.")
        )
        assert reworded.changes == () and "Nothing has changed" in lead(loop, reworded)
        assert [sent["title"] for sent in webhook()] == ["fares: first report"]

        moved = await next_day(fares("$27"))
        change = "Moved: “An adult ticket on Northwind Ferries costs $27.”: $24 → $27"
        assert lead(loop, moved) == f"## What changed\n\n- {change} [1]"
        [_, sent] = webhook()
        assert sent["title"] == "fares: 1 change"
        assert sent["message"].split("\n\n") == [
            FARES,
            f"- {change} ({site.url}/fares)",
            f"Checked at 2025-06-05 09:00:00 UTC\ndeep-inquire show {moved.task.run_id}",
        ]


async def test_a_page_that_is_down_is_one_failure_and_no_change(site, webhook):
    async with running_loop() as loop:
        next_day = watch_fares(loop, site)
        for route in (fares("$24"), reply(status=404), reply(status=404), fares("$24")):
            await next_day(route)
        summaries = [outcome.task.summary for outcome in loop.outcomes]
        assert summaries == ["first report", *["could not be read"] * 2, "nothing changed"]
        assert [sent["title"] for sent in webhook()] == [
            "fares: first report",
            "fares: could not be read",
        ]


async def test_a_models_report_leads_with_the_changes_in_its_own_language(rig, tmp_path):
    notes = tmp_path / "notes.md"
    async with running_loop() as loop:
        spec = {"name": "w", "topics": ["Wie hoch ist der Umsatz der Firma Nordwind?"]}
        loop.watches.add(
            spec | {"cron": "0 7 * * *", "docs": [str(notes.parent)], "no_web": True}, NOW
        )
        for amount in (40, 45):
            notes.write_text(f"Der Umsatz der Firma Nordwind beträgt {amount} Millionen Euro.")
            await loop.run_once([task.id for task in loop.watches.run_now("w", NOW)])
        assert loop.outcomes[1].task.tokens
        assert lead(loop, loop.outcomes[1]).startswith("## Was sich geändert hat\n\n- Geändert: ")


async def test_a_notification_is_kept_until_it_is_delivered_and_its_url_is_secret(
    site, webhook, home, caplog
):
    caplog.set_level("DEBUG", "apprise")
    site.routes["/hook/s3cret"] = reply(status=500)
    async with running_loop() as loop:
        await watch_fares(loop, site)(fares("$24"))
        assert "Could not notify target 1 (JSON)" in loop.warnings[0]
    site.routes["/hook/s3cret"] = reply("ok")
    async with running_loop() as later:
        for later.now in (loop.now + 200, loop.now + 9000):
            await later.run_once()
    assert len(webhook()) == 2 and not later.warnings
    assert "s3cret" not in caplog.text + loop.warnings[0]
    assert not [f for f in home.rglob("*") if f.is_file() and b"s3cret" in f.read_bytes()]


async def test_a_bad_notification_setting_is_named_without_its_url(monkeypatch):
    with pytest.raises(UsageError, match="Target 1 of") as refusal:
        await running_loop(notify="nonsense://s3cret").__aenter__()
    assert "s3cret" not in str(refusal.value)
    monkeypatch.setitem(sys.modules, "apprise", None)
    with pytest.raises(UsageError, match=r"\[notify\]"):
        await running_loop(notify="json://localhost").__aenter__()


async def test_a_task_that_a_search_quota_blocks_waits_for_the_next_day(site):
    async with running_loop(search_quotas={"serper": 0}) as loop:
        task = post(loop.queue, FARES, depth="surface")
        await loop.run_once()
        task = loop.queue.get(task.id)
        assert (task.status, task.not_before) == ("waiting", NOW + 15 * 3600)
        assert "quota" in task.note


async def test_an_unasked_run_is_held_to_its_share_of_the_budget(rig):
    async with running_loop(daily_tokens=40_000) as loop:
        post(loop.queue, QUESTION, "news_alert", depth="surface")
        await loop.run_once()
        [task] = loop.queue.recent(5)
        assert 0 < task.tokens == loop.planner.store.report(task.run_id).usage.tokens < 4000


async def test_the_memorys_signals_become_research_once_that_is_turned_on(site):
    async with running_loop(auto_research="events") as loop:
        loop.now = time.time()
        post(loop.queue, FARES, depth="surface")
        for _ in range(6):
            await loop.run_once()
        kinds = [task.kind for task in reversed(loop.queue.recent(99))]
        assert kinds[:2] == ["user_request", "unknown_topic"] and len(kinds) <= 4


async def test_a_run_that_the_user_stops_ends_its_task_but_a_shutdown_does_not(site):
    site.routes["/search"] = hang
    async with running_loop() as loop:
        mine, other = post(loop.queue, FARES), post(loop.queue, ROUTE)
        working = asyncio.create_task(loop.run_once())
        await asyncio.to_thread(wait_for, lambda: len(site.requests("/search")) > 1)
        loop.planner.command(Command(run_id=loop.queue.get(mine.id).run_id, action="cancel"))
        await asyncio.to_thread(wait_for, lambda: loop.outcomes)
        await loop.planner.aclose()
        await working
        assert [loop.queue.get(task.id).status for task in (mine, other)] == [
            "cancelled",
            "waiting",
        ]


def test_the_commands_and_a_run_that_is_killed_and_taken_up_again(site, cli, queue):
    add = ("watch", "add", "fares", FARES, "--url", f"{site.url}/fares", "--depth", "surface")
    refused = cli(*add, "--cron", "0 25 * * *")
    assert refused.returncode == 2 and "'0 25 * * *' is not a cron line" in refused.stderr
    assert "next: " in cli(*add, "--cron", "0 7 1 1 *").stdout

    site.routes["/fares"] = hang
    killed = start("watch", "run", "fares")
    wait_for(lambda: site.requests("/fares"))
    killed.kill()
    killed.communicate()
    site.routes["/fares"] = fares("$24")
    [task] = queue.unfinished()
    loops = [start("watch", "run", "--json") for _ in range(2)]
    [line] = "".join(loop.communicate()[0] for loop in loops).splitlines()
    assert (json.loads(line)["run_id"], json.loads(line)["status"]) == (task.run_id, "done")
    with Store(queue.settings) as store:
        assert [(run.id, run.status) for run in store.runs()] == [(task.run_id, "complete")]

    assert (
        json.loads(cli("watch", "list", "--json").stdout)["last_task"]["summary"] == "first report"
    )
    assert cli("watch", "remove", "fares").returncode == 0
    assert "no watch 'fares'" in cli("watch", "remove", "fares").stderr


async def test_a_task_that_keeps_killing_its_process_is_given_up():
    async with running_loop() as loop:
        loop.queue.update(post(loop.queue, FARES), status="running", deaths=2)
        await loop.run_once()
        assert [(o.task.status, o.task.note) for o in loop.outcomes] == [
            ("failed", "The process running it died 3 times.")
        ]


async def test_a_watched_figure_from_the_sec_is_not_served_from_the_cache(site, home, monkeypatch):
    acme, _ = filers = made_up_filers()
    with SecServer(filers=filers) as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        async with running_loop() as loop:
            topic = "What was Acme's revenue in fiscal 2024?"
            loop.watches.add({"name": "w", "topics": [topic], "cron": "0 7 * * *"}, NOW)
            await loop.run_once([task.id for task in loop.watches.run_now("w", NOW)])
            year = "2024-01-01", "2024-12-31"
            acme.report("Revenues", *year, 790 * 10**6, filed="2025-04-01", form="10-K/A")
            for kept in home.glob("cache/**/*"):
                os.utime(kept, (time.time() - 3600,) * 2)
            await loop.run_once([task.id for task in loop.watches.run_now("w", NOW)])
    [change] = loop.outcomes[1].changes
    assert change.startswith("Moved: Acme revenue FY2024: $780") and "→ $790" in change


async def test_a_repeated_search_of_an_unchanged_web_reads_it_anew_and_finds_no_change(rig):
    async with running_loop() as loop:
        loop.watches.add({"name": "w", "topics": [QUESTION], "cron": "0 7 * * *"}, NOW)
        for loop.now in (NOW + DAY, NOW + 2 * DAY):
            await loop.run_once()
        first, second = (loop.planner.store.report(o.task.run_id) for o in loop.outcomes)
    assert loop.outcomes[1].changes == ()
    assert second.usage.pages == first.usage.pages > 0 and second.usage.searches > 0
