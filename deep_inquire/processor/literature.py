"""From the papers among the evidence to their records, their references and who cites them."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from deep_inquire.facts.publications import is_one_work, record_for
from deep_inquire.net import Deadline
from deep_inquire.processor.ranking import scoring
from deep_inquire.processor.ranking.ranker import Ranker
from deep_inquire.processor.ranking.urls import page_key
from deep_inquire.search.caller import Answer
from deep_inquire.search.catalogues import CATALOGUE, Catalogues
from deep_inquire.types.evidence import Evidence, Hit, Passage, Query, SearchResult, Source
from deep_inquire.types.outcome import Problem, Usage
from deep_inquire.types.publications import Publication

_STARTING_POINTS = 3  # papers, at each level
_MOST_RECORDS = 50
_LEAST_COVERAGE = 0.5  # of the question's words, by a title and an abstract
Cited = TypeVar("Cited", Passage, Source)


def papers_to_share(query: Query, passages: Iterable[Passage]) -> list[Publication]:
    """Those with an identifier that may leave the machine, best first."""
    allowed = {"none": (), "web": ("web", "snippet"), "all": ("web", "snippet", "document")}
    papers = (p.publication for p in passages if p.origin in allowed[query.look_up])
    known = {one.doi or one.arxiv: one for one in papers if one and (one.doi or one.arxiv)}
    return list(known.values())


async def follow_citations(
    catalogues: Catalogues, found: Evidence, ranker: Ranker, deadline: Deadline
) -> SearchResult:
    """A citation counts as a link: it is followed as deep, and within the same number of pages."""
    query = found.query
    known = papers_to_share(query, found.passages)
    level = [paper for paper in known if not paper.retracted][:_STARTING_POINTS]
    read = {page_key(url) for url in (*query.already_read, *(one.url for one in found.sources))}
    pages = sum(not source.url.startswith("file:") for source in found.sources)
    room = (query.max_sources or 1) * query.pages_per_source - pages
    hits: list[Hit] = []
    answers: list[Answer] = []
    for _ in range(1, query.link_depth):
        most = min(query.pages_per_source - 1, room - len(hits))
        if not level or most <= 0:
            break
        earlier, later = await asyncio.gather(
            catalogues.ask("references", level, query.run_id, deadline),
            catalogues.ask("citing", level, query.run_id, deadline),
        )
        answers += (*earlier, *later)
        # An engine's order says how famous a paper is, and not how near to the question.
        near = [
            replace(hit, position=1)
            for answer in (*earlier, *later)
            for hit in answer.hits
            if scoring.coverage(ranker.wanted, hit.title, hit.snippet) >= _LEAST_COVERAGE
        ]
        new: list[Publication] = []
        for source, candidate in ranker.rank(ranker.candidates(near)):
            paper = source.publication
            is_known = not paper or any(is_one_work(paper, one) for one in (*known, *new))
            if paper and not is_known and page_key(source.url) not in read and len(new) < most:
                new.append(paper)
                hits.append(candidate.hits[0])
        known += new
        level = [paper for paper in new if paper.doi or paper.arxiv][:_STARTING_POINTS]
    narrow = replace(
        query, urls=(), link_depth=1, max_sources=len(hits), token_budget=query.token_budget // 3
    )
    problems = _problems("Not all citations were followed", answers)
    return SearchResult(query=narrow, hits=tuple(hits), problems=problems, usage=_usage(answers))


async def with_records(
    catalogues: Catalogues, found: Evidence, hits: Sequence[Hit], deadline: Deadline
) -> Evidence:
    """Each paper with what the catalogue says of it, such as that it was retracted."""
    told = {hit.publication.doi for hit in hits if hit.publication and hit.engine == CATALOGUE}
    shared = papers_to_share(found.query, found.passages)
    papers = [paper for paper in shared if not paper.doi or paper.doi not in told][:_MOST_RECORDS]
    answers = await catalogues.ask("records", papers, found.query.run_id, deadline)
    records = [hit.publication for answer in answers for hit in answer.hits if hit.publication]

    def completed(cited: Cited) -> Cited:
        record = cited.publication and record_for(cited.publication, records)
        return replace(cited, publication=record) if record else cited

    return replace(
        found,
        passages=tuple(map(completed, found.passages)),
        sources=tuple(map(completed, found.sources)),
        problems=(*found.problems, *_problems("Retractions were not checked", answers)),
        usage=found.usage + _usage(answers),
    )


def _problems(what: str, answers: Sequence[Answer]) -> tuple[Problem, ...]:
    failures = dict.fromkeys(answer.failure for answer in answers if answer.failure)
    return tuple(Problem(message=f"{what}: {failure}") for failure in failures)


def _usage(answers: Sequence[Answer]) -> Usage:
    return Usage(searches=sum(answer.searches for answer in answers))
