import random
from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.settings import Settings
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.watches import Watches
from tests.environment import ROOT
from tests.triggers.conftest import NOW, at, finish, opened

HOUR, DAY = 3600, 86_400


def live_through(cron, zone, start, days, asleep=(0, 0)):
    """The tasks of a loop that ticks unevenly and is restarted at random."""
    settings, chance, now, fired = Settings(), random.Random(1), start, []
    with closing(Queue(settings)) as queue:
        Watches(queue).add({"name": "w", "topics": ["Q"], "cron": cron, "timezone": zone}, now)
    while now < start + days * DAY:
        with closing(Queue(settings)) as queue:
            watches, until = Watches(queue), min(now + chance.random() * DAY, start + days * DAY)
            while now < until:
                if not asleep[0] <= now < asleep[1]:
                    watches.fire_schedules(now)
                    fired += [finish(queue, task) for task in queue.claim(now)]
                now += chance.uniform(1, 900)
    return fired


def slot_of(task, zone):
    return datetime.fromisoformat(task.reason.split(" at ")[1][:16] + "Z").astimezone(
        ZoneInfo(zone)
    )


@pytest.mark.parametrize(
    ("zone", "cron", "month", "odd_day"),
    [
        ("America/New_York", "30 2 * * *", "2025-03", {9: "03:00"}),  # 02:30 is skipped
        ("America/New_York", "30 1 * * *", "2025-11", {}),  # 01:30 comes twice
        ("Europe/Berlin", "30 2 * * *", "2025-10", {}),
        ("Australia/Lord_Howe", "15 2 * * *", "2025-10", {5: "02:30"}),  # by half an hour
    ],
)
def test_a_month_fires_each_slot_once_across_a_change_of_the_clocks(zone, cron, month, odd_day):
    start = datetime.fromisoformat(f"{month}-01").replace(tzinfo=ZoneInfo(zone)).timestamp()
    fired = live_through(cron, zone, start, 30)
    minute, hour = cron.split()[:2]
    expected = [(day, odd_day.get(day, f"0{hour}:{minute}")) for day in range(1, 31)]
    slots = [slot_of(task, zone) for task in fired]
    assert [(slot.day, f"{slot:%H:%M}") for slot in slots] == expected
    assert all(0 <= t.created - s.timestamp() <= 900 for t, s in zip(fired, slots, strict=True))


def test_an_hourly_schedule_has_25_slots_on_the_long_day():
    fired = live_through("10 * * * *", "America/New_York", at("2025-11-02T00:00-04:00"), 25 / 24)
    times = [slot_of(task, "UTC").timestamp() for task in fired]
    assert times == [at("2025-11-02T00:10-04:00") + n * HOUR for n in range(25)]


def test_downtime_is_followed_by_one_run_that_catches_up():
    start = at("2025-03-01T00:00Z")
    fired = live_through("0 7 * * *", "UTC", start, 30, (start + 9 * DAY, start + 14.5 * DAY))
    assert [slot_of(task, "UTC").day for task in fired] == [*range(1, 11), *range(16, 31)]
    assert [n for n, task in enumerate(fired) if "catches up" in task.reason] == [9]


def test_a_restart_in_the_repeated_hour_or_a_clock_set_back_fires_nothing_twice(queue):
    watches = Watches(queue)
    spec = {"name": "w", "topics": ["Q"], "cron": "30 1 * * *", "timezone": "America/New_York"}
    watches.add(spec, at("2025-11-01T12:00Z"))
    for moment in ("01:10-05:00", "01:31-05:00", "00:50-04:00", "01:31-04:00"):
        watches.fire_schedules(at(f"2025-11-02T{moment}"))
        for task in queue.claim(NOW):
            finish(queue, task)
    assert len(queue.recent(10)) == 1


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"cron": "61 7 * * *"}, "'61 7 * * *' is not a cron line (bad minute)"),
        ({"cron": "daily"}, "'daily' is not a cron line"),
        ({"cron": "0 0 7 * * *"}, "five fields"),
        ({"cron": "0 0 30 2 *"}, "day-of-month"),
        ({"timezone": "Mars/Olympus"}, "'Mars/Olympus' is not a time zone"),
        ({"timezone": "../etc"}, "'../etc' is not a time zone"),
        ({"cron": ""}, "needs a cron line"),
        ({"name": "a b"}, "'a b' is not a name"),
        ({"feeds": ["feed.xml"]}, "feeds: each must be a URL"),
        ({"docs": ["gone.md"]}, "gone.md"),
        ({"topics": [" "]}, "topics"),
    ],
)
def test_a_bad_watch_is_refused_by_name(queue, fields, named):
    with pytest.raises(UsageError) as refusal:
        Watches(queue).add({"name": "w", "topics": ["Q"], "cron": "0 7 * * *"} | fields, NOW)
    assert named in str(refusal.value)
    assert Watches(queue).all() == []


def test_watches_in_config_yaml_are_checked_and_fire(home):
    home.mkdir()
    line = "watches:\n- {name: brief, topics: [A, B], cron: '0 10 * * *', timezone: %s}"
    (home / "config.yaml").write_text(line % "Nowhere/Land")
    with pytest.raises(UsageError, match=r"config\.yaml.*'Nowhere/Land' is not a time zone"):
        Settings()
    (home / "config.yaml").write_text(line % "UTC")
    with opened() as queue:
        for now in (NOW, NOW + HOUR, NOW + 2 * HOUR):
            Watches(queue).fire_schedules(now)
        assert [(t.question, t.created) for t in queue.unfinished()] == [
            ("A", NOW + HOUR),
            ("B", NOW + HOUR),
        ]
        with pytest.raises(UsageError, match="Remove it there"):
            Watches(queue).remove("brief")


def test_the_shipped_examples_are_watches(home):
    home.mkdir()
    (home / "config.yaml").write_text((ROOT / "docs" / "watches.yaml").read_text())
    assert [watch.name for watch in Settings().watches] == ["morning-briefing", "weekly-deep-dive"]
