"""What a column asks: arithmetic over some operands, or a question in words.

The signs are read here and each operand by the reader of questions, so that each may have a
period, a rate of growth or a source of its own.
"""

import ast
import re
from dataclasses import dataclass, replace
from datetime import date

from deep_inquire.facts.metrics import catalogue, find_metrics, metric_called
from deep_inquire.facts.periods.ranges import read_when, time_spans
from deep_inquire.facts.request.reading import read_line, read_request
from deep_inquire.facts.request.signs import is_open
from deep_inquire.facts.request.tokens import tokenize
from deep_inquire.facts.tables.units import read_units, without_units
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.estimates import read_name
from deep_inquire.text.numbers import parse_quantity
from deep_inquire.types.grids import split_heading
from deep_inquire.types.requests import Asked, Timeframe

_SIGN = re.compile(r"(?i)[-−–+*×/÷^()]|\b(?:divided by|multiplied by|plus|minus)\b")
_SPELLED = {"divided by": "/", "÷": "/", "multiplied by": "*", "×": "*", "plus": "+", "^": "**"}
_SPELLED |= dict.fromkeys(("minus", "−", "–"), "-")
_SIGNS = ("+", "-", "*", "/", "**", "(", ")")
_EARLIER = re.compile(r"(?i)\b(?:ago|prior|previous|earlier|before)\b")
_MOST_OPERANDS = 12
# What is to be worked out from the user's price, where their file has one.
_AT_A_PRICE = {
    "close": "price",
    "market_cap": "price * shares outstanding",
    "enterprise_value": "market cap + debt - cash",
    "pe_ratio": "price / EPS",
    "dividend_yield": "dividends per share / price * 100",
}


@dataclass(frozen=True)
class Operand:
    text: str
    asked: Asked | None  # None if it names no line; the user's file may still have it
    unread: str = ""

    @property
    def is_priced(self) -> bool:
        return bool(self.asked and is_priced(self.asked))


@dataclass(frozen=True, kw_only=True)
class Column:
    heading: str
    operands: tuple[Operand, ...] = ()
    formula: str = "x0"  # over x0, x1, …; 15% is percent(15)
    question: str = ""  # to put to the documents, if no figure answers it
    unread: str = ""


def is_priced(asked: Asked) -> bool:
    return any(catalogue()[term.metric].kind == "market" for term in asked.terms if term.metric)


def read_column(text: str, today: date, *, own_price: bool = False) -> Column:
    heading, text = split_heading(text)
    try:
        pieces = _pieces(text)
        if _is_in_words(text, pieces, today):
            return Column(heading=heading, operands=(_of_question(text, today),), question=text)
        formula, operands = _read(_at_a_price(pieces, today) if own_price else pieces, text, today)
    except Incalculable as error:
        return Column(heading=heading, unread=str(error))
    # "Auditor" or "employees" may be a printed line, or else be said in a sentence.
    asked = operands[0].asked
    names_a_metric = any(term.metric for term in asked.terms) if asked else find_metrics(text)
    is_unknown = formula == "x0" and not names_a_metric
    return Column(heading=heading, operands=operands, formula=formula, question=text * is_unknown)


def _is_in_words(text: str, pieces: list[str], today: date) -> bool:
    if text.endswith(("?", "？")) or is_open(text):
        return True
    return not (pieces[1:] and find_metrics(text)) and read_request(text, today).wants_words


def _of_question(text: str, today: date) -> Operand:
    """ "How much debt does it have?" is a figure too."""
    request = read_request(text, today)
    is_plain = not (is_open(text) or request.wants_words or request.companies)
    operand = _operand(text, today)
    is_figure = is_plain and request.asked and not request.asked[0].tentative
    return operand if is_figure else Operand(text, None)


def _pieces(text: str) -> list[str]:
    """Signs, and the words between them."""
    pieces, start, asides = [], 0, 0
    for sign in _SIGN.finditer(text):
        words = text[start : sign.start()].strip()
        if asides or (sign[0] == "(" and words and not _is_a_time(words)):  # "revenue (TTM)"
            asides += (sign[0] == "(") - (sign[0] == ")")
        elif not _joins_words(sign, text[start : sign.start()], text[sign.end() :]):
            pieces += [words, _SPELLED.get(sign[0].lower(), sign[0])]
            start = sign.end()
    return [piece for piece in (*pieces, text[start:].strip()) if piece]


def _joins_words(sign: re.Match[str], before: str, after: str) -> bool:
    """As in "P/E", "y/y", "pre-tax" and "2021 - 2024"."""
    following = _SIGN.split(after)[0].strip()
    if sign[0] in "-–" and re.search(r"\d\d ?$", before) and _is_a_time(following):
        return any(end >= len(before.rstrip()) for _, end in time_spans(before))
    left, right = re.search(r"\w+$", before), re.match(r"\w+", after)
    if not (left and right) or sign[0] not in "-/":
        return False
    whole = f"{left[0]}{sign[0]}{right[0]}"
    ending = [m for m in find_metrics(before) if m.end == len(before)]
    if sign[0] == "/":
        is_longer = any(metric.start < left.start() for metric in ending)  # "net debt/equity"
        is_period = re.fullmatch(r"(?i)y/y|q/q|(?:fy)?\d{4}/\d\d", whole)
        return bool(is_period or (metric_called(whole) and not is_longer))
    is_one = any(m.start < len(before) < m.end for m in find_metrics(f"{before}-{after}"))
    starting = right[0].isdigit() or any(not metric.start for metric in find_metrics(following))
    return is_one or not (ending and starting)


def _is_a_time(text: str) -> bool:
    kinds = {token.kind for token in tokenize(text, (), find_metrics(text))}
    return "time" in kinds and kinds <= {"time", "filler"}


def _at_a_price(pieces: list[str], today: date) -> list[str]:
    made = []
    for piece in pieces:
        asked = None if piece in _SIGNS else _operand(piece, today).asked
        is_bare = asked and not (asked.formula or asked.operations or asked.when.points)
        if asked and is_bare and is_priced(asked) and not asked.terms[0].words:
            metric = catalogue()[asked.terms[0].metric]
            if meaning := _AT_A_PRICE.get(metric.name) or metric.formula.replace("_", " "):
                made += ["(", *_at_a_price(_pieces(meaning), today), ")"]
                continue
        made.append(piece)
    return made


def _read(pieces: list[str], text: str, today: date) -> tuple[str, tuple[Operand, ...]]:
    time = ""
    if pieces[-2:-1] == [")"] and _is_a_time(pieces[-1]):
        *pieces, time = pieces
    elif pieces[1:2] == ["("] and _is_a_time(pieces[0]):
        time, *pieces = pieces
    operands: dict[str, Operand] = {}
    written = []
    for piece in pieces:
        if piece in _SIGNS:
            written.append(piece)
        elif number := parse_quantity(piece):
            written.append(
                f"percent({number.value:f})" if number.unit == "%" else f"{number.value:f}"
            )
        else:
            operands.setdefault(piece.lower(), _operand(piece, today))
            written.append(f"x{list(operands).index(piece.lower())}")
    if not operands:
        raise Incalculable("it names no figure")
    if len(operands) > _MOST_OPERANDS:
        raise Incalculable(f"a formula may name at most {_MOST_OPERANDS} figures")
    formula = " ".join(written).replace("( ", "(").replace(" )", ")")
    if not _is_arithmetic(formula):
        return "x0", (_as_one(text, written, list(operands.values()), today),)
    shared = _shared_time(list(operands.values()), read_when(time, today) if time else None)
    return ast.unparse(ast.parse(formula)), shared


def _is_arithmetic(formula: str) -> bool:
    try:
        nodes = list(ast.walk(ast.parse(formula, mode="eval")))
    except (SyntaxError, RecursionError, MemoryError):
        return False
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    is_odd = any(isinstance(node, ast.Tuple | ast.Starred) for node in nodes)
    return not is_odd and all(ast.unparse(call) == "percent" for call in calls)


def _as_one(text: str, written: list[str], operands: list[Operand], today: date) -> Operand:
    """Words after a bracket: "(operating cash flow - capex) margin"."""
    whole = _operand(text, today)
    inner = [operand.asked for operand in operands[:-1]]
    is_simple = inner and all(a and not a.operations and a.when == Timeframe() for a in inner)
    if not (whole.asked and is_simple and written[-2] == ")" and written[-1].startswith("x")):
        raise Incalculable("a figure, a sign or a bracket is missing or misplaced")
    if any(piece == "**" or piece.startswith("percent") for piece in written):
        raise Incalculable(f"“{operands[-1].text}” after its bracket was not understood")
    return whole


def _shared_time(operands: list[Operand], when: Timeframe | None) -> tuple[Operand, ...]:
    """In "net income / equity in FY2023" the year is of both. In "EPS 2024 / EPS" it is not."""
    dated = [operand for operand in operands if operand.asked and operand.asked.when != Timeframe()]
    lines = [term.metric + term.words for o in operands if o.asked for term in o.asked.terms]
    if when is None and len(dated) == 1 and len(set(lines)) == len(lines):
        only = dated[0]
        leads = only is operands[0] and any(not start for start, _ in time_spans(only.text))
        is_shared = (leads or only is operands[-1]) and not read_name(only.text).is_estimate
        if not (
            is_shared and only.asked and not only.is_priced and (only.asked.when.count or 1) < 2
        ):
            return tuple(operands)
        operands = [o if o.is_priced else _at(o, only.asked.when) for o in operands]
    return tuple(_at(operand, when) if when else operand for operand in operands)


def _at(operand: Operand, when: Timeframe) -> Operand:
    if operand.asked is None or operand.asked.when != Timeframe():
        return operand
    return replace(operand, asked=replace(operand.asked, when=when))


def _operand(text: str, today: date) -> Operand:
    plain = re.sub(r"\bEV\b(?!/)", "enterprise value", re.sub(r"\([^()]*\)", _unless_a_scale, text))
    turned = re.sub(r"(.+)\((.+)\)$", r"\2 \1", plain)  # "EPS (diluted)"
    found = read_line(turned if metric_called(turned) else plain, today)
    if len(found) != 1:
        several = f"it names {len(found)} figures: give each a column"
        return Operand(text, None, several if found else f"“{text}” names no figure")
    asked = replace(found[0], tentative=False)
    terms = tuple(
        # In a grid of companies, "price" needs no word about shares beside it.
        replace(term, metric=metric.name, words="")
        if not term.metric and (metric := metric_called(term.words))
        else replace(term, metric="dividends_paid")
        if term.metric == "dividends"
        else term
        for term in asked.terms
    )
    reason = asked.unread
    if asked.by or "compare" in asked.operations:
        reason = "it asks for several figures: give each a column"
    elif asked.operations in (("yoy",), ("qoq",)) and _EARLIER.search(text):
        reason = f"“{text}” may be a level or its growth: name its period, or say “growth”"
    elif any(term.metric and catalogue()[term.metric].kind == "document" for term in terms):
        reason = f"“{text}” is no figure"
    return Operand(text, None if reason else replace(asked, terms=terms), reason)


def _unless_a_scale(aside: re.Match[str]) -> str:
    """Each cell shows its own scale, so "($m)" asks for nothing."""
    units, rest = read_units(aside[0]), re.findall(r"\w+", without_units(aside[0]))
    is_scale = (units.scale or units.percent) and set(rest) <= {"in"}
    return "" if is_scale else aside[0]
