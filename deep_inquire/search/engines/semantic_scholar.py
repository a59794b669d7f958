"""Papers in Semantic Scholar: by words, and by what one cites or is cited by."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from deep_inquire.facts.authors import author_named
from deep_inquire.facts.publications import arxiv_in, stated
from deep_inquire.net import Response
from deep_inquire.net.formats.fields import count, day, dig, records, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, EngineError, Search
from deep_inquire.types.evidence import Hit
from deep_inquire.types.publications import PublicationKind

_FIELDS = (
    "title,url,abstract,authors,venue,year,publicationDate,citationCount,openAccessPdf,"
    "externalIds,journal,publicationTypes"
)
_PAPER_PAGE = "https://www.semanticscholar.org/paper/"
_RELATED = 100
_RELATIONS = {"references": ("references", "citedPaper"), "citing": ("citations", "citingPaper")}


class SemanticScholar(Engine):
    label = "Semantic Scholar"
    key_setting = "semantic_scholar_api_key"
    verticals = ("web", *_RELATIONS)  # its records do not say what was retracted

    def search(self, search: Search) -> list[Hit]:
        if search.vertical in _RELATIONS:
            return self._related(search)
        # A term with a hyphen matches nothing.
        params = {"query": search.text.replace("-", " "), "limit": RESULTS_A_SEARCH}
        if search.since or search.until:
            params["publicationDateOrYear"] = f"{search.since or ''}:{search.until or ''}"
        return list(map(_hit, records(self.read(self._get(search, "search", params)), "data")))

    def _related(self, search: Search) -> list[Hit]:
        """Of the first paper only, since each costs a call and it allows one a second."""
        doi = search.text.split()[0]
        paper = f"ARXIV:{arxiv}" if (arxiv := arxiv_in(doi)) else f"DOI:{doi}"
        path, side = _RELATIONS[search.vertical]
        response = self._get(search, f"{quote(paper, safe=':/')}/{path}", {"limit": _RELATED})
        if response.status == 404:
            return []
        reply = self.read(response)
        if reply.get("data", ()) is None:
            raise EngineError(f"withholds the {path} of {paper}, at its publisher's wish")
        return [_hit(link[side]) for link in records(reply, "data") if dig(link, side, "paperId")]

    def _get(self, search: Search, path: str, params: Mapping[str, Any]) -> Response:
        url = f"{self.settings.semantic_scholar_base_url}/graph/v1/paper/{path}"
        headers = {"x-api-key": self.key} if self.key else {}
        return self.send(search, url, params={**params, "fields": _FIELDS}, headers=headers)


def _hit(paper: Mapping[str, Any]) -> Hit:
    volume = text(dig(paper, "journal", "volume"))
    types = paper.get("publicationTypes") or ()
    kind: PublicationKind = "article-journal" if volume or "JournalArticle" in types else ""
    record = stated(
        title=text(paper.get("title")),
        authors=tuple(author_named(text(one.get("name"))) for one in records(paper, "authors")),
        year=count(paper.get("year")),
        kind="paper-conference" if "Conference" in types else kind,
        venue=text(dig(paper, "journal", "name") or paper.get("venue")),
        volume=volume,
        pages=text(dig(paper, "journal", "pages")),
        doi=text(dig(paper, "externalIds", "DOI")),
        arxiv=text(dig(paper, "externalIds", "ArXiv")).lower(),
    )
    return Hit(
        url=text(dig(paper, "openAccessPdf", "url") or paper.get("url"))
        or _PAPER_PAGE + text(paper.get("paperId")),
        title=record.title,
        snippet=text(paper.get("abstract")),
        kind="paper",
        publisher=text(paper.get("venue")),
        author=record.byline,
        published=day(paper.get("publicationDate") or paper.get("year")),
        engagement=count(paper.get("citationCount")),
        publication=record,
    )
