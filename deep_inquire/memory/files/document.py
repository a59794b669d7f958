"""The text of MEMORY.md."""

import re
from collections import defaultdict
from collections.abc import Iterator
from sqlite3 import Row

from deep_inquire.memory.browsing import FACT_STATE
from deep_inquire.processor.ranking.urls import plain_host
from deep_inquire.store.database import Database

NEUTRAL_RELIABILITY = 0.5
_KEY_FACTS = 5
_MOST_RELATED = 8
_MOST_LOGGED = 500
_MARKUP = re.compile(r"[\\\[\]<`|]")
_UNSAFE_IN_URL = re.compile(r"[\s<>]")


def document_lines(database: Database) -> list[str]:
    titles = {
        row["id"]: _inert(row["name"]) + (" (private)" if row["private"] else "")
        for row in database.rows("SELECT id, name, private FROM topics ORDER BY updated DESC")
    }
    lessons = database.rows("SELECT * FROM lessons ORDER BY at DESC LIMIT ?", _MOST_LOGGED)
    sources = {row["url"]: row for row in database.rows(_SOURCES)}
    links = {url: _link(source) for url, source in sources.items()}
    sections = {
        "Knowledge base": _knowledge(database, titles, links),
        "Research history": (
            f"- {row['at'][:10]}, run `{row['run_id']}`, {row['status']}: {_inert(row['question'])}"
            for row in lessons
        ),
        "Source library": _library(database, sources, links),
        "Knowledge gaps": (
            f"- [[{titles[row['topic']]}]], {row['kind']}: {_inert(row['text'])}"
            for row in database.rows("SELECT * FROM gaps")
        ),
        "Confidence map": _confidence(database, titles),
        "Update log": (
            f"- {row['at'][:16].replace('T', ' ')} UTC, [[{titles[row['topic']]}]]: "
            f"{row['added']} added, {row['superseded']} superseded"
            for row in lessons
        ),
    }
    lines = ["# Memory", "", "Deep Inquire keeps this file current. Lines that you add stay.", ""]
    for heading, section in sections.items():
        lines += [f"## {heading}", "", *(list(section) or ["Nothing yet."])]
        lines += [""] * bool(lines[-1])
    return lines


_SOURCES = "SELECT url, title, own, checked, outcome FROM sources ORDER BY url"


def _knowledge(database: Database, titles: dict[int, str], links: dict[str, str]) -> Iterator[str]:
    facts, related = defaultdict(list), defaultdict(list)
    for row in database.rows(
        f"""SELECT topic, url, {FACT_STATE} AS state, text, kind, confidence,
            substr(coalesce(published, seen), 1, 10), substr(superseded, 1, 10)
        FROM facts ORDER BY seen DESC, id"""
    ):
        facts[row[0]].append(row)
    for topic, other in database.rows("SELECT * FROM topic_links ORDER BY topic, other DESC"):
        related[topic].append(f"[[{titles[other]}]]")
    for topic, title in titles.items():
        numbers: dict[str, int] = {}
        current, history = [], []
        for _, url, state, text, kind, confidence, day, superseded in facts[topic]:
            number = numbers.setdefault(url, len(numbers) + 1)
            line = f"{_inert(text)} ({kind}, {confidence} confidence, {day}, source {number})"
            if state == "current":
                current.append(line)
            elif superseded:
                history.append(f"Superseded on {superseded}: {line}")
            else:
                history.append(f"No longer at its source: {line}")
        yield from (f"### {title}", "")
        yield from (f"**Summary.** {current[0] if current else 'Nothing is established.'}", "")
        parts = {
            "Key facts": [f"- {line}" for line in current[1 : _KEY_FACTS + 1]],
            "Detail": [f"- {line}" for line in (*current[_KEY_FACTS + 1 :], *history)],
            "Sources": [f"{number}. {links[url]}" for url, number in numbers.items()],
            "Related topics": [f"- {link}" for link in related[topic][:_MOST_RELATED]],
        }
        for name, lines in parts.items():
            if lines:
                yield from (f"**{name}**", "", *lines, "")


def _library(database: Database, sources: dict[str, Row], links: dict[str, str]) -> Iterator[str]:
    reliability = dict(map(tuple, database.rows("SELECT * FROM sites")))
    for url, source in sources.items():
        line = f"- {links[url]}"
        if source["checked"]:
            line += f": {source['outcome']} on {source['checked'][:10]}"
            if not source["own"]:
                line += (
                    f", site reliability {reliability.get(plain_host(url), NEUTRAL_RELIABILITY):g}"
                )
        yield line


def _confidence(database: Database, titles: dict[int, str]) -> Iterator[str]:
    for topic, high, medium, low in database.rows(
        """SELECT topic, sum(confidence = 'high'), sum(confidence = 'medium'),
            sum(confidence = 'low')
        FROM facts WHERE superseded IS NULL AND NOT doubted GROUP BY topic"""
    ):
        yield f"- [[{titles[topic]}]]: {high} high, {medium} medium, {low} low"


def _link(source: Row) -> str:
    url = _UNSAFE_IN_URL.sub(lambda found: f"%{ord(found[0]):02X}", source["url"])
    mark = " (your document)" if source["own"] else ""
    return f"[{_inert(source['title'] or url)}](<{url}>){mark}"


def _inert(text: str) -> str:
    """Outside text as one line that makes no link, image or tag."""
    return _MARKUP.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))
