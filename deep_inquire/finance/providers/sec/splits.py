"""Share splits, found where a filing repeats an earlier period on a new share basis.

The date that filers tag on a split may be its announcement, its record date or a month's end,
so it cannot tell which filings came before it. The repeated figures can.
"""

from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from math import prod

from deep_inquire.facts.metrics import catalogue
from deep_inquire.finance.providers.sec.facts import CompanyFacts, FiledValue
from deep_inquire.finance.providers.sec.share_counts import ShareCounts

_RATIO_TAGS = (
    "StockholdersEquityNoteStockSplitConversionRatio1",
    "StockholdersEquityNoteStockSplitConversionRatio",
)
_HALF_CENT = Fraction(1, 200)


def find_splits(facts: CompanyFacts, counts: ShareCounts) -> dict[date, Fraction]:
    """New shares for each old one, by the date of the first filing that counts in new shares."""
    declared = {Fraction(f.value) for tag in _RATIO_TAGS for f in facts.tagged(tag) if f.value > 0}
    declared |= {1 / ratio for ratio in declared}
    shares = {
        (fact.accession, dates): fact.value
        for dates, versions in counts.versions(catalogue()["diluted_shares"]).items()
        for fact in versions
    }
    repeats = [
        (dates, old, new)
        for dates, versions in facts.versions(catalogue()["eps_diluted"]).items()
        for old, new in pairwise(versions)
        if old.value != new.value
    ]
    splits: dict[date, Fraction] = {}
    for dates, old, new in sorted(repeats, key=lambda repeat: repeat[2].filed):
        if factor_since(splits, old.filed) != 1:
            continue
        counted = _ratio(shares.get((old.accession, dates)), shares.get((new.accession, dates)))
        # Without share counts, a few cents could be any ratio.
        guesses = sorted(declared) if abs(new.value) >= Decimal("0.2") else []
        for ratio in [counted] if counted else guesses:
            if ratio != 1 and _explains(ratio, old, new):
                splits[new.filed] = ratio
                break
    return splits


def factor_since(splits: dict[date, Fraction], filed: date) -> Fraction:
    return prod((ratio for first, ratio in splits.items() if filed < first), start=Fraction(1))


def _ratio(old: Decimal | None, new: Decimal | None) -> Fraction | None:
    """The simplest ratio within 0.2% of new to old, which are rounded counts."""
    if not old or not new or min(old, new) < 0:
        return None
    exact = Fraction(max(old, new)) / Fraction(min(old, new))
    simple = (exact.limit_denominator(limit) for limit in (1, 10, 100, 1000))
    ratio = next(r for r in simple if abs(r / exact - 1) < Fraction(1, 500))
    return ratio if new > old else 1 / ratio


def _explains(ratio: Fraction, old: FiledValue, new: FiledValue) -> bool:
    rounding = _HALF_CENT + _HALF_CENT / ratio
    return abs(Fraction(old.value) / ratio - Fraction(new.value)) <= rounding
