"""Evidence keys turned into citations, and the list of sources."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from deep_inquire.blocks.building import line, link, separated, shorten, with_lines
from deep_inquire.blocks.markdown import inline
from deep_inquire.blocks.places import Place, Places
from deep_inquire.generator.language import Language
from deep_inquire.text.keys import KEY, WRITTEN
from deep_inquire.types.blocks import Line, ReportBlock
from deep_inquire.types.writing import Citation

_KEYS = re.compile(rf"( ?)((?:{WRITTEN}[ ,]{{0,2}})*{WRITTEN})")


def without_keys(text: str) -> str:
    return _KEYS.sub("", text)


class Bibliography:
    """Numbers count from 1 in the order in which the report's body first cites them.

    The stages before the report name their sources instead, since they have no list of sources.
    So does the appendix, for those that the body does not cite.
    """

    def __init__(self, places: Places, say: Language):
        self._places, self._say = places, say
        self._numbers: dict[Place, int] = {}
        self._count = 0

    def restore(self, citations: Iterable[Citation]) -> None:
        for citation in citations:
            self._numbers.setdefault(self._places.behind(citation), citation.number)
            self._count = max(self._count, citation.number)

    def numbered(
        self, blocks: Sequence[ReportBlock]
    ) -> tuple[tuple[ReportBlock, ...], tuple[Citation, ...]]:
        """`blocks` with numbers for their keys, and the numbers that they are the first to use."""
        added: list[Citation] = []

        def number(place: Place) -> int:
            if place not in self._numbers:
                self._numbers[place] = self._count = self._count + 1
                added.append(Citation(number=self._count, keys=tuple(place.keys)))
            return self._numbers[place]

        def cited(spans: Line, *, adds: bool) -> Line:
            done = []
            for span in spans:
                places = self._places.of(span.keys)
                if not span.keys:
                    done.append(span)
                elif places and (adds or all(place in self._numbers for place in places)):
                    done.append(replace(span, numbers=tuple(sorted(map(number, places)))))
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
        """A document is described once. Its other pages have only its name."""
        entries, described = [], set()
        for place, number in self._numbers.items():
            title = shorten(place.title or self._say(place.origin), 140)
            origin = "" if place.origin in ("document", "web") else self._say(place.origin)
            details = (origin, place.site, str(place.published or ""), place.accession)
            shown = [] if place.work in described else [d for d in details if d != title]
            described.add(place.work)
            named = line(link(title, place.address), self._where(place))
            entry = separated([named, *shown], " · ")
            entries.append(ReportBlock(kind="source", part="sources", number=number, line=entry))
        return entries

    def _names(self, places: Sequence[Place]) -> str:
        names = (
            (place.site or shorten(place.title, 40) or self._say(place.origin)) + self._where(place)
            for place in places
        )
        return f"({'; '.join(dict.fromkeys(names))})"

    def _where(self, place: Place) -> str:
        where = place.section if place.page is None else self._say("page", page=place.page)
        return where and f", {where}"
