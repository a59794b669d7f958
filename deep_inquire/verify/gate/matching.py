"""Whether a figure in a claim is a figure in the evidence, about the same thing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.periods.naming import can_be_same
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import (
    OUTGOING,
    as_printed,
    same_kind,
    same_sign,
    same_size,
    same_trend,
)
from deep_inquire.facts.vocabulary import HAN, METRICS, PROFITS, QUALIFIERS, Terms
from deep_inquire.facts.worded import CHANGE_WORD, WordedFact
from deep_inquire.types.facts import When
from deep_inquire.verify.gate.index import EvidenceIndex
from deep_inquire.verify.gate.rivals import fits_better, year_terms

_MOST_CANDIDATES = 40  # "5%" can stand in hundreds of places


@dataclass(frozen=True)
class Objection:
    """Why a figure fails. If it is not `certain`, a judge may know better."""

    reason: str
    certain: bool = True


def find_match(
    claimed: Mention, cited: Sequence[str], index: EvidenceIndex
) -> tuple[list[WordedFact], Objection | None]:
    """The facts that bear the figure out, cited ones first; or else why none does."""
    words = claimed.words
    same = [fact for fact in index.near(claimed) if fact.key in cited or words & fact.said.label]
    same.sort(key=lambda fact: (fact.key not in cited, -len(words & fact.said.label)))
    matches, objections = [], []
    for fact in same[:_MOST_CANDIDATES]:
        if not same_size(claimed, fact):
            continue
        objection = objection_to(claimed, fact, index)
        if objection is None and (fact.key in cited or _names(claimed, fact)):
            matches.append(fact)
        elif objection and (fact.key in cited or not cited):
            objections.append(objection)
        if len(matches) == 4:
            break
    if matches:
        return matches, None
    objections.sort(key=lambda objection: objection.certain)
    return [], objections[0] if objections else _missing(claimed, cited, index)


def _missing(claimed: Mention, cited: Sequence[str], index: EvidenceIndex) -> Objection:
    for fact in (fact for key in cited for fact in index.facts[key] if fact.kind == "cell"):
        if as_printed(claimed.quantity, fact) and not objection_to(claimed, fact, index):
            given = fact.readings[0]
            if not given.scale and claimed.quantity.scale and same_kind(claimed, given, fact):
                return Objection("has a scale that the table does not state", certain=False)
            return Objection("has another scale, unit or currency in the evidence")
    return Objection(f"is not in the {'cited ' if cited else ''}evidence")


def _names(claimed: Mention, fact: WordedFact) -> bool:
    """Whether the claim says enough to be given evidence that it did not cite."""
    shared = claimed.words & fact.said.label - fact.said.owners
    if _same_metric(claimed.label & METRICS, fact.said.label & METRICS):
        return True
    return bool(shared) and 2 * len(shared) >= min(len(claimed.label), len(fact.core))


def objection_to(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Objection | None:
    """What, apart from its size, keeps `fact` from bearing the figure out."""
    found = [
        objection
        for objection in (
            _period(claimed, fact),
            _direction(claimed, fact),
            _entity(claimed, fact, index),
            _metric(claimed, fact),
        )
        if objection
    ]
    if not any(objection.certain for objection in found):
        rivals = _rivals(claimed, fact, index.neighbours(fact))
        if rival := next((r for r in rivals if fits_better(claimed, r, fact)), None):
            reason = f"belongs to “{fact.words[:90]}”, but the claim describes “{rival.words[:90]}”"
            found.append(Objection(reason, certain=fact.kind != "prose"))
    return max(found, key=lambda objection: objection.certain, default=None)


def _claimed_periods(claimed: Mention, fact: WordedFact) -> list[When]:
    """Without years that are only part of a row's name, as in "the 2018 Plan"."""
    return [w for w in claimed.periods if str(w.year) not in fact.core] or list(claimed.periods)


def _period(claimed: Mention, fact: WordedFact) -> Objection | None:
    mine, theirs = _claimed_periods(claimed, fact), fact.said.periods
    if not mine:
        past = theirs and all(when.earlier for when in theirs) and not claimed.base
        return Objection("is an earlier period's in the evidence", certain=False) if past else None
    if theirs and not any(can_be_same(one, other) for one in mine for other in theirs):
        return Objection(f"is for {theirs[-1]} in the evidence, not {mine[-1]}")
    years = {when.year for when in mine if not when.earlier} - {0}
    if years and not any(when.year for when in theirs):
        around = fact.years
        if any(when.earlier for when in theirs):
            around = frozenset(year - 1 for year in around) | (around - {max(around, default=0)})
        if around and not years & around:
            return Objection(f"is not given for {mine[-1]}", certain=False)
    whole_year = all(when == When(year=when.year) for when in mine)
    if whole_year and theirs and all(0 < when.months < 12 for when in theirs):
        return Objection(f"is for {theirs[-1]}, not the whole year", certain=False)
    return None


def _direction(claimed: Mention, fact: WordedFact) -> Objection | None:
    if not same_sign(claimed, fact):
        outgoing = fact.said.quantity.value < 0 and OUTGOING.search(fact.said.clause)
        certain = not outgoing or claimed.quantity.signed or bool(claimed.change)
        return Objection("has the opposite sign or direction in the evidence", certain)
    if not same_trend(claimed, fact):
        return Objection("moved the other way in the evidence")
    if claimed.denied != fact.said.denied:
        return Objection("is denied on one side and stated on the other", certain=False)
    if {claimed.bound, fact.said.bound} == {"over", "under"}:
        return Objection("is bounded the other way in the evidence")
    if claimed.change and not fact.said.change and fact.kind != "prose":
        changes = {"chang", "growth", "increas", "decreas"} & (fact.context | fact.said.label)
        if not changes:
            return Objection("is a level in the evidence, not a change", certain=False)
    if claimed.change and fact.said.trend:
        return Objection("is a level in the evidence, not a change", certain=False)
    speaks_of_change = claimed.change or claimed.trend or CHANGE_WORD.search(claimed.clause)
    if (
        fact.said.change
        and fact.kind != "cell"
        and not speaks_of_change
        and claimed.label & METRICS
    ):
        return Objection("is a change in the evidence, not a level", certain=False)
    return None


def _entity(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Objection | None:
    known = index.entities_in(claimed.label) or index.entities_in(claimed.owners)
    mine, theirs = known or claimed.owners, fact.said.owners
    objection = Objection("is about somebody else in the evidence", bool(known and fact.figure))
    if fact.figure:
        strangers = (
            claimed.names - fact.said.label - fact.context - index.entities_in(claimed.names)
        )
        if mine and not mine & fact.said.label:
            return objection
        if strangers:
            return Objection("is not given for all that the claim names", certain=False)
        return None
    if not mine or index.with_aliases(mine) & fact.said.label:
        return None
    if theirs:
        return None if theirs & claimed.label or _is_ticker(claimed, fact) else objection
    return objection if index.is_about_another(fact.key, mine) else None


def _is_ticker(claimed: Mention, fact: WordedFact) -> bool:
    """Whether one side may have the ticker of the other's name, as AAPL for Apple."""
    return any(
        ticker.lower() in one.owners
        and ticker[0].lower() == name[0]
        and len({*ticker.lower()} - {*name}) < 2
        for one, other in [(claimed, fact.said), (fact.said, claimed)]
        for ticker in re.findall(r"\b[A-Z]{2,5}\b", one.clause)
        for name in other.owners
    )


def _metric(claimed: Mention, fact: WordedFact) -> Objection | None:
    said = fact.said
    mine = claimed.label & METRICS
    stated = said.label & METRICS or said.words & METRICS
    theirs = stated or fact.context & METRICS
    if mine and theirs and not _same_metric(mine, theirs):
        certain = fact.kind != "prose" and bool(said.label & METRICS)
        return Objection(f"measures something else in “{fact.words[:90]}”", certain)
    everything = said.words | fact.context
    if claimed.label & QUALIFIERS - everything or fact.core & QUALIFIERS - claimed.words:
        return Objection("is adjusted or forecast on one side only", certain=False)
    for kind, other in [("@yoy", "@qoq"), ("@qoq", "@yoy")]:
        if kind in claimed.label and other in said.label and kind not in said.label:
            return Objection("is measured against another period in the evidence")
    topic = claimed.words - claimed.owners
    if topic and fact.core and not topic & everything and not (mine and theirs):
        translated = bool(HAN.search(claimed.clause)) != bool(HAN.search(fact.words))
        if not translated and not claimed.owners & fact.core - said.owners:
            return Objection(f"is about something else in “{fact.words[:90]}”", certain=False)
    return None


def _same_metric(one: Terms, other: Terms) -> bool:
    vague = "@profit" in one | other and bool(one & PROFITS and other & PROFITS)
    return vague or bool(one & other)


def _rivals(
    claimed: Mention, fact: WordedFact, neighbours: Iterable[WordedFact]
) -> Iterable[WordedFact]:
    """The other figures that the claim could be speaking of."""
    words = claimed.words | year_terms(claimed)
    for rival in neighbours:
        if not words & rival.said.words or rival.kind != fact.kind or rival is fact:
            continue
        comparable = any(same_kind(claimed, reading, rival) for reading in rival.readings)
        if rival.kind == "prose":
            mine, theirs = fact.readings[0], rival.readings[0]
            comparable = (mine.unit, mine.currency) == (theirs.unit, theirs.currency)
        elif rival.kind == "cell" and rival.core != fact.core:
            comparable = True
        agrees = same_size(claimed, rival) and same_sign(claimed, rival)
        if comparable and not agrees and not _period(claimed, rival):
            yield rival


def find_correction(
    claimed: Mention, cited: Iterable[WordedFact], index: EvidenceIndex
) -> WordedFact | None:
    """The one cited figure that the claim is plainly about, if only its number is wrong."""
    fitting = []
    for fact in cited:
        value = fact.readings[0].value
        in_words = claimed.change != 0 or (value < 0 and "loss" in claimed.clause)
        quantity = replace(claimed.quantity, value=abs(value) if in_words else value)
        unexplained = claimed.label - fact.said.label - fact.context
        relative = (claimed.quantity.unit, fact.readings[0].unit)
        if (
            (relative[0] == relative[1] or not {"%", "pp"} & set(relative))
            and bool(claimed.quantity.currency) <= bool(fact.readings[0].currency)
            and not (claimed.counts and unexplained)
            and len(unexplained) <= 1
            and not (claimed.quantity.in_range or claimed.bound in ("over", "under"))
            and not (
                claimed.base and not any(when.year and not when.earlier for when in claimed.periods)
            )
            and not objection_to(
                replace(claimed, quantity=replace(quantity, signed=False)), fact, index
            )
        ):
            fitting.append(fact)
    return fitting[0] if len(fitting) == 1 else None
