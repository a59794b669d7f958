"""Takes things out of memory's tables, inside the caller's transaction."""

import re
from collections.abc import Iterable
from sqlite3 import Connection
from urllib.parse import unquote

from deep_inquire.text.words import is_unspaced, terms

_UNUSED = (
    """DELETE FROM passages WHERE NOT EXISTS (SELECT 1 FROM facts WHERE passage = passages.id)
    AND NOT EXISTS (SELECT 1 FROM lookup_passages WHERE passage = passages.id)""",
    """DELETE FROM sources WHERE NOT EXISTS (SELECT 1 FROM facts WHERE url = sources.url)
    AND NOT EXISTS (SELECT 1 FROM passages WHERE url = sources.url)""",
    "DELETE FROM entities WHERE NOT EXISTS (SELECT 1 FROM mentions WHERE entity = entities.id)",
)


class Phrases:
    """Matches a phrase in any case, or its aliases as they are written, as whole words."""

    def __init__(self, phrase: str, aliases: Iterable[str] = ()) -> None:
        # A ticker such as ALL or A must not take every "all" and "a" with it.
        others = [alias for alias in aliases if len(alias) > 1 and alias.lower() != phrase.lower()]
        self.phrases = (phrase, *others)
        self._terms = [set(terms(one)) for one in self.phrases]
        self._pattern = re.compile("|".join([f"(?i:{_whole(phrase)})", *map(_whole, others)]))

    def are_in(self, text: str) -> bool:
        return any(self._pattern.search(form) for form in {text, unquote(text)})

    def are_among(self, stems: str) -> bool:
        return any(wanted and wanted <= set(stems.split()) for wanted in self._terms)

    def lend_to(self, connection: Connection) -> None:
        connection.create_function("holds", 1, self.are_in)
        connection.create_function("has_terms", 1, self.are_among)


def in_json(column: str) -> str:
    return f"EXISTS (SELECT 1 FROM json_tree({column}) WHERE type = 'text' AND holds(atom))"


def erase_phrases(connection: Connection, phrases: Phrases) -> None:
    phrases.lend_to(connection)
    marked = f"SELECT id FROM passages WHERE {in_json('record')}"
    for table, condition in {
        # A search that has lost some of its passages can no longer stand in for a new one.
        "lookups": f"""has_terms(signature) OR holds(scope)
            OR id IN (SELECT lookup FROM lookup_passages WHERE passage IN ({marked}))""",
        "topics": "holds(name)",
        "lessons": "holds(question)",
        "sources": in_json("record"),
        "passages": in_json("record"),
        "facts": "holds(text) OR holds(quote)",
        "relations": "holds(predicate)",
        "entities": "id IN (SELECT entity FROM aliases WHERE holds(name))",
        "gaps": "holds(text)",
        "sites": "holds(site)",
    }.items():
        connection.execute(f"DELETE FROM {table} WHERE {condition}")
    _sweep(connection)


def erase_topic(connection: Connection, topic: int) -> None:
    connection.execute("DELETE FROM topics WHERE id = ?", (topic,))
    _sweep(connection)


def erase_old_lookups(connection: Connection, before: str) -> None:
    """With them go the passages that no fact cites."""
    connection.execute("DELETE FROM lookups WHERE at < ?", (before,))
    _sweep(connection)


def _sweep(connection: Connection) -> None:
    for statement in _UNUSED:
        connection.execute(statement)


def _whole(phrase: str) -> str:
    words = r"[\s_]+".join(map(re.escape, phrase.split()))
    # Chinese and Japanese have no spaces, so only letters of other scripts go on a word.
    letter = r"[^\W_\u3041-\u30ff\u3400-\u9fff]"
    return words if is_unspaced(phrase) else rf"(?<!{letter}){words}(?!{letter})"
