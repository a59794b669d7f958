"""Which facts are the line that some words name: a segment of a metric, or any printed line.

Every word asked for must describe the fact, and every word that narrows the fact must be asked for.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from deep_inquire.facts.metrics import Metric, catalogue, metric_printed_as
from deep_inquire.facts.tables.labels import is_whole
from deep_inquire.facts.tables.layout import TOTAL, bare, compares
from deep_inquire.facts.tags import words_of_tag
from deep_inquire.facts.vocabulary import METRICS, PROFITS, Terms, terms_of
from deep_inquire.finance.answers.library import Held
from deep_inquire.text.caches import while_busy
from deep_inquire.types.requests import Breakdown

_IDLE = terms_of("total segment segments net gaap amount business division region expense")
# The vocabulary takes these for one qualifier, but each names a different measure.
_BASES = re.compile(r"(?i)organic|constant.currency|pro.?forma|underlying")
_UNADJUSTED = re.compile(r"(?i)\b(?:gaap|ifrs|reported)\b")
_A_RATE = re.compile(r"(?i)margin|percent|%|\brat(?:e|io)\b")
_UNITED_STATES = re.compile(r"(?i)\bU\.S\b\.?|\bUnited States\b|\bUs\b")
_GROUPING = terms_of("by reportable operating product products category geography geographic type")
_STEPS = terms_of("plus less add deduct adjustments")
AXES: dict[Breakdown, tuple[str, ...]] = {
    "segment": ("StatementBusinessSegmentsAxis", "SubsegmentsAxis"),
    "product": ("ProductOrServiceAxis",),
    "region": ("StatementGeographicalAxis",),
}

Rank = tuple[int, ...]


@while_busy(50_000)
def words_in(text: str) -> Terms:
    bases = {re.sub(r"\W", "", base.lower()) for base in _BASES.findall(text)}
    return terms_of(_UNITED_STATES.sub("US", text)) - _IDLE | bases


def concept_of(metric: Metric) -> Terms:
    return frozenset([f"@{metric.family or metric.name}"])


class Names:
    def __init__(self, facts: Sequence[Held], company: Sequence[str]) -> None:
        self._facts = facts
        self._company = words_in(" , ".join(company))  # "Google Cloud" is Google's "Cloud"

        self.namesake = cache(self._namesake)

    def matches(self, metric: Metric | None, words: str, wording: str) -> list[tuple[Rank, Held]]:
        """Each with its rank, which is lowest for the best."""
        found = self._matches(metric, words, wording)
        if not self.namesake(words):
            return found
        # Every line of a formula must be of the same one of the two.
        wants_segment = "segment" in words.lower()
        return [(rank, held) for rank, held in found if _is_segment(held) == wants_segment]

    def _namesake(self, words: str) -> bool:
        """Whether they name both a line of the income statement and a segment of another size."""
        if words_in(words) <= terms_of("operating reportable"):
            return False  # every segment's tag says so
        sizes: defaultdict[object, set[object]] = defaultdict(set)
        found = [held for _, held in self._matches(catalogue()["revenue"], words, "")]
        for held in filter(_is_segment, found):
            sizes[held.passage.url, held.period].add(held.fact.value)
        return any(
            held.fact.value not in sizes.get((held.passage.url, held.period), {held.fact.value})
            for held in found
            if held.statement and not _is_segment(held)
        )

    def _matches(self, metric: Metric | None, words: str, wording: str) -> list[tuple[Rank, Held]]:
        own = words_in(words) - self._company or words_in(words)
        asked = own | (concept_of(metric) if metric else frozenset())
        exact = {_letters(wording), _letters(words)} - {""}
        wants_segment, noun = "segment" in words.lower(), _letters(wording.rpartition(" ")[2])
        may_be_a_rate = bool(metric or not own & PROFITS or _A_RATE.search(wording))
        # Stems alone would take "investing" for "Investments".
        spelled = words.lower() if not metric and re.fullmatch(r"(?i)\w+ing", words) else ""
        found = []
        for held in self._facts if own else ():
            fact = held.fact
            if own.isdisjoint(
                _described(fact.path, fact.heading, fact.segment, fact.entity)
                | _described(titles_of(held))
            ):
                continue
            printed = " ".join((*fact.path, fact.heading)).lower()
            if spelled and spelled not in f"{printed} {fact.segment.lower()}":
                continue
            if fact.basis == "forecast" or (
                fact.basis == "adjusted" and not _is_adjusted(asked, fact.label, fact.heading)
            ):
                continue
            # With no segment named, "segment net income" is a line that is printed so.
            if wants_segment and own <= METRICS and not (_is_segment(held) or "segment" in printed):
                continue
            if metric and (fact.unit == "%") != (metric.unit == "%"):
                continue
            # The vocabulary has one term for a profit and its margin.
            if fact.unit == "%" and "margin" in fact.label.lower() and not may_be_a_rate:
                continue
            tier = (
                self._by_tags(held, asked, metric)
                if fact.axes
                else _by_labels(held, asked, metric, self._company)
            )
            if tier is not None:
                is_exact = not exact.isdisjoint(
                    (_letters(bare(fact.label)), _letters(fact.segment))
                )
                rank = (
                    wants_segment and not _is_segment(held),
                    not is_exact,
                    not held.statement,
                    tier,
                    fact.unit == "%",
                    # "Total revenues" has fees in it that "Net sales" has not.
                    not (metric and noun in _letters(fact.label)),
                    not TOTAL.match(fact.label),
                )
                found.append((tuple(map(int, rank)), held))
        return found

    def _by_tags(self, held: Held, asked: Terms, metric: Metric | None) -> int | None:
        fact = held.fact
        if metric and fact.metric == metric.name:
            line = concept_of(metric)
        else:  # by the name of its row, in a part of the company that is asked for too
            line = words_in(bare(fact.label)) if fact.row is not None else frozenset()
            if not line or not line <= asked or (metric and fact.metric):
                return None
        idle = self._company - asked
        members = {
            axis: words_in(words_of_tag(axis.partition("=")[2])) - line - idle for axis in fact.axes
        }
        named = [axis for axis, words in members.items() if words and words <= asked]
        covered = line.union(*(members[axis] for axis in named))
        printed = (
            {words_in(bare(text)) - line - idle for text in (*fact.path[-2:], fact.heading)}
            if fact.row is not None
            else set()
        )
        # The page may call a member something else, as "United States" for "US".
        others = [words for words in printed if words and words <= asked and not words <= covered]
        if covered.union(*others) != asked:
            return None
        unnamed = [axis for axis in fact.axes if axis not in named]
        if len(others) >= len(unnamed):
            return int(bool(others))
        implied = named and all(self._is_implied(axis, named[0], fact.tag) for axis in unnamed)
        return 2 if implied and not others else None

    def _is_implied(self, axis: str, named: str, tag: str) -> bool:
        """A product that is sold by one segment alone need not be asked for with that segment."""
        kind = axis.partition("=")[0]
        is_parent = kind == AXES["segment"][0] and not named.startswith(AXES["region"])
        return is_parent and self._beside[tag, named, kind] == {axis}

    @cached_property
    def _beside(self) -> dict[tuple[str, str, str], set[str]]:
        found = defaultdict(set)
        for fact in (held.fact for held in self._facts if len(held.fact.axes) > 1):
            for one in fact.axes:
                for other in fact.axes:
                    found[fact.tag, one, other.partition("=")[0]].add(other)
        return found


@while_busy(50_000)
def _described(path: tuple[str, ...], *texts: str) -> Terms:
    return words_in(" , ".join((*path, *texts)))


def _is_segment(held: Held) -> bool:
    return any(axis.startswith(AXES["segment"]) for axis in held.fact.axes)


def titles_of(held: Held) -> tuple[str, ...]:
    """The heading of its section, and the last lines of its table's caption."""
    table = held.passage.table
    return held.passage.own_heading, *(table.caption[-2:] if table else ())


def part_name(held: Held) -> str:
    """A segment as the page prints it, where the page and the tag can be told to agree."""
    fact = held.fact
    if not fact.axes or fact.row is None:
        label = TOTAL.sub("", fact.label).strip()
        return label if fact.segment and label.endswith(fact.segment) else fact.segment
    printed = [text for text in map(bare, (*reversed(fact.path), fact.heading)) if text]
    members = [words_of_tag(axis.partition("=")[2]) for axis in fact.axes]
    if len(members) == 1 and len(members[0]) < 3 and printed and not words_in(printed[0]) & METRICS:
        return fact.label if fact.label.startswith(printed[0]) else printed[0]  # a country's code
    return ", ".join(
        next((text for text in printed if _letters(text) == _letters(member)), member)
        for member in members
    )


def _by_labels(held: Held, asked: Terms, metric: Metric | None, company: Terms) -> int | None:
    fact = held.fact
    if fact.row is None:  # a sentence is a line only where its reader made sure of the metric
        is_it = metric and fact.metric == metric.name
        own = words_in(fact.segment) | words_in(fact.label) & {"@adjusted"}
        return (
            3
            if metric and is_it and asked - words_in(fact.entity) == own | concept_of(metric)
            else None
        )
    # A reconciliation headed "Non-GAAP" opens with the GAAP figure.
    if "@adjusted" in asked - words_in(fact.label) and _UNADJUSTED.search(fact.label):
        return None
    # EPS is the diluted one, whether or not the asker says so.
    is_metric = metric and fact.metric == metric.name
    implied = words_in(" , ".join(metric.label.split())) - asked if metric and is_metric else set()
    row = words_in(bare(fact.label)) - implied
    column = frozenset() if is_whole(bare(fact.heading)) else words_in(bare(fact.heading))
    needed = (row | column) - (company - asked)
    if not needed <= asked or (compares(fact.heading) and not asked & terms_of("change growth")):
        return None
    groups = [words_in(bare(label)) - implied for label in fact.path[:-1]]
    known = words_in(bare(fact.heading)) | words_in(fact.segment) | words_in(fact.entity)
    known |= concept_of(metric) if metric and is_metric else frozenset()
    known |= {"@adjusted"} if fact.basis == "adjusted" else set()
    # Outside the statements, "Restructuring" under "Deferred tax assets" is not the charge.
    is_note = held.passage.identity.form and not (held.statement or fact.tag)
    is_loose = groups and is_note and groups[-1] - asked - _GROUPING
    if is_loose and metric and metric_printed_as(bare(fact.path[-2])) is metric:
        is_loose = False
    if "@adjusted" in row and groups and groups[-1] <= _STEPS:  # a reconciliation's last row
        is_loose = False
    if is_loose or words_in(fact.segment) - asked - company:
        return None
    if asked <= needed.union(known, *groups) and needed | known & asked:
        return 0 if fact.tag else 1
    if held.statement and not needed:  # "Statements of Operations" names none of its rows
        return None
    title = [
        words for text in titles_of(held) if (words := words_in(bare(text))) and words <= asked
    ]
    return 2 if title and asked <= needed.union(known, *groups, *title) else None


def _is_adjusted(asked: Terms, *labels: str) -> bool:
    return "@adjusted" in asked or any(
        asked & terms_of("core comparable") & words_in(text) for text in labels
    )


@while_busy(20_000)
def _letters(text: str) -> str:
    return re.sub(r"and\b|\btotal\b|s\b|[\W_]", "", text.lower())


def listed_parts(facts: Sequence[Held], metric: Metric) -> Iterator[Held]:
    """For a metric that is a list, such as each large customer's share of revenue."""
    axis, benchmark = metric.listed_by
    for held in facts:
        fact = held.fact
        kinds = {one.partition("=")[0] for one in fact.axes} - {axis, *AXES["segment"]}
        is_listed = any(one.startswith(axis) for one in fact.axes) and fact.metric == metric.name
        if (
            is_listed
            and all("Concentration" in kind for kind in kinds)
            and benchmark in fact.segment
        ):
            yield held
