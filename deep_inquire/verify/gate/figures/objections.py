"""What, apart from its size, keeps a fact from bearing a figure out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from deep_inquire.facts.periods.naming import can_be_same
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.moves import moves_in
from deep_inquire.facts.tables.layout import compares
from deep_inquire.facts.values import same_kind, same_sign, same_size, states_its_sign
from deep_inquire.facts.vocabulary import (
    HAN,
    METRICS,
    PHRASING,
    PROFITS,
    QUALIFIERS,
    Terms,
    terms_of,
)
from deep_inquire.facts.worded import CHANGE_WORD, WordedFact
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.places import shown_value
from deep_inquire.verify.gate.figures.lines import is_another_line
from deep_inquire.verify.gate.figures.naming import best_of, fit_of, subject_of, whole_in
from deep_inquire.verify.gate.figures.timing import (
    can_be_then,
    claimed_periods,
    is_part_of_the_year,
    is_the_latest_meant,
    months_between,
)

_FORMERLY = re.compile(r"(?i)\b(?:previous|prior|original|initial|earlier)")
OTHER_WAY = "has the opposite sign or direction in the evidence"


@dataclass(frozen=True)
class Objection:
    """Why a fact of the right size does not bear a figure out."""

    reason: str
    firm: bool = True  # or else a doubt about wording, of which a judge may know better
    later: WordedFact | None = None  # the fact that replaced it
    instead: WordedFact | None = None  # the item of its list that the claim names


def objection_to(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Objection | None:
    found = [
        _period(claimed, fact, index),
        _direction(claimed, fact),
        entity_objection(claimed, fact, index),
        segment_objection(claimed, fact, index) or _other_line(claimed, fact, index),
        _metric(claimed, fact),
        basis_objection(claimed, fact),
        _other_item(claimed, fact, index),
        _other_whole(claimed, fact),
    ]
    objections = [objection for objection in found if objection]
    if not any(objection.firm for objection in objections):
        objections += _rival(claimed, fact, index)
    # A figure was superseded only if nothing else keeps it from being the one that is meant.
    return max(objections, key=lambda one: (one.firm, not one.later), default=None)


def _period(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Objection | None:
    mine, theirs = claimed_periods(claimed, fact), fact.periods
    if not can_be_then(claimed, fact):
        if not (mine and theirs) or any(can_be_same(a, b) for a in mine for b in theirs):
            return Objection("is for the year to date on one side only", firm=False)
        return Objection(
            f"is for {theirs[-1]} in the evidence, not {mine[-1]}", bool(fact.said.periods)
        )
    is_of_the_past = claimed.base or _FORMERLY.search(claimed.clause)
    if not is_of_the_past and (later := index.superseding(fact)):
        return Objection(f"was superseded by {shown_value(later)}", firm=False, later=later)
    is_past = theirs and all(when.earlier for when in theirs) and not (mine or claimed.base)
    if is_past or not is_the_latest_meant(claimed, fact, index.series(fact)):
        return Objection("is an earlier period's in the evidence", firm=False)
    if _is_since_another_period(claimed, fact):
        return Objection(f"is the change since {fact.said.against[0]}", firm=False)
    if _is_further_back(claimed, fact, index):
        return Objection("is not the year before's in the evidence", firm=False)
    if (
        mine
        and fact.kind == "cell"
        and len(theirs) > 1
        and not fact.readings[0].unit
        and not claimed.is_change
    ):
        return Objection("is under the headings of two periods", firm=False)
    years = {when.year for when in mine if not when.earlier} - {0}
    if years and not any(when.year for when in theirs):
        around = fact.years
        if any(when.earlier for when in theirs):
            around = frozenset(year - 1 for year in around) | (around - {max(around, default=0)})
        if around and not years & around:
            return Objection(f"is not given for {mine[-1]}", firm=False)
    if is_part_of_the_year(claimed, fact):
        return Objection(f"is for {theirs[-1]}, not the whole year", firm=False)
    return None


def _is_since_another_period(claimed: Mention, fact: WordedFact) -> bool:
    """A change "in 2017" is that over one year."""
    if not (fact.figure and fact.said.against and claimed.periods):
        return False
    [start], [end] = fact.said.against, fact.said.periods
    if claimed.against:
        return not any(can_be_same(when, start) for when in claimed.against)
    return (start.year + 1, start.part) != (end.year, end.part)


def _is_further_back(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> bool:
    """With no year in the sentence, "up from" is from the year before the latest."""
    if not claimed.base or any(when.year or when.part for when in claimed.periods):
        return False
    return any((months_between(fact, other) or 0) > 12 for other in index.series(fact))


def _direction(claimed: Mention, fact: WordedFact) -> Objection | None:
    said = fact.said
    if not same_sign(claimed, fact):
        return Objection(OTHER_WAY, firm=states_its_sign(claimed, fact))
    if claimed.trend * said.trend < 0 and not (claimed.base or said.base):
        return Objection(OTHER_WAY)
    if claimed.denied != said.denied:
        return Objection("is denied on one side and stated on the other", firm=False)
    if {claimed.bound, said.bound} == {"over", "under"}:
        return Objection("is bounded the other way in the evidence")
    if claimed.is_change and not said.is_change:
        changes = {"chang", "growth", "increas", "decreas"} & (fact.context | said.label)
        if fact.kind == "prose":  # "up 11% as reported, and 12% in constant currency"
            moves = moves_in(fact.words)
            changes = {"change"} if moves and claimed.change in (0, *moves) else set()
        if said.trend or not changes:
            return Objection("is a level in the evidence, not a change", firm=False)
    speaks_of_change = claimed.is_change or claimed.trend or CHANGE_WORD.search(claimed.clause)
    # A row may be called "Increase in inventories" and still be given by its amount.
    is_a_change = fact.kind != "cell" or (fact.fact and compares(fact.fact.heading))
    if said.change and is_a_change and not speaks_of_change and claimed.label & METRICS:
        return Objection("is a change in the evidence, not a level", firm=False)
    return None


def entity_objection(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Objection | None:
    known = index.entities_in(claimed.label) or index.entities_in(claimed.owners)
    mine, theirs = known or claimed.owners, fact.said.owners
    objection = Objection("is about somebody else in the evidence", bool(known and fact.entity))
    if fact.figure:
        strangers = claimed.names - fact.labels - fact.context - index.entities_in(claimed.names)
        if mine and not mine & fact.labels:
            return objection
        if strangers:
            return Objection("is not given for all that the claim names", firm=False)
        return None
    if not mine or index.with_aliases(mine) & (fact.labels | fact.entity):
        return None
    if known and fact.entity:
        return objection
    if theirs:
        return None if theirs & claimed.label else objection
    return objection if index.is_about_another(fact.key, mine) else None


def segment_objection(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Objection | None:
    segment = index.segment_of(fact)
    if segment and not (segment | fact.initials) & claimed.words:
        return Objection("is given for only a part of the company", firm=False)
    return None


def _other_line(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Objection | None:
    """A part's figure is not the whole company's, nor the reverse."""
    row = fact.core - METRICS - PHRASING if fact.kind == "cell" else frozenset()
    is_less_than_named = row and row < _section_named(claimed, fact, index)
    if is_less_than_named or is_another_line(claimed, fact, index):
        return Objection(f"may be another line, or a part: “{fact.words[:90]}”", firm=False)
    is_whole = not index.segment_of(fact) and fact.metrics and fact.kind != "prose"
    if is_whole and index.segments_in(claimed.label) - fact.labels - fact.context:
        return Objection("is the whole company's in the evidence", firm=False)
    return None


def _other_item(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Objection | None:
    """In "Peru and Chile made 50% and 27%, respectively", each figure is one name's alone."""
    mine = fact.said.names
    for item in index.neighbours(fact) if fact.kind == "prose" and mine else ():
        theirs = item.said.names
        is_listed = (item.words, item.said.clause) == (fact.words, fact.said.clause)
        is_named = theirs - mine and theirs <= claimed.label and not (mine - theirs) & claimed.words
        if is_listed and is_named and not same_size(claimed, item):
            says_more = claimed.label - terms_of(item.words) - item.entity - PHRASING
            reason = f"is another's in “{fact.words[:160]}”"
            return Objection(reason, instead=None if says_more else item)
    return None


def _other_whole(claimed: Mention, fact: WordedFact) -> Objection | None:
    """A share of one thing is no share of another, nor another thing's share, nor a change."""
    if claimed.quantity.unit != "%" or claimed.is_change or not (mine := whole_in(claimed)):
        return None
    theirs = whole_in(fact.said) & METRICS
    is_another = theirs and mine & METRICS and not same_metric(mine & METRICS, theirs)
    part = claimed.label & METRICS - mine
    around = fact.labels.union(fact.context, fact.said.words)
    if fact.said.change or is_another or (part and not same_metric(part, around & METRICS)):
        return Objection("is no share of that in the evidence", firm=False)
    return None


def _metric(claimed: Mention, fact: WordedFact) -> Objection | None:
    said = fact.said
    mine = claimed.label & METRICS
    theirs = said.label & METRICS or said.words & METRICS or fact.context & METRICS
    if mine and theirs and not same_metric(mine, theirs | fact.metrics):
        firm = fact.kind != "prose" and bool(said.label & METRICS)
        return Objection(f"measures something else in “{fact.words[:90]}”", firm)
    for kind, other in [("@yoy", "@qoq"), ("@qoq", "@yoy")]:
        if kind in claimed.label and other in said.label and kind not in said.label:
            return Objection("is measured against another period in the evidence")
    topic = claimed.words - claimed.owners
    if topic and fact.core and not topic & (fact.labels | fact.context) and not (mine and theirs):
        translated = bool(HAN.search(claimed.clause)) != bool(HAN.search(fact.words))
        if not translated and not claimed.owners & fact.core - said.owners:
            return Objection(f"is about something else in “{fact.words[:90]}”", firm=False)
    return None


def basis_objection(claimed: Mention, fact: WordedFact) -> Objection | None:
    added = claimed.label & QUALIFIERS - fact.said.words - fact.labels - fact.context
    # "Expects" holds for a whole sentence, and "adjusted" for one figure.
    if added or fact.name & QUALIFIERS - subject_of(claimed) - (claimed.words & {"@forecast"}):
        return Objection("is adjusted or forecast on one side only", firm=False)
    return None


def same_metric(one: Terms, other: Terms) -> bool:
    vague = "@profit" in one | other and bool(one & PROFITS and other & PROFITS)
    return vague or bool(one & other)


def _rival(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Iterator[Objection]:
    """Whether the claim's words describe another figure beside `fact` better."""
    subject = subject_of(claimed) - _section_named(claimed, fact, index)
    own = fit_of(claimed, fact, subject)
    rivals = (
        fit_of(claimed, rival, subject)
        for rival in index.neighbours(fact)
        if rival.kind == fact.kind
        and subject & rival.labels
        and _could_be_meant(claimed, rival, fact)
    )
    fits = list(rivals)
    # The text above a table may name any of its rows, so a row's own label counts for more.
    by_label = [
        rival
        for rival in fits
        if fact.kind == "cell"
        and own.own < rival.own
        and (rival.own - own.own - (PHRASING - {"total"})) & rival.fact.core
        and rival.unsaid <= rival.fact.metrics
    ]
    for rival in best_of(by_label or fits)[:1]:
        if fact.kind == "prose" and rival.fact.words == fact.words:
            better = len(rival.own - own.own - PHRASING) > len(own.own - rival.own - PHRASING)
        elif fact.kind == "prose":
            better = len(rival.own - own.own - fact.context) > 2 * len(own.own - rival.own)
        else:
            other_line = rival.fact.core != fact.core or rival.fact.name < fact.name
            more = rival.own - own.own - fact.context
            says_more = len(more) > len(rival.unsaid) or (other_line and not rival.unsaid)
            better = bool(by_label or (rival.rank < own.rank and says_more))
        if better:
            reason = (
                f"belongs to “{fact.words[:90]}”, but the claim describes “{rival.fact.words[:90]}”"
            )
            yield Objection(reason, firm=fact.kind != "prose")


def _section_named(claimed: Mention, fact: WordedFact, index: EvidenceIndex) -> Terms:
    """Under the heading "Pharmacy Services", those words name no row "Services"."""
    section = index.sections_of(fact)[0]
    return section if section < subject_of(claimed) and not section & METRICS else frozenset()


def _could_be_meant(claimed: Mention, rival: WordedFact, fact: WordedFact) -> bool:
    if rival.kind == "prose":
        mine, theirs = fact.readings[0], rival.readings[0]
        comparable = (mine.unit, mine.currency) == (theirs.unit, theirs.currency)
    else:
        comparable = any(same_kind(claimed, reading, rival) for reading in rival.readings)
        comparable |= rival.kind == "cell" and rival.core != fact.core
    if rival.name == fact.name and rival.said.inherited == fact.said.inherited:
        return False  # another period, if the headings were read rightly
    if fact.periods and not rival.periods and rival.core == fact.core:
        return False
    agrees = same_size(claimed, rival) and same_sign(claimed, rival)
    return comparable and not agrees and can_be_then(claimed, rival)
