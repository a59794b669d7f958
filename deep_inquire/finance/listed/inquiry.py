"""A question about companies: who is meant, their figures, and a second source for those."""

import asyncio

from deep_inquire.facts.companies.directory import (
    AmbiguousCompany,
    Company,
    Directory,
    UnknownCompany,
)
from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.request.reading import read_request
from deep_inquire.facts.request.subjects import other_names
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.formulas import flatten
from deep_inquire.finance.listed.answering import answer_from_providers
from deep_inquire.finance.listed.clock import time_context
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.net.threads import in_thread
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Passage
from deep_inquire.types.requests import Asked, Request

MOST_COMPANIES = 10
_MOST_PASSAGES = 12
_SECOND_SOURCE_SECONDS = 2.0

Work = list[tuple[Asked, list[Company]]]


async def inquire(
    question: str, request: Request | None, lookup: Lookup, tolerance: float
) -> Findings:
    """With no `request` from the model, rules read the question, with the list of companies."""
    directory = await in_thread(lookup.directory)
    request = request or await in_thread(
        lambda: read_request(question, lookup.today, directory, guess=True)
    )
    found = Findings()
    work: Work = []
    for asked in request.asked:
        companies, unknown = await in_thread(_companies, asked, lookup, directory)
        own = await answer_from_providers(lookup, companies, asked)
        own.extend(unknown)
        if own.answered or own.urls or not asked.tentative:
            found.extend(own)
        work += [(asked, companies)] * bool(own.figures)
    found.passages = _most_relevant(found.passages, question)
    if request.wants_words:
        found.answers = []
    if not found.figures:
        return found
    await _confirm(found, lookup, work, tolerance)
    if any(catalogue()[asked.terms[0].metric].kind == "market" for asked, _ in work):
        found.notes.append(await in_thread(time_context, lookup.now, markets=True))
    if lookup.as_of:
        found.notes.append(f"Only what had been filed or traded by {lookup.as_of} is used.")
    return found


def _companies(
    asked: Asked, lookup: Lookup, directory: Directory
) -> tuple[list[Company], Findings]:
    """The companies, and why other names are not among them."""
    found: dict[object, Company] = {}
    unknown = Findings()
    for number, name in enumerate(asked.entities):
        try:
            if number >= MOST_COMPANIES:
                raise UnknownCompany(f"only {MOST_COMPANIES} companies are looked up")
            company = lookup.company(other_names(name)[0], directory)
            found.setdefault(company.cik or company.ticker, company)
        except (UnknownCompany, AmbiguousCompany) as error:
            unknown.lack(asked, name, str(error))
    return list(found.values()), unknown


def _most_relevant(passages: list[Passage], question: str) -> list[Passage]:
    asked = set(terms(question))
    best = sorted(passages, key=lambda passage: -len(asked & set(terms(passage.text))))
    return [passage for passage in passages if passage in best[:_MOST_PASSAGES]]


async def _confirm(found: Findings, lookup: Lookup, work: Work, tolerance: float) -> None:
    """Asks the providers that were not needed, and waits only briefly for them."""
    used = {figure.provider for figure in found.figures}
    others = Chain(p for p in lookup.chain.working if p.label not in used)
    if not others.providers:
        return
    try:
        async with asyncio.timeout(_SECOND_SOURCE_SECONDS):
            apart = Lookup(others, lookup.now, lookup.as_of)
            second = [await answer_from_providers(apart, group, asked) for asked, group in work]
    except TimeoutError:
        lookup.chain.report("No second source answered in time")
        return
    for problem in others.problems:
        lookup.chain.report(f"As a second source, {problem.message}")
    ours = flatten(found.figures)
    theirs = flatten(figure for own in second for figure in own.figures)
    compared = compare_sources((), ours, tolerance, others=theirs)
    found.figures, found.conflicts = compared.figures, compared.conflicts
