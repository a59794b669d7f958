"""Hits to scored sources: filtered, one for each page, best first."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from deep_inquire.facts.publications import arxiv_in, completed, is_one_work
from deep_inquire.processor.extract import Document
from deep_inquire.processor.ranking import scoring
from deep_inquire.processor.ranking.copies import Fingerprint
from deep_inquire.processor.ranking.sites import Sites
from deep_inquire.processor.ranking.urls import (
    Addresses,
    clean_url,
    is_under_any,
    page_key,
    plain_host,
)
from deep_inquire.text.safety import defuse
from deep_inquire.text.sites import host_of, site_of
from deep_inquire.text.words import terms
from deep_inquire.types.evidence import Hit, Source, SourceFilter
from deep_inquire.types.publications import Publication

_SNIPPET_CHARACTERS = 300
_COMPARED_CHARACTERS = 50_000


@dataclass(eq=False)
class Candidate:
    """A page that may become a source, with everything known of it so far."""

    url: str
    hits: list[Hit] = field(default_factory=list)
    document: Document | None = None
    given: bool = False  # named by the user, so only a block keeps it out

    @property
    def snippets(self) -> list[str]:
        return list(dict.fromkeys(hit.snippet for hit in self.hits if hit.snippet))


class Ranker:
    """Ranks for one question and one filter."""

    def __init__(
        self, sites: Sites, question: str, wishes: SourceFilter, min_score: float = 0.0
    ) -> None:
        self.wanted = frozenset(terms(question))
        self._sites = sites
        self._wishes = wishes
        self._forgotten = Addresses(wishes.forgotten)
        self._min_score = min_score

    def is_blocked(self, url: str) -> bool:
        unwanted = is_under_any(url, self._wishes.block) or url in self._forgotten
        return unwanted or self._sites.has_role(url, "unsafe")

    def permits(self, url: str) -> bool:
        allowed = not self._wishes.allow or is_under_any(url, self._wishes.allow)
        return bool(host_of(url)) and allowed and not self.is_blocked(url)

    def candidates(self, hits: Iterable[Hit]) -> list[Candidate]:
        by_page: dict[str, Candidate] = {}
        for hit in hits:
            if host_of(hit.url) and self.permits(url := clean_url(hit.url)):
                candidate = by_page.setdefault(page_key(url), Candidate(url))
                candidate.hits.append(hit)
                candidate.url = min(candidate.url, url, key=_plainness)
        return list(by_page.values())

    def rank(self, candidates: Iterable[Candidate]) -> list[tuple[Source, Candidate]]:
        """Best first. Of the copies of one page or text, only the most trusted stays."""
        scored = [(self._score(candidate), candidate) for candidate in candidates]
        scored.sort(key=lambda pair: (not pair[1].given, *_trust(pair[0])))
        kept: list[tuple[Source, Candidate]] = []
        pages: set[tuple[str, bool]] = set()
        texts: list[Fingerprint] = []
        for source, candidate in scored:
            keys, text = _page_keys(candidate), _fingerprint(source, candidate)
            is_copy = bool(keys & pages) or any(map(text.is_copy_of, texts))
            if candidate.given or (self._qualifies(source) and not is_copy):
                kept.append((source, candidate))
                pages |= keys
                texts.append(text)
        return sorted(kept, key=lambda pair: -pair[0].score)

    def _qualifies(self, source: Source) -> bool:
        since, until, day = self._wishes.since, self._wishes.until, source.published
        in_period = day is None or (since or day) <= day <= (until or day)
        return in_period and source.score >= self._min_score

    def _score(self, candidate: Candidate) -> Source:
        url, page = candidate.url, candidate.document or Document()
        hits = sorted(candidate.hits, key=lambda hit: hit.kind in ("answer_box", "knowledge_graph"))
        title = next((hit.title for hit in hits if hit.title), "")
        if not title or title.endswith(("...", "…")):
            title = page.title or title
        author = page.author or next((hit.author for hit in hits if hit.author), "")
        published = next((hit.published for hit in hits if hit.published), page.date)
        body, snippets = page.text[:_COMPARED_CHARACTERS], " ".join(candidate.snippets)
        publishers = (page.publisher, *(hit.publisher for hit in hits))
        standing = self._sites.class_of(url, publishers, page.canonical)
        positions = tuple(hit.position for hit in hits)
        parts = {
            "relevance": scoring.relevance(self.wanted, title, (snippets, body[:5000]), positions),
            "credibility": standing.credibility,
            "authority": standing.authority,
            "freshness": scoring.freshness(published),
            "completeness": scoring.completeness(
                body or snippets, title=title, author=author, published=published
            ),
        }
        if counts := [hit.engagement for hit in hits if hit.engagement is not None]:
            parts["engagement"] = scoring.engagement(max(counts))
        if plain_host(url) in self._wishes.reliability:
            parts["reliability"] = self._wishes.reliability[plain_host(url)]
        if page.sponsored or self._sites.has_role(url, "sponsored"):
            parts["sponsored"] = 1.0
        if is_under_any(url, self._wishes.prefer):
            parts["preferred"] = 1.0
        publication = _publication(candidate)
        if publication and publication.retracted:
            parts["retracted"] = 1.0
        opening = defuse(" ".join(body[:_SNIPPET_CHARACTERS].split()))
        return Source(
            url=url,
            title=defuse(title) or site_of(url),
            snippet=next((hit.snippet for hit in hits if hit.snippet), opening),
            site=site_of(url),
            author=defuse(author),
            published=published,
            tier=3 if parts.keys() & {"sponsored", "retracted"} else standing.tier,
            relevance=round(parts["relevance"], 3),
            score=round(scoring.overall(parts), 3),
            score_parts={name: round(value, 3) for name, value in parts.items()},
            publication=publication,
        )


def _publication(candidate: Candidate) -> Publication | None:
    """What the page says of itself, completed by the engines' records that point at it."""
    own = candidate.document.publication if candidate.document else None
    if arxiv := arxiv_in(candidate.url) if is_under_any(candidate.url, ("arxiv.org",)) else "":
        own = replace(own or Publication(), arxiv=arxiv, preprint=True)
    for record in filter(None, (hit.publication for hit in candidate.hits)):
        is_another = own and own.doi and record.doi and not is_one_work(own, record)
        own = own if is_another else completed(own or record, record)
    return own


def _plainness(url: str) -> tuple[bool, bool, int]:
    return "amp" in url, not url.startswith("https"), len(url)


def _trust(source: Source) -> tuple[bool, float, float]:
    parts = source.score_parts
    return "preferred" not in parts, -parts["credibility"], -source.score


def _page_keys(candidate: Candidate) -> set[tuple[str, bool]]:
    """A page that was read is never taken for a copy of one that was not."""
    urls = [candidate.url]
    if (page := candidate.document) and page.canonical:
        # Careless sites name their home page as the canonical address of every page.
        urls += [page.canonical] if "/" in page_key(page.canonical) else []
    return {(page_key(url), page is not None) for url in urls}


def _fingerprint(source: Source, candidate: Candidate) -> Fingerprint:
    if candidate.document:
        return Fingerprint.of(candidate.document.text[:_COMPARED_CHARACTERS])
    headline = source.title.replace(" | ", " - ").rsplit(" - ", 1)[0]
    return Fingerprint.of(f"{headline}: {source.snippet}")
