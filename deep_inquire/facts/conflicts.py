"""Holds sources against each other, like with like: where they agree, and where they conflict.

A missed conflict costs less than a false one. So two statements are compared only if both have a
company and a metric, or else name their subject in the same words, synonyms aside.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import combinations

from deep_inquire.facts.companies.directory import name_key
from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.passages import spot_of
from deep_inquire.facts.periods.calendars import near
from deep_inquire.facts.periods.naming import can_be_same
from deep_inquire.facts.values import agree
from deep_inquire.facts.vocabulary import METRICS, QUALIFIERS, Terms, terms_of
from deep_inquire.facts.worded import WordedFact, figure_fact, passage_facts, title_names
from deep_inquire.text.cleaning import safe_line
from deep_inquire.text.numbers import in_full
from deep_inquire.text.sites import origin_of, site_of
from deep_inquire.types.claims import Conflict, Position, Resolution
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period

MOST_CONFLICTS = 8
_MOST_COMPARED = 12  # statements of one thing
_NEUTRAL = terms_of("total restated revised estimated people")
_TRUST = ("web", "document", "formula", "structured", "filing")


@dataclass(frozen=True)
class Comparison:
    figures: list[Figure]  # as they were given, with `confirmed_by` filled in
    conflicts: list[Conflict]  # best sources first


@dataclass(frozen=True)
class _Stated:
    """A figure of the run's, or a fact of one of its passages."""

    worded: WordedFact
    url: str
    source: str  # what makes it independent of another
    trust: int
    passage: Passage | None = None

    @property
    def position(self) -> Position:
        worded, figure = self.worded, self.worded.figure
        if figure:
            by = figure.provider or site_of(figure.url) or figure.entity
            words = f"{in_full(figure.value)} {figure.unit}".strip() + f", by {by}"
        elif worded.kind == "prose":
            words = worded.words
        else:
            words = f"{worded.said.clause.replace(' , ', ', ')}: {worded.said.quantity.text}"
        spot = spot_of(worded.fact, self.passage) if worded.fact and self.passage else None
        return Position(statement=safe_line(words)[:300], url=self.url, key=worded.key, spot=spot)


def compare_sources(
    passages: Sequence[Passage],
    figures: Sequence[Figure],
    tolerance: float,
    *,
    others: Sequence[Figure] = (),
) -> Comparison:
    """Values within `tolerance` (0.01 is 1%) agree. `others` are only held against `figures`."""
    by_tier = sorted((p for p in passages if p.origin != "tool"), key=lambda p: p.tier)
    facts = [
        _Stated(one, p.url, origin_of(p.url), int(p.origin == "document"), p)
        for p in by_tier
        for one in passage_facts(p)
        if not _is_in_a_note(one, p)
    ]
    stated = [_of_figure(figure) for figure in (*figures, *others)]
    fed = {name for figure in figures if figure.headline for name in figure.inputs}
    confirmed: defaultdict[str, list[str]] = defaultdict(list)
    conflicts: dict[frozenset[Position], Conflict] = {}
    by_metric = defaultdict(list)
    for other in (*stated, *facts):
        meaning = other.worded.figure or other.worded.fact
        by_metric[meaning.metric if meaning else ""].append(other)
    for figure, ours in zip(figures, stated, strict=False):
        if figure.headline or figure.id in fed:
            for other in (o for o in by_metric[figure.metric] if _is_the_same_thing(ours, o)):
                if agree(ours.worded, other.worded, tolerance):
                    confirmed[figure.id].append(other.url if other.passage else other.source)
                elif not (other.worded.figure and _defined_otherwise(figure)):
                    found = _by_trust(figure, ours, other)
                    conflicts.setdefault(frozenset(found.positions), found)
    among = _among_passages(facts, stated, tolerance)
    return Comparison(_with_sources(figures, confirmed), [*conflicts.values(), *among])


def _is_in_a_note(one: WordedFact, passage: Passage) -> bool:
    """There "Inventories" may be those of a business for sale, or of some guarantors."""
    in_table = one.kind == "cell" and not (one.fact and one.fact.tag)
    return bool(
        in_table and passage.identity.form and not (passage.table and passage.table.statement)
    )


def _of_figure(figure: Figure) -> _Stated:
    kind = "filing" if figure.accession else "structured" if figure.provider else figure.origin
    source = figure.provider or origin_of(figure.url)
    return _Stated(figure_fact(figure), figure.url, source, _TRUST.index(kind))


def _defined_otherwise(figure: Figure) -> bool:
    metric = catalogue().get(figure.metric)
    return bool(metric and metric.vendors_differ)


def _with_sources(figures: Sequence[Figure], confirmed: dict[str, list[str]]) -> list[Figure]:
    sources = {f.id: [*f.confirmed_by, *confirmed.get(f.id, ())] for f in figures}
    for figure in reversed(figures):  # a formula is as well confirmed as all of its inputs
        if figure.inputs and all(sources.get(name) for name in figure.inputs):
            sources[figure.id] += [source for name in figure.inputs for source in sources[name]]
    return [replace(f, confirmed_by=tuple(dict.fromkeys(sources[f.id]))) for f in figures]


def _is_the_same_thing(ours: _Stated, other: _Stated) -> bool:
    figure, theirs = ours.worded.figure, other.worded.figure or other.worded.fact
    if not (figure and figure.period and theirs) or ours.source == other.source:
        return False
    metric = catalogue().get(figure.metric)
    if figure.inputs and (metric is None or metric.kind == "ratio"):
        return False  # its inputs are checked instead: a small gap in them is a large one here
    names = set(map(name_key, (figure.entity, *figure.aliases)))
    # In "Acme revenue", nothing but the figure's own name says that Acme is a company.
    entity, segment = (theirs.entity, theirs.segment) if theirs.entity else (theirs.segment, "")
    alike = name_key(entity) in names and segment == figure.segment
    if not alike or theirs.unit != figure.unit or theirs.value is None:
        return False
    tags = {tag.rpartition(":")[2] for tag in (figure.tag, theirs.tag)}
    if metric and len(tags) > 1 and not tags.isdisjoint(metric.differs):
        return False  # one of them only stands in for the line, as cash with restricted cash
    if isinstance(theirs, Figure):
        same_basis = (theirs.basis == "adjusted") == (figure.basis == "adjusted")
        is_alike = same_basis and theirs.metric_label == figure.metric_label
        return is_alike and _same_days(figure.period, theirs.period)
    # The filing that a figure comes from is no second source for it.
    if theirs.basis or figure.basis == "adjusted" or (figure.accession and "/edgar/" in other.url):
        return False
    if len(theirs.periods) != 1 or figure.period.label.startswith("TTM"):
        return False
    said, given = theirs.periods[0], ours.worded.said.periods[0]
    # A bare year may be a calendar year, and then another period than the fiscal one.
    is_fiscal = said.month or "fiscal" in other.worded.words.lower() or other.worded.kind == "cell"
    in_doubt = not is_fiscal and figure.period.calendar[:4] not in ("", str(said.year))
    is_whole = said.months == given.months and (said.months != 3 or said.part or said.month)
    return bool(said.year and is_whole and not said.earlier and not in_doubt) and can_be_same(
        said, given
    )


def _same_days(one: Period, other: Period | None) -> bool:
    if not other:
        return False
    if one.start and other.start:
        return near(one.start, other.start) and near(one.end, other.end)
    slack = 7 if one.fiscal_year else 0  # a price is of one day only
    return one.start == other.start and near(one.end, other.end, slack)


def _by_trust(figure: Figure, ours: _Stated, other: _Stated) -> Conflict:
    tied = ours.trust == other.trust
    when = figure.period and (figure.period.label or figure.period.end)
    return Conflict(
        subject=f"{figure.entity} {figure.metric_label or figure.metric}, {when}",
        positions=(ours.position, other.position),
        resolution="open" if tied else "tier",
        preferred=None if tied else int(other.trust > ours.trust),
        reason="" if tied else "Filings are preferred to data vendors, and both to pages.",
    )


def _among_passages(
    facts: Sequence[_Stated], figures: Sequence[_Stated], tolerance: float
) -> list[Conflict]:
    topics: defaultdict[object, list[_Stated]] = defaultdict(list)
    for stated in facts:
        if topic := _topic(stated):
            topics[topic].append(stated)
    structured = [s.worded for s in figures if s.trust >= _TRUST.index("structured")]
    pairs = (next(_disagreeing(alike, tolerance), None) for alike in topics.values())
    found = [pair for pair in pairs if pair][:MOST_CONFLICTS]
    return [_settled(one, other, structured, tolerance) for one, other in found]


def _words(stated: _Stated) -> tuple[Terms, Terms]:
    """Who and what a statement is about."""
    worded, said = stated.worded, stated.worded.said
    names = said.owners | said.names
    if worded.fact and worded.fact.entity:
        names |= terms_of(worded.fact.entity)
    if not names and stated.passage and said.label & METRICS:
        names = title_names(stated.passage)
    sections = said.words if worded.kind == "cell" else said.label
    return names, sections - names - QUALIFIERS - _NEUTRAL


def _topic(stated: _Stated) -> object:
    worded, said, quantity = stated.worded, stated.worded.said, stated.worded.readings[0]
    names, what = _words(stated)
    vague = quantity.in_range or said.bound in ("over", "under") or len(said.periods) > 1
    unscaled = worded.kind == "cell" and (
        len(worded.readings) > 1 or not (quantity.scale or quantity.unit)
    )
    undated = not any(when.year and not when.earlier for when in said.periods)
    # Money and rates change with every period, so undated ones cannot be compared.
    fleeting = quantity.currency or quantity.unit in ("%", "pp") or said.periods
    # With no unit and no date, 8.1 is as often a section or a version.
    is_plain = not (quantity.unit or quantity.scale or said.label & METRICS)
    is_a_label = undated and is_plain and quantity.precision < 1
    if is_a_label or vague or unscaled or not (names and what) or (undated and fleeting):
        return None
    periods = tuple((when.year, when.part, when.months % 12) for when in said.periods)
    segment = worded.fact.segment if worded.fact and worded.kind == "cell" else ""
    return names, what, segment, quantity.unit, quantity.currency, bool(said.change), periods


def _disagreeing(alike: Sequence[_Stated], tolerance: float) -> Iterator[tuple[_Stated, _Stated]]:
    for one, other in combinations(alike[:_MOST_COMPARED], 2):
        periods = (
            can_be_same(a, b) for a in one.worded.said.periods for b in other.worded.said.periods
        )
        if (
            one.source == other.source
            or agree(one.worded, other.worded, tolerance)
            or not all(periods)
            or _is_revised(one, other)
        ):
            continue
        # A source that gives both figures is telling two things apart in words that we missed.
        if not any(
            third.url == mine.url and agree(third.worded, theirs.worded, tolerance)
            for mine, theirs in [(one, other), (other, one)]
            for third in alike
        ):
            yield one, other


def _is_revised(one: _Stated, other: _Stated) -> bool:
    """New guidance, a recast figure, or another version of a text."""
    first, second = one.passage, other.passage
    if not (first and second):
        return False
    versions = {first.identity.version, second.identity.version} - {""}
    return len(versions) > 1 or supersedes(first, second) or supersedes(second, first)


def _settled(
    one: _Stated, other: _Stated, structured: Sequence[WordedFact], tolerance: float
) -> Conflict:
    assert one.passage and other.passage
    said = one.worded.said
    names, what = _words(one)
    wording = f"{said.clause} {'' if said.names else one.passage.title}".replace(",", " ").split()
    subject = [word for word in wording if terms_of(word) & (names | what)]
    subject = subject if terms_of(" ".join(subject)) >= what else one.worded.words.split()[:12]

    def settled(resolution: Resolution, preferred: int | None, reason: str) -> Conflict:
        return Conflict(
            subject=safe_line(" ".join([*dict.fromkeys(subject), *map(str, said.periods)])),
            positions=(one.position, other.position),
            resolution=resolution,
            preferred=preferred,
            reason=reason,
        )

    if differing := (said.label ^ other.worded.said.label) & QUALIFIERS:
        kinds = " or ".join(sorted(term.lstrip("@") for term in differing))
        return settled("context", None, f"Both can hold: only one of the figures is {kinds}.")
    for figure in structured:
        same_thing = names & figure.said.owners and what == figure.core - _NEUTRAL
        periods = [can_be_same(a, b) for a in said.periods for b in figure.said.periods]
        agreeing = [n for n, s in enumerate((one, other)) if agree(s.worded, figure, tolerance)]
        if same_thing and any(periods) and len(agreeing) == 1:
            return settled("tier", agreeing[0], "It agrees with the structured data.")
    if one.passage.tier != other.passage.tier:
        tiers = f"tier {one.passage.tier} against tier {other.passage.tier}"
        return settled("tier", 0, f"Its source ranks higher: {tiers}.")
    first, second = _dated(one.passage), _dated(other.passage)
    if first and second and abs((first - second).days) > 7:
        dates = f"{max(first, second)} against {min(first, second)}"
        return settled("date", int(second > first), f"Its source is more recent: {dates}.")
    return settled("open", None, "The sources rank alike, and neither is known to be newer.")


def supersedes(later: Passage, earlier: Passage) -> bool:
    """Whether both are one company's own reports, so that the later one has the last word."""
    new, old = later.identity, earlier.identity
    same_filer = bool(new.company) and name_key(new.company) == name_key(old.company)
    return same_filer and bool(new.end and old.end and new.end > old.end)


def _dated(passage: Passage) -> date | None:
    return passage.identity.end or passage.published
