"""Exact arithmetic on numbers as people type them."""

import re
from dataclasses import dataclass
from decimal import Context, Decimal

from deep_inquire.finance.compute.expression import FUNCTIONS, Incalculable, evaluate
from deep_inquire.finance.compute.formulas import new_figure
from deep_inquire.text.numbers import CURRENCIES, SCALES, SYMBOLS, parse_quantity, plain
from deep_inquire.text.patterns import any_of
from deep_inquire.types.figures import Figure

_LONGEST = 5000
_SIGNIFICANT = Context(prec=28)
_SYMBOL = any_of(SYMBOLS)
_NUMBER = (
    rf"(?:{_SYMBOL} *)?(?:\d{{1,3}}(?:(?:,\d\d)*,\d{{3}})+(?!\d)(?:\.\d+)?|\d*\.\d+|\d+)"
    rf"(?i:e[-+]?\d{{1,2}}(?!\d))?(?: ?(?i:{any_of([*SCALES, 'mm', *'kmbt'])}))?"
    rf"(?: ?(?:%|(?i:percent|bps|{any_of(CURRENCIES)})|{_SYMBOL}(?! *[\d(])))?"
)
_TOKEN = re.compile(
    rf"(?P<function>(?i:{any_of([*FUNCTIONS, 'average', 'mean'])})) *\("
    rf"|(?:(?P<outer>{_SYMBOL}) *)?\( *(?P<owed>{_NUMBER}) *\)"
    rf"|(?P<number>{_NUMBER})|(?P<symbol>{_SYMBOL})|(?P<operator>\*\*|of\b|[-+*/^()\[\]x,])"
    r"|(?P<other>\w+|\S)"
)
_ASKING = re.compile(
    r"(?i)^\s*(?:what(?:'s| is)|how much is|calculate|compute|work out)?\W*?(?=[-(\[$€£\w])"
)
_SPELLING = str.maketrans("{}（）×·÷−–—％", "[]()**/---%")
_OPERATORS = {"^": "**", "x": "*", "of": "*", "[": "(", "]": ")"}


@dataclass(frozen=True)
class Calculation:
    value: Decimal
    currency: str  # that its amounts were in, if any said
    negatives: tuple[str, ...]  # what was read as an accountant's minus


def calculate(expression: str) -> Calculation:
    """A percentage is a fraction, and one number alone in round brackets is negative."""
    if len(expression) > _LONGEST:
        raise Incalculable(f"the expression is longer than {_LONGEST} characters")
    text = " ".join(expression.translate(_SPELLING).split()).strip("= ")
    if not text:
        raise Incalculable("the expression is empty")
    source: list[str] = []
    values: dict[str, Decimal] = {}
    currencies, negatives = set(), []
    for token in _TOKEN.finditer(text):
        if token["other"]:
            raise Incalculable(f"{token['other'][:30]!r} is not a number, operator or function")
        if digits := token["owed"] or token["number"]:
            value, currency = _read(digits)
            currencies.add(currency)
            owed = bool(token["owed"])
            negatives += [token[0]] * owed
            source.append(f"n{len(values)}")
            values[source[-1]] = value.copy_negate() if owed else value
        elif name := (token["function"] or "").lower():
            source.append(f"{name if name in FUNCTIONS else 'avg'}(")
        elif token["operator"]:
            source.append(_OPERATORS.get(token[0], token[0]))
        currencies.add(SYMBOLS.get(token["symbol"] or token["outer"], ""))
    if len(named := sorted(currencies - {""})) > 1:
        raise Incalculable(f"it mixes currencies ({', '.join(named)}); convert one at a dated rate")
    value = evaluate(" ".join(source), values)
    exact = value if value == value.to_integral_value() else _SIGNIFICANT.plus(value)
    return Calculation(plain(exact), "".join(named), tuple(negatives))


def calculate_question(question: str) -> Figure | None:
    """The answer, if the question is nothing but a sum: "What is 15% of $240?"."""
    expression = _ASKING.sub("", question, count=1).rstrip("?. ")
    try:
        result = calculate(expression)
    except Incalculable:
        return None
    currency = "" if re.search("[/÷]", expression) else result.currency
    return new_figure(
        value=result.value,
        unit=currency,
        currency=currency,
        entity="Calculation",
        metric="result",
        basis="",
        origin="formula",
        formula=expression,
    )


def _read(text: str) -> tuple[Decimal, str]:
    quantity = parse_quantity(re.sub(r"(?i)(?<=\d) (?=(?:mm|[kmbt])\b)", "", text))
    if quantity is None:
        raise Incalculable(f"{text[:30]!r} is not a number")
    is_percent = quantity.unit in ("%", "pp")
    return quantity.value.scaleb(-2) if is_percent else quantity.value, quantity.currency
