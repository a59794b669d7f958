"""A release: which quarter it reports, when it was issued, and which periods lie ahead of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from deep_inquire.facts.periods.naming import Named, day_of, find_periods, periods_in
from deep_inquire.finance.earnings.phrases import blanked
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import When

RELEASE_FORMS = ("release", "8-K", "6-K")

_OPENING = 12  # passages, in which the dateline stands if no cover comes before it
_REPORTED_AFTER = timedelta(30)
_REPORTS = re.compile(r"(?i)\b(?:announce[sd]|report(?:s|ed))\b.{0,80}\b(?:results|earnings)\b")
_DATELINE_OPENS = re.compile(r"(?:^|[,.:|(–—-])\s*$")
_DATELINE_CLOSES = re.compile(r"\s*(?:$|[-–—/:|)]|\([^)]*(?i:wire)|.{0,100}\btoday\b)")
_THE_YEAR = re.compile(
    r"(?i)\b(?:(?:for |in )the (?:current |fiscal |financial )*year|this (?:fiscal )?year"
    r"|(?P<next>next (?:fiscal )?year)|(?P<quarter>(?:next|current|coming) quarter))\b"
)
_COMPARED_WITH = re.compile(
    r"(?i)\b(?:compared (?:to|with)|versus|vs\.?|over|from|than|relative to|against)"
    r"(?: the)?(?: same)?(?: period| quarter)?(?: in| of)?(?: fiscal)?(?: year)? $"
)
_ISSUED_ON = re.compile(r"(?i)(?:\b(?:provided|issued|given) )?(?:\b(?:as of|on|in) )?$")
COMPARISON = "\1"  # stands in a `Timed` text where a comparison with another period began
UNKNOWN = When(year=-1)  # a period is named that is past, or that cannot be told


@dataclass(frozen=True)
class Timed:
    """A text with its periods and its company's name blanked, so that positions stay the same."""

    text: str
    periods: tuple[Named, ...]  # that it speaks of
    compared: tuple[Named, ...]  # that it compares with
    days: tuple[Named, ...]  # on which something was said


@dataclass(frozen=True, eq=False)
class Release:
    """Or any other document, or some passages of one, that may give guidance or results."""

    passages: Sequence[Passage]
    names: tuple[str, ...]  # of its company, the usual one first

    @property
    def cover(self) -> Passage:
        return self.passages[0]

    @cached_property
    def quarter(self) -> When | None:
        """The one that it reports. An 8-K's cover does not say, but the release behind it does."""
        identity = self.cover.identity
        if identity.fiscal_year and identity.quarter:
            return When(year=identity.fiscal_year, part=identity.quarter, months=3)
        for sentence in self._opening:
            named = periods_in(sentence) if _REPORTS.search(sentence) else ()
            quarter = next((w for w in named if w.part and w.months == 3), None)
            # The year of a date need not be the fiscal year.
            years = (w.year for w in named if w.year and (not w.month or w.month == 3 * w.part))
            if quarter and (year := next(years, 0)):
                return When(year=year, part=quarter.part, months=3)
        return None

    @cached_property
    def issued(self) -> date | None:
        """From its dateline. The date that a file carries may be that of a draft."""
        identity = self.cover.identity
        if identity.form not in ("", *RELEASE_FORMS):
            return None
        if not (identity.form or self.quarter):
            return self.cover.published
        for sentence in self._opening if self.quarter else ():
            for named in find_periods(sentence):
                day = None if named.when.months else day_of(named.when)
                is_soon = day and (not identity.end or 0 <= (day - identity.end).days < 120)
                if is_soon and _is_a_dateline(sentence[: named.start], sentence[named.end :]):
                    return day
        return identity.end if identity.form == "8-K" else None

    @property
    def day(self) -> date | None:
        """About when it was issued."""
        end = self.cover.identity.end
        return self.issued or (end + _REPORTED_AFTER if end else self.cover.published)

    @property
    def next_quarter(self) -> When | None:
        own = self.quarter
        return own and When(year=own.year + own.part // 4, part=own.part % 4 + 1, months=3)

    def timed(self, text: str) -> Timed:
        periods, compared, days = [], [], []
        for named in self._periods_in(text):
            when, before = named.when, text[max(0, named.start - 60) : named.start]
            start = named.start
            if (base := _COMPARED_WITH.search(before)) or when.earlier:
                start -= len(base[0]) if base else 0
                compared.append(named)
            elif when.month and not when.months:
                start -= len(found[0]) if (found := _ISSUED_ON.search(before)) else 0
                days.append(named)
            else:
                periods.append(replace(named, when=self._ahead(when, text[start : named.end])))
            text = blanked(text, start, named.end)
            if named in compared:
                text = f"{text[:start]}{COMPARISON}{text[start + 1 :]}"
        text = self._own_name.sub(lambda name: " " * len(name[0]), text)
        return Timed(text, tuple(periods), tuple(compared), tuple(days))

    def _periods_in(self, text: str) -> list[Named]:
        found = find_periods(text)
        coming = self.next_quarter
        for words in _THE_YEAR.finditer(text):
            inside = [n for n in found if n.start < words.end() + 2 and n.end > words.start()]
            if any(named.when.year or named.when.month for named in inside):
                continue
            when = When(year=coming.year if coming else 0, months=12)
            if words["quarter"]:
                when = coming or UNKNOWN
            elif words["next"]:
                when = When(year=self.quarter.year + 1, months=12) if self.quarter else UNKNOWN
            found = [*(n for n in found if n not in inside), Named(when, *words.span())]
        return sorted(found, key=lambda named: named.start)

    def _ahead(self, when: When, words: str) -> When:
        """As a fiscal year, half or quarter that had not been reported. A bare year stays so."""
        coming, day = self.next_quarter, self.day
        if when.calendar or when.months == 9 or when == UNKNOWN:
            return UNKNOWN
        if when.month:
            return self._ending(when, words)
        if when == When(months=3):
            return when  # "for the quarter", which only its context can name
        if not coming:
            is_ahead = when.year and (not day or when.year >= (day - 3 * _REPORTED_AFTER).year)
            return when if is_ahead else UNKNOWN
        last_quarter = when.part * when.months // 3 or 4
        dated = replace(when, year=when.year or coming.year)
        # After a year's results, "the fourth quarter" is the one just reported.
        is_reported = not when.year and coming.part == 1 and when.part and last_quarter == 4
        is_ahead = (dated.year, last_quarter) >= (coming.year, coming.part)
        return dated if is_ahead and not is_reported else UNKNOWN

    def _ending(self, when: When, words: str) -> When:
        coming, day = self.next_quarter, self.day
        if not (coming and day and when.year):
            return UNKNOWN
        ahead = (date(when.year, when.month, min(when.day, 28) or 28) - day).days
        if when.months == 3 and when.part in (0, coming.part) and 0 <= ahead < 100:
            return coming
        # In "fiscal 2023 ending February 3, 2024", the year that is kept is the fiscal one.
        is_named = when.year == coming.year and "ending" in words.lower()
        if when.months == 12 and (0 <= ahead < 366 or is_named):
            return When(year=coming.year, months=12)
        return UNKNOWN

    @cached_property
    def _opening(self) -> list[str]:
        return list(self._sentences(_OPENING * (3 if self.cover.identity.form == "8-K" else 1)))

    def _sentences(self, count: int) -> Iterator[str]:
        for passage in self.passages[:count]:
            yield passage.own_heading
            if not passage.table:
                yield from split_sentences(passage.text)

    @cached_property
    def _own_name(self) -> re.Pattern[str]:
        names = sorted(filter(None, self.names), key=len, reverse=True)
        legal = r"(?:,? (?:Inc|Corp|Corporation|Ltd|Limited|plc)\b\.?)?(?:['’]s?)?"
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?!\w){legal}")


def _is_a_dateline(before: str, after: str) -> bool:
    """Its date is set off from the sentence, as that of a call or a dividend is not."""
    return bool(_DATELINE_OPENS.search(before) and _DATELINE_CLOSES.match(after))


def one_period(periods: Sequence[Named], text: str = "") -> When | None:
    """The period that all of `periods` name together. None if there are none."""
    whens = {named.when for named in periods} - {When(months=3)}
    if len({when.year for when in whens}) > 1 or UNKNOWN in whens:
        return UNKNOWN
    if not whens:
        return When(months=3) if periods else None
    lengths = {when for when in whens if when.months}
    is_list = " and " in text[periods[0].end : periods[-1].start].lower()
    if len(lengths) > 1 or (is_list and len(whens) > 1 and any(when.part for when in whens)):
        return UNKNOWN
    return lengths.pop() if lengths else replace(whens.pop(), months=12)


def within(own: When | None, context: When | None) -> When | None:
    """A clause's or a column's own period, or else that of what it stands under."""
    if own == When(months=3):
        return context if context and context.months == 3 else UNKNOWN
    return own or context


def is_known(when: When | None) -> bool:
    return bool(when and when.year > 0)


def period_label(when: When) -> str:
    return (
        f"{'H' if when.months == 6 else 'Q'}{when.part} FY{when.year}"
        if when.part
        else f"FY{when.year}"
    )
