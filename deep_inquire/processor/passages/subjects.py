"""Which of many filings a question is about: by company, year, quarter and form."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from deep_inquire.facts.companies.directory import directory_of
from deep_inquire.facts.request.reading import read_request
from deep_inquire.facts.request.subjects import companies_meant
from deep_inquire.processor.passages.corpus import Volume
from deep_inquire.text.words import terms
from deep_inquire.types.documents import Identity
from deep_inquire.types.requests import Request

_OTHER_COMPANY = 0.15


@dataclass(frozen=True)
class Subject:
    """How a filing stands to the question."""

    named_by: frozenset[str]  # the question's terms that name its company
    fit: float  # 1 for the filing that suits best, and 0 for one that must not answer


def match_filings(
    question: str, request: Request | None, volumes: Sequence[Volume]
) -> dict[int, Subject]:
    """The volumes that say whose they are, by position."""
    filings = {n: volume.identity for n, volume in enumerate(volumes) if volume.identity.company}
    if not filings:
        return {}
    companies = {identity.company: identity.aliases for identity in filings.values()}
    request = request or read_request(question, date.today(), directory_of(companies))
    named: dict[str, frozenset[str]] = {}
    for name in request.companies:
        named |= dict.fromkeys(companies_meant(name, companies), frozenset(terms(name)))
    fits = {source: _period_fit(request, identity) for source, identity in filings.items()}
    best: dict[str, float] = {}
    for source, identity in filings.items():
        key = identity.company if named else ""
        best[key] = max(best.get(key, 0), fits[source])
    # Another company's filing may speak of the one named, but has none of its figures.
    wants_figures = any(asked.entities and not asked.tentative for asked in request.asked)
    other = 0 if named or wants_figures else _OTHER_COMPANY if request.companies else 1
    return {
        source: Subject(named[identity.company], fits[source] / best[identity.company])
        if identity.company in named
        else Subject(frozenset(), other * fits[source] / best.get("", 1))
        for source, identity in filings.items()
    }


def _period_fit(request: Request, identity: Identity) -> float:
    points = request.when.points
    asked = {point.year or (point.day.year if point.day else 0) for point in points} - {0}
    own = identity.fiscal_year or (identity.end.year if identity.end else 0)
    if identity.end and any(point.day == identity.end for point in points):
        return 1.2
    if not own:
        fit = 0.7
    elif not asked:
        fit = 0.97 ** (2100 - own - (identity.quarter or 4) / 4)  # the newest wins
    elif max(asked) == own:
        fit = 1.0
    else:
        # A report repeats the two years before it, and looks ahead to the next.
        fit = 0.55 if own in asked or -1 <= own - max(asked) <= 2 else 0.3
    quarters = {point.quarter for point in points if point.quarter}
    if request.forms and not identity.form.startswith(request.forms):
        fit *= 0.6
    if quarters and identity.quarter not in quarters:
        fit *= 0.6
    elif (
        not (quarters or request.forms or request.when.unit == "quarter")
        and (identity.quarter or 4) < 4
    ):
        fit *= 0.8
    return fit
