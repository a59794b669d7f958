"""The time that a question asks about, and the periods that answer to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.calendars import DAY, add_months, near
from deep_inquire.facts.periods.naming import Named, day_of, find_periods
from deep_inquire.types.figures import Period
from deep_inquire.types.requests import Frequency, Point, Timeframe

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_NUMBERS = {word: n for n, word in enumerate((*_COUNTS, "twelve"), 1)} | {"few": 4, "several": 4}
_COUNT = rf"\d{{1,3}}|{'|'.join(_NUMBERS)}"
_UNIT = r"(?:fiscal |calendar |full |reported |trading )*(?P<unit>quarter|year|month|week|day)"
_LAST = re.compile(
    rf"\b(?:last|past|previous|prior|latest|recent|trailing) (?:(?P<count>{_COUNT})[ -])?{_UNIT}"
)
_LENGTH = re.compile(rf"\b(?P<count>{_COUNT})[ -](?:most recent |latest |last )?{_UNIT}")
# A company reports once a quarter, so "the last 3 earnings releases" are three quarters.
_REPORTS = re.compile(
    rf"(?i)\b(?:(?:last|past|previous|prior|latest|recent) (?P<after>{_COUNT})"
    rf"|(?P<before>{_COUNT}) (?:most recent|latest|last))"
    r"(?: quarterly(?= earnings))?"
    r"(?P<noun> (?:earnings (?:press )?(?:release|report|call|announcement)"
    r"|quarterly (?:release|report|result))s)\b"
)
_HAN_COUNTS = {sign: n for n, sign in enumerate("一二三四五六七八九十", 1)} | {"两": 2}
_HAN_LAST = re.compile(
    rf"(?:过去|最?近) ?(\d{{1,2}}|[{''.join(_HAN_COUNTS)}]) ?个?(?:财?年|(季度))"
)
_ORDINAL = "(?:first|second|third|fourth)"
# "the second quarter against the first", and "the first and second quarters"
_ELIDED = re.compile(
    rf"\b(?:with|to|against|than|versus|vs\.?|from|over|and) the {_ORDINAL}(?=[.?,]|$)"
    rf"|\b{_ORDINAL}(?= (?:and|or|to) (?:the )?{_ORDINAL} quarter)"
)
_CODE = re.compile(r"(?i)(?<![a-z])(?:f?[qh][1-4]|(?<!\d)[1-4][qh]|[fc]y)(?:fy)?(?![a-z])")
_TRAILING = re.compile(
    r"\b(?:ttm|ltm|trailing(?! \w+ (?:quarter|year))|(?:12|twelve)[ -]months?)\b"
)
_TO_DATE = re.compile(r"\bytd\b|year[ -]to[ -]date|this year|今年")
_QUARTERLY = re.compile(r"quarter(?![ -]o(?:ver|n)[ -]quarter)|\bq[1-4]|qoq|three months|季度")
_ANNUAL = re.compile(r"annual|yearly|(?:each|every|per|by|full|fiscal)[ -]year|year.end")
_SEVERAL = re.compile(
    r"trend|histor|over time|quarters|years|quarterly|(?:each|by) (?:quarter|year)"
)
_LISTING = frozenset((",", "and", ", and"))
_ENDS = re.compile(r"\b(?:between|from|across|over)\b")
_RANGE = re.compile(r"\s*(?:-|–|to|through|until|till|至|到)\s*(?:the |fiscal |calendar |year )*")
_MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}
_RECENT = re.compile(
    rf"(?i)\b(?:in|over|during|from|within) the (?:last|past) (?:({_COUNT}) )?(day|week|month)s?\b"
    r"|\bthis (week|month)\b|\b(?:last|past) (?:24|48) hours\b"
)


def named_periods(question: str) -> list[Named]:
    """People type "q2 fy24" too."""
    return find_periods(_CODE.sub(lambda code: code[0].upper(), question))


def time_spans(question: str) -> list[tuple[int, int]]:
    """Where a question speaks of time."""
    lowered = question.lower() if len(question.lower()) == len(question) else question
    patterns = (_LAST, _HAN_LAST, _LENGTH, _TRAILING, _TO_DATE)
    lengths = (m for pattern in patterns for m in pattern.finditer(lowered))
    spans = [(named.start, named.end) for named in named_periods(question)]
    for reports in _REPORTS.finditer(question):  # an earnings release is also a thing to ask for
        is_a_thing = "earnings" in reports["noun"].lower()
        spans.append((reports.start(), reports.start("noun") if is_a_thing else reports.end()))
    return spans + [(m.start(), m.end() + lowered.startswith("s", m.end())) for m in lengths]


def read_when(question: str, today: date) -> Timeframe:
    """Raises UsageError for a date that does not exist."""
    question = " ".join(_HAN_LAST.sub(_in_english, question).split())
    question = _REPORTS.sub(r"last \g<after>\g<before> quarters", question)
    if re.search(rf"(?i){_ORDINAL} quarter", question):
        question = re.sub(rf"(?i)({_ORDINAL} quarter)s", r"\1", question)
        question = _ELIDED.sub(r"\g<0> quarter", question)
    text = question.lower()
    named = [n for n in named_periods(question) if n.when.year or n.when.part]
    points = list(_with_years([_point(n, question) for n in named]))
    if "yesterday" in text:
        points.append(Point(day=today - DAY))
    months = max((n.when.months for n in named if n.when.months in (6, 9)), default=0)
    counted = (m for pattern in (_LENGTH, _LAST) for m in pattern.finditer(text))
    length = next(
        (m for m in counted if not any(n.start <= m.start("unit") < n.end for n in named)), None
    )
    if length and not length["count"] and text[length.end() :].startswith("s"):
        length = None  # "in recent years"
    said = length and length["count"]
    joint = text[named[0].end : named[1].start] if len(named) == 2 else "?"
    joints = [text[one.end : other.start].strip() for one, other in pairwise(named)]
    when = Timeframe(
        points=tuple(sorted(dict.fromkeys(points), key=lambda point: days_of(point, today))),
        between=bool(_RANGE.fullmatch(joint) or (joint.startswith(" and") and "between" in text)),
        each=bool(joints) and _LISTING.issuperset(joints) and not _ENDS.search(text),
        since=len(points) == 1 and bool(re.search(r"\bsince\b|\bonwards?\b", text)),
        count=(_NUMBERS.get(said) or max(1, int(said)) if said else 1) if length else None,
        unit=length["unit"] if length else "",
        months=months,
        year_to_date=bool(_TO_DATE.search(text)),
        several=bool(_SEVERAL.search(text)),
        fiscal=bool(re.search(r"fiscal|(?<![a-z])fy", text)),
        calendar=bool(re.search(r"calendar|\bcy ?\d", text)),
    )
    lengths = {n.when.months for n in named}
    if _TRAILING.search(text) and not re.search("months end|quarterly", text):
        return replace(when, frequency="ttm")
    if _QUARTERLY.search(text) or lengths & {3, 6, 9} or when.unit == "month":
        return replace(when, frequency="quarterly")
    named_year = any(point.year for point in points)
    if when.calendar and named_year and not (when.between or when.since):
        year_ends = tuple(replace(p, quarter=4) if p.year else p for p in when.points)
        return replace(when, frequency="ttm", points=year_ends)
    if _ANNUAL.search(text) or named_year or 12 in lengths or when.unit == "year":
        return replace(when, frequency="annual")
    return when


def _in_english(last: re.Match[str]) -> str:
    return f" last {_HAN_COUNTS.get(last[1], last[1])} {'quarters' if last[2] else 'years'} "


def _point(named: Named, question: str) -> Point:
    when = named.when
    if when.month and when.year:
        if when.day and not day_of(when):
            raise UsageError(f"{question[named.start : named.end]!r} is not a date")
        last = add_months(date(when.year, 1, 31), when.month - 1)
        return Point(day=day_of(when) or last, whole_month=not when.day)
    quarter = (
        when.part * (2 if when.months == 6 else 1) or (when.months in (6, 9)) * when.months // 3
    )
    return Point(year=when.year or None, quarter=quarter or None)


def _with_years(points: list[Point]) -> Iterator[Point]:
    """In "Q1 and Q2 2024", or "fiscal 2024, third quarter", the year is shared."""
    years = [point.year for point in points if point.year]
    bare = any(point.quarter and not point.year for point in points)
    for point in points:
        if bare and years and point.quarter and not point.year:
            yield from (replace(point, year=year) for year in dict.fromkeys(years))
        elif not (bare and point.year and not point.quarter):
            yield point


def recent_since(question: str, today: date) -> date | None:
    """The first day of "the past week" and its like."""
    if not (found := _RECENT.search(question)) or _TRAILING.search(question.lower()):
        return None
    count, unit = (found[1] or "1").lower(), (found[2] or found[3] or "day").lower()
    days = (_NUMBERS.get(count) or int(count)) * {"day": 1, "week": 7, "month": 31}[unit]
    return today - DAY * (2 if "48" in found[0] else days)


def order_of(point: Point, period: Period, by_calendar: bool) -> int:
    """Below zero if `period` comes before `point`, zero if in it, else above."""
    if point.day:
        middle = point.day - DAY * (15 if point.whole_month else 0)
        is_in = near(middle, period.end, 22 if point.whole_month else 7) and period.dated
        return 0 if is_in else (period.end - middle).days or 1
    year, quarter = period.fiscal_year, period.fiscal_quarter
    if by_calendar and period.calendar:
        year, quarter = int(period.calendar[:4]), int(period.calendar[6:] or 0)
    if year is None:  # a transition period belongs to no fiscal year
        return period.end.year - (point.year or 0) or -1
    return year - (point.year or year) or (quarter or 0) - (point.quarter or quarter or 0)


def days_of(point: Point, today: date) -> tuple[date, date]:
    """Its first and last days in the calendar."""
    if point.day:
        return point.day.replace(day=1) if point.whole_month else point.day, point.day
    first = date(point.year or today.year, 3 * (point.quarter or 1) - 2, 1)
    return first, add_months(first, 3 if point.quarter else 12) - DAY


def periods_back(when: Timeframe, frequency: Frequency) -> int | None:
    if when.count is None or when.unit not in _MONTHS_IN:
        return None
    if frequency == "ttm" and when.unit == "month":  # "the last twelve months" is one period
        return 1
    return max(1, when.count * _MONTHS_IN[when.unit] // (12 if frequency == "annual" else 3))


def periods_named(
    when: Timeframe, periods: Sequence[Period], by_calendar: bool
) -> tuple[list[Period], list[Point]]:
    """The periods that the points name, and the points that name none."""
    hits = {p: [x for x in periods if not order_of(p, x, by_calendar)] for p in when.points}
    chosen = {x for p, found in hits.items() for x in (found if p.year or p.day else found[-1:])}
    if when.between or when.since:
        first, last = when.points[0], when.points[-1]
        chosen = {
            period
            for period in periods
            if order_of(first, period, by_calendar) >= 0
            and (when.since or order_of(last, period, by_calendar) <= 0)
        }
    return [p for p in periods if p in chosen], [p for p, found in hits.items() if not found]


def window_of(when: Timeframe, today: date) -> tuple[date, date] | None:
    """The first and last days that a question about prices covers."""
    if when.year_to_date:
        return date(today.year, 1, 1), today
    if when.points:
        spans = sorted(days_of(point, today) for point in when.points)
        first = add_months(spans[0][1], -when.months) + DAY if when.months else spans[0][0]
        # From one day to another is from that day's close.
        from_day = first == spans[0][1] and (when.since or len(spans) > 1)
        return first + DAY * from_day, today if when.since else min(spans[-1][1], today)
    if when.count is None:
        return None
    if when.unit in _MONTHS_IN:
        return add_months(today, -min(when.count * _MONTHS_IN[when.unit], 1200)) + DAY, today
    return today - DAY * (when.count * (7 if when.unit == "week" else 1) - 1), today
