"""Holding each headline figure against independent sources, like with like."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from urllib.parse import urlsplit

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import Directory
from deep_inquire.facts.companies.mentions import find_mentions
from deep_inquire.facts.metrics import catalogue, find_metrics
from deep_inquire.facts.periods.calendars import is_quarter, near
from deep_inquire.finance.compute.formulas import describe, in_full
from deep_inquire.finance.prose import NOT_A_REPORT, is_level
from deep_inquire.finance.request import read_request
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.claims import Conflict, Position
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period

_TRUST = ("web", "document", "formula", "structured")


@dataclass(frozen=True)
class Reading:
    """What another source says that a figure is."""

    value: Decimal
    rounding: Decimal  # half of its last digit
    source: str
    position: Position
    trust: int = 0


def cross_validate(
    figures: Sequence[Figure],
    passages: Sequence[Passage],
    tolerance: float,
    *,
    others: Sequence[Figure] = (),
) -> tuple[list[Figure], list[Conflict]]:
    """`figures` with `confirmed_by` filled in, and the disagreements above `tolerance` (0.01)."""
    checked = {figure.id: figure for figure in figures}
    fed = {name for figure in figures if figure.headline for name in figure.inputs}
    conflicts: dict[frozenset[Position], Conflict] = {}
    for figure in (f for f in figures if f.period and (f.headline or f.id in fed)):
        for reading in (*_in_figures(figure, (*figures, *others)), *_in_passages(figure, passages)):
            gap = abs(reading.value - figure.value)
            if gap <= max(reading.rounding, abs(figure.value) * Decimal(str(tolerance))):
                checked[figure.id] = _confirmed(checked[figure.id], [reading.source])
            else:
                conflict = _conflict(figure, reading)
                conflicts.setdefault(frozenset(conflict.positions), conflict)
    for figure in reversed(figures):  # a formula is as well confirmed as all of its inputs
        inputs = [checked.get(name) for name in figure.inputs]
        if inputs and all(found and found.confirmed_by for found in inputs):
            sources = [name for found in inputs if found for name in found.confirmed_by]
            checked[figure.id] = _confirmed(checked[figure.id], sources)
    return [checked[figure.id] for figure in figures], list(conflicts.values())


def _confirmed(figure: Figure, sources: list[str]) -> Figure:
    return replace(figure, confirmed_by=tuple(dict.fromkeys((*figure.confirmed_by, *sources))))


def _position(figure: Figure) -> Position:
    source = figure.provider or urlsplit(figure.url).hostname or figure.entity
    amount = f"{in_full(figure.value)} {figure.unit}".strip()
    return Position(statement=f"{amount}, by {source}", url=figure.url, key=figure.key)


def _conflict(figure: Figure, reading: Reading) -> Conflict:
    ours = _trust(figure)
    tied = ours == reading.trust
    return Conflict(
        subject=describe(figure),
        positions=(_position(figure), reading.position),
        resolution="open" if tied else "tier",
        preferred=None if tied else int(reading.trust > ours),
        reason="" if tied else "Filings are preferred to data vendors, and both to pages.",
    )


def _trust(figure: Figure) -> int:
    if figure.accession:
        return len(_TRUST)
    return _TRUST.index("structured" if figure.provider else figure.origin)


def _in_figures(figure: Figure, others: Sequence[Figure]) -> Iterator[Reading]:
    metric = catalogue().get(figure.metric)
    if figure.inputs and (metric is None or metric.kind == "ratio"):
        return  # its inputs are checked instead: a small gap in them is a large one in a change
    for other in others:
        alike = all(
            getattr(other, name) == getattr(figure, name)
            for name in ("metric", "entity", "segment", "unit", "metric_label")
        )
        if not alike or (other.basis == "adjusted") != (figure.basis == "adjusted"):
            continue
        apart = other.provider != figure.provider or (
            not other.provider and other.url != figure.url
        )
        if apart and _same_period(figure.period, other.period):
            if metric and metric.vendors_differ and other.value != figure.value:
                continue
            rounding = Decimal("0.005") if figure.unit.endswith("/shares") else Decimal(0)
            source = other.provider or other.url
            yield Reading(other.value, rounding, source, _position(other), _trust(other))


def _same_period(one: Period | None, other: Period | None) -> bool:
    if not (one and other):
        return False
    if one.start and other.start:
        return near(one.start, other.start) and near(one.end, other.end)
    slack = 7 if one.fiscal_year else 0  # a price is of one day only
    return one.start == other.start and near(one.end, other.end, slack)


def _in_passages(figure: Figure, passages: Sequence[Passage]) -> Iterator[Reading]:
    if figure.metric not in catalogue() or figure.basis == "adjusted" or figure.segment:
        return
    names = "|".join(map(re.escape, (figure.entity, *figure.aliases)))
    named = re.compile(rf"(?<!\w)(?:{names})(?!\w)")
    for passage in passages:
        # The filing that a figure comes from is no second source for it.
        same_origin = passage.url == figure.url or (figure.accession and "/edgar/" in passage.url)
        if same_origin or passage.origin == "tool" or not named.search(passage.text):
            continue
        for sentence in filter(named.search, split_sentences(passage.text)):
            position = Position(statement=sentence.strip(), url=passage.url, key=passage.key)
            for value, precision in _stated(figure, sentence, named):
                yield Reading(value, precision / 2, passage.url, position)


def _stated(
    figure: Figure, sentence: str, named: re.Pattern[str]
) -> Iterator[tuple[Decimal, Decimal]]:
    """The amount that a sentence gives for just this company, metric and period, if it does."""
    mentions = find_mentions(sentence, Directory())
    ours = [mention for mention in mentions if named.fullmatch(mention.text)]
    names = (m for m in mentions if m.certain or (m.start and m.text.istitle()))
    if any(name not in ours for name in names) or NOT_A_REPORT.search(sentence):
        return
    try:
        request = read_request(sentence, ours, date.today())
    except UsageError:
        return
    period, when = figure.period, request.when
    if request.qualifier or not period or len(when.points) != 1 or when.frequency == "ttm":
        return
    quarterly = is_quarter(period.start, period.end) if period.start else "Q" in period.label[:1]
    point = when.points[0]
    if period.label.startswith("TTM") or point.order(period, when.calendar):
        return
    if quarterly != (when.frequency == "quarterly") or not (point.year or point.day):
        return
    if quarterly and not (point.quarter or point.day):
        return
    # A bare year may be a calendar year, and then another period than the fiscal one.
    if not (point.day or when.fiscal or when.calendar) and point.order(period, True):
        return
    metrics = find_metrics(sentence)
    for mention in (m for m in metrics if m.metric.name == figure.metric):
        stop = min((m.start for m in metrics if m.start > mention.start), default=len(sentence))
        for quantity in find_quantities(sentence):
            start = quantity.span[0]
            like = quantity.currency == figure.currency and (
                figure.currency or quantity.unit == figure.unit
            )
            level = is_level(quantity, sentence) and not sentence[:start].endswith("from ")
            if mention.end <= start < stop and like and level:
                loss = "loss" in sentence[mention.start : mention.end].lower()
                yield -abs(quantity.value) if loss else quantity.value, quantity.precision
                break
