"""Refuses any connection beyond loopback. On PYTHONPATH, it guards child processes too."""

import ipaddress
import sys


def _literal(host):
    try:
        return ipaddress.ip_address(host.decode() if isinstance(host, bytes) else host)
    except ValueError:
        return None


def _is_local(host):
    address = _literal(host)
    return host in ("localhost", b"localhost") or (address is not None and address.is_loopback)


def _refuse_outside(event, args):
    if event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        if not _is_local(args[1][0]):
            raise ConnectionRefusedError(f"tests may not connect to {args[1][0]}")
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        name = args[0]
        if name and not _is_local(name) and _literal(name) is None:
            raise ConnectionRefusedError(f"tests may not look up {name}")


sys.addaudithook(_refuse_outside)
