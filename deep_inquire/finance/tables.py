"""Figures in the tables of pages and documents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from deep_inquire.errors import UsageError
from deep_inquire.facts.metrics import Metric, metric_called
from deep_inquire.facts.periods.calendars import DAY, add_months
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.finance.compute.formulas import new_figure
from deep_inquire.finance.prose import source_name
from deep_inquire.finance.records import read_records
from deep_inquire.text.numbers import SCALES, Quantity, parse_quantity
from deep_inquire.text.patterns import lowered
from deep_inquire.text.tables import split_row
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period

_SCALE = re.compile(r"(?i)\b(thousand|million|billion)s?\b")
_DOLLARS = re.compile(r"(?i)\$|dollars|\busd\b")
_PART_YEAR = re.compile(r"(?i)\b(?:three|six|nine|3|6|9|1[2-7]|2[4-8]|3[69]|40) (?:months|weeks)")
_QUARTER = re.compile(r"(?i)\b(?:three months|3 months|1[2-7] weeks|quarter)")
_COMPARISON = re.compile(r"(?i)change|\bvs\b|versus|growth|increase|decrease")
_PER_SHARE = re.compile(r"(?i)per (?:\w+ )?share|\beps\b")
_ADJUSTED = re.compile(r"(?i)adjusted|non-gaap|pro forma")
_ASIDE = re.compile(r"\s*\([^)]*\)|/?\s*\bloss\)|[:*]+$")


def read_tables(passage: Passage) -> list[Figure]:
    """A figure for each cell that has a row label, a dated column and a number, or the reverse."""
    figures: list[Figure] = []
    for table in re.finditer(r"(?m)(?:^\|.*\|[ \t]*(?:\n|$))+", passage.text):
        rows = [split_row(row) for row in table[0].splitlines()]
        rows = [row for row in rows if not re.fullmatch(r"[-: ]*", "".join(row))]
        caption = f"{passage.heading} {passage.text[: table.start()]}"
        figures += [*_records(passage, caption, rows)] or _cells(passage, caption, rows)
    return figures


def _records(passage: Passage, caption: str, rows: list[list[str]]) -> Iterator[Figure]:
    for record in read_records(rows[0], rows[1:]) if rows else ():
        for heading, cell in record.cells.items():
            if amount := parse_quantity(cell):
                scale = _SCALE.search(heading) or _SCALE.search(caption)
                power = SCALES[lowered(scale[1])] if scale else 0
                currency = "USD" if _DOLLARS.search(f"{heading} {caption}") else ""
                owned = replace(passage, title=record.owner or passage.title)
                figure = _figure(owned, heading, amount, record.period, power, currency)
                yield replace(figure, note=f"the column “{heading}”")


def _cells(passage: Passage, caption: str, rows: list[list[str]]) -> Iterator[Figure]:
    body = next((n for n, row in enumerate(rows) if n and _has_amounts(row)), len(rows))
    width = max(map(len, rows), default=0)
    headings = [" ".join(row[n] for row in rows[:body] if n < len(row)) for n in range(width)]
    context = f"{caption} {' '.join(headings)}"
    periods = [_period(heading, context) for heading in headings]
    scale = _SCALE.search(context)
    amounts = [q for row in rows[body:] for cell in row[1:] if (q := parse_quantity(cell))]
    currencies = {quantity.currency for quantity in amounts if quantity.currency}
    currency = currencies.pop() if len(currencies) == 1 else ""
    currency = currency or ("USD" if _DOLLARS.search(context) else "")
    for label, *cells in rows[body:]:
        for cell, period in zip(cells, periods[1:], strict=False):
            # Two columns for one period are segments or bases, which cannot be told apart here.
            if label and period and periods.count(period) == 1 and (amount := parse_quantity(cell)):
                power = SCALES[lowered(scale[1])] if scale else 0
                yield _figure(passage, label, amount, period, power, currency)


def _has_amounts(row: list[str]) -> bool:
    cells = (cell for cell in row[1:] if not re.fullmatch(r"(?:19|20)\d\d", cell))
    return any(parse_quantity(cell) for cell in cells)


def _period(heading: str, context: str) -> Period | None:
    try:
        points = read_when(heading, date.today()).points
    except UsageError:
        return None
    if len(points) != 1 or _COMPARISON.search(heading) or not (points[0].day or points[0].year):
        return None
    point = points[0]
    # A length that only the caption gives is safe only if it gives one.
    lengths = {
        found.lower() for found in _PART_YEAR.findall(heading) or _PART_YEAR.findall(context)
    }
    quarterly = bool(point.quarter or _QUARTER.search(" ".join(lengths) or heading))
    if not point.quarter and (len(lengths) > 1 or (lengths and not quarterly)):
        return None
    end = point.days(date.today())[1]
    year = point.year or (end - 7 * DAY).year
    label = str(point) if point.quarter else f"Quarter to {end}" if quarterly else f"FY{year}"
    if quarterly and not (point.quarter or point.day):
        label = f"{lengths.pop() if lengths else 'quarter'} of {year}"
    return Period(
        start=add_months(end, -3 if quarterly else -12) + DAY,
        end=end,
        label=label,
        fiscal_year=year,
        fiscal_quarter=point.quarter,
        dated=point.day is not None,
    )


def metric_of_row(label: str) -> Metric:
    """The catalogue's metric with just this name, or else a metric made of the label."""
    name = _ASIDE.sub("", label).strip() or label
    known = metric_called(re.sub(r"(?i)^total |, net$", "", name)) or metric_called(name)
    if known and known.kind not in ("market", "document") and not _ADJUSTED.search(label):
        return known
    return Metric(name=re.sub(r"\W+", "_", name.lower()).strip("_"), label=name, statement="table")


def _figure(
    passage: Passage, label: str, amount: Quantity, period: Period, power: int, currency: str
) -> Figure:
    metric = metric_of_row(label)
    if metric.kind == "ratio" and amount.unit != metric.unit:  # "Gross margin", in dollars
        metric = Metric(name=f"{metric.name}_amount", label=label)
    per_share = bool(_PER_SHARE.search(label))
    unscaled = amount.unit or amount.scale or per_share
    value: Decimal = amount.value if unscaled else amount.value * 10**power
    currency = "" if amount.unit or metric.unit else amount.currency or currency
    return new_figure(
        value=abs(value) if metric.outflow or metric.name == "cost_of_revenue" else value,
        unit=amount.unit
        or metric.unit
        or (f"{currency}/shares" if per_share and currency else currency),
        currency=currency,
        entity=source_name(passage),
        metric=metric.name,
        metric_label=metric.label,
        period=period,
        basis="adjusted" if _ADJUSTED.search(label) else "GAAP",
        origin="document" if passage.origin == "document" else "web",
        url=passage.url,
        page=passage.page,
        note=f"the row “{label}”",
    )
