"""What a site lets robots read: robots.txt by RFC 9309, and the X-Robots-Tag header."""

import re
from functools import lru_cache
from urllib.parse import urljoin

from protego import Protego

from deep_inquire.net import Deadline, HttpError, Refused, Response
from deep_inquire.net.cache import DiskCache
from deep_inquire.net.client import ROBOT_NAME
from deep_inquire.net.threads import in_thread
from deep_inquire.processor.web.hosts import Hosts
from deep_inquire.processor.web.sharing import SharedWork

_KEPT_FOR = 86400
_PARSED_BYTES = 512 * 1024
_LONGEST_CRAWL_DELAY = 3600
_FOR_ONE_ROBOT = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)")


class Robots:
    def __init__(self, hosts: Hosts, cache: DiskCache) -> None:
        self._hosts = hosts
        self._cache = cache
        self._loading: SharedWork[Protego] = SharedWork()

    async def check(self, url: str, deadline: Deadline) -> None:
        """Raises HttpError unless we may read `url`. Rules that cannot be had forbid everything."""
        address = urljoin(url, "/robots.txt")
        rules = await self._loading.run(address, lambda: self._load(address, deadline))
        if not rules.can_fetch(url, ROBOT_NAME):
            raise Refused("the site's robots.txt forbids it")
        if delay := rules.crawl_delay(ROBOT_NAME):
            self._hosts.slow_down(url, min(delay, _LONGEST_CRAWL_DELAY))

    async def _load(self, address: str, deadline: Deadline) -> Protego:
        key = f"robots {address}"
        if (body := await in_thread(self._cache.get, key, _KEPT_FOR)) is None:
            response = await self._hosts.get(address, deadline, follow_redirects=True)
            if response.status >= 500:
                raise HttpError(f"the site's robots.txt is unavailable (HTTP {response.status})")
            body = response.body[:_PARSED_BYTES] if response.status < 300 else b""
            if response.status != 429:
                await in_thread(self._cache.put, key, body)
        return await in_thread(_parse, body)


@lru_cache(maxsize=32)
def _parse(body: bytes) -> Protego:
    return Protego.parse(body.decode("utf-8-sig", "replace"))


def says_noindex(response: Response) -> bool:
    for line in response.headers.get("x-robots-tag", "").lower().splitlines():
        named = _FOR_ONE_ROBOT.match(line)
        if named and named[1] != ROBOT_NAME.lower():
            continue
        if {"noindex", "none"} & set(map(str.strip, (named[2] if named else line).split(","))):
            return True
    return False
