"""A hidden sheet with the statements as they were written. It tells our cells from the user's."""

import base64
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import quote

from deep_inquire.blocks.places import file_name
from deep_inquire.export.workbook.cells import Content, Sheet
from deep_inquire.finance.statements.choosing import Periods
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.runs import Report
from deep_inquire.types.statements import Entry, StatementRow

MARKER = "deep-inquire record 1"
_PIECE = 30_000  # a cell holds little more
_LARGEST = 50_000_000


@dataclass(frozen=True, kw_only=True)
class Record:
    names: tuple[str, ...]  # of the company
    quarterly: bool
    rows: tuple[StatementRow, ...]


def record_of(report: Report) -> Record:
    assert report.job
    identities = (passage.identity for passage in report.evidence)
    names = (name for one in identities for name in (one.company, *one.aliases))
    return Record(
        names=tuple(dict.fromkeys([report.statement_rows[0].entity, *names])),
        quarterly=Periods(report.job, date.today()).quarterly,
        rows=tuple(
            replace(row, entries=tuple(map(_without_path, row.entries)))
            for row in report.statement_rows
        ),
    )


def _without_path(entry: Entry) -> Entry:
    name = file_name(entry.column.url)
    url = f"file:///{quote(name, errors='replace')}" if name else entry.column.url
    return replace(entry, column=replace(entry.column, url=url), figure="", earlier_figure="")


def record_sheet(record: Record) -> Sheet:
    packed = base64.b64encode(zlib.compress(json.dumps(to_plain(record)).encode())).decode()
    texts = [MARKER, *(packed[start : start + _PIECE] for start in range(0, len(packed), _PIECE))]
    cells = {(row, 1): Content(text) for row, text in enumerate(texts, 1)}
    return Sheet("Deep Inquire", cells, hidden=True)


def read_record(pieces: Iterable[str]) -> Record:
    """Raises ValueError if it has been changed."""
    try:
        text = zlib.decompressobj().decompress(base64.b64decode("".join(pieces)), _LARGEST)
    except zlib.error as error:
        raise ValueError(str(error)) from error
    return from_plain(Record, json.loads(text))
