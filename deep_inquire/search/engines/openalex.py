"""Papers in OpenAlex: by words, by DOI, and by what they cite or are cited by."""

from collections.abc import Mapping
from typing import Any

from deep_inquire.facts.authors import author_named
from deep_inquire.facts.publications import arxiv_in, stated
from deep_inquire.net.formats.fields import count, day, dig, html_text, records, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, Search
from deep_inquire.types.evidence import Hit
from deep_inquire.types.publications import Publication, PublicationKind

_RELATED = 50
_FILTERS = {"references": "cited_by", "citing": "cites"}
_KINDS: dict[str, PublicationKind] = {
    "book": "book",
    "book-chapter": "chapter",
    "dissertation": "thesis",
    "report": "report",
}
_KINDS_BY_VENUE: dict[str, PublicationKind] = {
    "journal": "article-journal",
    "conference": "paper-conference",
}


class OpenAlex(Engine):
    label = "OpenAlex"
    key_setting = "openalex_api_key"
    verticals = ("web", "records", *_FILTERS)
    per_second = 5
    burst = 5
    per_day = 100

    def search(self, search: Search) -> list[Hit]:
        if search.vertical != "web":
            return list(map(_hit, self._by_doi(search)))
        limits = {"from_publication_date": search.since, "to_publication_date": search.until}
        dated = ",".join(f"{name}:{when}" for name, when in limits.items() if when) or None
        params = {"search": search.text, "per_page": RESULTS_A_SEARCH, "filter": dated}
        return list(map(_hit, self._works(search, params)))

    def _by_doi(self, search: Search) -> list[Mapping[str, Any]]:
        # A filter has no way to quote its own separators.
        dois = "|".join(doi for doi in search.text.split() if not {",", "|"} & set(doi))
        if not dois:
            return []
        params = {"filter": f"doi:{dois}", "per_page": _RELATED}
        if search.vertical == "records":
            return self._works(search, params)
        own = self._works(search, params | {"select": "id"})
        if not (ids := "|".join(text(work.get("id")).rpartition("/")[2] for work in own)):
            return []
        related = f"{_FILTERS[search.vertical]}:{ids}"
        return self._works(search, params | {"filter": related, "sort": "cited_by_count:desc"})

    def _works(self, search: Search, params: Mapping[str, Any]) -> list[Mapping[str, Any]]:
        url = f"{self.settings.openalex_base_url}/works"
        reply = self.send(search, url, params={**params, "api_key": self.key or None})
        return records(self.read(reply), "results")


def _hit(work: Mapping[str, Any]) -> Hit:
    page = dig(work, "open_access", "oa_url") or dig(work, "primary_location", "landing_page_url")
    record = _publication(work)
    return Hit(
        url=text(page or work.get("doi") or work.get("id")),
        title=record.title,
        snippet=_abstract(work.get("abstract_inverted_index") or {}),
        kind="paper",
        publisher=text(dig(work, "primary_location", "source", "display_name")),
        author=record.byline,
        published=day(work.get("publication_date")),
        engagement=count(work.get("cited_by_count")),
        publication=record,
    )


def _publication(work: Mapping[str, Any]) -> Publication:
    venue = dig(work, "primary_location", "source")
    is_preprint = work.get("type") == "preprint"
    kind = _KINDS.get(text(work.get("type"))) or _KINDS_BY_VENUE.get(text(dig(venue, "type")), "")
    names = (text(dig(one, "author", "display_name")) for one in records(work, "authorships"))
    pages = (text(dig(work, "biblio", end)) for end in ("first_page", "last_page"))
    copies = (text(copy.get("landing_page_url")) for copy in records(work, "locations"))
    return stated(
        title=html_text(work.get("title")),
        authors=tuple(map(author_named, names)),
        more_authors=work.get("is_authors_truncated") is True,
        year=count(work.get("publication_year")),
        kind="" if is_preprint else kind,
        venue=text(dig(venue, "display_name"))
        if is_preprint or kind in _KINDS_BY_VENUE.values()
        else "",
        volume=text(dig(work, "biblio", "volume")),
        issue=text(dig(work, "biblio", "issue")),
        pages="-".join(pages),
        doi=text(work.get("doi")),
        arxiv=arxiv_in(" ".join(copies)),
        preprint=is_preprint,
        retracted=work.get("is_retracted") is True,
    )


def _abstract(index: Mapping[str, list[int]]) -> str:
    placed = sorted((place, word) for word, places in index.items() for place in places)
    return text(" ".join(word for _, word in placed))
