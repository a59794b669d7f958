"""Several printings of one statement as one. Two lines are joined only on evidence."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from deep_inquire.finance.statements.rows import (
    SUM,
    by_column,
    columns_of,
    digits_in,
    in_order,
    last_digit,
    standing,
)
from deep_inquire.types.statements import Column, Entry, StatementRow

_TELLING_DIGITS = 3
_DIRECTIONS = frozenset(
    re.findall(
        r"\w+",
        "income loss losses earnings profit gain gains expense benefit provision deficit equity "
        "increase decrease provided generated used by in for from of on to and "
        "proceeds payments borrowing borrowings repayment repayments",
    )
)
_PERIOD = re.compile(r"(?i)\b(?:the )?(?:fiscal )?(?:year|period|quarter)$")
_ASIDE = re.compile(r"\([^()]*\)")
# The shares issued, or an allowance: these change with every filing.
_CLAUSE_WITH_NUMBERS = re.compile(r"(?:[,;:]|\s[-–—]|[–—]|\bnet of\b|\bless\b)[^,;:–—]*\d.*")


@dataclass(eq=False)
class _Line:
    """One line of the joined statement, as each filing prints it, the latest first."""

    printings: list[StatementRow] = field(default_factory=list)
    totals: "set[_Line]" = field(default_factory=set)  # that it is a part of

    @property
    def id(self) -> str:
        """The oldest's, so that a workbook's rows keep theirs."""
        return self.printings[-1].id


def join(statements: Sequence[Sequence[StatementRow]]) -> list[StatementRow]:
    """`statements` come the latest first. That one gives the order and the labels."""
    lines: list[_Line] = []
    owners: dict[str, tuple[Column, int]] = {}
    homes: list[dict[str, _Line]] = []
    for number, rows in enumerate(statements):
        homes.append(_Pairing(lines, rows).placed())
        for column in columns_of(rows):
            if column.key not in owners or standing(column) > standing(owners[column.key][0]):
                owners[column.key] = column, number
    entries: defaultdict[_Line, list[tuple[int, Entry]]] = defaultdict(list)
    checks: dict[str, StatementRow] = {}
    for number, (rows, home) in enumerate(zip(statements, homes, strict=True)):
        for row in rows:
            if row.kind != "check":
                entries[home[row.id]] += ((number, entry) for entry in row.entries)
                continue
            kind, _, total = row.id.partition(":")
            name = f"{kind}:{home[total].id}"
            own = [_renamed(e, home) for e in row.entries if owners[e.column.key][1] == number]
            known = checks.get(name) or replace(row, id=name, entries=())
            checks[name] = replace(known, entries=in_order([*known.entries, *own]))
    place = {SUM + line.id: number for number, line in enumerate(lines)}
    return [
        *(_merged(line, entries[line], owners) for line in lines),
        *sorted(checks.values(), key=lambda check: place.get(check.id, len(place))),
    ]


def _renamed(entry: Entry, home: dict[str, _Line]) -> Entry:
    return replace(entry, addends=tuple(replace(a, row=home[a.row].id) for a in entry.addends))


def _merged(
    line: _Line, entries: Sequence[tuple[int, Entry]], owners: dict[str, tuple[Column, int]]
) -> StatementRow:
    latest = next((r for r in line.printings if any(e.value for e in r.entries)), line.printings[0])
    label = line.printings[0].label
    names = {_plain(label): label}
    for row in line.printings:
        names |= {_plain(name): name for name in (row.label, *row.other_labels)}
    step = max(map(last_digit, line.printings))
    kept = (
        _standing_entry(column, owner, [e for e in entries if e[1].column.key == key], step)
        for key, (column, owner) in owners.items()
    )
    return replace(
        line.printings[0],
        id=line.id,
        kind="total" if any(row.kind == "total" for row in line.printings) else latest.kind,
        unit=latest.unit,
        scale=latest.scale,
        decimals=latest.decimals,
        tags=tuple(dict.fromkeys(tag for row in line.printings for tag in row.tags)),
        other_labels=tuple(names.values())[1:],
        entries=in_order(filter(None, kept)),
    )


def _standing_entry(
    column: Column, owner: int, versions: Sequence[tuple[int, Entry]], step: Decimal
) -> Entry | None:
    """The latest filing's, with the first value that differs by more than a change of scale."""
    own = next((entry for number, entry in versions if number == owner), None)
    entry = own or Entry(column=column)
    if own and own.value is None and own.note:
        return own
    for _, older in sorted(versions, key=lambda pair: standing(pair[1].column)):
        if older.column.form == "release" != column.form and older.value is not None and not own:
            continue  # a release's lines are condensed, so theirs are no loss
        firsts = [(older.earlier, older.earlier_figure, older.earlier_source)]
        for value, figure, source in [*firsts, (older.value, older.figure, older.column.source)]:
            if value is not None and 2 * abs(value - (entry.value or 0)) > step:
                return replace(entry, earlier=value, earlier_figure=figure, earlier_source=source)
    return own


def _letters(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower().replace("&", "and")))


def _plain(label: str) -> str:
    label = _PERIOD.sub("period", label)
    return _letters(_CLAUSE_WITH_NUMBERS.sub("", _ASIDE.sub("", label))) or _letters(label)


def _names(row: StatementRow) -> list[str]:
    return [_plain(label) for label in (row.label, *row.other_labels)]


def _are_alike(one: StatementRow, other: StatementRow) -> bool:
    """Rows of different sorts or currencies are never one line."""
    currencies = {row.unit.partition("/")[0] for row in (one, other)} - {""}
    return len(currencies) < 2 and _sort(one) == _sort(other)


def _are_totals(row: StatementRow, line: _Line) -> bool:
    return row.kind == line.printings[-1].kind == "total"


def _is_the_cash(row: StatementRow) -> bool:
    return row.timing == "opening" or (row.timing == "closing" and row.kind == "total")


def _is_either_way(row: StatementRow, line: _Line) -> bool:
    """As "Net decrease in cash" is one of the ways to read "Net increase (decrease) in cash"."""
    for other in line.printings:
        short, long = sorted((row.label, other.label), key=len)
        few, many = (set(re.findall(r"\w+", label.lower())) for label in (short, long))
        if "(" in long and few <= many and many - few <= _DIRECTIONS:
            return True
    return False


def _sort(row: StatementRow) -> Hashable:
    timing = row.timing if row.timing != "unknown" else ""
    return row.kind == "heading", row.is_amount, row.unit == "shares", timing


class _Pairing:
    """Finds each row of an older statement among the lines so far, on the best evidence first."""

    def __init__(self, lines: list[_Line], rows: Sequence[StatementRow]) -> None:
        self._lines = lines
        self._rows = [row for row in rows if row.kind != "check"]
        self._home: dict[str, _Line] = {}
        self._totals: defaultdict[str, set[str]] = defaultdict(set)
        for check in (row for row in rows if row.id.startswith(SUM)):
            for addend in (addend for entry in check.entries for addend in entry.addends[1:]):
                self._totals[addend.row].add(check.id.removeprefix(SUM))

    def placed(self) -> dict[str, _Line]:
        """The line of each row, by its id. A row that is none of them becomes a new line."""
        self._by(lambda row: [row.id])
        self._by(lambda row: [(tag, name) for tag in row.tags for name in _names(row)])
        self._by(lambda row: row.tags)
        # Totals come first, since they tell one section's "Other" from another's.
        self._by(lambda row: _names(row) if row.kind == "total" else ())
        self._by_values(_are_totals)
        self._by(lambda row: [row.metric] if row.kind == "total" and row.metric else ())
        self._by(lambda row: [row.timing] if _is_the_cash(row) else ())
        self._pair(lambda row, line: _are_totals(row, line) and _is_either_way(row, line))
        self._by(lambda row: [(_plain(row.group), _letters(row.label))], self._is_beside)
        self._by(lambda row: [(_plain(row.group), name) for name in _names(row)], self._is_beside)
        self._by(_names, self._is_beside)
        self._by(_names_under_heading, lambda row, line: row.kind == line.printings[-1].kind)
        self._by_values(self._is_beside)
        self._pair(lambda row, line: self._is_beside(row, line) and _is_either_way(row, line))
        self._by_values(lambda row, line: _plain(row.label) in _names(line.printings[-1]))
        self._by_values(lambda row, line: True, 2 * _TELLING_DIGITS)
        self._insert_the_rest()
        for row in self._rows:
            line = self._home[row.id]
            line.printings.append(row)
            line.totals |= {self._home[total] for total in self._totals[row.id]}
        return self._home

    def _is_beside(self, row: StatementRow, line: _Line) -> bool:
        """Whether they are parts of one total, or neither is part of any."""
        totals = {self._home.get(total) for total in self._totals[row.id]}
        return bool(totals & line.totals) or not (totals or line.totals)

    def _by(
        self,
        keys: Callable[[StatementRow], Iterable[Hashable]],
        also: Callable[[StatementRow, _Line], bool] = lambda row, line: True,
    ) -> None:
        known = {line: {k for row in line.printings for k in keys(row)} for line in self._free}
        own = {row.id: set(keys(row)) for row in self._rows if row.id not in self._home}
        self._pair(lambda row, line: bool(own[row.id] & known[line]) and also(row, line))

    def _by_values(
        self, also: Callable[[StatementRow, _Line], bool], digits: int = _TELLING_DIGITS
    ) -> None:
        self._pair(lambda row, line: _agreeing_digits(row, line) >= digits and also(row, line))

    def _pair(self, fits: Callable[[StatementRow, _Line], bool]) -> None:
        """Only where each is the other's one candidate."""
        free = self._free
        found = {
            row.id: [n for n in free if _are_alike(row, n.printings[0]) and fits(row, n)]
            for row in self._rows
            if row.id not in self._home
        }
        wanted = [line for lines in found.values() for line in lines]
        for name, lines in found.items():
            if len(lines) == 1 and wanted.count(lines[0]) == 1:
                self._home[name] = lines[0]

    @property
    def _free(self) -> list[_Line]:
        taken = set(self._home.values())
        return [line for line in self._lines if line not in taken]

    def _insert_the_rest(self) -> None:
        """After the row that it followed; or, if it opens or closes a section, before the next."""
        paired = dict(self._home)
        before: StatementRow | None = None
        for number, row in enumerate(self._rows):
            if row.id not in paired:
                line = self._home[row.id] = _Line()
                later = [paired[r.id] for r in self._rows[number:] if r.id in paired]
                if row.kind == "heading" and not self._heads_only_new_lines(number, paired):
                    before = None
                    continue
                limits = [paired[total] for total in self._totals[row.id] if total in paired]
                opens = before is None or (before.kind == "total" and before.id in paired)
                if before and not (later and (opens or row.kind == "total")):
                    place = self._lines.index(self._home[before.id]) + 1
                else:
                    place = self._lines.index(later[0]) if later else len(self._lines)
                self._lines.insert(min([place, *map(self._lines.index, limits)]), line)
            before = row

    def _heads_only_new_lines(self, number: int, paired: dict[str, _Line]) -> bool:
        """Else it is a heading that has been reworded."""
        if not paired:
            return True
        group = self._rows[number].label
        below = [row for row in self._rows[number + 1 :] if row.group == group]
        return bool(below) and not any(row.id in paired for row in below)


def _names_under_heading(row: StatementRow) -> Iterator[Hashable]:
    """Elsewhere than in an income statement, one name can be an asset and a liability."""
    if row.group or row.statement == "income":
        yield from ((_plain(row.group), name) for name in _names(row))


def _agreeing_digits(row: StatementRow, line: _Line) -> int:
    """In the periods that they share, unless they differ in any of those."""
    own = {entry.column.key: entry.value for entry in row.entries if entry.value is not None}
    most = 0
    for printing in line.printings if own else ():
        shared = [(own[key], e.value) for key, e in by_column(printing).items() if key in own]
        if all(one == other for one, other in shared):
            most = max(most, digits_in(one for one, _ in shared))
    return most
