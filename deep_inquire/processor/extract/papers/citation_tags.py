"""The citation_* tags, which a publisher's page has for Google Scholar."""

from collections.abc import Mapping, Sequence

from deep_inquire.facts.authors import authors_of
from deep_inquire.facts.publications import arxiv_in, stated, year_in
from deep_inquire.types.publications import Publication, PublicationKind

_KINDS: dict[str, PublicationKind] = {
    "journal_title": "article-journal",
    "conference_title": "paper-conference",
    "inbook_title": "chapter",
    "dissertation_institution": "thesis",
    "technical_report_institution": "report",
}
_PREPRINT_SERVERS = ("biorxiv", "medrxiv", "chemrxiv", "research square")


def tagged_publication(meta: Mapping[str, Sequence[str]], byline: str) -> Publication | None:
    def tag(*names: str) -> str:
        return next((value for n in names for value in meta.get(f"citation_{n}", ()) if value), "")

    if not tag("title"):
        return None
    venue = tag("journal_title", "conference_title", "inbook_title")
    arxiv = arxiv_in(f"arxiv:{tag('arxiv_id')}")
    is_preprint = bool(arxiv) or venue.lower() in _PREPRINT_SERVERS
    kinds = (kind for name, kind in _KINDS.items() if tag(name) and not is_preprint)
    return stated(
        title=tag("title"),
        authors=authors_of(byline),
        year=year_in(tag("publication_date", "date", "year", "online_date")),
        kind=next(kinds, ""),
        venue=venue,
        volume=tag("volume"),
        issue=tag("issue"),
        pages=f"{tag('firstpage')}-{tag('lastpage')}",
        publisher=tag("publisher", "dissertation_institution", "technical_report_institution"),
        doi=tag("doi"),
        arxiv=arxiv,
        preprint=is_preprint,
    )
