"""A URL to a document: fetched, rendered if it must be, and extracted."""

import hashlib
from dataclasses import dataclass, replace
from functools import partial

from deep_inquire.net import HttpClient, Response
from deep_inquire.net.browser import Browser
from deep_inquire.net.threads import Threads
from deep_inquire.processor.extract import Document, Ocr, Unreadable, extract
from deep_inquire.processor.ranking.sites import Sites
from deep_inquire.processor.web.fetcher import PageFetcher, Visit
from deep_inquire.processor.web.robots import says_noindex
from deep_inquire.processor.web.sharing import SharedWork
from deep_inquire.settings import Settings

_REMEMBERED_BYTES = 30_000_000  # of the pages whose extracted text stays in memory
_REMEMBERED_PAGES = 200


@dataclass(frozen=True)
class Page:
    document: Document
    size: int


class PageReader:
    """Long-lived: its connections, limits and extracted pages are shared by all runs."""

    def __init__(
        self, settings: Settings, http: HttpClient | None = None, *, ocr: bool = False
    ) -> None:
        """A run does without `ocr`, since one scanned page takes longer than all its reading."""
        self._ocr_cache = settings.folder("cache") if ocr else None
        http = http or HttpClient(settings)
        self.sites = Sites(settings.home)
        self.fetcher = PageFetcher(settings, http)
        self._browser = Browser(settings, http) if settings.browser else None
        self._seconds = settings.page_seconds
        self._extractors = Threads(2)  # more would only contend for the interpreter
        self._extracting: SharedWork[Page] = SharedWork()
        self._recent: dict[tuple[str, bytes], Page] = {}

    async def read(self, url: str) -> Page:
        """Raises HttpError or Unreadable."""
        return await self.understand(await self.fetcher.fetch(url, Visit(permits=self._is_safe)))

    async def understand(self, response: Response) -> Page:
        key = (response.url, hashlib.sha256(response.body).digest())
        page = self._recent.pop(key, None) or await self._extracting.run(
            key, partial(self._extract, response)
        )
        self._recent[key] = page
        while (
            len(self._recent) > _REMEMBERED_PAGES
            or sum(kept.size for kept in self._recent.values()) > _REMEMBERED_BYTES
        ):
            del self._recent[next(iter(self._recent))]
        return page

    async def _extract(self, response: Response) -> Page:
        ocr = Ocr(self._ocr_cache, wanted=bool(self._ocr_cache))
        read = partial(extract, url=response.url, ocr=ocr)
        kind = response.headers.get("content-type", "")
        document = await self._extractors.run(read, response.body, content_type=kind)
        if document.needs_javascript and not document.noindex:
            if self._browser is None:
                raise Unreadable("it needs JavaScript; DEEP_INQUIRE_BROWSER=true renders it")
            html = await self._browser.render(response, self._seconds, self._is_safe)
            document = await self._extractors.run(
                read, html.encode(errors="replace"), content_type="text/html; charset=utf-8"
            )
            if not document.blocks:
                raise Unreadable("it has no text, even in the browser")
        document = replace(document, noindex=document.noindex or says_noindex(response))
        return Page(document, len(response.body))

    def _is_safe(self, url: str) -> bool:
        return not self.sites.has_role(url, "unsafe")
