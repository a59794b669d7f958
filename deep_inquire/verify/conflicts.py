"""Finds where sources give different figures for the same thing, and settles what code can."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from deep_inquire.facts.periods.naming import can_be_same
from deep_inquire.facts.values import allowed_sizes, is_negative
from deep_inquire.facts.vocabulary import METRICS, QUALIFIERS, Terms, terms_of
from deep_inquire.facts.worded import Fact, figure_facts, passage_facts, title_names
from deep_inquire.text.sites import origin_of
from deep_inquire.types.claims import Conflict, Position, Resolution
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.verify.cleaning import safe_line

MOST_CONFLICTS = 8
_MOST_COMPARED = 12  # statements of one thing
_TOLERANCE = 100  # figures within one part in this many agree
_NEUTRAL = terms_of("total restated revised estimated people")

Statement = tuple[Fact, Passage]


def find_conflicts(passages: Sequence[Passage], figures: Sequence[Figure] = ()) -> list[Conflict]:
    """Disagreements between passages, best sources first. `figures` help to settle them.

    Two statements are compared only if they name the same subject in the same words, synonyms
    aside: a missed conflict costs less than a false one.
    """
    topics: defaultdict[object, list[Statement]] = defaultdict(list)
    for passage in sorted(passages, key=lambda passage: passage.tier):
        for fact in passage_facts(passage):
            if topic := _topic(fact, passage):
                topics[topic].append((fact, passage))
    structured = [f for f in figure_facts(figures) if f.figure and f.figure.origin == "structured"]
    conflicts = []
    for statements in topics.values():
        pairs = combinations(statements[:_MOST_COMPARED], 2)
        if pair := next((p for p in pairs if _disagree(*p, statements)), None):
            conflicts.append(_conflict(*pair, structured))
            if len(conflicts) == MOST_CONFLICTS:
                break
    return conflicts


def _words(fact: Fact, passage: Passage) -> tuple[Terms, Terms]:
    """Who and what a statement is about."""
    said = fact.said
    names = said.owners | said.names or (title_names(passage) if said.label & METRICS else set())
    sections = said.words if fact.kind == "cell" else said.label
    return frozenset(names), sections - names - QUALIFIERS - _NEUTRAL


def _topic(fact: Fact, passage: Passage) -> object:
    said, quantity = fact.said, fact.readings[0]
    names, what = _words(fact, passage)
    vague = quantity.in_range or said.bound in ("over", "under") or len(said.periods) > 1
    unscaled = fact.kind == "cell" and not (quantity.scale or quantity.unit)
    undated = not any(when.year and not when.earlier for when in said.periods)
    # Money and rates change with every period, so undated ones cannot be compared.
    fleeting = quantity.currency or quantity.unit in ("%", "pp") or said.periods
    if vague or unscaled or not (names and what) or (undated and fleeting):
        return None
    periods = tuple((when.year, when.part, when.months % 12) for when in said.periods)
    return names, what, quantity.unit, quantity.currency, bool(said.change), periods


def _same_value(one: Fact, other: Fact) -> bool:
    """Rounding is no disagreement."""
    sizes = sorted(abs(fact.readings[0].value) for fact in (one, other))
    slack = [sizes[1] / _TOLERANCE]
    for fact in (one, other):
        low, high = allowed_sizes(fact.said)
        slack += [fact.readings[0].precision / 2, (high - low) / 2]
    same_way = is_negative(one) == is_negative(other) or "cell" in (one.kind, other.kind)
    return same_way and sizes[1] - sizes[0] <= max(slack)


def _disagree(one: Statement, other: Statement, statements: list[Statement]) -> bool:
    if origin_of(one[1].url) == origin_of(other[1].url) or _same_value(one[0], other[0]):
        return False
    if not all(can_be_same(a, b) for a in one[0].said.periods for b in other[0].said.periods):
        return False
    # A source that gives both figures is telling two things apart in words that we missed.
    return not any(
        passage.url == mine[1].url and _same_value(fact, theirs[0])
        for mine, theirs in [(one, other), (other, one)]
        for fact, passage in statements
    )


def _conflict(one: Statement, other: Statement, structured: list[Fact]) -> Conflict:
    sides = (one, other)
    said = one[0].said
    names, what = _words(*one)
    wording = f"{said.clause} {'' if said.names else one[1].title}".replace(",", " ").split()
    subject = [word for word in wording if terms_of(word) & (names | what)]
    subject = subject if terms_of(" ".join(subject)) >= what else one[0].words.split()[:12]
    subject_line = safe_line(" ".join([*dict.fromkeys(subject), *map(str, said.periods)]))
    positions = tuple(
        Position(statement=safe_line(_statement(fact))[:300], url=passage.url, key=passage.key)
        for fact, passage in sides
    )

    def settled(resolution: Resolution, preferred: int | None, reason: str) -> Conflict:
        return Conflict(
            subject=subject_line,
            positions=positions,
            resolution=resolution,
            preferred=preferred,
            reason=reason,
        )

    if differing := (one[0].said.label ^ other[0].said.label) & QUALIFIERS:
        kinds = " or ".join(sorted(term.lstrip("@") for term in differing))
        return settled("context", None, f"Both can hold: only one of the figures is {kinds}.")
    for fact in structured:
        same_thing = names & fact.said.owners and what == fact.core - _NEUTRAL
        periods = [can_be_same(a, b) for a in said.periods for b in fact.said.periods]
        agreeing = [n for n, side in enumerate(sides) if _same_value(side[0], fact)]
        if same_thing and any(periods) and len(agreeing) == 1:
            return settled("tier", agreeing[0], "It agrees with the structured data.")
    if one[1].tier != other[1].tier:
        tiers = f"tier {one[1].tier} against tier {other[1].tier}"
        return settled("tier", 0, f"Its source ranks higher: {tiers}.")
    first, second = one[1].published, other[1].published
    if first and second and abs((first - second).days) > 7:
        dates = f"{max(first, second)} against {min(first, second)}"
        return settled("date", int(second > first), f"Its source is more recent: {dates}.")
    return settled("open", None, "The sources rank alike, and neither is known to be newer.")


def _statement(fact: Fact) -> str:
    if fact.kind == "prose":
        return fact.words
    return f"{fact.said.clause.replace(' , ', ', ')}: {fact.said.quantity.text}"
