"""The one number parser: the figures in a text, with their scale, sign, unit and currency."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

from deep_inquire.text.caches import while_busy
from deep_inquire.text.designations import marked_designations
from deep_inquire.text.keys import LISTED
from deep_inquire.text.numerals import (
    DIGITS,
    RAISED,
    SPELLED,
    WORDS,
    has_numeral,
    read_digits,
    read_spelled,
)
from deep_inquire.text.patterns import any_of, lowered
from deep_inquire.types.figures import Figure


@dataclass(frozen=True, kw_only=True, slots=True)
class Quantity:
    """One figure as it was written."""

    value: Decimal  # in whole units: 6.1 for "6.1%", and 0.25 "pp" for "25 basis points"
    precision: Decimal  # what its last digit is worth: 1E+8 for "94.9 billion"
    unit: str = ""  # "%", "pp", "x", "shares", "days", "GW", …; none for money
    currency: str = ""
    scale: int = 0  # the power of ten that was written: 9 for "billion"
    signed: bool = False  # a sign was written
    bracketed: bool = False  # alone in brackets: an accountant's minus, or only an aside
    in_range: bool = False
    span: tuple[int, int] = (0, 0)
    text: str = ""


def _by_word(table: str) -> dict[str, str]:
    return {word: name for name, words in WORDS[table].items() for word in words}


SCALES = {word: int(power) for word, power in _by_word("scales").items()}
SCALE_NAMES = {power: WORDS["scales"][str(power)][0] for power in (3, 6, 9, 12)}
SYMBOLS, CURRENCIES = _by_word("symbols"), _by_word("currencies")
_HUNDREDTHS, _UNITS = _by_word("hundredths"), _by_word("units")
_NAMING = frozenset(WORDS["naming"].split())
_EXACT = Context(prec=200, rounding=ROUND_HALF_UP)
_PLAIN_WIDTH = str.maketrans("０１２３４５６７８９．＄−‑－", "0123456789.$---")

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_NOT_FIGURES = re.compile(
    rf"""(?:(?<![A-Za-z])|(?![A-Za-z\ ])|(?=http))(?:  # only for speed: not inside or after a word
        (?i:\b{MONTH})\.?\ [0-3]?\d(?:\ ?[-–]\ ?[0-3]?\d)?(?!\d|\.\d|,\d{{3}}\b|\ ?%|\ \w+illion)
      | (?<![\d.,$])\b[0-3]?\d(?:[-–][0-3]?\d)?[\ -](?:of\ )?{MONTH}
      | \b\d{{4}}-\d\d-\d\d(?:T[\d:.+Z-]+)? | \b\d{{1,4}}/\d\d?/\d{{2,4}}\b
      | \b\d+(?:\.\d{{1,2}})\.\d+(?:\.\d+)*\b | \b\d\d?:\d\d(?::\d\d)?\b | \b\d+(?:-\d+){{2,}}\b
      | (?<![\d$])(?:19|20)\d\d[-–/]\d\d(?![\d%]|[.,]\d) | (?<=['’])\d\d\b(?![.,]\d)
      | \d{{4}}\ ?财?年 | (?<![\d.])\d\d?\ ?[月日号] | 第\ ?\d+ | (?<!\d)[1-4]季度
      | \b(?:FY|CY|[Ff]iscal(?:\ year)?)\ \d\d\b(?![.,]\d|%)
      | \[(?:{LISTED}|\^?\d+(?:[,;\ –-]+\d+)*)\] | https?://\S+ | \b24/7\b | \b\d{{3}}\([a-z]\)
      | [$€£]\d{{1,3}}[⁰¹²³⁴-⁹]{{2}}  # raised cents, or a note's mark
      | (?m:^[\ \t>#*]*\d{{1,3}}[.)](?=\ )))""",
    re.VERBOSE,
)
_SYMBOL = any_of(SYMBOLS)
_QUANTITY = rf"""
    (?<![A-Za-z\d_])(?![\ bcdgijklpqruvwxy])  # only for speed: no number starts with these
    (?P<open>\(\ ?)?
    (?P<sign>(?<![\d%)\-–])[-–+]|(?i:negative|minus)\ |负)?
    (?:(?P<symbol>{_SYMBOL})[\ \u00a0]{{0,8}})?
    (?P<inner_open>\(\ ?)?(?(symbol)(?P<inner_sign>-)?)
    (?P<han_percent>百分之)?
    (?:(?P<bare_power>10(?:⁻[¹²³⁴-⁹]|[³⁴-⁹]|[¹²](?=[⁰¹²³⁴-⁹]))[⁰¹²³⁴-⁹]?)
      |(?P<digits>{DIGITS})
       (?:\ ?[×x·*]\ ?(?P<power>10⁻?[⁰¹²³⁴-⁹]{{1,2}})|{RAISED}++(?=\ ?%|\ [a-z]))?
      |(?P<spelled>{SPELLED}))
    (?(inner_open)\ ?\)|(?(open)(?P<early_close>\ ?\))?))
    (?:[\ \u00a0-]?多?(?P<scale>(?i:{any_of(SCALES)}))
      |(?(symbol)\ ?)(?P<letter>(?i:mm|[kmbt]))(?![A-Za-z\d&]))?
    (?:[\ \u00a0-]?(?:(?P<unit>(?i:{any_of([*_UNITS, *_HUNDREDTHS, *CURRENCIES])}))
                   |(?P<code>{_SYMBOL})(?!\ *\(?\d)))?
    (?(open)(?(early_close)|(?P<close>\ ?\))?))"""
_DECIMAL_COMMA = re.compile(r"\d\.\d{3},\d|(?<![\d,.])\d+,\d\d?(?![\d,])\ ?(?:%|€|M[irl])")
_RANGE_JOINT = re.compile(r" ?[-–—~～至到] ?| to | bis ")


@cache
def _quantity() -> re.Pattern[str]:
    """Compiled late, since that is slow and most processes only format numbers."""
    return re.compile(_QUANTITY, re.VERBOSE)


def find_quantities(text: str, *, counts_in_words: bool = False) -> list[Quantity]:
    """The figures in `text`. Years, dates, list numbers and names such as 10-K are not figures.

    A number in words is one if it has a scale, a currency or a percent sign, and with
    `counts_in_words` always.
    """
    return list(_quantities(text, counts_in_words)) if has_numeral(text) else []


@while_busy(4096)  # the gate, the ranking and arithmetic each read the same sentences
def _quantities(text: str, counts_in_words: bool) -> tuple[Quantity, ...]:
    plain = _NOT_FIGURES.sub(lambda found: "_" * len(found[0]), text.translate(_PLAIN_WIDTH))
    decimal_comma = bool(_DECIMAL_COMMA.search(plain)) and not re.search(r"\d\.\d\d?(?!\d)", plain)
    found: list[Quantity] = []
    named: set[int] | None = None  # found late, since most figures have a unit
    for match in _quantity().finditer(plain):
        quantity = _read(match, text, decimal_comma=decimal_comma)
        measured = quantity.scale or quantity.currency or quantity.unit in ("%", "pp")
        if match["spelled"] and not (measured or counts_in_words):
            continue
        if _is_name(match):
            continue
        if match["digits"] and not (measured or quantity.unit):
            if named is None:
                named = {at for one in marked_designations(text) for at in range(*one.span)}
            if match.start("digits") in named:
                continue
        found[-1:] = _joined(found[-1], quantity, text) if found else [quantity]
    return tuple(found)


def parse_quantity(text: str) -> Quantity | None:
    """`text` as one number, as in a table cell, where brackets are a minus; else None."""
    cell = re.sub(r"(?<=\d) (?=\d{3}\b)", "\u00a0", " ".join(text.translate(_PLAIN_WIDTH).split()))
    cell = re.sub(r"^([-–+]) ", r"\1", cell)
    match = _quantity().fullmatch(cell)
    if not match or (match["open"] and not (match["close"] or match["early_close"])):
        return None
    quantity = _read(match, cell)
    if quantity.bracketed:
        quantity = replace(quantity, value=-abs(quantity.value), signed=True, bracketed=False)
    return replace(quantity, span=(0, len(text)), text=text.strip())


def _read(match: re.Match[str], text: str, *, decimal_comma: bool = False) -> Quantity:
    if match["spelled"]:
        number = read_spelled(match["spelled"])
    else:
        number = read_digits(match["digits"] or "1", decimal_comma=decimal_comma)
    if power_of_ten := match["power"] or match["bare_power"]:
        exponent = unicodedata.normalize("NFKC", power_of_ten[2:]).replace("−", "-")
        number = number.scaleb(int(exponent), _EXACT)
    word = lowered(match["unit"] or "")
    scale = SCALES.get(lowered(match["scale"] or ""), 0)
    scale = scale or WORDS["letters"].get(lowered(match["letter"] or ""), 0)
    currency = SYMBOLS.get(match["code"] or match["symbol"]) or CURRENCIES.get(word, "")
    if match["symbol"] in ("$", "¥") and word in CURRENCIES:
        currency = CURRENCIES[word]
    unit = "%" if match["han_percent"] else "" if currency else _UNITS.get(word, "")
    power = scale
    if name := _HUNDREDTHS.get(word):
        power -= 2
        currency, unit = (name, "") if name in WORDS["symbols"] else ("", name)

    start, end = match.span()
    closed = bool(match["close"] or match["early_close"])
    # "(1,234)" and "(5.2)%" are an accountant's; "Services ($24 billion)" is an aside.
    dressed = bool(match["close"] and (scale or unit or currency))
    accounting = bool(match["inner_open"]) or (closed and not dressed and bool(match["digits"]))
    if match["open"] and not accounting:
        start, end = match.end("open"), match.start("close") if match["close"] else end
    if currency and word in _UNITS and not name:  # "$5 billion second-quarter profit"
        end = len(text[: match.start("unit")].rstrip(" -"))
    sign = match["sign"] or match["inner_sign"]
    negative = sign != "+" if sign else accounting
    value = number.scaleb(power, _EXACT)
    if power > 0 and value == value.to_integral_value():
        value = Decimal(f"{value:f}")
    return Quantity(
        value=value.copy_negate() if negative and value else value,
        precision=Decimal(1).scaleb(int(number.as_tuple().exponent) + power),
        unit=unit,
        currency=currency,
        scale=scale,
        signed=bool(sign) or accounting,
        bracketed=closed and not sign and (dressed or match.end("early_close") == end),
        span=(start, end),
        text=text[start:end],
    )


def _is_name(match: re.Match[str]) -> bool:
    """Whether the digits name something (2024, 10-K, 5G, iPhone 16) rather than measure it."""
    digits = match["digits"]
    if not digits or match["power"] or match["symbol"] or match["scale"] or match["code"]:
        return False
    before = match.string[max(0, match.start() - 40) : match.start()]
    after = match.string[match.end() : match.end() + 3]
    year = bool(re.fullmatch(r"1[5-9]\d\d|20\d\d", digits))
    if match["unit"]:
        return year and match["unit"].lower() in ("year", "quarter", "second", "shares")
    if match["letter"]:
        return digits + match["letter"] in WORDS["names"]
    if re.match(r"[A-Za-z]|-[A-Z]", after) or re.search(r"[A-Za-z]-$|#$", before):
        return True
    if year or re.fullmatch(r"\(\d\)", match[0]):
        return True
    word = re.search(r"(\S+ )?([A-Za-z&]+)\.? $", before)
    if not word or match["open"] or match["sign"] or "," in digits:
        return False
    if word[2].lower() in _NAMING:
        return word[2][0].isupper() or word[2] in ("p", "pp", "page", "version", "passage")
    inside_sentence = bool(word[1]) and word[1][-2] not in ".:|*-" and before[-2] != "."
    capital = word[2][0].isupper() and inside_sentence and not word[2].isupper()
    return digits.isdigit() and (capital or bool(re.search("[a-z&][A-Z]", word[2])))


def _joined(first: Quantity, second: Quantity, text: str) -> list[Quantity]:
    """Two neighbours: "1亿2000万" is one number, and the ends of "$5–6 billion" share words."""
    joint = text[first.span[1] : second.span[0]]
    if not joint and first.text[-1] in "万亿萬億兆" and first.scale > second.scale:
        span = first.span[0], second.span[1]
        value = first.value + second.value.copy_sign(first.value)
        return [replace(second, value=value, span=span, text=text[span[0] : span[1]])]
    lead = text[max(0, first.span[0] - 8) : first.span[0]].lower()
    if not (_RANGE_JOINT.fullmatch(joint) or (joint == " and " and lead == "between ")):
        return [first, second]
    if first.unit not in ("", second.unit) or (first.currency and second.unit):
        return [first, second]
    currency = first.currency or second.currency
    is_bare = not (first.unit or first.currency or first.scale)
    if is_bare and second.unit != "%" and second.text.lower().endswith(tuple(_HUNDREDTHS)):
        # "50 to 70 basis points"
        first = replace(first, value=first.value.scaleb(-2), precision=first.precision.scaleb(-2))
    scaled = first.value.scaleb(second.scale)
    if not first.scale and abs(scaled) <= 20 * abs(second.value):
        precision = first.precision.scaleb(second.scale)
        first = replace(first, value=scaled, precision=precision, scale=second.scale)
    if second.unit == "%" and not first.unit and abs(first.value) > 20 * abs(second.value):
        return [first, second]
    in_range = not lead.endswith(("from ", "by ", "从", "由")) and not (
        joint == " to " and first.unit == "%" and first.value > second.value
    )
    return [
        replace(first, unit=second.unit, currency=currency, in_range=in_range),
        replace(second, currency=second.currency or currency, in_range=in_range),
    ]


def format_figure(figure: Figure) -> str:
    """A figure at the precision that reports show: "$94.93 billion", "6.1%", "$1.64"."""
    if figure.unit == "bps":
        return f"{_rounded(figure.value, 0)} basis points"
    if figure.unit == "%" and "growth" in figure.metric and abs(figure.value) >= Decimal("0.1"):
        return f"{_rounded(figure.value, 1)}%"
    return format_value(figure.value, *figure_units(figure))


def figure_units(figure: Figure) -> tuple[str, str]:
    unit, currency = units_of(figure.unit)
    return unit, currency or ("" if unit else figure.currency)


def units_of(unit: str) -> tuple[str, str]:
    """A fact's or a figure's unit, as a `Quantity` would have its unit and its currency."""
    head = unit.partition("/")[0]
    if re.fullmatch("[A-Z]{3}", head) and head.lower() not in _UNITS:
        return "", head
    return _UNITS.get(unit.lower(), unit), ""


def format_value(value: Decimal, unit: str = "", currency: str = "") -> str:
    size = abs(value)
    if unit == "pp" and size >= Decimal("0.1"):
        number = _rounded(size, 1)
    elif unit in ("%", "pp", "days"):
        number = _rounded(size, 1 if size >= 1 or not size else max(2, 1 - size.adjusted()))
    elif (currency or unit == "shares") and size >= 999_999.5:
        power = min(12, (size * Decimal("1.000005")).adjusted() // 3 * 3)
        digits = _rounded(size.scaleb(-power), 2)
        # Statements are in millions, so zeros after that point would claim digits never printed.
        digits = digits.rstrip("0").rstrip(".") if power == 6 else digits
        number = f"{digits} {WORDS['scales'][str(power)][0]}"
    elif currency or unit == "x":
        whole = size >= 1000 and size == size.to_integral_value()
        small = 0 < size < Decimal("0.1") and size != round(size, 2)
        number = _rounded(size, 0 if whole else 1 - size.adjusted() if small else 2)
    else:
        number = _rounded(size, max(2, 3 - size.adjusted())).rstrip("0").rstrip(".")
    return "-" * (value < 0) + with_units(number, unit, currency)


def with_units(number: str, unit: str, currency: str) -> str:
    symbol = {"USD": "$", "EUR": "€", "GBP": "£", "": ""}.get(currency, f"{currency} ")
    suffix = {"%": "%", "x": "x", "pp": " percentage points", "": ""}.get(unit, f" {unit}")
    return f"{symbol}{number}{suffix}"


def plain(value: Decimal) -> Decimal:
    """`value` with no trailing zeros, exponent or negative zero."""
    text = f"{value:f}"
    return Decimal(text.rstrip("0").rstrip(".") if "." in text else text) if value else Decimal(0)


def scale_of(values: Iterable[Decimal]) -> tuple[int, str]:
    """The largest scale in which statements print `values` with no digit lost."""
    amounts = [value for value in values if value]
    for size, word in ((10**6, " million"), (10**3, " thousand")):
        if amounts and all(int(value) == value and int(value) % size == 0 for value in amounts):
            return size, word
    return 1, ""


def in_full(value: Decimal) -> str:
    """Every digit: "10,999 million"."""
    size, word = scale_of([value])
    return f"{plain(value / size):,f}{word}"


def _rounded(value: Decimal, places: int) -> str:
    context = Context(prec=max(1, value.adjusted() + places + 2), rounding=ROUND_HALF_UP)
    return f"{value.quantize(Decimal(1).scaleb(-places), context=context):,f}"
