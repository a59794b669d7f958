"""A service's own reason for refusing a request."""

import re
from urllib.parse import quote_plus

from deep_inquire.net.formats.fields import dig, html_text, text
from deep_inquire.net.response import Response

_PLACES = (
    ("message",), ("error_message",), ("Error Message",), ("error", "message"),
    ("error", "detail"), ("error", "info"), ("error",), ("detail",), ("errors", "message"),
    ("errors", "detail"), ("title",),
)  # fmt: skip
_TITLE = re.compile(r"<title>([^<]*)", re.IGNORECASE)
_MOST_CHARACTERS = 300


def reason_given(response: Response, key: str = "") -> str:
    """From a JSON error, a page's title or plain text; empty if there is none."""
    body = response.body[:20_000].decode(errors="replace")
    try:
        reply = response.json()
    except (ValueError, RecursionError):
        title = _TITLE.search(body)
        words = html_text(title[1]) if title else "" if "<" in body else text(body)
    else:
        if isinstance(errors := dig(reply, "errors"), list) and errors:
            reply = {"errors": errors[0]}
        words = next(filter(None, (text(dig(reply, *place)) for place in _PLACES)), text(reply))
    return without_key(words, key)


def status_of(response: Response, key: str = "") -> str:
    """Such as "HTTP 402: Not enough credits"."""
    return ": ".join(filter(None, (f"HTTP {response.status}", reason_given(response, key))))


def without_key(words: str, key: str) -> str:
    """Some services quote the key that they were sent."""
    for spelling in filter(None, (key, quote_plus(key))):
        words = words.replace(spelling, "…")
    return words[:_MOST_CHARACTERS]
