"""One thing asked, answered for each segment, product, region or customer."""

from dataclasses import replace
from typing import get_args

from deep_inquire.facts.metrics import OPENING, Metric, catalogue
from deep_inquire.facts.tags import words_of_tag
from deep_inquire.finance.answers.books import Books
from deep_inquire.finance.answers.naming import listed_parts
from deep_inquire.finance.answers.parts.breakdowns import are_places
from deep_inquire.finance.answers.parts.reconciling import Reconciliation
from deep_inquire.finance.answers.series import as_bare_metric, as_printed_lines, series_for
from deep_inquire.finance.compute import analysis
from deep_inquire.finance.compute.analysis import Findings, Series
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.text.numbers import in_full
from deep_inquire.types.requests import UNIDENTIFIED, Asked, Breakdown


def add_parts(found: Findings, asked: Asked, books: Books, metric: Metric | None) -> None:
    by = asked.by
    if by == "region" and not _parts(asked, books, by):
        # "Walmart International" is a business, not a place.
        own = books.holdings.name.casefold()
        segments = ("" if own in n.casefold() else n for n in _parts(asked, books, "segment"))
        by = "segment" if are_places(segments) else by
    names = _parts(asked, books, by) if by else []
    if metric and metric.listed_by:
        if any(term.words for term in asked.terms):
            raise Incalculable("only a whole company's metric can be broken down")
        names += _listed(metric, books)
    lines = {name: line for name in names if (line := _of_part(name, asked, books))}
    if by and lines:
        reconciliation = Reconciliation(asked, books, _latest(lines, asked))
        lines = {name: line for name, line in lines.items() if reconciliation.holds_for(line[1])}
    if len(lines) <= bool(by):  # one part is no breakdown
        reason = f"a breakdown by {asked.by or 'name'} {UNIDENTIFIED} here for that period"
        others = [
            other
            for other in get_args(Breakdown)
            if metric and other and len(books.breakdowns.parts(metric, other)) > 1
        ]
        if by and not names and (table := books.breakdowns.unreconciled(by)):
            first = table.cells[0]
            reason += (
                f": the table by {by}{f' on p. {first.passage.page}' * bool(first.passage.page)} "
                f"adds up to {in_full(table.total)} for {first.period.label}, which is not the "
                "revenue that the company reports"
            )
        elif by and others and by not in others:
            reason += f" (there is one by {' and by '.join(others)})"
        raise Incalculable(reason)
    if by != asked.by:
        found.notes.append(f"{books.holdings.name}'s segments are given, as most are regions.")
    latest = _latest(lines, asked)
    for one, series in (line for line in lines.values() if line[1] in latest):
        found.extend(analysis.analyse(series, one, where="these documents"))
    rest = [name for name in names if name not in lines]
    if by and not (asked.operations or rest):
        found.notes += reconciliation.differences()
    if not _pinned(asked, books, by) and by and rest:
        found.notes.append(
            f"{books.holdings.name}'s {asked.label} {UNIDENTIFIED} for {'; '.join(rest)}."
        )


def of_part(name: str, asked: Asked, books: Books) -> Series | None:
    """One part's metric, from the table that its breakdown would be taken from."""
    term = asked.terms[0]
    if not term.metric or term.basis or asked.excluding:
        return None
    whole = as_bare_metric(asked)
    is_pinned = any(name in _pinned(whole, books, by) for by in ("segment", "product"))
    line = _of_part(name, whole, books) if is_pinned else None
    if not line or not Reconciliation(whole, books, [line[1]]).holds_for(line[1]):
        return None
    # "Total revenues" may have fees in it that "net sales" has not.
    rows = (figure.spot.words.lower() for figure in line[1].figures if figure.spot)
    is_wider = "sales" in term.wording.lower() and any("total revenue" in row for row in rows)
    return None if is_wider else line[1]


def _latest(lines: dict[str, tuple[Asked, Series]], asked: Asked) -> list[Series]:
    """Without the segments of earlier years."""
    newest = max(series.wanted[-1].end for _, series in lines.values())
    return [s for _, s in lines.values() if asked.when.points or s.wanted[-1].end == newest]


def _parts(asked: Asked, books: Books, by: Breakdown) -> list[str]:
    """A line that has no breakdown of its own is looked for under the names of revenue's."""
    return _pinned(asked, books, by) or list(books.breakdowns.parts(catalogue()["revenue"], by))


def _pinned(asked: Asked, books: Books, by: Breakdown) -> list[str]:
    names: dict[str, None] = {}
    for base in _bases(asked) if by and not any(term.words for term in asked.terms) else ():
        for name, facts in books.breakdowns.parts(base, by).items():
            books.pinned[base.name, name] = facts
            names[name] = None
    return list(names)


def _listed(metric: Metric, books: Books) -> list[str]:
    names: dict[str, None] = {}
    for held in listed_parts(books.holdings.facts, metric):
        member = next(axis for axis in held.fact.axes if axis.startswith(metric.listed_by[0]))
        name = held.fact.label or words_of_tag(member.partition("=")[2])
        named = replace(held, fact=replace(held.fact, axes=(), segment=name))
        books.pinned.setdefault((metric.name, name), []).append(named)
        names[name] = None
    return list(names)


def _of_part(name: str, asked: Asked, books: Books) -> tuple[Asked, Series] | None:
    label = f"{name} {asked.label}"
    terms = tuple(replace(term, words=f"{name} {term.words}".strip()) for term in asked.terms)
    own = replace(asked, label=label, by="", terms=terms)
    worded = tuple(replace(term, wording=f"{name} {term.wording}") for term in terms)
    if not terms[0].metric:
        own = replace(own, terms=worded)
    is_pinned = (terms[0].metric, terms[0].words) in books.pinned
    for one in (own, *(() if is_pinned else as_printed_lines(replace(own, terms=worded)))):
        if (series := series_for(one, books)) and series.figures:
            return one, series
    return None


def _bases(asked: Asked) -> list[Metric]:
    metrics = [catalogue()[term.metric] for term in asked.terms if term.metric]
    for metric in metrics:  # it grows as the parts of formulas join it
        metrics += [catalogue()[name.removeprefix(OPENING)] for name in metric.parts]
    return list(dict.fromkeys(metrics))
