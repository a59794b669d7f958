"""What ranking needs from a body of passages, whether in memory or on disk.

Ranking is our own because the index grows a file at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from deep_inquire.facts.passages import blocks_of
from deep_inquire.facts.tables.statements import SURE, statement_of
from deep_inquire.text.caches import while_busy
from deep_inquire.text.words import terms, terms_once
from deep_inquire.types.documents import Identity, Table
from deep_inquire.types.evidence import Passage

Place = tuple[int, int]
"""A source's position in the corpus, and a passage's position in the source."""

Postings = dict[str, list[tuple[int, float]]]
"""For each term of one source: the passages that hold it, and how strongly."""

# BM25's constants. Passages are cut to like sizes, so their usual length can be one too.
_SATURATION, _LENGTH_EFFECT, _USUAL_LENGTH = 1.2, 0.6, 80


@dataclass(frozen=True)
class Volume:
    """One page or file."""

    title: str
    size: int  # in passages
    file_name: str = ""
    quality: float = 1.0
    identity: Identity = Identity()


class Corpus(Protocol):
    volumes: Sequence[Volume]

    def postings(self, term: str) -> dict[Place, float]: ...

    def passage(self, place: Place) -> Passage: ...


def term_for(statement: str) -> str:
    """The index term of a statement's passages. No word of a text can be the same."""
    return f"§{statement}"


def index_passages(passages: Iterable[Passage]) -> Postings:
    postings: Postings = defaultdict(list)
    for number, passage in enumerate(passages):
        for term, strength in _strengths(passage.text, passage.heading).items():
            postings[term].append((number, strength))
        for table in (block for block in blocks_of(passage) if isinstance(block, Table)):
            statement, sureness = statement_of(table, passage.headings)
            if table.statement and sureness < SURE:  # a further part, with no title of its own
                statement, sureness = table.statement, SURE
            if statement:
                postings[term_for(statement)].append((number, sureness))
    return postings


@while_busy(2000)  # the branches of a run ask about the same pages
def _strengths(text: str, heading: str) -> dict[str, float]:
    counts = Counter(terms(text))
    length = sum([count for word, count in counts.items() if not word[0].isdigit()])
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / _USUAL_LENGTH)
    counts.update(terms_once(heading))
    return {term: count * (_SATURATION + 1) / (count + damping) for term, count in counts.items()}


class MemoryCorpus:
    def __init__(self, sources: Sequence[tuple[Volume, Sequence[Passage]]]) -> None:
        self.volumes: Sequence[Volume] = [volume for volume, _ in sources]
        self._passages = [passages for _, passages in sources]
        self._postings = [index_passages(passages) for passages in self._passages]

    def postings(self, term: str) -> dict[Place, float]:
        return {
            (source, number): strength
            for source, postings in enumerate(self._postings)
            for number, strength in postings.get(term, ())
        }

    def passage(self, place: Place) -> Passage:
        return self._passages[place[0]][place[1]]
