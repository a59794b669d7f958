"""The wire: requests out, plain dicts back, and every failure as a `Failure` with no key in it."""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from deep_inquire.text.safety import strip_controls

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_CONNECT_SECONDS = 5.0


class Failure(Exception):
    """One attempt's failure. `status` is 0 when the connection failed or broke."""

    def __init__(self, status: int, message: str, text: str = "", wait: float | None = None):
        super().__init__(message)
        self.status = status
        self.message = message  # for people
        self.text = text or message  # the whole error, for matching
        self.wait = wait  # what Retry-After asks for


class Transport:
    def __init__(self, base_url: str, key: str) -> None:
        self.host = urlsplit(base_url).netloc.rpartition("@")[2]
        self._base_url, self._key = base_url, key
        self._sdk: AsyncOpenAI | None = None
        self._opening = asyncio.Lock()

    async def open(self) -> "AsyncOpenAI":
        async with self._opening:
            if self._sdk is None:
                self._sdk = await asyncio.to_thread(self._build)  # the import takes a second
        return self._sdk

    def _build(self) -> "AsyncOpenAI":
        import openai

        local = re.fullmatch(r"(localhost|127[\d.]+|\[::1\])(:\d+)?", self.host)
        return openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=self._base_url,
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=openai.DefaultAsyncHttpxClient(trust_env=not local),  # no proxy for local
        )

    async def aclose(self) -> None:
        if self._sdk is not None:
            sdk, self._sdk = self._sdk, None
            await sdk.close()

    async def models(self) -> list[dict[str, Any]]:
        sdk = await self.open()
        with self._translated():
            body: Any = await sdk.get("/models", cast_to=object)
        listed = self._checked(body).get("data") if isinstance(body, dict) else body
        entries = listed if isinstance(listed, list) else []
        return [e for e in entries if isinstance(e, dict) and isinstance(e.get("id"), str)]

    async def chunks(self, request: dict[str, Any]) -> AsyncGenerator[dict[str, Any], None]:
        sdk = await self.open()
        from openai import AsyncStream

        with self._translated():
            stream = await sdk.post(
                "/chat/completions",
                body=request,
                cast_to=object,
                stream=True,
                stream_cls=AsyncStream[object],
            )
            try:
                kind = stream.response.headers.get("content-type", "")
                if "html" in kind:
                    raise Failure(404, "it sent a web page")
                if "json" in kind:  # an error, or a server that does not stream
                    yield self._checked(json.loads(await stream.response.aread()))
                    return
                async for chunk in stream:
                    yield self._checked(chunk)
            finally:
                await stream.close()

    def _checked(self, body: object) -> dict[str, Any]:
        body = body[0] if isinstance(body, list) and body else body
        if not isinstance(body, dict):
            raise Failure(502, "its reply is not a chat completion")
        if body.get("error"):
            raise self._failure(None, body)
        return body["data"] if "event" in body and isinstance(body.get("data"), dict) else body

    @contextmanager
    def _translated(self) -> Iterator[None]:
        import httpx
        import openai

        # Never chained: the SDK's messages quote the server, which may quote the key.
        try:
            yield
        except openai.APIStatusError as error:
            wait = _retry_after(error.response.headers)
            raise self._failure(error.status_code, error.body, wait) from None
        except (openai.APIConnectionError, httpx.HTTPError) as error:
            cause = error.__cause__ or error
            raise Failure(0, self.scrub(str(cause) or type(cause).__name__)) from None
        except openai.APIError as error:
            raise self._failure(None, error.body) from None
        except ValueError:
            raise Failure(502, "its reply is not valid JSON") from None

    def _failure(self, status: int | None, body: Any, wait: float | None = None) -> Failure:
        error = body[0] if isinstance(body, list) and body else body
        error = error.get("error", error) if isinstance(error, dict) else error
        fields = error if isinstance(error, dict) else {"message": error}
        if status is None:  # an error inside a 200
            code = str(fields.get("code"))
            invalid = "invalid_request" in str(fields.get("type"))
            status = int(code) if re.fullmatch(r"[45]\d\d", code) else 400 if invalid else 500
        message = str(fields.get("message") or fields.get("detail") or f"HTTP {status}")
        return Failure(status, self.scrub(message), json.dumps(body, default=str)[:4000], wait)

    def scrub(self, text: str) -> str:
        """A server's words, fit to show: short, on one line and with no key."""
        for secret in (self._key, urlsplit(self._base_url).password):
            text = text.replace(secret, "[key]") if secret and len(secret) > 3 else text
        text = re.sub(r"\bsk-[\w*.-]{6,}", "[key]", strip_controls(text))
        return " ".join(re.sub(r"<[^>]*>", " ", text[:2000]).split())[:300]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
