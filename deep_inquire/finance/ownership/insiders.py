"""An insider's report (Form 3, 4 or 5), and the trades that stand once amendments are in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from deep_inquire.finance.ownership import xml
from deep_inquire.finance.ownership.xml import BrokenForm, Element

# The form's transaction codes. Only the first two are buying and selling.
KINDS = {
    "P": "purchase",
    "S": "sale",
    "A": "grant",
    "D": "returned to the issuer",
    "F": "withheld for tax or exercise price",
    "G": "gift",
    "M": "exercise or vesting",
    "X": "exercise",
    "O": "exercise",
    "C": "conversion",
    "E": "expiry",
    "H": "expiry",
    "I": "transfer in a benefit plan",
    "L": "small acquisition",
    "W": "inheritance",
    "Z": "voting trust",
    "U": "tendered in a takeover",
}
_LINES = "nonDerivativeTransaction derivativeTransaction nonDerivativeHolding derivativeHolding"
_ROLES = {"isDirector": "director", "isTenPercentOwner": "10% owner"}


@dataclass(frozen=True, kw_only=True)
class Line:
    """A transaction; or, with no day, a holding that did not change."""

    security: str
    is_derivative: bool
    day: date | None
    code: str
    shares: Decimal | None
    price: Decimal | None
    is_acquired: bool
    exercise_price: Decimal | None
    held_after: Decimal | None
    held_through: str  # empty if it is held directly
    notes: tuple[str, ...]  # the ids of its footnotes

    @property
    def kind(self) -> str:
        return KINDS.get(self.code, "other")


@dataclass(frozen=True, kw_only=True)
class InsiderReport:
    form: str
    issuer: str
    issuer_cik: int
    ticker: str
    owners: tuple[str, ...]  # several, if they file together
    owner_ciks: frozenset[int]
    role: str
    period: date | None
    amends: date | None  # the day on which the report that it amends was filed
    is_planned: bool  # under Rule 10b5-1
    lines: tuple[Line, ...]
    footnotes: tuple[tuple[str, str], ...]
    remarks: str
    url: str = ""
    filed: date | None = None
    is_unplaced: bool = False  # an amendment that may repeat trades, or may add to them

    @property
    def owner(self) -> str:
        return "; ".join(self.owners)

    @property
    def trades(self) -> list[Line]:
        return [line for line in self.lines if line.day]


def read_insider_report(root: Element) -> InsiderReport:
    owners = xml.every(root, "reportingOwner")
    if not (owners and xml.text(root, "issuerName")):
        raise BrokenForm("it names no issuer or no owner")
    roles = [
        xml.text(one, "officerTitle") or "officer" for one in owners if xml.flag(one, "isOfficer")
    ]
    roles += (role for name, role in _ROLES.items() if any(xml.flag(one, name) for one in owners))
    return InsiderReport(
        form=xml.text(root, "documentType"),
        issuer=xml.text(root, "issuerName"),
        issuer_cik=int(xml.number(root, "issuerCik") or 0),
        ticker=xml.text(root, "issuerTradingSymbol"),
        owners=tuple(xml.text(one, "rptOwnerName") for one in owners),
        owner_ciks=frozenset(int(xml.number(one, "rptOwnerCik") or 0) for one in owners),
        role=", ".join(dict.fromkeys(roles)) or xml.text(root, "otherText"),
        period=xml.day(root, "periodOfReport"),
        amends=xml.day(root, "dateOfOriginalSubmission"),
        is_planned=xml.flag(root, "aff10b5One"),
        lines=tuple(map(_line, root.iter(*(f"{{*}}{name}" for name in _LINES.split())))),
        footnotes=tuple(
            (note.get("id", ""), xml.text(note, "footnote")) for note in xml.every(root, "footnote")
        ),
        remarks=xml.text(root, "remarks"),
    )


def _line(element: Element) -> Line:
    is_indirect = xml.text(element, "directOrIndirectOwnership") == "I"
    day = xml.day(element, "transactionDate")
    if not day and xml.name_of(element).endswith("Transaction"):
        raise BrokenForm("a transaction has no date")
    return Line(
        security=xml.text(element, "securityTitle"),
        is_derivative=xml.name_of(element).startswith("derivative"),
        day=day,
        code=xml.text(element, "transactionCode").upper(),
        shares=xml.number(element, "transactionShares"),
        price=xml.number(element, "transactionPricePerShare"),
        is_acquired=xml.text(element, "transactionAcquiredDisposedCode").upper() == "A",
        exercise_price=xml.number(element, "conversionOrExercisePrice"),
        held_after=xml.number(element, "sharesOwnedFollowingTransaction"),
        held_through=(xml.text(element, "natureOfOwnership") or "indirect") * is_indirect,
        notes=tuple(dict.fromkeys(one.get("id", "") for one in xml.every(element, "footnoteId"))),
    )


def amended(reports: Sequence[InsiderReport]) -> list[InsiderReport]:
    """Oldest first, with each trade once. An amendment need give only the lines that it changes."""
    standing: list[InsiderReport] = []
    for report in sorted(reports, key=lambda one: (one.filed or date.min, one.form)):
        if report.form.endswith("/A"):
            earlier = [
                number
                for number, one in enumerate(standing)
                if one.owner_ciks & report.owner_ciks and report.amends in (one.filed, one.amends)
            ]
            report = _amend(standing, earlier, report)
        standing.append(report)
    return standing


def _amend(standing: list[InsiderReport], earlier: list[int], new: InsiderReport) -> InsiderReport:
    """Takes out of the `earlier` reports the lines that `new` stands in for."""
    old = [line for number in earlier for line in standing[number].trades]
    before, after = Counter(map(_slot, old)), Counter(map(_slot, new.trades))
    repeated = set(map(_terms, old)) & set(map(_terms, new.trades))
    # It gives all of a day's lines of a kind again, or else repeats some of them to the letter.
    restated = {slot for slot, count in after.items() if count >= before[slot] > 0}
    rest = [t for t in new.trades if _slot(t) not in restated and _terms(t) not in repeated]
    for number in earlier:
        kept = (
            line
            for line in standing[number].lines
            if _slot(line) not in restated and _terms(line) not in repeated
        )
        standing[number] = replace(standing[number], lines=tuple(kept))
    # With all of the original restated, other lines are additions. Otherwise they may correct it.
    is_whole = bool(earlier) and not any(standing[number].trades for number in earlier)
    return replace(new, is_unplaced=bool(rest) and not is_whole)


def _slot(line: Line) -> tuple[object, ...]:
    return line.day, line.code, line.is_derivative, line.security.casefold()


def _terms(line: Line) -> tuple[object, ...]:
    return *_slot(line), line.shares, line.price
