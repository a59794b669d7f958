"""Evidence keys turned into citations, and the list of sources."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from deep_inquire.blocks.building import (
    Piece,
    bold,
    harmless,
    is_web_link,
    line,
    lines_of,
    link,
    separated,
    shorten,
    with_lines,
)
from deep_inquire.blocks.markdown import inline
from deep_inquire.blocks.places import Place, Places
from deep_inquire.blocks.works import locator, where_in_copy
from deep_inquire.generator.language import Language
from deep_inquire.text.keys import KEY, WRITTEN
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.publications import Publication
from deep_inquire.types.writing import Citation

_MOST_AUTHORS = 3
_KEYS = re.compile(rf"( ?)((?:{WRITTEN}[ ,]{{0,2}})*{WRITTEN})")


def without_keys(text: str) -> str:
    return _KEYS.sub("", text)


class Bibliography:
    """Each work has one number, from 1 in the order in which the report's body first cites them.

    The stages before the report name their sources instead, since they have no list of sources.
    So does the appendix, for those that the body does not cite.
    """

    def __init__(self, places: Places, say: Language):
        self._places, self._say = places, say
        self._numbers: dict[Place, int] = {}
        self._cited: dict[int, dict[Place, None]] = {}  # by the body, in order

    def restore(self, citations: Iterable[Citation], blocks: Iterable[ReportBlock]) -> None:
        for citation in citations:
            own = self._places.in_work(citation.work) or [self._places.behind(citation)]
            self._numbers |= dict.fromkeys(own, citation.number)
            self._cited[citation.number] = {}
        body = (one for block in blocks if block.part == "body" for one in lines_of(block))
        for place in self._places.of([key for one in body for span in one for key in span.keys]):
            if place in self._numbers:
                self._cited[self._numbers[place]][place] = None

    def numbered(
        self, blocks: Sequence[ReportBlock]
    ) -> tuple[tuple[ReportBlock, ...], tuple[Citation, ...]]:
        """`blocks` with numbers for their keys, and the numbers that they are the first to use."""
        added: list[Citation] = []

        def add(place: Place) -> None:
            if place not in self._numbers:
                own = [one for one in self._places.in_work(place.work) if one not in self._numbers]
                number = max(self._cited, default=0) + 1
                self._numbers |= dict.fromkeys(own, number)
                keys = tuple(dict.fromkeys(key for one in own for key in one.keys))
                added.append(Citation(number=number, keys=keys, work=place.work))
            self._cited.setdefault(self._numbers[place], {})[place] = None

        def cited(spans: Line, *, adds: bool) -> Line:
            done = []
            for span in spans:
                places = self._places.of(span.keys)
                for place in places if adds else ():
                    add(place)
                if not span.keys:
                    done.append(span)
                elif places and all(place in self._numbers for place in places):
                    done.append(self._with_numbers(span, places))
                elif places:
                    done.append(replace(span, text=line(self._names(places))[0].text))
            return tuple(done)

        done = tuple(with_lines(b, partial(cited, adds=b.part == "body")) for b in blocks)
        return done, tuple(added)

    def named(self, text: str) -> str:
        def name(found: re.Match[str]) -> str:
            places = self._places.of(KEY.findall(found[2]))
            return f" {inline(line(self._names(places)))}" if places else ""

        return _KEYS.sub(name, text)

    def listing(self) -> list[ReportBlock]:
        return [
            ReportBlock(kind="source", part="sources", number=number, line=self._entry([*places]))
            for number, places in self._cited.items()
            if places
        ]

    def _with_numbers(self, span: Span, places: Sequence[Place]) -> Span:
        own: dict[int, list[Place]] = {}
        for place in sorted(places, key=self._numbers.__getitem__):
            own.setdefault(self._numbers[place], []).append(place)
        locators = tuple(harmless(locator(some, self._say)) for some in own.values())
        return replace(span, numbers=tuple(own), locators=locators if any(locators) else ())

    def _entry(self, cited: Sequence[Place]) -> Line:
        """The work, with the places that are cited in each of its copies."""
        main = self._places.in_work(cited[0].work)[0]
        copies: dict[str, list[Place]] = {main.copy: []}
        for place in cited:
            copies.setdefault(place.copy, []).append(place)
        record = main.publication or Publication()
        title = shorten(record.title or main.title or self._say(main.origin), 140)
        origin = "" if main.origin in ("document", "web") else self._say(main.origin)
        own, *others = copies.values()
        details: Sequence[Piece] = (origin, main.site, str(main.published or ""), main.accession)
        if main.publication:
            details = (*_described(record), origin, main.site)
        parts = (
            self._linked(title, main, own),
            bold(self._say("retracted")) if record.retracted else "",
            *(detail for detail in details if detail != title),
            *(self._linked(some[0].site, some[0], some) for some in others),
        )
        return separated(parts, " · ")

    def _linked(self, name: str, copy: Place, cited: Sequence[Place]) -> Line:
        """On the web, each of several places has a link of its own."""
        within = sorted((p for p in cited if p.page or p.section), key=lambda p: p.page or 0)
        if within[1:] and is_web_link(copy.url):
            each = (link(where_in_copy([one], self._say), one.address) for one in within)
            return line(link(name, copy.url), ", ", separated(each, "; "))
        address = cited[0].address if len(cited) == 1 else copy.url
        return separated([link(name, address), where_in_copy(within, self._say)], ", ")

    def _names(self, places: Sequence[Place]) -> str:
        copies: dict[str, list[Place]] = {}
        for place in places:
            copies.setdefault(place.copy, []).append(place)
        return f"({'; '.join(dict.fromkeys(map(self._name, copies.values())))})"

    def _name(self, places: Sequence[Place]) -> str:
        first = places[0]
        name = first.site or shorten(first.title, 40) or self._say(first.origin)
        mark = self._say("retracted") if first.publication and first.publication.retracted else ""
        return ", ".join(filter(None, (name, where_in_copy(places, self._say), mark)))


def _described(record: Publication) -> list[Piece]:
    names = [author.in_order() for author in record.authors]
    is_cut = len(names) > _MOST_AUTHORS or record.more_authors
    venue = " ".join(filter(None, (record.venue or record.publisher, record.volume)))
    return [
        ", ".join(names[:_MOST_AUTHORS]) + " et al." * is_cut,
        ", ".join(filter(None, (venue, record.pages, str(record.year or "")))),
        link(f"doi:{record.doi}", record.address) if record.doi else "",
        f"arXiv:{record.arxiv}" if record.arxiv else "",
    ]
