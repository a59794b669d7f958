"""Each column's figures for one company, all of one period: the latest that they all have."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.periods.calendars import add_months, near
from deep_inquire.facts.periods.ranges import order_of
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.formulas import flatten, length_of, period_of
from deep_inquire.finance.jobs.grid.columns import is_priced
from deep_inquire.finance.listed.lookup import asking_for
from deep_inquire.text.caches import fetched_once
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.requests import Answer, Asked, Frequency, Point, Timeframe

_OLDEST_MONTHS = 13  # before the latest period, for a figure to stand in
_ALWAYS_REPORTED = ("total_assets", "net_income", "revenue")
_OVER_TIME = frozenset(("cagr", "average", "sum"))
_OVER_A_SPAN = ("price_return", "total_return", "volume", "price_range", "price_history", "splits")


class Reader:
    """`answer` is one source of one company's figures."""

    def __init__(self, answer: Callable[[Asked], Findings]) -> None:
        self._answer = answer
        self._found: dict[Asked, Findings] = {}

    def read(self, columns: Sequence[str], asked: Sequence[Asked]) -> Findings:
        """One answer for each of `asked`, whose column is the one in its place in `columns`.

        An answer has a `period` only if its figure stands in: it is the period that was wanted.
        """
        groups: dict[object, list[int]] = {}
        for number, (column, one) in enumerate(zip(columns, asked, strict=True)):
            groups.setdefault(number if is_priced(one) else (column, one.when), []).append(number)
        found = Findings()
        answers: dict[int, Answer] = {}
        for numbers in groups.values():
            own = self._group([asked[number] for number in numbers])
            answers |= dict(zip(numbers, own.answers, strict=True))
            found.figures += own.figures
            found.passages += own.passages
        found.answers = [answers[number] for number in range(len(asked))]
        found.figures, found.passages = flatten(found.figures), list(dict.fromkeys(found.passages))
        return found

    @fetched_once
    def periods(self) -> list[Period]:
        """Those that the company has reported lately, newest first."""
        spans = [
            Timeframe(frequency="annual", count=2, unit="year"),
            Timeframe(frequency="quarterly", count=5, unit="quarter"),
        ]
        known: list[Period] = []
        for asked in (asking_for(name, when) for when in spans for name in _ALWAYS_REPORTED):
            for period in map(period_of, self._asked(asked).figures):
                if not any(near(period.end, other.end) for other in known):
                    known.append(period)
        known.sort(key=lambda period: period.end, reverse=True)
        return [p for p in known if p.end >= add_months(known[0].end, -_OLDEST_MONTHS)]

    def _group(self, group: list[Asked]) -> Findings:
        first = group[0]
        if is_priced(first):
            return self._together([self._on_its_day(first)])
        when = first.when
        is_fixed = when.points or when.year_to_date or (when.count or 1) > 1
        is_fixed = is_fixed and (when.points or when.frequency != "ttm")
        if is_fixed or any(_has_its_own_time(one) for one in group):
            return self._together(_with_whole_years(group))
        attempts = []
        for period, frequency, stands_in in self._choices(group):
            tried = [_for(one, period, frequency) for one in group]
            found = self._together(_with_whole_years(tried))
            attempts.append(found)
            if any("not meaningful" in (answer.missing or "") for answer in found.answers):
                return found  # that is the answer, and an older figure would hide the loss
            if len(found.figures) == len(group) and all(
                frequency == "quarterly" or length_of(period_of(figure)) in (0, 12)
                for figure in found.figures
            ):
                wanted = _named(self.periods[0], when.frequency or "ttm") if stands_in else None
                found.answers = [replace(answer, period=wanted) for answer in found.answers]
                return found
        lacking = (found for found in attempts if len(found.figures) < len(group))
        return next(lacking, None) or self._together(group)

    def _choices(self, group: Sequence[Asked]) -> Iterator[tuple[Period, Frequency, bool]]:
        """Each with whether it is not what was asked for."""
        said = group[0].when.frequency
        if any("qoq" in one.operations for one in group) and not said:
            said = "quarterly"
        periods = [p for p in self.periods if said != "annual" or _ends_a_year(p)]
        for number, period in enumerate(periods):
            if said == "quarterly":
                yield period, "quarterly", bool(number)
                continue
            if _ends_a_year(period):
                yield period, "annual", bool(number)
            if said != "annual":
                yield period, "ttm", bool(number)
        if periods and not said:  # one 10-Q has no twelve months
            yield periods[0], "quarterly", True

    def _on_its_day(self, asked: Asked) -> Asked:
        """A price for a fiscal period is that of its last day, and not of the calendar's."""
        when = asked.when
        if asked.terms[0].metric in _OVER_A_SPAN or asked.operations:
            return asked
        if len(when.points) != 1:
            return replace(asked, when=when if when.points else Timeframe())
        if when.points[0].day or when.calendar:
            return asked
        for name in _ALWAYS_REPORTED:
            for figure in self._asked(asking_for(name, when)).figures:
                if not order_of(when.points[0], period := period_of(figure), False):
                    return replace(asked, when=Timeframe(points=(Point(day=period.end),)))
        return replace(asked, unread="the last day of that fiscal period is not known")

    def _together(self, group: Sequence[Asked]) -> Findings:
        """It has a figure for each of `group` that has one."""
        together = Findings()
        for asked in group:
            found = self._asked(asked)
            figure, reason = _the_figure(found, asked)
            together.figures += [figure] if figure else []
            together.passages += found.passages if figure else []
            together.answers.append(
                Answer(
                    metric=asked.label, figure=figure.id if figure else None, missing=reason or None
                )
            )
        return together

    def _asked(self, asked: Asked) -> Findings:
        if asked not in self._found:
            self._found[asked] = self._answer(asked)
        return self._found[asked]


def _the_figure(found: Findings, asked: Asked) -> tuple[Figure | None, str]:
    if lacking := next((answer.missing for answer in found.answers if answer.missing), ""):
        return None, lacking.partition(": ")[2]
    given = {answer.figure for answer in found.answers}
    figures = [figure for figure in found.figures if figure.id in given]
    if asked.operations in (("yoy",), ("qoq",)):  # it comes with the level
        amounts = [figure for figure in figures if figure.metric.endswith("_change")]
        figures = [figure for figure in figures if figure.metric.endswith(asked.operations)]
        if amounts and not figures:
            return None, f"not meaningful as a percentage; it moved by {format_figure(amounts[0])}"
    if len(figures) > 1:
        return None, f"it has {len(figures)} figures: give each period or part a column"
    return (figures[0], "") if figures else (None, "it was not found")


def _has_its_own_time(asked: Asked) -> bool:
    return bool(_OVER_TIME & {*asked.operations}) or asked.terms[0].basis == "forecast"


def _ends_a_year(period: Period) -> bool:
    return bool(period.fiscal_year) and (period.fiscal_quarter == 4 or period.label[:2] == "FY")


def _for(asked: Asked, period: Period, frequency: Frequency) -> Asked:
    point = Point(day=period.end)
    if frequency == "annual":
        point = Point(year=period.fiscal_year)
    elif period.fiscal_quarter or _ends_a_year(period):
        point = Point(year=period.fiscal_year, quarter=period.fiscal_quarter or 4)
    if frequency == "ttm" and not all(term.metric for term in asked.terms):
        frequency = "quarterly"  # a line that is known only by its name may not add up
    return replace(asked, when=Timeframe(frequency=frequency, points=(point,), fiscal=True))


def _with_whole_years(group: list[Asked]) -> list[Asked]:
    """A quarter's flow against a balance would be a quarter of the usual figure."""
    kinds = {catalogue()[term.metric].kind for one in group for term in one.terms if term.metric}
    if not ({"flow", "balance"} <= kinds and group[1:] and group[0].when.frequency == "quarterly"):
        return group
    return [replace(one, when=replace(one.when, frequency="ttm", months=0)) for one in group]


def _named(period: Period, frequency: Frequency) -> str:
    return (
        "the latest fiscal year"
        if frequency == "annual"
        else (
            f"the {'quarter' if frequency == 'quarterly' else 'twelve months'} to "
            f"{period.end if period.dated else period.label}"
        )
    )
