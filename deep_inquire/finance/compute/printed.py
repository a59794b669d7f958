"""A fact becomes a figure when it is cited or computed from."""

import re
from datetime import date
from pathlib import PurePosixPath

from deep_inquire.facts.metrics import catalogue, name_for
from deep_inquire.facts.passages import spot_of
from deep_inquire.facts.periods.calendars import (
    DAY,
    add_months,
    calendar_quarter_name,
    calendar_year,
)
from deep_inquire.facts.tables.plain import printed_number
from deep_inquire.facts.tables.scans import ocr_note
from deep_inquire.finance.compute.formulas import new_figure
from deep_inquire.text.caches import while_busy
from deep_inquire.text.numbers import units_of
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact, When
from deep_inquire.types.figures import Figure, Period

_ONLY_LOSS = re.compile(r"(?i)(?!.*(?:income|earnings|profit)).*\bloss\b.*")


def period_of_fact(fact: Fact) -> Period | None:
    """None unless the fact is of one year, quarter or day that is known."""
    return _period(fact.periods[0], fact.start, fact.end) if len(fact.periods) == 1 else None


@while_busy(4096)
def _period(when: When, start: date | None, last: date | None) -> Period | None:
    if not when.year or when.earlier or when.months % 3:
        return None
    quarter = when.part * (2 if when.months == 6 else 1)
    if not last and when.months in (3, 6, 9) and not (when.part or when.month):
        return None
    end = last or add_months(date(when.year, 12, 31), (when.month or 3 * quarter or 12) - 12)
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
        calendar = calendar_quarter_name(end)
    else:
        label = f"H{when.part} FY{when.year}" if when.part else f"{when.months} months to {end}"
        calendar = ""
    return Period(
        start=start or (add_months(end, -when.months) + DAY if when.months else None),
        end=end,
        label=label,
        fiscal_year=when.year,
        fiscal_quarter=None if is_year else quarter or _last_quarter(when),
        calendar=calendar if last else "",
        dated=last is not None,
    )


def _last_quarter(when: When) -> int | None:
    """Six or nine months are the year to date, unless they are named as the second half."""
    return when.months // 3 if when.months in (6, 9) else None


def as_figure(
    fact: Fact, passage: Passage, label: str = "", entity: str = "", segment: str = ""
) -> Figure:
    """`fact` must have a value. With a `label` it is a line by its printed name, and sign."""
    assert fact.value is not None
    metric = None if label else catalogue().get(fact.metric)
    value, unit = fact.value, fact.unit or ""
    if metric and metric.outflow:
        value = abs(value)
    elif metric and metric.profit and not fact.tag and _ONLY_LOSS.fullmatch(fact.label):
        value = -abs(value)
    elif not metric and fact.row is not None:
        value = abs(value).copy_sign(printed_number(fact).value)
    label = metric.label if metric else label or fact.label
    place = "column" if not fact.path or fact.label == fact.heading else "row"
    where = f"stated as {fact.printed}" if fact.row is None else f"the {place} “{fact.label}”"
    return new_figure(
        value=value,
        unit=unit,
        currency=units_of(unit)[1],
        entity=entity or fact.entity or passage.title or PurePosixPath(passage.url).name,
        aliases=passage.identity.aliases if fact.entity == passage.identity.company else (),
        metric=metric.name if metric else name_for(label),
        metric_label=label,
        segment=segment or fact.segment,
        period=period_of_fact(fact),
        basis=fact.basis or "GAAP",
        origin="document" if passage.origin == "document" else "web",
        url=passage.url,
        page=passage.page,
        spot=spot_of(fact, passage),
        tag=fact.tag,
        note="; ".join(filter(None, (where, ocr_note(fact)))),
    )
