"""Well-known companies in a text, by any of their names."""

import re
from collections import defaultdict
from functools import cache

from deep_inquire.facts.companies.directory import KNOWN, name_key
from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.text.caches import while_busy


@cache
def known_names() -> list[Terms]:
    """For each well-known company, its ticker and those of its names that are one word."""
    names: defaultdict[str, set[str]] = defaultdict(set)
    for name, ticker in KNOWN.items():
        names[ticker] |= {
            term
            for text in (name, ticker)
            if len(terms_of(text)) == 1
            for term in terms_of(text)
            if len(term) > 1
        }
    return [frozenset(terms) for terms in names.values()]


@while_busy(1024)
def companies_in(text: str) -> frozenset[str]:
    """The tickers of the well-known companies that it names."""
    keys = map(name_key, set(re.findall(r"\b[A-Z]\w+", text)))
    return frozenset(KNOWN[key] for key in keys if key in KNOWN)
