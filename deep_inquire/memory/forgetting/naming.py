"""Which sources the user's words name: a page, a site, a file, a folder or an upload."""

import os
from collections.abc import Iterable
from pathlib import Path

from deep_inquire.processor.ranking.urls import Addresses, clean_url, is_under
from deep_inquire.text.paths import path_of
from deep_inquire.text.sites import host_of, site_of


def addresses_named(thing: str, known: Iterable[str]) -> tuple[str, ...]:
    """A URL is one page if that is known, and otherwise all that is below it."""
    urls = sorted(set(known))
    if "://" in thing or thing in urls:
        page = clean_url(thing) if host_of(thing) else thing
        named = Addresses([page])
        if any(url in named for url in urls):
            return (page,)
    site = thing.split("://")[-1].rstrip("/")
    domain = "." + site.partition("/")[0].partition(":")[0].lower()
    # "com" or "co.uk" is no one's site.
    if any(is_under(url, site) and domain.endswith(f".{site_of(url)}") for url in urls):
        return (site,)
    files = [url for url in urls if url.startswith("file:")]
    if "/" not in thing and os.sep not in thing:
        return tuple(url for url in files if site_of(url).casefold() == thing.casefold())
    path = Path(os.path.abspath(os.path.expanduser(thing))).as_uri()
    below = Addresses([path])
    return (path,) if any(url in below for url in files) else ()


def shown(address: str) -> str:
    """As the user would type it."""
    if not address.startswith("file:"):
        return address
    return os.fsencode(path_of(address)).decode(errors="replace")
