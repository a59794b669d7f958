"""The three files that mirror memory. SQLite makes the JSON, since Python would take seconds."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.memory.browsing import FACT_STATE
from deep_inquire.memory.files.document import document_lines
from deep_inquire.memory.files.notes import write_around_notes
from deep_inquire.store.database import Database
from deep_inquire.store.files import explained, write_private, write_whole

FILES = ("MEMORY.md", "knowledge_graph.json", "citations.json")
_DIGESTS_KEPT = 3000


def _flag(column: str) -> str:
    return f"'{column}', json(iif({column}, 'true', 'false'))"


def _list(source: str, columns: str, *more: str) -> str:
    pairs = ", ".join([*(f"'{column}', {column}" for column in columns.split()), *more])
    return f"SELECT json_group_array(json_object({pairs})) FROM {source}"


_GRAPH = {
    "topics": _list("topics", "id name updated", _flag("private")),
    "related": _list("topic_links WHERE topic < other", "topic other"),
    "entities": _list(
        "entities",
        "id name kind",
        "'aliases', (SELECT json_group_array(name) FROM aliases WHERE entity = id)",
    ),
    "facts": _list(
        "facts",
        "id topic kind text confidence url published seen superseded run_id",
        f"'state', {FACT_STATE}",
        "'entities', (SELECT json_group_array(entity) FROM mentions WHERE fact = id)",
    ),
    "relations": _list("relations", "subject predicate object fact"),
}
_CITATIONS = {
    "sources": _list("sources", "url title checked outcome", _flag("own")),
    "citations": _list(
        "facts",
        "url quote",
        "'fact', id",
        "'page', (SELECT json_extract(record, '$.page') FROM passages WHERE id = passage)",
    ),
    "sites": _list("sites", "site reliability"),
}


def export(store: Path, folder: Path) -> None:
    """The JSON is made alongside the document, since SQLite works without the interpreter."""
    document, graph, citations = (folder / name for name in FILES)
    with ThreadPoolExecutor(1) as pool, closing(Database(store)) as database:
        made = pool.submit(_write_json, store, {graph: _GRAPH, citations: _CITATIONS})
        write_around_notes(document, document_lines(database))
        made.result()


def _write_json(store: Path, files: dict[Path, dict[str, str]]) -> None:
    with closing(Database(store)) as database:
        for path, lists in files.items():
            _move_aside_unless_ours(path, opening=f'{{"{next(iter(lists))}": [')
            parts = (f'"{name}": {database.rows(sql)[0][0]}' for name, sql in lists.items())
            write_private(path, "{" + ",\n".join(parts) + "}\n")


def _move_aside_unless_ours(path: Path, opening: str) -> None:
    with explained(path):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(len(opening))
            if start != opening.encode():
                path.rename(path.with_stem(f"{path.stem}-yours-{datetime.now():%Y%m%d-%H%M%S%f}"))


def copy_exports(source: Path, folder: Path) -> list[Path]:
    """A file there is replaced only if it is an earlier copy, exactly as we left it."""
    record = source / ".exported"
    with explained(folder):
        copies = {folder / name: (source / name).read_bytes() for name in FILES}
        ours = record.read_text("ascii").split() if record.exists() else []
        ours += map(_digest, copies.values())
        taken = [
            path.name
            for path in copies
            if os.path.lexists(path) and not (path.is_file() and _digest(path.read_bytes()) in ours)
        ]
        if taken:
            raise UsageError(f"{folder} already has {', '.join(taken)}. Nothing was written.")
        write_private(record, "\n".join(ours[-_DIGESTS_KEPT:]))
        folder.mkdir(parents=True, exist_ok=True)
        for path, data in copies.items():
            write_whole(path, data, private=True)
    return list(copies)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
