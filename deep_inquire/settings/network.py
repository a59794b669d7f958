"""The proxy and the certificates that the environment names, as other programs read them."""

import ipaddress
import os
import socket
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import urlsplit

PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")


def literal_address(host: str) -> IPv4Address | IPv6Address | None:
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


def proxy_for(url: str) -> tuple[str, str]:
    """The variable that names the proxy for a URL, and its value. Both are empty for none."""
    import urllib.request

    target, proxies = urlsplit(url), urllib.request.getproxies()
    scheme = next(filter(proxies.get, (target.scheme, "all")), None)
    if scheme is None or is_loopback(target.hostname or ""):
        return "", ""
    if urllib.request.proxy_bypass(target.netloc.rpartition("@")[2]):
        return "", ""
    variable, proxy = f"{scheme}_proxy", proxies[scheme]
    return (
        variable if os.environ.get(variable) else variable.upper(),
        proxy if "://" in proxy else f"http://{proxy}",
    )


def trusted_certificates() -> tuple[str, str]:
    """The variable that names a file or folder of certificates, and its value, if there is one."""
    variables = filter(os.environ.get, ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"))
    return next(((variable, os.environ[variable]) for variable in variables), ("", ""))
