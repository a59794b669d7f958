"""article-processor: hits in, evidence out."""

import re
import sys
import zlib
from collections.abc import Callable

from deep_inquire.errors import UsageError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.documents import DocumentFetcher
from deep_inquire.flow.messages import json_or_none, read_json_as
from deep_inquire.flow.service import Envelopes, Service
from deep_inquire.net.formats.serper import parse_reply
from deep_inquire.processor.gather import Gatherer
from deep_inquire.settings import Settings
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import Evidence, Query, SearchResult

_URL = re.compile(r"https?://[^\s<>\"]+[^\s<>\".,;)]")


async def serve(agent: FlowAgent, settings: Settings) -> None:
    gatherer, documents = Gatherer(settings), DocumentFetcher(agent)
    gatherer.warm_up()

    async def gather(found: SearchResult) -> Evidence:
        return await gatherer.gather(found, documents.load)

    envelopes = Envelopes("processor_result", _hits, to_plain)
    service = Service(agent, "evidence", reply=gather, envelopes=envelopes, is_mine=_share())
    service.accept("hits", SearchResult)
    service.accept_cancels("cancel")
    await agent.listen()


def _share() -> Callable[[str], bool]:
    """`--share 2/3` takes the second third of the runs. A run stays with its caches."""
    given = " ".join(sys.argv[1:]) or "--share 1/1"
    share = re.fullmatch(r"--share (\d+)/(\d+)", given)
    if not share or not 1 <= int(share[1]) <= int(share[2]):
        raise UsageError(f"article-processor takes only `--share K/N`, not `{given}`.")
    return lambda run_id: zlib.crc32(run_id.encode()) % int(share[2]) + 1 == int(share[1])


def _hits(text: str, run_id: str) -> SearchResult:
    """From serper-search's envelope, a reply of Serper's, or a question with URLs in it."""
    given = json_or_none(text)
    if isinstance(given, dict) and "hits" in given:
        return read_json_as(SearchResult, given)
    if isinstance(given, dict):
        asked = given.get("searchParameters")
        question = str(asked.get("q", "")) if isinstance(asked, dict) else ""
        return SearchResult(
            query=Query(run_id=run_id, question=question), hits=tuple(parse_reply(given))
        )
    if urls := tuple(_URL.findall(text)):
        question = " ".join(_URL.sub("", text).split())
        return SearchResult(query=Query(run_id=run_id, question=question, urls=urls, search=False))
    raise UsageError("article-processor takes search results as JSON, or a question with URLs.")
