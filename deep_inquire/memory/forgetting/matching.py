"""Whether a text, a row or a file holds the thing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from sqlite3 import Connection
from urllib.parse import unquote

from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.text.words import is_unspaced, terms

_URL = re.compile(r"(?:https?|file)://[^\s<>\"]+")
_PIECE = 2**22


class Marks:
    """A phrase in any case and its aliases as they are written, as whole words; and addresses."""

    def __init__(self, phrases: Sequence[str] = (), addresses: Iterable[str] = ()) -> None:
        self.addresses = Addresses(addresses)
        self._terms = [set(terms(one)) for one in phrases]
        wanted = [*(f"(?i:{_whole(first)})" for first in phrases[:1]), *map(_whole, phrases[1:])]
        self._pattern = re.compile("|".join(wanted)) if wanted else None

    def __bool__(self) -> bool:
        return bool(self._pattern or self.addresses)

    def are_in(self, text: str) -> bool:
        return self.are_said_in(text) or self.are_linked_in(text)

    def are_said_in(self, text: str) -> bool:
        return bool(self._pattern and any(map(self._pattern.search, {text, unquote(text)})))

    def are_linked_in(self, text: str) -> bool:
        return bool(self.addresses) and any(url in self.addresses for url in urls_in(text))

    def are_among(self, stems: str) -> bool:
        return any(wanted and wanted <= set(stems.split()) for wanted in self._terms)

    def lend_to(self, connection: Connection) -> None:
        connection.create_function("holds", 1, self.are_in)
        connection.create_function("says", 1, self.are_said_in)
        connection.create_function("has_terms", 1, self.are_among)
        connection.create_function("is_forgotten", 1, self.addresses.__contains__)


def urls_in(text: str) -> Iterator[str]:
    """Each with and without the punctuation after it, which may be its own or the sentence's."""
    for url in _URL.findall(text):
        yield from {url, url.rstrip(".,;:!?)]'”\\")}


def in_json(column: str, test: str = "holds(atom)") -> str:
    return f"EXISTS (SELECT 1 FROM json_tree({column}) WHERE type = 'text' AND ({test}))"


def file_holds(path: Path, holds: Callable[[str], bool]) -> bool:
    """Raises OSError, unless the file has just gone."""
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return any(holds("".join(lines)) for lines in iter(lambda: file.readlines(_PIECE), []))
    except FileNotFoundError:
        return False


def _whole(phrase: str) -> str:
    words = r"[\s_]+".join(map(re.escape, phrase.split()))
    # Chinese and Japanese have no spaces, so only letters of other scripts go on a word.
    letter = r"[^\W_\u3041-\u30ff\u3400-\u9fff]"
    return words if is_unspaced(phrase) else rf"(?<!{letter}){words}(?!{letter})"
