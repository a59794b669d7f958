"""A question about the last few quarters, or their releases, held against the documents."""

from collections.abc import Iterator
from dataclasses import replace

from deep_inquire.facts.metrics import catalogue
from deep_inquire.finance.answers.library import Library
from deep_inquire.types.requests import Asked, Request, Term, Timeframe

_HEADLINES = ("revenue", "net_income", "eps_diluted")
_REPORTS = ("release", "10-Q", "10-K")


def quarters_back(when: Timeframe) -> int:
    """Zero unless several are asked for."""
    count = when.count or 0
    return count if count > 1 and when.unit == "quarter" and not when.points else 0


def as_headlines(asked: Asked) -> list[Asked]:
    """Several releases, asked for as such, are told by what each reports first."""
    [term, *others] = asked.terms
    if others or term.words or term.metric != "earnings_release" or not quarters_back(asked.when):
        return [asked]
    metrics = (catalogue()[name] for name in _HEADLINES)
    return [
        replace(
            asked, label=m.label, terms=(Term(wording=m.label, metric=m.name),), tentative=False
        )
        for m in metrics
    ]


def reports_lacking(request: Request, library: Library) -> Iterator[str]:
    """For a question that no figure answers, and that so has no other way to say it."""
    if not (count := quarters_back(request.when)):
        return
    named = (company for name in request.companies for company in library.named(name))
    for company in dict.fromkeys(named if request.companies else library.in_matching_passages()):
        own = (one for one in library.identities(company) if one.form in _REPORTS)
        named_so = {(one.fiscal_year or 0, one.quarter or 0) for one in own}
        if not named_so or not all(map(all, named_so)):
            continue
        latest = max(4 * year + quarter for year, quarter in named_so)
        held = [f"Q{q} FY{year}" for year, q in sorted(named_so) if 4 * year + q > latest - count]
        if len(held) < count:
            yield (
                f"These documents have {company}'s reports on only {len(held)} of the last "
                f"{count} quarters: {', '.join(held)}"
            )
