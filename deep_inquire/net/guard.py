"""Which addresses a URL from outside may lead us to."""

import ipaddress
import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

from deep_inquire.net.errors import Refused
from deep_inquire.settings.network import literal_address

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Sequence[str]]
"""Gives a name's addresses, or raises OSError."""

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not public, although some versions of Python say so: protocol assignments and Azure's host agent.
_SPECIAL = (IPv4Network("192.0.0.0/24"), IPv4Network("168.63.129.16/32"))
_FAKE_IP = IPv4Network("198.18.0.0/15")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".localdomain")
_BEHIND_A_VPN = (
    f"its name leads into {_FAKE_IP}, as with a VPN in fake-IP mode. Set HTTPS_PROXY and "
    f"HTTP_PROXY to the VPN's proxy, or DEEP_INQUIRE_ALLOW_NETS={_FAKE_IP}"
)


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_fake(address: str) -> bool:
    """Whether it is what a VPN in fake-IP mode gives for any name, and says nothing of the host."""
    return ipaddress.ip_address(address) in _FAKE_IP


class AddressGuard:
    """Lets through public addresses, and the private ranges that the user has allowed."""

    def __init__(self, allowed: Sequence[IPv4Network | IPv6Network]) -> None:
        self._allowed = allowed

    def check(self, host: str, addresses: Sequence[str]) -> None:
        """Raises Refused unless every one of the host's addresses is allowed."""
        for text in addresses:
            address = _unwrapped(ipaddress.ip_address(text))
            if not _is_public(address) and not any(address in net for net in self._allowed):
                if is_fake(text) and not literal_address(host):
                    raise Refused(_BEHIND_A_VPN)
                subject = host if host == text else f"{host} leads to {text}, which"
                raise Refused(
                    f"{subject} is not a public address (DEEP_INQUIRE_ALLOW_NETS can allow it)"
                )
            if is_fake(text) and _FAKE_IP in self._allowed and not literal_address(host):
                self.check_name(host)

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
