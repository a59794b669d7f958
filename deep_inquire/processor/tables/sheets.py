"""The tables of a CSV file or a workbook, each with all its rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from deep_inquire.facts.metrics import find_metrics
from deep_inquire.facts.tables.units import Units, read_units
from deep_inquire.processor.extract import Document
from deep_inquire.processor.extract.grids import is_figure
from deep_inquire.processor.tables.columns import Column, read_date
from deep_inquire.processor.tables.words import Ambiguous, Declined, quoted, word_list
from deep_inquire.types.documents import Heading, Paragraph, Table
from deep_inquire.types.evidence import HEADING_SEPARATOR, DocumentRef


class Sheet:
    def __init__(self, name: str, ref: DocumentRef, table: Table, document: Document) -> None:
        self.name, self.ref, self.caption, self.rows = name, ref, table.caption, table.rows
        self.header, self.company = table.header, document.identity.company
        self.flaw = ""  # why some of its rows are not here
        self.notes = [f"In {ref.name}, {document.unread}"] if document.unread else []

    @cached_property
    def columns(self) -> list[Column]:
        seen = Counter(self.header)
        names = [
            name if name and seen[name] == 1 else f"{name} (column {place})".strip()
            for place, name in enumerate(self.header, 1)
        ]
        return list(map(Column, names, zip(*self.rows, strict=True)))

    def of_kind(self, *kinds: str) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    def column(self, name: str) -> Column:
        found = [c for c in self.columns if c.name == name]
        found = found or [c for c in self.columns if c.name.casefold() == name.casefold().strip()]
        if found[1:]:
            raise Ambiguous(f"“{name}” could be the column {quoted([c.name for c in found])}")
        if not found:
            raise Declined(f"{self.name} has no column “{name}”. {self.listing}")
        return found[0]

    @property
    def listing(self) -> str:
        return f"Its columns are {quoted([column.name for column in self.columns], 'and', 30)}"

    @cached_property
    def title_units(self) -> Units:
        stated = (read_units(line) for line in self.caption)
        return next((units for units in stated if units.scale or units.currency), Units())

    def units(self, column: Column) -> Units:
        """A title's "in millions of dollars" is not for a column of staff or of prices."""
        own, title = column.units, self.title_units
        if own.scale or own.percent or title == Units() or "per" in column.words:
            return own
        metrics = [mention.metric for mention in find_metrics(" ".join(column.words))]
        is_money = any(one.kind in ("flow", "balance") and not one.unit for one in metrics)
        if column.is_headed("counted") or not (is_money or column.is_headed("money")):
            return own
        return replace(own, scale=title.scale, currency=own.currency or title.currency)


def sheets_of(ref: DocumentRef, document: Document) -> Iterator[Sheet]:
    for title, blocks in _by_sheet(document):
        tables, lines = _joined(blocks)
        for number, table in enumerate(tables, 1):
            part = f"table {number}" if tables[1:] else ""
            sheet = Sheet(
                HEADING_SEPARATOR.join(filter(None, (ref.name, title, part))), ref, table, document
            )
            if title in document.short_of_rows:
                sheet.flaw = document.unread
            elif tables[number:] and _may_go_on(table, tables[number]):
                sheet.flaw = (
                    f"the rows from “{tables[number].header[0]}” on may be more of its own. "
                    "Remove the empty row above them, or give the second table a title"
                )
            sheet.notes += [f"This line was not taken as a row: “{line[:80]}”" for line in lines]
            yield sheet


def _by_sheet(document: Document) -> Iterator[tuple[str, list[Table | Paragraph]]]:
    title = ""
    blocks: list[Table | Paragraph] = []
    for block in document.blocks:
        if isinstance(block, Heading):
            yield title, blocks
            title, blocks = block.text, []
        else:
            blocks.append(block)
    yield title, blocks


def _joined(blocks: Sequence[Table | Paragraph]) -> tuple[list[Table], list[str]]:
    """The tables, with those that an empty row cut in two made whole; and the other lines."""
    lines = [block.text for block in blocks if isinstance(block, Paragraph)]
    if lines[1:] and len(lines) == len(blocks):  # a single column
        return [Table((lines[0],), tuple((line,) for line in lines[1:]))], []
    parts: list[list[Table]] = []
    for table in (block for block in blocks if isinstance(block, Table)):
        first = parts[-1][0] if parts else None
        if first and table.header == first.header and table.caption in ((), first.caption):
            parts[-1].append(table)
        elif first and len(table.header) == len(first.header) and _is_a_record(table.header, first):
            parts[-1].append(replace(table, rows=(table.header, *table.rows)))
        else:
            parts.append([table])
    return [replace(p[0], rows=tuple(row for one in p for row in one.rows)) for p in parts], lines


def _may_go_on(table: Table, below: Table) -> bool:
    figures = [[is_figure(cell) for cell in one.rows[-1]] for one in (table, below)]
    is_alike = figures[0] == figures[1] and set(table.header).isdisjoint(below.header)
    return _is_a_record(below.header, table) or (is_alike and not below.caption)


def _is_a_record(header: Sequence[str], above: Table) -> bool:
    """A row with no amount, after an empty one, is read as the heading of a new table."""
    own = set(header) - {"", *above.header}
    marks = word_list("cells", "blank")
    if any(c.lower() in marks or (re.search(r"\d\D+\d+\D+\d", c) and read_date(c)) for c in own):
        return True
    is_short = len(header) == len(above.header) and not all(header[1:]) and all(above.header[1:])
    return is_short or any(not own.isdisjoint(row) for row in above.rows[:1000])
