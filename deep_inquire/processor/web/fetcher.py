"""A page's bytes, from the cache or the web. Every redirect is checked like a new page."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from deep_inquire.net import Deadline, HttpClient, HttpError, Refused, Response, TimedOut
from deep_inquire.net.client import MAX_REDIRECTS
from deep_inquire.net.sec import filing_behind
from deep_inquire.net.threads import in_thread
from deep_inquire.processor.web.hosts import Hosts
from deep_inquire.processor.web.robots import Robots
from deep_inquire.processor.web.sharing import SharedWork
from deep_inquire.settings import Settings
from deep_inquire.text.sites import host_of

NEWS_KEPT_FOR = 15 * 60
PAGES_KEPT_FOR = 6 * 3600
FILINGS_KEPT_FOR = 90 * 86400
_KEPT_FOR_A_RUN = 7 * 86400
_FILING = re.compile(r"https?://(?:(?:www\.)?sec\.gov/Archives/edgar/data/\d+/\d+|arxiv\.org/pdf/)")
_NEWS = re.compile(r"[/.](?:news|live|quotes?|markets?|finance)[/.]")


class Blocked(Refused):
    """The page may be neither read nor cited, not even by its snippet."""


class PageGone(HttpError):
    """The site says that there is no such page."""


@dataclass(frozen=True, kw_only=True)
class Visit:
    """On whose behalf, and on what terms, a page is fetched."""

    run_id: str = ""
    permits: Callable[[str], bool] = lambda url: True
    is_news: bool = False
    fresh: bool = False
    cached_only: bool = False


class PageFetcher:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._seconds = settings.page_seconds
        self._scope = repr(settings.allow_nets)  # a page stays out of reach once its net is
        self._sec_mirror = settings.sec_base_url
        self._cache = http.cache
        self._hosts = Hosts(settings, http)
        self._robots = Robots(self._hosts, http.cache)
        self._downloads: SharedWork[Response] = SharedWork()

    async def fetch(self, url: str, visit: Visit) -> Response:
        """The page, `from_cache` unless this very call downloaded it. Raises HttpError."""
        if self._sec_mirror and url.startswith(f"{self._sec_mirror}/Archives/"):
            # Under its own name, a filing gets the SEC's contact header and rate limit.
            url = url.replace(self._sec_mirror, "https://www.sec.gov", 1)
        try:
            async with asyncio.timeout(self._seconds):
                return await self._follow(url, visit, Deadline(self._seconds))
        except TimeoutError:
            raise TimedOut(f"it did not arrive within {self._seconds:g} s") from None

    async def _follow(self, url: str, visit: Visit, deadline: Deadline) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            if not host_of(url := filing_behind(url)):
                raise Refused("only http and https URLs can be read")
            if not visit.permits(url):
                raise Blocked(f"{host_of(url)} is blocked, or not among the allowed sites")
            response = await self._one_step(url, visit, deadline)
            if response.redirect is None:
                return response
            url = response.redirect.partition("#")[0]
        raise Refused(f"it redirects more than {MAX_REDIRECTS} times")

    async def _one_step(self, url: str, visit: Visit, deadline: Deadline) -> Response:
        if kept := await in_thread(self._look_up, url, visit):
            return kept
        if visit.cached_only:
            raise HttpError("it is no longer in the cache")
        joined = self._downloads.is_running(url)
        response = await self._downloads.run(url, lambda: self._download(url, deadline))
        await in_thread(self._pin, url, visit)
        return replace(response, from_cache=joined)

    async def _download(self, url: str, deadline: Deadline) -> Response:
        await self._robots.check(url, deadline)
        response = await self._hosts.get(url, deadline, follow_redirects=False)
        if response.status not in (200, 203) and response.redirect is None:
            kind = PageGone if response.status in (404, 410) else HttpError
            raise kind(f"the site answered HTTP {response.status}")
        await in_thread(self._cache.put, self._key(url), response.to_bytes())
        return response

    def _look_up(self, url: str, visit: Visit) -> Response | None:
        max_age = _kept_for(url, visit)
        is_pinned = self._cache.get(self._key(url, visit.run_id), _KEPT_FOR_A_RUN) == b"read"
        if is_pinned or (visit.cached_only and not visit.fresh):
            max_age = FILINGS_KEPT_FOR
        if (kept := self._cache.get(self._key(url), max_age)) is None:
            return None
        if not is_pinned:
            self._pin(url, visit)
        return Response.from_bytes(kept)

    def _pin(self, url: str, visit: Visit) -> None:
        """Notes that the run has read the page, so that it is not fetched again on resuming."""
        if visit.run_id:
            self._cache.put(self._key(url, visit.run_id), b"read")

    def _key(self, url: str, run_id: str | None = None) -> str:
        return repr(("page", self._scope, url, run_id))


def _kept_for(url: str, visit: Visit) -> float:
    if _FILING.match(url):
        return FILINGS_KEPT_FOR
    if visit.fresh:
        return 0
    return NEWS_KEPT_FOR if visit.is_news or _NEWS.search(url) else PAGES_KEPT_FOR
