"""All the guidance of one release. This is the one way in, for the jobs and for questions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.passages import blocks_of
from deep_inquire.facts.tables.units import read_units
from deep_inquire.finance.earnings.bounds import find_bounds
from deep_inquire.finance.earnings.measures import ALL_ADJUSTED, Measure, has_noun
from deep_inquire.finance.earnings.phrases import AHEAD, BASES, Phrase, read_phrase
from deep_inquire.finance.earnings.releases import UNKNOWN, Release, one_period
from deep_inquire.finance.earnings.sentences import Said, SentenceReader
from deep_inquire.finance.earnings.statements import Context, Statement, Unread
from deep_inquire.finance.earnings.tables import TableReader, cells_of, headings_of
from deep_inquire.text.numerals import RAISED
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import HEADING_SEPARATOR, Passage
from deep_inquire.types.facts import When

_SHORT = 12  # words, in a line that may be a heading
_LONGEST_SENTENCE = 1200
_REMEMBERED = 4  # sentences on other things, after which the period of an outlook is forgotten
_LOOKS_AHEAD = re.compile(
    r"(?i)guid|outlook|expect|anticipat|forecast|project|\bsees\b|\bimpl(?:y|ies)|target|on track"
)
_WRAPPED = re.compile(
    r"(?<![.:;!?”\"])\n+(?=[a-z]{2,}\b|\(previous)|(?<=\(previously)\n+|(?<=,)\n+(?![-•])"
)
_INTRODUCES = re.compile(r"(?i):\W*$|\b(?:following|as follows|below)\b")
_IN_A_PART = re.compile(r"(?i)\b(?:segments?|divisions?|business units?)\b")
_ALL_ADJUSTED = re.compile(r"(?i)\b(?:non-gaap|adjusted) basis\b|\bunless (?:otherwise|noted)")
_IN_WORDS = re.compile(r"(?i)[ -]digits?\b|\bteens\b|\bflat\b|\bwithdr[ae]w|\bsuspend")
_ENDS_A_SENTENCE = re.compile(rf"[.”\"](?:[*^]|{RAISED})*$")
_BULLET = re.compile(r"[-•◦▪●*] ")


@dataclass(frozen=True)
class Outlook:
    """One statement for each measure and period."""

    release: Release
    statements: tuple[Statement, ...]
    unread: tuple[Unread, ...]


def read_outlook(release: Release) -> Outlook:
    reader = _Reader(release)
    for passage in release.passages:
        reader.read(passage)
    by_subject: defaultdict[tuple[Measure, When], list[Statement]] = defaultdict(list)
    for statement in reader.statements:
        by_subject[statement.measure, statement.period].append(statement)
    statements, unread = [], reader.unread
    for (measure, period), same in by_subject.items():
        plain = by_subject.get((replace(measure, adjusted=False), period), same)
        if len({statement.range for statement in same}) > 1:
            # One of them is of a segment, or is an old range. It cannot be told which.
            unread += (Unread(one.range.passage, one.range.spots[0].words) for one in same)
        elif not (
            measure.name == "revenue" and plain is not same and plain[0].range == same[0].range
        ):
            statements.append(_merged(same))
    return Outlook(release, tuple(statements), tuple(dict.fromkeys(unread)))


def _merged(same: list[Statement]) -> Statement:
    """A release may give a range in its headline, its text and a table."""
    measures = [statement.measure for statement in same]
    recalled = {statement.previous for statement in same} - {None}
    moves = {statement.move for statement in same} - {""}
    measure = replace(
        measures[0],
        says_gaap=any(one.says_gaap for one in measures),
        continuing=any(one.continuing for one in measures),
        in_doubt=any(one.in_doubt for one in measures),
    )
    previous = recalled.pop() if len(recalled) == 1 else None
    return replace(
        same[0], measure=measure, previous=previous, move="".join(moves) * (len(moves) == 1)
    )


class _Reader:
    """Goes down the page, keeping what the headings and the last introduction have said."""

    def __init__(self, release: Release) -> None:
        self._release = release
        self._heading, self._in_outlook = "", False
        self._context = Context()
        self._table: TableReader | None = None
        self._line_above = ""
        self._above: Said | None = None
        self._since = 0
        self.statements: list[Statement] = []
        self.unread: list[Unread] = []

    def read(self, passage: Passage) -> None:
        if passage.heading != self._heading:
            self._open(passage.heading)
        if not (self._context.listing or self._in_outlook or _LOOKS_AHEAD.search(passage.text)):
            self._context = Context()
            return
        for block in blocks_of(passage):
            if isinstance(block, Table):
                self._read_table(block, passage)
                continue
            for sentence in split_sentences(_WRAPPED.sub(" ", block.text)):
                if len(sentence) < _LONGEST_SENTENCE:
                    self._read_sentence(" ".join(sentence.split()), passage)

    def _open(self, heading: str) -> None:
        """A heading that is only a period goes on under the outlook before it."""
        self._heading, self._table = heading, None
        titles = heading.split(HEADING_SEPARATOR)
        phrases = [self._phrase(title) for title in titles]
        goes_on = self._context.listing and bool(heading) and not phrases[-1].words
        first = next(
            (n for n, p in enumerate(phrases) if p.has("forecast") and not p.has("past")), None
        )
        self._in_outlook = first is not None or (goes_on and self._in_outlook)
        if first is None and goes_on:
            self._note(titles[-1])
            return
        self._context = Context(listing=first is not None)
        for title in titles[first:] if first is not None else ():
            self._note(title)

    def _phrase(self, text: str) -> Phrase:
        return read_phrase(self._release.timed(text).text)

    def _note(self, line: str) -> None:
        """A heading or a short line with no figure says something of all the lines below it."""
        phrase, context = self._phrase(line), self._context
        period = one_period(self._release.timed(line).periods, line)
        if days := self._release.timed(line).days:  # a date that was cut from its "quarter ending"
            joined = self._release.timed(f"{self._line_above} {line}").periods
            period = period or (one_period(joined) if len(days) == 1 else None)
        units, bases = read_units(line), phrase.marks & BASES
        marks = context.marks - BASES if bases or period else context.marks
        self._context = replace(
            context,
            period=context.period if period in (None, When(months=3)) else period,
            units=units if units.scale else context.units,
            marks=marks
            | (bases if len(bases) == 1 else frozenset())
            | phrase.marks & {"continuing"},
            of_a_part=bool(phrase.words or phrase.has("apart", "prior", "past"))
            or (context.of_a_part and not (period or phrase.has("forecast"))),
        )
        self._line_above = line

    def _introduce(self, sentence: str) -> None:
        """A sentence with no figure that speaks of guidance."""
        timed, context = self._release.timed(sentence), self._context
        phrase = read_phrase(timed.text)
        marks = context.marks | phrase.marks & {"continuing"}
        if _ALL_ADJUSTED.search(sentence) and phrase.has("adjusted"):
            marks |= {ALL_ADJUSTED}
        if not _INTRODUCES.search(sentence) or phrase.has("withdrawn"):
            self._context = replace(context, marks=marks)
            return
        period = one_period(timed.periods, sentence)
        own = self._phrase(sentence.rpartition(",")[2])
        is_apart = phrase.has("apart") or (own.has("prior") and not own.has("kept"))
        named = re.match(r"(?i)(?:for|in|at) ([^,]*),", timed.text)
        in_a_part = _IN_A_PART.search(sentence) or (named and read_phrase(named[1]).words)
        bases = phrase.marks & BASES if len(phrase.marks & BASES) == 1 else frozenset()
        self._context = replace(
            context,
            listing=True,
            period=period or context.period,
            marks=marks - BASES - {"keeps"}
            | own.marks & {"keeps"}
            | (frozenset() if has_noun(phrase) else bases),
            of_a_part=bool(is_apart or in_a_part),
        )

    def _read_sentence(self, sentence: str, passage: Passage) -> None:
        above, self._above = self._above, None
        looks_ahead = bool(_LOOKS_AHEAD.search(sentence))
        is_line = not (_ENDS_A_SENTENCE.search(sentence) or _BULLET.match(sentence))
        is_item = is_line or bool(_BULLET.match(sentence))
        self._since = 0 if looks_ahead or is_item else self._since + 1
        if self._since and not self._in_outlook:
            kept = self._context.period if self._since < _REMEMBERED else None
            self._context = replace(self._context, listing=False, period=kept)
        if not (looks_ahead or self._context.listing):
            return
        if not find_bounds(sentence):
            is_title = sentence.endswith(":") or (is_item and not _ENDS_A_SENTENCE.search(sentence))
            self._read_words(sentence, passage, is_line=is_title)
        elif (cells := cells_of(sentence)) and self._context.listing:
            self._read_line(cells, sentence, passage)
        else:
            # A whole sentence must look ahead in its own words.
            listing = self._context.listing and is_item
            marks = self._context.marks - (frozenset() if is_item else {"keeps", *BASES})
            context = replace(self._context, listing=listing, marks=marks)
            read = SentenceReader(self._release, passage, sentence, context)
            read.read(above)
            self._above = read.last if is_line else None
            self.statements += read.statements
            phrase = self._phrase(sentence)
            is_guidance = self._context.listing or phrase.has("expects") or "guidance" in sentence
            if read.declined and is_guidance and has_noun(phrase):
                self.unread.append(Unread(passage, sentence.removeprefix("- ")))
            if read.statements and not is_item:
                periods = {statement.period for statement in read.statements}
                period = periods.pop() if len(periods) == 1 else UNKNOWN
                self._context = replace(self._context, period=period)

    def _read_words(self, sentence: str, passage: Passage, *, is_line: bool) -> None:
        phrase = self._phrase(sentence)
        if _IN_WORDS.search(sentence) and (has_noun(phrase) or phrase.has("forecast")):
            self.unread.append(Unread(passage, sentence.removeprefix("- ")))
        elif is_line and len(phrase.words) < 4 and not phrase.has("expects", "keeps"):
            if phrase.has("forecast") and not (phrase.words or phrase.has("past")):
                self._context = replace(self._context, listing=True)
            self._note(sentence)
            self._table = None
        elif phrase.has(*AHEAD):
            self._introduce(sentence)
        elif is_line and len(sentence.split()) < _SHORT:
            self._note(sentence)

    def _read_line(self, cells: list[str], line: str, passage: Passage) -> None:
        if not self._table or self._table.width != len(cells):
            headings = headings_of(self._line_above, len(cells) - 1, self._release)
            if not headings:
                self.unread.append(Unread(passage, line))
                return
            self._table = TableReader(self._release, self._context)
            self._table.read(["", *headings[1:]], passage, None)
        self._take(self._table, [(cells, None)], passage)

    def _read_table(self, table: Table, passage: Passage) -> None:
        rows = [(table.header, None), *((row, n) for n, row in enumerate(table.rows))]
        reader = self._table
        if not reader or reader.width != len(table.header) or reader.is_heading(table.header):
            reader = self._table = self._new_table(table)
        if reader:
            self._take(reader, rows, passage)

    def _new_table(self, table: Table) -> TableReader | None:
        for line in table.caption:
            if len(line.split()) < _SHORT or not self._phrase(line).has(*AHEAD):
                is_title = self._phrase(line).has("forecast") and not self._phrase(line).has("past")
                self._context = replace(self._context, listing=self._context.listing or is_title)
                self._note_caption(line)
            else:
                self._introduce(line)
        top = (
            cell
            for row in (table.header, *table.rows[:2])
            for cell in row
            if not find_bounds(cell) or row is table.header
        )
        if not (self._context.listing or any(self._phrase(cell).has("forecast") for cell in top)):
            return None
        return TableReader(self._release, self._context, " ".join(table.caption))

    def _note_caption(self, line: str) -> None:
        """A title's other words name the table, and only a segment's make it a part's."""
        before = self._context
        self._note(line)
        phrase = self._phrase(line)
        if has_noun(phrase) or len(phrase.words) > 3 or _ENDS_A_SENTENCE.search(line):
            in_a_part = before.of_a_part or bool(_IN_A_PART.search(line))
            self._context = replace(self._context, of_a_part=in_a_part, marks=before.marks)

    def _take(
        self,
        reader: TableReader,
        rows: Sequence[tuple[Sequence[str], int | None]],
        passage: Passage,
    ) -> None:
        stated, unread = len(reader.statements), len(reader.unread)
        for cells, number in rows:
            reader.read(cells, passage, number)
        self.statements += reader.statements[stated:]
        self.unread += reader.unread[unread:]
