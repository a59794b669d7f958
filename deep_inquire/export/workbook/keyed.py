"""One sheet of statements in a saved workbook: which cells are still ours, and their update."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from deep_inquire.export.workbook.cells import Content, Place, address
from deep_inquire.export.workbook.statements import (
    KEYS,
    WIDTH,
    Key,
    Layout,
    Rows,
    Source,
    column_keys,
    row_keys,
)
from deep_inquire.export.workbook.xml.book import Book, SavedSheet
from deep_inquire.export.workbook.xml.shifting import Shift
from deep_inquire.finance.statements.rows import amount, columns_of
from deep_inquire.types.statements import TITLES


class KeyedSheet:
    """One of our sheets as the user left it. Of a copied row or column, the first is ours."""

    def __init__(self, book: Book, sheet: SavedSheet, corner: Place, rows: Rows) -> None:
        self._book, self.sheet, self._old = book, sheet, rows
        texts = sorted(sheet.texts().items(), reverse=True)
        down = {text: row for (row, column), text in texts if column == corner[1]}
        across = {text: column for (row, column), text in texts if row == corner[0]}
        down[KEYS], across[KEYS] = corner
        self._down = {key: down[key] for key in row_keys(rows) if key in down}
        self._across = {key: across[key] for key in column_keys(rows) if key in across}
        self._new_columns: list[str] = []

    def make_room(self, rows: Rows) -> Shift:
        """A new period goes after the one before it, and a new line above the one after it.

        So the user's estimates stay to the right, and their ratios stay under their lines.
        """
        had_rows, had_columns = set(row_keys(self._old)), set(column_keys(self._old))
        new_rows: dict[str, int] = {}
        place = max(self._down.values()) + 1
        for key in reversed(row_keys(rows)):
            place = self._down.get(key, place)
            new_rows |= {} if key in had_rows else {key: place}
        new_columns: dict[str, int] = {}
        place = 1
        for key in column_keys(rows):
            place = self._across[key] + 1 if key in self._across else place
            new_columns |= {} if key in had_columns else {key: place}
        shift = Shift(sorted(new_rows.values()), sorted(new_columns.values()))
        self._down = {key: shift.row(number) for key, number in self._down.items()}
        self._down |= _inserted(dict(reversed(new_rows.items())))
        self._across = {key: shift.column(number) for key, number in self._across.items()}
        self._across |= _inserted(new_columns)
        self._new_columns = list(new_columns)
        return shift

    def write(self, rows: Rows, named_at: Mapping[Source, str]) -> Iterator[tuple[str, ...]]:
        """Gives a note for each cell that the user changed and the filings have changed too."""
        sheet = self.sheet
        before = Layout(self._old, self._down, self._across).contents()
        theirs = {key for key, content in before.items() if not self._holds(key, content)}
        values = {key: sheet.value(self._place(key)) for key in theirs}
        typed = {k: v if isinstance(v, Decimal) else Decimal(0) for k, v in values.items()}
        after = Layout(rows, self._down, self._across, named_at, typed).contents()
        periods = {column.key for column in columns_of(self._old)}
        gone = {key: Content(None, c.look) for key, c in before.items() if key[1] in periods}
        for key, content in (gone | after).items():
            old = before.get(key)
            is_same = old is not None and _said(old) == _said(content)
            if key in theirs:
                yield from () if is_same else self._kept(rows, key, content)
                continue
            restyle = old is None or old.look != content.look
            # A formula is always written, since a program may have dropped its stored value.
            if restyle or content.formula or not is_same or (old and old.link != content.link):
                is_as_linked = is_same and old is not None and old.tip == content.tip
                sheet.put(self._place(key), content, restyle=restyle, relink=not is_as_linked)
        for column in self._new_columns:
            sheet.set_width(self._across[column], WIDTH)

    def _place(self, key: Key) -> Place:
        return self._down[key[0]], self._across[key[1]]

    def _holds(self, key: Key, content: Content) -> bool:
        formula = self.sheet.formula(self._place(key))
        if formula is not None or content.formula:
            return (formula or "").replace(" ", "") == content.formula != ""
        held, ours = self.sheet.value(self._place(key)), self._book.stored(content.value)
        if isinstance(held, Decimal) and isinstance(ours, Decimal):
            return abs(held - ours) <= abs(ours).scaleb(-13)
        return held == ours

    def _kept(self, rows: Rows, key: Key, content: Content) -> Iterator[tuple[str, ...]]:
        row = next((row for row in rows if row.id == key[0]), None)
        column = next((column for column in columns_of(rows) if column.key == key[1]), None)
        if row and column:
            value = content.value
            now = amount(value.scaleb(row.scale), row) if isinstance(value, Decimal) else "nothing"
            note = (
                f"Your entry in {address(self._place(key))} was kept. The filings now give {now}."
            )
            yield TITLES[row.statement], row.label, column.label, note


def _said(content: Content) -> object:
    return content.formula or content.value


def _inserted(places: dict[str, int]) -> dict[str, int]:
    """Where each ends up, given the row or column that it goes before."""
    in_order = sorted(places.items(), key=lambda pair: pair[1])
    return {key: place + earlier for earlier, (key, place) in enumerate(in_order)}
