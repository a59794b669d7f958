"""The three statements as sheets. Hidden keys name each row and column, wherever they are moved."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from deep_inquire.export.workbook.cells import (
    ASIDE,
    BLUE,
    DAY,
    DECLINED,
    HEADING,
    NOTED,
    TITLE,
    Content,
    Look,
    Sheet,
    Value,
    address,
    source_cell,
    source_name,
    web_link,
)
from deep_inquire.export.workbook.record import record_of, record_sheet
from deep_inquire.finance.statements.rows import (
    by_column,
    columns_of,
    full_label,
    remarks,
    unit_name,
)
from deep_inquire.types.runs import Report
from deep_inquire.types.statements import TITLES, Addend, Column, Entry, StatementRow

Rows = Sequence[StatementRow]
Key = tuple[str, str]  # of a row and of a column
Source = tuple[str, int | None]  # an address and a page

KEYS, LABEL, UNIT = "#keys", "#label", "#unit"
_PERIOD, _END, _GAP, _CHECKS = "#period", "#end", "#gap", "#checks"
WIDTH, _LONG_LABEL = 12.5, 70
NOTES = ("statement", "line", "period", "note")
_LEGEND = "Blue is as filed, and links to its source. Black is a formula. A shaded cell has a note."
_TO_DATE = replace(HEADING, fill="7F8FA9")


def marker(statement: str) -> str:
    """It stands where the row of keys meets the column of keys."""
    return f"deep-inquire {statement}"


def row_keys(rows: Rows) -> list[str]:
    checks = [row.id for row in rows if row.kind == "check"]
    lines = [row.id for row in rows if row.kind != "check"]
    return [_PERIOD, _END, KEYS, *lines, *([_GAP, _CHECKS, *checks] if checks else [])]


def column_keys(rows: Rows) -> list[str]:
    return [LABEL, UNIT, KEYS, *(column.key for column in columns_of(rows))]


def of_kind(rows: Rows, statement: str) -> list[StatementRow]:
    return [row for row in rows if row.statement == statement]


def statement_sheets(report: Report) -> list[Sheet]:
    rows = report.statement_rows
    notes, sources = Sheet("Notes"), Sheet("Sources")
    notes.add_table(NOTES, [*notes_on(rows)] or [("", "", "", "Nothing was recast or left out.")])
    named_at = add_sources(sources, [entry for row in rows for entry in row.entries])
    sheets = [_sheet(own, named_at) for kind in TITLES if (own := of_kind(rows, kind))]
    return [*sheets, notes, sources, record_sheet(record_of(report))]


def _sheet(rows: Rows, named_at: Mapping[Source, str]) -> Sheet:
    title = TITLES[rows[0].statement]
    down = {key: number for number, key in enumerate(row_keys(rows), 3)}
    across = {key: number for number, key in enumerate(column_keys(rows), 1)}
    contents = Layout(rows, down, across, named_at).contents()
    cells = {(down[row], across[column]): content for (row, column), content in contents.items()}
    cells[1, 1] = Content(f"{rows[0].entity}: {title.lower()}", TITLE)
    cells[2, 1] = Content(_LEGEND, ASIDE)
    longest = max(len(row.label) for row in rows)
    widths = {1: min(max(longest + 2, 40), _LONG_LABEL), 2: 17, 3: 0}
    columns = columns_of(rows)
    quarters = {column.end for column in columns if column.months == 3}
    return Sheet(
        title,
        cells,
        widths=dict.fromkeys(across.values(), WIDTH) | widths,
        heights={down[KEYS]: 0},
        folds={across[c.key] for c in columns if c.months in (6, 9) and c.end in quarters},
        frozen=(down[KEYS], across[KEYS]),
        gridlines=False,
    )


def notes_on(rows: Rows) -> Iterator[tuple[str, ...]]:
    for kind, title in TITLES.items():
        for row in (own := of_kind(rows, kind)):
            label = full_label(row, own)
            if row.other_labels and row.kind != "heading":
                names = " and ".join(f"“{name}”" for name in row.other_labels)
                yield title, label, "", f"Other filings call it {names}."
            for entry in row.entries:
                if said := remarks(row, entry):
                    yield title, label, entry.column.label, said


def add_sources(sheet: Sheet, entries: Iterable[Entry]) -> dict[Source, str]:
    """Gives the cell that names each."""
    titles = {(e.column.url, e.page): e.column.source for e in entries if e.column.url}
    table: list[list[Value | Content]] = [
        [title, source_cell(url), page] for (url, page), title in titles.items()
    ]
    sheet.add_table(("filing", "source", "page"), table)
    first = sheet.length - len(table) + 1
    return {source: address((n, 1), sheet.name) for n, source in enumerate(titles, first)}


@dataclass
class Layout:
    """One statement's cells, given where its rows and columns stand."""

    rows: Rows
    down: Mapping[str, int]
    across: Mapping[str, int]
    named_at: Mapping[Source, str] = field(default_factory=dict)
    typed: Mapping[Key, Decimal] = field(default_factory=dict)  # by the user, over our values

    def __post_init__(self) -> None:
        self._rows = {row.id: row for row in self.rows}
        self._entries = {row.id: by_column(row) for row in self.rows}

    def contents(self) -> dict[Key, Content]:
        columns = columns_of(self.rows)
        cells = {(KEYS, key): Content(key) for key in column_keys(self.rows)}
        cells |= {(key, KEYS): Content(key) for key in row_keys(self.rows)}
        cells[KEYS, KEYS] = Content(marker(self.rows[0].statement))
        cells[_PERIOD, LABEL] = Content("Period", HEADING)
        cells[_PERIOD, UNIT] = Content("Unit", HEADING)
        cells[_END, LABEL] = Content("Ended", ASIDE)
        cells[_CHECKS, LABEL] = Content("Checks: each should be 0", Look(bold=True))
        for column in columns:
            look = _TO_DATE if column.months in (6, 9) else HEADING
            cells[_PERIOD, column.key] = Content(column.label, replace(look, align="right"))
            cells[_END, column.key] = Content(column.end, replace(ASIDE, format=DAY))
        for row in self.rows:
            cells |= self._line(row, columns)
        return {(r, c): one for (r, c), one in cells.items() if r in self.down and c in self.across}

    def _line(self, row: StatementRow, columns: Sequence[Column]) -> dict[Key, Content]:
        if row.kind == "heading":
            return {(row.id, LABEL): Content(row.label, Look(bold=True, italic=True))}
        look = Look(bold=row.kind == "total", ruled=row.kind == "total")
        named = replace(look, indent=int(row.kind != "total"), wrap=len(row.label) > _LONG_LABEL)
        cells = {
            (row.id, LABEL): Content(row.label, named),
            (row.id, UNIT): Content(unit_name(row), replace(ASIDE, ruled=look.ruled)),
        }
        digits = "#,##0" + "." * bool(row.decimals) + "0" * row.decimals
        red = "[Red]" * (row.kind == "check")
        look = replace(look, format=f"{red}{digits}_);{red}({digits});{digits}_)")
        for column in columns:
            entry = self._entries[row.id].get(column.key) or Entry(column=column)
            cells[row.id, column.key] = self._content(row, entry, look)
        return cells

    def _content(self, row: StatementRow, entry: Entry, look: Look) -> Content:
        said = remarks(row, entry)
        if entry.value is None:
            return Content(None, replace(look, fill=DECLINED * bool(said)))
        look = replace(look, fill=NOTED * bool(said))
        if entry.addends:
            formula = "".join(self._term(row, addend) for addend in entry.addends).lstrip("+")
            # Sums of decimals are not exact in a spreadsheet, and a check must come to 0.
            formula = f"ROUND({formula},6)" if row.kind == "check" else formula
            return Content(self._worked(entry).scaleb(-row.scale), look, formula=formula)
        source = entry.column.url, entry.page
        named_at = self.named_at.get(source)
        return Content(
            entry.value.scaleb(-row.scale),
            replace(look, color=BLUE),
            link=web_link(*source) or (f"#{named_at}" if named_at else ""),
            tip=f"{source_name(*source)}. {said}".strip(),
        )

    def _term(self, row: StatementRow, addend: Addend) -> str:
        """One whose row or column the user deleted is given as a number."""
        sign = "+" if addend.sign > 0 else "-"
        if addend.row not in self.down or addend.column not in self.across:
            return f"{sign}({self._value(addend).scaleb(-row.scale).normalize():f})"
        power = self._rows[addend.row].scale - row.scale
        cell = address((self.down[addend.row], self.across[addend.column]))
        return f"{sign}{cell}*{Decimal(1).scaleb(power):f}" if power else sign + cell

    def _worked(self, entry: Entry) -> Decimal:
        return sum((addend.sign * self._value(addend) for addend in entry.addends), Decimal(0))

    def _value(self, addend: Addend) -> Decimal:
        if (typed := self.typed.get((addend.row, addend.column))) is not None:
            return typed.scaleb(self._rows[addend.row].scale)
        entry = self._entries[addend.row][addend.column]
        return self._worked(entry) if entry.addends else entry.value or Decimal(0)
