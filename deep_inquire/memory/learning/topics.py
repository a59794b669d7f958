"""Which topic a question belongs to, and which topics are related."""

from sqlite3 import Connection

from deep_inquire.memory.learning.entities import name_key
from deep_inquire.memory.lesson import Lesson
from deep_inquire.memory.sql import LITERALS, indexed, insert, matching, stamp
from deep_inquire.text.names import names
from deep_inquire.text.words import terms

_SAME_TOPIC = 0.6  # the share of two questions' terms that they have in common
_COMPARED = 20
_MOST_LINKS = 5
_LONGEST_NAME = 300


def topic_for(connection: Connection, lesson: Lesson) -> int:
    """The topic that the lesson merges into, which is made if there is none."""
    at, name = stamp(lesson.at), topic_name(lesson.question)
    topic = _followed(connection, lesson) or _nearest(connection, name, private=lesson.private)
    if topic is None:
        words = indexed(name)
        return insert(
            connection, "topics", name=name, terms=words, private=lesson.private, updated=at
        )
    connection.execute("UPDATE topics SET updated = max(updated, ?) WHERE id = ?", (at, topic))
    return topic


def topic_name(question: str) -> str:
    return " ".join(question.split())[:_LONGEST_NAME]


def rename_topic(connection: Connection, topic: int, old: str, new: str) -> None:
    """If `old` is its name. No trigger follows a change, so the index is told here."""
    sql = "SELECT terms FROM topics WHERE id = ? AND name = ?"
    if row := connection.execute(sql, (topic, old)).fetchone():
        words = indexed(new)
        sql = "INSERT INTO topic_index (topic_index, rowid, terms) VALUES ('delete', ?, ?)"
        connection.execute(sql, (topic, row[0]))
        connection.execute("INSERT INTO topic_index (rowid, terms) VALUES (?, ?)", (topic, words))
        sql = "UPDATE topics SET name = ?, terms = ? WHERE id = ?"
        connection.execute(sql, (new, words, topic))


def link_topics(connection: Connection, topic: int) -> None:
    """Links it, both ways, to the topics with which it shares the most entities."""
    others = connection.execute(
        f"""SELECT topic FROM mentions WHERE topic != ?1 AND entity IN (
            SELECT entity FROM mentions JOIN entities ON id = entity
            WHERE topic = ?1 AND kind NOT IN {LITERALS})
        GROUP BY topic ORDER BY count(DISTINCT entity) DESC, topic DESC LIMIT ?2""",
        (topic, _MOST_LINKS),
    ).fetchall()
    for (other,) in others:
        insert(connection, "topic_links", topic=topic, other=other)
        insert(connection, "topic_links", topic=other, other=topic)


def _followed(connection: Connection, lesson: Lesson) -> int | None:
    """A follow-up such as "and in 2023?" names nothing of its own."""
    row = connection.execute(
        "SELECT id FROM topics JOIN lessons ON topic = id WHERE run_id = ? AND private = ?",
        (lesson.follows, lesson.private),
    ).fetchone()
    return int(row[0]) if row and not names(lesson.question) else None


def _nearest(connection: Connection, question: str, *, private: bool) -> int | None:
    words, named = _meaning(connection, question, private=private)
    rows = connection.execute(
        """SELECT id, name FROM topic_index JOIN topics ON id = topic_index.rowid
        WHERE topic_index MATCH ? AND private = ? ORDER BY rank LIMIT ?""",
        (matching([*terms(question), *words], "OR"), private, _COMPARED),
    )
    best, most = None, 0.0
    for row in rows.fetchall():
        theirs, they_name = _meaning(connection, row["name"], private=private)
        shared = len(words & theirs) / max(1, len(words | theirs))
        if named <= theirs and they_name <= words and shared >= _SAME_TOPIC and shared > most:
            best, most = int(row["id"]), shared
    return best


def _meaning(connection: Connection, question: str, *, private: bool) -> tuple[set[str], set[str]]:
    """Its terms, with aliases spelled out and years left out, and those that are names."""
    named: set[str] = set()
    for name in names(question):
        row = connection.execute(
            """SELECT entities.name FROM aliases JOIN entities ON id = entity
            WHERE key = ? AND private = ?""",
            (name_key(name), private),
        ).fetchone()
        full = name_key(row[0] if row else name)
        question = question.replace(name, full)
        named.update(terms(full))
    years = {term for term in terms(question) if term.isdigit() and len(term) == 4}
    return set(terms(question)) - years, named - years
