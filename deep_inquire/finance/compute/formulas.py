"""Figures made from figures. Each shows its formula and names every input."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from deep_inquire.facts.periods.calendars import YEAR_DAYS, days_in, near
from deep_inquire.facts.tables.scans import READ_BY_OCR
from deep_inquire.finance.compute.expression import (
    Incalculable,
    as_latex,
    as_text,
    evaluate,
    rename,
)
from deep_inquire.text.numbers import format_figure, plain, scale_of
from deep_inquire.types.figures import Figure, Period

_PLACES = 6
_RATIO_UNITS = ("%", "x", "pp", "bps", "days")
# Notes on what a figure covers, which hold for whatever is computed from it.
CONTINUING, WITH_DISCONTINUED = "is of continuing operations", "includes discontinued operations"
AS_DEFINED = "as the company defines it"
OTHERWISE_DEFINED = (
    "the company's own figure, which it prints for other periods, is defined otherwise"
)


@dataclass(frozen=True, kw_only=True)
class Derived(Figure):
    """A figure that carries its inputs along, until `flatten` lists them side by side."""

    operands: tuple[Figure, ...] = ()


def new_figure(**values: Any) -> Figure:
    return Figure(id=_identity(values), **values)


def _identity(values: Mapping[str, Any]) -> str:
    facts = ("entity", "metric", "segment", "period", "value", "unit", "provider", "url", "formula")
    digest = hashlib.sha256(repr([values.get(name) for name in facts]).encode()).hexdigest()
    return f"{values['metric']}-{digest[:12]}"


def period_of(figure: Figure) -> Period:
    if figure.period is None:
        raise Incalculable(f"{figure.metric_label or figure.metric} has no period")
    return figure.period


def describe(figure: Figure) -> str:
    when = figure.period and (figure.period.label or str(figure.period.end))
    name = f"{figure.entity} {figure.metric_label or figure.metric}"
    return f"{name}, {when}" if when else name


def json_number(value: Decimal) -> int | float:
    return int(value) if value == value.to_integral_value() else float(value)


def derive(template: str, operands: Mapping[str, Figure], **changes: Any) -> Figure:
    """The value of `template`. But for `changes`, it is described like its first operand."""
    inputs = list(operands.values())
    first = inputs[0]
    currencies = sorted({figure.currency for figure in inputs if figure.currency})
    if len(currencies) > 1:
        raise Incalculable(f"the figures are in different currencies ({', '.join(currencies)})")
    if {"adjusted"} < {figure.basis for figure in inputs if figure.metric != "revenue"}:
        raise Incalculable("adjusted and reported figures cannot be mixed")
    value = evaluate(f"round({template}, {_PLACES})", {n: f.value for n, f in operands.items()})
    is_ratio = changes.get("unit", first.unit) in _RATIO_UNITS
    shown = _shown(operands, scale_cancels=is_ratio)
    ids = tuple(dict.fromkeys(figure.id for figure in inputs))
    kept = ("entity", "aliases", "metric", "metric_label", "period", "basis", "segment", "unit")
    values = {name: getattr(first, name) for name in (*kept, "provider", "url", "read_at")}
    values |= {
        "value": plain(value),
        "currency": "" if is_ratio else next(iter(currencies), ""),
        "origin": "formula",
        "formula": as_text(template, shown),
        "latex": as_latex(template, shown),
        "inputs": ids,
        "expression": rename(template, {n: f"x{ids.index(f.id)}" for n, f in operands.items()}),
        **changes,
    }
    if carried := [*_ocr_notes(inputs), *_scope_notes(inputs)]:
        values["note"] = "; ".join(filter(None, (values.get("note"), *carried)))
    return Derived(id=_identity(values), operands=tuple(inputs), **values)


def _ocr_notes(inputs: Iterable[Figure]) -> list[str]:
    """What is computed from a scan is no surer than the scan."""
    notes = [figure.note.split("; ") for figure in inputs if READ_BY_OCR in figure.note]
    doubts = dict.fromkeys(part for note in notes for part in note if part.startswith("in doubt"))
    return [READ_BY_OCR, *doubts] if notes else []


def _scope_notes(inputs: Iterable[Figure]) -> list[str]:
    notes = dict.fromkeys(note for figure in inputs for note in figure.note.split("; "))
    return [
        note
        for note in notes
        if note.endswith((CONTINUING, WITH_DISCONTINUED, AS_DEFINED, OTHERWISE_DEFINED))
    ]


def _shown(operands: Mapping[str, Figure], *, scale_cancels: bool) -> dict[str, str]:
    size, word = scale_of(figure.value for figure in operands.values())
    if scale_cancels and len({figure.unit for figure in operands.values()}) == 1:
        word = ""
    shown = {}
    for name, figure in operands.items():
        digits = f"{plain(abs(figure.value) / size):,f}{word}"
        shown[name] = f"(−{digits})" if figure.value < 0 else digits
    return shown


def flatten(headlines: Iterable[Figure], held: Iterable[Figure] = ()) -> list[Figure]:
    """`headlines`, then all that feeds them (some of it from `held`), as plain figures."""
    by_id = {figure.id: figure for figure in held}
    queue = list(headlines)
    leading = len(queue)
    listed: dict[str, Figure] = {}
    for index, figure in enumerate(queue):
        if figure.id not in listed:
            values = {field.name: getattr(figure, field.name) for field in fields(Figure)}
            values["headline"] = figure.headline and index < leading
            listed[figure.id] = Figure(**values)
            queue += figure.operands if isinstance(figure, Derived) else ()
            queue += [by_id[name] for name in figure.inputs if name in by_id]
    return list(listed.values())


def with_note(figure: Figure, note: str) -> Figure:
    return replace(figure, note="; ".join(filter(None, (figure.note, note))))


def _require_alike(figures: Sequence[Figure]) -> None:
    units = sorted({figure.unit for figure in figures})
    if len(units) > 1:
        raise Incalculable(f"the figures are in different units or currencies ({', '.join(units)})")
    is_one_line = len({(figure.entity, figure.metric) for figure in figures}) == 1
    if is_one_line and len({OTHERWISE_DEFINED in figure.note for figure in figures}) > 1:
        raise Incalculable("the company defines it in its own way, and prints only some periods")
    periods = [figure.period for figure in figures if figure.period]
    lengths = [days_in(period.start, period.end) for period in periods if period.start]
    if lengths and max(lengths) > 1.5 * min(lengths):
        raise Incalculable("the figures cover periods of different lengths")


def _across(first: Figure, last: Figure) -> Period:
    one, other = period_of(first), period_of(last)
    label = f"{one.label or one.end} to {other.label or other.end}"
    dated = one.dated and other.dated
    return Period(start=one.start or one.end, end=other.end, label=label, dated=dated)


def _named(figure: Figure, suffix: str, label: str) -> dict[str, str]:
    name = figure.metric_label or figure.metric
    return {"metric": f"{figure.metric}_{suffix}", "metric_label": label.format(name)}


_AGAINST = {"yoy": ", year over year", "qoq": ", quarter over quarter", "": ""}


def change(old: Figure, new: Figure) -> Figure:
    _require_alike([old, new])
    names = _named(new, "change", "change in {}")
    return derive("new - old", {"new": new, "old": old}, period=_across(old, new), **names)


def points(old: Figure, new: Figure, step: str = "", basis_points: bool = False) -> Figure:
    """The change in a percentage. `step` is yoy or qoq."""
    _require_alike([old, new])
    return derive(
        "(new - old) * 100" if basis_points else "new - old",
        {"new": new, "old": old},
        unit="bps" if basis_points else "pp",
        period=new.period if step else _across(old, new),
        **_named(new, f"change_{step}".strip("_"), "change in {}" + _AGAINST[step]),
    )


def has_a_rate(old: Figure, new: Figure) -> bool:
    """From a profit to a loss is no "fall of 696%"."""
    return old.value > 0 and new.value >= 0


def growth(old: Figure, new: Figure, step: str = "") -> Figure:
    _require_alike([old, new])
    if not has_a_rate(old, new):
        ends = f"from {format_figure(old)} to {format_figure(new)}"
        raise Incalculable(f"not meaningful as a percentage, since it went {ends}")
    return derive(
        "(new - old) / old * 100",
        {"new": new, "old": old},
        unit="%",
        period=new.period if step else _across(old, new),
        **_named(new, f"growth_{step}".strip("_"), "{} growth" + _AGAINST[step]),
    )


def cagr(first: Figure, last: Figure) -> Figure:
    _require_alike([first, last])
    if first.value <= 0 or last.value <= 0:
        raise Incalculable("not meaningful, as it starts or ends at or below zero")
    days = (period_of(last).end - period_of(first).end).days
    years, months = days / YEAR_DAYS, round(days / YEAR_DAYS * 12)
    if months < 1:
        raise Incalculable("it needs two periods at least a month apart")
    exponent = f"1 / {round(years)}" if months % 12 == 0 else f"12 / {months}"
    return derive(
        f"((last / first) ** ({exponent}) - 1) * 100",
        {"last": last, "first": first},
        unit="%",
        period=_across(first, last),
        **_named(last, "cagr", "{} CAGR"),
    )


def add(figures: Sequence[Figure], *, divisor: int = 1, **changes: Any) -> Figure:
    """The sum of `figures`, described like the last of them."""
    _require_alike(figures)
    operands = {f"x{index}": figure for index, figure in enumerate(figures)}
    template = " + ".join(operands)
    if divisor > 1:
        template = f"({template}) / {divisor}"
    return derive(template, dict(reversed(operands.items())), **changes)


def total(figures: Sequence[Figure]) -> Figure:
    """The sum over successive periods."""
    for earlier, later in pairwise(map(period_of, figures)):
        if later.start and later.start < earlier.end and not near(later.start, earlier.end):
            raise Incalculable("the periods overlap")
    names = _named(figures[-1], "total", "{}, summed")
    return add(figures, divisor=1, period=_across(figures[0], figures[-1]), **names)


def average(figures: Sequence[Figure]) -> Figure:
    names = _named(figures[-1], "average", "average {}")
    return add(figures, divisor=len(figures), period=_across(figures[0], figures[-1]), **names)


def difference(one: Figure, other: Figure) -> Figure:
    """How far one company's figure is above another's."""
    _require_alike([one, other])
    return derive(
        "one - other",
        {"one": one, "other": other},
        entity=f"{one.entity} less {other.entity}",
        aliases=(*one.aliases, *other.aliases),
        **_named(one, "difference", "difference in {}"),
    )


def combined(figures: Sequence[Figure]) -> Figure:
    """The sum over companies."""
    entity = " and ".join(figure.entity for figure in figures)
    names = _named(figures[0], "combined", "combined {}")
    return add(figures, divisor=1, entity=entity, aliases=(), **names)


def convert(figure: Figure, rate: Figure, currency: str) -> Figure:
    """`figure` in `currency`, at a `rate` in units of that currency."""
    when = period_of(rate).label
    return derive(
        "amount * rate",
        {"amount": figure, "rate": rate},
        currency=currency,
        unit=figure.unit.replace(figure.currency, currency),
        note=f"converted from {figure.currency} at the {rate.metric_label} of {when}",
    )


def length_of(period: Period) -> int:
    """In months, to the nearest quarter. A balance has none."""
    return round(days_in(period.start, period.end) / 91.3) * 3 if period.start else 0
