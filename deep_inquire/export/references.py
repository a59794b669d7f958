"""The works that a report cites, and the place in one of them that each citation means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from deep_inquire.blocks.building import is_web_link, lines_of
from deep_inquire.blocks.naming import company_name
from deep_inquire.blocks.places import Place, Places
from deep_inquire.facts.authors import authors_of
from deep_inquire.types.blocks import Span
from deep_inquire.types.documents import Identity
from deep_inquire.types.figures import Figure
from deep_inquire.types.publications import Author, Publication
from deep_inquire.types.runs import Report
from deep_inquire.types.writing import Citation

_EDGAR_FOLDER = re.compile(r"/Archives/edgar/data/\d+/(\d{10})(\d\d)(\d{6})/")
_LATEST_FILING = timedelta(days=125)  # a 20-F is due four months after the year's end


@dataclass(frozen=True, kw_only=True, eq=False)
class Work:
    title: str
    authors: tuple[Author, ...] = ()
    site: str = ""  # or the file's name
    url: str = ""  # on the web: a file has none
    published: date | None = None
    year: int | None = None
    form: str = ""  # of a filing
    period_end: date | None = None
    accession: str = ""
    publication: Publication | None = None

    @property
    def has_more_authors(self) -> bool:
        return bool(self.publication and self.publication.more_authors and self.authors)

    @property
    def is_retracted(self) -> bool:
        return bool(self.publication and self.publication.retracted)

    def marked(self, title: str) -> str:
        """As publishers retitle a retracted paper, which shows in whatever cites it."""
        return f"RETRACTED: {title}" if self.is_retracted else title

    @property
    def name(self) -> str:
        """Its title, or a filing's company and form."""
        return f"{self.authors[0].family} {self.form}" if self.form else self.title


@dataclass(frozen=True)
class Reference:
    work: Work
    place: Place | None = None  # None for the whole work


class References:
    def __init__(self, report: Report) -> None:
        self._report = report
        self.accessed = report.created.date() if report.created else date.today()
        self._places = Places(report.evidence, report.figures)
        self._identities = {p.url: p.identity for p in report.evidence}
        self._filed = {f.accession or f.url: f for f in report.figures if f.form and not f.inputs}
        self._works: dict[str, Work] = {}
        self._files = Counter[object]()
        self.numbered = {c.number: self._behind(c) for c in report.citations}

    @cached_property
    def works(self) -> list[Work]:
        """Those in the list of sources, each once."""
        return list(dict.fromkeys(reference.work for reference in self.numbered.values()))

    def of(self, citations: Sequence[Span]) -> list[Reference]:
        found: list[Reference] = []
        for span in citations:
            pages = [self.numbered[n] for n in span.numbers if n in self.numbered]
            found += [one for one in pages if one.place] or map(
                self._at, self._places.of(span.keys)
            )
        return list(dict.fromkeys(found))

    def cited_in(self, number: int, locator: str | None = None) -> list[Place]:
        """The places of a source that the report cites, or that it cites by these words."""
        if place := self.numbered[number].place:
            return [place]
        own = self._cited.get(number, {})
        return [p for words, places in own.items() if locator in (None, words) for p in places]

    def address(self, number: int, locator: str) -> str:
        """One that opens the source there."""
        places = self.cited_in(number, locator)
        return places[0].address if places else self.numbered[number].work.url

    @cached_property
    def _cited(self) -> dict[int, dict[str, list[Place]]]:
        found: dict[int, dict[str, list[Place]]] = {}
        works = {citation.number: citation.work for citation in self._report.citations}
        spans = (span for block in self._report.blocks for one in lines_of(block) for span in one)
        for span in spans:
            for number, locator in span.cited:
                own = [p for p in self._places.of(span.keys) if p.work == works.get(number)]
                found.setdefault(number, {}).setdefault(locator, own)
        return found

    def _behind(self, citation: Citation) -> Reference:
        reference = self._at(self._places.behind(citation))
        return Reference(reference.work) if citation.work else reference

    def _at(self, place: Place) -> Reference:
        main = self._places.in_work(place.work)[0]
        # A filing's figures and its text have two addresses, in one folder.
        folder = _EDGAR_FOLDER.search(place.url)
        accession = place.accession or ("-".join(folder.groups()) if folder else "")
        if (name := accession or place.work) not in self._works:
            identity = self._identities.get(main.url)
            work = _work(main, identity, self._filed.get(accession or main.url))
            self._works[name] = self._told_apart(replace(work, accession=accession))
        return Reference(self._works[name], place)

    def _told_apart(self, work: Work) -> Work:
        """Two files in different folders may have nothing else to tell them by."""
        looks = work.title, work.authors, work.site, work.url, work.published, work.accession
        self._files[looks] += 1
        if (count := self._files[looks]) == 1:
            return work
        return replace(work, site=f"{work.site} ({count})")


def _work(place: Place, identity: Identity | None, filed: Figure | None) -> Work:
    """`identity` is None where only figures come from the place, and no passage."""
    if record := place.publication:
        url = record.address or (place.url if is_web_link(place.url) else "")
        known_by = record.publisher or ("arXiv" if record.arxiv and not record.kind else "")
        return Work(
            title=record.title or place.title,
            authors=record.authors,
            site=record.venue or known_by or place.site,
            url=url,
            year=record.year,
            publication=record,
        )
    if identity is not None:
        authors = authors_of(place.author, place.site)
    else:  # a price is its provider's work, and not the company's
        authors = (Author(place.site),) if place.origin == "structured" and place.site else ()
    identity = identity or Identity()
    work = Work(
        title=place.title or place.origin,
        authors=authors,
        site=place.site,
        url=place.url if is_web_link(place.url) else "",
        published=place.published,
        year=place.published.year if place.published else None,
    )
    company = identity.company or (filed.entity if filed else "")
    form = identity.form or (filed.form if filed else "")
    is_filing = bool(company) and form not in ("", "release")
    # A company's file names its filing agent as the author, or the program that printed it.
    # On the web, a story that reads like a release of results keeps its own byline.
    if company and (is_filing or not work.url or place.author == company):
        work = replace(work, authors=(Author(company_name(company)),))
    if not is_filing:
        return work
    day, end = place.published, identity.end
    if filed and filed.filed:
        day = filed.filed
    elif day and end and not end <= day <= end + _LATEST_FILING:
        day = None  # when somebody saved it
    dated = day or end
    return replace(
        work,
        title=f"Form {form}",
        form=form,
        period_end=end,
        published=day,
        year=dated.year if dated else None,
    )
