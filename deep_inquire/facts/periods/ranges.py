"""The time that a question asks about, and the periods that answer to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.calendars import DAY, Frequency, add_months, near
from deep_inquire.types.figures import Period

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_NUMBERS = {word: n for n, word in enumerate((*_COUNTS, "twelve"), 1)} | {"few": 4, "several": 4}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:19|20)\d\d"
_FISCAL = r"(?:(?:fiscal|calendar)(?: year)? |[fc]y ?)"
_POINT = re.compile(
    rf"""(?<![a-z\d$.,])(?:
      (?P<iso>{_YEAR}-\d\d-\d\d)
    | (?:(?P<day_first>\d\d?)(?:st|nd|rd|th)?\ )?(?P<month>{_MONTH})
        (?:\ (?P<day>\d\d?)(?:st|nd|rd|th)?)?,?\ (?P<month_year>{_YEAR})
    | (?:q(?P<q>[1-4])|(?P<q_first>[1-4])q
        |(?P<ordinal>first|second|third|fourth)[\ -](?:fiscal\ )?quarter)
        (?:[\ ,-]*(?:of\ |in\ )?{_FISCAL.replace(" ", "[ ]")}?'?(?P<q_year>{_YEAR}|\d\d(?!\d)))?
    | (?:[fc]y\ ?)?(?P<year>{_YEAR})(?:[\ -]?q(?P<year_q>[1-4]))?
    | (?:[fc]y\ ?'?|fiscal\ )(?P<short_year>\d\d)
    )(?![\d%]|[.,]\d)""",
    re.VERBOSE,
)
_COUNT = rf"\d{{1,3}}|{'|'.join(_NUMBERS)}"
_UNIT = r"(?:fiscal |calendar |full |reported |trading )*(?P<unit>quarter|year|month|week|day)"
_LAST = re.compile(
    rf"\b(?:last|past|previous|prior|latest|recent|trailing) (?:(?P<count>{_COUNT})[ -])?{_UNIT}"
)
_LENGTH = re.compile(rf"\b(?P<count>{_COUNT})[ -](?:most recent |latest |last )?{_UNIT}")
_HALF = re.compile(r"\b(?:(?P<first>first[ -]half|h1)|second[ -]half|h2)\b")
_ORDINAL = f"(?:{'|'.join(_ORDINALS)})"
# "the second quarter against the first", and "the first and second quarters"
_ELIDED = re.compile(
    rf"\b(?:with|to|against|than|versus|vs\.?|from|over|and) the {_ORDINAL}(?=[.?,]|$)"
    rf"|\b{_ORDINAL}(?= (?:and|or|to) (?:the )?{_ORDINAL} quarter)"
)
_TRAILING = re.compile(
    r"\b(?:ttm|ltm|trailing(?! \w+ (?:quarter|year))|(?:12|twelve)[ -]months?)\b"
)
_QUARTERLY = re.compile(r"quarter(?![ -]o(?:ver|n)[ -]quarter)|\bq[1-4]|qoq|three months|季度")
_ANNUAL = re.compile(r"annual|yearly|(?:each|every|per|by|full|fiscal)[ -]year|year end")
_SEVERAL = re.compile(
    r"trend|histor|over time|quarters|years|quarterly|(?:each|by) (?:quarter|year)"
)
_RANGE = re.compile(r"\s*(?:-|–|to|through|until|till|至|到)\s*(?:the |fiscal |calendar |year )*")
_MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}


@dataclass(frozen=True, kw_only=True)
class Point:
    """A named year, quarter, month or day."""

    year: int | None = None
    quarter: int | None = None
    day: date | None = None
    whole_month: bool = False  # `day` is only its last

    def __str__(self) -> str:
        quarter = f"Q{self.quarter}" if self.quarter else ""
        return str(self.day) if self.day else f"{quarter} {self.year or ''}".strip()

    def order(self, period: Period, by_calendar: bool) -> int:
        """Below zero if `period` comes before this point, zero if in it, else above."""
        if self.day:
            middle = self.day - DAY * (15 if self.whole_month else 0)
            return (
                0
                if near(middle, period.end, 22 if self.whole_month else 7)
                else (period.end - middle).days
            )
        year, quarter = period.fiscal_year, period.fiscal_quarter
        if by_calendar and period.calendar:
            year, quarter = int(period.calendar[:4]), int(period.calendar[6:] or 0)
        if year is None:  # a transition period belongs to no fiscal year
            return period.end.year - (self.year or 0) or -1
        return year - (self.year or year) or (quarter or 0) - (self.quarter or quarter or 0)

    def days(self, today: date) -> tuple[date, date]:
        """Its first and last days in the calendar."""
        if self.day:
            return self.day.replace(day=1) if self.whole_month else self.day, self.day
        first = date(self.year or today.year, 3 * (self.quarter or 1) - 2, 1)
        return first, add_months(first, 3 if self.quarter else 12) - DAY


@dataclass(frozen=True, kw_only=True)
class When:
    frequency: Frequency | None = None
    points: tuple[Point, ...] = ()
    between: bool = False  # all from the first point to the last
    since: bool = False
    count: int | None = None  # the last so many `unit`s
    unit: str = ""
    year_to_date: bool = False
    several: bool = False  # a run of periods, of no stated length
    summed: bool = False  # quarters that make up one longer period
    fiscal: bool = False
    calendar: bool = False

    def periods_back(self, frequency: Frequency) -> int | None:
        if self.count is None or self.unit not in _MONTHS_IN:
            return None
        if frequency == "ttm" and self.unit == "month":  # "the last twelve months" is one period
            return 1
        return max(1, self.count * _MONTHS_IN[self.unit] // (12 if frequency == "annual" else 3))

    def named(
        self, periods: Sequence[Period], by_calendar: bool
    ) -> tuple[list[Period], list[Point]]:
        """The periods that the points name, and the points that name none."""
        hits = {p: [x for x in periods if not p.order(x, by_calendar)] for p in self.points}
        chosen = {
            x for p, found in hits.items() for x in (found if p.year or p.day else found[-1:])
        }
        if self.between or self.since:
            first, last = self.points[0], self.points[-1]
            chosen = {
                period
                for period in periods
                if first.order(period, by_calendar) >= 0
                and (self.since or last.order(period, by_calendar) <= 0)
            }
        return [p for p in periods if p in chosen], [p for p, found in hits.items() if not found]

    def window(self, today: date) -> tuple[date, date] | None:
        """The first and last days that a question about prices covers."""
        if self.year_to_date:
            return date(today.year, 1, 1), today
        if self.points:
            spans = sorted(point.days(today) for point in self.points)
            # From one day to another is from that day's close.
            from_day = spans[0][0] == spans[0][1] and (self.since or len(spans) > 1)
            return spans[0][0] + DAY * from_day, today if self.since else min(spans[-1][1], today)
        if self.count is None:
            return None
        if self.unit in _MONTHS_IN:
            return add_months(today, -min(self.count * _MONTHS_IN[self.unit], 1200)) + DAY, today
        return today - DAY * (self.count * (7 if self.unit == "week" else 1) - 1), today


def read_when(question: str, today: date) -> When:
    text = " ".join(question.lower().split())
    text, halves = _HALF.subn(lambda m: "q1 and q2" if m["first"] else "q3 and q4", text)
    if re.search(rf"{_ORDINAL} quarter", text):
        text = _ELIDED.sub(r"\g<0> quarter", re.sub(rf"({_ORDINAL} quarter)s", r"\1", text))
    matches = list(_POINT.finditer(text))
    points = list(_with_years([_point(match) for match in matches]))
    if "yesterday" in text:
        points.append(Point(day=today - DAY))
    length = _LENGTH.search(text) or _LAST.search(text)
    if length and not length["count"] and text[length.end() :].startswith("s"):
        length = None  # "in recent years"
    said = length and length["count"]
    joint = text[matches[0].end() : matches[1].start()] if len(matches) == 2 else "?"
    between = bool(_RANGE.fullmatch(joint) or (joint.startswith(" and") and "between" in text))
    when = When(
        points=tuple(sorted(points, key=lambda point: point.days(today))),
        between=between,
        since=len(points) == 1 and bool(re.search(r"\bsince\b|\bonwards?\b", text)),
        count=(_NUMBERS.get(said) or max(1, int(said)) if said else 1) if length else None,
        unit=length["unit"] if length else "",
        year_to_date=bool(re.search(r"\bytd\b|year[ -]to[ -]date|this year|今年", text)),
        several=bool(_SEVERAL.search(text)),
        summed=halves == 1 or bool(re.search(r"months end|\bytd\b|to[ -]date|this year", text)),
        fiscal=bool(re.search(r"fiscal|(?<![a-z])fy", text)),
        calendar=bool(re.search(r"calendar|\bcy ?\d", text)),
    )
    if _TRAILING.search(text) and not re.search("months end|quarterly", text):
        return replace(when, frequency="ttm")
    if _QUARTERLY.search(text) or any(point.quarter for point in points) or when.unit == "month":
        return replace(when, frequency="quarterly")
    named_year = any(point.year for point in points)
    if when.calendar and named_year and not (between or when.since):
        year_ends = tuple(
            replace(point, quarter=4) if point.year else point for point in when.points
        )
        return replace(when, frequency="ttm", points=year_ends)
    if _ANNUAL.search(text) or named_year or when.unit == "year":
        return replace(when, frequency="annual")
    return when


def _point(match: re.Match[str]) -> Point:
    try:
        if match["iso"]:
            return Point(day=date.fromisoformat(match["iso"]))
        if match["month"]:
            first = date(int(match["month_year"]), _MONTHS.index(match["month"][:3]) + 1, 1)
            if day := match["day"] or match["day_first"]:
                return Point(day=first.replace(day=int(day)))
            return Point(day=add_months(first, 1) - DAY, whole_month=True)
    except ValueError as error:
        raise UsageError(f"{match[0]!r} is not a date") from error
    year = int(match["q_year"] or match["year"] or match["short_year"] or 0)
    quarter = int(match["q"] or match["q_first"] or match["year_q"] or 0)
    return Point(
        year=(year + 2000 if year < 100 else year) if year else None,
        quarter=quarter or _ORDINALS.get(match["ordinal"]),
    )


def _with_years(points: list[Point]) -> Iterator[Point]:
    """In "Q1 and Q2 2024", or "fiscal 2024, third quarter", the year is shared."""
    years = [point.year for point in points if point.year]
    bare = any(point.quarter and not point.year for point in points)
    for point in points:
        if bare and years and point.quarter and not point.year:
            yield from (replace(point, year=year) for year in dict.fromkeys(years))
        elif not (bare and point.year and not point.quarter):
            yield point
