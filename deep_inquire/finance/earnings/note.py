"""The lines of a note on one quarter: each result, and what it is held against."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.finance.compute.formulas import derive
from deep_inquire.finance.earnings.measures import Measure, measure_of
from deep_inquire.finance.earnings.phrases import read_phrase
from deep_inquire.finance.earnings.record import Issued, Record
from deep_inquire.finance.earnings.releases import Release, period_label
from deep_inquire.finance.earnings.results import change_in, year_before
from deep_inquire.finance.earnings.segments import REVENUE, breakdown
from deep_inquire.finance.estimates import Estimates, is_same_period
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import When
from deep_inquire.types.figures import Figure
from deep_inquire.types.guidance import NoteLine

_EPS = Measure(name="eps_diluted", words="EPS", says_gaap=True)
_MARGIN = Measure(name="operating_margin", words="operating margin", says_gaap=True)
_ALWAYS = (REVENUE, _EPS, replace(_EPS, adjusted=True, says_gaap=False))
_IF_ROOM = (
    replace(REVENUE, form="growth", organic=True),
    _MARGIN,
    replace(_MARGIN, adjusted=True, says_gaap=False),
    Measure(name="free_cash_flow", words="free cash flow"),
)
_MOST_RESULTS = 7  # unless more were guided or estimated
_MOST_COMMENTARY = 30  # passages
_FURTHEST = 20  # times a result, for an estimate with no unit of its own to be of that size
_BOILERPLATE = re.compile(
    r"(?i)forward.looking|safe harbor|cautionary|^about |non-gaap (?:financial )?measures|glossary"
)


class Note:
    def __init__(self, record: Record, release: Release, estimates: Estimates | None) -> None:
        self._record, self._release, self._estimates = record, release, estimates
        self._results = record.results(release)
        self._missing: list[tuple[str, str]] = []

    def lines(self) -> list[NoteLine]:
        found = [line for when in self._results.periods for line in self._results_of(when)]
        found += self._segments()
        period, source = period_label(self._results.quarter), self._release.cover.url
        for label, reason in self._missing:
            found.append(
                NoteLine(id=f"missing {label}", section="missing", label=label, missing=reason)
            )
        return [replace(line, period=line.period or period, source=source) for line in found]

    def _results_of(self, when: When) -> Iterator[NoteLine]:
        """The quarter's main lines. A year has only those that were guided or estimated."""
        issued = self._record.last_issued_for(when, self._release)
        guided = {one.statement.measure: one for one in issued}
        # Growth that is guided beside its level says nothing more.
        guided = {
            m: o
            for m, o in guided.items()
            if m.form == "level" or replace(m, form="level") not in guided
        }
        estimates = self._estimated(when)
        usual = (*_ALWAYS, *_IF_ROOM) if when.part else ()
        if when.part and not issued:
            self._missing.append(("guidance", self._why_unguided(when)))
        shown, unfound = 0, []
        labelled = {measure: measure for measure in usual}  # which say whether they are GAAP
        for alike in dict.fromkeys((*usual[: len(_ALWAYS)], *guided, *estimates, *usual)):
            measure = labelled.get(alike, alike)
            own = guided.get(measure)
            is_wanted = bool(own) or measure in estimates
            figure = self._results.of(own.statement.measure if own else measure, when)
            if figure and (is_wanted or shown < _MOST_RESULTS):
                shown += 1
                yield self._line(measure, when, figure, own, estimates.get(measure))
            elif not figure and (is_wanted or measure in _ALWAYS[:2]):
                unfound.append(measure.label)
        if unfound:
            reason = (
                f"No table in the release surely gives {period_label(when)}'s {', '.join(unfound)}."
            )
            self._missing.append((f"results for {period_label(when)}", reason))

    def _why_unguided(self, when: When) -> str:
        label = period_label(when)
        if any(release.next_quarter == when for release in self._record.releases):
            return f"The release before this one has no range for {label} that could be read."
        return f"The release before this one is not here, so {label} is not held against guidance."

    def _line(
        self,
        measure: Measure,
        when: When,
        figure: Figure,
        issued: Issued | None,
        estimate: Figure | None,
    ) -> NoteLine:
        own = issued.statement.measure if issued else measure
        old = self._results.of(own, year_before(when)) if measure.form == "level" else None
        line = replace(
            self._compared(f"{period_label(when)} {measure.label}", measure.label, figure, old),
            metric=measure.metric,
            basis=measure.basis,
            period=period_label(when),
        )
        if issued:
            row = self._record.row(issued)
            line = replace(
                line,
                guided_low=row.low,
                guided_high=row.high,
                outcome=row.outcome,
                guided_figures=row.range_figures,
            )
        return self._with_estimate(line, figure, estimate) if estimate else line

    def _compared(self, name: str, label: str, figure: Figure, old: Figure | None) -> NoteLine:
        change = change_in(old, figure) if old else None
        keep = self._record.keep
        return NoteLine(
            id=name,
            section="results",
            label=label,
            value=figure.value,
            unit=figure.unit,
            year_ago=old.value if old else None,
            change=change.value if change else None,
            value_figure="".join(keep(figure)),
            year_ago_figure="".join(keep(old)),
            change_figure="".join(keep(change)),
        )

    def _with_estimate(self, line: NoteLine, figure: Figure, estimate: Figure) -> NoteLine:
        is_amount = figure.unit != "%" and "/" not in figure.unit
        size = abs(estimate.value) * _FURTHEST
        if estimate.unit not in ("", figure.unit) or (
            is_amount and size < abs(figure.value) / _FURTHEST
        ):
            printed = estimate.spot.printed if estimate.spot else estimate.value
            reason = (
                f"Your estimate of {line.label} ({printed}) is not in the result's unit or scale. "
                "Give both in its heading, as in “Revenue ($ millions)”."
            )
            self._missing.append((f"estimate of {line.label}", reason))
            return line
        estimate = replace(estimate, unit=figure.unit, currency=figure.currency, basis=figure.basis)
        gap = None
        if figure.unit == "%" or estimate.value > 0:
            template = "actual - yours" if figure.unit == "%" else "(actual - yours) / yours * 100"
            gap = derive(
                template,
                {"actual": figure, "yours": estimate},
                unit="pp" if figure.unit == "%" else "%",
                metric=f"{figure.metric}_against_estimate",
                metric_label=f"{line.label} against your estimate",
            )
        return replace(
            line,
            estimate=estimate.value,
            against_estimate=gap.value if gap else None,
            estimate_figure="".join(self._record.keep(estimate)),
            against_estimate_figure="".join(self._record.keep(gap)),
        )

    def _estimated(self, when: When) -> dict[Measure, Figure]:
        """A file with no periods at all is taken to be for this quarter."""
        if self._estimates is None:
            return {}
        company, found = self._release.names[0], {}
        cells = self._estimates.of(company)
        is_dated = any(cell.name.when for cell in cells)
        wanted = when if is_dated else None
        own = [c for c in cells if is_same_period(c.name.when, wanted) and (is_dated or when.part)]
        for words in dict.fromkeys(cell.name.words for cell in own):
            phrase = read_phrase(words)
            if not (measure := measure_of(phrase)):
                if words != "price":
                    self._missing.append((words, f"Your “{words}” names no measure that is known."))
                continue
            try:
                cell = self._estimates.find(company, words, wanted)
            except UsageError as error:
                self._missing.append((f"estimate of {words}", f"Not compared: {error}."))
                continue
            if cell and cell.figure:
                self._record.cite(cell.passage)
                found[replace(measure, form="growth" if phrase.has("growth") else "level")] = (
                    cell.figure
                )
        if when.part and not own:
            reason = f"Your file has no estimate for {company} in {period_label(when)}."
            self._missing.append(("estimates", reason))
        return found

    def _segments(self) -> Iterator[NoteLine]:
        found = breakdown(self._results)
        if not found:
            reason = (
                "No table in the release splits the quarter's revenue into parts that add up to it."
            )
            self._missing.append(("segments", reason))
        for name, figure, old in found.parts if found else ():
            line = self._compared(f"segment {name}", name, figure, old)
            yield replace(
                line, section="segments", metric="revenue", breakdown=(found and found.kind) or None
            )


def commentary(release: Release) -> list[Passage]:
    """The prose on the quarter: not that on the year or the year to date, nor the small print."""
    found: list[Passage] = []
    is_on_the_quarter, heading, closed = True, "", set()
    for passage in release.passages:
        title = passage.own_heading
        if _BOILERPLATE.search(title) or (found and passage.table and passage.table.statement):
            break
        if passage.heading != heading:
            closed.add(heading)
            heading = passage.heading
        named = periods_in(title)
        if named or "year-to-date" in title.lower():
            is_on_the_quarter = any(when.months == 3 for when in named)
        phrase = read_phrase(title)
        is_outlook = phrase.has("forecast") and not phrase.has("past")
        # A heading that comes again stands under a segment's, which has been lost.
        is_orphan = bool(heading) and heading in closed
        if is_on_the_quarter and not (passage.table or is_outlook or is_orphan):
            found.append(passage)
    return found[:_MOST_COMMENTARY]
