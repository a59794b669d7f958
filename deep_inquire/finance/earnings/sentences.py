"""Guidance in a sentence or a list item. A range is read only if all its words are understood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from deep_inquire.facts.periods.naming import Named
from deep_inquire.facts.vocabulary import is_inside_a_name
from deep_inquire.finance.earnings.bounds import Bounds, find_bounds
from deep_inquire.finance.earnings.measures import Measure, has_noun, is_effect, measure_of
from deep_inquire.finance.earnings.phrases import (
    AHEAD,
    BASES,
    GROWS,
    MOVES,
    Phrase,
    blanked,
    read_phrase,
)
from deep_inquire.finance.earnings.releases import COMPARISON, Release, is_known, one_period, within
from deep_inquire.finance.earnings.statements import Context, Range, Statement, ranged
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot, When

# Where the words after a number stop being about it.
_TAIL_END = re.compile(
    rf"(?i)[{COMPARISON},;:.(“”\"]|\)(?!\w)|\s[-–—]\s|\b(?:and|or(?! more| less| higher| better)|with|while|but|"
    r"up|down|from(?! continuing| operat)|compared|versus|vs|driven|due|based|given|including|"
    r"reflecting|representing|primarily|which|as(?![ -]reported| adjusted)|assuming|to(?! share))\b"
)
_BREAK = re.compile(r"[,;:“”\"•]|\s[-–—]\s")
_VERB = re.compile(
    r"(?i)\b(?:expect(?:s|ing)?|anticipat(?:es?|ing)|projects?|forecasts|sees|impl(?:y|ies))\b"
)
_SHORT_ASIDE = re.compile(r"\([^()]{0,80}\)")
_IN_A_PART = re.compile(r"(?i)\W*(?:in|for|at|within|across)\b(?! addition| light| line| view)")
_OWN_SUBJECT = re.compile(r"(?i)\b(?:we|company|management|and|it)(?: \w+){0,3}\W*$")
_FROM = re.compile(r"(?i)(?<!range )(?<!ranging )(?<!ranges )\bfrom\b(?: an?| the| range| of|\W)*$")
_BY = re.compile(r"(?i)\bby (?:approximately |about )?$")
_FROM_OR_BY = re.compile(r"(?i)\b(?:from|by)\b(?=(?: an?| the| range| of| about| approx\w+|\W)*$)")
_OF_ITS_NAME = frozenset({*BASES, "continuing", "per_share", "excluding"})


Said = tuple[Statement, Phrase]


@dataclass(frozen=True)
class Piece:
    text: str
    periods: tuple[Named, ...]

    @property
    def phrase(self) -> Phrase:
        return read_phrase(self.text)


@dataclass
class _Clause:
    """A number, the pieces of the sentence that lead up to it, and those that follow it."""

    bounds: Bounds
    before: list[Piece]
    tail: Piece
    after: list[Piece]  # which have only a basis or a period: ", on an adjusted basis"
    is_aside: bool  # in brackets

    @property
    def lead(self) -> str:
        return self.before[-1].text


class SentenceReader:
    """Reads from left to right, since each clause leaves things for the next to understand."""

    def __init__(
        self,
        release: Release,
        passage: Passage,
        sentence: str,
        context: Context,
        above: Said | None = None,
    ) -> None:
        """`above` is the line above in a list, which a line that says only "growth" is about."""
        self._passage, self._sentence, self._context = passage, sentence, context
        self._spot = Spot(
            passage=passage.digest, printed="", section=passage.heading, words=sentence
        )
        self._every = find_bounds(sentence)
        text = sentence
        for bounds in self._every:
            text = text[: bounds.start] + "\0" * (bounds.end - bounds.start) + text[bounds.end :]
        self._timed = release.timed(text)
        self._text = self._timed.text
        self._is_ahead, self._is_prior, self._is_apart = context.listing, False, context.of_a_part
        self._period: When | None = None
        self._above, self._move = above, ""
        self.last: Said | None = None  # which a nameless number goes on about
        self._recalled: Range | None = None
        self.statements: list[Statement] = []
        self.declined = False

    def read(self) -> "SentenceReader":
        clauses = list(self._clauses())
        self._closing = self._period_of([clauses[-1].tail, *clauses[-1].after]) if clauses else None
        if "respectively" in self._text:
            clauses = self._dealt_out(clauses)
        for clause in clauses:
            self._read(clause)
        return self

    def _clauses(self) -> Iterator[_Clause]:
        start = 0
        for number, bounds in enumerate(self._every):
            stop = next((one.start for one in self._every[number + 1 :]), len(self._text))
            before = list(self._pieces(start, bounds.start))
            end = self._tail_end(bounds.end, stop, is_last=stop == len(self._text))
            rest = list(self._pieces(end, stop))
            after = []
            for piece in rest if stop == len(self._text) else rest[:-1]:
                if piece.phrase.has("excluding"):
                    after.append(Piece("excluding", ()))
                elif (
                    piece.phrase.words
                    or _VERB.search(piece.text)
                    or re.match(r"\W*and\b", piece.text)
                ):
                    break
                elif stop == len(self._text) or not piece.periods:
                    after.append(piece)
            opened = self._text[: bounds.start]
            is_aside = opened.count("(") > opened.count(")")
            yield _Clause(bounds, before, self._piece(bounds.end, end), after, is_aside)
            start = end

    def _tail_end(self, start: int, stop: int, *, is_last: bool) -> int:
        text = _SHORT_ASIDE.sub(lambda aside: " " * len(aside[0]), self._text[start:stop])
        found = _TAIL_END.search(text)
        if found or is_last:
            return start + (found.start() if found else len(text))
        return start  # rows that were run together: "EPS $1 Adjusted EPS $2"

    def _pieces(self, start: int, end: int) -> Iterator[Piece]:
        text = _SHORT_ASIDE.sub(lambda aside: " " * len(aside[0]), self._text[start:end])
        cuts = [m.start() for m in _BREAK.finditer(text) if not is_inside_a_name(text, m.start())]
        cuts += [m.start() for m in _VERB.finditer(text) if not text[: m.start()].endswith(" to ")]
        cuts += [m.start() for m in re.finditer(r"(?i)\bcontinues? to (?:expect|anticip)", text)]
        edges = [0, *sorted(cuts), len(text)]
        for left, right in zip(edges, edges[1:], strict=False):
            yield self._piece(start + left, start + right)

    def _piece(self, start: int, end: int) -> Piece:
        periods = tuple(named for named in self._timed.periods if start <= named.start < end)
        return Piece(self._text[start:end], periods)

    def _period_of(self, pieces: list[Piece]) -> When | None:
        return one_period([n for piece in pieces for n in piece.periods], self._sentence)

    def _dealt_out(self, clauses: list[_Clause]) -> list[_Clause]:
        """ "GAAP and non-GAAP margins of 73% and 74%, respectively, plus or minus 50 bps"."""
        lead = clauses[0].lead if clauses else ""
        both = re.search(r"(?i)\b((?:non-)?GAAP|adjusted) and ((?:non-)?GAAP|adjusted)\b", lead)
        is_pair = both and len(clauses) > 1 and clauses[1].lead.strip() == "and"
        has_tolerance = len(clauses) == 3 and "plus or" in clauses[2].lead
        if not (both and is_pair and len(clauses) == 2 + has_tolerance):
            self._is_apart = True
            return clauses
        tolerance = clauses[2].bounds.first if has_tolerance else None
        return [
            replace(
                clause,
                bounds=replace(clause.bounds, tolerance=tolerance or clause.bounds.tolerance),
                before=[
                    *clauses[0].before[:-1],
                    replace(clauses[0].before[-1], text=lead.replace(both[0], basis)),
                ],
                tail=clauses[1].tail,
                after=clauses[-1].after,
            )
            for clause, basis in zip(clauses, both.groups(), strict=False)
        ]

    def _read(self, clause: _Clause) -> None:
        own, asides = _divided(clause)
        phrase = _phrase_of(own, clause)
        self._heed(asides, clause)
        self._is_ahead = self._is_ahead or any(piece.phrase.has(*AHEAD) for piece in own)
        period = self._period_of([*own, clause.tail, *clause.after])
        if phrase.has("past") or not self._is_ahead:
            self._is_ahead, self.last = False, None
        elif self._is_recalled(clause, phrase):
            self._recall(clause, phrase, period)
        elif phrase.has("compared") or self._is_compared(clause):
            self.last = self.last if clause.is_aside else None
        elif is_effect(phrase):
            self.last = None
        elif self._is_apart or not self._state(clause, phrase, period):
            self.last, self.declined = None, True

    def _heed(self, asides: list[Piece], clause: _Clause) -> None:
        """What stands before a name can still say when, and of whom."""
        for piece, following in zip(asides, clause.before[1:], strict=False):
            phrase = piece.phrase
            is_subject = bool(_VERB.match(following.text)) or following.phrase.has("keeps")
            is_another = is_subject and phrase.words and not _OWN_SUBJECT.search(piece.text)
            in_a_part = phrase.words and (_IN_A_PART.match(piece.text) or following.text[:1] == ":")
            self._is_apart |= bool(is_another or in_a_part or phrase.has("apart", "withdrawn"))
            self._is_ahead |= phrase.has(*AHEAD)
            if is_subject:
                self._is_prior = phrase.has("prior", "past") and not _OWN_SUBJECT.search(piece.text)
            if piece.periods and (not phrase.words or phrase.has(*AHEAD)):
                self._period = self._period_of([piece])
            if not phrase.words or phrase.has("excluding"):
                marks = self._context.marks | phrase.marks & {*BASES, "excluding", "continuing"}
                self._context = replace(self._context, marks=marks)

    def _is_recalled(self, clause: _Clause, phrase: Phrase) -> bool:
        if phrase.has("prior") and not phrase.has("kept"):
            self._is_prior = self._is_prior or not (clause.is_aside or not phrase.words)
            return True
        if re.search(r"(?i)\bnow\b", " ".join(piece.text for piece in clause.before)):
            self._is_prior = False
        return self._is_prior or bool(
            _FROM.search(clause.lead) and not self._is_a_move(clause, phrase)
        )

    def _is_a_move(self, clause: _Clause, phrase: Phrase) -> bool:
        """ "Raises its guidance from $5 to $6" has two numbers, and no range."""
        is_followed = self._text[clause.bounds.end :].lstrip().startswith("to ")
        return bool(phrase.has("raised", "lowered") and clause.bounds.last and not is_followed)

    def _is_compared(self, clause: _Clause) -> bool:
        start = clause.bounds.start - len(clause.lead)
        is_base = any(start <= named.start < clause.bounds.start for named in self._timed.compared)
        return is_base and not self._is_named_first(clause, start)

    def _is_named_first(self, clause: _Clause, start: int) -> bool:
        """In "growth over 2022 of 5%" the number is the growth, and not 2022's."""
        base = next(named for named in self._timed.compared if named.start >= start)
        return read_phrase(self._text[start : base.start]).has("growth")

    def _recall(self, clause: _Clause, phrase: Phrase, period: When | None) -> None:
        """A range that is recalled is no new one, but it tells how the new one moved."""
        last = self.last
        self._period = self._period or (period if phrase.words else None)
        if phrase.words and not last and _FROM.search(clause.lead):
            self._await_the_new(clause, phrase, period)
            return
        self.last = last if clause.is_aside else None
        if not last or phrase.words or period or self._is_compared(clause):
            return
        statement, said = last
        is_sure = phrase.has("prior", "forecast") or clause.bounds.last or said.has(*MOVES)
        end = clause.bounds.end + len(clause.tail.text)
        if not is_sure or any(clause.bounds.end <= n.start <= end for n in self._timed.compared):
            return
        # The "up" of "up from" is the move's, but that of "previously down 2%" is the range's.
        own = read_phrase(re.split(r"(?i)\bfrom\b", clause.lead)[-1]).marks
        marks = own - {"prior", "compared"} | ({"growth"} if said.has(*GROWS) else set())
        if said.has("fall") and not own & {"rise", "fall"}:
            return
        found = self._ranged(statement.measure, clause.bounds, Phrase(said.words, marks))
        if found and (found[0], found[1].unit) == (statement.measure, statement.range.unit):
            self.statements[-1] = replace(statement, previous=found[1])

    def _await_the_new(self, clause: _Clause, phrase: Phrase, period: When | None) -> None:
        """ "Raises its guidance from $5 - $6 to $6 - $7" names the measure before the old range."""
        is_followed = self._text[clause.bounds.end :].lstrip().startswith("to ")
        if is_followed and phrase.has("forecast") and self._state(clause, phrase, period):
            self._recalled = self.statements.pop().range
        else:
            self.last, self.declined = None, True

    def _state(self, clause: _Clause, phrase: Phrase, period: When | None) -> bool:
        bounds, previous, self._recalled = clause.bounds, self._recalled, None
        last = self.last or (self._above if phrase.has("growth") else None)
        self._above = None
        if phrase.words:
            self._period = self._period_of(_divided(clause)[0]) or self._period
            period = period or self._period or self._closing
        elif last:
            period = period or last[0].period
            phrase = _going_on(last, phrase, bounds, is_new=previous is not None)
        period = within(period, self._context.period)
        if not phrase.has(*BASES):
            phrase = phrase.marked(self._context.marks & BASES)
        phrase = phrase.marked(self._context.marks - BASES)
        measure = measure_of(phrase) if phrase.words else None
        is_step = _BY.search(clause.lead) and (phrase.has(*MOVES) or not phrase.has(*GROWS))
        if not (measure and period and is_known(period)) or is_step:
            return False
        if phrase.words and _FROM.search(clause.lead) and self._is_a_move(clause, phrase):
            assert bounds.last
            old = self._ranged(measure, replace(bounds, last=None), phrase)
            previous, bounds = old and old[1], replace(bounds, first=bounds.last, last=None)
        if not (found := self._ranged(measure, bounds, phrase)):
            return False
        moves = phrase.marks & MOVES or ({"kept"} if phrase.has("keeps") else set())
        move = next(iter(moves)) if len(moves) == 1 else ""
        goes_on = (
            not moves and clause.lead.lstrip(" ,").startswith("and") and phrase.has("forecast")
        )
        self._move = move = self._move if goes_on and not _VERB.search(clause.lead) else move
        for one in _on_each_basis(found[0]):
            statement = Statement(
                measure=one, period=period, range=found[1], previous=previous, move=move
            )
            self.statements.append(statement)
        self.last = statement, phrase
        return True

    def _ranged(
        self, measure: Measure, bounds: Bounds, phrase: Phrase
    ) -> tuple[Measure, Range] | None:
        return ranged(measure, bounds, phrase, self._context.units, self._passage, self._spot)


def _divided(clause: _Clause) -> tuple[list[Piece], list[Piece]]:
    """The pieces before a number that are its own, and those before them."""
    before = [*clause.before[:-1], replace(clause.before[-1], text=_unled(clause.lead))]
    first = len(before) - 1
    if not (before[first].phrase.words or clause.tail.phrase.words):
        named = (n for n in range(first - 1, -1, -1) if before[n].phrase.words)
        nearest = next(named, None)
        if nearest is not None and has_noun(before[nearest].phrase):
            first = nearest
    piece = before[first]
    rest, joint, name = piece.text.rpartition(" and ")
    if joint and not has_noun(read_phrase(rest)) and _EXPLAINS.search(rest):
        return [replace(piece, text=name), *before[first + 1 :]], before[:first]
    return before[first:], before[:first]


_EXPLAINS = re.compile(r"(?i)\b(?:driven|due|based|given|reflecting|primarily|with)\b")


def _unled(text: str) -> str:
    text = re.sub(r"(?i)\bfrom(?= (?:\w+ )?(?:prior|previous))", " ", text)
    found = _FROM_OR_BY.search(text)
    return blanked(text, *found.span()) if found else text


def _phrase_of(own: list[Piece], clause: _Clause) -> Phrase:
    """A name on both sides of a number makes one that no measure has."""
    before = read_phrase(" ".join(piece.text for piece in own))
    after = read_phrase(clause.tail.text)
    joint = ("a",) if before.words and after.words else ()
    marks = before.marks | after.marks - {"prior", "compared", *AHEAD}
    for piece in clause.after:
        marks |= piece.phrase.marks & {*BASES, "excluding", "continuing", "apart", "kept"}
    return Phrase((*before.words, *joint, *after.words), marks)


def _going_on(last: Said, phrase: Phrase, bounds: Bounds, *, is_new: bool) -> Phrase:
    """A number with no name is the last measure again: its growth, or on another basis."""
    statement, said = last
    if is_new:
        return said.marked(phrase.marks)
    marks = said.marks & (_OF_ITS_NAME | MOVES | {"keeps"})
    if phrase.has(*BASES):
        # "Or 8% in constant currency" is still adjusted, but "$2 on a GAAP basis" is not.
        marks -= BASES if phrase.has("gaap", "adjusted", "organic") else {"gaap"}
    is_same_form = statement.measure.form != "level" and bounds.unit and not phrase.has(*GROWS)
    if is_same_form:
        marks |= said.marks & GROWS
    return Phrase(said.words, marks | phrase.marks)


def _on_each_basis(measure: Measure) -> list[Measure]:
    """ "GAAP and non-GAAP tax rates of 16%" is two ranges."""
    if not (measure.says_gaap and not measure.is_plain):
        return [measure]
    return [
        replace(measure, adjusted=False, constant_currency=False, organic=False),
        replace(measure, says_gaap=False),
    ]
