"""Takes things out of memory's tables, inside the caller's transaction. Twice is as once."""

import json
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Self

from deep_inquire.memory.forgetting.intent import Intent
from deep_inquire.memory.forgetting.matching import Marks, in_json
from deep_inquire.memory.learning.merge import merge_again
from deep_inquire.memory.learning.topics import rename_topic, topic_name
from deep_inquire.memory.sql import LISTED
from deep_inquire.processor.ranking.urls import plain_host

_UNUSED = (
    """DELETE FROM passages WHERE NOT EXISTS (SELECT 1 FROM facts WHERE passage = passages.id)
    AND NOT EXISTS (SELECT 1 FROM lookup_passages WHERE passage = passages.id)""",
    """DELETE FROM sources WHERE NOT EXISTS (SELECT 1 FROM facts WHERE url = sources.url)
    AND NOT EXISTS (SELECT 1 FROM passages WHERE url = sources.url)""",
    "DELETE FROM entities WHERE NOT EXISTS (SELECT 1 FROM mentions WHERE entity = entities.id)",
)


@dataclass(frozen=True)
class Contents:
    """What memory holds, or what it has lost."""

    numbers: set[tuple[int]]  # of the topics
    topics: set[tuple[int, str]]  # one that is renamed has lost its name alone
    facts: set[tuple[int, str]]  # with their topics
    sources: set[tuple[str, str]]  # with their titles
    passages: set[tuple[str, str]]
    questions: set[tuple[str, str]]  # with their runs
    gaps: set[tuple[int, str]]
    mentions: set[tuple[int, int]]

    @classmethod
    def of(cls, connection: Connection) -> Self:
        columns = (
            "id FROM topics",
            "id, name FROM topics",
            "topic, text FROM facts",
            "url, title FROM sources",
            "url, digest FROM passages",
            "run_id, question FROM lessons",
            "topic, text FROM gaps",
            "fact, entity FROM mentions",
        )
        return cls(*(set(map(tuple, connection.execute(f"SELECT {one}"))) for one in columns))

    def __sub__(self, other: Self) -> Self:
        return type(self)(*(held - vars(other)[name] for name, held in vars(self).items()))

    def __bool__(self) -> bool:
        return any(vars(self).values())


def erase(connection: Connection, intent: Intent) -> Contents:
    """Gives what has gone."""
    before = Contents.of(connection)
    connection.executemany("DELETE FROM topics WHERE name = ? AND private = ?", intent.topics)
    _unlearn(connection, intent)
    if marks := Marks(intent.phrases, intent.addresses):
        _erase_marked(connection, marks, intent)
    _sweep(connection)
    _erase_traces(connection, before - Contents.of(connection), intent)
    _sweep(connection)
    return before - Contents.of(connection)


def erase_old_lookups(connection: Connection, before: str) -> None:
    """With them go the passages that no fact cites."""
    connection.execute("DELETE FROM lookups WHERE at < ?", (before,))
    _sweep(connection)


def _unlearn(connection: Connection, intent: Intent) -> None:
    runs = [json.dumps(intent.unlearned)]
    lessons = connection.execute(
        f"SELECT topic, question FROM lessons WHERE run_id IN {LISTED}", runs
    ).fetchall()
    for table in ("facts", "gaps", "lessons"):
        connection.execute(f"DELETE FROM {table} WHERE run_id IN {LISTED}", runs)
    for lesson in intent.shared:
        merge_again(connection, lesson)
    for topic, question in lessons:
        sql = "SELECT question FROM lessons WHERE topic = ? ORDER BY at"
        if first := connection.execute(sql, (topic,)).fetchone():
            rename_topic(connection, topic, topic_name(question), topic_name(first[0]))
        else:
            connection.execute("DELETE FROM topics WHERE id = ?", (topic,))


def _erase_marked(connection: Connection, marks: Marks, intent: Intent) -> None:
    marks.lend_to(connection)
    # A page that only links to a forgotten source stays.
    is_marked = f"is_forgotten(url) OR {in_json('record', 'says(atom)')}"
    for table, condition in {
        # A search that has lost some of its passages can no longer stand in for a new one.
        "lookups": f"""has_terms(signature) OR holds(scope) OR id IN (
            SELECT lookup FROM lookup_passages
            WHERE passage IN (SELECT id FROM passages WHERE {is_marked}))""",
        "topics": "holds(name)",
        "lessons": "holds(question)",
        "sources": is_marked,
        "passages": is_marked,
        "facts": "holds(text) OR holds(quote)",
        "relations": "holds(predicate)",
        "entities": "id IN (SELECT entity FROM aliases WHERE holds(name))",
        "gaps": "holds(text)",
        "sites": "holds(site)",
    }.items():
        connection.execute(f"DELETE FROM {table} WHERE {condition}")
    runs, statements = json.dumps(intent.related), json.dumps(intent.statements)
    connection.execute(
        f"DELETE FROM facts WHERE run_id IN {LISTED} AND text IN {LISTED}", (runs, statements)
    )
    connection.execute(f"DELETE FROM gaps WHERE run_id IN {LISTED}", (runs,))


def _erase_traces(connection: Connection, lost: Contents, intent: Intent) -> None:
    """What was only there because of what has gone."""
    kept = {row[0] for row in connection.execute("SELECT text FROM facts")}
    connection.executemany(
        "DELETE FROM gaps WHERE kind = 'contradiction' AND instr(text, ?)",
        zip({text for _, text in lost.facts} - kept),
    )
    hosts = {plain_host(row[0]) for row in connection.execute("SELECT url FROM sources")}
    unread = {plain_host(url) for url, _ in lost.sources} - hosts
    connection.executemany("DELETE FROM sites WHERE site = ?", zip(unread))
    for entity in {entity for _, entity in lost.mentions}:
        _keep_names_in_use(connection, entity)
    for topic in {topic for topic, _ in lost.facts}:
        connection.execute(
            f"""DELETE FROM topics WHERE id = ?
            AND NOT EXISTS (SELECT 1 FROM facts WHERE topic = topics.id)
            AND (SELECT min(run_id IN {LISTED}) FROM lessons WHERE topic = topics.id)""",
            (topic, json.dumps(intent.runs)),
        )
        connection.execute(
            """DELETE FROM topic_links WHERE (topic = ?1 OR other = ?1) AND NOT EXISTS (
                SELECT 1 FROM mentions one JOIN mentions two USING (entity)
                WHERE one.topic = topic_links.topic AND two.topic = other)""",
            (topic,),
        )


def _keep_names_in_use(connection: Connection, entity: int) -> None:
    """A figure's aliases are its provider's, and stand in no sentence."""
    connection.execute(
        """DELETE FROM aliases WHERE entity = ?1 AND NOT EXISTS (
            SELECT 1 FROM mentions JOIN facts ON facts.id = fact WHERE mentions.entity = ?1
            AND (passage IS NULL OR instr(lower(text), lower(aliases.name))))
        AND (SELECT count(*) FROM aliases WHERE entity = ?1) > 1""",
        (entity,),
    )
    connection.execute(
        """UPDATE entities SET name = coalesce(
            (SELECT name FROM aliases WHERE entity = ?1 ORDER BY length(name) DESC), name)
        WHERE id = ?1 AND name NOT IN (SELECT name FROM aliases WHERE entity = ?1)""",
        (entity,),
    )


def _sweep(connection: Connection) -> None:
    for statement in _UNUSED:
        connection.execute(statement)
