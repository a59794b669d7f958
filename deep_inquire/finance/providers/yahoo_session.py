"""yfinance, set up to keep to our home folder, our base URL and our deadlines."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yfinance
from curl_cffi import requests
from yfinance.data import YfData
from yfinance.exceptions import YFException, YFRateLimitError, YFTickerMissingError

from deep_inquire.finance.providers.base import NoData, ProviderError, Unavailable
from deep_inquire.settings.network import proxy_for

_CONNECT_SECONDS, _READ_SECONDS = 2, 6
_LONG_URL = 1000
_lock = threading.Lock()
_attempt = threading.local()
_configured: list[tuple[str | None, Path]] = []


class _Session(requests.Session):  # type: ignore[type-arg]
    def __init__(self, base_url: str | None) -> None:
        super().__init__(impersonate="chrome")
        self._redirect_to = base_url

    def request(self, method: Any, url: str, *args: Any, **options: Any) -> Any:
        # yfinance swallows some failures and tries other ways in, each with its own wait.
        if isinstance(_attempt.failure, Unavailable):
            raise _attempt.failure
        is_data = bool(re.match(r"https://query\d", url))
        if self._redirect_to:
            url = re.sub(r"^https?://[^/]+", self._redirect_to, url)
        try:
            options["timeout"] = (_CONNECT_SECONDS, _READ_SECONDS)
            reply = super().request(method, url, *args, **options)
        except requests.RequestsError as error:
            if is_data:
                # Some networks drop a long URL, which yfinance then sends again in pieces.
                kind = (
                    ProviderError if len(url) > _LONG_URL and not _attempt.failure else Unavailable
                )
                _attempt.failure = kind(_unreachable(url, error, bool(self._redirect_to)))
            raise
        if is_data and reply.status_code >= 500:
            _attempt.failure = ProviderError(f"it answered HTTP {reply.status_code}")
        elif "/fundamentals-timeseries/" in url and reply.ok:
            _attempt.failure = None
        return reply


def _unreachable(url: str, error: requests.RequestsError, is_redirected: bool) -> str:
    """curl's own message may quote the URL, so its kind is named instead."""
    setting = proxy_for(url)[0] or "YAHOO_BASE_URL" * is_redirected
    if isinstance(error, requests.exceptions.SSLError):
        setting = "REQUESTS_CA_BUNDLE"
    return f"it could not be reached ({type(error).__name__})" + f"; check {setting}" * bool(
        setting
    )


@contextmanager
def yahoo(base_url: str | None, cache: Path) -> Iterator[Any]:
    """The yfinance module, whose failures leave this block as a provider's errors."""
    with _lock:  # its session and caches belong to the whole process
        if _configured != [(base_url, cache)]:
            logging.getLogger("yfinance").setLevel(logging.CRITICAL)
            yfinance.config.debug.hide_exceptions = False
            yfinance.set_tz_cache_location(str(cache))
            YfData(session=_Session(base_url))
            _configured[:] = [(base_url, cache)]
    YfData.cache_get.cache_clear()  # it never expires; ours does
    _attempt.failure = None
    try:
        yield yfinance
    except YFRateLimitError as error:
        raise Unavailable("its rate limit was reached (HTTP 429)") from error
    except (YFTickerMissingError, NoData) as error:
        raise _attempt.failure or NoData from error
    except (YFException, requests.RequestsError) as error:
        if getattr(getattr(error, "response", None), "status_code", 0) == 404:
            raise NoData from error
        raise _attempt.failure or ProviderError(f"it failed ({type(error).__name__})") from error
