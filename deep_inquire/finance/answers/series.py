"""The line that was asked for, over the periods that were asked for."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.finance.answers.books import Books, printed_metric
from deep_inquire.finance.answers.excluding import line_excluding
from deep_inquire.finance.compute import analysis
from deep_inquire.finance.compute.analysis import Series
from deep_inquire.finance.compute.formulas import period_of
from deep_inquire.finance.compute.statements import line_asked, metric_asked
from deep_inquire.finance.providers.base import Line
from deep_inquire.types.requests import UNIDENTIFIED, Asked, Frequency, Term

_MOST_NAMED = 8  # periods, in a message
_REVENUE = Term(wording="revenue", metric="revenue")


def as_bare_metric(asked: Asked) -> Asked:
    """For its first term's metric alone, without the words that narrow it."""
    term = asked.terms[0]
    label = catalogue()[term.metric].label
    return replace(asked, label=label, terms=(replace(term, words="", wording=label),))


def series_for(asked: Asked, books: Books) -> Series | None:
    """None if no period of the line is held at all."""
    metric = metric_asked(asked, printed_metric(asked.terms[0]))
    by_calendar = asked.when.calendar
    preferred = analysis.frequency_for(asked, metric)
    frequencies: list[Frequency] = [
        preferred,
        *(f for f in ("annual", "quarterly") if f != preferred),
    ]
    held: list[Series] = []
    for frequency in frequencies:
        line = _line(asked, metric, books, frequency)
        whole = Series(books.holdings.name, metric, frequency, line)
        if frequency == preferred or not asked.when.frequency:
            chosen = analysis.choose(whole, asked, by_calendar=by_calendar)
            if chosen.figures:
                return _with_unread_periods(chosen, asked, books)
        if line.figures or line.refused:
            held.append(whole)
    if not held:
        return None
    others = tuple(period_of(series.line.figures[-1]) for series in held if series.line.figures)
    empty = next(
        (s for s in held if s.frequency == preferred),
        replace(held[0], line=Line(), frequency=preferred),
    )
    chosen = replace(analysis.choose(empty, asked, by_calendar=by_calendar), latest=others)
    return _with_unread_periods(chosen, asked, books) if empty.line.figures else chosen


def _with_unread_periods(series: Series, asked: Asked, books: Books) -> Series:
    """Documents that report on a period may well have the line, in a table that was not read."""
    if not series.absent or series.frequency != "annual":
        return series
    reported = books.line(_REVENUE, series.frequency, asked.when.months).periods
    read = ", ".join(period_of(figure).label for figure in series.line.figures[-_MOST_NAMED:])
    reason = f"it {UNIDENTIFIED} here for that period, but only for {read}"
    unread = ((period, reason) for period in reported if not series.at(period.end))
    return replace(series, line=replace(series.line, refused=(*series.line.refused, *unread)))


def _line(asked: Asked, metric: Metric, books: Books, frequency: Frequency) -> Line:
    if asked.excluding:
        return line_excluding(asked, metric, books, frequency)
    return line_asked(
        asked, metric, lambda term, f: books.line(term, f, asked.when.months), frequency
    )


def as_printed_lines(asked: Asked) -> Iterator[Asked]:
    term = asked.terms[0]
    if term.metric and term.words and not (asked.formula or asked.excluding):
        # "Research and development credits" only has a metric's name in it.
        in_full = re.sub(r"(?i)\bEBIT\b", "earnings before interest and taxes", term.wording)
        for words in dict.fromkeys((term.wording, in_full)):
            yield replace(asked, terms=(Term(wording=term.wording, words=words),))
    if len(asked.terms) == 1 and term.words and asked.operations == ("growth",):
        name = f"{term.wording} growth"
        yield replace(asked, label=name, terms=(Term(wording=name, words=name),), operations=())
