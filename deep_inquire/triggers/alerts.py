"""Notifications, through Apprise. They wait in the store until they are delivered."""

import asyncio
import hashlib
import logging
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.settings import Settings
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.tasks import Task

_MOST_TRIES = 8
_FIRST_WAIT = 120  # seconds; it doubles, so the tries span about four hours


class Alerts:
    """Targets are named by their number and service alone: their URLs are secrets."""

    def __init__(self, queue: Queue) -> None:
        self._database = queue.database
        self._targets = checked_targets(queue.settings)

    def add(self, task: Task, title: str, body: str) -> None:
        for target in self._targets:
            self._database.rows(
                "INSERT INTO alerts (task, target, title, body) VALUES (?, ?, ?, ?)",
                task.id,
                target,
                title,
                body,
            )

    async def deliver(self, now: float) -> list[str]:
        """Sends what is due. Returns what went wrong."""
        errors = []
        for alert in self._database.rows("SELECT * FROM alerts WHERE due <= ? ORDER BY id", now):
            # Putting it off first keeps other processes from sending it too.
            taken = alert["target"] in self._targets and self._database.rows(
                "UPDATE alerts SET tries = tries + 1, due = ? "
                "WHERE id = ? AND due <= ? RETURNING 1",
                now + _FIRST_WAIT * 2 ** alert["tries"],
                alert["id"],
                now,
            )
            if not taken:
                continue
            name, notifier = self._targets[alert["target"]]
            sent = await asyncio.to_thread(
                notifier.notify, title=alert["title"], body=alert["body"], body_format="text"
            )
            last = alert["tries"] + 1 >= _MOST_TRIES
            if sent or last:
                self._database.rows("DELETE FROM alerts WHERE id = ?", alert["id"])
            if not sent:
                then = "That was the last try" if last else "It will be tried again"
                errors.append(f"Could not notify {name} of “{alert['title']}”. {then}.")
        return errors


def checked_targets(settings: Settings) -> dict[str, tuple[str, Any]]:
    """Each target's name and notifier, by digest. Raises UsageError if one cannot be used."""
    if not settings.notify:
        return {}
    try:
        from apprise import Apprise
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
        name = f"target {number} ({notifier[0].service_name})"
        targets[hashlib.sha256(url.encode()).hexdigest()] = name, notifier
    return targets
