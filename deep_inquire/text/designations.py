"""Numbers that name something and measure nothing: Section 8.1, RFC 2616, v1.5, a DOI."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

PART = (
    r"(?:(?:sub-?)?(?:section|clause|paragraph)|article|chapter|annex|appendix|exhibit|schedule"
    r"|theorem|lemma|equation|version|revision|edition)"
)
_SERIES = (
    r"(?:RFC|ISO|IEC|IEEE|ANSI|DIN|PEP|JEP|JSR|CWE|FIPS|[AL]?GPL|GFDL|MPL|EPL|ASC|ASU|IFRS|IAS"
    r"|SFAS|PMID|ISSN|arXiv|U\.S\.C\.|C\.F\.R\.)"
)
_NUMBER = r"\d+(?:\.\d+)*(?!\d|,\d{3}|\.\d)"
_LABEL = rf"{_NUMBER}(?:[a-zA-Z]\b)?(?:\(\w{{1,4}}\))*"
_JOINT = r"(?:,?\s(?:and/or|and|or|through|to)\s|,\s|\ ?[-–]\ ?)"
_DOTTED = rf"(?=\d+\.\d){_LABEL}"
_NAMED = re.compile(
    rf"""(?<![A-Za-z\d])(?:  # only for speed
        (?P<many>(?i:\b{PART}s)\s|§§\ ?)(?P<list>{_LABEL}(?:{_JOINT}{_LABEL})*)
      | (?P<one>(?i:\b{PART})\s|[§¶]\ ?|\b{_SERIES}[\s:]|\b[vV](?=\d)|\bv\.\ (?=\d+\.\d))
        (?P<label>{_DOTTED}(?:{_JOINT}{_DOTTED})*|{_LABEL})
      | (?P<opening>(?m:^[\ \t>#*]*))(?P<heading>\d\d?(?:\.\d\d?)+)(?=\.(?:\s|$)|\ +[A-Z][a-z])
      | \b(?P<doi>10\.\d{{4,9}}/[^\s,;"”]*\w)
      | \b(?P<code>[A-Za-z]+(?:\+\+|-\d+-|\d+[-.])\d+(?:[-.]\d+)*)(?!\d|,\d{{3}})
      | \b(?P<series>\d+(?:\.\d+)?\.x)\b)""",
    re.VERBOSE,
)
_COUNTS = re.compile(r"(?i)\b(?:the|this|that|each|every|an?|per) $")  # "gave the article 5 stars"
_SIGNS = {"§": "section", "§§": "section", "¶": "paragraph", "v": "version", "v.": "version"}
_HAS_A_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Designation:
    name: str  # "Section", "RFC", "Python"; none for an identifier
    number: str  # "8.1", "5.2(a)", "x86-64"
    span: tuple[int, int]  # of the number

    @property
    def kind(self) -> str:
        return self.name.lower()

    def __str__(self) -> str:
        return f"{self.name} {self.number}".strip()


def marked_designations(text: str) -> list[Designation]:
    """Those that their form gives away. A number with a unit is a figure wherever it stands."""
    return list(_designations(text)) if _HAS_A_DIGIT.search(text) else []


def _designations(text: str) -> Iterator[Designation]:
    for found in _NAMED.finditer(text):
        group = found.lastgroup or ""
        if group not in ("list", "label"):
            yield Designation("section" * (group == "heading"), found[group], found.span(group))
            continue
        word = (found["many"] or found["one"]).strip().removesuffix(":")
        lead = text[max(0, found.start() - 6) : found.start()]
        if word.islower() and found[group].isdigit() and _COUNTS.search(lead):
            continue
        name = _SIGNS.get(word.lower(), word.removesuffix("s") if found["many"] else word)
        for label in re.compile(_LABEL).finditer(text, *found.span(group)):
            yield Designation(name, label[0], label.span())
