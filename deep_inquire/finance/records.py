"""Tables laid out as a database is: a row for each company and period, a column for each metric."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from deep_inquire.facts.metrics import metric_called
from deep_inquire.facts.periods.calendars import DAY, add_months, closing_year, near
from deep_inquire.text.numbers import parse_quantity
from deep_inquire.types.figures import Period

_OWNER = re.compile(r"(?i)(?:company|issuer|entity|firm)(?: name)?|name|ticker|symbol")
_TIME = re.compile(
    r"(?i)(?:(?:fiscal|financial|calendar) )?(?:year|quarter|period|fy|date)(?: end(?:ed|ing)?)?"
    r"(?: date)?|end date"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_QUARTER = re.compile(r"(?i)q([1-4])(?!\d)|^([1-4])$")
# Any other aside, such as "($m)" or "(adjusted)", would change what the numbers mean.
_UNIT = re.compile(
    r"(?i) \((?:(?:in|of|us|usd|dollars|thousands?|millions?|billions?)\b|[$%, ])+\)"
)


@dataclass(frozen=True)
class Record:
    owner: str  # "" in a table of one company
    period: Period
    cells: dict[str, str]  # by the heading of each metric's column


def read_records(headings: list[str], rows: list[list[str]]) -> Iterator[Record]:
    """Nothing, unless every column is understood: another could be a segment or a scenario."""
    names = [heading.replace("_", " ") for heading in headings]
    owners = [n for n, name in enumerate(names) if _OWNER.fullmatch(name)]
    times = [n for n, name in enumerate(names) if _TIME.fullmatch(name)]
    amounts = [n for n in range(len(names)) if n not in owners + times]
    rows = [row for row in rows if len(row) == len(names)]
    if not times or any(re.search(r"(?i)month|week|day\b", name) for name in names):
        return
    if not all(_is_amount(row[n]) for row in rows for n in amounts):
        return
    metrics = [n for n in amounts if _is_metric(names[n])]
    records = [
        Record(row[owners[0]] if owners else "", period, {names[n]: row[n] for n in metrics})
        for row in rows
        if (period := _period({names[n].lower(): row[n] for n in times}))
    ]
    seen = Counter((record.owner, record.period.label) for record in records)
    for record in records:
        if seen[record.owner, record.period.label] == 1:
            yield replace(record, period=_following(record, records))


def _is_amount(cell: str) -> bool:
    return bool(parse_quantity(cell)) or cell.lower() in ("", "-", "–", "—", "n/a", "na")


def _is_metric(heading: str) -> bool:
    name = _UNIT.sub("", heading)
    return "(" not in name and bool(metric_called(name))


def _period(cells: dict[str, str]) -> Period | None:
    """A date alone does not say how long the period was."""
    end = year = quarter = None
    for cell in cells.values():
        with suppress(ValueError):
            end = date.fromisoformat(cell[:10]) if "-" in cell else end
        if not re.match(r"\d{4}-\d\d-\d\d", cell):
            if not re.fullmatch(rf"(?i)(?:fy|fiscal|q[1-4]|{_YEAR.pattern}|[ -])*|[1-4]", cell):
                return None
            year = int(found[0]) if (found := _YEAR.search(cell)) else year
            quarter = int(found[1] or found[2]) if (found := _QUARTER.search(cell)) else quarter
    by_quarter = any("quarter" in heading for heading in cells)
    if end and not year and not by_quarter and any("year" in heading for heading in cells):
        year = closing_year(end)
    if not year or (by_quarter and not quarter):
        return None
    last = end or add_months(date(year, 12, 31), 3 * (quarter or 4) - 12)
    return Period(
        start=add_months(last, -3 if quarter else -12) + DAY,
        end=last,
        label=f"Q{quarter} FY{year}" if quarter else f"FY{year}",
        fiscal_year=year,
        fiscal_quarter=quarter,
        dated=end is not None,
    )


def _following(record: Record, records: list[Record]) -> Period:
    """A year of 52 or 53 weeks starts the day after the one before it ended."""
    period = record.period
    starts = (other.period.end + DAY for other in records if other.owner == record.owner)
    return next(
        (replace(period, start=day) for day in starts if period.start and near(day, period.start)),
        period,
    )
