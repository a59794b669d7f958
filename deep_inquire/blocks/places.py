"""What a citation stands for: a web page, a page or a section of a document, or a filing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import PurePosixPath

from deep_inquire.blocks.anchors import address_of
from deep_inquire.blocks.naming import company_name
from deep_inquire.blocks.works import works_of
from deep_inquire.facts.publications import completed
from deep_inquire.text.sites import site_of
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot
from deep_inquire.types.figures import Figure
from deep_inquire.types.publications import Publication
from deep_inquire.types.writing import Citation

_PART = re.compile(r"(?i)(?:^| › )part (II?)\b")
_ITEM_OR_NOTE = re.compile(r"(?i)(?:^| › )(item|note) ?(\d{1,2}[a-k]?(?:\.\d\d)?)(?![a-z\d])")
_FILE_URL = re.compile(r"(?i)\bfile://[^\s\"<>]*[^\s\"<>.,;:)]")


@dataclass(kw_only=True, eq=False)
class Place:
    title: str
    url: str
    origin: str  # a passage's, or a figure's
    page: int | None = None
    section: str = ""  # of a filing that has no pages: "Item 8, Note 13"
    address: str = ""  # `url`, such that it opens at that page or in that section
    author: str = ""
    site: str = ""  # or the provider; of a file, its name
    published: date | None = None
    accession: str = ""
    keys: list[str] = field(default_factory=list)  # of all the evidence that rests on it
    work: str = ""  # the `copy` that stands for its work, as a paper does for its preprint
    publication: Publication | None = None  # all that the work's copies say of it
    is_preprint: bool = False

    @property
    def copy(self) -> str:
        """The same for all the places of one document, or of one entry in a bibliography."""
        entry = self.publication.entry if self.publication else ""
        return f"{self.url}#{entry}" if entry else self.url or self.title


class Places:
    def __init__(self, passages: Sequence[Passage], figures: Sequence[Figure]) -> None:
        self._by_key: dict[str, list[Place]] = {}
        self._by_work: dict[str, list[Place]] = {}
        self._known: dict[tuple[str, int | None, str], Place] = {}
        for passage in passages:
            self._file(passage.key, _of_passage(passage))
        by_id = {figure.id: figure for figure in figures}
        by_url = {passage.url: passage for passage in passages if passage.url}
        by_digest = {passage.digest: passage for passage in passages}
        for figure in figures:
            for origin in origins_of(figure, by_id):
                own = by_digest.get(origin.spot.passage) if origin.spot else None
                self._file(figure.key, _of_figure(origin, own, by_url.get(origin.url)))
        self._join_copies(passages)

    def of(self, keys: Sequence[str]) -> list[Place]:
        """A computed figure is at the places of its inputs."""
        return list(dict.fromkeys(place for key in keys for place in self._by_key.get(key, ())))

    def in_work(self, work: str) -> list[Place]:
        """Those of the copy that stands for it come first."""
        return self._by_work.get(work, [])

    def behind(self, citation: Citation) -> Place:
        """The place that a number stands for, or one in its work."""
        if own := self.in_work(citation.work):
            return own[0]
        # A computed figure belongs to several filings, so one key cannot tell them apart.
        keys = set(citation.keys)
        return min(self.of(citation.keys), key=lambda place: len(keys ^ set(place.keys)))

    def _join_copies(self, passages: Sequence[Passage]) -> None:
        records: dict[str, Publication] = {}
        versions: dict[str, str] = {}
        for passage in passages:
            if record := passage.publication:
                copy = _of_passage(passage).copy
                records[copy] = completed(records.get(copy, record), record)
                versions[copy] = passage.identity.version
        works = works_of(records, versions)
        for place in self._known.values():
            place.work, record = works.get(place.copy, (place.copy, None))
            if record:
                own = records[place.copy]
                place.publication, place.is_preprint = (
                    replace(record, entry=own.entry),
                    own.preprint,
                )
        for place in sorted(self._known.values(), key=lambda place: place.copy != place.work):
            self._by_work.setdefault(place.work, []).append(place)

    def _file(self, key: str, place: Place) -> None:
        given = place
        place = self._known.setdefault((place.copy, place.page, place.section), place)
        if place.address == place.url:
            place.address = given.address
        if place not in self._by_key.setdefault(key, []):
            place.keys.append(key)
            self._by_key[key].append(place)


def file_name(url: str) -> str:
    """Empty for a web page."""
    return site_of(url) if url.startswith("file:") else ""


def without_paths(text: str) -> str:
    """With each file's address cut down to its name."""
    return _FILE_URL.sub(lambda found: file_name(f"file:{found[0][5:]}"), text)


def section_cited(heading: str, form: str) -> str:
    """As "Item 8, Note 13". A quarterly report numbers its items anew in its second part."""
    numbers: dict[str, str] = {}
    for kind, number in _ITEM_OR_NOTE.findall(heading):
        numbers.setdefault(kind.title(), number.upper())
    part = _PART.search(heading) if form.startswith("10-Q") and numbers else None
    named = [f"Part {part[1].upper()}"] if part else []
    return ", ".join((*named, *(f"{kind} {number}" for kind, number in sorted(numbers.items()))))


def where_in(passage: Passage) -> str:
    """The section of a filing that has no pages."""
    form = passage.identity.form
    return section_cited(passage.heading, form) if form and passage.page is None else ""


def passage_around(spot: Spot, page: int | None, beside: Passage) -> Passage:
    """Stands for a figure's passage that the run did not keep. `beside` is of the same source."""
    is_prose = spot.row is None
    table = Table(header=("", spot.heading), rows=((spot.words, spot.printed),))
    text = (spot.words or spot.printed) if is_prose else table.markdown
    own = None if is_prose else table
    return replace(beside, text=text, table=own, facts=(), page=page, heading=spot.section)


def _of_passage(passage: Passage, spot: Spot | None = None) -> Place:
    section = where_in(passage)
    site = site_of(passage.url)
    title, company = passage.title.strip(), passage.identity.company
    if company and title.startswith(f"{company} Form "):
        title = company_name(company) + title.removeprefix(company)
    is_untitled = title in ("", PurePosixPath(file_name(passage.url)).stem)
    return Place(
        title=site if is_untitled else title,
        url=passage.url,
        origin=passage.origin,
        page=passage.page,
        section=section,
        address=address_of(passage, spot) if section or passage.page else passage.url,
        author=passage.author or passage.identity.company,
        site=site,
        published=passage.published,
        publication=passage.publication,
    )


def _of_figure(figure: Figure, own: Passage | None, beside: Passage | None) -> Place:
    spot = figure.spot or Spot(passage="", printed="")
    if beside and figure.origin in ("document", "web"):
        return _of_passage(own or passage_around(spot, figure.page, beside), spot)
    name = file_name(figure.url)
    return Place(
        title=name or f"{figure.entity} {figure.form}".strip(),
        url=figure.url,
        origin=figure.origin,
        page=figure.page,
        section=section_cited(spot.section, figure.form) if figure.page is None else "",
        address=figure.url,
        author=figure.entity,
        site=site_of(figure.url) or figure.provider,
        published=figure.filed or (figure.read_at.date() if figure.read_at else None),
        accession=figure.accession,
    )


def lineage(figures: Sequence[Figure], by_id: dict[str, Figure]) -> list[Figure]:
    """`figures`, followed by their inputs and the inputs of those."""
    found, seen = list(figures), {figure.id for figure in figures}
    for figure in found:
        for name in figure.inputs:
            if name in by_id and name not in seen:
                seen.add(name)
                found.append(by_id[name])
    return found


def origins_of(figure: Figure, by_id: dict[str, Figure]) -> list[Figure]:
    """The reported figures that `figure` rests on: itself, unless a formula made it."""
    ancestors = lineage([figure], by_id)
    return [each for each in ancestors if by_id.keys().isdisjoint(each.inputs)] or [figure]
