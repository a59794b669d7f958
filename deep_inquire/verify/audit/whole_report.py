"""Checks a whole report against the sources that it links to, and the user's documents."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from deep_inquire.facts.tables.layout import label_terms
from deep_inquire.facts.vocabulary import Terms, metric_term, terms_of
from deep_inquire.text.cleaning import safe_line
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact
from deep_inquire.verify.audit.claims import CALLS_AT_ONCE, Outcome, audit
from deep_inquire.verify.audit.links import Cited
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.kinds import kind_of

if TYPE_CHECKING:
    from deep_inquire.llm import ModelClient

_PASSAGES_CITED = 6
_PASSAGES_SEARCHED = 24  # for a figure or a quotation


class Library:
    """The passages of all the sources. A filing is too long to parse whole for each claim."""

    def __init__(self, linked: Mapping[str, Sequence[Passage]], documents: Sequence[Passage]):
        self._linked = linked
        self._documents = documents
        self._terms: dict[str, Terms] = {}
        self._spread: defaultdict[str, int] = defaultdict(int)
        self._lines: dict[str, set[Terms]] = {}
        for passage in (*documents, *(p for passages in linked.values() for p in passages)):
            self._terms[passage.text] = terms_of(f"{passage.heading} , {passage.text}")
            self._lines[passage.text] = {_name_of(fact) for fact in passage.facts or ()}
            for term in self._terms[passage.text]:
                self._spread[term] += 1

    def closest(self, claim: str, urls: Sequence[str]) -> list[Passage]:
        """From the cited links and the documents, or with neither from every link.

        Those with a line that the claim names alternate with those that share most of its words.
        """
        pool = [p for url in urls for p in self._linked.get(url, ())] + list(self._documents)
        if not urls and not pool:
            pool = [passage for passages in self._linked.values() for passage in passages]
        words = terms_of(claim)
        pool.sort(key=lambda p: -self._weight(words & self._terms[p.text]))
        named = {n: w for n, p in enumerate(pool) if (w := self._named_weight(p, words))}
        by_name = sorted(named, key=named.__getitem__, reverse=True)
        mixed = chain.from_iterable(zip_longest(range(len(pool)), by_name))
        chosen = list(dict.fromkeys(n for n in mixed if n is not None))[:_PASSAGES_SEARCHED]
        return [replace(pool[n], key=f"E{number}") for number, n in enumerate(chosen, 1)]

    def _weight(self, words: Terms) -> float:
        return sum((self._spread[word] or 1) ** -0.5 for word in sorted(words))

    def _named_weight(self, passage: Passage, words: Terms) -> float:
        """The company's own statements come before other tables with the same line."""
        named = frozenset().union(*(name for name in self._lines[passage.text] if name <= words))
        return self._weight(named) * (1.5 if passage.table and passage.table.statement else 1)


def _name_of(fact: Fact) -> Terms:
    line = metric_term(fact.metric) or label_terms(fact.label)
    return (line | terms_of(fact.segment)) - {"total", "net"}


async def audit_report(
    report: Sequence[Cited],
    library: Library,
    unread: Mapping[str, str],
    client: "ModelClient | None",
) -> AsyncIterator[tuple[str, Outcome]]:
    """Each claim with its outcome. `unread` says why a link could not be read."""
    at_once = CALLS_AT_ONCE if client else 1
    for start in range(0, len(report), at_once):
        batch = report[start : start + at_once]
        outcomes = await asyncio.gather(*(_audit_one(c, library, unread, client) for c in batch))
        for cited, outcome in zip(batch, outcomes, strict=True):
            if outcome:
                yield safe_line(cited.segment.body), outcome


async def _audit_one(
    cited: Cited, library: Library, unread: Mapping[str, str], client: "ModelClient | None"
) -> Outcome | None:
    text = safe_line(cited.segment.body)
    if kind_of(text) != "fact" and not any(map(str.isdigit, text)):
        return None
    passages = library.closest(f"{cited.segment.header} {text}", cited.urls)
    gate = await asyncio.to_thread(Gate, passages)
    keys = [passage.key for passage in passages[:_PASSAGES_CITED]]
    [outcome] = await audit([cited.segment], gate, keys, client if keys else None)
    failures = [f"{url}: {unread[url]}" for url in cited.urls if url in unread]
    if outcome and outcome.verdict != "supported" and failures:
        return Outcome("unsupported", "none", f"Its source could not be read ({failures[0]}).")
    return outcome
