"""Adds new periods to a copy of a workbook of statements, and leaves the user's work as it is."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lxml.etree import XMLSyntaxError

from deep_inquire.errors import UsageError
from deep_inquire.export.workbook.cells import Content, Sheet
from deep_inquire.export.workbook.keyed import KeyedSheet
from deep_inquire.export.workbook.record import MARKER, Record, read_record, record_of, record_sheet
from deep_inquire.export.workbook.statements import (
    NOTES,
    Rows,
    add_sources,
    marker,
    notes_on,
    of_kind,
)
from deep_inquire.export.workbook.xml.book import Book, SavedSheet
from deep_inquire.facts.companies.directory import is_called
from deep_inquire.finance.statements.assembly import (
    as_printed,
    assemble,
    in_scale_of,
    without_empty_rows,
)
from deep_inquire.finance.statements.rows import columns_of
from deep_inquire.types.runs import Report
from deep_inquire.types.statements import TITLES, StatementRow

LARGEST_FILE = 50_000_000
_BROKEN = (zipfile.BadZipFile, zlib.error, XMLSyntaxError, LookupError, RuntimeError, EOFError)


@dataclass(frozen=True)
class Update:
    data: bytes
    said: tuple[str, ...]  # what was added, and where the user's work stood in the way


class OldWorkbook:
    """Raises `UsageError`, with the cause, for a file that cannot be updated."""

    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        if len(data) > LARGEST_FILE:
            raise self._refusal(f"it is over {LARGEST_FILE // 10**6} MB")
        try:
            self._book = Book(data)
            texts = {sheet: sheet.texts() for sheet in self._book.sheets}
        except _BROKEN as error:
            raise self._refusal(
                "it is not an .xlsx workbook, or it is encrypted or broken"
            ) from error
        except ValueError as error:
            raise self._refusal(str(error)) from error
        self._texts = texts
        self._home, self.record = self._find_record()
        self._keyed = {
            kind: self._find_keys(rows)
            for kind in TITLES
            if (rows := of_kind(self.record.rows, kind))
        }

    def _refusal(self, cause: str) -> UsageError:
        return UsageError(f"{self._name} cannot be updated: {cause}.")

    def _find_record(self) -> tuple[SavedSheet, Record]:
        for sheet, texts in self._texts.items():
            if texts.get((1, 1)) == MARKER:
                try:
                    return sheet, read_record(list(texts.values())[1:])
                except ValueError as error:
                    raise self._refusal(f"its hidden sheet {sheet.name} was changed") from error
        raise self._refusal("the statements command did not write it, or its hidden sheet is gone")

    def _find_keys(self, rows: Rows) -> KeyedSheet:
        kind = rows[0].statement
        found = [
            (sheet, place)
            for sheet, texts in self._texts.items()
            for place, text in texts.items()
            if text == marker(kind)
        ]
        named = [one for one in found if one[0].name == TITLES[kind]] or found
        if not named:
            what = f"its {TITLES[kind].lower()}, or that sheet's hidden row or column"
            raise self._refusal(f"{what}, was deleted")
        if len({sheet for sheet, _ in named}) > 1:
            names = " and ".join(dict.fromkeys(sheet.name for sheet, _ in named))
            raise self._refusal(f"{names} are copies. Name the one to update “{TITLES[kind]}”")
        return KeyedSheet(self._book, *named[0], rows)

    def updated(self, report: Report) -> Update:
        """Call it once."""
        if not report.statement_rows:
            raise UsageError("Only a report of statements can update a workbook.")
        old, new = self.record, record_of(report)
        if not any(is_called(old.names, name) for name in new.names):
            raise self._refusal(
                f"it is of {old.names[0]}, and these are {new.names[0]}'s statements"
            )
        if old.quarterly != new.quarterly:
            has, lacks = ("quarters", "years") if old.quarterly else ("years", "quarters")
            raise self._refusal(f"it has {has}, and these statements are for {lacks}")
        rows = _joined(old, new)
        keyed = [(one, of_kind(rows, kind)) for kind, one in self._keyed.items()]
        shifts = {one.sheet.name: one.make_room(own) for one, own in keyed}
        for one, _ in keyed:
            for table, columns in one.sheet.tables():
                if any(place in columns[1:] for place in shifts[one.sheet.name].columns):
                    raise self._refusal(f"a period would split your table {table}. Make it a range")
        self._book.insert(shifts)
        log = Sheet(self._book.free_name("Update"))
        known = {(e.column.key, e.column.url) for row in old.rows for e in row.entries}
        entries = (e for row in rows for e in row.entries)
        named_at = add_sources(
            log, [e for e in entries if (e.column.key, e.column.url) not in known]
        )
        kept = [note for one, own in keyed for note in one.write(own, named_at)]
        earlier = set(notes_on(old.rows))
        changes = [*_additions(old.rows, rows), *(n for n in notes_on(rows) if n not in earlier)]
        log.add_table(NOTES, [*kept, *changes])
        self._book.append(log)
        self._keep(
            replace(old, rows=tuple(rows), names=tuple(dict.fromkeys(old.names + new.names)))
        )
        return Update(self._book.saved(), tuple(_summary(old.rows, rows, new, kept, log.name)))

    def _keep(self, record: Record) -> None:
        blanks = {place: Content() for place in self._texts[self._home]}
        for place, content in (blanks | record_sheet(record).cells).items():
            self._home.put(place, content, restyle=False)


def _joined(old: Record, new: Record) -> list[StatementRow]:
    """The workbook's rows keep their scale, since the user's formulas count on it."""
    printed = [*as_printed(new.rows), *as_printed(old.rows)]
    rows = assemble(printed, quarterly=old.quarterly)
    scales = {row.id: row.scale for row in old.rows}
    used = {row.id for row in without_empty_rows(rows)} | scales.keys()
    kinds = {row.statement for row in old.rows}
    return [
        replace(row, scale=scales.get(row.id, row.scale))
        for row in in_scale_of(rows, old.rows)
        if row.id in used and row.statement in kinds
    ]


def _new_periods(old: Rows, rows: Rows) -> list[str]:
    had = {(row.statement, column.key) for row in old for column in columns_of([row])}
    new = [
        replace(r, entries=tuple(e for e in r.entries if (r.statement, e.column.key) not in had))
        for r in rows
    ]
    return list(dict.fromkeys(column.label for column in columns_of(new)))


def _additions(old: Rows, rows: Rows) -> Iterator[tuple[str, ...]]:
    had = {row.id for row in old}
    for kind, title in TITLES.items():
        for label in _new_periods(of_kind(old, kind), of_kind(rows, kind)):
            yield title, "", label, "This period was added."
    for row in rows:
        if row.id not in had and row.kind in ("line", "total"):
            yield TITLES[row.statement], row.label, "", "This line was added."


def _summary(
    old: Rows, rows: Rows, new: Record, kept: Sequence[tuple[str, ...]], log: str
) -> Iterator[str]:
    added = _new_periods(old, rows)
    yield f"Added {', '.join(added)}." if added else "There was no new period to add."
    was = {(row.id, e.column.key): e.value for row in old for e in row.entries}
    changed = sum(
        was.get((row.id, e.column.key), e.value) != e.value
        for row in rows
        for e in row.entries
        if row.kind != "check" and e.column.source
    )
    if changed:
        yield f"Figures recast by the new filings: {changed}."
    if kept:
        yield f"Cells of yours that were kept, though the filings now say otherwise: {len(kept)}."
    for kind in {row.statement for row in new.rows} - {row.statement for row in old}:
        yield f"The workbook has no {TITLES[kind].lower()}, and none was added."
    yield f"The sheet {log} lists the changes."
