"""Finished runs, made by hand."""

import secrets
import zlib
from datetime import UTC, datetime, timedelta

from deep_inquire.memory import browsing
from deep_inquire.memory.learning.extraction import extract
from deep_inquire.memory.lesson import Lesson
from deep_inquire.types.claims import Claim
from deep_inquire.types.evidence import Passage
from deep_inquire.types.runs import Report


def lesson(question, *sentences, url="https://a.example/page", published=None, days_ago=0, **more):
    """Each sentence is a passage of the page, and a supported claim of the report."""
    passages = [
        Passage(key=f"E{n}", text=text, url=url, title="Notes", published=published)
        for n, text in enumerate(sentences, 1)
    ]
    claims = [
        Claim(text=p.text, verdict="supported", method="quotation", evidence=(p.key,))
        for p in passages
    ]
    parts = {name: more.pop(name) for name in ("claims", "figures", "conflicts") if name in more}
    start = Lesson(
        **{"run_id": secrets.token_hex(6), "status": "complete"} | more,
        question=question,
        at=datetime.now(UTC) - timedelta(days=days_ago),
    )
    report = Report(
        id=start.run_id,
        question=question,
        markdown="",
        status=start.status,
        **{"evidence": passages, "claims": claims} | parts,
    )
    return extract(report, start)


def topic(memory, number=1):
    with memory.reading() as database:
        return browsing.show_topic(database, number)


def states(memory, number=1):
    return {fact["text"]: fact["state"] for fact in topic(memory, number)["facts"]}


def topic_names(memory):
    with memory.reading() as database:
        return sorted(one["name"] for one in browsing.list_topics(database, -1))


def files_holding(home, word):
    """In any case, and inside the caches' compressed entries too."""
    files = (path for path in home.rglob("*") if path.is_file())
    return [path.name for path in files if word.lower().encode() in _unpacked(path).lower()]


def _unpacked(path):
    data = path.read_bytes()
    try:
        return zlib.decompress(data)
    except zlib.error:
        return data
