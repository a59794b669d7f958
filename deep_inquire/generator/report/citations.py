"""Evidence keys turned into citations, and the list of sources."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from deep_inquire.generator.language import Language
from deep_inquire.generator.markdown import inert, link, shorten
from deep_inquire.text.keys import KEY, WRITTEN
from deep_inquire.text.sites import site_of
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.types.writing import Citation

_KEYS = re.compile(rf"( ?)((?:{WRITTEN}[ ,]{{0,2}})*{WRITTEN})")


def cite(*keys: str) -> str:
    return "".join(f"[{key}]" for key in dict.fromkeys(keys))


def keys_in(text: str) -> list[str]:
    return KEY.findall(text)


def without_keys(text: str) -> str:
    return _KEYS.sub("", text)


@dataclass
class _Place:
    """What one number stands for: a web page, a page of a document, or a filing."""

    title: str
    url: str
    page: int | None
    details: tuple[str, ...]
    keys: list[str]


class Bibliography:
    """Numbers count from 1 in the order in which the report first cites them.

    The stages before the report name their sources instead, since they have no list of sources.
    """

    def __init__(self, passages: Sequence[Passage], figures: Sequence[Figure], say: Language):
        self._say = say
        self._places: dict[str, list[_Place]] = {}
        self._numbered: list[_Place] = []
        known: dict[tuple[str, int | None], _Place] = {}

        def file(key: str, place: _Place) -> None:
            place = known.setdefault((place.url or place.title, place.page), place)
            if key not in place.keys:
                place.keys.append(key)
                self._places.setdefault(key, []).append(place)

        for passage in passages:
            file(passage.key, self._place_of_passage(passage))
        by_id = {figure.id: figure for figure in figures}
        for figure in figures:
            for origin in origins_of(figure, by_id):
                file(figure.key, self._place_of_figure(origin))

    def restore(self, citations: Iterable[Citation]) -> None:
        for citation in citations:
            # A computed figure belongs to several filings, so one key cannot tell them apart.
            keys = set(citation.keys)
            candidates = self._places[citation.keys[0]]
            self._numbered.append(min(candidates, key=lambda place: len(keys ^ set(place.keys))))

    def numbered(self, text: str) -> tuple[str, tuple[Citation, ...]]:
        """`text` with numbers for its keys, and the numbers that it is the first to use."""
        known = len(self._numbered)

        def replace(found: re.Match[str]) -> str:
            places = self._cited(found[2])
            self._numbered += [place for place in places if not self._number_of(place)]
            numbers = "".join(f"[{n}]" for n in sorted(map(self._number_of, places)))
            # Straight before a bracket or colon, "[3]" would begin a link.
            gap = " " if text[found.end() : found.end() + 1] == "(" else ""
            return found[1] + numbers + gap if places else ""

        text = _KEYS.sub(replace, text)
        added = enumerate(self._numbered[known:], known + 1)
        return text, tuple(Citation(number=n, keys=tuple(place.keys)) for n, place in added)

    def named(self, text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            names = dict.fromkeys(map(self._name, self._cited(found[2])))
            return f" ({'; '.join(names)})" if names else ""

        return _KEYS.sub(replace, text)

    def listing(self) -> str:
        return "\n".join(
            f"{number}. {link(place.title, place.url)}{self._page(place)} · "
            + " · ".join(inert(detail) for detail in place.details if detail)
            for number, place in enumerate(self._numbered, 1)
        )

    def _cited(self, keys: str) -> list[_Place]:
        places = (place for key in keys_in(keys) for place in self._places.get(key, ()))
        return list({id(place): place for place in places}.values())

    def _number_of(self, place: _Place) -> int:
        return next((n for n, known in enumerate(self._numbered, 1) if known is place), 0)

    def _name(self, place: _Place) -> str:
        return inert(site_of(place.url) or shorten(place.title, 40)) + self._page(place)

    def _page(self, place: _Place) -> str:
        return "" if place.page is None else ", " + self._say("page", page=place.page)

    def _place_of_passage(self, passage: Passage) -> _Place:
        origin, site = self._say(passage.origin), site_of(passage.url)
        title = shorten(passage.title.strip() or site or origin, 140)
        details = (origin, "" if site == title else site, str(passage.published or ""))
        return _Place(title, passage.url, passage.page, details, [])

    def _place_of_figure(self, figure: Figure) -> _Place:
        origin = self._say(figure.origin)
        read = figure.filed or (figure.read_at.date() if figure.read_at else "")
        title = f"{figure.entity} {figure.form}".strip() if figure.url else ""
        details = (origin, site_of(figure.url) or figure.provider, str(read), figure.accession)
        return _Place(title or figure.entity or origin, figure.url, figure.page, details, [])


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
