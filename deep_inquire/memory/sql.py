"""How times and words are written in memory's tables."""

from collections.abc import Iterable
from datetime import UTC, datetime
from sqlite3 import Connection

from deep_inquire.text.words import terms

LITERALS = "('date', 'amount')"  # kinds of entity that say nothing of what a topic is about
LISTED = "(SELECT value FROM json_each(?))"  # the items of a JSON array
_MOST_TERMS = 32


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def indexed(text: str) -> str:
    return " ".join(terms(text))


def matching(words: Iterable[str], joiner: str) -> str:
    """A full-text query for all (`AND`) or any (`OR`) of some terms. With none it finds nothing."""
    distinct = list(dict.fromkeys(words))[:_MOST_TERMS]
    return f" {joiner} ".join(f'"{word}"' for word in distinct) or '""'


def insert(connection: Connection, table: str, /, **row: object) -> int:
    """Adds a row unless its key is taken, and gives the id of a new one."""
    marks = ", ".join("?" * len(row))
    sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks}) ON CONFLICT DO NOTHING"
    return connection.execute(sql, tuple(row.values())).lastrowid or 0
