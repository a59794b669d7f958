"""Watches and tasks as the page and the commands show them."""

from typing import Any

from deep_inquire.triggers.alerts import undelivered
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.watches import Watches

Shown = dict[str, Any]


def shown_watches(queue: Queue, now: float, only: str = "") -> list[Shown]:
    watches, waiting = Watches(queue), undelivered(queue, now)
    return [
        watches.describe(watch, now)
        | {"undelivered": [alert for alert in waiting if alert["watch"] == watch.name]}
        for watch in ([watches.get(only)] if only else watches.all())
    ]


def shown_tasks(queue: Queue, now: float, limit: int, watch: str = "") -> list[Shown]:
    """Newest first."""
    tasks = queue.where("?1 IN ('', watch) ORDER BY id DESC LIMIT ?2", watch, limit)
    waiting = {alert["task"] for alert in undelivered(queue, now)}
    return [task.to_dict() | {"undelivered": task.id in waiting} for task in tasks]
