"""RSS and Atom feeds."""

import io
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urljoin

from deep_inquire.net.formats.fields import html_text, names, records, text


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str  # the feed's own, or else the link: it stays the same from one reading to the next
    url: str
    title: str
    summary: str
    author: str
    published: datetime | None
    doi: str = ""  # arXiv's: of the published form


@dataclass(frozen=True)
class Feed:
    title: str
    entries: tuple[Entry, ...]


def parse_feed(data: bytes, url: str = "") -> Feed:
    """The feed in `data`, with links made whole from `url`. Raises ValueError if it is none."""
    import feedparser

    # A stream, because feedparser would take bare bytes for the name of a file to open.
    parsed = feedparser.parse(io.BytesIO(data))
    if not parsed.get("version"):
        raise ValueError("it is not an RSS or Atom feed")
    entries = tuple(_entry(item, url) for item in parsed.entries)
    return Feed(html_text(parsed.feed.get("title")), entries)


def _entry(item: Any, feed_url: str) -> Entry:
    link = text(item.get("link"))
    link = link if "://" in link or not link else urljoin(feed_url, link)
    moment = item.get("published_parsed") or dict(item).get("updated_parsed")
    return Entry(
        id=text(item.get("id")) or link or html_text(item.get("title")),
        url=link,
        title=html_text(item.get("title")),
        summary=html_text(item.get("summary")),
        author=names(author.get("name") for author in records(item, "authors")),
        published=datetime(*moment[:6]).replace(tzinfo=UTC) if moment else None,
        doi=text(item.get("arxiv_doi")),
    )
