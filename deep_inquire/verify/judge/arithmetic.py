"""Works out a formula that the judge wrote. Its constants can give no figure that it likes."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce

from deep_inquire.text.numbers import Quantity
from deep_inquire.verify.gate.figures.timing import months_between
from deep_inquire.verify.gate.formulas.derivations import Derivation, Operation, derive

_LONGEST_FORMULA = 200
_FACTORS = (0.5, 2, 3, 4, 7, 12, 24, 52, 60, 90, 91, 92, 360, 365, 366, 1024)
_CONVERSIONS = (10**2, 10**3, 10**4, 10**6, 10**9)
_OPERATORS: dict[type[ast.AST], Operation] = {
    ast.Add: "sum",
    ast.Sub: "difference",
    ast.Mult: "product",
    ast.Div: "ratio",
}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "[": "(", "]": ")", "$": ""})
_NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?%?")
_SPELLINGS = {"avg(": "average(", "mean(": "average(", " x ": " * "}


class Refused(Exception):
    """Why a working does not bear its figure out. It reads on from the figure."""


class _WithoutConversions(ast.NodeTransformer):
    """Facts are in whole units and rates are fractions, so "times 100" has nothing left to do."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(kept, ast.Mult() | ast.Div(), ast.Constant(n)) if n in _CONVERSIONS:
                return kept
            case ast.BinOp(ast.Constant(n), ast.Mult(), kept) if n in _CONVERSIONS:
                return kept
            case ast.BinOp(ast.Constant(100), ast.Sub(), rate):
                return ast.BinOp(ast.Constant(1), ast.Sub(), rate)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("round"), [kept, *_]):  # code rounds to the digits claimed
                return kept
            case ast.Call(ast.Name("sum"), [_, *_] as parts):
                return reduce(lambda total, part: ast.BinOp(total, ast.Add(), part), parts)
        return node


def parsed(formula: str, printed: Mapping[str, str]) -> ast.expr:
    """`printed` has each fact's number by its letter. A formula may use either."""
    if len(formula) > _LONGEST_FORMULA:
        raise Refused("has a formula that is too long")
    text = formula.partition("=")[0].strip().lower().translate(_SIGNS)
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    try:
        tree = ast.parse(_with_letters(text, printed), mode="eval")
    except (SyntaxError, ValueError):
        raise Refused("has a formula that cannot be read") from None
    _WithoutConversions().visit(tree)
    return tree.body


def _with_letters(formula: str, printed: Mapping[str, str]) -> str:
    def digits(text: str) -> str:
        found = _NUMBER.search(text)
        return found[0].replace(",", "").rstrip("%") if found else ""

    unused = {digits(text): name for name, text in printed.items()}
    unused = {n: name for n, name in unused.items() if not re.search(rf"\b{name}\b", formula)}

    def lettered(number: re.Match[str]) -> str:
        # The formula then has the signs, so the fact goes in by its size.
        name = unused.get(digits(number[0]))
        return f"abs({name})" if name else number[0].replace(",", "")

    return _NUMBER.sub(lettered, formula)


def times(one: Derivation, factor: Decimal, unit: str) -> Derivation:
    low, high = sorted((one.low * factor, one.high * factor))
    result = replace(one.result, value=one.result.value * factor, unit=unit)
    return replace(one, result=result, low=low, high=high)


def _constant(value: float) -> Derivation:
    exact = Decimal(str(value))
    result = Quantity(value=exact, precision=Decimal(0), unit="x")
    return Derivation(result=result, low=exact, high=exact, written=str(value), facts=())


def worked(node: ast.expr, inputs: Mapping[str, Derivation]) -> Derivation:
    def side(part: ast.expr, constants: Sequence[float]) -> Derivation:
        if isinstance(part, ast.Constant) and isinstance(part.value, int | float):
            if part.value not in constants:
                raise Refused("has a formula with a number that is no fact")
            return _constant(part.value)
        return worked(part, inputs)

    match node:
        case ast.Name(name) if name in inputs:
            return inputs[name]
        case ast.UnaryOp(ast.USub(), inner):
            one = worked(inner, inputs)
            return replace(times(one, Decimal(-1), one.result.unit), written=f"−({one.written})")
        case ast.Call(ast.Name("abs"), [inner], []):
            one = worked(inner, inputs)
            if one.result.value >= 0:
                return one
            size = f"|{one.written}|" if one.operation else one.written.strip("(−)")
            return replace(times(one, Decimal(-1), one.result.unit), written=size)
        case ast.Call(ast.Name("average"), parts, []):
            return _derived("average", [worked(part, inputs) for part in parts])
        case ast.Call(ast.Name("max" | "min" as which), [_, *_] as parts, []):
            choose = max if which == "max" else min
            return choose(
                (worked(part, inputs) for part in parts), key=lambda one: one.result.value
            )
        case ast.BinOp(ratio, ast.Pow(), ast.BinOp(ast.Constant(1), ast.Div(), ast.Constant(n))):
            return _yearly(worked(ratio, inputs), n)
        case ast.BinOp(ast.BinOp(op=ast.Add()) as total, ast.Div(), ast.Constant(count)) if (
            count == len(_terms(total))
        ):
            return _derived("average", [worked(part, inputs) for part in _terms(total)])
        case ast.BinOp(left, operator, right) if operation := _OPERATORS.get(type(operator)):
            constants = _FACTORS if operation in ("product", "ratio") else (1,)
            return _derived(operation, [side(left, constants), side(right, constants)])
    raise Refused("has a formula that cannot be read")


def _terms(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return [*_terms(node.left), node.right]
    return [node]


def _yearly(ratio: Derivation, years: object) -> Derivation:
    """A compound rate, whose years must be those between its two facts."""
    is_a_ratio = ratio.operation == "ratio" and len(ratio.facts) == 2 and ratio.low > 0
    months = abs(months_between(*ratio.facts) or 0) if is_a_ratio else 0
    if not months or months / 12 != years:
        raise Refused("has a compound rate over other years than lie between its facts")
    power = Decimal(12) / months
    return replace(
        ratio,
        result=replace(ratio.result, value=ratio.result.value**power),
        low=ratio.low**power,
        high=ratio.high**power,
        written=f"({ratio.written})^(1/{years})",
    )


def _derived(operation: Operation, parts: Sequence[Derivation]) -> Derivation:
    are_rates = {part.result.unit == "x" for part in parts}
    adds_unlike = operation in ("sum", "difference", "average") and len(are_rates) > 1
    result = None if adds_unlike else derive(operation, parts)
    if result is None or not result.facts:
        raise Refused("has a formula that makes no sense of its facts")
    return times(result, Decimal(1), "x") if are_rates == {True} else result
