"""What every request passes first, whatever its route or protocol."""

import hashlib
import hmac
import time
from collections import Counter
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deep_inquire.settings import Settings
from deep_inquire.settings.network import is_loopback

BODY_BYTES = 1024 * 1024
UPLOAD_ROUTE = "/api/uploads"
_COOKIE = "deep_inquire"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_SIGN_IN = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Deep Inquire</title>
<h1>Deep Inquire</h1><p>This server needs its token. Ask whoever runs it.
<form><label>Token <input name="token" type="password" autofocus></label> <button>Open</button>
</form>"""


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    """Errors have OpenAI's shape everywhere, so that chat clients show the cause."""
    safe = message.encode("utf-8", "replace").decode()
    return JSONResponse({"error": {"message": safe, "code": status}}, status, headers)


class Guards:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._token = settings.token.get_secret_value() if settings.token else ""
        self._cookie = hashlib.sha256(self._token.encode()).hexdigest()
        self._minute = 0
        self._changes: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        is_upload = scope["path"] == UPLOAD_ROUTE
        limit = self._settings.serve_upload_mb * 2**20 if is_upload else BODY_BYTES
        too_large = f"The request is larger than the limit of {limit // 2**20} MB."
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            if (
                scope["type"] == "http"
                and (received := received + len(message.get("body", b""))) > limit
            ):
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Content-Security-Policy", _POLICY)  # a user's file has its own
            await send(message)

        answer = (
            self._from_elsewhere(request)
            or self._without_token(request)
            or self._too_often(request)
        )
        length = request.headers.get("content-length", "")
        if answer is None and length.isdecimal() and int(length) > limit:
            answer = refusal(413, too_large)
        if answer and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        return await (answer or self._app)(scope, receive_within_limit, send_with_headers)

    def _from_elsewhere(self, request: HTTPConnection) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != host:
            return refusal(403, "Pages of other sites may not use this server.")
        # With no token, another name for this address is how a page would get to read from it.
        if not self._token and not is_loopback(_host_name(host)):
            return refusal(
                403, "Without DEEP_INQUIRE_TOKEN, this server answers only as localhost."
            )
        return None

    def _without_token(self, request: HTTPConnection) -> Response | None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if (
            not self._token
            or (scheme.lower() == "bearer" and _same(given, self._token))
            or _same(request.cookies.get(_COOKIE, ""), self._cookie)
        ):
            return None
        challenge = {"WWW-Authenticate": "Bearer"}
        if request.scope["path"] != "/":
            return refusal(401, "Send this server's token as `Authorization: Bearer …`.", challenge)
        if not _same(request.query_params.get("token", ""), self._token):
            return HTMLResponse(_SIGN_IN, 401, challenge)
        signed_in = RedirectResponse("/", 303)
        signed_in.set_cookie(_COOKIE, self._cookie, httponly=True, samesite="strict")
        return signed_in

    def _too_often(self, request: HTTPConnection) -> Response | None:
        if request.scope.get("method", "GET") in ("GET", "HEAD"):
            return None
        minute, second = divmod(int(time.monotonic()), 60)
        if minute != self._minute:
            self._minute, self._changes = minute, Counter()
        address = request.client.host if request.client else ""
        self._changes[address] += 1
        if self._changes[address] <= (limit := self._settings.serve_requests_a_minute):
            return None
        wait = {"Retry-After": str(60 - second)}
        return refusal(429, f"This address has made {limit} requests in a minute.", wait)


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode("utf-8", "replace"), secret.encode())
