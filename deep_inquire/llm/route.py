"""The way to the model server: the proxy and the certificates that the environment names."""

import ipaddress
import os
import ssl
import urllib.request
from urllib.parse import urlsplit

from deep_inquire.llm.errors import ModelError

_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_local(host: str) -> bool:
    """On this machine or its own network, where servers are slow and cut prompts."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".internal", ".lan"))


def proxy_for(url: str) -> tuple[str, str]:
    """The variable that names the proxy for a URL, and its value. Both are empty for none."""
    target, proxies = urlsplit(url), urllib.request.getproxies()
    host = target.hostname or ""
    if not (is_loopback(host) or urllib.request.proxy_bypass(target.netloc.rpartition("@")[2])):
        for scheme in (target.scheme, "all"):
            if proxy := proxies.get(scheme):
                return f"{scheme.upper()}_PROXY", proxy if "://" in proxy else f"http://{proxy}"
    return "", ""


def check_proxy(variable: str, proxy: str) -> None:
    try:
        parts = urlsplit(proxy)
        is_usable = parts.scheme in _PROXY_SCHEMES and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:  # it is not quoted, since it may hold a password
        raise ModelError(
            f"{variable} must be a URL that starts with http://, https:// or socks5://"
        )


def tls_context() -> ssl.SSLContext:
    import httpx

    for variable in ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"):
        if bundle := os.environ.get(variable):
            place = "capath" if os.path.isdir(bundle) else "cafile"
            try:
                return ssl.create_default_context(**{place: bundle})  # type: ignore[arg-type]
            except OSError as error:
                raise ModelError(f"{variable} names no file of certificates: {error}") from None
    return httpx.create_ssl_context()
