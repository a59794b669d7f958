"""Memory as the commands, the web page and the exports show it."""

import json
from sqlite3 import Row
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.memory.sql import LITERALS, matching
from deep_inquire.store.database import Database
from deep_inquire.text.words import terms

Json = dict[str, Any]

FACT_STATE = "iif(superseded IS NOT NULL, 'superseded', iif(doubted, 'doubted', 'current'))"
_FACTS = f"""
    SELECT facts.id, topic, text, kind, confidence, url, title, own, quote, published, run_id,
        substr(seen, 1, 10) AS seen, substr(superseded, 1, 10) AS superseded, {FACT_STATE} AS state
    FROM facts JOIN sources USING (url)
"""
_TOPICS = """
    SELECT id, name, private, substr(updated, 1, 10) AS updated,
        (SELECT count(*) FROM facts WHERE topic = topics.id AND superseded IS NULL) AS facts
    FROM topics
"""
_MOST_MATCHES = 2000  # ranked; of a commoner word's matches, the newest


def list_topics(database: Database, limit: int) -> list[Json]:
    """Newest first."""
    return _plain(database.rows(f"{_TOPICS} ORDER BY topics.updated DESC LIMIT ?", limit))


def search(database: Database, words: str, limit: int) -> Json:
    """Topics and facts that have all the words, or failing that any. Best first."""
    for joiner in ("AND", "OR"):
        wanted = matching(terms(words), joiner)
        topics = _ranked(database, "topic", _TOPICS, wanted, limit)
        facts = _ranked(database, "fact", _FACTS, wanted, limit)
        if topics or facts:
            break
    facts.sort(key=lambda fact: fact["state"] != "current")
    return {"topics": topics, "facts": facts}


def find_topic(database: Database, name: str) -> int:
    """By its number, or by words from its name."""
    if name.isdecimal():
        found = database.rows("SELECT id FROM topics WHERE CAST(id AS TEXT) = ?", name)
        topics = _plain(found)
    else:
        topics = _ranked(database, "topic", _TOPICS, matching(terms(name), "AND"), 6)
        topics = [one for one in topics if one["name"].casefold() == name.casefold()] or topics
    if not topics:
        raise UsageError(
            f"Nothing matches: there is no topic {name!r}. `deep-inquire memory show` lists them."
        )
    if len(topics) > 1:
        listed = "; ".join(f"{topic['id']} ({topic['name']})" for topic in topics)
        raise UsageError(f"Several topics match {name!r}. Give a number: {listed}")
    return int(topics[0]["id"])


def show_topic(database: Database, number: int) -> Json:
    def about(sql: str) -> list[Json]:
        return _plain(database.rows(sql, number))

    if not (topics := about(f"{_TOPICS} WHERE id = ?")):
        raise UsageError(f"There is no topic {number}.")
    return topics[0] | {
        "facts": about(f"{_FACTS} WHERE topic = ? ORDER BY facts.seen DESC, facts.id"),
        "related": about(f"{_TOPICS} WHERE id IN (SELECT other FROM topic_links WHERE topic = ?)"),
        "gaps": about("SELECT kind, text FROM gaps WHERE topic = ?"),
        "runs": about(
            """SELECT run_id, question, status, at, run_id IN (SELECT id FROM runs) AS stored
            FROM lessons WHERE topic = ? ORDER BY at"""
        ),
    }


def graph(database: Database, topic: int | None, most: int) -> Json:
    """The newest topics, or one and those related to it, with their most named entities."""
    topics = database.rows(
        """SELECT id, name FROM topics
        WHERE ?1 IS NULL OR id = ?1 OR id IN (SELECT other FROM topic_links WHERE topic = ?1)
        ORDER BY id IS ?1 DESC, updated DESC LIMIT ?2""",
        topic,
        max(1, most // 4),
    )
    shown = json.dumps([row["id"] for row in topics])
    entities = database.rows(
        f"""SELECT id, name, kind FROM entities JOIN mentions ON entity = id
        WHERE topic IN (SELECT value FROM json_each(?)) AND kind NOT IN {LITERALS}
        GROUP BY id ORDER BY max(topic IS ?) DESC, count(*) DESC, id LIMIT ?""",
        shown,
        topic,
        most - len(topics),
    )
    edges = database.rows(
        """WITH t AS (SELECT value FROM json_each(?1)), e AS (SELECT value FROM json_each(?2))
        SELECT DISTINCT 't' || topic AS source, 'names' AS label, 'e' || entity AS target
        FROM mentions WHERE topic IN t AND entity IN e
        UNION SELECT 't' || topic, 'related', 't' || other
        FROM topic_links WHERE topic IN t AND other IN t AND topic < other
        UNION SELECT 'e' || relations.subject, predicate, 'e' || object
        FROM relations JOIN facts ON id = fact
        WHERE relations.subject IN e AND object IN e AND superseded IS NULL""",
        shown,
        json.dumps([row["id"] for row in entities]),
    )
    nodes = [{"id": f"t{row['id']}", "name": row["name"], "kind": "topic"} for row in topics]
    nodes += [{**row, "id": f"e{row['id']}"} for row in _plain(entities)]
    return {"nodes": nodes, "edges": _plain(edges)}


def _ranked(database: Database, kind: str, select: str, wanted: str, limit: int) -> list[Json]:
    rows = database.rows(
        f"""{select} JOIN (
            SELECT * FROM (
                SELECT rowid AS hit, rank FROM {kind}_index WHERE {kind}_index MATCH ?
                ORDER BY rowid DESC LIMIT {_MOST_MATCHES})
            ORDER BY rank LIMIT ?
        ) ON hit = {kind}s.id ORDER BY rank""",
        wanted,
        limit,
    )
    return _plain(rows)


def _plain(rows: list[Row]) -> list[Json]:
    flags = ("own", "private", "stored")
    return [{k: bool(v) if k in flags else v for k, v in dict(row).items()} for row in rows]
