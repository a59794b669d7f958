"""The rows of a table that are not records: totals, subtotals, repeated headings and labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, product

from deep_inquire.processor.tables.columns import Column
from deep_inquire.processor.tables.sheets import Sheet
from deep_inquire.processor.tables.sums import Sums, is_about
from deep_inquire.processor.tables.words import word_list, words_of
from deep_inquire.text.patterns import any_of

_TOTAL, _WHOLE = word_list("cells", "total"), word_list("cells", "whole")
_STATISTIC = word_list("cells", "statistic")
_ONLY_TOTAL = _TOTAL | word_list("cells", "with_total")
_MAY_SUM_UP = re.compile(any_of(_TOTAL | _WHOLE | _STATISTIC))
_MOST_CATEGORIES = 300
_NIL = Decimal(0)


class Summaries:
    """A label is not proof, since a shop may be called Total Wine: the amounts decide."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._amounts = sheet.of_kind("amount")
        self._naming = [column for column in sheet.columns if column.kind != "amount"]
        self._running: dict[str, list[Decimal]] = {}
        self.labels = {n for n, row in enumerate(sheet.rows) if self._is_label(row)}
        self.totals: dict[int, str] = {}
        self.doubtful: dict[int, str] = {}
        self._ends = [0]  # where the run of rows that a total covers may have begun
        for row, label in sorted(self._candidates.items()):
            verdict = self._is_total(row, label)
            if verdict is None:
                self.doubtful[row] = label
            elif verdict:
                self.totals[row] = label or "no label"
                self._ends.append(row + 1)
        for column in sheet.of_kind("text"):
            self.totals |= self._totals_among(column)
        others = self.totals.keys() | self.labels
        sums = Sums(sheet, [row for row in range(len(sheet.rows)) if row not in others])
        self.totals |= sums.totals
        doubtful = sums.doubtful | self.doubtful
        self.doubtful = {row: label for row, label in doubtful.items() if row not in self.totals}

    def _totals_among(self, column: Column) -> dict[int, str]:
        """Statistics give "Persons" beside "Men" and "Women", again for each place and year."""
        if not 2 < len(column.values) <= _MOST_CATEGORIES:
            return {}
        rows: dict[str, list[int]] = defaultdict(list)
        for row, cell in enumerate(column.cells):
            if row not in self.totals and row not in self.labels:
                rows[cell].append(row)
        if len(rows) < 3 or len({len(own) for own in rows.values()}) > 1:
            return {}
        slices = list(zip(*rows.values(), strict=True))
        for amounts, (place, name) in product(self._amounts * bool(slices[1:]), enumerate(rows)):
            if all(_is_sum_of_others(amounts, one, place) for one in slices):
                return dict.fromkeys(rows[name], name)
        return {}

    def _is_label(self, row: Sequence[str]) -> bool:
        is_alone = len(row) > 2 and row.count("") == len(row) - 1 and bool(self._amounts)
        has_words = is_alone and not any(c.amount(max(row)) for c in self._amounts[:1])
        return has_words or row == self._sheet.header

    @cached_property
    def _candidates(self) -> dict[int, str]:
        found: dict[int, str] = {}
        for column in self._sheet.columns:
            if labels := set(filter(_may_sum_up, column.values)):
                found |= {n: cell for n, cell in enumerate(column.cells) if cell in labels}
        if self._naming:
            blank = (n for n, cell in enumerate(self._naming[0].cells) if not cell)
            unnamed = (n for n in blank if not any(c.cells[n] for c in self._naming))
            found = dict.fromkeys(unnamed, "") | found
        return {row: label for row, label in found.items() if row not in self.labels}

    @cached_property
    def _repeats(self) -> Counter[str]:
        return Counter(self._candidates.values())

    def _is_total(self, row: int, label: str) -> bool | None:
        """None if it cannot be told."""
        words = set(words_of(label))
        others = [c.cells[row] for c in self._naming if c.cells[row] != label]
        is_bare = bool(others) and 2 * others.count("") > len(others)
        if words & _TOTAL:
            if is_bare or self._adds_up(row):
                return True
            if not words <= _ONLY_TOTAL:
                return None if self._outweighs(row) else False
            return True if self._repeats[label] > 1 or not others or self._outweighs(row) else None
        if words & _STATISTIC:
            is_at_the_foot = self._repeats[label] == 1 and row >= len(self._sheet.rows) - 6
            if not is_at_the_foot or (others and not is_bare):
                return False
            return is_bare or row - 1 in self.totals or self._is_mean(row)
        # One row among many may equal those before it by chance.
        if label and self._repeats[label] > 1:
            return None if words <= _WHOLE and self._adds_up(row) else False
        return self._adds_up(row)

    def _adds_up(self, row: int) -> bool:
        """To the rows since some earlier total, to those up to the next, or to all of them."""
        end = len(self._sheet.rows)
        following = next((n for n in range(row + 1, end) if n in self._candidates), end)
        spans = [(start, row) for start in (0, *self._ends[-50:]) if row - start > 1]
        spans += [(row + 1, following), (0, end)] if following - row > 2 else []
        return any(
            is_about(own.value, self._sum(column, start, stop), stop - start)
            for column in self._amounts
            if (own := column.amount(column.cells[row])) and own.value
            for start, stop in spans
        )

    def _is_mean(self, row: int) -> bool:
        return row > 1 and any(
            is_about(own.value, self._sum(column, 0, row) / row, 1)
            for column in self._amounts
            if (own := column.amount(column.cells[row]))
        )

    def _outweighs(self, row: int) -> bool:
        """At the head or foot and as large as most of the rest, as a total that is out of date."""
        end = len(self._sheet.rows)
        return row in (0, end - 1) and any(
            0 < self._sum(column, 0, end) < 2 * own.value
            for column in self._amounts
            if (own := column.amount(column.cells[row]))
        )

    def _sum(self, column: Column, start: int, stop: int) -> Decimal:
        if column.name not in self._running:
            amounts = enumerate(map(column.amount, column.cells))
            values = (a.value if a and n not in self._candidates else _NIL for n, a in amounts)
            self._running[column.name] = list(accumulate(values, initial=_NIL))
        return self._running[column.name][stop] - self._running[column.name][start]


def _is_sum_of_others(column: Column, rows: Sequence[int], place: int) -> bool:
    values = [one.value for row in rows if (one := column.amount(column.cells[row]))]
    if len(values) < len(rows) or sum(map(bool, values)) < 3:
        return False
    return is_about(values[place], sum(values) - values[place], len(values))


def _may_sum_up(cell: str) -> bool:
    if len(cell) > 60 or not _MAY_SUM_UP.search(cell.casefold()):
        return False
    words = words_of(cell)
    is_named = words and words[0] in _WHOLE | _STATISTIC and len(words) < 4
    return bool(is_named or _TOTAL.intersection(words))
