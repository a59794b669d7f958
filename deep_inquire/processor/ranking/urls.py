"""When two URLs are one page, and when a URL belongs to a site."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import unquote, urlsplit, urlunsplit

from deep_inquire.net.sec import filing_behind
from deep_inquire.text.sites import host_of
from deep_inquire.types.figures import Figure

_TRACKING = re.compile(
    r"(?:(?:utm|mc|pk|mtm|guce|hsa)_\w+|(?:fb|g|d|ms|y|tw|tt)cl(?:id|kid)|[gw]braid|gad_source"
    r"|srsltid|igshid|_ga|_gl|_hsenc|_hsmi|mkt_tok|guccounter|ncid|ocid|cmpid|smid|ref_src|\.tsrc"
    r")(?:=.*)?",
    re.IGNORECASE,
)
_AMP_PARAMETER = re.compile(r"amp(?:=(?:1|true|))?|outputType=amp|usqp=.*|amp_\w+=.*", re.I)
_AMP_CACHE = re.compile(r"https://(?:[\w-]+\.cdn\.ampproject\.org/[cv]|www\.google\.com/amp)/(s/)?")
_AMP_PATH = re.compile(r"^/amp(?=/.)|(?<=.)[/.]amp/?$|\.amp(?=\.html?$)")
_MIRROR_PREFIX = re.compile(r"^(?:www|m|amp)\.(?=.+\.)")


def plain_host(url: str) -> str:
    """The host, the same for its www, mobile and AMP copies."""
    return _MIRROR_PREFIX.sub("", host_of(url))


def clean_url(url: str) -> str:
    """A web URL without its fragment, its tracking parameters, or a cache or viewer in front."""
    if cached := _AMP_CACHE.match(url):
        inner = f"http{'s' if cached[1] else ''}://{url[cached.end() :]}"
        url = inner if host_of(inner) else url
    parts = urlsplit(filing_behind(url))
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.fullmatch(pair))
    return urlunsplit(parts._replace(query=query, fragment=""))


def page_key(url: str) -> str:
    """The same for every address of one page: http or https, www, mobile or AMP."""
    if not host_of(url):
        return url
    parts = urlsplit(url := clean_url(url))
    port = re.search(r":(?!(?:80|443)$)\d+$", parts.netloc)
    path = _AMP_PATH.sub("", unquote(parts.path)).rstrip("/")
    pairs = sorted(p for p in parts.query.split("&") if p and not _AMP_PARAMETER.fullmatch(p))
    return f"{plain_host(url)}{port[0] if port else ''}{path}?{'&'.join(pairs)}"


def is_under(url: str, site: str) -> bool:
    """Whether `url` is on `site`, a domain with an optional path. Only whole labels match."""
    domain, prefix = _domain_and_path(site)
    if not domain or not f".{host_of(url)}".endswith(f".{domain}"):
        return False
    path = unquote(urlsplit(url).path).lower()
    return not prefix or f"{path}/".startswith(f"/{prefix.rstrip('/')}/")


def is_under_any(url: str, sites: Iterable[str]) -> bool:
    return any(is_under(url, site) for site in sites)


class Addresses:
    """Pages and files by their URLs, and sites as `is_under` takes them."""

    def __init__(self, addresses: Iterable[str]) -> None:
        listed = list(addresses)
        self._pages = {page_key(one) for one in listed}
        self._folders = tuple(f"{one}/" for one in listed if one.startswith("file:"))
        self._sites = [one for one in listed if "://" not in one]

    def __bool__(self) -> bool:
        return bool(self._pages)

    def __contains__(self, url: str) -> bool:
        if not self._pages:
            return False
        if url.startswith("file:"):
            return url.partition("#")[0] in self._pages or url.startswith(self._folders)
        return page_key(url) in self._pages or is_under_any(url, self._sites)

    def reach(self, figures: Sequence[Figure]) -> set[str]:
        """The ids of the figures that are from here, or were computed from one that is."""
        ids = {figure.id for figure in figures if figure.url in self}
        while more := {one.id for one in figures if ids.intersection(one.inputs)} - ids:
            ids |= more
        return ids


@lru_cache(maxsize=2000)
def _domain_and_path(site: str) -> tuple[str, str]:
    domain, _, path = site.lower().split("://")[-1].lstrip("*.").partition("/")
    return re.sub(r"^www\.|:\d+$", "", domain), path
