"""The numbers of a sentence that was copied from a passage, each traced to its original."""

import re
from itertools import takewhile

from deep_inquire.facts.passages import spot_of
from deep_inquire.facts.worded import facts_in
from deep_inquire.text.numbers import Quantity, find_quantities
from deep_inquire.types.claims import Trace
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact

_FEWEST_WORDS = 2


def traces_of_copy(sentence: str, passage: Passage) -> tuple[Trace, ...]:
    """Of equal numbers, the original is the one among the same words. A tie is left untraced."""
    quantities = find_quantities(sentence)
    facts = [fact for fact in facts_in(passage) if fact.sentence] if quantities else []
    traces = []
    for said in quantities:
        alike = {(f.sentence, f.at): f for f in facts if f.printed.split() == said.text.split()}
        shared = {fact_at: _shared_words(sentence, said, f) for fact_at, f in alike.items()}
        most = max(_FEWEST_WORDS, max(shared.values(), default=0))
        best = [alike[fact_at] for fact_at, count in shared.items() if count == most]
        if len(best) == 1:
            spot = spot_of(best[0], passage)
            traces.append(Trace(said=said.text, at=said.span[0], spots=(spot,)))
    return tuple(traces)


def _shared_words(sentence: str, said: Quantity, fact: Fact) -> int:
    """How far the two run alike, on both sides of the number."""
    start, end = said.span
    before = _words(sentence[:start])[::-1], _words(fact.sentence[: fact.at])[::-1]
    after = _words(sentence[end:]), _words(fact.sentence[fact.at + len(fact.printed) :])
    pairs = (zip(*side, strict=False) for side in (before, after))
    return sum(len(list(takewhile(lambda pair: pair[0] == pair[1], side))) for side in pairs)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
