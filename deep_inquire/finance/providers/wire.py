"""A provider's HTTP call, with each way that it can fail put into words."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import SecretStr
from tenacity import Retrying

from deep_inquire.finance.providers.base import NoData, ProviderError, Unavailable
from deep_inquire.net import Deadline, HttpClient, HttpError, Response
from deep_inquire.net.formats.fields import text
from deep_inquire.net.formats.refusals import status_of, without_key
from deep_inquire.net.limits import SharedRateLimit
from deep_inquire.net.retries import is_passing, retries
from deep_inquire.settings import Settings


class OutsidePlan(ProviderError):
    """The key is good, but its plan does not cover the request."""


class Wire:
    """The way to one vendor, whose settings are `name`_api_key and `name`_base_url."""

    def __init__(
        self,
        name: str,
        label: str,
        settings: Settings,
        http: HttpClient,
        per_second: float,
        burst: int = 1,
    ) -> None:
        secret: SecretStr | None = getattr(settings, f"{name}_api_key")
        self.key = secret.get_secret_value() if secret else ""
        self._key_variable = settings.variable(f"{name}_api_key")
        self._address_hint = settings.check_hint(f"{name}_base_url")
        self._http = http
        self.rate = SharedRateLimit(
            settings.folder("locks") / f"{name}-rate", per_second, burst, label
        )

    def get(self, url: str, **options: Any) -> Response:
        send = partial(self._http.request, "GET", url, guarded=False, rate=self.rate, **options)
        return fetch(
            send,
            key=self.key,
            if_refused=f"; check {self._key_variable} and its plan",
            if_unreachable=self._address_hint,
        )

    def quoted(self, message: object) -> str:
        return f"it answered “{without_key(text(message), self.key)}”"


def fetch(
    send: Callable[..., Response],
    seconds: float = 10,
    *,
    key: str = "",
    if_refused: str = "",
    if_unreachable: str = "",
) -> Response:
    """A 200 reply from `send`, which takes a `deadline`. A passing failure is tried once more."""
    deadline = Deadline(seconds)

    def passes(outcome: object) -> bool:
        # With no word on how long, a limit is more likely the minute's or the day's.
        if isinstance(outcome, Response) and outcome.status == 429:
            return bool(outcome.retry_after)
        return is_passing(outcome)

    try:
        reply = Retrying(**retries(deadline, 1, passes))(lambda: send(deadline=deadline.left))
    except HttpError as error:
        raise Unavailable(f"{error}{if_unreachable * is_passing(error)}") from error
    match reply.status:
        case 200:
            return reply
        case 404:
            raise NoData
        case 429:
            raise Unavailable(f"its rate limit was reached ({status_of(reply, key)})")
        case 401 | 403:
            raise Unavailable(f"it refused the request ({status_of(reply, key)}){if_refused}")
        case 402:
            raise OutsidePlan(f"this is outside the plan of the key ({status_of(reply, key)})")
    raise ProviderError(f"it answered {status_of(reply, key)}")
