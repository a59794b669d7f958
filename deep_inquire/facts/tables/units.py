"""What a table's captions and headings say about the scale and currency of its cells."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.vocabulary import Terms, terms_of
from deep_inquire.text.caches import while_busy
from deep_inquire.text.numbers import CURRENCIES, SCALES, SYMBOLS, Quantity
from deep_inquire.text.patterns import any_of, lowered

LARGEST_RATE = 10_000  # percent
_SCALE = re.compile(
    rf"(?<![\d.])(?<!\d )(?:(?<![a-z])|(?<=in)|(?<=rmb)|(?<=usd))(?P<word>{any_of(SCALES)})"
    r"|(?<![\d,.])(?P<zeros>000)s?(?!\d)|\b(?P<thousands>thous\.)"
    r"|(?:[$€£]|\b(?:usd|eur|gbp|rmb|aud|chf)) ?['’]?(?P<letter>mm|[kmb])\b|\((?P<alone>m)\)",
    re.IGNORECASE,
)
_CURRENCY = re.compile(rf"(?<![A-Za-z])({any_of(SYMBOLS)})|(?i:({any_of(CURRENCIES)}))")
_PLAIN_WORDS = re.compile(r"[A-Za-z ,:/&’'()-]*")
_UNIT_WORD = re.compile(
    any_of(name.lower().split()[-1] for name in (*SCALES, *SYMBOLS, *CURRENCIES))
    + r"|except|percent|usd|eur|gbp|rmb|aud|chf|\(m\)"
)
_PERCENT = re.compile(r"(?<![\d ])\s*%|^%|(?<!\d )\bpercent(?:age)?\b", re.IGNORECASE)
_PER_SHARE = re.compile(
    r"(?i)(?<![\d.] )\bper (?:(?!cent)[\w-]+ ){0,3}?(?:share|unit|ads)\b|\beps\b|每股"
    r"|(?:exercise|share|stock|market) price|price paid|(?<!aggregate )(?<!total )grant.date fair"
)
_PER_ITEM = re.compile(r"(?i)(?<![\d.] )\bper (?!cent)|\bprices?\b")
_SHARES = re.compile(r"(?i)\b(?:shares|units|options|awards|[rp]sus|warrants)\b(?! (?:ex|co))")
_COUNT = re.compile(r"(?i)\bnumber of\b|\bno\. of\b|\b(?:employees|headcount|stores)\W*$")
_RATIO = re.compile(
    r"(?i)\b(?:rate|ratio|yield|growth|life|(?<!long.)(?<!short.)term|turns|in (?:days|years))\W*$"
    r"|\((?:days|years)\)|率"
)
_LISTED = re.compile(r",|\band\b")
_ANY = terms_of("data amounts otherwise indicated specified")
_ASIDE = re.compile(r"\([^()]*\d[^()]*\)|,? (?:net of|less) .*|[,;:—–] *\W?\d.*")


@dataclass(frozen=True)
class Units:
    scale: int = 0
    currency: str = ""
    percent: bool = False
    share_scale: int | None = None  # where the unit line makes an exception of shares
    excepted: tuple[Terms, ...] = ()  # and its other exceptions


_NO_UNITS = Units()


def _may_have_units(text: str) -> bool:
    """Most labels are plain words that name none, and this is quick to tell."""
    return not _PLAIN_WORDS.fullmatch(text) or any(map(_may_name_unit, text.lower().split()))


@while_busy(20_000)
def _may_name_unit(word: str) -> bool:
    return bool(_UNIT_WORD.search(word))


@while_busy(20_000)
def read_units(text: str) -> Units:
    if not _may_have_units(text):
        return _NO_UNITS
    rule, _, exception = (
        text.replace("Except", "except").replace("EXCEPT", "except").partition("except")
    )
    exception = re.split(r"[)|]| for | as of ", exception)[0]
    scale = _scale(rule)
    shares = re.search(r"(?i)\bshares?(?: \w+){0,2} in \w+", rule) if scale else None
    if shares and _scale(rule[: shares.start()]):
        exception = shares[0]
    currency = _CURRENCY.search(text)
    excepted = re.search(r"(?i)(?<!per )(?<!per-)(?<!per common )\bshare", exception)
    items = [item for item in _LISTED.split(exception) if "share" not in item.lower()]
    return Units(
        scale=scale,
        currency=(SYMBOLS.get(currency[1]) or CURRENCIES[lowered(currency[2])]) if currency else "",
        percent=not scale and bool(_PERCENT.search(rule)),
        share_scale=_scale(exception) if excepted else None,
        excepted=tuple(filter(None, (terms_of(item) - _ANY for item in items))),
    )


def _scale(text: str) -> int:
    found = _SCALE.search(text)
    if not found:
        return 0
    if found["word"]:
        return SCALES[lowered(found["word"])]
    return {"0": 3, "t": 3, "k": 3, "m": 6, "b": 9}[found[found.lastgroup or 0][0].lower()]


def without_units(text: str) -> str:
    return _CURRENCY.sub(" ", _SCALE.sub(" ", text)) if _may_have_units(text) else text


def scaled(quantity: Quantity, scale: int) -> Quantity:
    value, precision = quantity.value.scaleb(scale), quantity.precision.scaleb(scale)
    return replace(quantity, value=value, precision=precision, scale=scale)


@dataclass(slots=True)
class Setting:
    """What stands around a cell."""

    label: str
    heading: str
    near: tuple[Units, ...]  # of its row, its column and its groups, in that order
    table: Units
    group: str = ""
    above: Quantity | None = None  # the first figure of its column in its group
    unstated: bool = False  # with no scale given, its size is unknown
    metric: Metric | None = None


def measure(cell: Quantity, at: Setting) -> tuple[Decimal | None, str | None, int]:
    """A cell's value in whole units, its unit, and the scale stated for it. None is unknown."""
    stated = next((units.currency for units in (*at.near, at.table) if units.currency), "")
    # A bare $ is whichever dollar the table says.
    currency = stated if stated and "$" in cell.text[:2] and stated[2] == "D" else cell.currency
    if cell.unit or cell.scale:
        return cell.value, cell.unit or currency or stated, cell.scale
    is_money, currency = bool(cell.currency), currency or stated
    own = next((units.scale for units in at.near if units.scale), 0)
    scale = own or at.table.scale
    kind = _kind(at.label, at.group, at.heading, is_money)
    has_cents = cell.precision < 1 and abs(cell.value) < 10_000
    if not is_money and _is_percentage(cell, at):
        return cell.value, "%", 0
    if exceptions := at.table.excepted or at.near[1].excepted:
        # "Common stock, $0.25 par value" is an amount like those around it.
        words = terms_of(f"{_without_asides(at.label)} , {at.heading.partition('except')[0]}")
        if any(exception <= words for exception in exceptions):
            return cell.value, currency if is_money else "", 0
    if kind == "per share" or (kind == "per share, by its group" and has_cents):
        if at.near[0].scale or not (has_cents or not scale or not cell.value):
            return None, None, scale
        return cell.value, f"{currency}/shares" if currency else None, 0
    if kind == "shares":
        excepted = at.table.share_scale
        scale = own if own or excepted is None else excepted
        scale = at.table.scale if not own and excepted is None else scale
        is_known = scale or excepted is not None or not at.unstated
        return _whole(cell, scale) if is_known else None, "shares", scale
    if (
        kind == "count"
        or (kind == "per item" and has_cents)
        or (kind == "ratio" and abs(cell.value) <= 100)
    ):
        unit = currency if is_money else ""
        if at.near[0].scale or at.near[1].scale:
            return _whole(cell, own), unit, own
        return (None, None, scale) if scale and kind != "ratio" else (cell.value, unit, 0)
    if not scale:
        return (
            None if at.unstated and cell.value else cell.value,
            currency or (None if at.unstated else ""),
            0,
        )
    # Cents among whole millions are most likely an amount for each share.
    if cell.precision == Decimal("0.01") and has_cents and at.above and at.above.precision >= 1:
        return None, None, scale
    return _whole(cell, scale), currency or None, scale


def _whole(cell: Quantity, scale: int) -> Decimal:
    return Decimal(f"{cell.value.scaleb(scale):f}") if scale else cell.value


def _is_percentage(cell: Quantity, at: Setting) -> bool:
    if abs(cell.value) >= LARGEST_RATE:
        return False
    # Filings print the sign on a column's first figure, and leave it off those below.
    if at.above and at.above.unit == "%" and at.above.precision == cell.precision:
        return not at.near[0].scale and (at.near[1].percent or "," not in cell.text)
    said = [units for units in (*at.near, at.table) if units.percent or units.scale]
    return bool(said) and said[0].percent and not (said[0] is at.table and at.table.scale)


def _kind(label: str, group: str, heading: str, is_money: bool) -> str:
    """What the nearest words that say so make of a figure."""
    return (
        _kind_in(heading, "heading", is_money)
        or _kind_in(label, "label", is_money)
        or _kind_in(group, "group", is_money)
    )


@while_busy(20_000)
def _kind_in(whole: str, place: str, is_money: bool) -> str:
    text = _without_asides(re.sub(r"(?i)\bexcept\b[^|]*", "", whole))
    is_group = place == "group"
    shares, each = _SHARES.search(text), _PER_SHARE.search(text)
    if shares and not is_money and (not each or "shares" in shares[0].lower()):
        if (place == "heading" and text == whole) or _counts_shares(text):
            return "shares"
    elif each:
        return "per share, by its group" if is_group else "per share"
    if not is_group and _PER_ITEM.search(text):
        return "per item"
    if not (is_group or is_money) and _COUNT.search(text):
        return "count"
    if not (is_group or is_money) and _RATIO.search(re.sub(r"\(\w\)", "", text)):
        return "ratio"
    return ""


@while_busy(20_000)
def _without_asides(text: str) -> str:
    return _ASIDE.sub("", text)


def _counts_shares(label: str) -> bool:
    """ "Common shares repurchased" is as often their cost."""
    return bool(re.search(r"(?i)average|number|outstanding|dilut|\bused\b|^\W*shares\W*$", label))
