"""A run's evidence, arranged for look-up."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from deep_inquire.facts.companies.known import companies_in, known_names
from deep_inquire.facts.conflicts import supersedes
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.reading import section_terms
from deep_inquire.facts.values import agree, allowed_sizes
from deep_inquire.facts.vocabulary import METRICS, PROFITS, QUALIFIERS, Terms, terms_of
from deep_inquire.facts.worded import WordedFact, figure_facts, passage_facts, title_names
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.verify.gate.evidence.scales import with_scales
from deep_inquire.verify.gate.evidence.series import (
    has_each_period_once,
    is_left_untold,
    is_listed_alike,
    is_one_row,
    kindred,
    may_be_confused,
    own_line,
)
from deep_inquire.verify.gate.figures.timing import months_between

_SOURCES_GUESSED = 6
_COMPANY_HEADING = re.compile(
    r"(?m)^((?:[A-Z\d][\w&-]*,? ){1,5})(?i:inc\.|incorporated|corporation|company|plc)"
    r"(?i: and subsidiar[\w ]+)? *$"
)


class EvidenceIndex:
    def __init__(self, passages: Sequence[Passage], figures: Sequence[Figure]) -> None:
        self.passages = {passage.key: passage for passage in passages}
        self.figures = {figure.key: figure for figure in figures}
        self.figures_by_id = {figure.id: figure for figure in figures}
        self.facts: dict[str, list[WordedFact]] = {
            key: [] for key in (*self.figures, *self.passages)
        }
        for fact in figure_facts(figures):
            self.facts[fact.key].append(fact)
        self.figure_facts = [f for facts in self.facts.values() for f in facts if f.figure]
        self.terms: dict[str, Terms] = {f.key: f.said.label | f.context for f in self.figure_facts}
        self._source_terms: defaultdict[str, set[str]] = defaultdict(set)
        self._by_url: defaultdict[str, list[str]] = defaultdict(list)
        for key, passage in self.passages.items():
            self._by_url[passage.url].append(key)
            self.facts[key] += passage_facts(passage)
            described = f"{passage.title} , {passage.heading} , {passage.author} , {passage.url}"
            self.terms[key] = terms_of(passage.text) | terms_of(described)
            self._source_terms[passage.url] |= self.terms[key]
        for keys in self._by_url.values():
            stated = [*self.figure_facts, *(fact for key in keys for fact in self.facts[key])]
            self.facts |= with_scales({key: self.facts[key] for key in keys}, stated)
        self._arrange([fact for facts in self.facts.values() for fact in facts])
        self._frequency = Counter(term for terms in self.terms.values() for term in terms)
        sized = {
            (float(abs(quantity.value)), order): fact
            for order, fact in enumerate(f for facts in self.facts.values() for f in facts)
            for quantity in (*fact.readings, fact.said.quantity)
        }
        self._sizes = sorted(sized)
        self._by_size = [sized[size] for size in self._sizes]

    def _arrange(self, facts: Sequence[WordedFact]) -> None:
        self._entities = {fact.entity for fact in facts if fact.entity and fact.kind != "prose"}
        self._entities |= {
            terms_of(" , ".join((p.identity.company, *p.identity.aliases)))
            for p in self.passages.values()
        }
        self._segments = {fact.segment for fact in facts if fact.segment}
        named = {name for passage in self.passages.values() for name in passage.identity.segments}
        self._segments |= set(map(section_terms, named))
        self._order = {fact: number for number, fact in enumerate(facts)}
        self._by_word: defaultdict[str, list[WordedFact]] = defaultdict(list)
        self._lines: defaultdict[object, list[WordedFact]] = defaultdict(list)
        self._series: dict[WordedFact, list[WordedFact]] = {}
        self._kindred: dict[str, dict[WordedFact, list[WordedFact]]] = {}
        self._by_meaning: defaultdict[object, list[WordedFact]] = defaultdict(list)
        for fact in facts:
            self._lines[fact.line].append(fact)
            if meaning := self._meaning(fact):
                self._by_meaning[meaning].append(fact)
            for word in (fact.name | fact.printed_name | fact.initials) - {"total"} or fact.labels:
                self._by_word[word].append(fact)

    def _meaning(self, fact: WordedFact) -> object:
        """What makes a fact the same thing as one in another table or document."""
        read = fact.figure or fact.fact
        if not (read and fact.entity and fact.periods) or fact.said.is_change:
            return None
        basis = fact.labels & QUALIFIERS if fact.kind == "prose" else fact.name & QUALIFIERS
        # A range of guidance has no metric of its own.
        metric = read.metric or (fact.metrics if "@forecast" in basis else "")
        what = fact.entity, metric, self.segment_of(fact), basis, fact.readings[0].unit
        return what if metric else None

    def labelled(self, words: Terms, cited: Sequence[str]) -> list[WordedFact]:
        """The facts with one of `words` in their name, of the sources that a claim may mean.

        Those are the ones that it cites, or else the closest, and any of a company that it names.
        """
        given = cited or self.closest(words, _SOURCES_GUESSED)
        urls = {self.passages[key].url for key in given if key in self.passages}
        keys = {*given, *self.figures, *(key for url in urls for key in self._by_url[url])}
        words |= PROFITS if "@profit" in words else {"@profit"} if words & PROFITS else set()
        found = {
            fact
            for word in words
            for fact in self._by_word.get(word, ())
            if fact.key in keys or not fact.entity.isdisjoint(words)
        }
        return sorted(found, key=self._order.__getitem__)

    def series(self, fact: WordedFact) -> list[WordedFact]:
        """The same thing in every period that the evidence has, its own row's first."""
        if fact in self._series:
            return self._series[fact]
        if fact.key not in self._kindred:
            self._kindred[fact.key] = {} if fact.figure else kindred(self.facts[fact.key])
        found = own_line(fact, self._lines[fact.line])
        # Other tables use the same labels for parts of the line.
        elsewhere = (
            other
            for other in self._by_meaning.get(self._meaning(fact), [])
            if other.kind != "cell" or self.is_in_a_statement(other)
        )
        for other in (*elsewhere, *self._kindred[fact.key].get(fact, ())):
            if other not in found and not any(months_between(other, one) == 0 for one in found):
                found.append(other)
        return self._series.setdefault(fact, found)

    def is_surely_one_line(self, one: WordedFact, other: WordedFact) -> bool:
        """The same words in another place may bear a claim out, but are too little to refute it."""
        meaning = self._meaning(one)
        is_one_metric = meaning and meaning == self._meaning(other)
        is_joined = one.line == other.line or is_one_metric or is_one_row(one, other)
        # Whole numbers beside tenths are most likely a count beside a rate.
        steps = {fact.readings[0].precision for fact in (one, other) if fact.readings[0].value}
        is_alike = len(steps) < 2 or not is_one_row(one, other)
        return bool(is_joined) and is_alike and has_each_period_once(self.series(one))

    def has_a_twin(self, fact: WordedFact, claimed: Mention) -> bool:
        """Whether the claim may as well mean a cell that differs only as "For" from "Against"."""
        if fact.kind == "prose":
            return any(
                is_listed_alike(fact, other, claimed.label) for other in self.facts[fact.key]
            )
        others = self.facts[fact.key] if fact.kind == "cell" else ()
        return any(
            may_be_confused(fact, other, claimed.wording)
            or is_left_untold(fact, other, claimed.words)
            for other in others
        )

    def superseding(self, fact: WordedFact) -> WordedFact | None:
        """What a later document of the same company gives for the same thing and period."""
        passage = self.passages.get(fact.key)
        if not (passage and passage.identity.end):
            return None
        later = [
            other
            for other in self._by_meaning.get(self._meaning(fact), [])
            if other.key in self.passages
            and supersedes(self.passages[other.key], passage)
            and months_between(fact, other) == 0
        ]
        return None if any(agree(fact, other, 0) for other in later) else next(iter(later), None)

    def segment_of(self, fact: WordedFact) -> Terms:
        """Its own, or else the segment that its whole section is about."""
        passage = self.passages.get(fact.key)
        if fact.segment or not passage or (passage.table and passage.table.statement):
            return fact.segment
        return self.segment_over(fact) if fact.metrics else frozenset()

    def segment_over(self, fact: WordedFact) -> Terms:
        """The segment in whose section it stands."""
        sections = (section for section in self.sections_of(fact) if section in self._segments)
        return next(sections, frozenset())

    def sections_of(self, fact: WordedFact) -> list[Terms]:
        """The words of each heading over it, the nearest first."""
        headings = self.passages[fact.key].headings if fact.key in self.passages else [""]
        return [section_terms(one) for one in reversed(headings)]

    def segments_in(self, words: Terms) -> Terms:
        return frozenset().union(*(segment for segment in self._segments if segment <= words))

    def source_of(self, fact: WordedFact) -> str:
        return self.passages[fact.key].url if fact.key in self.passages else fact.key

    def is_in_a_statement(self, fact: WordedFact) -> bool:
        """Whether it is structured data, or a line of the company's own three statements."""
        passage = self.passages.get(fact.key)
        return not passage or bool(passage.table and passage.table.statement)

    def revenues_beside(self, fact: WordedFact) -> list[WordedFact]:
        segment = self.segment_of(fact)
        same_row = [
            other
            for other in self.facts[fact.key]
            if other.kind == "cell" and other.core == fact.core and not fact.core & METRICS
            if "@revenue" in other.labels - fact.labels
        ]
        return same_row or [
            other
            for other in self._by_word.get("@revenue", ())
            if other.name - segment - {"total"} == {"@revenue"}
            and self.segment_of(other) == segment
            and not (other.said.is_change or other.readings[0].unit)
            and (other.key == fact.key or (other.entity and other.entity == fact.entity))
        ]

    def totals_of(self, fact: WordedFact) -> list[WordedFact]:
        """The next total below it in its column."""
        below = (
            other
            for other in self.facts[fact.key]
            if other.fact and fact.fact and other.kind == fact.kind == "cell"
            if other.fact.column == fact.fact.column and self._order[other] > self._order[fact]
        )
        return [other for other in below if "total" in other.core or not other.core][:1]

    def columns(self, key: str) -> list[list[WordedFact]]:
        """The runs of cells that stand one under the other in one group, without their totals."""
        runs: defaultdict[object, list[WordedFact]] = defaultdict(list)
        for fact in self.facts.get(key, ()):
            if fact.kind == "cell" and fact.fact and fact.core and "total" not in fact.core:
                runs[fact.table, fact.context, fact.fact.column, fact.periods].append(fact)
        return list(runs.values())

    def near(self, claimed: Mention) -> list[WordedFact]:
        """The facts, from all the evidence, that are about as large as the claimed figure."""
        low, high = allowed_sizes(claimed)
        start = bisect_left(self._sizes, (float(low), -1))
        end = bisect_right(self._sizes, (float(high), len(self._sizes)))
        return list(dict.fromkeys(self._by_size[start:end]))

    def neighbours(self, fact: WordedFact) -> list[WordedFact]:
        return self.figure_facts if fact.figure else self.facts[fact.key]

    def with_aliases(self, names: Terms) -> Terms:
        return names.union(
            *(entity for entity in (*self._entities, *known_names()) if entity & names)
        )

    def entities_in(self, words: Terms) -> Terms:
        """Those of `words` that name an entity which has figures."""
        return frozenset().union(*(entity & words for entity in self._entities))

    def is_about_another(self, key: str, owners: Terms) -> bool:
        """Whether a passage's source never names `owners`, and does name somebody else."""
        passage = self.passages.get(key)
        if passage is None or self.with_aliases(owners) & self._source_terms[passage.url]:
            return False
        return not self.is_anonymous(key)

    def sole_company(self, key: str) -> Terms:
        """The one company that heads a passage, or else is well known and spoken of in it."""
        text = self.text(key)
        headings = {terms_of(name) for name in _COMPANY_HEADING.findall(text)}
        if len(headings) == 1:
            return headings.pop()
        named = companies_in(text)
        return terms_of(min(named)) if len(named) == 1 else frozenset()

    def is_anonymous(self, key: str) -> bool:
        """Whether a passage gives no sign of whom it is about."""
        passage = self.passages.get(key)
        if passage is None or title_names(passage) or any(f.entity for f in self.facts[key]):
            return False
        is_named = companies_in(passage.text) or _COMPANY_HEADING.search(passage.text)
        return not (self.entities_in(self.terms[key]) or is_named)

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
