"""Polite requests to web sites: a few at a time for each host, with two retries."""

import asyncio
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from deep_inquire.net import Deadline, HttpClient, HttpError, RateLimit, Refused, Response, TimedOut
from deep_inquire.net.errors import TooLarge
from deep_inquire.net.threads import Threads
from deep_inquire.processor.ranking.urls import is_under
from deep_inquire.settings import Settings
from deep_inquire.text.sites import host_of

RETRIES = 2
_FIRST_BACKOFF = 0.25
_HOSTS_REMEMBERED = 1000
_FETCHES_AT_ONCE = 96
_SEC = "sec.gov"
_SEC_PER_SECOND = 2  # of the ten that it allows; the finance worker has the rest


@dataclass
class _Host:
    threads: Threads
    rate: RateLimit = field(default_factory=lambda: RateLimit(per_second=1000, burst=1000))
    crawl_delay: float = 0.0


class Hosts:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._settings = settings
        self._http = http
        self._hosts: dict[str, _Host] = {}
        self._at_once = asyncio.Semaphore(_FETCHES_AT_ONCE)

    def slow_down(self, url: str, crawl_delay: float) -> None:
        host = self._host(url)
        if crawl_delay > host.crawl_delay:
            host.crawl_delay, host.rate = crawl_delay, RateLimit(1 / crawl_delay)

    async def get(self, url: str, deadline: Deadline, *, follow_redirects: bool) -> Response:
        """The last response that the host gave. Raises HttpError if it gave none."""
        for attempt in range(RETRIES):
            wait = _FIRST_BACKOFF * 2**attempt
            try:
                response = await self._get_once(url, deadline, follow_redirects)
            except (Refused, TimedOut, TooLarge):
                raise
            except HttpError:
                if wait >= deadline.left:
                    raise
            else:
                wait = response.retry_after or wait
                if response.status not in (408, 429, 500, 502, 503, 504) or wait >= deadline.left:
                    return response
            await asyncio.sleep(wait)
        return await self._get_once(url, deadline, follow_redirects)

    async def _get_once(self, url: str, deadline: Deadline, follow_redirects: bool) -> Response:
        host = self._host(url)
        if (turn := host.rate.reserve(within=deadline.left)) is None:
            raise TimedOut(f"the rate limit of {host_of(url)} leaves no time for it")
        await asyncio.sleep(turn)
        async with self._at_once:
            return await host.threads.run(self._request, url, deadline, follow_redirects)

    def _request(self, url: str, deadline: Deadline, follow_redirects: bool) -> Response:
        target, headers = url, {}
        if is_under(url, _SEC):
            if not self._settings.sec_user_agent:
                raise Refused("the SEC requires a contact: set SEC_USER_AGENT to a name and email")
            headers["User-Agent"] = self._settings.sec_user_agent
            if base := self._settings.sec_base_url:
                target = base + urlsplit(url)._replace(scheme="", netloc="").geturl()
        response = self._http.request(
            "GET",
            target,
            headers=headers,
            deadline=deadline.left,
            max_bytes=int(self._settings.max_page_mb * 1e6),
            guarded=target == url,
            follow_redirects=follow_redirects,
        )
        return replace(response, url=url)

    def _host(self, url: str) -> _Host:
        name = _SEC if is_under(url, _SEC) else host_of(url)
        if (host := self._hosts.pop(name, None)) is None:
            host = _Host(Threads(self._settings.fetches_per_host))
            if name == _SEC:
                host.crawl_delay, host.rate = 1 / _SEC_PER_SECOND, RateLimit(_SEC_PER_SECOND)
        self._hosts[name] = host  # last, as the most recently used
        if len(self._hosts) > _HOSTS_REMEMBERED:
            del self._hosts[next(iter(self._hosts))]
        return host
