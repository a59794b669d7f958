"""From the lines that were fetched to the figures that a question asks for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import Frequency, add_months, near
from deep_inquire.finance.compute import formulas
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import describe, period_of
from deep_inquire.finance.providers.base import Line
from deep_inquire.finance.request import Request
from deep_inquire.types.claims import Conflict
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period

_USUAL_RUN = 4


@dataclass
class Findings:
    """An answer, as it is put together."""

    figures: list[Figure] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)

    @property
    def answered(self) -> bool:
        return bool(self.passages) or any(figure.headline for figure in self.figures)

    def extend(self, other: "Findings") -> None:
        for name, items in vars(other).items():
            getattr(self, name).extend(items)

    def compute(self, what: str, formula: Callable[..., Figure], *inputs: object) -> None:
        """Adds a formula's result, or a note of why there is none."""
        try:
            self.figures.append(formula(*inputs))
        except Incalculable as error:
            self.notes.append(f"{what}: {error}.")


@dataclass(frozen=True)
class Series:
    """One company's line, and the periods of it that are wanted."""

    entity: str
    metric: Metric
    frequency: Frequency
    line: Line
    wanted: tuple[Period, ...] = ()
    absent: tuple[str, ...] = ()  # named periods that it lacks

    def at(self, end: date, days: int = 0) -> Figure | None:
        return next((f for f in self.line.figures if near(period_of(f).end, end, days)), None)

    @property
    def figures(self) -> list[Figure]:
        return [figure for period in self.wanted if (figure := self.at(period.end))]


def frequency_for(request: Request, metric: Metric) -> Frequency:
    when = request.when
    if "qoq" in request.operations and when.frequency != "ttm":
        return "quarterly"
    if when.frequency:
        return when.frequency
    latest_balance = metric.kind == "balance" and not request.operations & {"cagr"}
    return "quarterly" if latest_balance or when.points or when.year_to_date else "annual"


def choose(series: Series, request: Request, *, by_calendar: bool, extra: int = 0) -> Series:
    """`series` with the periods that the request names, or else its latest and `extra` more."""
    periods, when = series.line.periods, request.when
    if when.points:
        wanted, absent = when.named(periods, by_calendar)
        count = when.periods_back(series.frequency)
        if len(wanted) == 1 and count:
            stop = periods.index(wanted[0]) + 1  # "the five years to 2024"
            wanted = list(periods[max(0, stop - count - ("cagr" in request.operations)) : stop])
        return replace(series, wanted=tuple(wanted), absent=tuple(map(str, absent)))
    if when.year_to_date and series.frequency == "quarterly" and periods:
        current = [p for p in periods if p.fiscal_year == periods[-1].fiscal_year]
        return replace(series, wanted=tuple(current))
    several = when.several or request.operations & {"cagr", "average"}
    count = when.periods_back(series.frequency) or (_USUAL_RUN if several else 1)
    return replace(series, wanted=periods[-(count + extra + ("cagr" in request.operations)) :])


def line_up(group: Sequence[Series], request: Request) -> tuple[list[Series], list[str]]:
    """Several companies' series over the same stretch of the calendar, and how that was done."""
    when, frequency = request.when, group[0].frequency
    unit = "year" if frequency == "annual" else "quarter"
    latest = [_slot(series.line.periods[-1]) for series in group]
    # One company that is far behind must not hold the others back.
    reach = 1 if frequency == "annual" else 2
    common = min(slot for slot in latest if slot >= max(latest) - reach)
    chosen = [
        choose(series, request, by_calendar=not when.fiscal, extra=max(0, slot - common))
        for series, slot in zip(group, latest, strict=True)
    ]
    last = [(series.entity, series.wanted[-1]) for series in chosen if series.wanted]
    if len({period.end for _, period in last}) < 2 or not all(period.dated for _, period in last):
        return chosen, []
    ends = "; ".join(
        f"{entity}'s {period.label} ended {period.end}"
        + (period.calendar and f" (calendar {period.calendar})")
        for entity, period in last
    )
    if when.fiscal and when.points:
        return chosen, [f"Each company's own fiscal {unit}s are used, and they differ: {ends}."]
    notes = [
        f"Fiscal calendars differ, so each fiscal {unit} is lined up with the calendar {unit} "
        f"that it mostly covers: {ends}."
    ]
    if not when.points and max(latest) > common:
        ahead = ", ".join(s.entity for s, slot in zip(group, latest, strict=True) if slot > common)
        notes.append(f"Later {unit}s, which only {ahead} had reported, are shown as well.")
    return chosen, notes


def _slot(period: Period) -> int:
    year, _, quarter = period.calendar.partition(" Q")
    return int(year) * 4 + int(quarter) if quarter else int(year or period.end.year)


def analyse(series: Series, request: Request, *, alone: bool = True) -> Findings:
    """One company's figures, and the arithmetic over time that is asked of them."""
    figures, operations = series.figures, request.operations
    name = f"{series.entity} {series.metric.label}"
    found = Findings(figures=list(figures))
    holes = [period.label for period in series.wanted if not series.at(period.end)]
    if lacking := [*series.absent, *holes]:
        found.missing.append(f"{name} for {', '.join(lacking)}{_why_missing(series, holes)}")
    steps = [step for step in ("yoy", "qoq") if step in operations]
    ends_named = len(request.when.points) > 1 or request.when.since
    moved = operations & {"growth", "change"} or (
        alone and ends_named and operations & {"difference", "compare"}
    )
    if moved and not steps and "cagr" not in operations:
        steps = [] if ends_named and len(figures) == 2 else ["yoy"]
    for step in steps:
        for figure in figures[1:] if ends_named and len(figures) > 1 else figures:
            _add_growth(found, series, figure, step, absolute="change" in operations)
    whole = len(figures) > 1 and not series.absent
    ends_known = whole and all(series.at(series.wanted[end].end) for end in (0, -1))
    if ends_known and moved and ends_named:
        found.compute(f"The change in {name}", formulas.change, figures[0], figures[-1])
        if figures[0].unit != "%":
            found.compute(f"Growth of {name}", formulas.growth, figures[0], figures[-1])
    if ends_known and "cagr" in operations:
        found.compute(f"The CAGR of {name}", formulas.cagr, figures[0], figures[-1])
    if whole and not holes:
        if ("sum" in operations or request.when.summed) and series.metric.kind == "flow":
            found.compute(f"The sum of {name}", formulas.total, figures)
        if "average" in operations:
            found.compute(f"The average of {name}", formulas.average, figures)
    return found


def _why_missing(series: Series, holes: list[str]) -> str:
    if holes and series.metric.kind in ("per_share", "average_shares"):
        return " (not reported; figures per share cannot be derived by subtraction)"
    return " (not reported, or not meaningful)" if series.metric.kind == "ratio" else ""


def _add_growth(
    found: Findings, series: Series, figure: Figure, step: str, *, absolute: bool
) -> None:
    earlier = add_months(period_of(figure).end, -12 if step == "yoy" else -3)
    base = series.at(earlier, 20 if step == "yoy" else 35)
    if base is None:
        found.missing.append(
            f"growth of {describe(figure)} (no figure for the period to {earlier})"
        )
        return
    found.compute(f"Growth of {describe(figure)}", formulas.growth, base, figure, step)
    if absolute and figure.unit != "%":
        found.compute(f"The change in {describe(figure)}", formulas.change, base, figure)


def relate(top: Series, bottom: Series, request: Request) -> Findings:
    """One line as a share or a multiple of another."""
    found = Findings()
    percent = "share" in request.operations
    for figure in top.figures:
        if base := bottom.at(period_of(figure).end, 7):
            found.compute(f"The ratio of {describe(figure)}", formulas.ratio, figure, base, percent)
    return found


def compare(figures: Iterable[Figure], request: Request) -> Findings:
    """Differences and sums across companies, for each metric and calendar period."""
    groups: dict[tuple[str, str], list[Figure]] = {}
    for figure in figures:
        groups.setdefault((figure.metric, period_of(figure).calendar), []).append(figure)
    found = Findings()
    for group in groups.values():
        if len(group) < 2 or len({figure.entity for figure in group}) < len(group):
            continue
        what = f"Comparing {group[0].metric_label}"
        if "difference" in request.operations:
            for other in group[1:]:
                found.compute(what, formulas.difference, group[0], other)
        if "sum" in request.operations and group[0].currency:
            found.compute(what, formulas.combined, group)
    return found


def analyse_all(groups: Sequence[Sequence[Series]], request: Request) -> Findings:
    """`groups` has one list a metric, of one series a company."""
    found = Findings()
    lined_up: list[Sequence[Series]] = []
    for group in groups:
        if len(group) > 1 and len({series.frequency for series in group}) == 1:
            group, notes = line_up(group, request)
            found.notes += [] if lined_up else notes
        lined_up.append(group)
        for series in group:
            found.extend(analyse(series, request, alone=len(group) == 1))
    if len(lined_up) == 2 and request.operations & {"share", "ratio"}:
        bottoms = {series.entity: series for series in lined_up[1]}
        for top in (series for series in lined_up[0] if series.entity in bottoms):
            found.extend(relate(top, bottoms[top.entity], request))
    return found
