"""urllib3 connections that go to given addresses, and whose every read obeys one deadline.

A socket's timeout starts again with each byte, so a server that trickles would never meet it.
"""

import http.client
import io
import socket
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import Url

from deep_inquire.net.limits import Deadline

_SECONDS_AN_ADDRESS = 2.0  # when there is another to try
_SECONDS_TO_CONNECT = 5.0  # room for two lost packets


@dataclass(frozen=True)
class Route:
    """How the current thread's request travels."""

    deadline: Deadline
    addresses: tuple[str, ...]  # of the next hop: the server, or else the proxy
    tunnel_to: str | None = None  # the checked address to ask a proxy for, in place of the name
    proxy: Url | None = None


ROUTE: ContextVar[Route] = ContextVar("route")


class _TimedReader(io.RawIOBase):
    def __init__(self, sock: socket.socket, stream: io.RawIOBase) -> None:
        self._sock = sock
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._sock.settimeout(ROUTE.get().deadline.timeout())
        return self._stream.readinto(buffer)

    def fileno(self) -> int:
        return self._sock.fileno()

    def close(self) -> None:
        self._stream.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp = io.BufferedReader(_TimedReader(sock, self.fp.detach()))


def is_socks(proxy: Url) -> bool:
    return str(proxy.scheme).startswith("socks")


def _through_socks(
    proxy: Url, address: str, target: tuple[str, int], seconds: float
) -> socket.socket:
    import socks  # type: ignore[import-untyped]

    user, _, password = map(unquote, (proxy.auth or "").partition(":"))
    sock: socket.socket = socks.create_connection(
        target, seconds, None, socks.SOCKS5, address, proxy.port or 1080, True, user, password
    )
    return sock


class _Connection(HTTPConnection):
    response_class = _TimedResponse

    def _new_conn(self) -> socket.socket:
        route = ROUTE.get()
        *others, last = route.addresses
        for address in others:
            try:
                return self._connect_to(address, min(route.deadline.timeout(), _SECONDS_AN_ADDRESS))
            except OSError:
                continue
        return self._connect_to(last, min(route.deadline.timeout(), _SECONDS_TO_CONNECT))

    def _connect_to(self, address: str, seconds: float) -> socket.socket:
        route = ROUTE.get()
        if route.proxy and is_socks(route.proxy):
            target = (route.tunnel_to or self.host.strip("[]"), self.port)
            sock = _through_socks(route.proxy, address, target, seconds)
        else:
            sock = socket.create_connection((address, self.port), seconds)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(route.deadline.left or 0.001)  # for the TLS handshake
        return sock


class _SecureConnection(_Connection, HTTPSConnection):
    def set_tunnel(self, host: str, *args: Any, **kwargs: Any) -> None:
        self.server_hostname = host  # the certificate must still be the name's
        address = ROUTE.get().tunnel_to
        if address and ":" in address:
            address = f"[{address}]"
        super().set_tunnel(address or host, *args, **kwargs)


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


POOLS = {"http": _Pool, "https": _SecurePool}
