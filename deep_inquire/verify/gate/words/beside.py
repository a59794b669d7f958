"""A rise or a fall that a longer sentence mentions with no figure: "…, while inventories fell"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deep_inquire.facts.periods.naming import periods_in, without_periods
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import read_movement
from deep_inquire.facts.vocabulary import (
    METRICS,
    PHRASING,
    is_inside_a_name,
    names_in,
    pattern_of,
    terms_of,
)
from deep_inquire.types.facts import When
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.trends import settle_movement

_NEW_CLAUSE = re.compile(
    r"(?i)[;,] |\.$|\b(?:while|whereas|but|although|despite)\b| and (?=an? |the )"
)
_AS_A_NOUN = re.compile(
    rf"(?i)\W*(?:and |with )?an? (?:\w+ )?(?:({pattern_of('rise')}|rise)|{pattern_of('fall')}|fall)"
    r" in (.+)"
)
_DEGREE = re.compile(r" (?:slightly|sharply|modestly|significantly|substantially)\b")
_FIRST_VERB = re.compile(rf"(?i){pattern_of('rose', 'fell', 'acts')}|\b(?:was|were|is|are)\b|\d|$")
_NOT_ASSERTED = re.compile(
    rf"(?i){pattern_of('unsure')}|\b(?:not|no|never|excluding|without|expect\w*|segment|division)\b"
)


def reversed_move(
    sentence: str, understood: When | None, cited: Sequence[str], index: EvidenceIndex
) -> tuple[str, Found] | None:
    """Those words, and the figures that moved the other way."""
    if _NOT_ASSERTED.search(sentence):
        return None
    for words, said in _moves(sentence, understood):
        found = settle_movement(said, cited, index)
        if found.finding == "contradicted" and _is_of_the_whole(sentence, found, index):
            return words, found
    return None


def _moves(sentence: str, understood: When | None) -> Iterator[tuple[str, Mention]]:
    periods = periods_in(sentence)
    dated = sorted({w for w in periods if w.year}, key=lambda w: (w.year, w.part, w.month))
    if len(dated) > 2 or any(when.months and not when.year for when in periods):
        return
    bare = without_periods(sentence)
    breaks = [cut for cut in _NEW_CLAUSE.finditer(bare) if not is_inside_a_name(bare, cut.start())]
    starts, ends = [0, *(cut.end() for cut in breaks)], [*(cut.start() for cut in breaks), None]
    for start, end in zip(starts, ends, strict=True):
        clause = bare[start:end]
        as_a_verb = _DEGREE.sub("", clause)
        if noun := _AS_A_NOUN.fullmatch(clause):
            as_a_verb = f"{noun[2]} {'rose' if noun[1] else 'fell'}"
        # With two periods, only a comparison says which is which.
        if (said := read_movement(as_a_verb)) and (len(dated) < 2 or " compared " in clause):
            own = tuple(dated[-1:]) or ((understood,) if understood else ())
            yield sentence[start:end].strip(), replace(said, periods=own, against=tuple(dated[:-1]))


def _is_of_the_whole(sentence: str, found: Found, index: EvidenceIndex) -> bool:
    """After "Footwear did well" or "In Europe", any line may be only that part's."""
    fact, bare = found.facts[0], without_periods(sentence)
    known = index.with_aliases(fact.entity) | fact.labels | METRICS | PHRASING
    opening = _FIRST_VERB.split(bare, maxsplit=1)[0]
    others = terms_of(opening) | names_in(bare, starts_sentence=True)[0]
    return not (others | index.segments_in(terms_of(bare))) - known
