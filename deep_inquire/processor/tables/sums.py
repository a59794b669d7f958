"""The rows that only arithmetic shows to be totals, whatever they are called."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from deep_inquire.processor.tables.columns import Column
from deep_inquire.processor.tables.sheets import Sheet
from deep_inquire.processor.tables.words import word_list, words_of

_WHOLE = word_list("cells", "whole") | word_list("cells", "whole_if_a_sum")
_TELLING_DIGITS = 4  # fewer agree by chance
_NIL = Decimal(0)
_ROUNDING = Decimal("0.005")  # of a total, at most

Rows = Sequence[int]


class _Sum(NamedTuple):
    row: int
    digits: int  # that agree, in columns that are not multiples of each other
    is_alone: bool  # it has no amount that is not the sum of the others
    is_at_an_end: bool


class Sums:
    """A row may sum the table, the rows of one year or group, or those next to it."""

    def __init__(self, sheet: Sheet, rows: Rows) -> None:
        self._names = sheet.of_kind("text")
        self._keys = [column for column in sheet.columns if column.kind != "amount"]
        self._company = set(words_of(sheet.company))
        self._amounts = [_values(c) for c in sheet.of_kind("amount") if not _is_a_rate(c)]
        self.totals: dict[int, str] = {}
        self.doubtful: dict[int, str] = {}
        if self._names and self._amounts:
            for find in (self._of_groups, self._of_runs, self._of_all):
                rest = [row for row in rows if row not in self.totals]
                for sums in find(rest):
                    self._judge(sums, rest)

    def _of_all(self, rows: Rows) -> Iterator[list[_Sum]]:
        if found := self._sum_among(rows):
            yield [found]

    def _of_groups(self, rows: Rows) -> Iterator[list[_Sum]]:
        """Among many groups some add up by chance, so all must, or all that have some name."""
        keys: list[tuple[Column, ...]] = [(column,) for column in self._keys]
        if self._keys[2:]:
            keys += [tuple(c for c in self._keys if c is not name) for name in self._names]
        for key in keys if self._keys[1:] else ():
            if not 1 < max(len(column.values) for column in key) <= len(rows) / 3:
                continue
            groups = defaultdict(list)
            cells = list(zip(*(column.cells for column in key), strict=True))
            for row in rows:
                groups[cells[row]].append(row)
            large = [own for own in groups.values() if own[2:]]
            sums = list(filter(None, map(self._sum_among, large)))
            if sums[1:] and len(sums) == len(large):
                yield sums
            elif sums[1:]:
                yield from self._of_one_name(sums, rows)

    def _of_one_name(self, sums: Sequence[_Sum], rows: Rows) -> Iterator[list[_Sum]]:
        for column in self._names:
            named = defaultdict(list)
            for one in sums:
                named[column.cells[one.row]].append(one)
            counts = Counter(column.cells[row] for row in rows)
            yield from (own for name, own in named.items() if len(own) == counts[name] > 1)

    def _of_runs(self, rows: Rows) -> Iterator[list[_Sum]]:
        """Subtotals below or above their parts, through the whole table but for a grand total."""
        for order in (rows, rows[::-1], rows[1:], rows[-2::-1]):
            for values in self._amounts[:3]:
                runs, start, running = [], 0, _NIL
                for place, row in enumerate(order):
                    if place - start > 1 and running and values[row] == running:
                        runs.append(order[start : place + 1])
                        start, running = place + 1, _NIL
                    else:
                        running += values[row]
                if runs[1:] and len(order) - start < 2:
                    sums = [one for one in map(self._sum_among, runs) if one and one.is_at_an_end]
                    if len(sums) == len(runs):
                        yield sums
                        return

    def _sum_among(self, rows: Rows) -> _Sum | None:
        shares: defaultdict[int, dict[Decimal, int]] = defaultdict(dict)
        columns: Counter[int] = Counter()
        for values in self._amounts:
            filled = [row for row in rows if values[row]]
            whole = sum(map(values.__getitem__, filled), _NIL)
            # Such a row is half of its column.
            low, high = sorted(whole * (1 + sign * _ROUNDING) / 2 for sign in (-1, 1))
            halves = (row for row in filled if low <= values[row] <= high)
            found = [r for r in halves if is_about(values[r], whole - values[r], len(filled))]
            for row in found if filled[2:] else ():
                # Units and their cost at one price are one coincidence, not two.
                share = round(values[next(r for r in filled if r != row)] / values[row], 3)
                shares[row][share] = _digits(values[row], whole - values[row])
                columns[row] += 1
        best = columns.most_common(2)
        if not best or (best[1:] and best[0][1] == best[1][1]):
            return None
        row, count = best[0]
        digits = sum(shares[row].values()) + 2 * (len(shares[row]) - 1)
        is_alone = count == sum(bool(values[row]) for values in self._amounts)
        return _Sum(row, digits, is_alone, row in (rows[0], rows[-1]))

    def _judge(self, sums: Sequence[_Sum], rows: Rows) -> None:
        labels = self._labels([one.row for one in sums], rows)
        if len(labels) < len(sums):
            return
        is_telling = sum(one.digits for one in sums) >= _TELLING_DIGITS
        is_placed = all(one.is_at_an_end for one in sums)
        is_alone = all(one.is_alone for one in sums)
        if all(map(self._names_a_whole, labels.values())) or (
            is_telling and (is_placed or is_alone)
        ):
            self.totals |= labels
        elif is_telling or (is_placed and is_alone):
            self.doubtful |= labels

    def _labels(self, found: Rows, rows: Rows) -> Mapping[int, str]:
        """A total has a name that no record has."""
        records = set(rows).difference(found)
        labels: dict[int, str] = {}
        for column in reversed(self._names):
            taken = {column.cells[row] for row in records} | column.blanks
            labels |= {row: column.cells[row] for row in found if column.cells[row] not in taken}
        return labels

    def _names_a_whole(self, label: str) -> bool:
        words = words_of(label)
        # "Company C" is one of several.
        return bool(words) and (words[0] == "all" or set(words) <= _WHOLE | self._company)


def _values(column: Column) -> list[Decimal]:
    return [amount.value if amount else _NIL for amount in map(column.amount, column.cells)]


def _is_a_rate(column: Column) -> bool:
    first = next(filter(None, map(column.amount, column.values)), None)
    return column.units.percent or bool(first and first.unit == "%")


def _digits(printed: Decimal, computed: Decimal) -> int:
    """Zeros at the end say nothing, and nor does a digit that rounding has moved."""
    digits = "".join(map(str, printed.as_tuple().digits)).strip("0")
    off = abs(printed - computed).scaleb(-int(printed.as_tuple().exponent))
    return max(0, len(digits) - (len(str(int(off))) if off else 0))


def is_about(printed: Decimal, computed: Decimal, count: int) -> bool:
    """Each of `count` rows may have been rounded."""
    gap = abs(printed - computed)
    if gap > abs(printed) * _ROUNDING:
        return False
    return gap <= count * Decimal(1).scaleb(int(printed.as_tuple().exponent)) / 2
