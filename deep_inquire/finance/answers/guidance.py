"""What a company last said that it expects, for a question."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from deep_inquire.finance.answers.books import Books
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import flatten
from deep_inquire.finance.earnings.figures import figures_of
from deep_inquire.finance.earnings.measures import Measure, measure_of
from deep_inquire.finance.earnings.phrases import read_phrase
from deep_inquire.finance.earnings.reading import read_outlook
from deep_inquire.finance.earnings.releases import RELEASE_FORMS, Release, period_label
from deep_inquire.finance.earnings.statements import Statement
from deep_inquire.types.figures import Figure
from deep_inquire.types.requests import Asked

_MOST_RELEASES = 12


def guidance(books: Books, asked: Asked) -> list[Figure]:
    """One figure, or the two ends of a range, from the newest document that gives any."""
    term = asked.terms[0]
    phrase = read_phrase(term.wording)
    wanted = measure_of(phrase)
    if not wanted and not term.words and term.metric:  # as "the top line" is revenue
        wanted = Measure(name=term.metric).on_basis_of(phrase)
    if not wanted:
        return []
    grows = "growth" in asked.operations or phrase.has("growth")
    for release in _sources(books):
        statements = read_outlook(release).statements
        named = [s for s in statements if s.measure.name == wanted.name and _is_then(s, asked)]
        if named:
            statement = _meant(named, wanted, grows=grows)
            figures = figures_of(release, statement, statement.range)
            books.cited |= {figure.id: statement.range.passage for figure in flatten(figures)}
            return figures
    return []


def _sources(books: Books) -> Iterator[Release]:
    holdings = books.holdings
    names = (holdings.name, *holdings.aliases)
    own = [one for one in holdings.filings if one.cover.identity.form in RELEASE_FORMS]
    yield from (Release(filing.whole(), names) for filing in own[:_MOST_RELEASES])
    others = defaultdict(list)
    for passage in holdings.passages:
        if all(passage.url != filing.cover.url for filing in own):
            others[passage.url].append(passage)
    # Passages that a search chose need not follow each other, so each is read alone.
    releases = [Release([passage], names) for passages in others.values() for passage in passages]
    yield from sorted(releases, key=lambda one: str(one.day or ""), reverse=True)


def _is_then(statement: Statement, asked: Asked) -> bool:
    when = statement.period
    if not asked.when.points:
        return {"quarterly": when.months == 3, "annual": when.months == 12}.get(
            asked.when.frequency or "", True
        )
    point = asked.when.points[-1]
    last_quarter = when.part * when.months // 3
    is_as_long = (when.months == 6) == (asked.when.months == 6)
    is_named = (point.year or when.year, point.quarter or 0) == (when.year, last_quarter)
    return is_named and is_as_long and not point.day


def _meant(named: list[Statement], wanted: Measure, *, grows: bool) -> Statement:
    """A level comes before its growth, and a year before a quarter."""
    fitting = [
        one
        for one in named
        if replace(one.measure, form="level") == wanted
        or (wanted.organic and one.measure.organic and not wanted.constant_currency)
        if not (grows and one.measure.form == "level")
    ]
    fitting = [one for one in fitting if not one.period.part] or fitting
    fitting = [one for one in fitting if one.measure.form == "level"] or fitting
    if len(fitting) == 1:
        return fitting[0]
    listed = ", ".join(f"{s.measure.label} for {period_label(s.period)}" for s in fitting or named)
    raise Incalculable(
        f"several forecasts could be meant ({listed})"
        if fitting
        else f"it is guided only as {listed}"
    )
