"""Whether the sections, versions and identifiers that a claim names are those of its evidence."""

import re
from collections.abc import Sequence

from deep_inquire.facts.prose.versions import designations_in
from deep_inquire.text.designations import Designation
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.evidence.index import EvidenceIndex


def is_nowhere(named: Designation, cited: Sequence[str], index: EvidenceIndex) -> bool:
    """Whether the cited sources never print its number, and no other has its name with it."""
    urls = {index.passages[key].url for key in cited if key in index.passages}
    # A clause's letter stands apart from its number, and 3.11 takes in 3.11.4.
    number = _pattern(re.sub(r"\(.*", "", named.number), r"(?!\d)")
    for key in index.facts:
        passage = index.passages.get(key)
        text = f"{_about(passage)} {passage.url} {passage.text}" if passage else index.text(key)
        is_its_source = key in cited or (passage and passage.url in urls)
        if number.search(text) and (is_its_source or _says(named, text)):
            return False
    return True


def is_borne_out(named: Designation, support: Sequence[str], passages: Sequence[Passage]) -> bool:
    """Whether the words that a claim rests on name it, or name no other and stand under it."""
    rivals = {one.number for text in support for one in _of_its_kind(named, text)}
    number = _pattern(named.number)
    if rivals:
        return all(number.fullmatch(rival) for rival in rivals)
    return bool(passages) and all(_stands_under(named, passage) for passage in passages)


def _stands_under(named: Designation, passage: Passage) -> bool:
    number = _pattern(named.number)
    if any(not number.fullmatch(one.number) for one in _of_its_kind(named, passage.text)):
        return False
    if named.kind == "section":
        return any(number.match(title) for title in passage.headings) or any(
            number.fullmatch(one.number) for one in _of_its_kind(named, passage.heading)
        )
    is_its_name = named.kind in ("version", *re.findall(r"\w+", passage.title.lower()))
    about = _about(passage)
    return bool(is_its_name and number.fullmatch(passage.identity.version)) or any(
        number.fullmatch(one.number) for one in _of_its_kind(named, f"In {about} .")
    )


def _of_its_kind(named: Designation, text: str) -> list[Designation]:
    def family(one: Designation) -> str:
        return one.kind or re.split(r"\d", one.number.lower())[0]

    return [one for one in designations_in(text) if family(one) == family(named)]


def _says(named: Designation, text: str) -> bool:
    return named.kind in ("", "version", "section") or named.kind in text.lower()


def _about(passage: Passage) -> str:
    return f"{passage.title} ; in {passage.heading} ; version {passage.identity.version}"


def _pattern(number: str, end: str = r"(?:\.0)*(?!\.?\d)") -> re.Pattern[str]:
    """ "3" is "3.0" as well, but no part of "13" or of "2.3"."""
    whole = re.escape(re.sub(r"(?:\.0)+$", "", number))
    return re.compile(rf"(?<!\d)(?<!\d\.){whole}{end}", re.IGNORECASE)
