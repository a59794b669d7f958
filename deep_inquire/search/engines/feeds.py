"""The RSS and Atom feeds that the user follows, searched on this machine."""

from concurrent.futures import Future

from deep_inquire.net import HttpError
from deep_inquire.net.formats.feeds import Entry, Feed, parse_feed
from deep_inquire.net.threads import start_thread
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, EngineError, Search
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Hit

_FRESH_FOR = 10 * 60


class Feeds(Engine):
    label = "Your feeds"
    needs = "feeds"
    always_asked = True
    per_second = 20
    burst = 20
    per_day = 100_000

    def search(self, search: Search) -> list[Hit]:
        readings = [start_thread(self._read_feed, search, url) for url in self.settings.feeds]
        feeds, failures = _outcomes(readings)
        wanted = set(terms(search.text))
        matches = [
            (len(shared), entry_hit(entry, kind="news", publisher=feed.title))
            for feed in feeds
            for entry in feed.entries
            if len(shared := wanted.intersection(terms(f"{entry.title} {entry.summary}")))
            >= max(1, min(2, len(wanted)))
        ]
        matches.sort(key=lambda match: -match[0])
        hits = [hit for _, hit in matches[:RESULTS_A_SEARCH]]
        if failures:
            raise EngineError(f"could not all be read: {'; '.join(failures)}", hits)
        return hits

    def _read_feed(self, search: Search, url: str) -> Feed:
        response = self.send(search, url, cache_for=_FRESH_FOR)
        if response.status != 200:
            raise HttpError(f"HTTP {response.status}")
        return parse_feed(response.body, response.url)


def _outcomes(readings: list[Future[Feed]]) -> tuple[list[Feed], list[str]]:
    feeds, failures = [], []
    for number, reading in enumerate(readings, 1):  # by number, as a feed's URL may hold a token
        try:
            feeds.append(reading.result())
        except (HttpError, ValueError) as error:
            failures.append(f"feed {number} ({error})")
    return feeds, failures


def entry_hit(entry: Entry, *, kind: str, publisher: str) -> Hit:
    return Hit(
        url=entry.url,
        title=entry.title,
        snippet=entry.summary,
        kind=kind,
        publisher=publisher,
        author=entry.author,
        published=entry.published.date() if entry.published else None,
    )
