"""The HTTP client that everything uses: redirects, rate limits and the cache, over a transport."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from json import dumps
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from deep_inquire.net.cache import DiskCache
from deep_inquire.net.errors import Refused
from deep_inquire.net.guard import AddressGuard, Resolver, system_resolver
from deep_inquire.net.limits import Deadline, RateLimit
from deep_inquire.net.response import PASSING, Response
from deep_inquire.settings import Settings

if TYPE_CHECKING:
    from deep_inquire.net.transport import Transport

ROBOT_NAME = "DeepInquire"
USER_AGENT = f"{ROBOT_NAME}/0.1 (research agent; reads pages for one user's question)"
MAX_REDIRECTS = 8
_HARMLESS_HEADERS = ("user-agent", "accept", "accept-encoding")


class HttpClient:
    """Synchronous and thread-safe. It keeps no cookies and sends no referrer."""

    def __init__(
        self, settings: Settings, resolver: Resolver = system_resolver, max_age: float = math.inf
    ) -> None:
        self._max_age = max_age  # caps every request's `cache_for`
        self.cache = DiskCache(settings.folder("cache") / "http", settings.cache_mb * 1_000_000)
        self._allow_nets = settings.allow_nets
        self._resolver = resolver
        self._transport: Transport | None = None
        self._lock = threading.Lock()

    def request(
        self,
        method: str,
        url: str,
        *,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        body: bytes | None = None,
        deadline: float = 10.0,
        max_bytes: int = 50_000_000,
        guarded: bool = True,
        follow_redirects: bool = True,
        cache_for: float = 0.0,
        cache_if: Callable[[Response], bool] | None = None,
        rate: RateLimit | None = None,
    ) -> Response:
        """The response, whatever its status. Raises HttpError if there is none.

        `deadline` covers everything, from the wait for `rate` to the last byte, and `max_bytes`
        counts the body after decompression. `guarded=False` is for a base URL that the operator
        configured; a redirect to another origin is guarded all the same, and loses `headers`.
        """
        sent = {"user-agent": USER_AGENT, "accept": "*/*", "accept-encoding": "gzip, deflate"}
        if json is not None:
            body, sent["content-type"] = dumps(json).encode(), "application/json"
        sent |= {name.lower(): value for name, value in (headers or {}).items()}
        query = urlencode({k: v for k, v in (params or {}).items() if v is not None}, doseq=True)

        key = repr((method, url, query, body, guarded and self._allow_nets))
        if cache_for and (kept := self.cache.get(key, min(cache_for, self._max_age))):
            return Response.from_bytes(kept)

        limit = Deadline(deadline)
        for wait, _ in rate.turn(limit) if rate else ():
            time.sleep(wait)
        response = self._send(
            method, url, query, sent, body, limit, max_bytes, guarded, follow_redirects
        )
        if rate and response.status in PASSING and response.retry_after:
            rate.pause(response.retry_after, f"is limiting our rate (HTTP {response.status})")
        if cache_for and response.status == 200 and (cache_if is None or cache_if(response)):
            self.cache.put(key, response.to_bytes())
        return response

    def close(self) -> None:
        """Closes idle connections. The client can still be used."""
        if self._transport:
            self._transport.close()

    def _send(
        self,
        method: str,
        url: str,
        query: str,
        headers: dict[str, str],
        body: bytes | None,
        deadline: Deadline,
        max_bytes: int,
        guarded: bool,
        follow_redirects: bool,
    ) -> Response:
        from deep_inquire.net.transport import Transport, parse_target  # a cache hit needs neither

        with self._lock:
            self._transport = self._transport or Transport(
                AddressGuard(self._allow_nets), self._resolver
            )
        first = target = parse_target(f"{url}{'&' if '?' in url else '?'}{query}" if query else url)
        for _ in range(MAX_REDIRECTS + 1):
            if (target.scheme, target.netloc) != (first.scheme, first.netloc):
                headers = {k: v for k, v in headers.items() if k in _HARMLESS_HEADERS}
                guarded = True
            reply = self._transport.exchange(
                method,
                target,
                headers,
                body,
                deadline=deadline,
                max_bytes=max_bytes,
                guarded=guarded,
            )
            response = Response(url.partition("?")[0] if query else url, *reply)
            if not follow_redirects or response.redirect is None:
                return response
            url, target = response.redirect, parse_target(response.redirect)
            if response.status < 307 and method != "HEAD":
                method, body = "GET", None
        raise Refused(f"{first.host} redirects more than {MAX_REDIRECTS} times")
