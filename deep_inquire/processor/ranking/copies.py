"""Telling a syndicated copy from another report of the same facts."""

import re
from dataclasses import dataclass

from deep_inquire.text.caches import while_busy

_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n]")
_NOT_WORDS = re.compile(r"\W+")
_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?")
_SHORTEST_SENTENCE = 30
_SHORTEST_TEXT = 80
_SHARED = 0.75


@dataclass(frozen=True)
class Fingerprint:
    sentences: frozenset[int]  # hashes
    numbers: frozenset[str]

    @staticmethod
    @while_busy(128)  # a page is ranked before and after reading, in each branch
    def of(text: str) -> "Fingerprint":
        long = [part for part in _SENTENCE_END.split(text) if len(part) >= _SHORTEST_SENTENCE]
        if sum(map(len, long)) < _SHORTEST_TEXT:
            long = []
        sentences = frozenset(hash(_NOT_WORDS.sub("", part.casefold())) for part in long)
        return Fingerprint(sentences, frozenset(_NUMBER.findall(text)))

    def is_copy_of(self, other: "Fingerprint") -> bool:
        """Texts that each have a figure of their own are kept apart: they may be in conflict."""
        larger = max(len(self.sentences), len(other.sentences))
        same_words = len(self.sentences & other.sentences) >= _SHARED * larger > 0
        return same_words and (self.numbers <= other.numbers or other.numbers <= self.numbers)
