"""The columns that say whose and when a row is, in a table laid out as a database is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.tables.layout import BodyRow, bare
from deep_inquire.facts.tables.plain import cell_quantity
from deep_inquire.types.facts import When

_OWNER = re.compile(r"(?i)(?:company|issuer|entity|firm)(?: name)?|ticker|symbol")
_TIME = re.compile(
    r"(?i)(?:(?:fiscal|financial|calendar) )?(?:year|quarter|month|period|fy|date)"
    r"(?: end(?:ed|ing)?)?(?: date)?|end date"
)
_SAMPLE = 200  # rows


@dataclass(frozen=True)
class Keys:
    owners: tuple[int, ...] = ()
    times: tuple[int, ...] = ()
    labels: tuple[int, ...] = (0,)
    headings: tuple[str, ...] = ()

    @property
    def places(self) -> tuple[int, ...]:
        return (*self.owners, *self.times, *self.labels)

    def owner(self, row: BodyRow) -> str:
        return row.cells[self.owners[0]] if self.owners else ""

    def label(self, row: BodyRow) -> str:
        return " ".join(dict.fromkeys(filter(None, (row.cells[p] for p in self.labels))))

    def period(self, row: BodyRow) -> When:
        """A date alone does not say how long the period was; its column's heading may."""
        when, year = When(), 0
        for place in self.times:
            heading, cell = self.headings[place].lower(), row.cells[place]
            named = periods_in(f"Q{cell}" if "quarter" in heading and len(cell) == 1 else cell)
            own = named[0] if len(named) == 1 else When()
            if "month" in heading:
                own = replace(own, months=1, month=own.month or int(cell.isdigit() and cell) % 13)
            year = own.year if own.year and not own.day else year
            months = 3 if "quarter" in heading else 12 * ("year" in heading and bool(own.day))
            when = replace(own, months=own.months or months).completed_by(when)
            when = replace(when, end_year=own.year) if own.day else when
        return replace(when, year=year or when.year, months=3 if when.part else when.months)


def key_columns(rows: Sequence[BodyRow]) -> Keys:
    first = rows[0]
    headings = (first.corner, *(column.heading for column in first.columns[1:]))
    names = [re.sub(r"[\s_]+", " ", heading.rpartition(" | ")[2]).strip() for heading in headings]
    cells = list(zip(*(row.cells for row in rows[:_SAMPLE]), strict=True))
    owners = tuple(p for p, name in enumerate(names) if _OWNER.fullmatch(name))
    times = tuple(
        p
        for p, name in enumerate(names)
        if _TIME.fullmatch(name)
        and all(len(c) <= 2 or (periods_in(c) and not bare(c)) for c in cells[p])
    )
    # A table of one row, such as the count of a vote, needs no label.
    is_unlabelled = times or (len(rows) == 1 and names[0] and "," in cells[0][0])
    is_figure = is_unlabelled and all(cell_quantity(cell) for cell in cells[0] if cell)
    labels = [] if 0 in (*owners, *times) or is_figure else [0]
    for place in range(1, len(cells) - 1):
        if place in (*owners, *times):
            continue
        if any(cell_quantity(cell) or re.match(r"\W{0,3}\d", cell) for cell in cells[place]):
            break
        labels.append(place)
    return Keys(owners, times, tuple(labels), tuple(names))
