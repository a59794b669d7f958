"""Arithmetic on what a run already holds: earlier figures, and those in pages and documents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from deep_inquire.facts.companies.directory import KNOWN, Directory
from deep_inquire.facts.companies.mentions import ORDINARY, Mention, find_mentions
from deep_inquire.facts.metrics import Metric, find_metrics, metric_printed_as
from deep_inquire.facts.periods.calendars import is_quarter, is_year
from deep_inquire.facts.worded import facts_in
from deep_inquire.finance.compute import analysis, formulas
from deep_inquire.finance.compute.analysis import Findings, Series
from deep_inquire.finance.compute.calc import calculate
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import new_figure, period_of
from deep_inquire.finance.compute.printed import as_figure
from deep_inquire.finance.compute.statements import series
from deep_inquire.finance.providers.base import Line, Reported
from deep_inquire.finance.request import Request, read_request
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure

_ASKING = re.compile(
    r"(?i)^\s*(?:what(?:'s| is)|how much is|calculate|compute|work out)?\W*?(?=[-(\[$€£\w])"
)
_FILLER = frozenset(terms(" ".join(ORDINARY)))


def calculate_question(question: str) -> Findings:
    """The answer, if the question is nothing but a sum: "What is 15% of $240?"."""
    expression = _ASKING.sub("", question, count=1).rstrip("?. ")
    try:
        result = calculate(expression)
    except Incalculable:
        return Findings()
    currency = "" if re.search("[/÷]", expression) else result.currency
    figure = new_figure(
        value=result.value,
        unit=currency,
        currency=currency,
        entity="Calculation",
        metric="result",
        basis="",
        origin="formula",
        formula=expression,
    )
    return Findings(figures=[figure])


def compute_on_evidence(
    question: str, figures: Sequence[Figure], passages: Sequence[Passage], today: date
) -> Findings:
    read = [(f, p) for p in passages for f in facts_in(p) if f.value is not None and not f.segment]
    cells = [as_figure(fact, passage) for fact, passage in read if fact.row is not None]
    stated = [as_figure(f, p) for f, p in read if f.row is None and f.metric and not f.basis]
    held = [replace(f, headline=True) for f in (*figures, *cells, *stated) if f.period]
    mentions = [m for m in find_mentions(question, Directory()) if _is_named(m, held)]
    request = read_request(question, mentions, today)
    rows = _rows_named(question, cells)
    if rows and not any(metric.formula for metric in request.metrics):
        request = replace(request, metrics=rows)
    elif request.qualifier:
        return Findings()
    owners = _owners(held, mentions)
    rivals = len({mention.text for mention in mentions}) > 1
    groups = [list(_series(owners, metric, request, rivals)) for metric in request.metrics]
    if not groups or not all(groups):
        return Findings()
    found = analysis.analyse_all(groups, request)
    if len(groups) == 2 and len(request.when.points) < 2:
        _between_rows(found, groups[0][0], groups[1][0], request)
    found.extend(analysis.compare(found.figures, request))
    answered = [m for m in mentions if any(_owns(m, figure) for figure in found.figures)]
    wanted = " and ".join(metric.label for metric in request.metrics)
    found.missing += [f"{m.text} {wanted}" for m in mentions if answered and m not in answered]
    return found


def _is_named(mention: Mention, figures: Sequence[Figure]) -> bool:
    return mention.certain or any(_owns(mention, figure) for figure in figures)


def _owns(mention: Mention, figure: Figure) -> bool:
    names = re.sub(r"[\W_]", "", " ".join((figure.entity, *figure.aliases))).lower()
    return re.sub(r"\W", "", mention.text.lower().removeprefix("the ")) in names


def _owners(held: Sequence[Figure], mentions: Sequence[Mention]) -> list[list[Figure]]:
    """The figures of each company or document, keeping to those that the question names."""
    owners: dict[str, list[Figure]] = {}
    for figure in held:
        owners.setdefault(figure.entity, []).append(figure)
    named = {name: own for m in mentions for name, own in owners.items() if _owns(m, own[0])}
    if named or not mentions:
        return list((named or owners).values())
    # A user's file need not be named for its company, but must not be named for another.
    return [
        own
        for name, own in owners.items()
        if own[0].origin == "document" and not KNOWN.keys() & set(re.split(r"[\W_]", name.lower()))
    ]


def _rows_named(question: str, cells: Sequence[Figure]) -> tuple[Metric, ...]:
    """The rows whose whole label is in the question, in its order. The fullest label wins."""
    asked = terms(question)
    labels = {cell.metric_label: frozenset(terms(cell.metric_label)) for cell in cells}
    present = {cell.metric for cell in cells}
    for mention in (m for m in find_metrics(question) if m.metric.name in present):
        labels[mention.metric.label] = frozenset(terms(question[mention.start : mention.end]))
    named = {label: words for label, words in labels.items() if words and words <= set(asked)}
    fullest = [
        label
        for label, words in named.items()
        if words - _FILLER and not any(words < other for other in named.values())
    ]
    fullest.sort(key=lambda label: min(map(asked.index, named[label] - _FILLER)))
    metrics = {metric.name: metric for metric in map(metric_of_row, fullest)}
    return tuple(metrics.values()) if len(metrics) <= 2 else ()


def metric_of_row(label: str) -> Metric:
    name = re.sub(r"\W+", "_", label.lower()).strip("_")
    return metric_printed_as(label) or Metric(name=name, label=label, statement="table")


def _series(
    owners: list[list[Figure]], metric: Metric, request: Request, rivals: bool
) -> Iterator[Series]:
    from_text = False
    for figures in owners:
        frequency = request.when.frequency or "annual"
        line = series(partial(_line, figures), metric, frequency)
        if not line.figures and not request.when.frequency:
            frequency = "quarterly"
            line = series(partial(_line, figures), metric, frequency)
        whole = Series(figures[0].entity, metric, frequency, line)
        chosen = analysis.choose(whole, request, by_calendar=False)
        # Unless rivals are named, the best document that has every period answers alone.
        is_text = not figures[0].provider
        if chosen.figures and not (is_text and (chosen.absent or (from_text and not rivals))):
            from_text |= is_text
            yield chosen


def _line(figures: Sequence[Figure], metric: Metric, frequency: Reported) -> Line:
    by_label: dict[str, Figure] = {}
    for figure in figures:
        if figure.metric == metric.name and _is_of(figure, frequency):
            by_label.setdefault(period_of(figure).label, figure)  # the best passage comes first
    ordered = sorted(by_label.values(), key=lambda figure: period_of(figure).end)
    return Line(tuple(ordered), tuple(map(period_of, ordered)))


def _is_of(figure: Figure, frequency: Reported) -> bool:
    period = period_of(figure)
    if period.start is None:
        return period.label.startswith("FY") == (frequency == "annual")
    fits = is_year if frequency == "annual" else is_quarter
    return fits(period.start, period.end) and not period.label.startswith("TTM")


def _between_rows(found: Findings, one: Series, other: Series, request: Request) -> None:
    for figure in one.figures:
        if second := other.at(period_of(figure).end):
            for operation in request.operations & {"difference", "sum"}:
                found.compute(f"The {operation}", formulas.join_lines, figure, second, operation)
