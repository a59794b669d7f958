"""Notifications, through Apprise. They wait in the store until they are delivered."""

import asyncio
import hashlib
import logging
from dataclasses import dataclass
from sqlite3 import Row
from typing import Any

from filelock import FileLock, Timeout

from deep_inquire.errors import UsageError
from deep_inquire.settings import Settings
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.quotas import DAY
from deep_inquire.triggers.tasks import Task
from deep_inquire.triggers.watches import Watches

_MOST_TRIES = 8
_FIRST_WAIT = 120  # seconds; it doubles, so the tries span about four hours
_SHOWN_FOR = 30 * DAY  # once it has been given up
_ON_THIS_SCREEN = {"dbus", "gio", "glib", "gnome", "kde", "macosx", "qt", "windows"}
# For each target, only the oldest is sent, so that none overtakes it.
_NEXT = f"""
    SELECT * FROM alerts WHERE due <= ?
    AND id IN (SELECT min(id) FROM alerts WHERE tries < {_MOST_TRIES} GROUP BY target) ORDER BY id
"""


@dataclass(frozen=True)
class Target:
    name: str  # its number and service alone: its URL is a secret
    notifier: Any
    is_local: bool


class Alerts:
    def __init__(self, queue: Queue) -> None:
        self._database = queue.database
        self._targets = checked_targets(queue.settings)
        self._watches = Watches(queue)
        self._turn = FileLock(queue.settings.folder("locks") / "alerts", thread_local=False)

    def add(self, task: Task, title: str, body: str) -> None:
        """Those that wait before it are tried again at once."""
        allowed = any(w.send_alerts for w in self._watches.all() if w.name == task.watch)
        for digest, target in self._targets.items():
            if target.is_local or allowed or not task.options.no_web:
                self._database.rows(
                    "UPDATE alerts SET due = 0 WHERE target = ? AND tries < ?", digest, _MOST_TRIES
                )
                self._database.rows(
                    "INSERT INTO alerts (task, target, title, body) VALUES (?, ?, ?, ?)",
                    task.id,
                    digest,
                    title,
                    body,
                )

    async def deliver(self, now: float) -> list[str]:
        """Sends what is due, unless another process is doing so. Returns what went wrong."""
        errors: list[str] = []
        if not self._due(now):
            return errors
        try:
            with self._turn.acquire(timeout=0):
                while due := self._due(now):
                    errors += filter(None, [await self._send(alert, now) for alert in due])
        except Timeout:
            pass
        return errors

    def _due(self, now: float) -> list[Row]:
        return [row for row in self._database.rows(_NEXT, now) if row["target"] in self._targets]

    async def _send(self, alert: Row, now: float) -> str:
        target = self._targets[alert["target"]]
        if await asyncio.to_thread(
            target.notifier.notify, title=alert["title"], body=alert["body"], body_format="text"
        ):
            self._database.rows("DELETE FROM alerts WHERE id = ?", alert["id"])
            return ""
        due = now + _FIRST_WAIT * 2 ** alert["tries"]
        sql = "UPDATE alerts SET tries = tries + 1, due = ? WHERE id = ?"
        self._database.rows(sql, due, alert["id"])
        is_last = alert["tries"] + 1 >= _MOST_TRIES
        then = "That was the last try" if is_last else "It will be tried again"
        return f"Could not notify {target.name} of “{alert['title']}”. {then}."


def undelivered(queue: Queue, now: float) -> list[dict[str, Any]]:
    """The alerts that a target refused, or that wait behind one. Oldest first."""
    rows = queue.database.rows(
        "SELECT task, title, max(tries) AS tries FROM alerts "
        "WHERE EXISTS (SELECT 1 FROM alerts AS first WHERE first.target = alerts.target "
        "  AND (first.id = alerts.id AND first.tries OR first.tries BETWEEN 1 AND ?1 - 1)) "
        "GROUP BY task ORDER BY min(id)",
        _MOST_TRIES,
    )
    return [
        {name: task.to_dict()[name] for name in ("watch", "created", "run_id")}
        | {"task": task.id, "title": row["title"], "given_up": row["tries"] >= _MOST_TRIES}
        for row in rows
        if (task := queue.get(row["task"])) and task.created > now - _SHOWN_FOR
    ]


def checked_targets(settings: Settings) -> dict[str, Target]:
    """By the digest of each one's URL. Raises UsageError if one cannot be used."""
    if not settings.notify:
        return {}
    try:
        from apprise import Apprise, OverflowMode
    except ImportError:
        raise UsageError(
            "The `notify` setting needs Apprise. In Deep Inquire's folder, run: "
            "pip install '.[notify]'"
        ) from None
    logging.getLogger("apprise").disabled = True  # its messages quote the URL
    targets = {}
    for number, secret in enumerate(settings.notify, 1):
        url, notifier = secret.get_secret_value(), Apprise()
        if not notifier.add(url):
            raise UsageError(
                f"Target {number} of the `notify` setting is not a URL that Apprise can use here. "
                "A webhook is json://host/path or jsons://host/path; a desktop needs its library."
            )
        service = notifier[0]
        if service.overflow_mode == OverflowMode.UPSTREAM:  # the service would refuse a long one
            service.overflow_mode = OverflowMode.SPLIT
        targets[hashlib.sha256(url.encode()).hexdigest()] = Target(
            name=f"target {number} ({service.service_name})",
            notifier=notifier,
            is_local=url.partition(":")[0].lower() in _ON_THIS_SCREEN,
        )
    return targets
