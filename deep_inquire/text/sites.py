"""Which site an address is on."""

from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

if TYPE_CHECKING:
    from tldextract import TLDExtract


@lru_cache(maxsize=2000)
def host_of(url: str) -> str:
    """The host of a web URL; empty for anything else."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    # Clients disagree on where a host with a backslash ends.
    is_web = parts.scheme in ("http", "https") and "\\" not in parts.netloc
    return (parts.hostname or "").rstrip(".") if is_web else ""


@lru_cache(maxsize=2000)
def site_of(url: str) -> str:
    """The domain that one owner holds, such as wikipedia.org or ann.github.io; a file's name."""
    if url.startswith("file:"):
        return PurePosixPath(unquote(url)).name
    if not (host := host_of(url)):
        return ""
    parts = _suffix_list()(host)
    # An IP address, or a name on a private network, has no public suffix to go by.
    return parts.top_domain_under_public_suffix or host.removeprefix("www.")


def origin_of(url: str) -> str:
    """What makes a source independent of another: its site, or for a file the whole path."""
    return site_of(url) if host_of(url) else url


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
