"""The periods that a text names, and whether two of them can be the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from deep_inquire.text.caches import while_busy
from deep_inquire.text.numbers import MONTH
from deep_inquire.text.patterns import any_of, lowered
from deep_inquire.types.facts import When
from deep_inquire.types.figures import Period


@dataclass(frozen=True)
class Named:
    """A period at its place in a text."""

    when: When
    start: int
    end: int


_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "final": 4, "上": 1, "下": 2}
_ORDINALS |= {"一": 1, "二": 2, "三": 3, "四": 4}
_MONTH_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12}
# A quarter has 12 to 17 weeks, depending on how the company cuts its year.
_WEEKS = dict.fromkeys(
    ("12", "13", "14", "16", "17", "twelve", "thirteen", "fourteen", "sixteen"), 3
)
_WEEKS |= dict.fromkeys(("24", "26", "27", "28", "twenty-four", "twenty-six"), 6)
_WEEKS |= dict.fromkeys(("36", "39", "40", "thirty-six", "thirty-nine", "forty"), 9)
_WEEKS |= dict.fromkeys(("52", "53", "fifty-two", "fifty-three"), 12)
_YEAR = r"(?:1[5-9]|20)\d\d"
# How its words begin. Asking this first saves trying every form at every word.
_STARTS = (
    r"a(?:pr|ug|n?[ ]|nn)|c[ay]|dec|f(?:eb|i|ou|u)|j[au]|last|ma[ry]|n(?:ov|in)|o(?:ct|ne)|pr[ie]"
    r"|qu|s(?:e[pc]|ix)|t(?:h[eir]|we)|ye|for"
)
_PIECE = re.compile(
    rf"""(?<![A-Za-z\d])(?=[\dQHF]|(?i:{_STARTS}))(?:
      (?P<iso>{_YEAR})-(?P<iso_month>0\d|1[0-2])-(?P<iso_day>\d\d)
    | (?P<one>\d\d?)[/.](?P<other>\d\d?)[/.](?P<slashed>{_YEAR})
    | (?:(?P<us_month>0?[1-9]|1[0-2])/(?P<us_day>1[3-9]|2\d|3[01])/
        |(?P<dashed_day>[0-3]?\d)-(?P<dashed_month>{MONTH})-)(?P<day_year>\d\d)(?![\d/-])
    | (?:(?P<day_first>[0-3]?\d)(?:st|nd|rd|th)?[\ -])?
      (?P<month>{MONTH}|(?:MAY|(?i:(?!may){MONTH}))(?=\ \d))\.?
      (?:\ (?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\d|\.\d))?
    | (?:F?(?P<letter>[QH])(?P<part>[1-4])|(?P<part_first>[1-4])(?P<letter_last>[QH]))
      (?:\ ?['’]?(?:FY)?(?P<part_year>{_YEAR})|(?:\ ?FY|\ ?['’])?(?P<part_short>\d\d))?(?![a-z\d])
    | (?i:(?P<ordinal>first|second|third|fourth|final|[1-4](?=st|nd|rd|th))(?:st|nd|rd|th)?
      [\ -](?:fiscal\ )?(?P<of>quarter|half))
    | (?i:first\ (?P<to_date>six|nine)\ months)
    | (?i:(?:(?P<length>three|six|nine|twelve|[369]|12)[\ -]month
            |(?P<weeks>{any_of(_WEEKS)})[\ -]week)s?
      (?=\ end|\ to\ |\ of\ |\ period|\ {_YEAR}|\ {MONTH}|\ *$))
    | (?i:(?P<earlier>(?:an?|one|the)\ (?:year|quarter)\ (?:earlier|ago|before)|year-(?:ago|earlier)
      |(?:prior|previous|preceding|last)[\ -](?:fiscal\ )?(?:year|quarter)))
    | (?i:(?P<whole>full[\ -]year|annual(?!\ report)|years?(?=\ end(?:ed|ing))))\b
    | (?i:(?P<quarterly>(?<!over.)(?<!on.)quarter(?:ly|s(?=\ ended))?(?!.o(?:ver|n).quarter)))\b
    | (?i:(?P<calendar>calendar))
    | (?:(?:FY?|CY)\ ?['’]?|(?i:fiscal\ (?:year\ )?))(?P<short>\d\d)(?![\d%]|[.,]\d)
    | (?<!Act\ of\ )(?<!Code\ of\ )(?:FY|F|CY)?(?P<year>{_YEAR})(?:Q(?P<year_part>[1-4]))?
      (?:[-–/](?P<until>\d\d)(?![\d-]))?(?![\d%]|[.,]\d{{3}}\b|s\b)
    )
    | (?=[第一二三四上下全去\d])(?:
      第?(?P<han_part>[一二三四1-4])季度 | (?P<han_half>[上下])半年 | (?P<han_month>1[0-2]|\d)月
    | (?P<han_whole>全年) | (?P<han_earlier>[上去]年(?:同期)?)
    )""",
    re.VERBOSE,
)
_JOINT = re.compile(r"(?i)(?:[ ,'’s-]|of|the|fiscal|financial|year|period|end(?:ed|ing)|财?年)*")


def find_periods(text: str) -> list[Named]:
    """Pieces that stand together are one period: "the fourth quarter of fiscal 2024"."""
    found: list[Named] = []
    for piece in _PIECE.finditer(text):
        when = _read(piece[0], piece.groups())
        if found and (
            _JOINT.fullmatch(text, found[-1].end, piece.start())
            or (text[found[-1].end : piece.start()] == " to " and _ends(when, found[-1].when))
        ):
            last = found[-1].when
            twice = any(getattr(last, f) and getattr(when, f) for f in ("year", "part", "month"))
            ended = "end" in text[found[-1].end : piece.start()] and when.month and not last.month
            if not twice or ended:
                found[-1] = Named(last.completed_by(when), found[-1].start, piece.end())
                continue
        found.append(Named(when, *piece.span()))
    return found


def _ends(day: When, length: When) -> bool:
    """As in "nine months to September 30", where "to" makes no range."""
    return bool(day.day) and length.months in (3, 6, 9) and length == When(months=length.months)


@while_busy(4096)
def _read(text: str, groups: tuple[str, ...]) -> When:
    piece = {name: groups[number - 1] for name, number in _PIECE.groupindex.items()}

    def first(*names: str) -> str:
        return next((lowered(piece[name]) for name in names if piece[name]), "")

    year = int(first("iso", "slashed", "part_year", "year") or 0)
    if short := first("short", "part_short", "day_year"):
        year = int(short) + (2000 if int(short) < 70 else 1900)
    if piece["until"] and int(piece["until"]) == (year + 1) % 100:
        year += 1
    part = first("part", "part_first", "year_part", "ordinal", "han_part", "han_half")
    half = first("letter", "letter_last", "of").startswith("h") or piece["han_half"]
    months = 6 if half else 3 if part or piece["quarterly"] else 0
    if length := first("length", "to_date"):
        months = _MONTH_COUNTS.get(length) or int(length)
    months = _WEEKS.get(first("weeks"), months)
    # 3/25/2024 can be read one way only. Of 3/4/2024 only the year is known.
    month, day = sorted((int(first("one", "us_month") or 0), int(first("other", "us_day") or 0)))
    if not (month <= 12 < day <= 31 or month == day <= 12):
        month = day = 0
    name, earlier = first("month", "dashed_month")[:3], first("earlier", "han_earlier")
    return When(
        year=year,
        part=_ORDINALS.get(part) or int(part or 0),
        months=12 if first("whole", "han_whole") else months,
        month=_MONTHS.index(name) + 1 if name else int(first("iso_month", "han_month") or month),
        day=int(first("iso_day", "day", "day_first", "dashed_day") or day),
        calendar=bool(piece["calendar"]) or text.startswith("CY"),
        earlier=bool(earlier),
    )


def day_of(when: When) -> date | None:
    """Its last day, if that is given in full."""
    try:
        return date(when.end_year or when.year, when.month, when.day) if when.day else None
    except ValueError:
        return None


@while_busy(20_000)
def periods_in(text: str) -> tuple[When, ...]:
    return tuple(named.when for named in find_periods(text))


def without_periods(text: str, periods: Sequence[Named] | None = None) -> str:
    """`text` with its periods blanked, so that positions in it stay the same."""
    for named in find_periods(text) if periods is None else periods:
        text = text[: named.start] + " " * (named.end - named.start) + text[named.end :]
    return text


def when_of(period: Period) -> When:
    labelled = next(iter(periods_in(period.label)), When())
    return replace(
        labelled,
        year=labelled.year or period.end.year,
        months=round((period.end - period.start).days / 30.4) if period.start else 0,
        month=period.end.month if period.dated else 0,
        day=period.end.day if period.dated else 0,
        end_year=period.end.year if period.dated else 0,
    )


def can_be_same(claimed: When, given: When) -> bool:
    if claimed.earlier or given.earlier:
        return _can_be_earlier(claimed, given)
    if claimed.months and given.months and claimed.months != given.months:
        return False
    if claimed.calendar and given.end_year:
        # A quarter of 13 weeks can run a few days into the next month.
        year, month = divmod(given.end_year * 12 + given.month - 1 - (given.day <= 7), 12)
        return claimed.year in (0, year) and claimed.part in (0, month // 3 + 1)
    years = {given.year, given.end_year} if claimed.month else {given.year}
    if claimed.year and given.year and claimed.year not in years:
        return False
    return all(
        not (mine and theirs) or mine == theirs
        for mine, theirs in [(claimed.part, given.part), (claimed.month, given.month)]
    ) and (not (claimed.day and given.day) or claimed.day == given.day or bool(given.months))


def _can_be_earlier(one: When, other: When) -> bool:
    if one.earlier == other.earlier or not (one.year and other.year):
        return True
    before, exact = (one, other) if one.earlier else (other, one)
    if exact.year != before.year:
        return exact.year < before.year
    return (
        0 < exact.part < before.part
        or 0 < exact.month < before.month
        or (bool(exact.part) != bool(before.part))
    )
