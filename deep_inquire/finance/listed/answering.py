"""A request about companies, answered from the providers."""

import asyncio
from collections.abc import Sequence

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import Company
from deep_inquire.finance.compute import analysis
from deep_inquire.finance.compute.analysis import Findings, Series
from deep_inquire.finance.compute.formulas import period_of
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.listed.market import Market
from deep_inquire.finance.listed.papers import find_papers
from deep_inquire.finance.listed.prices import in_currency
from deep_inquire.finance.request import Request
from deep_inquire.net.threads import in_thread


async def answer_from_providers(
    lookup: Lookup, companies: Sequence[Company], request: Request
) -> Findings:
    reported = [m for m in request.metrics if m.kind not in ("market", "document")]
    by_calendar = request.when.calendar or (len(companies) > 1 and not request.when.fiscal)

    def fetch(company: Company) -> tuple[list[Series | None], Findings]:
        lines = [lookup.series(company, m, request, by_calendar=by_calendar) for m in reported]
        return lines, _beyond_statements(lookup, company, request)

    fetched = await asyncio.gather(*(in_thread(fetch, company) for company in companies))
    filed = f", as filed by {lookup.as_of}" if lookup.as_of else ""
    found = Findings()
    groups = []
    for index, metric in enumerate(reported):
        lines = [company_lines[index] for company_lines, _ in fetched]
        found.missing += [
            f"{company.name} {metric.label} ({analysis.frequency_for(request, metric)}{filed})"
            for company, line in zip(companies, lines, strict=True)
            if line is None
        ]
        groups.append([line for line in lines if line])
    found.extend(analysis.analyse_all(groups, request))
    for _, other in fetched:
        found.extend(other)
    await in_thread(_across_companies, lookup, found, request)
    return found


def _beyond_statements(lookup: Lookup, company: Company, request: Request) -> Findings:
    found = Findings()
    for metric in request.metrics:
        if metric.kind == "market":
            found.extend(Market(lookup, company, request).answer(metric))
        elif metric.kind == "document":
            found.extend(find_papers(lookup, company, metric, request))
    return found


def _across_companies(lookup: Lookup, found: Findings, request: Request) -> None:
    currencies = {figure.currency for figure in found.figures if figure.currency}
    compared = request.operations & {"compare", "difference", "sum"} and len(currencies) > 1
    if target := request.currency or ("USD" if compared else ""):
        for index, figure in enumerate(found.figures):
            try:
                found.figures[index] = in_currency(lookup.chain, figure, target)
            except UsageError as error:
                found.missing.append(f"{figure.entity}, {period_of(figure).label}: {error}")
    found.extend(analysis.compare(found.figures, request))
