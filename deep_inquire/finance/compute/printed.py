"""A fact becomes a figure when it is cited or computed from."""

import re
from datetime import date
from pathlib import PurePosixPath

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.periods.calendars import DAY, add_months, calendar_quarter, calendar_year
from deep_inquire.facts.tables.plain import printed_number
from deep_inquire.finance.compute.formulas import new_figure
from deep_inquire.text.numbers import units_of
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact
from deep_inquire.types.figures import Figure, Period


def period_of_fact(fact: Fact) -> Period | None:
    """None unless the fact is of one year, quarter or day that is known."""
    if len(fact.periods) != 1 or not (when := fact.periods[0]).year or when.earlier:
        return None
    if when.months % 3:
        return None
    quarter = when.part if when.months in (0, 3) else when.part * 2
    if not fact.end and when.months in (3, 6, 9) and not (when.part or when.month):
        return None
    end = fact.end or add_months(date(when.year, 12, 31), (when.month or 3 * quarter or 12) - 12)
    is_year = (
        when.months == 12
        or not (when.months or when.month or quarter)
        or (quarter == 4 and not when.months)
    )
    if is_year:
        label, calendar = f"FY{when.year}", str(calendar_year(end))
    elif when.months in (0, 3):
        label = (
            f"Q{quarter} FY{when.year}" if quarter else f"{'Quarter to ' * bool(when.months)}{end}"
        )
        calendar = "{} Q{}".format(*calendar_quarter(end))
    else:
        label = f"H{when.part} FY{when.year}" if when.part else f"{when.months} months to {end}"
        calendar = ""
    return Period(
        start=fact.start or (add_months(end, -when.months) + DAY if when.months else None),
        end=end,
        label=label,
        fiscal_year=when.year,
        fiscal_quarter=None if is_year else quarter or None,
        calendar=calendar if fact.end else "",
        dated=fact.end is not None,
    )


def as_figure(fact: Fact, passage: Passage, label: str = "") -> Figure:
    """`fact` must have a value. With a `label` it is a line by its printed name, and sign."""
    assert fact.value is not None
    metric = None if label else catalogue().get(fact.metric)
    value, unit = fact.value, fact.unit or ""
    if metric and metric.outflow:
        value = abs(value)
    elif not metric and fact.row is not None:
        value = abs(value).copy_sign(printed_number(fact).value)
    label = metric.label if metric else label or fact.label
    place = "column" if not fact.path or fact.label == fact.heading else "row"
    return new_figure(
        value=value,
        unit=unit,
        currency=units_of(unit)[1],
        entity=fact.entity or passage.title or PurePosixPath(passage.url).name,
        aliases=passage.identity.aliases if fact.entity == passage.identity.company else (),
        metric=metric.name if metric else re.sub(r"\W+", "_", label.lower()).strip("_"),
        metric_label=label,
        segment=fact.segment,
        period=period_of_fact(fact),
        basis=fact.basis or "GAAP",
        origin="document" if passage.origin == "document" else "web",
        url=passage.url,
        page=passage.page,
        tag=fact.tag,
        note=f"stated as {fact.printed}" if fact.row is None else f"the {place} “{fact.label}”",
    )
