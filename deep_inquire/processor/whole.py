"""One source whole, for a watch to compare."""

import asyncio

from deep_inquire.errors import RunError
from deep_inquire.net import Deadline
from deep_inquire.processor.documents import LoadDocument
from deep_inquire.processor.extract import Document, extract
from deep_inquire.processor.ranking.ranker import Candidate, Ranker
from deep_inquire.processor.ranking.urls import clean_url
from deep_inquire.processor.web.crawl import Crawl
from deep_inquire.processor.web.reader import PageReader
from deep_inquire.types.evidence import Evidence, Query
from deep_inquire.types.outcome import Problem, Usage
from deep_inquire.types.readings import Part, Reading
from deep_inquire.types.redlines import MOST_CHARACTERS


async def read_whole(query: Query, reader: PageReader, load: LoadDocument) -> Evidence:
    """The query's one document or page. With no reading, its one problem is the cause."""
    if not (query.documents or query.urls):
        return Evidence(query=query)
    downloads = 0
    try:
        if query.documents:
            [ref] = query.documents
            document = await asyncio.to_thread(extract, await load(ref), url=ref.url)
            reading = _reading(document, ref.url, ref.sha256)
        else:
            page = Candidate(clean_url(query.urls[0]))
            page.given = True
            ranker = Ranker(reader.sites, query.question, query.filter)
            crawl = Crawl(reader, ranker, query, Deadline(query.seconds))
            await crawl.run([page])
            downloads = crawl.downloads
            if page.document is None:
                raise RunError(crawl.skipped[0].partition(": ")[2])
            reading = _reading(page.document, page.url)
    except RunError as error:
        return Evidence(query=query, problems=(Problem(message=str(error)),))
    return Evidence(query=query, reading=reading, usage=Usage(pages=downloads))


def _reading(document: Document, url: str, sha256: str = "") -> Reading:
    if (size := len(document.text)) > MOST_CHARACTERS:
        raise RunError(f"it has {size:,} characters, and {MOST_CHARACTERS:,} can be compared")
    parts = tuple(map(Part.of, document.blocks))
    return Reading(url=url, title=document.title, sha256=sha256, parts=parts)
