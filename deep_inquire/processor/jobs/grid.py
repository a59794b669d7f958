"""A grid's figures from documents, a row at a time, and from the user's own file."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.errors import RunError, UsageError
from deep_inquire.facts.periods.naming import day_of
from deep_inquire.finance.answers.answering import answer_from_documents
from deep_inquire.finance.answers.library import Filing, Library
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.estimates import Estimate, Estimates, read_estimates, read_name
from deep_inquire.finance.jobs.grid.periods import Reader
from deep_inquire.processor.jobs.desk import Desk
from deep_inquire.text.sites import site_of
from deep_inquire.types.evidence import Evidence
from deep_inquire.types.jobs import Job
from deep_inquire.types.outcome import Problem
from deep_inquire.types.requests import Answer, Asked, Request

_TOKENS_A_LINE = 3000  # of the documents that do not say whose they are


async def read(desk: Desk, job: Job) -> Evidence:
    """With no request, it says what each document is."""
    query = desk.query
    if query.request is None:
        covers = await desk.with_filings(lambda filings: tuple(one.cover for one in filings))
        return Evidence(query=query, covers=covers)
    asked = query.request.asked
    if job.estimates:
        return await _own_figures(desk, job, asked)
    named = await desk.with_filings(lambda filings: {one.cover.url for one in filings})
    nameless = [document for document in query.documents if document.url not in named]
    matching = {}
    # One line at a time, since a word that no document has would hide all the others.
    for words in dict.fromkeys(term.wording for one in asked for term in one.terms if nameless):
        for passage in await desk.matching(f"{job.company} {words}", nameless, _TOKENS_A_LINE):
            matching[passage.digest] = passage
    passages = list(matching.values())

    def answer_all(filings: Sequence[Filing]) -> Findings:
        library = Library(passages, filings)
        # Filings that were fetched for a company are its own, whatever it was called then.
        whose = (filings[0].cover.identity.company if filings and query.urls else job.company,)

        def answer(one: Asked) -> Findings:
            request = Request(asked=(replace(one, entities=tuple(filter(None, whose))),))
            return answer_from_documents(request, library)

        return Reader(answer).read(job.columns, asked)

    found = await desk.with_filings(answer_all)
    return Evidence(
        query=query,
        passages=tuple(found.passages),
        figures=tuple(found.figures),
        answers=tuple(found.answers),
    )


async def _own_figures(desk: Desk, job: Job, asked: Sequence[Asked]) -> Evidence:
    """Each of `asked` is a name, and a company with its aliases.

    An answer has neither a figure nor a reason if the file has no such thing.
    """
    name = site_of(job.estimates)
    try:
        document = await desk.document(job.estimates)
    except RunError as error:
        raise UsageError(f"Cannot read {name}: {error}.") from error
    companies = {one.entities[0]: one.entities[1:] for one in asked}
    own = await asyncio.to_thread(
        read_estimates, document.blocks, document.url, document.title, companies
    )
    answers, cells = [], []
    for one in asked:
        try:
            cell = _meant(own, one, job.period)
        except UsageError as error:
            answers.append(Answer(metric=one.label, missing=str(error)))
            continue
        cells += [cell] if cell else []
        figure = cell.figure if cell else None
        answers.append(Answer(metric=one.label, figure=figure.id if figure else None))
    problems = [f"In {name}, {document.unread}"] * bool(document.unread)
    if not own.cells:
        problems.append(
            f"{name} has no figure for any of these companies. It needs a heading over each "
            "column, and each company's name or ticker."
        )
    return Evidence(
        query=desk.query,
        passages=tuple(dict.fromkeys(cell.passage for cell in cells)),
        figures=tuple(dict.fromkeys(cell.figure for cell in cells if cell.figure)),
        answers=tuple(answers),
        problems=tuple(Problem(message=message) for message in problems),
    )


def _meant(own: Estimates, asked: Asked, period: str) -> Estimate | None:
    """A line of the accounts is the user's only as they headed it: "EPS" is not "EPS 2027E"."""
    company, name = asked.entities[0], read_name(asked.label)
    when = name.when or read_name(period).when
    cells = own.of(company)
    if asked.terms[0].metric and not name.is_estimate:
        cells = [
            cell
            for cell in cells
            if not cell.name.is_estimate and (when or not _is_of_a_period(cell))
        ]
    if found := Estimates(tuple(cells)).find(company, asked.label, when):
        return found
    if name.when or not when or (asked.terms[0].metric and not name.is_estimate):
        return None
    undated = tuple(cell for cell in cells if not _is_of_a_period(cell))
    return Estimates(undated).find(company, asked.label)


def _is_of_a_period(cell: Estimate) -> bool:
    return bool(cell.name.when and not day_of(cell.name.when))
