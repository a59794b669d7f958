"""The user's watches: those in config.yaml, and those added by a command or the web page."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from deep_inquire.errors import UsageError
from deep_inquire.planner.requests import checked_options
from deep_inquire.settings import Settings
from deep_inquire.settings.watching import WatchSpec
from deep_inquire.store.names import saved_names
from deep_inquire.triggers.cron import next_slot, schedule_of
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.tasks import IMMEDIATE, NOTE, Origin, Task, Trigger
from deep_inquire.types.runs import Options

MOST_WATCHES = 200


class NoSuchWatch(UsageError):
    """No watch has the name."""


class Watches:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._database = queue.database
        self._configured = {watch.name: watch for watch in queue.settings.watches}
        self._stored: dict[str, WatchSpec] = {}  # by their JSON, so that each is parsed once

    def all(self) -> list[WatchSpec]:
        specs = [row["spec"] for row in self._database.rows("SELECT spec FROM watches")]
        self._stored = {s: self._stored.get(s) or WatchSpec.model_validate_json(s) for s in specs}
        by_name = {watch.name: watch for watch in self._stored.values()} | self._configured
        return [by_name[name] for name in sorted(by_name)]

    def get(self, name: str) -> WatchSpec:
        if watch := next((watch for watch in self.all() if watch.name == name), None):
            return watch
        raise NoSuchWatch(f"There is no watch {name!r}. `deep-inquire watch list` shows them.")

    def add(self, fields: dict[str, Any], now: float) -> WatchSpec:
        watch = _checked(fields, "add")
        with self._database.transaction() as connection:
            names = [other.name for other in self.all()]
            if watch.name in names:
                raise UsageError(f"There is already a watch called {watch.name!r}.")
            if len(names) >= MOST_WATCHES:
                raise UsageError(f"There are {MOST_WATCHES} watches, which is the limit.")
            connection.execute(
                "INSERT INTO watches VALUES (?, ?)", (watch.name, watch.model_dump_json())
            )
            connection.execute("DELETE FROM watch_timers WHERE watch = ?", (watch.name,))
            if watch.cron:
                self._set_slot(watch, now)
        return watch

    def edit(self, name: str, changed: dict[str, Any], now: float) -> WatchSpec:
        """A question that stays is still compared with its last run."""
        with self._database.transaction() as connection:
            before = self._stored_watch(name, "Edit")
            watch = edited(before, changed)
            sql = "UPDATE watches SET spec = ? WHERE name = ?"
            connection.execute(sql, (watch.model_dump_json(), name))
            sources = [sources_of(one, self._queue.settings) for one in (before, watch)]
            for source in {schedule_of(before), *sources[0]} - {schedule_of(watch), *sources[1]}:
                sql = "DELETE FROM watch_timers WHERE watch = ? AND source = ?"
                connection.execute(sql, (name, source))
            if watch.cron and schedule_of(watch) != schedule_of(before):
                self._set_slot(watch, now)
            if (_options(watch), watch.topics) != (_options(before), before.topics):
                # They were made with the old sources and limits.
                sql = "DELETE FROM tasks WHERE watch = ? AND status = 'waiting'"
                connection.execute(sql, (name,))
        return watch

    def remove(self, name: str) -> None:
        """Its waiting tasks go with it. Its runs stay."""
        self._stored_watch(name, "Remove")
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM watches WHERE name = ?", (name,))
            connection.execute("DELETE FROM watch_timers WHERE watch = ?", (name,))
            connection.execute("DELETE FROM tasks WHERE watch = ? AND status = 'waiting'", (name,))
            # A later watch of the same name must not be compared with this one.
            connection.execute(
                "UPDATE tasks SET watch = ?1 || ' (removed)' WHERE watch = ?1", (name,)
            )

    def run_now(self, name: str, now: float) -> list[Task]:
        watch = self.get(name)
        reason = "You asked for it."
        triggers = [trigger_of(watch, t, "user_request", "user", reason) for t in watch.topics]
        sources = sources_of(watch, self._queue.settings) if watch.note else []
        triggers += [
            note_trigger(watch, s, "user", reason) for s in sources if s not in watch.feeds
        ]
        with self._database.transaction():
            return [self._add_once(trigger, now) for trigger in triggers]

    def fire_schedules(self, now: float) -> None:
        """However many slots a watch has missed, it gets one run for them."""
        if not self._due(now):
            return
        with self._database.transaction():
            for watch, slot in self._due(now):
                self._set_slot(watch, now)
                if slot is None:
                    continue
                when = f"{datetime.fromtimestamp(slot, UTC):%Y-%m-%d %H:%M} UTC"
                reason = f"Its schedule ({schedule_of(watch)}) came round at {when}."
                if next_slot(watch, slot) <= now:
                    reason += " This run catches up on the later slots too."
                for topic in watch.topics:
                    self._add_once(trigger_of(watch, topic, "schedule", "schedule", reason), now)

    def describe(self, watch: WatchSpec, now: float) -> dict[str, Any]:
        """The public form. A feed is shown by its host, since its URL may hold a token."""
        timers = self._database.rows("SELECT * FROM watch_timers WHERE watch = ?", watch.name)
        sources = {schedule_of(watch), *sources_of(watch, self._queue.settings)}
        slot = next((row["due"] for row in timers if row["source"] == schedule_of(watch)), None)
        last = self._queue.where("watch = ? ORDER BY id DESC LIMIT 1", watch.name)
        return watch.model_dump(mode="json") | {
            "feeds": [feed_name(url) for url in watch.feeds],
            "alerts_withheld": bool(self._queue.settings.notify)
            and watch.no_web
            and not watch.send_alerts,
            "configured": watch.name in self._configured,
            "next_run": _iso(slot or next_slot(watch, now)) if watch.cron else None,
            "last_task": last[0].to_dict() if last else None,
            "errors": [row["error"] for row in timers if row["error"] and row["source"] in sources],
        }

    def _stored_watch(self, name: str, verb: str) -> WatchSpec:
        if name in self._configured:
            raise UsageError(f"The watch {name!r} is in the `watches` setting. {verb} it there.")
        return self.get(name)

    def _due(self, now: float) -> list[tuple[WatchSpec, float | None]]:
        """With the slot that has come, or None for a schedule that is new to the store."""
        rows = self._database.rows("SELECT watch, source, due FROM watch_timers")
        slots = {(watch, source): due for watch, source, due in rows}
        found = [(w, slots.get((w.name, schedule_of(w)))) for w in self.all() if w.cron]
        return [(watch, slot) for watch, slot in found if slot is None or slot <= now]

    def _set_slot(self, watch: WatchSpec, now: float) -> None:
        self._database.rows(
            "REPLACE INTO watch_timers (watch, source, due) VALUES (?, ?, ?)",
            watch.name,
            schedule_of(watch),
            next_slot(watch, now),
        )

    def _add_once(self, trigger: Trigger, now: float) -> Task:
        waiting = self._queue.where(
            "status = 'waiting' AND watch = ? AND question = ? AND kind = ?",
            trigger.watch,
            trigger.question,
            trigger.kind,
        )
        return waiting[0] if waiting else self._queue.add(trigger, now)


def edited(watch: WatchSpec, changed: dict[str, Any]) -> WatchSpec:
    """A feed that is given by its host alone, as it is shown, stays as it is."""
    fields = watch.model_dump() | changed | {"name": watch.name}
    if isinstance(feeds := changed.get("feeds"), list | tuple):
        kept = ([url for url in watch.feeds if feed_name(url) == one] or [one] for one in feeds)
        fields["feeds"] = [url for urls in kept for url in urls]
    watch = _checked(fields, "change")
    return watch.model_copy(update={"feeds": tuple(dict.fromkeys(watch.feeds))})


def trigger_of(watch: WatchSpec, topic: str, kind: str, origin: Origin, reason: str) -> Trigger:
    return Trigger(
        kind=kind,
        origin=origin,
        question=topic,
        reason=reason,
        priority=watch.priority if kind == "schedule" else IMMEDIATE.priority(0.5),
        options=_options(watch),
        watch=watch.name,
    )


def note_trigger(watch: WatchSpec, company: str, origin: Origin, reason: str) -> Trigger:
    """Without the watch's documents, whose releases would be read in place of the new one."""
    trigger = trigger_of(watch, company, NOTE, origin, reason)
    return replace(trigger, options=Options(max_cost=watch.max_cost))


def sources_of(watch: WatchSpec, settings: Settings) -> list[str]:
    """Its feeds and its filers. A saved list is read anew, so a watch follows changes to it."""
    if not watch.filings:
        return list(watch.feeds)
    names = saved_names(settings)
    filers = (company for name in watch.filings for company in names.companies(name))
    return [*watch.feeds, *dict.fromkeys(filers)]


def feed_name(url: str) -> str:
    return urlsplit(url).hostname or ""


def _options(watch: WatchSpec) -> Options:
    return Options(**watch.model_dump(include=set(Options.__dataclass_fields__)))


def _checked(fields: dict[str, Any], verb: str) -> WatchSpec:
    try:
        watch = WatchSpec(**fields)
    except ValidationError as error:
        raise UsageError(f"Cannot {verb} the watch: {first_cause(error)}.") from None
    options = checked_options(_options(watch))
    return watch.model_copy(update={"docs": options.docs})


def first_cause(error: ValidationError) -> str:
    first = error.errors()[0]
    cause = first["msg"].removeprefix("Value error, ")
    return f"{first['loc'][0]}: {cause}" if first["loc"] else cause


def _iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
