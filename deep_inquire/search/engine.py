"""What a search engine is to us. Each one is a file in engines/ and a line in its table."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Literal

from pydantic import SecretStr

from deep_inquire.errors import ServiceError
from deep_inquire.net import HttpClient, RateLimit, Response
from deep_inquire.net.formats.fields import dig, text
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Hit

RESULTS_A_SEARCH = 10
Span = Literal["day", "week", "month", "year"]
_SPANS: tuple[tuple[int, Span], ...] = ((1, "day"), (7, "week"), (31, "month"), (365, "year"))


@dataclass(frozen=True, kw_only=True)
class Search:
    """One search. It holds nothing that may not leave the machine."""

    text: str
    question: str = ""  # in full, for a specialist whose search has fields
    vertical: str = "web"  # or news, scholar
    since: date | None = None
    until: date | None = None
    seconds: float = 8.0

    @property
    def span(self) -> Span | None:
        """The shortest recent period that reaches back to `since`, for engines without dates."""
        if self.since is None:
            return None
        age = (date.today() - self.since).days
        return next((span for days, span in _SPANS if age <= days), None)


class EngineError(ServiceError):
    """The engine gave no full answer. The message is a phrase that follows the engine's name."""

    def __init__(self, message: str, hits: Sequence[Hit] = ()) -> None:
        super().__init__(message)
        self.hits = hits  # what it found all the same


class Busy(EngineError):
    """Down, blocked or over its rate: worth another try, after `wait` seconds if it said so."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class Denied(EngineError):
    """A bad key, no credit or a spent quota: every search will fail until the user acts."""


class QuotaSpent(Denied):
    """Searches are allowed again tomorrow."""


class Engine(ABC):
    label: ClassVar[str]
    needs: ClassVar[str | None] = None  # the setting without which it cannot run
    key_setting: ClassVar[str | None] = None
    whole_web: ClassVar[bool] = False  # takes any query, `site:` too, so it can stand in
    always_asked: ClassVar[bool] = False  # beside a web engine, whatever the question
    verticals: ClassVar[tuple[str, ...]] = ("web",)
    per_second: ClassVar[float] = 1.0
    burst: ClassVar[int] = 1
    per_day: ClassVar[int] = 1000

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self.settings = settings
        self.http = http
        self.rate = RateLimit(self.per_second, self.burst)
        secret: SecretStr | None = getattr(settings, self.key_setting) if self.key_setting else None
        self.key = secret.get_secret_value() if secret else ""

    @abstractmethod
    def search(self, search: Search) -> list[Hit]:
        """The hits, best first; none only if there are none. Raises EngineError or HttpError."""

    def send(self, search: Search, url: str, **options: Any) -> Response:
        method = "POST" if "json" in options else "GET"
        return self.http.request(
            method, url, deadline=search.seconds, max_bytes=10_000_000, guarded=False, **options
        )

    def check(self, response: Response) -> None:
        """Raises the error that an HTTP status usually means."""
        status = f"HTTP {response.status}"
        if response.status == 429:
            raise Busy(f"is limiting our rate of searches ({status})", response.retry_after)
        if response.status >= 500 or response.status == 408:
            raise Busy(f"is down ({status})", response.retry_after)
        if response.status == 402:
            raise Denied(f"has no credit left ({status})")
        if response.status in (401, 403):
            if self.key and self.key_setting:
                raise Denied(f"refused the key ({status}); check {self.key_setting.upper()}")
            raise Denied(f"has blocked us ({status})")
        if response.status != 200:
            raise EngineError(f"refused the search ({status}) {self.complaint(response)}".strip())

    def read(self, response: Response) -> Mapping[str, Any]:
        """The JSON object of a successful reply."""
        self.check(response)
        reply = json_or_none(response)
        if not isinstance(reply, Mapping):
            raise Busy("sent something other than results, perhaps a block page")
        return reply

    def complaint(self, response: Response) -> str:
        """The service's own words for an error, without our key, which some of them echo."""
        reply = json_or_none(response)
        places = (("message",), ("error_message",), ("error", "message"), ("error",), ("detail",))
        words = next(filter(None, (text(dig(reply, *place)) for place in places)), "")
        return (words.replace(self.key, "…") if self.key else words)[:200]


def json_or_none(response: Response) -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        return None
