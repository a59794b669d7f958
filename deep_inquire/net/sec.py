"""Requests to the SEC, which keep to its rules whichever worker or process makes them."""

import re
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit
from zlib import crc32

from deep_inquire.net.client import HttpClient
from deep_inquire.net.errors import Refused, Throttled
from deep_inquire.net.formats.refusals import status_of
from deep_inquire.net.limits import SharedRateLimit
from deep_inquire.net.response import Response
from deep_inquire.settings import Settings

LABEL = "the SEC"
PER_SECOND, BURST = 6.0, 3  # it allows ten in any one second
_QUIET_SECONDS = 600.0  # it lifts a block after that long without a request
_CONTACT = (
    "the SEC requires a name and an email address with every request. "
    'Set SEC_USER_AGENT, as in SEC_USER_AGENT="Jane Doe jane@example.com"'
)
_BLOCK_PAGE = re.compile(rb"rate threshold|undeclared|traffic limit|(?:10|ten) minutes", re.I)
_VIEWER = re.compile(r"https?://(?:www\.)?sec\.gov/(?:ix|ixviewer[\w-]*/ix\.x?html)\?", re.I)


def ask_sec(http: HttpClient, settings: Settings, url: str, **options: Any) -> Response:
    """Raises Refused for want of a contact, and Throttled while the SEC wants to be left alone."""
    if not (contact := settings.sec_user_agent):
        raise Refused(_CONTACT)
    server = crc32((settings.sec_base_url or "").encode())
    rate = SharedRateLimit(settings.folder("locks") / f"sec-{server:x}", PER_SECOND, BURST, LABEL)
    reply = http.request("GET", url, headers={"User-Agent": contact}, rate=rate, **options)
    # It sends the same pages for a missing contact and for too many requests.
    if reply.status == 403 and "@" not in contact:
        raise Refused(f"{_CONTACT} ({status_of(reply)})")
    # Any other 403 is about one file, or comes from something on the way.
    if reply.status != 429 and not (reply.status == 403 and _BLOCK_PAGE.search(reply.body)):
        return reply
    why = f"is turning away requests from this address ({status_of(reply)})"
    if b"undeclared" in reply.body.lower():
        why += "; if that lasts, it does not accept SEC_USER_AGENT"
    if reply.status == 429 and reply.retry_after:  # the client has made the pause
        return reply
    rate.pause(seconds := reply.retry_after or _QUIET_SECONDS, why)
    raise Throttled(why, seconds)


def filing_behind(url: str) -> str:
    """The document that EDGAR's JavaScript viewer would show, or else `url` itself."""
    if _VIEWER.match(url):
        path = parse_qs(urlsplit(url).query).get("doc", [""])[0]
        if path.startswith("/Archives/"):
            return urljoin("https://www.sec.gov", path)
    return url
