"""The documents at hand, and whose each fact in them is."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from deep_inquire.facts.companies.directory import Directory, directory_of, is_called, name_key
from deep_inquire.facts.companies.mentions import find_mentions
from deep_inquire.facts.passages import tables_of
from deep_inquire.facts.request.subjects import companies_meant
from deep_inquire.facts.tables.layout import unmarked
from deep_inquire.facts.worded import facts_in
from deep_inquire.finance.compute.printed import period_of_fact
from deep_inquire.text.caches import while_busy
from deep_inquire.types.documents import Identity
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact
from deep_inquire.types.figures import Figure, Period

Recency = tuple[date, bool]
_MOST_FILINGS = 16  # of one company, for one question


@dataclass(frozen=True, eq=False)
class Held:
    """A fact with a value and a period, and the passage that prints it."""

    fact: Fact
    passage: Passage
    period: Period

    @property
    def statement(self) -> str:
        table = self.passage.table
        return table.statement if table and self.fact.row is not None else ""


@dataclass(frozen=True, eq=False)
class Filing:
    """A document that says whose it is. Its passages are fetched only if a question needs them."""

    cover: Passage  # with no text
    with_facts: Callable[[], Sequence[Passage]]
    whole: Callable[[], Sequence[Passage]]


@dataclass
class Holdings:
    """All that is held of one company."""

    name: str
    aliases: tuple[str, ...] = ()
    facts: list[Held] = field(default_factory=list)
    filings: list[Filing] = field(default_factory=list)  # newest first
    passages: list[Passage] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)  # that earlier steps found

    def __bool__(self) -> bool:
        return bool(self.facts or self.filings or self.figures)


def recency(passage: Passage) -> Recency:
    """Of two documents on one period, the filing is the later word, not the release."""
    identity = passage.identity
    return identity.end or passage.published or date.min, identity.form != "release"


class Library:
    """`passages` are those that match the question, from these filings or from anywhere else."""

    def __init__(
        self,
        passages: Sequence[Passage],
        filings: Sequence[Filing] = (),
        figures: Sequence[Figure] = (),
    ) -> None:
        self._passages, self._figures = passages, figures
        self._filings = sorted(filings, key=lambda one: recency(one.cover), reverse=True)
        self._loaded: dict[Filing, list[Held]] = {}

    @cached_property
    def companies(self) -> dict[str, tuple[str, ...]]:
        """Each with its aliases."""
        found: dict[str, tuple[str, ...]] = {}
        names = [(p.identity.company, p.identity.aliases) for p in self._covers]
        names += [(figure.entity, figure.aliases) for figure in self._figures]
        # Other names in a company's own filing are its segments, customers or rivals.
        names += [(h.fact.entity, ()) for h in self._read if not h.passage.identity.company]
        for name, aliases in names:
            if name:
                name = next((known for known in found if name_key(known) == name_key(name)), name)
                found[name] = tuple(dict.fromkeys((*found.get(name, ()), *aliases)))
        return found

    @property
    def directory(self) -> Directory:
        return directory_of(self.companies)

    @property
    def row_labels(self) -> set[str]:
        """Of the tables that match the question."""
        rows = (row for p in self._passages for table, _ in tables_of(p) for row in table.rows)
        return {unmarked(row[0]) for row in rows if any(row[1:])}

    def named(self, name: str) -> list[str]:
        return companies_meant(name, self.companies)

    def identities(self, company: str) -> list[Identity]:
        names = (company, *self.companies.get(company, ()))
        covers = (filing.cover.identity for filing in self._filings)
        return [identity for identity in covers if is_called(names, identity.company)]

    def of(self, company: str, years: Sequence[int] = ()) -> Holdings:
        """With `years`, the filings that can speak of them come first."""
        names = (company, *self.companies.get(company, ()))
        own = [f for f in self._filings if is_called(names, f.cover.identity.company)]
        is_near = (lambda year: any(-1 <= year - asked <= 2 for asked in years)) if years else bool
        near = sorted(own, key=lambda filing: not is_near(filing.cover.identity.fiscal_year or 0))
        passages = [p for p in self._passages if self._is_about(p, names)]
        facts = [
            held for filing in own if filing in near[:_MOST_FILINGS] for held in self._in(filing)
        ]
        facts += [
            held
            for held in self._read
            if (
                is_called(names, held.fact.entity) if held.fact.entity else held.passage in passages
            )
        ]
        figures = [f for f in self._figures if is_called(names, f.entity)]
        return Holdings(company, names[1:], facts, own, passages, figures)

    def nameless(self) -> Iterator[Holdings]:
        """For each document whose figures are nobody's by name."""
        by_url = defaultdict(list)
        for held in self._read:
            if not held.fact.entity:
                by_url[held.passage.url].append(held)
        for url, facts in by_url.items():
            passages = [passage for passage in self._passages if passage.url == url]
            yield Holdings(facts[0].passage.title or url, (), facts, [], passages)

    def in_matching_passages(self) -> list[str]:
        found = (
            name
            for p in self._passages
            if p.identity.company
            for name in self.named(p.identity.company)
        )
        stated = (
            name for held in self._read if held.fact.entity for name in self.named(held.fact.entity)
        )
        return list(dict.fromkeys([*found, *stated]))

    @property
    def _covers(self) -> list[Passage]:
        return [*(filing.cover for filing in self._filings), *self._passages]

    @cached_property
    def _read(self) -> list[Held]:
        """The matching passages' facts, less those that come with their filing."""
        whole = {filing.cover.url for filing in self._filings}
        return [
            held
            for passage in self._passages
            for held in _held(facts_in(passage), passage)
            if passage.url not in whole or not (held.fact.tag or held.fact.row is not None)
        ]

    def _in(self, filing: Filing) -> list[Held]:
        if filing not in self._loaded:
            passages = filing.with_facts()
            self._loaded[filing] = [held for p in passages for held in _held(p.facts or (), p)]
        return self._loaded[filing]

    def _is_about(self, passage: Passage, names: Sequence[str]) -> bool:
        """A document that does not say whose it is must name this company, and no other."""
        if passage.identity.company:
            return is_called(names, passage.identity.company)
        texts = (passage.title.replace("_", " "), passage.heading, passage.text)
        said = (_names_only(text[:2000], tuple(names)) for text in texts)
        return next((only for only in said if only is not None), False)


@while_busy(5000)  # the passages of a page share its title
def _names_only(text: str, names: tuple[str, ...]) -> bool | None:
    """Whether this is the only company in the text. None if it names none."""
    mentions = find_mentions(text, directory_of({names[0]: names[1:]}))
    certain = [mention.text for mention in mentions if mention.certain]
    return all(is_called(names, name) for name in certain) if certain else None


def _held(facts: Sequence[Fact], passage: Passage) -> Iterator[Held]:
    for fact in facts:
        if fact.value is not None and (period := period_of_fact(fact)):
            yield Held(fact, passage, period)
