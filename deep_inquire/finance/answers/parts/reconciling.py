"""The figures of a breakdown, held against the company's own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from deep_inquire.finance.answers.books import Books
from deep_inquire.finance.answers.series import series_for
from deep_inquire.finance.answers.timeline import Key, key_of
from deep_inquire.finance.compute.analysis import Series
from deep_inquire.finance.compute.formulas import flatten, period_of
from deep_inquire.text.numbers import in_full
from deep_inquire.types.figures import Figure
from deep_inquire.types.requests import Asked

_ROUNDING = Decimal("0.001")  # of the whole


class Reconciliation:
    def __init__(self, asked: Asked, books: Books, parts: Sequence[Series]) -> None:
        self._books = books
        self._whole = series_for(replace(asked, by=""), books)
        figures = self._whole.line.figures if self._whole else ()
        self._totals = [one.value for one in flatten(figures) if self._is_stated(one)]
        self._sums: defaultdict[Key, Decimal] = defaultdict(Decimal)
        for figure in (figure for series in parts for figure in series.figures):
            self._sums[key_of(period_of(figure))] += figure.value

    def holds_for(self, part: Series) -> bool:
        """A line that is found by its name alone may be from any table that has the segment."""
        return all(
            any(_is_about(self._sums[key_of(period_of(figure))], own) for own in self._totals)
            or all(map(self._is_reconciled, flatten([figure])))
            for figure in part.figures
        )

    def differences(self) -> Iterator[str]:
        """So that nobody takes the parts for all of the company, or adds up those that overlap."""
        whole = self._whole
        for figure in whole.figures[-1:] if whole and whole.metric.kind == "flow" else ():
            period = period_of(figure)
            total = self._sums.get(key_of(period))
            if total and figure.currency and not _is_about(total, figure.value):
                yield (
                    f"For {period.label} these parts add up to {in_full(total)}, and "
                    f"{figure.entity}'s own {figure.metric_label} is {in_full(figure.value)}."
                    + " Some may be included in others."
                    * (figure.metric == "revenue" and total > figure.value)
                )

    def _is_stated(self, figure: Figure) -> bool:
        passage = self._books.cited.get(figure.id)
        return bool(figure.tag or (passage and passage.table and passage.table.statement))

    def _is_reconciled(self, figure: Figure) -> bool:
        passage = self._books.cited.get(figure.id)
        if figure.inputs or figure.tag or not passage:
            return True
        is_pinned = (figure.metric, figure.segment) in self._books.pinned
        return is_pinned or self._books.breakdowns.is_reconciled(passage, self._totals)


def _is_about(total: Decimal, whole: Decimal) -> bool:
    return abs(total - whole) <= abs(whole) * _ROUNDING
