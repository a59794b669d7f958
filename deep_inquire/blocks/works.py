"""Which of a run's documents are one work, and how a citation says where in it to look."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Protocol

from deep_inquire.facts.publications import completed, is_one_work, names_of
from deep_inquire.types.publications import Publication


class Located(Protocol):
    page: int | None
    section: str
    site: str
    work: str
    is_preprint: bool
    publication: Publication | None

    @property
    def copy(self) -> str: ...


def works_of(
    copies: Mapping[str, Publication], versions: Mapping[str, str]
) -> dict[str, tuple[str, Publication]]:
    """For each copy, the one that stands for its work, and all that they say of it."""
    works: dict[str, Publication] = {}
    main_of: dict[str, str] = {}
    named: defaultdict[str, list[str]] = defaultdict(list)
    for copy in sorted(copies, key=lambda one: (bool(copies[one].entry), copies[one].preprint)):
        own = copies[copy]
        alike = (main for name in names_of(own) for main in named[name])
        same = (m for m in alike if versions[m] == versions[copy] and is_one_work(works[m], own))
        main = main_of[copy] = next(same, copy)
        works[main] = completed(own, works[main]) if main in works else own
        for name in names_of(own):
            named[name].append(main)
    return {copy: (main, works[main]) for copy, main in main_of.items()}


def locator(places: Sequence[Located], say: Callable[..., str]) -> str:
    """Of places in one work: "pp. 4, 7; preprint, p. 3". Each copy has its own pages."""
    parts = []
    in_order = sorted(places, key=lambda place: (place.copy != place.work, place.copy))
    for _, run in groupby(in_order, lambda place: place.copy):
        first, *_ = own = list(run)
        where = where_in_copy(own, say)
        is_published = first.publication and first.publication.kind
        version = say("preprint") if first.is_preprint and is_published else ""
        name = first.site if where and first.copy != first.work else ""
        parts.append(", ".join(filter(None, (name, version, where))))
    is_retracted = any(place.publication and place.publication.retracted for place in places)
    found = "; ".join(filter(None, parts))
    return ", ".join(filter(None, (found, say("retracted") if is_retracted else "")))


def where_in_copy(places: Sequence[Located], say: Callable[..., str]) -> str:
    pages = sorted({place.page for place in places if place.page})
    sections = dict.fromkeys(place.section for place in places if place.section and not place.page)
    listed = ", ".join(map(str, pages))
    return "; ".join(
        [say("pages" if pages[1:] else "page", page=listed)] * bool(pages) + [*sections]
    )
