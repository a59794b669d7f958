"""Which row of an old table is which of a new one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from deep_inquire.processor.jobs.diff.order import alike
from deep_inquire.processor.jobs.diff.tokens import key_of, without_numbers
from deep_inquire.processor.jobs.diff.units import Unit

_COMMON = 40  # tables that share a label or a figure, beyond which it tells none of them apart
_CANDIDATES = 12


@dataclass(frozen=True, eq=False)
class _Row:
    unit: Unit
    label: str
    group: str  # the label of the last row above it that has nothing else
    values: tuple[str, ...]


@dataclass(eq=False)
class _Table:
    rows: list[_Row]  # those still unpaired
    labels: set[str]
    features: set[str]
    heading: str
    place: float  # from 0 to 1


_SAMENESS: tuple[Callable[[_Row], Hashable], ...] = (
    lambda row: (row.group, row.label, row.values),
    lambda row: (row.group, row.label) if row.label else None,
    lambda row: (without_numbers(row.label), row.values),
    lambda row: row.label,
)


def paired_rows(old: Sequence[Unit], new: Sequence[Unit]) -> Iterator[tuple[Unit, Unit]]:
    """A table may pair with several, since pages cut tables in different places."""
    for before, after in _likely(_tables(old), _tables(new)):
        left, right = ({without_numbers(r.label) for r in t.rows} for t in (before, after))
        shared, fewest = len((left & right) - {"|"}), min(len(left - {"|"}), len(right - {"|"}))
        if shared < max(fewest / 2, min(2, len(before.labels), len(after.labels)), 1):
            continue
        for key in _SAMENESS:
            pairs = list(alike(before.rows, after.rows, key))
            yield from ((one.unit, other.unit) for one, other in pairs)
            taken = {row for pair in pairs for row in pair}
            for table in (before, after):
                table.rows = [row for row in table.rows if row not in taken]


def _tables(units: Sequence[Unit]) -> list[_Table]:
    rows: dict[int, list[_Row]] = defaultdict(list)
    for unit in units:
        if unit.table is not None:
            above = rows[unit.table][-1:]
            group = "".join(row.group if any(row.values) else row.label for row in above)
            label, *values = map(key_of, unit.cells)
            label = "|" if unit.kind == "header" else label
            rows[unit.table].append(_Row(unit, label, group, tuple(values)))
    tables = []
    for place, own in enumerate(rows.values()):
        labels = {without_numbers(row.label) for row in own} - {"|"}
        cells = {value for row in own for value in row.values if value}
        tables.append(_Table(own, labels, labels | cells, own[0].unit.under, place / len(rows)))
    return tables


def _likely(old: Sequence[_Table], new: Sequence[_Table]) -> list[tuple[_Table, _Table]]:
    """The best first."""
    index = defaultdict(list)
    for table in new:
        for feature in (*table.features, (table.heading, frozenset(table.labels))):
            index[feature].append(table)
    scored = []
    for table in old:
        found = (
            index.get(f, ()) for f in (*table.features, (table.heading, frozenset(table.labels)))
        )
        shared = Counter(other for others in found if len(others) <= _COMMON for other in others)
        # Ties are broken by place, since the order of a set differs from run to run.
        best = sorted(shared, key=lambda other: (-shared[other], other.place))[:_CANDIDATES]
        scored += [(_likeness(table, other), table, other) for other in best]
    return [(table, other) for _, table, other in sorted(scored, key=lambda one: -one[0])]


def _likeness(old: _Table, new: _Table) -> float:
    def overlap(one: set[str], other: set[str]) -> float:
        return len(one & other) / max(len(one | other), 1)

    content = overlap(old.labels, new.labels) + overlap(old.features, new.features)
    return content + 0.5 * (old.heading == new.heading) - 0.2 * abs(old.place - new.place)
