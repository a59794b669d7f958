"""Polite requests to web sites: a few at a time for each host, with two retries."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from tenacity import AsyncRetrying

from deep_inquire.net import Deadline, HttpClient, RateLimit, Refused, Response, sec, wikimedia
from deep_inquire.net.retries import is_passing, retries
from deep_inquire.net.threads import Threads
from deep_inquire.processor.ranking.urls import is_under, is_under_any
from deep_inquire.settings import Settings
from deep_inquire.text.sites import host_of

RETRIES = 2
_HOSTS_REMEMBERED = 1000
_FETCHES_AT_ONCE = 96
_SEC = "sec.gov"


@dataclass
class _Host:
    threads: Threads
    rate: RateLimit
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
        retrying = AsyncRetrying(**retries(deadline, RETRIES))
        response: Response = await retrying(self._get_once, url, deadline, follow_redirects)
        return response

    async def _get_once(self, url: str, deadline: Deadline, follow_redirects: bool) -> Response:
        host = self._host(url)
        for wait, _ in host.rate.turn(deadline):
            await asyncio.sleep(wait)
        async with self._at_once:
            response = await host.threads.run(self._request, url, deadline, follow_redirects)
        if is_passing(response) and response.retry_after:
            host.rate.pause(response.retry_after, f"is limiting our rate (HTTP {response.status})")
        return response

    def _request(self, url: str, deadline: Deadline, follow_redirects: bool) -> Response:
        options: dict[str, Any] = {
            "deadline": deadline.left,
            "max_bytes": int(self._settings.max_page_mb * 1e6),
            "follow_redirects": follow_redirects,
        }
        if is_under(url, _SEC):
            base = self._settings.sec_base_url
            target = base + urlsplit(url)._replace(scheme="", netloc="").geturl() if base else url
            response = sec.ask_sec(self._http, self._settings, target, guarded=not base, **options)
        elif is_under_any(url, wikimedia.SITES):
            contact = wikimedia.identification(self._settings)
            response = self._http.request("GET", url, headers=contact, **options)
            if response.status in (403, 429) and not contact:
                raise Refused(f"{wikimedia.WANTS_CONTACT} (HTTP {response.status})")
        else:
            response = self._http.request("GET", url, **options)
        return replace(response, url=url)

    def _host(self, url: str) -> _Host:
        name = _SEC if is_under(url, _SEC) else host_of(url)
        if (host := self._hosts.pop(name, None)) is None:
            rate = RateLimit(per_second=1000, burst=1000, label=sec.LABEL if name == _SEC else "")
            host = _Host(Threads(self._settings.fetches_per_host), rate)
        self._hosts[name] = host  # last, as the most recently used
        if len(self._hosts) > _HOSTS_REMEMBERED:
            del self._hosts[next(iter(self._hosts))]
        return host
