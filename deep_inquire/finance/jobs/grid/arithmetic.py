"""A column's formula over its figures, with their units followed through, and the median."""

import ast
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from deep_inquire.facts.metrics import name_for
from deep_inquire.finance.compute.expression import Incalculable, evaluate, rename
from deep_inquire.finance.compute.formulas import derive, length_of
from deep_inquire.text.numbers import units_of
from deep_inquire.types.figures import Figure, Period

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_YEARS_OF_DAYS = (360, 365, 366)


@dataclass(frozen=True)
class _Value:
    """A part of the formula. A percentage is in points, as a figure's is."""

    text: str
    powers: tuple[int, int, int] = (0, 0, 0)  # of money, shares and days
    is_percent: bool = False
    constant: Fraction | None = None
    unit: str = ""  # of a number that has none of those powers

    @property
    def is_plain(self) -> bool:
        return not any(self.powers)

    @property
    def as_fraction(self) -> "_Value":
        return _Value(f"({self.text} / 100)") if self.is_percent else self


def apply_formula(
    formula: str, figures: Mapping[str, Figure], label: str, period: Period | None
) -> Figure:
    """Raises `Incalculable` where the result would mean nothing."""
    value = _Formula(figures).of(ast.parse(formula, mode="eval").body)
    currency = next((figure.currency for figure in figures.values() if figure.currency), "")
    units = {(1, 0, 0): currency, (1, -1, 0): currency and f"{currency}/shares"}
    units |= {(0, 1, 0): "shares", (0, 0, 1): "days"}
    unit = value.unit or "%" * value.is_percent if value.is_plain else units.get(value.powers, "")
    # The user wrote the formula, so an adjusted figure may meet a price or a reported one.
    made = derive(
        ast.unparse(ast.parse(value.text)),
        {name: replace(figure, basis="GAAP") for name, figure in figures.items()},
        metric=name_for(label),
        metric_label=label,
        unit=unit,
        currency=units_of(unit)[1],
        period=period,
        segment="",
    )
    return _plain(made)


def median_of(figures: Sequence[Figure], label: str) -> tuple[Figure, str]:
    """Of the most figures that are alike, with a note if that is not all of them."""
    kinds = [(figure.unit, _months(figure)) for figure in figures]
    (kind, count), *others = Counter(kinds).most_common()
    if count < 2 or any(count == other for _, other in others):
        units = list(dict.fromkeys(unit or "no unit" for unit, _ in kinds))
        cause = f"units or currencies ({', '.join(units)})" if units[1:] else "lengths of period"
        raise Incalculable(f"its cells have different {cause}" if others else "it has one value")
    alike = [figure for figure, own in zip(figures, kinds, strict=True) if own == kind]
    operands = {f"x{n}": replace(figure, basis="GAAP") for n, figure in enumerate(alike)}
    made = derive(
        f"median({', '.join(operands)})",
        operands,
        entity="Median",
        aliases=(),
        metric=name_for(label),
        metric_label=label,
        segment="",
        period=None,
        provider="",
        url="",
        latex="",
    )
    left = dict.fromkeys(f.entity for f, own in zip(figures, kinds, strict=True) if own != kind)
    note = f"leaves out {', '.join(left)}, whose unit, currency or length of period differs"
    return _plain(made), note * bool(left)


def _months(figure: Figure) -> int:
    """A ratio of twelve months and one of a quarter are not alike either."""
    return length_of(figure.period) if figure.period else 0


def _plain(figure: Figure) -> Figure:
    """Its inputs are among the run's figures already."""
    return Figure(**{name: value for name, value in vars(figure).items() if name != "operands"})


class _Formula:
    def __init__(self, figures: Mapping[str, Figure]) -> None:
        self._figures = figures

    def of(self, node: ast.expr) -> _Value:
        match node:
            case ast.Name(name):
                return _operand(name, self._figures[name])
            case ast.Constant(number):
                exact = Fraction(str(number))
                return _Value(f"({exact})".replace("/", " / "), constant=exact)
            case ast.Call(_, [number]):
                return replace(self.of(number), is_percent=True)
            case ast.UnaryOp(sign, operand):
                inner = self.of(operand)
                return (
                    inner if isinstance(sign, ast.UAdd) else replace(inner, text=f"(-{inner.text})")
                )
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return self._combined(self.of(left), _SIGNS[type(sign)], self.of(right))
        raise Incalculable("a sign is missing or unknown")

    def _combined(self, left: _Value, sign: str, right: _Value) -> _Value:
        if sign in "+-":
            return self._sum(left, sign, right)
        if sign == "**":
            if not (left.is_plain and right.is_plain):
                raise Incalculable("only a ratio can be raised to a power")
            return _Value(f"({left.as_fraction.text} ** {right.as_fraction.text})")
        if sign == "*":
            return _product(left, right)
        if evaluate(right.text, {name: f.value for name, f in self._figures.items()}) <= 0:
            raise Incalculable(f"not meaningful, as {self._named(right)} is not above zero")
        return _quotient(left, right)

    def _sum(self, left: _Value, sign: str, right: _Value) -> _Value:
        if left.is_percent and right.is_percent:
            return _Value(f"({left.text} {sign} {right.text})", is_percent=True)
        percent, other = (left, right) if left.is_percent else (right, left)
        if percent.is_percent and other.constant == 100:
            return _Value(f"({left.text} {sign} {right.text})", is_percent=True)
        if percent.is_percent and other.constant not in (None, 1):
            raise Incalculable(f"{other.constant} beside a percentage is unclear: write it with %")
        left, right = left.as_fraction, right.as_fraction
        figures = [side for side in (left, right) if side.constant is None] or [left]
        if len({side.powers for side in figures}) > 1:
            raise Incalculable(f"{self._named(left)} and {self._named(right)} differ in unit")
        unit = left.unit if left.unit == right.unit else ""
        return _Value(f"({left.text} {sign} {right.text})", figures[0].powers, unit=unit)

    def _named(self, value: _Value) -> str:
        labels = {name: f.metric_label or f.metric for name, f in self._figures.items()}
        return rename(ast.unparse(ast.parse(value.text)), labels)


def _operand(name: str, figure: Figure) -> _Value:
    if figure.unit in ("%", "pp"):
        return _Value(name, is_percent=True)
    if figure.unit == "bps":
        return _Value(f"({name} / 100)", is_percent=True)
    top, _, bottom = figure.unit.partition("/")
    money = bool(units_of(top)[1]) - bool(units_of(bottom)[1])
    powers = (money, (top == "shares") - (bottom == "shares"), int(top == "days"))
    return _Value(name, powers, unit="x" * (top == "x"))


def _product(left: _Value, right: _Value) -> _Value:
    for one, other in ((left, right), (right, left)):
        if other.constant == 100 and one.is_percent and not other.is_percent:
            raise Incalculable("a percentage needs no multiplying by 100")
        if other.constant and one.is_plain and not (one.is_percent or other.is_percent):
            text = f"({left.text} * {right.text})"
            if other.constant == 100 and one.constant is None:
                return _Value(text, is_percent=True)
            if other.constant in _YEARS_OF_DAYS and one.constant is None:
                return _Value(text, (0, 0, 1))
    if left.is_plain and right.is_plain and left.is_percent != right.is_percent:
        return _Value(f"({left.text} * {right.text})", is_percent=True)
    is_percent = left.is_percent and right.is_percent
    left, right = left if is_percent else left.as_fraction, right.as_fraction
    a, b, c = (one + other for one, other in zip(left.powers, right.powers, strict=True))
    unit = left.unit or right.unit
    return _Value(f"({left.text} * {right.text})", (a, b, c), is_percent, unit=unit)


def _quotient(left: _Value, right: _Value) -> _Value:
    text = f"({left.text} / {right.text})"
    if left.is_percent and right.is_plain and not right.is_percent:
        return _Value(text, is_percent=True)
    # A multiple over a rate of growth is by custom over its points, as in the PEG ratio.
    if right.is_percent and (left.is_percent or left.unit == "x"):
        return _Value(text, unit="x")
    left, right = left.as_fraction, right.as_fraction
    a, b, c = (one - other for one, other in zip(left.powers, right.powers, strict=True))
    text = f"({left.text} / {right.text})"
    if left.constant in _YEARS_OF_DAYS and right.is_plain and right.constant is None:
        return _Value(text, (0, 0, 1))
    return _Value(text, (a, b, c), unit=left.unit if right.constant is not None else "x")
