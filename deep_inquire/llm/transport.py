"""The wire: requests out, plain dicts back, and every failure as a `Failure` with no key in it."""

import asyncio
import json
import re
import ssl
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from deep_inquire.llm.route import check_proxy, tls_context
from deep_inquire.llm.stated import stated_wait
from deep_inquire.settings.network import proxy_for
from deep_inquire.text.safety import strip_controls

if TYPE_CHECKING:
    from httpx import AsyncClient, Request, Response

_CONNECT_SECONDS = 5.0
_KEPT_OPEN_SECONDS = 30.0


class Failure(Exception):
    """One attempt's failure. `status` is 0 when the connection failed or broke."""

    def __init__(self, status: int, message: str, text: str = "", wait: float | None = None):
        super().__init__(message)
        self.status = status
        self.message = message  # for people
        self.text = text or message  # the whole error, for matching
        self.wait = wait  # the seconds that the server asks for


class Transport:
    def __init__(self, base_url: str, key: str, workspace: str = "") -> None:
        url = urlsplit(base_url)
        # Portals show the whole address of the chat API, and Azure's has a query.
        path = url.path.rstrip("/").removesuffix("/chat/completions")
        self._base_url, self._query = url._replace(path=path, query="").geturl(), url.query
        self._key = key
        self._headers = {"Authorization": f"Bearer {key or 'none'}", "User-Agent": "DeepInquire"}
        if key and "api-version=" in url.query:
            self._headers["api-key"] = key
        if workspace:
            self._headers["anthropic-workspace-id"] = workspace
        self._proxy_variable, self._proxy = variable, proxy = proxy_for(base_url)
        self.name = f"The model server at {url.netloc.rpartition('@')[2]}"
        self.name += f" (through the proxy in {variable})" if proxy else ""
        self.to_check = variable or "LLM_BASE_URL"  # when it cannot be reached
        self.streams = True
        self._clients: list[AsyncClient] = []
        self._idle: list[AsyncClient] = []
        self._tls: ssl.SSLContext | None = None
        self._opening = asyncio.Lock()

    async def open(self) -> None:
        async with self._opening:
            if not self._clients:
                self._idle.append(await asyncio.to_thread(self._build))  # the first is slow

    def _build(self) -> "AsyncClient":
        import httpx

        if self._proxy:
            check_proxy(self._proxy_variable, self._proxy)
        if self._tls is None:  # a bad bundle is no fault where no certificate is needed
            is_secure = self._base_url.startswith("https") or self._proxy.startswith("https")
            self._tls = tls_context() if is_secure else httpx.create_ssl_context(trust_env=False)
        proxy_tls = self._tls if self._proxy.startswith("https") else None
        client = httpx.AsyncClient(
            base_url=self._base_url,
            headers=self._headers,
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            limits=httpx.Limits(keepalive_expiry=_KEPT_OPEN_SECONDS),
            follow_redirects=True,
            event_hooks={"request": [self._stay_on_host]},
            verify=self._tls,
            proxy=httpx.Proxy(self._proxy, ssl_context=proxy_tls) if self._proxy else None,
            trust_env=False,
        )
        self._clients.append(client)
        return client

    async def _stay_on_host(self, request: "Request") -> None:
        """A redirect would carry the prompt, with the user's documents, to a host never named."""
        import httpx

        ours, url = httpx.URL(self._base_url), request.url
        if url.netloc != ours.netloc or url.scheme not in (ours.scheme, "https"):
            raise Failure(307, self.scrub(f"redirects to {url.scheme}://{url.netloc.decode()}"))

    async def aclose(self) -> None:
        clients, self._clients, self._idle = self._clients, [], []
        for client in clients:
            await client.aclose()

    async def models(self) -> list[dict[str, Any]]:
        # Anthropic's list is not part of its compatible API, and wants its own headers.
        own = {"x-api-key": self._key, "anthropic-version": "2023-06-01"} if self._key else {}
        async with self._exchange("GET", "models", headers=own) as response:
            body = json.loads(await response.aread())
        listed = self._checked(body).get("data") if isinstance(body, dict) else body
        entries = listed if isinstance(listed, list) else []
        return [e for e in entries if isinstance(e, dict) and isinstance(e.get("id"), str)]

    async def embeddings(self, request: dict[str, Any]) -> dict[str, Any]:
        async with self._exchange("POST", "embeddings", request) as response:
            return self._checked(json.loads(await response.aread()))

    async def chunks(
        self, request: dict[str, Any], headers: dict[str, str]
    ) -> AsyncGenerator[dict[str, Any], None]:
        """The reply's headers are put into `headers`."""
        from httpx_sse import EventSource

        async with self._exchange("POST", "chat/completions", request) as response:
            headers.update(response.headers)
            self.streams = "json" not in response.headers.get("content-type", "")
            if not self.streams:
                # An error, or a server that does not stream.
                yield self._checked(json.loads(await response.aread()))
                return
            response.headers["content-type"] = "text/event-stream"  # some servers mislabel it
            async with aclosing(EventSource(response).aiter_sse()) as events:
                async for event in events:  # to the very end, or the connection could not be kept
                    if event.data and not event.data.startswith("[DONE]"):
                        yield self._checked(json.loads(event.data), failed=event.event == "error")

    @asynccontextmanager
    async def _exchange(
        self,
        method: str,
        path: str,
        body: dict[str, Any] | None = None,
        headers: dict[str, str] | None = None,
    ) -> AsyncIterator["Response"]:
        """A client serves one request at a time: the work of httpx's pool grows with its square."""
        import httpx
        from socksio import SOCKSError  # httpx lets it through

        await self.open()
        client = self._idle.pop() if self._idle else self._build()
        content = None if body is None else json.dumps(body).encode()
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json",
            **(headers or {}),
        }
        path += f"?{self._query}" if self._query else ""
        # Never chained: a message may quote the server, which may quote the key.
        try:
            async with client.stream(method, path, content=content, headers=headers) as response:
                if not response.is_success:
                    said = _json_or_text(await response.aread())
                    raise self._failure(response.status_code, said, dict(response.headers))
                if "html" in response.headers.get("content-type", ""):
                    raise Failure(404, "it sent a web page")
                yield response
        except (httpx.HTTPError, ssl.SSLError, SOCKSError) as error:
            kind, message = type(error).__name__, self.scrub(str(error))
            raise Failure(0, message or kind, f"{kind}: {message}") from None
        except (ValueError, RecursionError):
            raise Failure(502, "its reply is not valid JSON") from None
        finally:
            if not client.is_closed:
                self._idle.append(client)

    def _checked(self, body: object, *, failed: bool = False) -> dict[str, Any]:
        body = body[0] if isinstance(body, list) and body else body
        if not isinstance(body, dict):
            raise Failure(502, "its reply is not a chat completion")
        if failed or body.get("error"):
            raise self._failure(None, body, {})
        return body

    def _failure(self, status: int | None, body: Any, headers: dict[str, str]) -> Failure:
        error = body[0] if isinstance(body, list) and body else body
        error = error.get("error", error) if isinstance(error, dict) else error
        fields = error if isinstance(error, dict) else {"message": error}
        if status is None:  # an error inside a 200
            code = str(fields.get("code"))
            invalid = "invalid_request" in str(fields.get("type"))
            status = int(code) if re.fullmatch(r"[45]\d\d", code) else 400 if invalid else 500
        message = str(fields.get("message") or fields.get("detail") or f"HTTP {status}")
        details = fields.get("metadata")  # a router's message hides its provider's there
        if isinstance(details, dict) and isinstance(details.get("raw"), str):
            message += f": {details['raw']}"
        text = json.dumps(body, default=str)[:8000]
        return Failure(status, self.scrub(message), text, stated_wait(headers, text))

    def scrub(self, text: str) -> str:
        """A server's words, fit to show: short, on one line and with no key."""
        passwords = (urlsplit(url).password for url in (self._base_url, self._proxy))
        for secret in (self._key, *passwords):
            text = text.replace(secret, "[key]") if secret and len(secret) > 3 else text
        text = re.sub(r"\bsk-[\w*.-]{6,}", "[key]", strip_controls(text))
        return " ".join(re.sub(r"<[^>]*>", " ", text[:2000]).split())[:300]


def _json_or_text(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return body.decode(errors="replace").strip()
