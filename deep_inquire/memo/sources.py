"""What a memo is checked against: the user's documents, its links, or its companies' filings."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from deep_inquire.errors import RunError, UsageError
from deep_inquire.memo.filings import filings_for
from deep_inquire.memo.reading import Memo, is_commented_copy
from deep_inquire.net.threads import in_thread
from deep_inquire.processor.documents import read_document, scan_documents
from deep_inquire.processor.extract import Ocr, extract
from deep_inquire.processor.passages import split_passages
from deep_inquire.processor.web.reader import PageReader
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Passage

_PAGES_AT_ONCE = 8
_GIVE_SOURCES = "Give the documents to check it against (--docs, on the command line)"


@dataclass
class Sources:
    documents: list[Passage] = field(default_factory=list)  # for every statement
    linked: dict[str, list[Passage]] = field(default_factory=dict)  # for those that cite them
    unread: dict[str, str] = field(default_factory=dict)  # why, for each link
    notes: list[str] = field(default_factory=list)

    @property
    def titles(self) -> tuple[str, ...]:
        passages = (*self.documents, *(p for page in self.linked.values() for p in page))
        return tuple({p.url: p.title or p.url for p in passages}.values())


async def gather_sources(
    memo: Memo, docs: Sequence[str], settings: Settings, *, web: bool
) -> Sources:
    if not (docs or web):
        raise UsageError("With --no-web there is nothing to check against. Add --docs")
    sources = Sources()
    urls = list(dict.fromkeys(url for cited in memo.report for url in cited.urls))
    if docs:
        await asyncio.to_thread(_read_documents, docs, memo, settings, sources)
    else:
        # A memo must not be able to make us open a file, so its file links need --docs.
        sources.unread = {url: "give it with --docs" for url in urls if url.startswith("file:")}
    if web:
        pages = [url for url in urls if not url.startswith("file:")]
        sources.linked = await _read_pages(pages, settings, sources.unread)
    if not (docs or urls):
        await _read_filings(memo, settings, sources)
    sources.notes += (f"Could not read {url}: {why}" for url, why in sources.unread.items())
    return sources


def _read_documents(paths: Sequence[str], memo: Memo, settings: Settings, sources: Sources) -> None:
    refs, skipped = scan_documents(paths, settings)
    sources.notes += (problem.message for problem in skipped)
    for ref in refs:
        try:
            document = extract(read_document(ref), url=ref.url, ocr=Ocr(settings.folder("cache")))
        except RunError as error:
            sources.notes.append(f"Skipped {ref.name}: {error}")
            continue
        if ref.sha256 == memo.sha256 or is_commented_copy(document):
            sources.notes.append(f"Skipped {ref.name}: a memo is no source for itself")
            continue
        if document.unread:
            sources.notes.append(f"Skipped part of {ref.name}: {document.unread}")
        sources.documents += split_passages(document, "document")
    if not sources.documents:
        causes = ["None of the documents has text that can be read", *sources.notes[:5]]
        raise UsageError(". ".join(causes))


async def _read_filings(memo: Memo, settings: Settings, sources: Sources) -> None:
    urls, problems = await in_thread(filings_for, memo.report, settings)
    pages = await _read_pages([*urls, *memo.links], settings, sources.unread)
    sources.documents = [passage for page in pages.values() for passage in page]
    sources.notes += problems
    if sources.documents:
        return
    if causes := [*problems, *(f"{url}: {why}" for url, why in sources.unread.items())]:
        raise RunError(
            f"No filing could be read for {memo.name} ({'; '.join(causes)}). {_GIVE_SOURCES}"
        )
    raise UsageError(
        f"{memo.name} links to no source, and names no company whose filings can be fetched. "
        f"{_GIVE_SOURCES}"
    )


async def _read_pages(
    urls: Sequence[str], settings: Settings, unread: dict[str, str]
) -> dict[str, list[Passage]]:
    """The passages of each page, in order. Those that cannot be read are added to `unread`."""
    if not urls:
        return {}
    reader = PageReader(settings)
    pages: dict[str, list[Passage]] = {}
    slots = asyncio.Semaphore(_PAGES_AT_ONCE)

    async def read(url: str) -> None:
        async with slots:
            try:
                page = await reader.read(url)
                pages[url] = await asyncio.to_thread(split_passages, page.document, "web")
            except RunError as error:
                unread[url] = str(error)

    await asyncio.gather(*map(read, dict.fromkeys(urls)))
    return {url: pages[url] for url in urls if url in pages}
