"""article-processor: hits in, evidence out."""

import re
import sys
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.documents import DocumentFetcher
from deep_inquire.flow.pipeline import OPTIONS, unsearched
from deep_inquire.flow.plain.channel import Relay
from deep_inquire.flow.plain.envelopes import Envelopes, read_json_as
from deep_inquire.flow.plain.questions import question_in, structure_of
from deep_inquire.flow.plain.shapes import hits_in
from deep_inquire.flow.service import Service
from deep_inquire.processor.gather import Gatherer
from deep_inquire.settings import Settings
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import Evidence, Query, SearchResult

_URL = re.compile(r"https?://[^\s<>\"]+[^\s<>\".,;)]")
_NOTHING_TO_READ = (
    "article-processor takes search results as JSON, or a question with URLs or `docs`."
)


async def serve(agent: FlowAgent, settings: Settings) -> None:
    gatherer, documents, is_mine = Gatherer(settings), DocumentFetcher(agent), _share()
    gatherer.warm_up()

    async def gather(found: SearchResult) -> Evidence:
        return await gatherer.gather(found, documents.load)

    envelopes = Envelopes(
        port="processor_result",
        read=partial(read, settings),
        question=lambda found: found.query.question,
        show=to_plain,
        at_once=settings.serve_runs_at_once,
    )
    service = Service(agent, "evidence", reply=gather, envelopes=envelopes, is_mine=is_mine)
    relay = Relay(agent, "hits", "evidence") if is_mine("") else None
    service.accept("hits", SearchResult, unless=lambda got: bool(relay and relay.takes(got)))
    service.accept_asides("documents", SearchResult)
    service.accept_cancels("cancel")
    await agent.listen()


def _share() -> Callable[[str], bool]:
    """`--share 2/3` takes the second third of the runs. A run stays with its caches."""
    given = " ".join(sys.argv[1:]) or "--share 1/1"
    share = re.fullmatch(r"--share (\d+)/(\d+)", given)
    if not share or not 1 <= int(share[1]) <= int(share[2]):
        raise UsageError(f"article-processor takes only `--share K/N`, not `{given}`.")
    return lambda run_id: zlib.crc32(run_id.encode()) % int(share[2]) + 1 == int(share[1])


def read(settings: Settings, text: str, run_id: str) -> SearchResult:
    """From serper-search's envelope, another engine's results, or a question with what to read."""
    given = structure_of(text)
    if given is None:
        question, urls = " ".join(_URL.sub("", text).split()), tuple(_URL.findall(text))
        if not urls:
            raise UsageError(_NOTHING_TO_READ)
        return SearchResult(query=Query(run_id=run_id, question=question, urls=urls, search=False))
    if isinstance(given, dict) and "user_query" in given:
        return _with_its_question(given, settings, run_id)
    if isinstance(given, dict) and "hits" in given:
        return read_json_as(SearchResult, given, "serper-search's `search_result`")
    hits, question = hits_in(given)
    if not question:
        raise UsageError(
            "These search results do not say what was asked. "
            'Send {"user_query": "…", "results": […]}.'
        )
    return SearchResult(query=Query(run_id=run_id, question=question), hits=hits)


def _with_its_question(given: dict[str, Any], settings: Settings, run_id: str) -> SearchResult:
    results = given.pop("results", None)
    question, options = question_in(given, OPTIONS)
    urls = (*options.urls, *_URL.findall(question))
    if options.no_web and (results or urls):
        raise UsageError("Search results and URLs need the web, which `no_web` turns off.")
    if results is None and not urls and not options.docs:
        raise UsageError(_NOTHING_TO_READ)
    asked = unsearched(question, replace(options, urls=urls), settings, run_id)
    return replace(asked, hits=hits_in([] if results is None else results)[0])
