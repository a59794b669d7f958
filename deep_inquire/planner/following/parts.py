"""Where a question names whom it asks about, what, and when."""

import re
import tomllib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from deep_inquire.facts.companies.directory import Directory
from deep_inquire.facts.companies.mentions import find_mentions
from deep_inquire.facts.request.signs import metrics_in
from deep_inquire.facts.request.subjects import companies_in
from deep_inquire.facts.request.tokens import Token, listed, tokenize

Place = tuple[int, int]

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


def any_of(*lists: str) -> str:
    """A pattern for the words of these lists."""
    entries = (_WORDS[name] for name in lists)
    words = [word for one in entries for word in (one.split() if isinstance(one, str) else one)]
    return rf"(?<![\w'])(?:{'|'.join(sorted(words, key=len, reverse=True))})(?![\w'])"


YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?i:(?<=FY))\d\d(?!\d)")
_BEFORE_A_TIME = re.compile(rf"(?i)(?:{any_of('before_a_time')} )*$")
_AMONG_TIMES = re.compile(rf"(?i)(?:\W|{any_of('before_a_time')}|and|to|through|vs|versus)*")
_AMONG_NAMES = re.compile(r"(?i)(?:\W|\b(?:s|and|or|with|to|vs|versus|against)\b)*")


class Parts:
    def __init__(self, text: str) -> None:
        self.text = text
        self.names = find_mentions(text, Directory())  # of anything
        self.companies = companies_in(text, Directory(), guess=False)
        self.metrics = metrics_in(text, self.companies)
        self.tokens = tokenize(text, self.companies, self.metrics)

    def of_kind(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def at(self, place: Place | None) -> str:
        return self.text[slice(*place)] if place else ""

    @property
    def names_a_line(self) -> bool:
        return bool(self.metrics) or any(token.is_("margin") for token in self.tokens)

    @property
    def wants_words(self) -> bool:
        return any(token.value.lower() in listed("wants_words") for token in self.tokens)

    @property
    def owners(self) -> list[str]:
        """Its companies, or else its names, as they were typed."""
        return list(dict.fromkeys(self.at(place) for place in self.places_of_owners))

    @property
    def years(self) -> list[str]:
        times = (year for token in self.of_kind("time") for year in YEAR.findall(token.value))
        return [f"20{year}"[-4:] for year in times]

    @property
    def who(self) -> Place | None:
        """None unless they all stand together."""
        return self._together(self.places_of_owners, _AMONG_NAMES)

    @property
    def when(self) -> Place | None:
        """With the words that lead up to it. None unless its times all stand together."""
        times = [(token.start, token.end) for token in self.of_kind("time")]
        if not (place := self._together(times, _AMONG_TIMES)):
            return None
        lead = _BEFORE_A_TIME.search(self.text, max(0, place[0] - 60), place[0])
        return lead.start() if lead else place[0], place[1]

    @property
    def places_of_owners(self) -> list[Place]:
        named = self.companies or [name for name in self.names if name.text[0].isupper()]
        return [(mention.start, mention.end) for mention in named]

    def _together(self, places: Sequence[Place], between: re.Pattern[str]) -> Place | None:
        gaps = (self.text[a[1] : b[0]] for a, b in pairwise(places))
        is_one = places and all(map(between.fullmatch, gaps))
        return (places[0][0], places[-1][1]) if is_one else None
