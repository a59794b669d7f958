"""Which addresses a URL from outside may lead us to."""

import ipaddress
import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

from deep_inquire.net.errors import Refused

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Sequence[str]]
"""Gives a name's addresses, or raises OSError."""

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not public, although some versions of Python say so: protocol assignments and Azure's host agent.
_SPECIAL = (IPv4Network("192.0.0.0/24"), IPv4Network("168.63.129.16/32"))
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".localdomain")


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def literal_address(host: str) -> Address | None:
    """The address that `host` spells, in old forms like 0x7f.1 too; None if it is a name."""
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        try:
            return IPv4Address(socket.inet_aton(host))
        except (OSError, ValueError):
            return None


def is_loopback(host: str) -> bool:
    address = literal_address(host)
    return address.is_loopback if address else host == "localhost"


class AddressGuard:
    """Lets through public addresses, and the private ranges that the user has allowed."""

    def __init__(self, allowed: Sequence[IPv4Network | IPv6Network]) -> None:
        self._allowed = allowed

    def check(self, host: str, addresses: Sequence[str]) -> None:
        """Raises Refused unless every one of the host's addresses is allowed."""
        for text in addresses:
            address = _unwrapped(ipaddress.ip_address(text))
            if not _is_public(address) and not any(address in net for net in self._allowed):
                subject = host if host == text else f"{host} leads to {text}, which"
                raise Refused(
                    f"{subject} is not a public address (DEEP_INQUIRE_ALLOW_NETS can allow it)"
                )

    def check_name(self, host: str) -> None:
        """For a name that only a proxy can look up: refuses one that is plainly local."""
        name = host.rstrip(".")
        if "." not in name or name.endswith(_LOCAL_SUFFIXES):
            raise Refused(f"{host} is not a public name")


def _unwrapped(address: Address) -> Address:
    """The IPv4 address inside an IPv6 one, which is where a packet would end up."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        return address.is_global and address in _GLOBAL_UNICAST
    special = address.is_multicast or any(address in net for net in _SPECIAL)
    return address.is_global and not special
