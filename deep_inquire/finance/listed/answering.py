"""A request about companies, answered from the providers."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import catalogue
from deep_inquire.finance.compute import analysis
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.formulas import period_of
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.listed.market import Market
from deep_inquire.finance.listed.papers import filings_with, find_papers
from deep_inquire.finance.listed.prices import in_currency
from deep_inquire.net.threads import in_thread
from deep_inquire.types.requests import Asked

_WHERE = "the providers' data"


async def answer_from_providers(
    lookup: Lookup, companies: Sequence[Company], asked: Asked
) -> Findings:
    metrics = [catalogue().get(term.metric) for term in asked.terms]
    is_narrowed = asked.by or asked.excluding or any(t.words or t.basis for t in asked.terms)
    is_apart = any(metric and metric.kind in ("market", "document") for metric in metrics)
    is_tagged = all(metric and not metric.listed_by for metric in metrics)
    if asked.unread or is_narrowed or is_apart or not is_tagged:
        found = Findings()
        for own in await asyncio.gather(
            *(in_thread(_beyond_statements, lookup, c, asked) for c in companies)
        ):
            found.extend(own)
    else:
        found = await _from_statements(lookup, companies, asked)
    await in_thread(_across_companies, lookup, found, asked)
    return found


async def _from_statements(lookup: Lookup, companies: Sequence[Company], asked: Asked) -> Findings:
    by_calendar = asked.when.calendar or (len(companies) > 1 and not asked.when.fiscal)
    lines = await asyncio.gather(
        *(
            in_thread(lambda c=c: lookup.series(c, asked, by_calendar=by_calendar))
            for c in companies
        )
    )
    found = analysis.analyse_all([line for line in lines if line], asked, where=_WHERE)
    filed = f", as filed by {lookup.as_of}" if lookup.as_of else ""
    for company in (c for c, line in zip(companies, lines, strict=True) if line is None):
        found.lack(asked, company.name, f"it is not in {_WHERE}{filed}")
    return found


def _beyond_statements(lookup: Lookup, company: Company, asked: Asked) -> Findings:
    term, found = asked.terms[0], Findings()
    metric = catalogue().get(term.metric)
    kinds = {catalogue()[one.metric].kind for one in asked.terms if one.metric}
    if metric and metric.kind == "document":
        return find_papers(lookup, company, metric, asked)
    if asked.unread:
        found.lack(asked, company.name, asked.unread)
    elif "market" not in kinds:
        found.urls += filings_with(lookup, company, asked)
        if not asked.tentative:
            found.lack(asked, company.name, "providers give only reported, company-wide totals")
    elif metric is None or asked.formula or asked.excluding or term.words:
        found.lack(asked, company.name, f"“{term.words or asked.label}” cannot be had from prices")
    else:
        return Market(lookup, company, asked).answer(metric)
    return found


def _across_companies(lookup: Lookup, found: Findings, asked: Asked) -> None:
    currencies = {figure.currency for figure in found.figures if figure.currency}
    compared = {"compare", "difference", "sum"} & {*asked.operations} and len(currencies) > 1
    if target := asked.currency or ("USD" if compared else ""):
        for index, figure in enumerate(found.figures):
            try:
                found.figures[index] = new = in_currency(lookup.chain, figure, target)
            except UsageError as error:
                found.lack(asked, figure.entity, str(error), period_of(figure).label)
                continue
            found.answers = [
                replace(a, value=f"{new.value:f}", unit=new.unit, figure=new.id)
                if a.figure == figure.id
                else a
                for a in found.answers
            ]
    found.extend(analysis.compare(found, asked))
