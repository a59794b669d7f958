"""A manager's Form 13F, and its holdings at a quarter's end once amendments are in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from statistics import median

from deep_inquire.finance.ownership import xml
from deep_inquire.finance.ownership.xml import BrokenForm, Element

_IN_DOLLARS_FROM = date(2023, 1, 3)  # by the day of filing, whatever quarter it reports
_USUAL_PRICES = (1, 5000)  # of the median share in a portfolio, in dollars
_ENOUGH_PRICES = 5
# It stands over a table, where "in thousands" would be read as the table's unit.
_MULTIPLIED = "values are the filed ones with three zeros added"


@dataclass(frozen=True, kw_only=True)
class Position:
    issuer: str
    title: str  # of its class
    cusip: str
    option: str  # "put" or "call"; its amount and value are then those of the shares under it
    is_principal: bool  # its amount is a bond's face value, not shares
    amount: Decimal
    value: Decimal | None  # in dollars
    url: str = ""

    @property
    def key(self) -> tuple[str, str, bool]:
        return self.cusip, self.option, self.is_principal

    @property
    def name(self) -> str:
        return f"{self.issuer} {self.title}" + f" {self.option}s" * bool(self.option)

    @property
    def price(self) -> Decimal | None:
        return self.value / self.amount if self.value and self.amount else None


@dataclass(frozen=True, kw_only=True)
class Cover:
    manager: str = ""
    form: str = "13F"
    quarter: date | None = None
    signed: date | None = None
    amendment: str = ""  # "RESTATEMENT" or "NEW HOLDINGS"
    entries: Decimal | None = None
    total: Decimal | None = None  # as it was filed
    omits: bool = False  # some holdings, in confidence


@dataclass(frozen=True, kw_only=True)
class Holdings:
    """Of one filing, or of all the filings on one quarter. The largest position is first."""

    cover: Cover
    positions: tuple[Position, ...]
    notes: tuple[str, ...] = ()
    doubt: str = ""  # why its list may not be whole
    url: str = ""
    filed: date | None = None

    def total(self, option: str = "") -> Decimal | None:
        values = [one.value for one in self.positions if one.option == option]
        return None if None in values else sum(filter(None, values), Decimal(0))


def read_cover(root: Element) -> Cover:
    managers = xml.every(root, "filingManager")
    if not managers:
        raise BrokenForm("its cover names no manager")
    return Cover(
        manager=xml.text(managers[0], "name"),
        form=xml.text(root, "submissionType"),
        quarter=xml.day(root, "reportCalendarOrQuarter"),
        signed=xml.day(root, "signatureDate"),
        amendment=xml.text(root, "amendmentType").upper(),
        entries=xml.number(root, "tableEntryTotal"),
        total=xml.number(root, "tableValueTotal"),
        omits=xml.flag(root, "isConfidentialOmitted"),
    )


def read_holdings(
    cover: Cover, tables: Iterable[Element], filed: date | None = None, url: str = ""
) -> Holdings:
    rows = [_position(row, url) for table in tables for row in xml.every(table, "infoTable")]
    stated = sum((row.value or 0 for row in rows), Decimal(0))
    doubt = ""
    if cover.entries is not None and cover.entries != len(rows):
        doubt = f"its cover counts {cover.entries:,} entries, and its table has {len(rows):,}"
    elif cover.total is not None and abs(cover.total - stated) > len(rows):
        doubt = f"its cover totals {cover.total:,}, and its table {stated:,}"
    rows = [row for row in rows if row.amount or row.value]  # a row of zeros stands for none
    scale, note = _scale(rows, filed or cover.signed)
    rows = [replace(row, value=scale and (row.value or Decimal(0)) * scale) for row in rows]
    notes = tuple(filter(None, (note, "some holdings were left out in confidence" * cover.omits)))
    return Holdings(
        cover=cover, positions=_merged(rows), notes=notes, doubt=doubt, url=url, filed=filed
    )


def _position(row: Element, url: str) -> Position:
    amount, value = xml.number(row, "sshPrnamt"), xml.number(row, "value")
    if amount is None or value is None or not xml.text(row, "cusip"):
        raise BrokenForm(f"“{xml.text(row, 'nameOfIssuer')}” has no CUSIP, amount or value")
    return Position(
        issuer=xml.text(row, "nameOfIssuer"),
        title=xml.text(row, "titleOfClass"),
        cusip=xml.text(row, "cusip").upper().zfill(9),
        option=xml.text(row, "putCall").lower(),
        is_principal=xml.text(row, "sshPrnamtType").upper() == "PRN",
        amount=amount,
        value=value,
        url=url,
    )


def _scale(rows: Sequence[Position], filed: date | None) -> tuple[Decimal | None, str]:
    """Values were in thousands until 2023. Filers err both ways, which their prices show."""
    by_rule = filed and (1 if filed >= _IN_DOLLARS_FROM else 1000)
    prices = [row.price for row in rows if row.price and not row.is_principal]
    low, high = _USUAL_PRICES
    fitting = [s for s in (1, 1000) if not prices or low <= median(prices) * s <= high]
    if by_rule and by_rule in fitting:
        return Decimal(by_rule), _MULTIPLIED * (by_rule == 1000)
    if len(fitting) == 1 and len(prices) >= _ENOUGH_PRICES:
        scale = fitting[0]
        if sum(low <= price * scale <= high for price in prices) >= 0.8 * len(prices):
            taken = "values are taken as they stand" if scale == 1 else _MULTIPLIED
            why = "against the rule of its day" if by_rule else "as it has no date"
            return Decimal(scale), f"{taken}, going by their prices, {why}"
    return None, "values are left out: their scale is not clear from its date and its prices"


def _merged(rows: Iterable[Position]) -> tuple[Position, ...]:
    """A security has a row for each manager who has a say in it."""
    merged: dict[object, Position] = {}
    for row in rows:
        if held := merged.get(row.key):
            value = None if held.value is None or row.value is None else held.value + row.value
            row = replace(held, amount=held.amount + row.amount, value=value)
        merged[row.key] = row
    return tuple(sorted(merged.values(), key=lambda one: (-(one.value or 0), one.issuer)))


def amended(filings: Sequence[Holdings]) -> Holdings:
    """One quarter's filings, oldest first. A restatement replaces, and new holdings add."""
    standing = filings[0]
    if standing.cover.amendment == "NEW HOLDINGS":
        standing = replace(standing, doubt="only an amendment that adds holdings was found")
    for new in filings[1:]:
        if new.cover.amendment != "NEW HOLDINGS":
            standing = replace(new, notes=(*new.notes, f"as restated on {new.filed}"))
            continue
        held = {(one.key, one.amount) for one in standing.positions}
        added = [one for one in new.positions if (one.key, one.amount) not in held]
        # Some file the whole list again under this name.
        is_repeat = 2 * len(added) < len(new.positions)
        doubt = f"the amendment of {new.filed} says that it adds holdings, but repeats most"
        notes = (*standing.notes, *new.notes, f"with the holdings added on {new.filed}")
        standing = replace(
            standing,
            positions=_merged((*standing.positions, *(added if is_repeat else new.positions))),
            notes=tuple(dict.fromkeys(notes)),
            doubt=standing.doubt or new.doubt or doubt * is_repeat,
        )
    return standing
