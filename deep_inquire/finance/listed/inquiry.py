"""A question about companies: who is meant, their figures, and a second source for those."""

import asyncio
from dataclasses import replace

from deep_inquire.facts.companies.directory import (
    AmbiguousCompany,
    Company,
    Directory,
    UnknownCompany,
)
from deep_inquire.facts.companies.mentions import Mention, find_mentions
from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.formulas import flatten
from deep_inquire.finance.listed.answering import answer_from_providers
from deep_inquire.finance.listed.clock import time_context
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.finance.request import Request, read_request
from deep_inquire.net.threads import in_thread
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Passage

MOST_COMPANIES = 10
_MOST_PASSAGES = 12
_SECOND_SOURCE_SECONDS = 2.0


async def inquire(question: str, lookup: Lookup, tolerance: float) -> Findings:
    companies, mentions, unknown = await in_thread(_subjects, question, lookup)
    request = read_request(question, mentions, lookup.today)
    if not (companies and request.metrics):
        return Findings(missing=unknown)
    left_out, companies = companies[MOST_COMPANIES:], companies[:MOST_COMPANIES]
    found = await answer_from_providers(lookup, companies, request)
    found.missing += unknown
    found.missing += [f"{c.name} (only {MOST_COMPANIES} companies are looked up)" for c in left_out]
    found.passages = _most_relevant(found.passages, question)
    if request.qualifier and found.figures:
        found.figures = [replace(figure, headline=False) for figure in found.figures]
        found.missing.append(
            f"the “{request.qualifier}” figure (statements give only reported, company-wide totals)"
        )
    elif found.figures:
        await _confirm(found, lookup, companies, request, tolerance)
    half_a_ratio = request.operations == {"share"} and len(request.metrics) == len(companies) == 1
    if found.figures and half_a_ratio:
        found.missing.append(f"what is to be taken as a share of {request.metrics[0].label}")
    if found.figures and any(metric.kind == "market" for metric in request.metrics):
        found.notes.append(await in_thread(time_context, lookup.now, markets=True))
    if found.figures and lookup.as_of:
        found.notes.append(f"Only what had been filed or traded by {lookup.as_of} is used.")
    return found


def _subjects(question: str, lookup: Lookup) -> tuple[list[Company], list[Mention], list[str]]:
    """The companies, where they are named, and why other names are not among them."""
    directory = lookup.directory()
    mentions = find_mentions(question, directory)
    companies, named, unknown = [], [], []
    for mention in mentions[: 3 * MOST_COMPANIES]:
        if not (mention.certain or _stands_as_a_company(question, mention, mentions, directory)):
            continue
        try:
            companies.append(lookup.company(mention.text, directory))
        except (UnknownCompany, AmbiguousCompany) as error:
            unknown.append(str(error))
        named.append(mention)
    distinct = {company.cik or company.ticker: company for company in reversed(companies)}
    return [c for c in dict.fromkeys(companies) if c in distinct.values()], named, unknown


def _stands_as_a_company(
    question: str, mention: Mention, mentions: list[Mention], directory: Directory
) -> bool:
    """Whether words that are no listed name are meant as one: alone, or in a list of names."""
    if mention.text.islower() and directory:
        return len(directory.starting(mention.text)) == 1 and " " in mention.text
    others = [other for other in mentions if other.certain]
    gaps = (
        question[min(mention.end, other.end) : max(mention.start, other.start)] for other in others
    )
    joints = {"", "and", "or", "vs", "versus", "with", "to", "than", "against"}
    listed = any(gap != " " and gap.strip(" ,.&") in joints for gap in gaps)
    opens = mention.start == 0 and len(mentions) > 1 and not directory.starting(mention.text)
    return listed or question[mention.end :].startswith(("'s", "’s")) or not (others or opens)


def _most_relevant(passages: list[Passage], question: str) -> list[Passage]:
    asked = set(terms(question))
    best = sorted(passages, key=lambda passage: -len(asked & set(terms(passage.text))))
    return [passage for passage in passages if passage in best[:_MOST_PASSAGES]]


async def _confirm(
    found: Findings, lookup: Lookup, companies: list[Company], request: Request, tolerance: float
) -> None:
    """Asks the providers that were not needed, and waits only briefly for them."""
    used = {figure.provider for figure in found.figures}
    others = Chain(p for p in lookup.chain.working if p.label not in used)
    if not others.providers:
        return
    try:
        async with asyncio.timeout(_SECOND_SOURCE_SECONDS):
            second = await answer_from_providers(
                Lookup(others, lookup.now, lookup.as_of), companies, request
            )
    except TimeoutError:
        lookup.chain.report("No second source answered in time")
        return
    for problem in others.problems:
        lookup.chain.report(f"As a second source, {problem.message}")
    ours = flatten(found.figures)
    theirs = flatten(second.figures)
    compared = compare_sources((), ours, tolerance, others=theirs)
    found.figures, found.conflicts = compared.figures, compared.conflicts
