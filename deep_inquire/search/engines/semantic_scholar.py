"""Papers in Semantic Scholar."""

from deep_inquire.net.formats.fields import count, day, dig, names, records, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, Search
from deep_inquire.types.evidence import Hit

_FIELDS = "title,url,abstract,authors,venue,year,publicationDate,citationCount,openAccessPdf"
_PAPER_PAGE = "https://www.semanticscholar.org/paper/"


class SemanticScholar(Engine):
    label = "Semantic Scholar"
    key_setting = "semantic_scholar_api_key"

    def search(self, search: Search) -> list[Hit]:
        params = {"query": search.text, "fields": _FIELDS, "limit": RESULTS_A_SEARCH}
        if search.since or search.until:
            params["publicationDateOrYear"] = f"{search.since or ''}:{search.until or ''}"
        url = f"{self.settings.semantic_scholar_base_url}/graph/v1/paper/search"
        headers = {"x-api-key": self.key} if self.key else {}
        reply = self.read(self.send(search, url, params=params, headers=headers))
        return [
            Hit(
                url=text(dig(paper, "openAccessPdf", "url") or paper.get("url"))
                or _PAPER_PAGE + text(paper.get("paperId")),
                title=text(paper.get("title")),
                snippet=text(paper.get("abstract")),
                kind="paper",
                publisher=text(paper.get("venue")),
                author=names(author.get("name") for author in records(paper, "authors")),
                published=day(paper.get("publicationDate") or paper.get("year")),
                engagement=count(paper.get("citationCount")),
            )
            for paper in records(reply, "data")
        ]
