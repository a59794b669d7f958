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

_CONNECT_SECONDS, _READ_SECONDS = 2, 6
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
        except requests.RequestsError:
            if is_data:
                _attempt.failure = Unavailable("it could not be reached")
            raise
        if is_data and reply.status_code >= 500:
            _attempt.failure = ProviderError(f"it answered HTTP {reply.status_code}")
        return reply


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
