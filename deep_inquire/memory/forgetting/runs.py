"""Which stored runs and queued tasks hold a thing, or were built on a run that does."""

import json
from collections.abc import Collection, Iterable, Iterator
from sqlite3 import Connection

from deep_inquire.memory.forgetting.matching import Marks, in_json
from deep_inquire.memory.learning.topics import topic_name
from deep_inquire.memory.sql import LISTED
from deep_inquire.types.codec import from_plain
from deep_inquire.types.runs import RunRequest

Requests = dict[str, RunRequest]

# A file that was only in a folder that the run was given has left nothing in it but its name.
_HELD = "iif(instr(fullkey, '.documents['), says(atom), holds(atom))"
_HOLDING = f"""
    SELECT id FROM runs WHERE {in_json("request")}
    OR EXISTS (SELECT 1 FROM events WHERE run_id = runs.id AND {in_json("data")})
    OR EXISTS (SELECT 1 FROM journal
        WHERE run_id = runs.id AND ({in_json("input", _HELD)} OR {in_json("output", _HELD)}))
"""
_URLS = """
    SELECT url FROM sources UNION SELECT atom FROM events, json_tree(data)
    WHERE kind = 'REPORT_DATA' AND key = 'url' AND type = 'text'
"""


def stored_requests(connection: Connection) -> Requests:
    """Oldest first."""
    rows = connection.execute("SELECT id, request FROM runs ORDER BY number")
    return {run: from_plain(RunRequest, json.loads(request)) for run, request in rows}


def known_urls(connection: Connection) -> list[str]:
    return [row[0] for row in connection.execute(_URLS)]


def runs_holding(connection: Connection, marks: Marks) -> set[str]:
    marks.lend_to(connection)
    return {row[0] for row in connection.execute(_HOLDING)}


def runs_of_topic(connection: Connection, requests: Requests, name: str, private: bool) -> set[str]:
    """With those of its question that taught nothing, such as one that failed."""
    lessons = connection.execute(
        "SELECT run_id, name = ? AND private = ? FROM lessons JOIN topics ON id = topic",
        (name, private),
    )
    is_its = dict(map(tuple, lessons))
    return {run for run, its in is_its.items() if its} | {
        run
        for run, request in requests.items()
        if run not in is_its
        and not request.conversation
        and topic_name(request.question).casefold() == name.casefold()
        and bool(request.options.no_web or request.options.docs) == private
    }


def with_followers(requests: Requests, runs: Iterable[str]) -> set[str]:
    """With their follow-ups, later turns of their chats, and grids that took their cells."""
    found = set(runs)
    threads = {_thread(requests[run]) for run in found if run in requests}
    for run, request in requests.items():
        earlier = {request.options.follow, request.job.earlier if request.job else ""}
        thread = _thread(request)
        # A chat names no run, and a follow-up's may have been deleted.
        continues = earlier.isdisjoint(requests) and any(
            thread[:length] in threads for length in range(1, len(thread))
        )
        if continues or earlier & found:
            found.add(run)
            threads.add(thread)
    return found


def tasks_about(
    connection: Connection, marks: Marks, topics: Collection[tuple[int, str]]
) -> Iterator[tuple[int, str]]:
    """With their runs. Memory's own suggestions quote it. A watch keeps those that it waits for."""
    sql = "SELECT * FROM tasks WHERE watch = '' OR status NOT IN ('waiting', 'running')"
    names = {name for _, name in topics}
    for task in connection.execute(sql).fetchall():
        said, cause = f"{task['question']}\n{task['reason']}", task["key"].split(":")[1:2]
        suggested = task["origin"] == "memory" and any(
            cause == [str(number)] or f"“{name}”" in said for number, name in topics
        )
        never_ran = not task["run_id"] and task["status"] in ("failed", "cancelled")
        if suggested or marks.are_in(said) or (never_ran and task["question"] in names):
            yield task["id"], task["run_id"]


def watches_about(
    connection: Connection,
    marks: Marks,
    runs: Collection[str],
    questions: Collection[str],
    configured: Collection[str],
) -> list[str]:
    marks.lend_to(connection)
    rows = connection.execute(
        f"""SELECT watch FROM tasks WHERE (run_id IN {LISTED} OR holds(question))
        AND (watch IN {LISTED} OR watch IN (SELECT name FROM watches))
        UNION SELECT name FROM watches
        WHERE {in_json("spec", f"holds(atom) OR atom IN {LISTED}")}""",
        [json.dumps([*names]) for names in (runs, configured, questions)],
    )
    return [row[0] for row in rows]


def _thread(request: RunRequest) -> tuple[str, ...]:
    asked = (turn.content.strip() for turn in request.conversation if turn.role == "user")
    return (*asked, request.question)
