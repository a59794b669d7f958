"""What a company last said that it expects, from the sentences of its releases and filings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import chain

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.vocabulary import METRICS, Terms, terms_of
from deep_inquire.facts.worded import WordedFact, passage_facts
from deep_inquire.finance.answers.books import Books
from deep_inquire.finance.answers.library import Held
from deep_inquire.finance.answers.naming import concept_of, words_in
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import with_note
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import When
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.requests import Asked

_MOST_DOCUMENTS = 4
_SUPERSEDED = re.compile(r"(?i)\b(?:previous(?:ly)?|prior|from)\W*(?:\w+\W+){0,3}$")
_PHRASING = terms_of(
    "guidance outlook expects expect now deliver raises raise initiates maintains reiterates "
    "lowers updates continues increase growth result range previously be approximately"
)


def guidance(books: Books, asked: Asked) -> list[Figure]:
    """One figure, or the two ends of a range, from the newest document that gives any."""
    term, point = asked.terms[0], asked.when.points[-1] if asked.when.points else None
    metric = catalogue().get(term.metric)
    wanted = words_in(term.words) | (concept_of(metric) if metric else frozenset())
    sources = [
        filing.whole
        for filing in books.holdings.filings
        if filing.cover.identity.form in ("release", "8-K")
    ]
    for passages in chain(
        (read() for read in sources[:_MOST_DOCUMENTS]), [books.holdings.passages]
    ):
        stated = [
            (p, one)
            for p in passages
            for one in _forecasts(p, wanted)
            if not metric or _fits(one, metric.unit, asked)
        ]
        dated = [(p, one, when) for p, one in stated if (when := _period(one, p))]
        if point:
            dated = [
                e
                for e in dated
                if (e[2].year, e[2].part) == (point.year or e[2].year, point.quarter or 0)
            ]
        elif any(not when.part for _, _, when in dated):
            dated = [entry for entry in dated if not entry[2].part]
        if dated:
            return list(_figures(books, asked, dated))
    return []


def _forecasts(passage: Passage, wanted: Terms) -> Iterator[WordedFact]:
    for one in passage_facts(passage) if "@forecast" in terms_of(passage.text) else ():
        if one.kind != "prose" or not one.fact or one.fact.basis != "forecast" or one.said.base:
            continue
        own = words_in(one.said.clause) & (
            one.said.label | words_in(one.said.clause) - terms_of(one.said.clause)
        )
        is_it = (
            own - _PHRASING - {"@forecast"} - words_in(passage.identity.company)
            == wanted - _PHRASING
        )
        before = one.words.partition(one.said.quantity.text)[0]
        if is_it and own & (METRICS | wanted) and not _SUPERSEDED.search(before[-40:]):
            yield one


def _fits(one: WordedFact, unit: str, asked: Asked) -> bool:
    """A margin is a percentage. So is growth, which may be all the guidance that there is."""
    is_percent = one.said.quantity.unit == "%"
    if unit == "%":
        return is_percent and "margin" in one.said.clause.lower()
    grows = bool(one.said.change) or "growth" in one.said.label
    return (is_percent and grows) or (not is_percent and "growth" not in asked.operations)


def _period(one: WordedFact, passage: Passage) -> When | None:
    """An unnamed "full year" is the one under way, or after a last quarter the next."""
    identity, periods = passage.identity, one.said.periods
    if len(periods) != 1:
        return None
    if periods[0].year:
        return periods[0]
    if periods[0].months == 12 and identity.fiscal_year:
        return replace(periods[0], year=identity.fiscal_year + (identity.quarter == 4))
    return None


def _figures(
    books: Books, asked: Asked, dated: list[tuple[Passage, WordedFact, When]]
) -> Iterator[Figure]:
    amounts = [entry for entry in dated if entry[1].said.quantity.unit != "%"]
    dated = amounts or dated
    by_value = {entry[1].said.quantity.value: entry for entry in reversed(dated)}
    is_range = len(by_value) == 2 and len({one.words for _, one, _ in by_value.values()}) == 1
    if (len(by_value) > 1 and not is_range) or len({(w.year, w.part) for _, _, w in dated}) > 1:
        listed = ", ".join(one.said.quantity.text for _, one, _ in by_value.values())
        raise Incalculable(f"several forecasts could be meant ({listed})")
    ends = ("low end", "high end") if is_range else ("",)
    for end, value in zip(ends, sorted(by_value), strict=True):
        passage, one, when = by_value[value]
        assert one.fact
        name = asked.terms[0].wording.removesuffix(" guidance")
        grows = one.fact.unit == "%" and "margin" not in name and "growth" not in name
        label = ", ".join(filter(None, (f"{name}{' growth' * grows} guidance", end)))
        fact = replace(
            one.fact,
            segment="",
            periods=(When(year=when.year, part=when.part, months=3 if when.part else 12),),
            start=None,
            end=None,
        )
        figure = books.figure(Held(fact, passage, Period(end=date.min)), label)
        yield with_note(figure, f"from “{passage.title}”")
