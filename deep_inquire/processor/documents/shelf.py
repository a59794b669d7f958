"""The index on disk: the passages and postings of each document, under the hash of its bytes."""

import json
import struct
import threading
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from deep_inquire.facts.publications import names_of, record_for
from deep_inquire.finance.answers.library import Filing
from deep_inquire.processor.documents.database import connect, explained
from deep_inquire.processor.extract import ocr
from deep_inquire.processor.extract.document import parse_date
from deep_inquire.processor.extract.formats import title_from_url
from deep_inquire.processor.passages.corpus import Place, Volume, index_passages
from deep_inquire.text.safety import defuse
from deep_inquire.types.documents import Identity, Scan, Table
from deep_inquire.types.evidence import DocumentRef, Passage
from deep_inquire.types.facts import Fact
from deep_inquire.types.publications import Publication

_SCHEMA = """
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, used_on INTEGER,
    size INTEGER, title TEXT, author TEXT, published TEXT, problem TEXT, identity TEXT,
    publication TEXT
);
CREATE TABLE IF NOT EXISTS passages (
    document INTEGER REFERENCES documents ON DELETE CASCADE, number INTEGER,
    page INTEGER, heading TEXT, text TEXT, reading BLOB, PRIMARY KEY (document, number)
);
CREATE TABLE IF NOT EXISTS postings (
    document INTEGER REFERENCES documents ON DELETE CASCADE, term TEXT, entries BLOB,
    PRIMARY KEY (document, term)
) WITHOUT ROWID;
PRAGMA foreign_keys=ON;
"""
Reading = tuple[Table | None, tuple[Fact, ...] | None, Scan | None, Publication | None]
_READING: TypeAdapter[Reading] = TypeAdapter(Reading)
_IDENTITY = TypeAdapter(Identity)
_PUBLICATION: TypeAdapter[Publication | None] = TypeAdapter(Publication | None)
_LISTED = "listed "  # before a name of a bibliography's work. No word of a text has a space
_POSTING = struct.Struct("<Ie")
_DAY = 86_400
# The code and word lists that decide what is stored.
_MAKERS = (
    "processor/extract/**/*.py",
    "finance/ownership/*.py",
    "facts/**/*.py",
    "facts/**/*.toml",
    "processor/passages/corpus.py",
    "processor/passages/packing.py",
    "processor/passages/split.py",
    "processor/documents/covers.py",
    "processor/documents/indexing.py",
    "processor/documents/shelf.py",
    "text/*.*",
    "types/documents.py",
    "types/facts.py",
    "types/publications.py",
)


@dataclass(frozen=True)
class Entry:
    id: int
    size: int
    title: str
    author: str
    published: str
    problem: str  # why the document, or a part of it, could not be read
    identity: Identity
    publication: Publication | None


class Record(NamedTuple):
    """One document as it is stored. It can be made in another process."""

    details: tuple[object, ...]
    passages: Sequence[tuple[object, ...]]
    postings: Sequence[tuple[str, bytes]]


@cache
def index_version() -> str:
    """A checksum of the code that fills the index, so that nobody has to remember to raise it."""
    package = Path(__file__).parents[2]
    files = (file for pattern in _MAKERS for file in sorted(package.glob(pattern)))
    code = b"".join(file.read_bytes() for file in files)
    # What was indexed without OCR is read again once it is there.
    return f"{zlib.crc32(code + b'ocr' * ocr.is_installed()):08x}"


class Shelf:
    """One connection to the index. Its methods block, and can be called from any thread."""

    def __init__(self, folder: Path, keep_days: int) -> None:
        self.folder = folder
        self._path = folder / f"documents-{index_version()}.sqlite3"
        self._lock = threading.RLock()
        self._today = int(time.time() // _DAY)
        self._keep_days = keep_days
        with explained(self._path):
            self._database = connect(self._path, _SCHEMA)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def entries(self, keys: Iterable[str]) -> dict[str, Entry]:
        """Those of the documents that are indexed. They count as used today."""
        chosen = "key IN (SELECT value FROM json_each(:keys))"
        values = {"keys": json.dumps(list(keys)), "today": self._today}
        with self._transaction():
            rows = self._database.execute(
                "SELECT key, used_on, id, size, title, author, published, problem, identity, "
                f"publication FROM documents WHERE {chosen}",
                values,
            ).fetchall()
            if any(row[1] != self._today for row in rows):
                self._database.execute(
                    f"UPDATE documents SET used_on=:today WHERE {chosen}", values
                )
        return {
            key: Entry(number, size, title, author, day, problem, identity, publication)
            for key, _, number, size, title, author, day, problem, stored, record in rows
            for identity in [_IDENTITY.validate_json(stored)]
            for publication in [_PUBLICATION.validate_json(record)]
        }

    def add(self, key: str, record: Record) -> None:
        """Stores a document whole, unless another process has just done so."""
        details, rows, postings = record
        with self._transaction():
            added = self._database.execute(
                "INSERT OR IGNORE INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (key, self._today, *details),
            )
            if added.rowcount:
                document = added.lastrowid
                self._database.executemany(
                    "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", ((document, *r) for r in rows)
                )
                self._database.executemany(
                    "INSERT INTO postings VALUES (?, ?, ?)", ((document, *row) for row in postings)
                )

    def forget_unused(self) -> None:
        """Drops documents that nobody has asked about lately, and other versions' idle indexes."""
        oldest = self._today - self._keep_days
        with self._transaction():
            if self._database.execute(
                "SELECT 1 FROM documents WHERE used_on < ?", (oldest,)
            ).fetchone():
                self._database.execute("DELETE FROM documents WHERE used_on < ?", (oldest,))
        for file in self._path.parent.glob("documents-*.sqlite3*"):
            with suppress(FileNotFoundError):  # another process was quicker
                if index_version() not in file.name and file.stat().st_mtime < time.time() - _DAY:
                    file.unlink()

    def postings(self, documents: str, term: str) -> dict[Place, float]:
        """`documents` is a JSON list of ids, whose positions become the places' sources."""
        with self._transaction():
            rows = self._database.execute(
                "SELECT chosen.key, entries FROM json_each(?) AS chosen "
                "CROSS JOIN postings ON document = chosen.value AND term = ?",
                (documents, term),
            ).fetchall()
        return {
            (source, number): strength
            for source, entries in rows
            for number, strength in _POSTING.iter_unpack(entries)
        }

    def passage(self, document: int, number: int, source: Passage) -> Passage:
        """`source` has all that the document's passages share."""
        return self._passages(source, "document = ? AND number = ?", document, number)[0]

    def passages_with_facts(self, document: int, source: Passage) -> list[Passage]:
        return self._passages(source, "document = ? AND reading IS NOT NULL", document)

    def all_passages(self, document: int, source: Passage) -> list[Passage]:
        return self._passages(source, "document = ?", document)

    def _passages(self, source: Passage, where: str, *values: int) -> list[Passage]:
        query = f"SELECT page, heading, text, reading FROM passages WHERE {where} ORDER BY number"
        with self._transaction():
            rows = self._database.execute(query, values).fetchall()
        return [
            replace(
                _as_entry(source, entry),
                text=text,
                page=page,
                heading=heading,
                table=table,
                facts=facts,
                scan=scan,
            )
            for page, heading, text, reading in rows
            for table, facts, scan, entry in [_unpacked(reading)]
        ]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._lock, explained(self._path), self._database:
            yield


def record_of(
    passages: Sequence[Passage], problem: str = "", identity: Identity = Identity()
) -> Record:
    """`identity` is for a document of which only the cover was read."""
    index = index_passages(passages)
    postings = [(term, b"".join(starmap(_POSTING.pack, index[term]))) for term in sorted(index)]
    listed: dict[str, dict[str, int]] = {}
    for number, passage in enumerate(passages):
        if entry := _entry_of(passage):
            for name in names_of(entry):
                listed.setdefault(_LISTED + name, {}).setdefault(entry.entry, number)
    for name, numbers in listed.items():
        postings.append((name, b"".join(_POSTING.pack(n, 0) for n in numbers.values())))
    blank = Passage(text="", url="", identity=identity)
    first = passages[0] if passages and not _entry_of(passages[0]) else blank
    details = (len(passages), first.title, first.author, str(first.published or ""), problem)
    whose = _IDENTITY.dump_json(first.identity, exclude_defaults=True)
    rows = [(n, p.page, p.heading, p.text, _packed(p)) for n, p in enumerate(passages)]
    publication = _PUBLICATION.dump_json(first.publication, exclude_defaults=True)
    return Record((*details, whose, publication), rows, postings)


def _entry_of(passage: Passage) -> Publication | None:
    return passage.publication if passage.publication and passage.publication.entry else None


def _as_entry(source: Passage, entry: Publication | None) -> Passage:
    if entry is None:
        return source
    return replace(source, title=entry.title, author=entry.byline, publication=entry)


def _packed(passage: Passage) -> bytes | None:
    reading = (passage.table, passage.facts, passage.scan, _entry_of(passage))
    if not any(reading):
        return None
    return zlib.compress(_READING.dump_json(reading, exclude_defaults=True), 1)


def _unpacked(reading: bytes | None) -> Reading:
    return _READING.validate_json(zlib.decompress(reading)) if reading else (None, (), None, None)


class LeftOut(Exception):
    """A filing that was left out of a corpus is needed after all."""


def _left_out() -> list[Passage]:
    raise LeftOut


class ShelfCorpus:
    """Some documents of the index, under the names that this user has for them."""

    def __init__(
        self,
        shelf: Shelf,
        documents: Sequence[tuple[DocumentRef, Entry]],
        left_out: Sequence[tuple[DocumentRef, Identity]] = (),
    ) -> None:
        self._shelf = shelf
        self._left_out = left_out
        self._documents = documents
        self._publications: dict[int, Publication | None] = {}
        self._ids = json.dumps([entry.id for _, entry in documents])
        self.volumes: Sequence[Volume] = [
            Volume(
                entry.title or defuse(title_from_url(ref.url)),
                entry.size,
                ref.name,
                identity=entry.identity,
            )
            for ref, entry in documents
        ]

    def postings(self, term: str) -> dict[Place, float]:
        return self._shelf.postings(self._ids, term)

    def passage(self, place: Place) -> Passage:
        source, number = place
        return self._shelf.passage(self._documents[source][1].id, number, self._blank(source))

    def filings(self) -> list[Filing]:
        """Those of the documents that say whose they are. Opening one that was left out raises."""
        closed = (
            Filing(Passage(text="", url=ref.url, identity=identity), _left_out, _left_out)
            for ref, identity in self._left_out
        )
        held = [
            Filing(
                cover := self._blank(source),
                partial(self._shelf.passages_with_facts, entry.id, cover),
                partial(self._shelf.all_passages, entry.id, cover),
            )
            for source, (_, entry) in enumerate(self._documents)
            if entry.identity.company
        ]
        return [*held, *closed]

    def _publication(self, source: int) -> Publication | None:
        """The document's own, completed by its entry in a bibliography among these documents."""
        if source not in self._publications:
            entry = self._documents[source][1]
            own = entry.publication or Publication(title=entry.title)
            places = {place for name in names_of(own) for place in self.postings(_LISTED + name)}
            blank = Passage(text="", url="")
            found = (
                self._shelf.passage(self._documents[n][1].id, m, blank) for n, m in sorted(places)
            )
            listed = record_for(own, filter(None, (passage.publication for passage in found)))
            self._publications[source] = listed or entry.publication
        return self._publications[source]

    def _blank(self, source: int) -> Passage:
        """A passage with no text, which says only what its document is."""
        ref, entry = self._documents[source]
        return Passage(
            text="",
            url=ref.url,
            title=self.volumes[source].title,
            origin="document",
            sha256=ref.sha256,
            author=entry.author,
            published=parse_date(entry.published),
            publication=self._publication(source),
            identity=entry.identity,
        )
