"""Whether a fact is of the period that a claim means, and which one it is compared with."""

import re
from collections.abc import Sequence

from deep_inquire.facts.periods.naming import can_be_same
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.worded import WordedFact
from deep_inquire.types.facts import When

_TO_DATE = re.compile(r"(?i)\byear.to.date\b|\bYTD\b")


def claimed_periods(claimed: Mention, fact: WordedFact) -> list[When]:
    """Without years that are only part of a row's name, as in "the 2018 Plan"."""
    return [w for w in claimed.periods if str(w.year) not in fact.core] or list(claimed.periods)


def is_dated(claimed: Mention) -> bool:
    return any((when.year or when.part) and not when.earlier for when in claimed.periods)


def can_be_then(claimed: Mention, fact: WordedFact) -> bool:
    mine, theirs = claimed_periods(claimed, fact), fact.periods
    if _TO_DATE.search(claimed.wording):
        is_long = any(when.months in (6, 9) or when.part == 1 for when in theirs)
        if not (is_long or _TO_DATE.search(fact.said.wording)):
            return False
        mine = [When(year=when.year, earlier=when.earlier) for when in mine]
    elif _TO_DATE.search(fact.said.wording) and any(when.months == 3 for when in mine):
        return False
    return not (mine and theirs) or any(can_be_same(a, b) for a in mine for b in theirs)


def may_be_named_otherwise(claimed: Mention, fact: WordedFact) -> bool:
    """Whether only the company's calendar, which is not known, could tell if the periods are one.

    The three months to December 2023 may be the first quarter of 2024, and the year to January
    2024 may be called 2023.
    """
    return any(
        (mine.year and not (mine.month or mine.calendar or mine.earlier))
        and (given.day and not given.part)
        and (
            given.months == 3 and given.month != 3 * mine.part and abs(mine.year - given.year) <= 1
            if mine.part
            else given.month <= 2 and not given.end_year and given.year - mine.year in (0, 1)
        )
        for mine in claimed.periods
        for given in fact.periods
    )


def is_part_of_the_year(claimed: Mention, fact: WordedFact) -> bool:
    """Whether the claim is of a whole year, and the fact of less."""
    mine = claimed_periods(claimed, fact)
    whole = mine and all(when == When(year=when.year) for when in mine)
    return bool(whole and fact.periods) and all(0 < when.months < 12 for when in fact.periods)


def months_between(old: WordedFact, new: WordedFact) -> int | None:
    """From the end of one period to the end of another of the same length. None is unknown."""
    if len(old.periods) != 1 or len(new.periods) != 1:
        return None
    first, last = old.periods[0], new.periods[0]
    if first.earlier or last.earlier:
        return 12 * (first.earlier - last.earlier)
    if not (first.year and last.year) or (first.months and last.months not in (0, first.months)):
        return None
    if first.month and last.month:
        years = (last.end_year or last.year) - (first.end_year or first.year)
        return round(12 * years + last.month - first.month + (last.day - first.day) / 30.4)
    is_short = [0 < when.months < 12 or 0 < when.part < 4 for when in (first, last)]
    if is_short[0] != is_short[1] and not (first.part and last.part):
        return None  # a year, and a part of one
    parts = (last.part - first.part) * (last.months or 3) if first.part and last.part else 0
    return 12 * (last.year - first.year) + parts


def is_latest(fact: WordedFact, series: Sequence[WordedFact]) -> bool:
    return not any((months_between(fact, other) or 0) > 0 for other in series)


def is_the_latest_meant(claimed: Mention, fact: WordedFact, series: Sequence[WordedFact]) -> bool:
    """A claim with no year, such as one about "the second quarter", means the latest."""
    if claimed.base or any(when.year or when.earlier for when in claimed.periods):
        return True
    return is_latest(fact, [other for other in series if can_be_then(claimed, other)])


def compared_with(
    claimed: Mention, fact: WordedFact, series: Sequence[WordedFact]
) -> list[WordedFact]:
    """The earlier values that the claim may hold `fact` against, the likeliest first."""
    gaps = {old: gap for old in series if (gap := months_between(old, fact) or 0) > 0}
    if claimed.against:
        return [old for old in gaps if any(can_be_same(w, old.periods[0]) for w in claimed.against)]
    usual = [3] if "@qoq" in claimed.label else [12]
    if not claimed.label & {"@qoq", "@yoy"}:
        usual += [gap for gap in sorted(gaps.values())[:1] if gap < 12]
    return [old for wanted in usual for old, gap in gaps.items() if gap == wanted]
