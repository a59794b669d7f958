import subprocess
import sys
from collections import Counter

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.memory.signals import Signal
from deep_inquire.triggers.events import add_signals
from deep_inquire.triggers.watches import Watches
from tests.triggers.conftest import NOW, finish, opened, post

DAY = 86_400
ROOMY = {"daily_tasks": 1000, "auto_research": "events,curiosity"}

WORKER = """
import sys, time
from deep_inquire.settings import Settings
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.watches import Watches
queue = Queue(Settings())
print("ready", flush=True)
now = float(sys.stdin.readline())
Watches(queue).fire_schedules(now)
while queue.unfinished():
    for task in queue.claim(now):
        with queue.releasing(task):
            print(task.id, task.run_id, flush=True)
            time.sleep(float(sys.argv[1]))
            queue.update(task, status="done")
"""


def worker(seconds):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", WORKER, str(seconds)], **pipes)


def release(*workers):
    assert [one.stdout.readline() for one in workers] == ["ready\n"] * len(workers)
    for one in workers:
        print(NOW + DAY, file=one.stdin, flush=True)


def signal(kind, name, score=0.9, run_id=""):
    return Signal(kind=kind, key=name, question=name, reason="Why.", score=score, run_id=run_id)


def test_two_processes_on_one_home_take_no_task_twice(queue):
    for n in range(60):
        post(queue, f"Question {n}")
    Watches(queue).add({"name": "w", "topics": ["A", "B"], "cron": "0 7 * * *"}, NOW)
    release(*(workers := [worker(0.002), worker(0.002)]))
    lines = [line for one in workers for line in one.communicate()[0].splitlines()]
    assert sorted(int(line.split()[0]) for line in lines) == list(range(1, 63))


def test_a_task_is_taken_up_again_only_once_its_process_is_dead(queue):
    post(queue, "Question")
    release(other := worker(600))
    _, run_id = other.stdout.readline().split()
    assert queue.claim(NOW + 100 * DAY) == []
    other.kill()
    other.communicate()
    [task] = queue.claim(NOW + 100 * DAY)
    assert (task.run_id, task.deaths) == (run_id, 1)


def test_the_most_urgent_start_first_and_three_immediate_ones_at_once(queue):
    post(queue, "Later", "memory_gap")
    for n in range(5):
        post(queue, f"Now {n}", score=n / 4)
    started = queue.claim(NOW)
    assert [(t.question, t.priority, t.options.depth) for t in started] == [
        ("Now 4", 1.0, "medium"),
        ("Now 3", 0.975, "medium"),
        ("Now 2", 0.95, "medium"),
        ("Later", 0.8, "medium"),
    ]
    assert queue.get(2).note == "3 immediate tasks are running"
    finish(queue, started[0])
    assert [task.question for task in queue.claim(NOW)] == ["Now 1"]


@pytest.mark.parametrize(
    ("kind", "at_once"), [("news_alert", 3), ("outdated_info", 5), ("related_topic", 10)]
)
def test_each_lane_has_its_own_room(kind, at_once):
    with opened(**ROOMY) as queue:
        add_signals(queue, [signal(kind, f"Q{n}") for n in range(12)], NOW)
        assert len(queue.claim(NOW)) == at_once


def test_schedules_have_no_limit_of_their_own(queue):
    topics = [f"Q{n}" for n in range(20)]
    Watches(queue).add({"name": "w", "topics": topics, "cron": "0 7 * * *"}, NOW)
    Watches(queue).fire_schedules(NOW + DAY)
    assert len(queue.claim(NOW + DAY)) == 20


@pytest.mark.parametrize(
    ("setting", "limit", "spent"),
    [
        ("daily_tasks", 2, {}),
        ("daily_tokens", 50_000, {"tokens": 23_000}),
        ("daily_cost", 1, {"cost": 0.46}),
    ],
)
def test_a_task_that_the_budget_blocks_waits_for_the_next_day(setting, limit, spent):
    with opened(**{setting: limit}) as queue:
        for n in range(2):
            post(queue, f"Q{n}", "news_alert")
            finish(queue, *queue.claim(NOW), **spent)
        blocked, asked = post(queue, "Q2", "news_alert"), post(queue, "Mine")
        by_agent = post(queue, "Theirs", origin="agent")
        assert [task.id for task in queue.claim(NOW)] == [asked.id]
        assert setting in queue.get(blocked.id).note
        assert [task.id for task in queue.claim(NOW + DAY)] == [blocked.id, by_agent.id]


def test_tasks_that_run_at_once_cannot_pass_the_budget_together():
    with opened(**ROOMY, daily_tokens=100_000, daily_cost=2) as queue:
        add_signals(queue, [signal("related_topic", f"Q{n}") for n in range(10)], NOW)
        add_signals(queue, [signal("memory_gap", f"G{n}") for n in range(10)], NOW)
        started = queue.claim(NOW)
        assert sum(task.tokens for task in started) <= 100_000
        assert round(sum(task.cost for task in started), 6) == 2


def test_the_memory_starts_nothing_until_that_is_turned_on():
    signals = [signal("memory_gap", "Gap"), signal("graph_gap", "Curious")]
    for turned_on, queued in (("", []), ("events", ["Gap"]), ("curiosity", ["Gap", "Curious"])):
        with opened(auto_research=turned_on) as queue:
            add_signals(queue, signals, NOW)
            assert [task.question for task in queue.unfinished()] == queued
    with opened() as queue:
        assert queue.claim(NOW) == []


def test_curiosity_needs_its_score_and_makes_ten_tasks_a_day():
    signals = [signal("related_topic", f"Q{n}", 0.7) for n in range(14)]
    with opened(**ROOMY) as queue:
        for now in (NOW, NOW + 60, NOW + DAY, NOW + 2 * DAY):
            add_signals(queue, [signal("graph_gap", "Dull", 0.69), *signals], now)
            while started := queue.claim(now):
                for task in started:
                    finish(queue, task, tokens=0)
        assert Counter(task.created for task in queue.recent(99)) == {NOW: 10, NOW + DAY: 4}
        assert {task.reason for task in queue.recent(99)} == {"Why."}


def test_triggers_cannot_feed_each_other_without_end():
    with opened(**ROOMY) as queue:
        cause = ""
        for n in range(10):
            add_signals(queue, [signal("memory_gap", f"Q{n}", run_id=cause)], NOW)
            for task in queue.claim(NOW):
                cause = finish(queue, task, tokens=0).run_id
        assert len(queue.recent(99)) == 3
        with pytest.raises(UsageError, match="chain"):
            post(queue, "More", caused_by=cause)


def test_an_event_that_is_sent_twice_makes_one_task(queue):
    first = post(queue, "Q", key="k")
    assert post(queue, "Q").id == first.id
    finish(queue, *queue.claim(NOW))
    assert post(queue, "Q", key="k").id == first.id != post(queue, "Q").id
