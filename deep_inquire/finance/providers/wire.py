"""A provider's HTTP call, with each way that it can fail put into words."""

from typing import Any

from deep_inquire.finance.providers.base import NoData, ProviderError, Unavailable
from deep_inquire.net import HttpClient, HttpError, Response
from deep_inquire.text.safety import strip_controls


def fetch(http: HttpClient, url: str, *, refusal: str, **options: Any) -> Response:
    """A 200 reply. `refusal` says what a 401 or a 403 means for this provider."""
    try:
        reply = http.request("GET", url, guarded=False, **options)
    except HttpError as error:
        raise Unavailable(str(error)) from error
    match reply.status:
        case 200:
            return reply
        case 404:
            raise NoData
        case 429:
            raise Unavailable("its rate limit was reached (HTTP 429)")
        case 401 | 403:
            raise Unavailable(f"it refused the request (HTTP {reply.status}): {refusal}")
        case 402:
            raise ProviderError("this data is outside the plan of the key (HTTP 402)")
    raise ProviderError(f"it answered HTTP {reply.status}")


def without_key(message: object, key: str) -> str:
    """A provider's own words, which may quote the key."""
    return f"it answered “{strip_controls(str(message)).replace(key, '…')[:300]}”"
