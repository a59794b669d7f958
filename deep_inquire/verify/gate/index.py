"""A run's evidence, arranged for look-up."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import allowed_sizes
from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.facts.worded import WordedFact, figure_facts, passage_facts, title_names
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure


class EvidenceIndex:
    def __init__(self, passages: Sequence[Passage], figures: Sequence[Figure]) -> None:
        self.passages = {passage.key: passage for passage in passages}
        self.figures = {figure.key: figure for figure in figures}
        self.facts: dict[str, list[WordedFact]] = {
            key: [] for key in (*self.figures, *self.passages)
        }
        for fact in figure_facts(figures):
            self.facts[fact.key].append(fact)
        self.figure_facts = [f for facts in self.facts.values() for f in facts if f.figure]
        self.terms: dict[str, Terms] = {f.key: f.said.label | f.context for f in self.figure_facts}
        self._source_terms: defaultdict[str, set[str]] = defaultdict(set)
        for key, passage in self.passages.items():
            self.facts[key] += passage_facts(passage)
            described = f"{passage.title} , {passage.heading} , {passage.author} , {passage.url}"
            self.terms[key] = terms_of(passage.text) | terms_of(described)
            self._source_terms[passage.url] |= self.terms[key]
        self._entities = {fact.said.owners for fact in self.figure_facts}
        self._frequency = Counter(term for terms in self.terms.values() for term in terms)
        sized = {
            (float(abs(quantity.value)), order): fact
            for order, fact in enumerate(f for facts in self.facts.values() for f in facts)
            for quantity in (*fact.readings, fact.said.quantity)
        }
        self._sizes = sorted(sized)
        self._by_size = [sized[size] for size in self._sizes]

    def near(self, claimed: Mention) -> list[WordedFact]:
        """The facts, from all the evidence, that are about as large as the claimed figure."""
        low, high = allowed_sizes(claimed)
        start = bisect_left(self._sizes, (float(low), -1))
        end = bisect_right(self._sizes, (float(high), len(self._sizes)))
        return list(dict.fromkeys(self._by_size[start:end]))

    def neighbours(self, fact: WordedFact) -> list[WordedFact]:
        return self.figure_facts if fact.figure else self.facts[fact.key]

    def with_aliases(self, names: Terms) -> Terms:
        return names.union(*(entity for entity in self._entities if entity & names))

    def entities_in(self, words: Terms) -> Terms:
        """Those of `words` that name an entity which has figures."""
        return frozenset().union(*(entity & words for entity in self._entities))

    def is_about_another(self, key: str, owners: Terms) -> bool:
        """Whether a passage's source never names `owners`, and does name somebody else."""
        passage = self.passages.get(key)
        if passage is None or self.with_aliases(owners) & self._source_terms[passage.url]:
            return False
        return bool(title_names(passage) or self.entities_in(self.terms[key]))

    def closest(self, words: Terms, count: int) -> list[str]:
        """The keys of the evidence that shares the most, and the rarest, of `words`."""
        weights = {w: log(1 + len(self.terms) / n) for w in words if (n := self._frequency[w])}
        scores = {key: sum(weights[w] for w in words & terms) for key, terms in self.terms.items()}
        return [key for key in sorted(scores, key=lambda k: -scores[k])[:count] if scores[key]]

    def text(self, key: str) -> str:
        if passage := self.passages.get(key):
            about = ", ".join(filter(None, [passage.title, passage.heading]))
            return f"({about}) {passage.text}" if about else passage.text
        return "; ".join(dict.fromkeys(fact.words for fact in self.facts[key]))
