"""Checks a whole report against the sources that it links to, and the user's documents."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from deep_inquire.facts.companies.directory import Company, Directory, display_name
from deep_inquire.facts.request.subjects import companies_in
from deep_inquire.facts.tables.layout import label_terms
from deep_inquire.facts.vocabulary import Terms, metric_term, terms_of
from deep_inquire.text.numbers import find_quantities
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact
from deep_inquire.verify.audit.claims import CALLS_AT_ONCE, Outcome, audit
from deep_inquire.verify.audit.links import Cited
from deep_inquire.verify.audit.opinions import checkable_part, is_owned
from deep_inquire.verify.audit.parts import Part, parts_of
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.formulas.candidates import definitions_in
from deep_inquire.verify.gate.stream import Segment

if TYPE_CHECKING:
    from deep_inquire.llm import ModelClient

_PASSAGES_CITED = 6
_PASSAGES_SEARCHED = 24  # for a figure or a quotation
_OWN = Outcome("unchecked", "none", "It is the author's own estimate or view.", outcome="opinion")
_NAMES_A_SOURCE = re.compile(r"(?i)\W*(?:sources?:|see |ibid)")


class Library:
    """The passages of all the sources. A filing is too long to parse whole for each claim."""

    def __init__(self, linked: Mapping[str, Sequence[Passage]], documents: Sequence[Passage]):
        self._linked = linked
        self._documents = documents
        self._terms: dict[str, Terms] = {}
        self._spread: defaultdict[str, int] = defaultdict(int)
        self._lines: dict[str, set[Terms]] = {}
        self._filers: dict[str, str] = {}  # the everyday name for each of their names
        for passage in (*documents, *(p for passages in linked.values() for p in passages)):
            self._terms[passage.text] = terms_of(f"{passage.heading} , {passage.text}")
            self._lines[passage.text] = {_name_of(fact) for fact in passage.facts or ()}
            for term in self._terms[passage.text]:
                self._spread[term] += 1
            if filer := passage.identity.company:
                names = (filer, display_name(filer), *passage.identity.aliases)
                self._filers |= dict.fromkeys(names, _everyday(filer))

    def companies_in(self, text: str) -> list[str]:
        """Those whose documents these are, and others that are well known."""
        own = [
            filer
            for name, filer in self._filers.items()
            if any(re.search(rf"\b{re.escape(one)}(?!\w)", text) for one in (name, name.upper()))
        ]
        named = (mention.text for mention in companies_in(text, Directory(()), guess=False))
        known = [company.name for name in named if (company := Company.known_as(name))]
        return list(dict.fromkeys(own + known))

    def closest(self, claim: str, urls: Sequence[str], company: str = "") -> list[Passage]:
        """From the cited links and the documents, or with neither from every link.

        Those with a line that the claim names alternate with those that share most of its words.
        """
        pool = [p for url in urls for p in self._linked.get(url, ())] + list(self._documents)
        if not urls and not pool:
            pool = [passage for passages in self._linked.values() for passage in passages]
        if company:
            pool = [p for p in pool if self._filers.get(p.identity.company, company) == company]
        words = terms_of(claim)
        words = words.union(*(metric_term(n) for _, names in definitions_in(words) for n in names))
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


def _everyday(name: str) -> str:
    known = Company.known_as(name)
    return known.name if known else display_name(name)


def _name_of(fact: Fact) -> Terms:
    line = metric_term(fact.metric) or label_terms(fact.label)
    return (line | terms_of(fact.segment)) - {"total", "net"}


async def audit_report(
    report: Sequence[Cited],
    library: Library,
    unread: Mapping[str, str],
    client: "ModelClient | None",
) -> AsyncIterator[tuple[Part, Outcome]]:
    """Each statement with its outcome. `unread` says why a link could not be read."""
    parts = await asyncio.to_thread(list[Part], parts_of(report, library.companies_in))
    at_once = CALLS_AT_ONCE if client else 1
    for start in range(0, len(parts), at_once):
        batch = parts[start : start + at_once]
        outcomes = await asyncio.gather(*(_audit_one(p, library, unread, client) for p in batch))
        for part, outcome in zip(batch, outcomes, strict=True):
            if outcome:
                yield part, outcome


async def _audit_one(
    part: Part, library: Library, unread: Mapping[str, str], client: "ModelClient | None"
) -> Outcome | None:
    segment = part.segment
    if not find_quantities(part.text) and (
        segment.kind not in ("sentence", "row") or _NAMES_A_SOURCE.match(part.text)
    ):
        return None
    checkable = checkable_part(part.text)
    if checkable is not None and (segment.kind != "sentence" or not find_quantities(checkable)):
        return _OWN
    if checkable is None:
        outcome = await _check(segment, part.urls, library, client)
    else:
        outcome = await _check(replace(segment, body=checkable), part.urls, library, None)
    if outcome and outcome.outcome == "contradicted":
        outcome = await _unless_misread(outcome, part, library)
    if checkable is not None and not (
        outcome and outcome.outcome in ("contradicted", "superseded")
    ):
        is_in_part = outcome and outcome.verdict == "supported" and checkable != part.text
        if is_owned(part.text) or is_in_part:
            return _OWN
    failures = [f"{url}: {unread[url]}" for url in part.urls if url in unread]
    if outcome and outcome.verdict != "supported" and failures:
        return Outcome("unsupported", "none", f"Its source could not be read ({failures[0]}).")
    return outcome


async def _unless_misread(outcome: Outcome, part: Part, library: Library) -> Outcome:
    """An error is not claimed where the statement may mean something else."""
    if " = " in part.text:  # which label goes with which term is a guess
        reason = f"It is a worked sum, which code may misread: {outcome.reason}"
        return Outcome("unsupported", "figure", reason, place=outcome.place)
    for segment in part.otherwise:
        other = await _check(segment, part.urls, library, None)
        if other and other.verdict == "supported" and other.method == "figure":
            about = " ".join(filter(None, (segment.company, str(segment.period or ""))))
            reason = f"It holds for {about or 'the source'}, but its context points elsewhere."
            return Outcome("unsupported", "figure", reason, place=other.place)
    return outcome


async def _check(
    segment: Segment, urls: Sequence[str], library: Library, client: "ModelClient | None"
) -> Outcome | None:
    def gate_for_it() -> Gate:
        return Gate(library.closest(f"{segment.header} {segment.body}", urls, segment.company))

    gate = await asyncio.to_thread(gate_for_it)
    keys = list(gate.index.passages)[:_PASSAGES_CITED]
    [outcome] = await audit([segment], gate, keys, client if keys else None)
    if outcome and not keys and segment.company:
        return Outcome(
            "unsupported", "none", f"It seems to be about {segment.company}, and no source is."
        )
    return outcome
