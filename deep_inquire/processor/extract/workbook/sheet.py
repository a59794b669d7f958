"""One sheet as a grid, without what is hidden, and with merged labels in all their cells."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.grids import is_figure
from deep_inquire.processor.extract.marks import UNKNOWN
from deep_inquire.processor.extract.package import Element, Package, is_on, local
from deep_inquire.processor.extract.separators import in_english_form
from deep_inquire.processor.extract.typed_dates import in_iso_form
from deep_inquire.processor.extract.workbook.cells import Cells

_LAST_COLUMN = 16_384


class Sheet:
    def __init__(self, package: Package, part: str, cells: Cells, *, recalculates: bool) -> None:
        self._cells = cells
        self._rows: dict[int, dict[int, str]] = {}
        self._hidden_rows: set[int] = set()
        self._hidden_columns: set[int] = set()
        self._blanked: list[tuple[int, int]] = []
        self._formulas: dict[tuple[int, int], str | None] = {}
        self._typed: set[tuple[int, int]] = set()
        self._merges: list[tuple[int, int, int, int]] = []
        self._read(package, part)
        # Programs that cannot calculate save no values, or zeros with a request to calculate.
        only_zeros = recalculates and set(self._formulas.values()) == {"0"}
        unsaved = [place for place, value in self._formulas.items() if only_zeros or value is None]
        for row, column in unsaved:
            self._rows.setdefault(row, {})[column] = UNKNOWN
        used = {column for row in self._rows.values() for column in row}
        self._shown_rows = sorted(self._rows.keys() - self._hidden_rows)
        self._shown_columns = sorted(used - self._hidden_columns)
        self.size = len(self._shown_rows) * len(self._shown_columns)
        self.unsaved = [_name(*place) for place in unsaved if self._is_shown(*place)]
        self.hidden = [
            *(f"column {get_column_letter(n)}" for n in sorted(used & self._hidden_columns)),
            *(f"row {n}" for n in sorted(self._rows.keys() & self._hidden_rows)),
            *(f"cell {_name(*place)}" for place in self._blanked if self._is_shown(*place)),
        ]

    def rewrite_typed(self) -> list[tuple[int, str]]:
        """Numbers and dates stored as text are read as in a CSV. Gives the rows of any doubts."""
        typed = [
            [
                self._rows[row][column] if (row, column) in self._typed else ""
                for column in self._shown_columns
            ]
            for row in self._shown_rows
        ]
        doubts = in_english_form(typed, "\t")
        in_iso_form(typed)
        for row, texts in zip(self._shown_rows, typed, strict=True):
            self._rows[row].update(
                one for one in zip(self._shown_columns, texts, strict=True) if one[1]
            )
        return [(self._shown_rows[place], text) for place, text in doubts]

    def grid(self) -> Iterator[list[str]]:
        self._fill_merges()
        previous = 0
        for row in self._shown_rows:
            if any(number not in self._hidden_rows for number in range(previous + 1, row)):
                yield []
            yield [self._rows[row].get(column, "") for column in self._shown_columns]
            previous = row

    def _read(self, package: Package, part: str) -> None:
        row = count = 0
        for element in package.stream(part, "col", "row", "mergeCell"):
            limits.check_cells(count := count + (len(element) or 1))
            tag = local(element.tag)
            if tag == "row":
                row = int(element.get("r", row + 1))
                self._read_row(element, row)
            elif tag == "mergeCell":
                self._merges.append(range_boundaries(element.get("ref")))
            elif _is_hidden(element, "width"):
                first, last = int(element.get("min")), min(int(element.get("max")), _LAST_COLUMN)
                limits.check_cells(count := count + last - first)
                self._hidden_columns.update(range(first, last + 1))

    def _read_row(self, element: Element, row: int) -> None:
        if _is_hidden(element, "ht"):
            self._hidden_rows.add(row)
        column = 0
        for cell in element.iterfind("{*}c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            parts = {local(child.tag): child.text or "" for child in cell.iterchildren("*")}
            if "f" in parts and "is" not in parts:
                is_saved = parts.get("v") or ("v" in parts and cell.get("t") == "str")
                self._formulas[row, column] = parts["v"] if is_saved else None
            text = self._cells.text(cell, parts.get("v"))
            if text:
                self._rows.setdefault(row, {})[column] = text
                if cell.get("t") in ("s", "inlineStr", "str"):
                    self._typed.add((row, column))
            elif text is None:
                self._blanked.append((row, column))

    def _fill_merges(self) -> None:
        count = 0
        for left, top, right, bottom in self._merges:
            rows = _between(self._shown_rows, top, bottom)
            columns = _between(self._shown_columns, left, right)
            limits.check_cells(count := count + len(rows) * len(columns))
            text = self._rows.get(top, {}).get(left, "")
            places = [(row, column) for row in rows for column in columns]
            for row, column in places:  # what a merge covers is kept, but not shown
                self._rows[row].pop(column, None)
            is_title = columns[:1] == self._shown_columns[:1] and not any(map(self._rows.get, rows))
            # A figure that is repeated would be counted twice.
            for row, column in places[:1] if is_title or is_figure(text) else places:
                self._rows[row][column] = text

    def _is_shown(self, row: int, column: int) -> bool:
        return row not in self._hidden_rows and column not in self._hidden_columns


def _is_hidden(element: Element, size: str) -> bool:
    return is_on(element.get("hidden")) or float(element.get(size, 1)) == 0


def _between(numbers: list[int], first: int, last: int) -> list[int]:
    return numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]


def _name(row: int, column: int) -> str:
    return f"{get_column_letter(column)}{row}"
