"""One request and its response, with no redirect followed: look up, check, connect, read."""

import functools
import http.client
import os
import ssl
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import certifi
import urllib3
from urllib3.exceptions import DecodeError, HTTPError, LocationParseError
from urllib3.util import Url, parse_url

from deep_inquire.net.connections import POOLS, ROUTE, Route, is_socks
from deep_inquire.net.errors import HttpError, Refused, TimedOut, TooLarge, Unanswered
from deep_inquire.net.guard import AddressGuard, Resolver, is_fake
from deep_inquire.net.limits import Deadline
from deep_inquire.net.response import Headers
from deep_inquire.net.threads import start_thread
from deep_inquire.settings.network import (
    PROXY_SCHEMES,
    literal_address,
    proxy_for,
    trusted_certificates,
)
from deep_inquire.text.safety import strip_controls

_HOSTS_KEPT_OPEN = 32
_CONNECTIONS_KEPT_A_HOST = 8
_PIECE_BYTES = 64 * 1024


def parse_target(url: str) -> Url:
    """`url` as it will be requested. The guard and the connection both use this one reading."""
    try:
        target = parse_url(url.strip())
    except LocationParseError:
        raise Refused("the URL is not valid") from None
    if target.scheme not in ("http", "https") or not target.host:
        raise Refused("only http and https URLs can be read")
    return target._replace(fragment=None)


class Transport:
    """Keeps connections open between requests. Safe to share between threads."""

    def __init__(self, guard: AddressGuard, resolver: Resolver) -> None:
        self._guard = guard
        self._resolver = resolver
        self._managers: dict[tuple[Any, ...], urllib3.PoolManager] = {}
        self._lock = threading.Lock()

    def exchange(
        self,
        method: str,
        target: Url,
        headers: Mapping[str, str],
        body: bytes | None,
        *,
        deadline: Deadline,
        max_bytes: int,
        guarded: bool,
    ) -> tuple[int, Headers, bytes]:
        host = _bare_host(target)
        headers = {**_credentials(target, "basic_auth"), **headers}
        variable, proxy = _proxy_for(target)
        try:
            ROUTE.set(self._route(host, proxy, variable, deadline, guarded))
            reply = self._manager(target.scheme, proxy, guarded).urlopen(
                method,
                target._replace(auth=None).url,
                headers=headers,
                body=body,
                redirect=False,
                retries=False,
                preload_content=False,
                timeout=deadline.timeout(),
            )
            content = _read(reply, host, max_bytes)
            if reply.status == 407 and proxy:
                raise Refused(f"the proxy in {variable} wants another user name or password")
            return reply.status, Headers(reply.headers.items()), content
        except (HTTPError, http.client.HTTPException, OSError) as error:
            raise _explain(error, host, variable, deadline) from None
        except ValueError:  # its message would quote the header, which may be a key
            raise Refused(f"a key or header for {host} holds a character HTTP forbids") from None

    def close(self) -> None:
        with self._lock:
            for manager in self._managers.values():
                manager.clear()

    def _route(
        self, host: str, proxy: Url | None, variable: str, deadline: Deadline, guarded: bool
    ) -> Route:
        if proxy is None:
            addresses = self._resolve(host, deadline)
            if guarded:
                self._guard.check(host, addresses)
            return Route(deadline, addresses)
        checked = self._check_for_proxy(host, deadline) if guarded else None
        try:
            return Route(deadline, self._resolve(_bare_host(proxy), deadline), checked, proxy)
        except HttpError as error:
            raise HttpError(f"{error}; check {variable}") from None

    def _check_for_proxy(self, host: str, deadline: Deadline) -> str | None:
        try:
            addresses = self._resolve(host, deadline)
        except HttpError:  # on many such networks, only the proxy can look up outside names
            addresses = ()
        if not literal_address(host) and all(map(is_fake, addresses)):
            self._guard.check_name(host)
            return None
        self._guard.check(host, addresses)
        return min(addresses, key=lambda address: ":" in address)

    def _resolve(self, host: str, deadline: Deadline) -> tuple[str, ...]:
        if address := literal_address(host):
            return (str(address),)
        lookup = start_thread(self._resolver, host)  # the system's lookup takes no timeout
        if lookup.exception(deadline.timeout()) or not lookup.result():
            raise HttpError(f"the name {host} could not be looked up")
        # Beside a fake address, a VPN may give a private IPv6 one for the same name.
        return tuple(filter(is_fake, lookup.result())) or tuple(lookup.result())

    def _manager(self, scheme: str | None, proxy: Url | None, guarded: bool) -> urllib3.PoolManager:
        # A guarded request must never reuse a connection that was opened without a check.
        key = (scheme, proxy, guarded)
        with self._lock:
            if key not in self._managers:
                self._managers[key] = _new_manager(scheme, proxy)
            return self._managers[key]


def _proxy_for(target: Url) -> tuple[str, Url | None]:
    variable, value = proxy_for(target.url)
    if not value:
        return "", None
    with suppress(LocationParseError):
        if (proxy := parse_url(value.strip())).scheme in PROXY_SCHEMES and proxy.host:
            return variable, proxy
    raise Refused(f"{variable} must be a URL that starts with http://, https:// or socks5://")


def _new_manager(scheme: str | None, proxy: Url | None) -> urllib3.PoolManager:
    options: dict[str, Any] = {"num_pools": _HOSTS_KEPT_OPEN, "maxsize": _CONNECTIONS_KEPT_A_HOST}
    bundle = trusted_certificates()
    if scheme == "https":
        options["ssl_context"] = _tls_context(*bundle)
    if proxy is None or is_socks(proxy):
        manager = urllib3.PoolManager(**options)
    else:
        manager = urllib3.ProxyManager(
            proxy._replace(auth=None).url,
            proxy_headers=_credentials(proxy, "proxy_basic_auth"),
            proxy_ssl_context=_tls_context(*bundle) if proxy.scheme == "https" else None,
            **options,
        )
    manager.pool_classes_by_scheme = POOLS
    return manager


@functools.cache
def _tls_context(variable: str, bundle: str) -> ssl.SSLContext:
    """Shared, because loading the certificates takes longer than a handshake."""
    try:
        if os.path.isdir(bundle):
            return ssl.create_default_context(capath=bundle)
        return ssl.create_default_context(cafile=bundle or certifi.where())
    except OSError as error:
        raise Refused(f"the certificates in {variable} cannot be loaded: {error}") from None


def _bare_host(target: Url) -> str:
    return str(target.host).strip("[]")


def _credentials(target: Url, kind: str) -> dict[str, str]:
    options: dict[str, Any] = {kind: unquote(target.auth)} if target.auth else {}
    return urllib3.make_headers(**options)


def _read(reply: urllib3.BaseHTTPResponse, host: str, max_bytes: int) -> bytes:
    too_large = TooLarge(f"{host} sent more than the limit of {max_bytes / 1e6:g} MB")
    try:
        if (reply.length_remaining or 0) > max_bytes:
            raise too_large
        body = bytearray()
        for piece in reply.stream(_PIECE_BYTES):
            body += piece
            if len(body) > max_bytes:
                raise too_large
        return bytes(body)
    finally:
        reply.close()  # a connection whose body was read whole is back in its pool by now
        reply.release_conn()


def _explain(error: BaseException, host: str, proxy: str, deadline: Deadline) -> HttpError:
    """The failure in plain words. urllib3's own messages quote the URL, which may hold a key."""
    way = f"{host} through the proxy in {proxy}" if proxy else host
    if deadline.left < 0.01:
        return TimedOut(f"{way} did not answer in full within {deadline.seconds:.3g} s")
    if isinstance(error, DecodeError):
        return HttpError(f"{host} sent a body that cannot be decompressed")
    root = error
    while inner := next((a for a in root.args if isinstance(a, BaseException)), root.__cause__):
        root = inner
    if isinstance(root, ssl.SSLCertVerificationError):
        return Refused(
            f"the certificate of {host} is not trusted: {root.verify_message}; "
            "REQUESTS_CA_BUNDLE can name a file with your network's own"
        )
    reason = "the reply was cut short or is not HTTP"
    if isinstance(root, OSError):
        reason = strip_controls(root.strerror or str(root))[:120]
    # To try a silent address again would only put off the news.
    kind = Unanswered if "timed out" in reason else HttpError
    return kind(f"the connection to {way} failed ({reason})")
