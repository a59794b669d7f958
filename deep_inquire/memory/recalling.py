"""When memory may stand in for a web search, and with what."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from sqlite3 import Row

from deep_inquire.facts.companies.directory import name_key
from deep_inquire.facts.request.reading import read_request
from deep_inquire.memory.contacts import has_contact
from deep_inquire.memory.cues import cue, first_cued
from deep_inquire.memory.lesson import Lookup
from deep_inquire.memory.sql import matching, stamp
from deep_inquire.processor.ranking.sites import Sites
from deep_inquire.settings import Settings
from deep_inquire.store.database import Database
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from deep_inquire.text.words import terms
from deep_inquire.types.codec import from_plain
from deep_inquire.types.evidence import Evidence, Passage, Query, Source
from deep_inquire.types.runs import Depth

_DEPTHS = {"surface": 1, "shallow": 2, "medium": 3, "adaptive": 3, "deep": 4, "exhaustive": 5}
_LEAST_TERMS = 3  # fewer name a subject, which no handful of sentences covers
_LEAST_SOURCES = 3
_CONSIDERED = 60
_PASSAGES = """
    SELECT passages.record, sources.record AS source, stale, read, position, run_id
    FROM lookups JOIN lookup_passages ON lookup = lookups.id JOIN passages ON passages.id = passage
    JOIN sources USING (url)
"""


def lookup_of(query: Query, depth: Depth, settings: Settings) -> Lookup:
    question = query.question.casefold()
    words = {*terms(question), *cue("pivot").findall(question), *re.findall(r"[+#]+", question)}
    limits = (query.vertical, replace(query.filter, reliability={}), settings.allow_nets)
    return Lookup(
        signature="" if has_contact(query.question) else " ".join((*sorted(words), *_sums(query))),
        scope=repr(limits),
        # The user's documents take part of a search's room for passages.
        breadth=2 * _DEPTHS[depth] - bool(query.documents),
    )


def _sums(query: Query) -> list[str]:
    """What the same words can ask in another order: debt over equity, or whose figure is whose."""
    request = query.request or read_request(query.question, date.today())
    asked = [one for one in request.asked if not one.tentative]
    if len(asked) < 2 and not any(one.formula or one.excluding for one in asked):
        return []
    return sorted(
        ":".join(
            (
                *sorted(map(name_key, one.entities)),
                one.formula.replace(" ", ""),
                *(f"{t.metric}/{'/'.join(terms(t.words))}" for t in (*one.terms, *one.excluding)),
                *map(str, one.when.points),
            )
        )
        for one in asked
    )


def shelf_life(questions: str, settings: Settings) -> timedelta:
    """How old knowledge may be and still answer."""
    days = {"fleeting": 0, "recent": 1}.get(first_cued(questions, "fleeting", "recent"))
    most = settings.memory_fresh_days
    return timedelta(days=most if days is None else min(days, most))


def find_evidence(
    database: Database, settings: Settings, query: Query, wanted: Lookup, since: datetime
) -> tuple[Evidence, str, set[str]] | None:
    """Passages that cover the query, the day on which the oldest was read, and by which runs."""
    terms_of_use = (wanted.scope, wanted.breadth, stamp(since), query.run_id)
    rows = _same_search(database, wanted.signature, terms_of_use) or _same_subject(
        database, query, terms_of_use
    )
    sites = Sites(settings.home)
    passages: list[Passage] = []
    sources: dict[str, Source] = {}
    room = query.token_budget
    for row in rows:
        passage = _passage(row)
        if sites.has_role(passage.url, "unsafe"):
            return None
        if (size := count_tokens(passage.text)) <= room or not passages:
            room -= size
            passages.append(replace(passage, key="", score=10 / (10 + len(passages))))
            source = from_plain(Source, json.loads(row["source"]))
            snippet = " ".join(passage.text.split())[:300]
            sources.setdefault(source.url, replace(source, snippet=snippet))
    if not passages:
        return None
    found = Evidence(query=query, sources=tuple(sources.values()), passages=tuple(passages))
    return found, min(row["read"] for row in rows)[:10], {row["run_id"] for row in rows}


_USABLE = "scope = ? AND breadth >= ? AND at > ? AND run_id != ?"


def _same_search(database: Database, signature: str, terms_of_use: Sequence[object]) -> list[Row]:
    """All that the newest such search found, unless any of it has since gone stale."""
    rows = database.rows(
        f"""{_PASSAGES} WHERE lookups.id = (
            SELECT id FROM lookups WHERE signature = ? AND signature != '' AND {_USABLE}
            ORDER BY at DESC LIMIT 1)
        ORDER BY position""",
        signature,
        *terms_of_use,
    )
    return [] if any(row["stale"] for row in rows) else rows


def _same_subject(database: Database, query: Query, terms_of_use: Sequence[object]) -> list[Row]:
    """What other searches found, if enough sources each hold the whole query in one sentence."""
    wanted = set(terms(query.question))
    if len(wanted) < _LEAST_TERMS or cue("pivot").search(query.question) or _sums(query):
        return []
    rows = database.rows(
        f"""{_PASSAGES} WHERE NOT stale AND {_USABLE}
        AND passages.id IN (SELECT rowid FROM passage_index WHERE passage_index MATCH ?)
        GROUP BY passages.id ORDER BY position, read DESC LIMIT {_CONSIDERED}""",
        *terms_of_use,
        matching(wanted, "AND"),
    )
    covering = [
        row
        for row in rows
        if any(wanted <= set(terms(one)) for one in split_sentences(_passage(row).text))
    ]
    enough = max(_LEAST_SOURCES, query.max_sources or 0)
    return covering if len({_passage(row).url for row in covering}) >= enough else []


def _passage(row: Row) -> Passage:
    return from_plain(Passage, json.loads(row["record"]))
