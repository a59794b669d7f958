"""What a search engine is to us. Each one is a file in engines/ and a line in its table."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Literal

from pydantic import SecretStr

from deep_inquire.errors import ServiceError
from deep_inquire.net import HttpClient, RateLimit, Response
from deep_inquire.net.formats.refusals import reason_given, status_of
from deep_inquire.search.questions import read_question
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
    wider: bool = False  # the second try, after the first found nothing

    def all_of(self, most_characters: int) -> str:
        """For an engine that wants every word to match. No word of it is read as an operator."""
        query = ""
        for term in read_question(self.question or self.text).essentials:
            is_plain = term.isalnum() and term.lower() not in ("and", "or", "not")
            term = term if is_plain else '"{}"'.format(term.replace('"', " "))
            if len(query) + len(term) < most_characters:
                query = f"{query} {term}".lstrip()
        return query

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
        self.retry_after = wait


class Denied(EngineError):
    """A bad key, no credit or a spent quota: every search will fail until the user acts."""


class WrongAddress(EngineError):
    """Something else answers at the engine's address."""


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
    quota_zone: ClassVar[str] = "UTC"  # where its day begins
    # Patterns for the body of a refusal, where the status does not tell.
    bad_key: ClassVar[str] = ""
    no_credit: ClassVar[str] = ""
    spent_for_today: ClassVar[str] = ""

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self.settings = settings
        self.http = http
        self.rate = RateLimit(self.per_second, self.burst)
        secret: SecretStr | None = getattr(settings, self.key_setting) if self.key_setting else None
        self.key = secret.get_secret_value() if secret else ""

    @abstractmethod
    def search(self, search: Search) -> list[Hit]:
        """The hits, best first; none only if there are none. Raises EngineError or HttpError."""

    def can_widen(self, search: Search) -> bool:
        """Whether a search that found nothing is worth another with `wider` set."""
        return False

    def send(self, search: Search, url: str, **options: Any) -> Response:
        method = "POST" if "json" in options else "GET"
        return self.http.request(
            method, url, deadline=search.seconds, max_bytes=10_000_000, guarded=False, **options
        )

    def check(self, response: Response) -> None:
        """Raises the error that an HTTP status usually means."""
        if response.status == 200:
            return
        status, body = status_of(response, self.key), response.body.decode(errors="replace")

        def says(pattern: str) -> bool:
            return bool(pattern and re.search(pattern, body[:20_000], re.IGNORECASE))

        if response.status == 402 or says(self.no_credit):
            raise Denied(f"has no credit left ({status})")
        if says(self.spent_for_today):
            raise QuotaSpent(f"says that the key's quota for today is spent ({status})")
        if response.status == 429 or (response.status == 403 and says("rate ?limit")):
            wait = response.retry_after or (60 if response.status == 403 else None)
            raise Busy(f"is limiting our rate of searches ({status})", wait)
        if response.status >= 500 or response.status == 408:
            raise Busy(f"is down ({status})", response.retry_after)
        if response.status in (401, 403) or says(self.bad_key):
            if self.key and self.key_setting:
                variable = self.settings.variable(self.key_setting)
                raise Denied(f"refused the key ({status}); check {variable}")
            raise Denied(f"has blocked us ({status})")
        if response.status in (404, 405):
            raise WrongAddress(f"is not at that address ({status})")
        raise EngineError(f"refused the search ({status})")

    def read(self, response: Response) -> Mapping[str, Any]:
        """The JSON object of a successful reply."""
        self.check(response)
        reply = json_or_none(response)
        if not isinstance(reply, Mapping):
            raise Busy("sent something other than results, perhaps a block page")
        return reply

    def complaint(self, response: Response) -> str:
        """The service's own words for an error, without our key, which some of them echo."""
        return reason_given(response, self.key)


def json_or_none(response: Response) -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        return None
