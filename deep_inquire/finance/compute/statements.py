"""Any metric of one company from one source: reported, trailing, or by its formula."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from deep_inquire.facts.metrics import OPENING, Metric, catalogue
from deep_inquire.facts.periods.calendars import DAY, Frequency, near
from deep_inquire.finance.compute.expression import Incalculable, names_in
from deep_inquire.finance.compute.formulas import add, derive, period_of
from deep_inquire.finance.providers.base import Line, Reported
from deep_inquire.types.figures import Figure, Period

ReadLine = Callable[[Metric, Reported], Line]


def series(read: ReadLine, metric: Metric, frequency: Frequency) -> Line:
    if metric.yearly and frequency == "quarterly":
        frequency = "ttm"
    line = _reported(read, metric, frequency) if metric.statement else Line()
    if not metric.formula or (line.figures and len(line.figures) == len(line.periods)):
        return line
    computed = _computed(read, metric, frequency)
    figures = {period_of(f).end: f for f in (*computed.figures, *line.figures)}
    return Line(tuple(figures[end] for end in sorted(figures)), line.periods or computed.periods)


def _reported(read: ReadLine, metric: Metric, frequency: Frequency) -> Line:
    if frequency != "ttm":
        return read(metric, frequency)
    quarters = read(metric, "quarterly")
    if metric.kind == "balance":
        return quarters
    years = {period_of(figure).end: figure for figure in read(metric, "annual").figures}
    summed = {} if metric.kind == "average_shares" else dict(_trailing(quarters.figures))
    figures = []
    for period in quarters.periods:
        if figure := years.get(period.end) or summed.get(period):
            figures.append(replace(figure, period=_twelve_months(period, figure)))
    return Line(tuple(figures), tuple(_twelve_months(period) for period in quarters.periods))


def _twelve_months(quarter: Period, figure: Figure | None = None) -> Period:
    start = period_of(figure).start if figure else None
    return replace(quarter, start=start, label=f"TTM to {quarter.label}")


def _trailing(quarters: tuple[Figure, ...]) -> Iterator[tuple[Period, Figure]]:
    for stop in range(4, len(quarters) + 1):
        four = quarters[stop - 4 : stop]
        periods = [period_of(figure) for figure in four]
        unbroken = all(b.start and near(a.end, b.start) for a, b in pairwise(periods))
        if unbroken and len({figure.unit for figure in four}) == 1:
            whole = Period(start=periods[0].start, end=periods[-1].end)
            yield periods[-1], add(four, period=whole, note="the sum of four quarters")


def _computed(read: ReadLine, metric: Metric, frequency: Frequency) -> Line:
    names = sorted(metric.parts, key=lambda name: name.startswith(OPENING))
    lines = {n: series(read, catalogue()[n.removeprefix(OPENING)], frequency) for n in names}
    figures = []
    for lead in lines[names[0]].figures:
        period = period_of(lead)
        operands = {}
        for name, line in lines.items():
            day = period.start and period.start - DAY if name.startswith(OPENING) else period.end
            if found := [f for f in line.figures if day and near(period_of(f).end, day)]:
                operands[name] = found[0]
        if len(operands) == len(names) and (figure := _apply(metric, operands)):
            figures.append(figure)
    return Line(tuple(figures), lines[names[0]].periods)


def _apply(metric: Metric, operands: dict[str, Figure]) -> Figure | None:
    """None where the result would mean nothing, as a return on negative equity does."""
    divisors = names_in(metric.formula.partition("/")[2])
    if any(operands[name].value < 0 for name in divisors):
        return None
    unit = metric.unit_in(next(iter(operands.values())).unit)
    words = metric.formula.replace("_", " ").replace("*", "×")
    try:
        return derive(
            metric.formula,
            operands,
            metric=metric.name,
            metric_label=metric.label,
            unit=unit,
            note=f"computed as {words}",
        )
    except Incalculable:
        return None
