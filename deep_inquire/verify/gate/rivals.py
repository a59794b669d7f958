"""Which of two figures in the evidence a claim's words describe."""

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.vocabulary import Terms
from deep_inquire.facts.worded import WordedFact


def year_terms(claimed: Mention) -> Terms:
    return frozenset(str(when.year) for when in claimed.periods)


def fits_better(claimed: Mention, rival: WordedFact, fact: WordedFact) -> bool:
    """Whether the claim's words pick out `rival` rather than `fact`."""
    everything = claimed.words | year_terms(claimed)
    unsaid, rival_unsaid = _unsaid(fact, everything), _unsaid(rival, everything)
    for words in (claimed.label | year_terms(claimed), *claimed.inherited):
        for_fact = words & fact.said.label - rival.said.label
        for_rival = words & rival.said.label - fact.said.label
        only_rival = for_rival - fact.context
        if for_fact and for_rival:
            if fact.kind == "prose":
                return len(only_rival) > 2 * len(for_fact)
            outweighs = len(only_rival) > len(for_fact - rival.context)
            return (rival_unsaid < 1 <= unsaid) or (outweighs and rival_unsaid <= unsaid)
        if for_fact:
            # Its own words are only the caption's, while the rival is named in full.
            named = fact.kind == "cell" and rival.core and rival_unsaid < 1 <= unsaid
            return bool(named) and rival.core != fact.core and for_fact <= rival.context
        if for_rival:
            return bool(only_rival or unsaid)
    if fact.kind == "prose":
        return False
    if fact.kind == "cell" and fact.said.inherited != rival.said.inherited:
        section, rival_section = (everything & f.said.inherited[0] for f in (fact, rival))
        if fact.core == rival.core:
            return section < rival_section
    return rival_unsaid < min(1, unsaid) and bool(rival.core & everything)


def _unsaid(fact: WordedFact, words: Terms) -> float:
    """How much of a fact's name the claim leaves out. "Total" often goes without saying."""
    return sum(0.5 if word == "total" else 1 for word in fact.core - words)
