"""From a search's hits and the user's documents to the evidence for one query."""

import asyncio
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from itertools import zip_longest
from typing import TYPE_CHECKING

from deep_inquire.net import Deadline, HttpClient
from deep_inquire.net.threads import Threads, start_thread
from deep_inquire.processor.answers import filing_of, with_answers
from deep_inquire.processor.documents import DocumentIndex, LoadDocument
from deep_inquire.processor.jobs.desk import Desk
from deep_inquire.processor.passages import select_passages, split_passages
from deep_inquire.processor.ranking.ranker import Candidate, Ranker
from deep_inquire.processor.ranking.urls import clean_url, page_key
from deep_inquire.processor.web.crawl import Crawl
from deep_inquire.processor.web.reader import PageReader
from deep_inquire.processor.whole import read_whole
from deep_inquire.settings import Settings
from deep_inquire.text.safety import defuse
from deep_inquire.text.sites import host_of
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.evidence import Evidence, Hit, Passage, Query, SearchResult, Source
from deep_inquire.types.outcome import Problem, Usage

if TYPE_CHECKING:
    from deep_inquire.search.catalogues import Catalogues

_PAGE_EXTRACTOR = "deep_inquire.processor.extract.html"
_SHARE_FOR_READING = 0.9  # of the time left; the rest is for choosing passages


class Gatherer:
    """Long-lived, and serves many queries at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._http = HttpClient(settings)
        self._reader = PageReader(settings, self._http)
        self._index = DocumentIndex(settings)
        self._ranking = Threads(2)
        self._catalogues: Catalogues | None = None

    async def gather(self, found: SearchResult, load: LoadDocument) -> Evidence:
        query = found.query
        if query.whole:
            return await read_whole(query, self._reader, load)
        if query.table:
            from deep_inquire.processor.tables.answering import answer_from_tables

            return await answer_from_tables(query, query.table, load)
        if query.job:
            return await Desk(query, self._index, self._reader, load).do_job()
        deadline = Deadline(max(0.0, query.seconds - found.seconds) * _SHARE_FOR_READING)
        web, own = await asyncio.gather(
            self._from_the_web(found, deadline), self._from_documents(query, load, deadline)
        )
        passages = _interleave(own.passages, web.passages, query.token_budget)
        answering = web if web.figures and not own.figures else own
        gathered = Evidence(
            query=query,
            sources=(*_document_sources(passages), *web.sources),
            passages=passages,
            asked=found.asked,
            problems=(*found.problems, *own.problems, *web.problems),
            usage=found.usage + web.usage,
            answers=answering.answers,
            figures=answering.figures,
            notes=answering.notes,
            unknown=own.unknown,
        )
        if query.look_up == "none" or not any(passage.publication for passage in passages):
            return gathered
        return await self._with_literature(gathered, found.hits, deadline)

    def warm_up(self) -> None:
        """Starts loading the slow page extractor, so that it overlaps a wait on the network."""
        if _PAGE_EXTRACTOR not in sys.modules:
            start_thread(import_module, _PAGE_EXTRACTOR)

    def close(self) -> None:
        self._http.close()

    async def _with_literature(
        self, found: Evidence, hits: Sequence[Hit], deadline: Deadline
    ) -> Evidence:
        # Late, since most questions meet no paper and the engines are slow to import.
        from deep_inquire.processor.literature import follow_citations, with_records
        from deep_inquire.search.catalogues import Catalogues

        query = found.query
        self._catalogues = catalogues = self._catalogues or Catalogues(self._settings, self._http)
        found = await with_records(catalogues, found, hits, deadline)
        if not query.search:
            return found
        ranker = Ranker(self._reader.sites, query.question, query.filter)
        followed = await follow_citations(catalogues, found, ranker, deadline)
        more = await self._from_the_web(followed, deadline)
        more = await with_records(catalogues, more, followed.hits, deadline)
        return replace(
            found,
            sources=(*found.sources, *more.sources),
            passages=_interleave(found.passages, more.passages, query.token_budget),
            problems=(
                *found.problems,
                *followed.problems,
                *(replace(one, fault=False) for one in more.problems),
            ),
            usage=found.usage + followed.usage + more.usage,
        )

    async def _from_documents(
        self, query: Query, load: LoadDocument, deadline: Deadline
    ) -> Evidence:
        if not query.documents:
            return Evidence(query=query)
        try:
            async with asyncio.timeout(deadline.left):
                return await self._index.consult(query, load)
        except TimeoutError:
            message = f"Your documents could not all be read within {query.seconds:.0f} s"
            return Evidence(query=query, problems=(Problem(message=message, fault=True),))

    async def _from_the_web(self, found: SearchResult, deadline: Deadline) -> Evidence:
        query = found.query
        if not found.hits and not query.urls:
            return Evidence(query=query)
        self.warm_up()
        least = self._settings.min_source_score
        ranker = Ranker(self._reader.sites, query.question, query.filter, least)
        crawl = Crawl(self._reader, ranker, query, deadline)
        await crawl.run(await self._ranking.run(self._choose, found, ranker))
        best = await self._ranking.run(_best_passages, query, ranker, crawl.kept)
        # With no page read, an empty result would wrongly say that the sources hold nothing.
        read_none = not any(candidate.document for candidate in crawl.kept)
        fault = read_none and (not deadline.left or (bool(query.urls) and not best.passages))
        return replace(
            best,
            problems=tuple(Problem(message=message, fault=fault) for message in crawl.skipped),
            usage=Usage(pages=crawl.downloads),
        )

    def _choose(self, found: SearchResult, ranker: Ranker) -> list[Candidate]:
        """The user's URLs, the best new hits, and the hits that cost nothing, being read."""
        query = found.query
        candidates = {page_key(one.url): one for one in ranker.candidates(found.hits)}
        for url in query.urls:
            url = clean_url(url) if host_of(url) else url
            candidates.setdefault(page_key(url), Candidate(url)).given = True
        read_before = {page_key(url) for url in query.already_read}
        room = self._settings.max_articles if query.max_sources is None else query.max_sources
        chosen = []
        for _, candidate in ranker.rank(candidates.values()):
            if candidate.given or page_key(candidate.url) in read_before:
                chosen.append(candidate)
            elif room > 0:
                chosen.append(candidate)
                room -= 1
        return chosen


def _best_passages(query: Query, ranker: Ranker, candidates: Sequence[Candidate]) -> Evidence:
    ranked = ranker.rank(one for one in candidates if one.document or one.snippets)
    pages = [_passages_of(*pair) for pair in ranked]
    passages = select_passages(
        query.question,
        [passage for page in pages for passage in page],
        token_budget=query.token_budget,
        source_scores={source.url: source.score for source, _ in ranked},
    )
    filings = [filing_of(page) for page in pages if page and page[0].identity.company]
    found = Evidence(query=query, passages=tuple(passages))
    if filings:  # only they answer here, and not the other pages that were found with them
        answered = with_answers(query, [p for p in passages if p.identity.company], filings)
        if answered.figures:
            found = replace(
                answered, passages=tuple(dict.fromkeys((*answered.passages, *passages)))
            )
    return replace(found, sources=tuple(source for source, _ in ranked))


def _passages_of(source: Source, candidate: Candidate) -> list[Passage]:
    passages, snippets = [], candidate.snippets
    if candidate.document:
        passages = split_passages(candidate.document, "web")
        # These say something of their own; any other snippet only repeats the page.
        own_words = ("answer_box", "knowledge_graph", "paper", "filing")
        snippets = list({h.snippet: 0 for h in candidate.hits if h.kind in own_words and h.snippet})
    passages += [Passage(text=defuse(text), url=source.url, origin="snippet") for text in snippets]
    return [
        replace(
            passage,
            url=source.url,
            title=source.title,
            author=source.author,
            published=source.published,
            tier=source.tier,
            publication=source.publication or passage.publication,
        )
        for passage in passages
    ]


def _interleave(
    own: Sequence[Passage], web: Sequence[Passage], token_budget: int
) -> tuple[Passage, ...]:
    """The two lists by turns, since their scores cannot be compared, as far as the budget goes."""
    if not own or not web:
        return (*own, *web)
    chosen: list[Passage] = []
    for passage in (one for pair in zip_longest(own, web) for one in pair if one):
        if (size := count_tokens(passage.text)) <= token_budget or not chosen:
            chosen.append(replace(passage, score=10 / (10 + len(chosen))))
            token_budget -= size
    return tuple(chosen)


def _document_sources(passages: Sequence[Passage]) -> list[Source]:
    sources: dict[str, Source] = {}
    for passage in passages:
        if passage.origin == "document" and passage.url not in sources:
            relevance = round(passage.score / (passages[0].score or 1), 3)
            sources[passage.url] = Source(
                url=passage.url,
                title=passage.title,
                snippet=" ".join(passage.text.split())[:300],
                site="your documents",
                author=passage.author,
                published=passage.published,
                tier=passage.tier,
                relevance=relevance,
                score=relevance,
                score_parts={"relevance": relevance},
                publication=passage.publication,
            )
    return list(sources.values())
