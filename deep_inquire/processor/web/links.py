"""Which of a page's links are worth following."""

import re
from collections.abc import Set
from urllib.parse import unquote, urlsplit

from deep_inquire.processor.extract import Document
from deep_inquire.processor.ranking.urls import clean_url
from deep_inquire.text.sites import host_of
from deep_inquire.text.words import terms

_LINKS_LOOKED_AT = 500
_NOT_FOR_READING = re.compile(
    r"/(?:log-?in|log-?out|sign-?(?:in|up)|subscribe|share\w*|intent|cart|search|tags?)(?:[/.]|$)"
    r"|\.(?:jpe?g|png|gif|webp|svg|mp[34]|mov|zip|exe|dmg|css|js)$",
    re.IGNORECASE,
)


def relevant_links(document: Document, wanted: Set[str]) -> list[str]:
    """Links whose words share two terms with the question (one, with a short one), best first."""
    needed = 1 if len(wanted) <= 3 else 2
    shared = {}
    for link in document.links[:_LINKS_LOOKED_AT]:
        if host_of(link.url) and not _NOT_FOR_READING.search(path := urlsplit(link.url).path):
            last_part = unquote(path).rstrip("/").rpartition("/")[2]
            shared[clean_url(link.url)] = len(wanted & set(terms(f"{link.text} {last_part}")))
    return sorted((url for url in shared if shared[url] >= needed), key=lambda url: -shared[url])
