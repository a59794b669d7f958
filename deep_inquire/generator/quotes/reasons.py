"""How well a sentence answers "why did it change?": it says that it moved, then, and for what."""

import re

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.vocabulary import pattern_of, term_list
from deep_inquire.generator.quotes.excerpts import Excerpt
from deep_inquire.text.cues import cue
from deep_inquire.types.evidence import HEADING_SEPARATOR
from deep_inquire.types.facts import When

_RISE, _FALL = pattern_of("rise", "rose"), pattern_of("fall", "fell")
MOVE = re.compile(f"(?P<rise>{_RISE})|(?P<fall>{_FALL})", re.IGNORECASE)


class Why:
    def __init__(self, question: str, subject: set[str]) -> None:
        """`subject` has the terms for the thing that changed."""
        move = MOVE.search(question)
        self._direction = move and move.lastgroup
        self._subject = subject
        self._when = max(periods_in(question), key=lambda when: when.year, default=When())

    def fit(self, excerpt: Excerpt) -> float:
        if excerpt.table:
            return 0.6
        fit = 1.4 if cue("gives_cause", excerpt.text) else 0.9
        if self._is_of_another_time(excerpt):
            return 0.4 * fit
        move = MOVE.search(excerpt.text)
        if not move or not self._subject or fit < 1:
            return fit
        if not self._subject <= set(term_list(excerpt.text[: move.start()])):
            return 0.7 * fit  # it explains something else
        # Each segment's section has such a sentence too. The company's is under the line's name.
        headings = map(term_list, excerpt.heading.split(HEADING_SEPARATOR))
        fit *= 2.5 if any(self._subject == set(heading) for heading in headings) else 1
        return fit * (2 if self._direction in (None, move.lastgroup) else 1.2)

    def _is_of_another_time(self, excerpt: Excerpt) -> bool:
        asked, named = self._when, periods_in(excerpt.text)
        if not asked.year:
            return False
        lengths = {when.months or 3 * bool(when.part) for when in named} - {0}
        if lengths and (asked.months or (3 if asked.part else 12)) not in lengths:
            return True
        # A sentence may name only the year that it compares with.
        latest = max((when.year for when in named), default=0)
        return bool(latest) and latest not in (asked.year, asked.year - 1)
