"""Arithmetic over named decimals: its value, and how it is written in text and in LaTeX."""

import ast
import decimal
import operator
import re
import statistics
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import lru_cache

from deep_inquire.errors import UsageError


class Incalculable(UsageError):
    """A calculation has no sound answer. The message says why."""


# The bound on exponents is what refuses 9**9**9 before any work is done.
_CONTEXT = decimal.Context(
    prec=320,
    Emax=300,
    Emin=-300,
    rounding=decimal.ROUND_HALF_UP,
    traps=[decimal.Overflow, decimal.Underflow, decimal.DivisionByZero, decimal.InvalidOperation],
)
_ROOT_DIGITS = 40


def _power(base: Decimal, exponent: Decimal) -> Decimal:
    if not base and exponent < 0:
        raise ZeroDivisionError
    if exponent == exponent.to_integral_value():
        return base**exponent
    with decimal.localcontext(prec=_ROOT_DIGITS):
        return (+base) ** (+exponent)


def _percent_change(old: Decimal, new: Decimal) -> Decimal:
    if old <= 0:
        raise Incalculable("growth from a zero or negative base is not meaningful")
    return (new - old) / old * 100


def _cagr(first: Decimal, last: Decimal, years: Decimal) -> Decimal:
    if first <= 0 or last < 0:
        raise Incalculable("growth from a zero or negative base, or to a loss, is not meaningful")
    if years <= 0:
        raise Incalculable("the number of years must be above zero")
    return (_power(last / first, 1 / years) - 1) * 100


def _round(value: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places))


_OPERATORS: dict[type[ast.AST], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
}
FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "abs": abs,
    "avg": lambda first, *rest: sum(rest, first) / (len(rest) + 1),
    "cagr": _cagr,
    "growth": _percent_change,
    "ln": lambda value: value.ln(),
    "max": lambda first, *rest: max((first, *rest)),
    "median": lambda first, *rest: statistics.median((first, *rest)),
    "min": lambda first, *rest: min((first, *rest)),
    "round": _round,
    "sqrt": lambda value: value.sqrt(),
    "sum": lambda first, *rest: sum(rest, first),
}
_NAME = re.compile(r"[a-z_][a-z_0-9]*")


@lru_cache(maxsize=256)
def _parse(source: str) -> ast.expr:
    try:
        return ast.parse(source, mode="eval").body
    except SyntaxError as error:
        raise Incalculable("a number, an operator or a bracket is missing or misplaced") from error


def names_in(source: str) -> list[str]:
    return [name for name in dict.fromkeys(_NAME.findall(source)) if name not in FUNCTIONS]


def evaluate(source: str, values: Mapping[str, Decimal]) -> Decimal:
    """The value of `source`, whose numbers are whole or else named in `values`."""
    try:
        with decimal.localcontext(_CONTEXT):
            result = +_value(_parse(source), values)
    except ZeroDivisionError as error:
        raise Incalculable("division by zero") from error
    except (decimal.Overflow, decimal.Underflow) as error:
        raise Incalculable("the result is too large or too small (beyond 1e±300)") from error
    except decimal.InvalidOperation as error:
        raise Incalculable("the result is not defined") from error
    except (RecursionError, MemoryError) as error:
        raise Incalculable("the expression is too long or too deeply nested") from error
    if not result.is_finite():
        raise Incalculable("the result is not defined")
    return result


def _value(node: ast.expr, values: Mapping[str, Decimal]) -> Decimal:
    match node:
        case ast.Constant(int(whole)):
            return Decimal(whole)
        case ast.Name(name) if name in values:
            return values[name]
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, values)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand, values)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            first, second = _value(left, values), _value(right, values)
            if isinstance(op, ast.Div) and not second:
                raise ZeroDivisionError  # Decimal calls 0/0 something else
            return _OPERATORS[type(op)](first, second)
        case ast.Call(ast.Name(name), args, []) if name in FUNCTIONS:
            arguments = [_value(argument, values) for argument in args]
            try:
                return FUNCTIONS[name](*arguments)
            except TypeError as error:
                raise Incalculable(f"{name} cannot take {len(args)} values") from error
        case ast.Tuple():
            raise Incalculable("a comma must separate thousands, or a function's values")
    raise Incalculable("an operator is missing or unknown")


def rename(source: str, names: Mapping[str, str]) -> str:
    return _NAME.sub(lambda name: names.get(name[0], name[0]), source)


def as_text(source: str, shown: Mapping[str, str]) -> str:
    return rename(source.replace(" ** ", "^").replace("*", "×").replace(" - ", " − "), shown)


def as_latex(source: str, shown: Mapping[str, str]) -> str:
    def write(node: ast.expr, *, tight: bool = False) -> str:
        match node:
            case ast.Name(name):
                return re.sub(r" [a-z]+", r"\\text{\g<0>}", shown[name].replace(",", "{,}"))
            case ast.BinOp(left, ast.Div(), right):
                return rf"\frac{{{write(left)}}}{{{write(right)}}}"
            case ast.BinOp(left, ast.Pow(), right):
                return rf"\left({write(left)}\right)^{{{write(right)}}}"
            case ast.BinOp(left, ast.Mult(), right):
                return rf"{write(left, tight=True)} \times {write(right, tight=True)}"
            case ast.BinOp(left, op, right):
                minus = isinstance(op, ast.Sub)
                text = f"{write(left)} {'-' if minus else '+'} {write(right, tight=minus)}"
                return rf"\left({text}\right)" if tight else text
        return ast.unparse(node)

    return write(_parse(source)).replace("−", "-")
