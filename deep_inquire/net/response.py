"""A whole HTTP response."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin

from deep_inquire.net.errors import Refused

PASSING = (408, 429, 500, 502, 503, 504)  # statuses that may be different at the next try


class Headers(Mapping[str, str]):
    """Headers, looked up in any case. The values of a repeated one are joined by newlines."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._values: dict[str, str] = {}
        for name, value in pairs:
            earlier = self._values.get(name.lower())
            self._values[name.lower()] = f"{earlier}\n{value}" if earlier else value

    def __getitem__(self, name: str) -> str:
        return self._values[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


@dataclass(frozen=True)
class Response:
    url: str  # after redirects, and without the request's `params`, which may hold a key
    status: int
    headers: Mapping[str, str]
    body: bytes
    from_cache: bool = False

    def json(self, **options: Any) -> Any:
        """The body, parsed with `json.loads` and its `options`. Raises ValueError."""
        return json.loads(self.body, **options)

    @property
    def redirect(self) -> str | None:
        """Where this response sends us, if anywhere."""
        if self.status not in (301, 302, 303, 307, 308) or "location" not in self.headers:
            return None
        # Headers are read as Latin-1, but servers write this one in UTF-8.
        location = self.headers["location"].split("\n")[0].encode("latin-1", "replace")
        try:
            return urljoin(self.url, location.decode(errors="replace"))
        except ValueError:
            raise Refused("a redirect leads to something that is not a URL") from None

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asked us to wait, if it did."""
        value = self.headers.get("retry-after", "")
        try:
            seconds = float(value)
        except ValueError:
            try:
                moment = parsedate_to_datetime(value)
            except ValueError:
                return None
            moment = moment.replace(tzinfo=moment.tzinfo or UTC)
            seconds = (moment - datetime.now(UTC)).total_seconds()
        return max(0.0, seconds) if math.isfinite(seconds) else None

    def to_bytes(self) -> bytes:
        """The form that a cache keeps."""
        headers = [pair for pair in self.headers.items() if pair[0] != "set-cookie"]
        return json.dumps([self.url, self.status, headers]).encode() + b"\n" + self.body

    @classmethod
    def from_bytes(cls, data: bytes) -> "Response":
        head, _, body = data.partition(b"\n")
        url, status, headers = json.loads(head)
        return cls(url, status, Headers(headers), body, from_cache=True)
