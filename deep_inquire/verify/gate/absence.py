"""A sentence that says what the evidence lacks is a claim about all of the run's evidence."""

import re
from dataclasses import replace

from deep_inquire.facts.periods.naming import find_periods, periods_in, without_periods
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.cleaning import plain
from deep_inquire.text.words import terms
from deep_inquire.types.claims import Claim
from deep_inquire.types.facts import When
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.places import place_of, shown_value, spots_of
from deep_inquire.verify.gate.kinds import is_about_the_evidence

# Any other word may narrow what is said to be missing, as "explain" and "by division" do.
_FRAME = (
    "the available evidence sources documents filings passages do does not give provide state"
    " report include contain show disclose a figure for net total"
)
_FORMS = {
    "10-K": re.compile(r"10-K|annual report"),
    "10-Q": re.compile(r"10-Q|quarterly report"),
    "release": re.compile(r"(?:earnings |press )?release"),
}


def with_absence_checked(checked: Checked, index: EvidenceIndex) -> Checked:
    """Contradicted if the run has the very figure that is said to be missing, and else open."""
    sentence = plain(checked.body)
    if checked.claim or checked.segment.kind != "sentence" or not is_about_the_evidence(sentence):
        return checked
    fact = _denied_fact(sentence, checked.segment.period, index)
    if fact is None:
        reason = "It says what the evidence lacks, which code could not tell."
        claim = Claim(text=sentence, verdict="unchecked", method="none", reason=reason)
        return replace(checked, claim=claim, open=True)
    claim = Claim(
        text=sentence,
        verdict="unsupported",
        method="figure",
        evidence=(fact.key,),
        reason=f"The evidence does give it: {shown_value(fact)}.",
        support=(fact.words,),
        finding="contradicted",
        place=place_of(fact, index),
        right=shown_value(fact),
        against=spots_of([fact], index),
    )
    return replace(checked, claim=claim)


def _denied_fact(sentence: str, understood: When | None, index: EvidenceIndex) -> WordedFact | None:
    forms = {form for form, named in _FORMS.items() if named.search(sentence)}
    for named in _FORMS.values():
        sentence = named.sub("filing", sentence)
    periods = periods_in(sentence) or [understood or When()]
    if len(periods) != 1 or not periods[0].year:
        return None
    undated = without_periods(sentence, find_periods(sentence))
    frame = terms_of(" , ".join(_FRAME.split()))
    meant, said = terms_of(undated) - frame, set(terms(undated)) - set(terms(_FRAME))
    companies = {fact.entity for facts in index.facts.values() for fact in facts if fact.entity}
    for fact in index.labelled(meant, ()):
        is_whose = bool(meant & fact.entity) or len(companies) == 1
        is_named = meant - fact.entity == fact.name - frame != frozenset()
        printed = {*terms(fact.words), *fact.entity}
        is_level = not (fact.said.is_change or fact.is_doubtful or fact.readings[0].unit == "%")
        is_stated = is_level and index.is_in_a_statement(fact) and _is_then(periods[0], fact)
        passage = index.passages.get(fact.key)
        is_there = forms <= {passage.identity.form if passage else fact.figure and fact.figure.form}
        if is_whose and is_named and is_stated and is_there and said <= printed:
            return fact
    return None


def _is_then(when: When, fact: WordedFact) -> bool:
    """Only a whole year or a numbered quarter is told here."""
    if len(fact.periods) != 1 or when.month or when.earlier or when.calendar:
        return False
    own = fact.periods[0]
    if when.part:
        return (own.year, own.part, own.months) == (when.year, when.part, when.months)
    return own.year == when.year and own.months == 12 and when.months in (0, 12)
