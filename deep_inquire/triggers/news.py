"""New entries in watched feeds, and new SEC filings, as tasks."""

import asyncio
import hashlib
import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from deep_inquire.errors import DeepInquireError, ServiceError
from deep_inquire.net import HttpClient
from deep_inquire.net.formats.feeds import parse_feed
from deep_inquire.settings.watching import WatchSpec
from deep_inquire.text.safety import strip_controls
from deep_inquire.text.sites import host_of
from deep_inquire.text.words import terms
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.watches import feed_name, note_trigger, sources_of, trigger_of

_MOST_READ = 5  # new entries that one run starts from
_MOST_REMEMBERED = 2000
_FEED_BYTES = 10_000_000
_FILINGS_SPAN = timedelta(days=30)


@dataclass(frozen=True)
class Item:
    id: str
    url: str
    title: str
    summary: str = ""
    is_release: bool = False  # of earnings

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.id.encode(errors="replace")).hexdigest()[:16]


class News:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._settings = queue.settings
        self._database = queue.database
        self._http = HttpClient(queue.settings)

    def close(self) -> None:
        self._http.close()

    async def poll(self, watches: list[WatchSpec], now: float) -> list[str]:
        """Reads the sources that are due. Returns what went wrong."""
        try:
            sources = [sources_of(watch, self._settings) for watch in watches]
        except DeepInquireError as error:
            return [str(error)]
        due = [
            (watch, source)
            for watch, own in zip(watches, sources, strict=True)
            for source in own
            if self._take_turn(watch, source, now)
        ]
        errors = await asyncio.gather(*(self._poll(watch, source, now) for watch, source in due))
        return [error for error in errors if error]

    def _take_turn(self, watch: WatchSpec, source: str, now: float) -> bool:
        """Of several processes, one gets each turn."""
        early = "SELECT 1 FROM watch_timers WHERE watch = ? AND source = ? AND due > ?"
        return not self._database.rows(early, watch.name, source, now) and bool(
            self._database.rows(
                "INSERT INTO watch_timers (watch, source, due) VALUES (?1, ?2, ?3) "
                "ON CONFLICT DO UPDATE SET due = ?3 WHERE due <= ?4 RETURNING 1",
                watch.name,
                source,
                now + self._settings.poll_minutes * 60,
                now,
            )
        )

    async def _poll(self, watch: WatchSpec, source: str, now: float) -> str:
        is_feed = source in watch.feeds
        name = f"the feed at {feed_name(source)}" if is_feed else f"the SEC's filings for {source}"
        where = "WHERE watch = ? AND source = ?"
        try:
            if is_feed:
                items = await asyncio.to_thread(self._entries, source)
            else:
                items = await asyncio.to_thread(self._filings, source, now)
        except (DeepInquireError, ValueError) as error:
            cause = f"Cannot read {name}: {error}"
            self._database.rows(
                f"UPDATE watch_timers SET error = ? {where}", cause, watch.name, source
            )
            return cause
        with self._database.transaction() as connection:
            rows = self._database.rows(f"SELECT seen FROM watch_timers {where}", watch.name, source)
            # What is there at the first reading is no news.
            seen = json.loads(rows[0]["seen"]) if rows and rows[0]["seen"] else None
            if seen is not None:
                new = [item for item in items if item.digest not in seen]
                for topic in watch.topics:
                    self._alert(watch, topic, name, is_feed, new, now)
                if release := next((i for i in new if watch.note and i.is_release), None):
                    reason = f"New in {name}: “{release.title}”, with its earnings."
                    self._queue.add(note_trigger(watch, source, "filing", reason), now)
            kept = list(dict.fromkeys([*(item.digest for item in items), *(seen or ())]))
            connection.execute(
                f"UPDATE watch_timers SET error = '', seen = ? {where}",
                (json.dumps(kept[: len(items) + _MOST_REMEMBERED]), watch.name, source),
            )
        return ""

    def _alert(
        self, watch: WatchSpec, topic: str, name: str, is_feed: bool, new: list[Item], now: float
    ) -> None:
        words = set(terms(topic))
        new = [i for i in new if not is_feed or words & set(terms(f"{i.title} {i.summary}"))]
        if not new:
            return
        more = f" and {len(new) - 1} more" if len(new) > 1 else ""
        reason = f"New in {name}: “{strip_controls(new[0].title)[:200]}”{more}."
        trigger = trigger_of(watch, topic, "news_alert", "feed" if is_feed else "filing", reason)
        links = [item.url for item in new if host_of(item.url)]
        # News that the budget is holding back joins this task, or a busy feed would pile up.
        held = "status = 'waiting' AND kind = 'news_alert' AND run_id = ''"
        for task in self._queue.where(f"{held} AND watch = ? AND question = ?", watch.name, topic):
            links += [url for url in task.options.urls if url not in watch.urls]
            self._database.rows("DELETE FROM tasks WHERE id = ?", task.id)
        urls = () if watch.no_web else tuple(dict.fromkeys((*watch.urls, *links[:_MOST_READ])))
        self._queue.add(replace(trigger, options=replace(trigger.options, urls=urls)), now)

    def _entries(self, url: str) -> list[Item]:
        reply = self._http.request("GET", url, max_bytes=_FEED_BYTES)
        if reply.status != 200:
            raise ServiceError(f"it answered HTTP {reply.status}")
        entries = parse_feed(reply.body, reply.url).entries
        return [Item(entry.id, entry.url, entry.title, entry.summary) for entry in entries]

    def _filings(self, name: str, now: float) -> list[Item]:
        from deep_inquire.facts.companies.directory import Directory
        from deep_inquire.finance.providers.chain import Chain
        from deep_inquire.finance.providers.sec.edgar import Edgar

        edgar, today = Edgar(self._settings, self._http), datetime.fromtimestamp(now, UTC).date()

        def read(_: object) -> list[Item]:
            company = Directory(edgar.companies()).resolve(name)
            # It looks ahead too: a filing made late in the day is dated the next business day.
            found = edgar.filings(company, today - _FILINGS_SPAN, today + _FILINGS_SPAN, max_age=0)
            return [
                Item(
                    f.url,
                    f.url,
                    f"{company.name} {f.form}, filed {f.filed}",
                    is_release=f.is_earnings_release,
                )
                for f in found
            ]

        chain = Chain([edgar])
        if (items := chain.first(read)) is None:
            raise ServiceError(chain.problems[0].message if chain.problems else "there are none")
        return items
