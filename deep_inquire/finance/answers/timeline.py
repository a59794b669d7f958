"""One line over time: the filings' versions of each period, and the quarters that none prints."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import permutations

from deep_inquire.facts.periods.calendars import DAY, calendar_quarter_name
from deep_inquire.finance.answers.library import Recency, recency
from deep_inquire.finance.compute.formulas import derive, length_of, period_of, with_note
from deep_inquire.text.numbers import in_full
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period

Key = tuple[int, int, int]  # a fiscal year, the quarter that ends the period, and its months
_LEAST_SPLIT = Decimal("1.45")  # three for two, less rounding


def key_of(period: Period) -> Key:
    quarter = period.fiscal_quarter or (4 if period.label.startswith("FY") else -period.end.month)
    return period.fiscal_year or period.end.year, quarter, length_of(period)


def latest_version(versions: Sequence[tuple[Passage, Figure]]) -> Figure:
    """The latest filing's figure, with a note of the first one's if it has been recast."""
    (source, first), *_, (_, last) = sorted(
        [versions[0], *versions], key=lambda pair: recency(pair[0])
    )
    if abs(first.value - last.value) <= abs(last.value) / 2000:
        return last
    verb = "recast from" if source.identity.end else "another source has"
    return with_note(last, f"{verb} {in_full(first.value)} ({source.title})")


def last_split(versions: Mapping[Key, Sequence[tuple[Passage, Figure]]]) -> Recency | None:
    """The newest filing whose figures per share a later one has multiplied."""
    found = []
    for printed in versions.values():
        for (old, before), (new, after) in permutations(printed, 2):
            is_later = old.identity.end and recency(old)[0] < recency(new)[0]
            ratio = before.value / after.value if after.value else Decimal(1)
            if is_later and ratio > 0 and max(ratio, 1 / ratio) >= _LEAST_SPLIT:
                found.append(recency(old))
    return max(found, default=None)


def as_quarter(figure: Figure) -> Figure:
    period = period_of(figure)
    if not period.label.startswith("FY"):
        return figure
    quarter = replace(
        period, label=f"Q4 {period.label}", fiscal_quarter=4, calendar=calendar_label(period)
    )
    return replace(figure, period=quarter)


def calendar_label(period: Period) -> str:
    return calendar_quarter_name(period.end) if period.dated else ""


def remainders(figures: dict[Key, Figure]) -> Iterator[Figure]:
    """A quarter that is not printed, from two years to date; or the first, from the second."""
    for (year, quarter, months), whole in figures.items():
        if months != 3 * quarter or quarter < 2:
            continue
        printed = figures.get((year, quarter, 3))
        part = printed if printed and quarter == 2 and (year, 1, 3) not in figures else None
        part = part or (None if printed else figures.get((year, quarter - 1, months - 3)))
        if part is None or part.unit != whole.unit or not period_of(whole).dated:
            continue
        span, taken = period_of(whole), period_of(part)
        assert taken.start
        number = 1 if part is printed else quarter
        start, end = (
            (span.start, taken.start - DAY) if part is printed else (taken.end + DAY, span.end)
        )
        period = Period(
            start=start,
            end=end,
            label=f"Q{number} FY{year}",
            fiscal_year=year,
            fiscal_quarter=number,
        )
        period = replace(period, calendar=calendar_label(period))
        note = f"derived as {span.label} less {taken.label}"
        yield derive("whole - part", {"whole": whole, "part": part}, period=period, note=note)
