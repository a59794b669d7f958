"""Whether each cited source is still there, and still says what was learned from it."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from sqlite3 import Connection, Row
from typing import Literal

from deep_inquire.errors import UsageError
from deep_inquire.memory.contacts import REMOVED
from deep_inquire.memory.files.document import NEUTRAL_RELIABILITY
from deep_inquire.memory.lesson import is_own
from deep_inquire.memory.memory import Memory
from deep_inquire.memory.sql import stamp
from deep_inquire.net import HttpClient, HttpError
from deep_inquire.net.cache import DiskCache
from deep_inquire.processor.documents.scan import read_file
from deep_inquire.processor.extract import Document, Unreadable, extract
from deep_inquire.processor.passages import split_passages
from deep_inquire.processor.processes import Stopped
from deep_inquire.processor.ranking.urls import plain_host
from deep_inquire.processor.web.fetcher import PageGone, Visit
from deep_inquire.processor.web.reader import PageReader
from deep_inquire.text.paths import path_of
from deep_inquire.verify.gate.quotations import contains, normalised

Outcome = Literal["confirmed", "changed", "gone", "unreachable"]

_RELIABILITY_STEPS = {"confirmed": 0.05, "changed": -0.1, "gone": -0.1}
_AT_ONCE = 4


@dataclass(frozen=True)
class Check:
    url: str
    outcome: Outcome
    detail: str = ""
    lost: tuple[int, ...] = ()  # the facts that it no longer bears out
    kept: tuple[int, ...] = ()


def verify(memory: Memory, topic: int | None, limit: int) -> list[Check]:
    """Checks the sources that have waited longest, and records what it finds."""
    cited = defaultdict(list)
    with memory.reading() as database:
        for fact in database.rows(
            """SELECT facts.id, facts.url, quote, text,
                json_extract(passages.record, '$.origin') AS origin
            FROM facts JOIN sources USING (url) JOIN passages ON passages.id = passage
            WHERE superseded IS NULL AND (?1 IS NULL OR topic = ?1) ORDER BY checked, facts.id""",
            topic,
        ):
            cited[fact["url"]].append(fact)
    checks = asyncio.run(_check_all(memory, dict(list(cited.items())[:limit])))
    with memory.writing() as database, database.transaction() as connection:
        for check in checks:
            _record(connection, check, stamp(datetime.now(UTC)))
    return checks


async def _check_all(memory: Memory, cited: dict[str, list[Row]]) -> list[Check]:
    http = HttpClient(memory.settings)
    http.cache = DiskCache(memory.folder / "no-cache", max_bytes=0)  # only the source will do
    reader, turns = PageReader(memory.settings, http), asyncio.Semaphore(_AT_ONCE)

    async def check(url: str, facts: list[Row]) -> Check:
        try:
            async with turns:
                document = await _read(reader, url)
        except (PageGone, FileNotFoundError) as error:
            return Check(url, "gone", str(error), lost=tuple(fact["id"] for fact in facts))
        except (HttpError, Stopped, Unreadable, UsageError) as error:
            # From here, a dead site looks like a dead network, and a refusal says nothing.
            return Check(url, "unreachable", str(error))
        return _compare(url, document, facts)

    try:
        return await asyncio.gather(*(check(url, facts) for url, facts in cited.items()))
    finally:
        http.close()


async def _read(reader: PageReader, url: str) -> Document:
    if is_own(url):
        if not (path := path_of(url)).exists():
            raise FileNotFoundError("the file is no longer there")
        return await asyncio.to_thread(lambda: extract(read_file(str(path))[0], url=url))
    visit = Visit(permits=lambda hop: not reader.sites.has_role(hop, "unsafe"))
    return (await reader.understand(await reader.fetcher.fetch(url, visit))).document


def _compare(url: str, document: Document, facts: list[Row]) -> Check:
    text = normalised(" ".join(passage.text for passage in split_passages(document, "web")))

    def is_said(fact: Row) -> bool:
        return contains(text, fact["quote"].replace(REMOVED, "…"))

    kept = [fact for fact in facts if is_said(fact)]
    # A search engine's snippet need never have been on the page in those words.
    lost = [fact for fact in facts if fact not in kept and fact["origin"] != "snippet"]
    if not (kept or lost):
        return Check(url, "unreachable", "only a search snippet was cited, which the page lacks")
    return Check(
        url,
        "changed" if lost else "confirmed",
        f"it no longer says: {lost[0]['quote']}" if lost else "",
        lost=tuple(fact["id"] for fact in lost),
        kept=tuple(fact["id"] for fact in kept),
    )


def _record(connection: Connection, check: Check, now: str) -> None:
    connection.execute(
        "UPDATE sources SET checked = ?, outcome = ? WHERE url = ?", (now, check.outcome, check.url)
    )
    connection.executemany("UPDATE facts SET doubted = 1 WHERE id = ?", zip(check.lost))
    connection.executemany(
        "UPDATE facts SET doubted = 0, seen = ? WHERE id = ?", [(now, one) for one in check.kept]
    )
    if check.lost:
        connection.execute("UPDATE passages SET stale = 1 WHERE url = ?", (check.url,))
    if check.outcome in _RELIABILITY_STEPS and not is_own(check.url):
        connection.execute(
            """INSERT INTO sites VALUES (?1, round(?2 + ?3, 2))
            ON CONFLICT DO UPDATE SET reliability = max(0, min(1, round(reliability + ?3, 2)))""",
            (plain_host(check.url), NEUTRAL_RELIABILITY, _RELIABILITY_STEPS[check.outcome]),
        )
