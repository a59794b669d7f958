"""Whether a statement has been made already, in the same words or nearly."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from deep_inquire.generator.report.citations import without_keys
from deep_inquire.text.caches import while_busy
from deep_inquire.text.cues import cues
from deep_inquire.text.words import terms

_SHARED = 0.8
_SHARED_BESIDE_FIGURES = 0.6  # two writers word the same figures differently
_NUMBER_OR_NAME = re.compile(r"\d+(?:[.,]\d+)*|\b[A-Z][^\W\d]*")


@dataclass(frozen=True)
class Gist:
    words: frozenset[str]
    particulars: frozenset[str]  # one new number, name or turn makes a statement new
    share: float  # of its words, that an earlier statement must have for it to be a repeat

    @staticmethod
    @while_busy(4096)  # each paragraph is held against all that came before it
    def of(statement: str) -> "Gist":
        text = without_keys(statement)
        particulars = cues("turning", text)
        for found in _NUMBER_OR_NAME.findall(text):
            particulars.update([found] if found[0].isdigit() else terms(found))
        words = terms(text) or text.lower().split()
        share = _SHARED if sum(map(_is_a_figure, particulars)) < 2 else _SHARED_BESIDE_FIGURES
        return Gist(frozenset(words), frozenset(particulars), share)

    def adds_nothing_to(self, earlier: "Gist") -> bool:
        return (
            len(self.words & earlier.words) >= self.share * len(self.words)
            and self.particulars <= earlier.particulars | earlier.words
        )


def _is_a_figure(particular: str) -> bool:
    is_a_year = len(particular) == 4 and particular.isdigit()
    return particular[0].isdigit() and not is_a_year


class Said:
    """The statements made so far."""

    def __init__(self, statements: Iterable[str] = ()) -> None:
        self._gists = [Gist.of(statement) for statement in statements]

    def __contains__(self, statement: str) -> bool:
        gist = Gist.of(statement)
        return any(gist.adds_nothing_to(earlier) for earlier in self._gists)

    def admit(self, statement: str) -> bool:
        """Takes note of `statement`, and tells whether it is new."""
        if statement in self:
            return False
        self._gists.append(Gist.of(statement))
        return True
