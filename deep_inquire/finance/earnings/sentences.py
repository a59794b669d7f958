"""Guidance in a sentence or a list item. A range is read only if all its words are understood."""

import re
from dataclasses import replace

from deep_inquire.finance.earnings.bounds import Bounds
from deep_inquire.finance.earnings.clauses import VERB, Clause, Sentence
from deep_inquire.finance.earnings.measures import Measure, is_effect, measure_of
from deep_inquire.finance.earnings.phrases import AHEAD, BASES, GROWS, MOVES, Phrase, read_phrase
from deep_inquire.finance.earnings.releases import Release, is_known, within
from deep_inquire.finance.earnings.statements import Context, Range, Statement, ranged
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot, When

Said = tuple[Statement, Phrase]

_IN_A_PART = re.compile(r"(?i)\W*(?:in|for|at|within|across)\b(?! addition| light| line| view)")
_OWN_SUBJECT = re.compile(r"(?i)\b(?:we|company|management|and|it)(?: \w+){0,3}\W*$")
_BY = re.compile(r"(?i)\bby (?:approximately |about )?$")
_BECAUSE_OF = re.compile(r"(?i)\b(?:guidance|outlook|forecast) +(?:on|as|with|following)\b")
_OF_THE_WHOLE = re.compile(r"(?i)\b(?:total|consolidated|group|company)\b|\beps\b|per share")
_OF_ITS_NAME = frozenset({*BASES, *MOVES, "keeps", "continuing", "per_share", "excluding"})


class SentenceReader:
    """Reads from left to right, since each clause leaves things for the next to understand."""

    def __init__(self, release: Release, passage: Passage, text: str, context: Context) -> None:
        self._passage, self._context, self._sentence = passage, context, Sentence(text, release)
        self._spot = Spot(passage=passage.digest, printed="", section=passage.heading, words=text)
        self._is_ahead, self._is_prior = context.listing, False
        self._is_apart = context.of_a_part or self._was_said_before(release)
        self._after_a_part = False  # after "Marine revenue", a margin may be Marine's too
        self._period: When | None = None
        self._closing: When | None = None  # a period at the end, which is for all that lack one
        self._move = ""
        self._old: Range | None = None  # a range that was recalled before the new one came
        self._above: Said | None = None
        self.last: Said | None = None  # which a number with no name goes on about
        self.statements: list[Statement] = []
        self.declined = False

    def read(self, above: Said | None) -> None:
        """`above` is the line above in a list, which a line that says only "growth" is about."""
        clauses = self._sentence.clauses()
        if not clauses:
            self.declined = True
            return
        end = clauses[-1]
        if not (end.before[-1].phrase.has("compared", "prior") or end.follows_from):
            self._closing = self._sentence.period_of(end.tail, *end.after)
        self._above = above
        for clause in clauses:
            self._heed_what_comes_before(clause)
            self._read(clause)
            self._above = None

    def _was_said_before(self, release: Release) -> bool:
        """As in "In April, the company forecast"."""
        timed = self._sentence.timed
        opening = (day.when for day in timed.days if not timed.text[: day.start].strip())
        return any(release.issued and when.month != release.issued.month for when in opening)

    def _heed_what_comes_before(self, clause: Clause) -> None:
        """It can still say when, and of whom."""
        for piece, following in clause.earlier:
            phrase = piece.phrase
            is_subject = bool(VERB.match(following.text)) or following.phrase.has("keeps")
            is_another = is_subject and phrase.words and not _OWN_SUBJECT.search(piece.text)
            in_a_part = phrase.words and (_IN_A_PART.match(piece.text) or following.text[:1] == ":")
            self._is_apart |= bool(is_another or in_a_part or phrase.has("apart", "withdrawn"))
            # A verb holds for the rest of its sentence, but "guidance" only for a list it opens.
            opens = phrase.has("forecast") and following.text.startswith((":", ","))
            self._is_ahead |= opens or phrase.has("expects", "keeps")
            if is_subject:
                self._is_prior = phrase.has("prior", "past") and not _OWN_SUBJECT.search(piece.text)
            if piece.periods and (not phrase.words or phrase.has(*AHEAD)):
                self._period = self._sentence.period_of(piece)
            if not phrase.words or phrase.has("excluding"):
                marks = self._context.marks | phrase.marks & {*BASES, "excluding", "continuing"}
                self._context = replace(self._context, marks=marks)

    def _read(self, clause: Clause) -> None:
        phrase = clause.phrase
        self._is_ahead |= any(
            piece.phrase.has(*AHEAD) and not _BECAUSE_OF.search(piece.text) for piece in clause.own
        )
        period = self._sentence.period_of(*clause.own, clause.tail, *clause.after)
        if phrase.has("past") or not self._is_ahead:
            self._is_ahead, self.last = False, None
        elif self._is_recalled(clause):
            self._recall(clause, period)
        elif phrase.has("compared") or self._sentence.is_of_the_base(clause):
            self.last = self.last if clause.is_aside else None
        elif is_effect(phrase):
            self.last = None
        elif self._is_apart or not self._state(clause, period):
            self.last, self.declined = None, True

    def _is_recalled(self, clause: Clause) -> bool:
        phrase = clause.phrase
        if phrase.has("prior") and not phrase.has("kept"):
            self._is_prior |= bool(phrase.words) and not clause.is_aside
            return True
        if any("now" in piece.text.lower().split() for piece in clause.before):
            self._is_prior = False
        return self._is_prior or (clause.follows_from and not _is_a_move(clause))

    def _recall(self, clause: Clause, period: When | None) -> None:
        """A range that is recalled is no new one, but it tells how the new one moved."""
        last, phrase = self.last, clause.phrase
        self._period = self._period or (period if phrase.words else None)
        if phrase.words and not last and clause.follows_from:
            # "Raises its guidance from $5 - $6 to $6 - $7" has the name before the old range.
            if clause.leads_to_another and phrase.has("forecast") and self._state(clause, period):
                self._old = self.statements.pop().range
            else:
                self.last, self.declined = None, True
            return
        self.last = last if clause.is_aside else None
        is_a_result = self._sentence.is_of_the_base(clause) or self._sentence.is_dated_back(clause)
        if last and not (phrase.words or period or is_a_result):
            self.statements[-1] = replace(last[0], previous=self._previous(clause, *last))

    def _previous(self, clause: Clause, statement: Statement, said: Phrase) -> Range | None:
        if not (clause.phrase.has("prior", "forecast") or clause.bounds.last or said.has(*MOVES)):
            return None  # "up from $600 million" may be last year's
        # The "up" of "up from" is the move's, but that of "previously down 2%" is the range's.
        own = read_phrase(re.split(r"(?i)\bfrom\b", clause.lead)[-1]).marks
        if said.has("fall") and not own & {"rise", "fall"}:
            return None
        marks = own - {"prior", "compared"} | ({"growth"} if said.has(*GROWS) else set())
        found = self._ranged(statement.measure, clause.bounds, Phrase(said.words, marks))
        is_alike = found and (found[0], found[1].unit) == (statement.measure, statement.range.unit)
        return found[1] if found and is_alike else None

    def _state(self, clause: Clause, period: When | None) -> bool:
        bounds, previous, self._old = clause.bounds, self._old, None
        phrase, period = self._understood(clause, period, is_new=previous is not None)
        measure = measure_of(phrase) if phrase.words else None
        is_a_step = _BY.search(clause.lead) and (phrase.has(*MOVES) or not phrase.has(*GROWS))
        if not (measure and period and is_known(period)) or is_a_step:
            return False
        if self._after_a_part and not (_is_a_parts(measure) or _OF_THE_WHOLE.search(clause.lead)):
            return False
        if clause.follows_from and _is_a_move(clause) and bounds.last:
            old = self._ranged(measure, replace(bounds, last=None), phrase)
            previous, bounds = old and old[1], replace(bounds, first=bounds.last, last=None)
        if not (found := self._ranged(measure, bounds, phrase)):
            return False
        self._move = self._move_of(clause, phrase)
        self.statements += (
            Statement(
                measure=one, period=period, range=found[1], previous=previous, move=self._move
            )
            for one in _on_each_basis(found[0])
        )
        self.last = self.statements[-1], phrase
        self._after_a_part |= _is_a_parts(measure)
        return True

    def _understood(
        self, clause: Clause, period: When | None, *, is_new: bool
    ) -> tuple[Phrase, When | None]:
        """Its words and its period, with what earlier clauses and lines have said."""
        phrase = clause.phrase
        last = self.last or (self._above if phrase.has("growth") else None)
        is_another = not self.last or _adds(clause)
        if not phrase.words and phrase.has("organic") and is_another:
            phrase = Phrase(("revenue",), phrase.marks)
        if phrase.words:
            self._period = self._sentence.period_of(*clause.own) or self._period
            period = period or self._period or self._closing
        elif last:
            period = period or last[0].period
            said = last[1]
            phrase = said.marked(phrase.marks) if is_new else _going_on(last, phrase, clause.bounds)
        shared = self._context.marks
        phrase = phrase.marked(shared - BASES if phrase.has(*BASES) else shared)
        return phrase, within(period, self._context.period)

    def _move_of(self, clause: Clause, phrase: Phrase) -> str:
        moves = phrase.marks & MOVES or ({"kept"} if phrase.has("keeps") else set())
        if not moves and _adds(clause) and phrase.has("forecast") and not VERB.search(clause.lead):
            return self._move  # "raises its sales guidance to $5 and its EPS guidance to $2"
        return next(iter(moves)) if len(moves) == 1 else ""

    def _ranged(
        self, measure: Measure, bounds: Bounds, phrase: Phrase
    ) -> tuple[Measure, Range] | None:
        return ranged(measure, bounds, phrase, self._context.units, self._passage, self._spot)


def _adds(clause: Clause) -> bool:
    return clause.lead.lstrip(" ,").startswith("and")


def _is_a_move(clause: Clause) -> bool:
    """In "raises its guidance from $5 to $6" there are two numbers, and no range."""
    is_moved = clause.phrase.has("raised", "lowered") and clause.phrase.words
    return bool(is_moved and clause.bounds.last and not clause.leads_to_another)


def _going_on(last: Said, phrase: Phrase, bounds: Bounds) -> Phrase:
    """A number with no name is the last measure again: its growth, or on another basis."""
    statement, said = last
    marks = said.marks & _OF_ITS_NAME
    if phrase.has(*BASES):
        # "Or 8% in constant currency" is still adjusted, but "$2 on a GAAP basis" is not.
        marks -= BASES if phrase.has("gaap", "adjusted", "organic") else {"gaap"}
    if statement.measure.form != "level" and bounds.unit and not phrase.has(*GROWS):
        marks |= said.marks & GROWS
    return Phrase(said.words, marks | phrase.marks)


def _is_a_parts(measure: Measure) -> bool:
    return any(word.istitle() for word in measure.words.split())


def _on_each_basis(measure: Measure) -> list[Measure]:
    """There are two ranges in "GAAP and non-GAAP tax rates of 16%"."""
    if measure.is_plain or not measure.says_gaap:
        return [measure]
    return [
        replace(measure, adjusted=False, constant_currency=False, organic=False),
        replace(measure, says_gaap=False),
    ]
