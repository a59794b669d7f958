"""What a table's captions and headings say about the scale and currency of its cells."""

import re
from dataclasses import dataclass, replace

from deep_inquire.text.numbers import CURRENCIES, SCALES, SYMBOLS, Quantity
from deep_inquire.text.patterns import any_of, lowered

_SCALE = re.compile(
    rf"(?<![\d.])(?<!\d )(?:(?<![a-z])|(?<=in)|(?<=rmb)|(?<=usd))(?P<word>{any_of(SCALES)})"
    r"|(?<![\d,.])(?P<zeros>000)s?(?!\d)"
    r"|(?:[$€£]|\b(?:usd|eur|gbp|rmb|aud|chf)) ?['’]?(?P<letter>mm|[kmb])\b|\((?P<alone>m)\)",
    re.IGNORECASE,
)
_CURRENCY = re.compile(rf"(?<![A-Za-z])({any_of(SYMBOLS)})|(?i:({any_of(CURRENCIES)}))")
_PERCENT = re.compile(r"(?<![\d ])\s*%|^%|(?<!\d )\bpercent(?:age)?\b", re.IGNORECASE)
_PER_ITEM = re.compile(r"(?i)\bper\b(?! cent)|\beps\b|\bprice\b|每股")
_SHARES = re.compile(r"(?i)\bshares\b|\bnumber of\b|\bno\. of\b|\bemployees\b|\bheadcount\b")
_RATIO = re.compile(r"(?i)\b(?:rate|margin|ratio|yield|growth|days|years|life|term)\b|率")


@dataclass(frozen=True)
class Units:
    scale: int = 0
    currency: str = ""
    percent: bool = False
    share_scale: int | None = None  # where the unit line makes an exception of shares


def read_units(text: str) -> Units:
    rule, _, exception = text.partition("except")
    if (shares := re.search(r"(?i)\bshares in \w+", rule)) and _scale(rule[: shares.start()]):
        exception = shares[0]
    currency = _CURRENCY.search(text)
    excepted = re.search(r"(?i)(?<!per )(?<!per-)\bshare", exception)
    return Units(
        scale=_scale(rule),
        currency=(SYMBOLS.get(currency[1]) or CURRENCIES[lowered(currency[2])]) if currency else "",
        percent=bool(_PERCENT.search(rule)) and not _scale(rule),
        share_scale=_scale(exception) if excepted else None,
    )


def _scale(text: str) -> int:
    found = _SCALE.search(text)
    if not found:
        return 0
    if found["word"]:
        return SCALES[lowered(found["word"])]
    return {"0": 3, "k": 3, "m": 6, "b": 9}[found[found.lastgroup or 0][0].lower()]


def without_units(text: str) -> str:
    return _CURRENCY.sub(" ", _SCALE.sub(" ", text))


def scaled(quantity: Quantity, scale: int) -> Quantity:
    value, precision = quantity.value.scaleb(scale), quantity.precision.scaleb(scale)
    return replace(quantity, value=value, precision=precision, scale=scale)


def readings(cell: Quantity, label: str, near: list[Units], table: Units) -> tuple[Quantity, ...]:
    """What a cell may mean, likeliest first. `near` is from its row, its column and its section."""
    if cell.unit or cell.scale:
        return (cell,)
    currency = next((units.currency for units in (*near, table) if units.currency), "")
    if not cell.currency or cell.text.lstrip("(-").startswith("$"):
        cell = replace(cell, currency=currency or cell.currency)
    percent = replace(cell, unit="%", currency="")
    is_money = bool(_CURRENCY.search(cell.text))
    for units in near:
        if units.scale and not (_PER_ITEM.search(label) and units is not near[0]):
            return (scaled(cell, units.scale),)
        if units.percent and not is_money and units in near[:2] and abs(cell.value) < 1000:
            return (percent, cell)
    scale = next((units.scale for units in (*near, table) if units.scale), 0)
    usual = scaled(cell, scale)
    if _SHARES.search(label) and not is_money:
        count = replace(cell, currency="")
        if table.share_scale is not None:
            return (scaled(count, table.share_scale), *([cell] if _PER_ITEM.search(label) else []))
        return (usual, count)
    if _PER_ITEM.search(label):
        return (cell,) if abs(cell.value) < 1000 and cell.precision < 1 else (usual, cell)
    if not is_money and (
        any(u.percent for u in (*near, table)) or (_RATIO.search(label) and abs(cell.value) <= 100)
    ):
        return (usual, percent, replace(cell, currency=""))
    return (usual,)
