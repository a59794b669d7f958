"""A scholarly work's bibliographic record."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

# CSL's names. Empty for a preprint, and where it is not known.
PublicationKind = Literal[
    "", "article-journal", "paper-conference", "book", "chapter", "thesis", "report"
]


@dataclass(frozen=True)
class Author:
    family: str  # or the whole name of a body
    given: str = ""
    generation: str = ""  # "Jr."

    @property
    def initials(self) -> str:
        """ "Jean-Paul R" is "J.-P. R."."""
        words = self.given.replace(".-", "-").replace(".", " ").split()
        names = (name for word in words for name in (word if is_initials(word) else [word]))
        return " ".join("-".join(f"{p[0]}." for p in name.split("-") if p) for name in names)

    def inverted(self, *, short: bool = False) -> str:
        given = self.initials if short else self.given
        return ", ".join(filter(None, (self.family, given, self.generation)))

    def in_order(self, *, short: bool = False) -> str:
        given = self.initials if short else self.given
        return " ".join(filter(None, (given, self.family, self.generation)))


@dataclass(frozen=True, kw_only=True)
class Publication:
    """What a paper, a bibliography's entry or a catalogue states. What none states is empty."""

    title: str = ""
    authors: tuple[Author, ...] = ()
    more_authors: bool = False  # the list ends in "and others"
    year: int | None = None
    kind: PublicationKind = ""
    venue: str = ""  # the journal, proceedings or book that it is in
    volume: str = ""
    issue: str = ""
    pages: str = ""  # its own, in the venue: "12–34"
    publisher: str = ""
    doi: str = ""  # in lower case, with no resolver
    arxiv: str = ""  # with no version
    preprint: bool = False  # the text that was read is one, even if the work is published
    entry: str = ""  # its heading in a bibliography, if that entry is the text that was read
    retracted: bool = False  # False also where nobody was asked

    @property
    def address(self) -> str:
        """One that lasts, if it has an identifier."""
        if self.doi:
            return f"https://doi.org/{quote(self.doi, safe='/():;')}"
        return self.arxiv and f"https://arxiv.org/abs/{self.arxiv}"

    @property
    def byline(self) -> str:
        return "; ".join(author.in_order() for author in self.authors)


def is_initials(word: str) -> bool:
    return word.isupper() and ("." in word or len(word) <= 2)
