"""What a watch's sources said when they were last read.

A reading is an entry in the journal of the run that made it, and goes when that run does. But
when a run is deleted to forget something else, the reading waits among its watch's timers.
"""

import json
from collections.abc import Callable, Collection
from hashlib import sha256
from sqlite3 import Connection

from deep_inquire.store.database import Database
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.readings import Reading

# A task whose findings reached the user. One that could not read a source still counts them.
REPORTED = "(status = 'done' OR changes IS NOT NULL)"
_PREFIX = "reading "
_EARLIER = f"""
    SELECT run_id, started, id FROM tasks WHERE {REPORTED} AND run_id NOT IN ('', ?1)
    AND (watch, question) = (SELECT watch, question FROM tasks WHERE run_id = ?1)
    AND (started, id) < (SELECT started, id FROM tasks WHERE run_id = ?1)
"""
_KEPT = f"""
    SELECT number, name FROM ({_EARLIER}) JOIN journal USING (run_id)
    WHERE name GLOB '{_PREFIX}*' ORDER BY started, id
"""
_OF_RUNS = f"""
    SELECT watch, question, name, input, output FROM tasks JOIN journal USING (run_id)
    WHERE run_id IN (SELECT value FROM json_each(?)) AND watch != '' AND {REPORTED}
    AND name GLOB '{_PREFIX}*' ORDER BY started, id
"""
_SPARED = "SELECT source, seen FROM watch_timers WHERE watch = ? AND source GLOB ? || '*'"
_OUTPUT = "SELECT output FROM journal WHERE number = ?"


def entry_of(source: str, address: str, reading: Reading) -> Entry:
    """`source` is the same for all addresses of one page, and `address` is the one asked for."""
    return Entry(f"{_PREFIX}{source}", address, to_plain(reading))


def spare_readings(
    connection: Connection, runs: Collection[str], is_forgotten: Callable[[str], bool]
) -> None:
    """Call it before the runs are deleted. It also removes forgotten ones that it spared."""
    for watch, question, name, address, reading in connection.execute(
        _OF_RUNS, (json.dumps([*runs]),)
    ).fetchall():
        connection.execute(
            "REPLACE INTO watch_timers (watch, source, due, seen) VALUES (?, ?, 0, ?)",
            (watch, _spared_as(question) + name.removeprefix(_PREFIX), f"[{address}, {reading}]"),
        )
    sql = "DELETE FROM watch_timers WHERE watch = ? AND source = ?"
    connection.executemany(sql, spared_holding(connection, is_forgotten))


def spared_holding(connection: Connection, holds: Callable[[str], bool]) -> list[tuple[str, str]]:
    """The watch and the name of each spared reading with such a text."""
    texts = connection.execute(
        "SELECT watch, source, atom FROM watch_timers, json_tree(seen) "
        f"WHERE source GLOB '{_PREFIX}*' AND type = 'text'"
    )
    return list({(watch, name) for watch, name, text in texts if holds(text)})


class Readings:
    """Those of the runs that put one run's question before it, for the same watch."""

    def __init__(self, database: Database, run_id: str) -> None:
        self._database, self._run_id = database, run_id
        tasks = database.rows("SELECT watch, question FROM tasks WHERE run_id = ?", run_id)
        self.watch: str = tasks[0]["watch"] if tasks else ""
        self._question: str = tasks[0]["question"] if tasks else ""

    def earlier_runs(self, limit: int) -> list[str]:
        """Newest first."""
        sql = f"{_EARLIER} ORDER BY started DESC, id DESC LIMIT ?2"
        return [row["run_id"] for row in self._database.rows(sql, self._run_id, limit)]

    def last(self, is_wanted: Callable[[str], bool]) -> dict[str, Reading]:
        """The newest reading of each wanted source. Older ones are deleted."""
        found, prefix = {}, _spared_as(self._question)
        with self._database.transaction() as connection:
            kept = connection.execute(_KEPT, (self._run_id,)).fetchall()
            newest = {name.removeprefix(_PREFIX): number for number, name in kept}
            stale = {number for number, _ in kept} - set(newest.values())
            connection.executemany("DELETE FROM journal WHERE number = ?", [(n,) for n in stale])
            for name, seen in connection.execute(_SPARED, (self.watch, prefix)).fetchall():
                if (source := name.removeprefix(prefix)) in newest:
                    sql = "DELETE FROM watch_timers WHERE watch = ? AND source = ?"
                    connection.execute(sql, (self.watch, name))
                elif is_wanted(source):
                    found[source] = json.loads(seen)[1]
            for source in filter(is_wanted, newest):
                [stored] = connection.execute(_OUTPUT, (newest[source],)).fetchone()
                found[source] = json.loads(stored)
        return {source: from_plain(Reading, plain) for source, plain in found.items()}


def _spared_as(question: str) -> str:
    return f"{_PREFIX}{sha256(question.encode(errors='replace')).hexdigest()[:12]} "
