"""A sentence cut into clauses: each number with the words that are about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from deep_inquire.facts.periods.naming import Named
from deep_inquire.facts.vocabulary import is_inside_a_name
from deep_inquire.finance.earnings.bounds import Bounds, find_bounds
from deep_inquire.finance.earnings.measures import has_noun
from deep_inquire.finance.earnings.phrases import AHEAD, BASES, Phrase, blanked, read_phrase
from deep_inquire.finance.earnings.releases import COMPARISON, Release, one_period
from deep_inquire.types.facts import When

VERB = re.compile(
    r"(?i)\b(?:expect(?:s|ing)?|anticipat(?:es?|ing)|projects?|forecasts|sees|impl(?:y|ies))\b"
)
_KEEPS = re.compile(r"(?i)\bcontinues? to (?:expect|anticip)")
# Where the words after a number stop being about it.
_TAIL_END = re.compile(
    rf"(?i)[{COMPARISON},;:.(“”\"]|\)(?!\w)|\s[-–—]\s|\b(?:and|or(?! more| less| higher| better)"
    r"|with|while|but|up|down|from(?! continuing| operat)|compared|versus|vs|driven|due|based|given"
    r"|including|reflecting|representing|primarily|which|as(?![ -]reported| adjusted)|assuming"
    r"|to(?! share))\b"
)
_BREAK = re.compile(r"[,;:“”\"•]|\s[-–—]\s")
_SHORT_ASIDE = re.compile(r"\([^()]{0,80}\)")
_EXPLAINS = re.compile(r"(?i)\b(?:driven|due|based|given|reflecting|primarily|with)\b")
_FROM = re.compile(r"(?i)(?<!range )(?<!ranging )(?<!ranges )\bfrom\b(?: an?| the| range| of|\W)*$")
_FROM_OR_BY = re.compile(
    r"(?i)\b(?:from|by)\b(?=(?: an?| the| range| of| about| approx\w+|\W)*$)"
    r"|\bfrom(?= (?:\w+ )?(?:prior|previous))"
)
_TWO_BASES = re.compile(r"(?i)\b((?:non-)?GAAP|adjusted) and ((?:non-)?GAAP|adjusted)\b")
_FROM_AFAR = frozenset({*BASES, "excluding", "continuing", "apart", "kept"})


@dataclass(frozen=True)
class Piece:
    text: str
    periods: tuple[Named, ...] = ()

    @property
    def phrase(self) -> Phrase:
        return read_phrase(self.text)


@dataclass(frozen=True)
class Clause:
    bounds: Bounds
    before: tuple[Piece, ...]  # since the last number's tail
    tail: Piece
    after: tuple[Piece, ...]  # which have only a basis or a period: ", on an adjusted basis"
    is_aside: bool  # in brackets
    leads_to_another: bool  # "to" follows its number

    @property
    def lead(self) -> str:
        return self.before[-1].text

    @property
    def follows_from(self) -> bool:
        return bool(_FROM.search(self.lead))

    @cached_property
    def own(self) -> list[Piece]:
        """The pieces before its number, back to the one that has its name."""
        lead = _FROM_OR_BY.sub(lambda word: " " * len(word[0]), self.lead)
        pieces = [*self.before[:-1], replace(self.before[-1], text=lead)]
        first = len(pieces) - 1
        if not (pieces[first].phrase.words or self.tail.phrase.words):
            named = [place for place, piece in enumerate(pieces) if piece.phrase.words]
            first = named[-1] if named and has_noun(pieces[named[-1]].phrase) else first
        rest, joint, name = pieces[first].text.rpartition(" and ")
        if joint and _EXPLAINS.search(rest) and not has_noun(read_phrase(rest)):
            pieces[first] = replace(pieces[first], text=name)  # "driven by demand and EPS of"
        return pieces[first:]

    @property
    def earlier(self) -> Iterator[tuple[Piece, Piece]]:
        """The pieces before its own, each with the one after it."""
        return pairwise(self.before[: len(self.before) - len(self.own) + 1])

    @cached_property
    def phrase(self) -> Phrase:
        """A name on both sides of a number makes one that no measure has."""
        before, after = read_phrase(" ".join(piece.text for piece in self.own)), self.tail.phrase
        joint = ("a",) if before.words and after.words else ()
        marks = before.marks | after.marks - {"prior", "compared", *AHEAD}
        marks = marks.union(*(piece.phrase.marks & _FROM_AFAR for piece in self.after))
        return Phrase((*before.words, *joint, *after.words), marks)


class Sentence:
    def __init__(self, text: str, release: Release) -> None:
        self.text, self._every = text, find_bounds(text)
        for bounds in self._every:
            text = blanked(text, bounds.start, bounds.end, "\0")
        self.timed = release.timed(text)
        self._words = self.timed.text

    def clauses(self) -> list[Clause] | None:
        """None if it cannot be told which number goes with which name."""
        clauses = list(self._clauses())
        return _dealt_out(clauses) if "respectively" in self.text else clauses

    def period_of(self, *pieces: Piece) -> When | None:
        return one_period([named for piece in pieces for named in piece.periods], self.text)

    def is_of_the_base(self, clause: Clause) -> bool:
        """Whether its number is that of a period compared with. In "growth over 2022 of", no."""
        start = clause.bounds.start - len(clause.lead)
        base = next(
            (n for n in self.timed.compared if start <= n.start < clause.bounds.start), None
        )
        return bool(base and not read_phrase(self._words[start : base.start]).has("growth"))

    def is_dated_back(self, clause: Clause) -> bool:
        """As in "up from $5 million a year ago"."""
        end = clause.bounds.end + len(clause.tail.text)
        return any(clause.bounds.end <= named.start <= end for named in self.timed.compared)

    def _clauses(self) -> Iterator[Clause]:
        start, words = 0, self._words
        for number, bounds in enumerate(self._every):
            stop = next((one.start for one in self._every[number + 1 :]), len(words))
            found = _TAIL_END.search(self._without_asides(bounds.end, stop))
            # With no break before the next number, rows were run together: "EPS $1 Revenue $2".
            end = (
                bounds.end + found.start() if found else stop if stop == len(words) else bounds.end
            )
            yield Clause(
                bounds,
                before=tuple(self._pieces(start, bounds.start)),
                tail=self._piece(bounds.end, end),
                after=tuple(self._afterthoughts(end, stop)),
                is_aside=words.count("(", 0, bounds.start) > words.count(")", 0, bounds.start),
                leads_to_another=words[bounds.end :].lstrip().startswith("to "),
            )
            start = end

    def _afterthoughts(self, start: int, stop: int) -> Iterator[Piece]:
        is_last = stop == len(self._words)
        for piece in list(self._pieces(start, stop))[: None if is_last else -1]:
            if piece.phrase.has("excluding"):
                yield Piece("excluding")
            elif piece.phrase.words or VERB.search(piece.text) or re.match(r"\W*and\b", piece.text):
                return
            elif is_last or not piece.periods:
                yield piece

    def _pieces(self, start: int, end: int) -> Iterator[Piece]:
        text = self._without_asides(start, end)
        cuts = [m.start() for m in _BREAK.finditer(text) if not is_inside_a_name(text, m.start())]
        cuts += [m.start() for m in VERB.finditer(text) if not text[: m.start()].endswith(" to ")]
        cuts += [m.start() for m in _KEEPS.finditer(text)]
        for left, right in pairwise([0, *sorted(cuts), len(text)]):
            yield self._piece(start + left, start + right)

    def _piece(self, start: int, end: int) -> Piece:
        periods = tuple(named for named in self.timed.periods if start <= named.start < end)
        return Piece(self._words[start:end], periods)

    def _without_asides(self, start: int, end: int) -> str:
        return _SHORT_ASIDE.sub(lambda aside: " " * len(aside[0]), self._words[start:end])


def _dealt_out(clauses: list[Clause]) -> list[Clause] | None:
    """For "GAAP and non-GAAP margins of 73% and 74%, respectively, plus or minus 50 bps"."""
    has_tolerance = len(clauses) == 3 and "plus or" in clauses[2].lead
    if len(clauses) != 2 + has_tolerance or clauses[1].lead.strip() != "and":
        return None
    *earlier, lead = clauses[0].before
    if not (both := _TWO_BASES.search(lead.text)):
        return None
    tolerance = clauses[2].bounds.first if has_tolerance else None
    return [
        replace(
            clause,
            bounds=replace(clause.bounds, tolerance=tolerance or clause.bounds.tolerance),
            before=(*earlier, replace(lead, text=lead.text.replace(both[0], basis))),
            tail=clauses[1].tail,
            after=clauses[-1].after,
        )
        for clause, basis in zip(clauses, both.groups(), strict=False)
    ]
