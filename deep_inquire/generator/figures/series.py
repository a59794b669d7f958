"""How figures belong together: as series over time, and as moves between two periods."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from deep_inquire.blocks.naming import metric_name, period_name
from deep_inquire.generator.material import Material
from deep_inquire.types.figures import Figure

T = TypeVar("T")


@dataclass(frozen=True)
class Move:
    old: Figure
    new: Figure
    by: Figure
    rate: Figure | None = None  # of growth, where `by` is an amount


def move_of(figure: Figure, material: Material) -> Move | None:
    """A change or a growth, with the two figures that it lies between."""
    ends = [material.figures_by_id.get(name) for name in figure.inputs]
    if len(ends) != 2 or not figure.expression.lstrip("(").startswith("x0 - x1"):
        return None
    new, old = ends
    if not (old and new and old.period and new.period and old.period.end < new.period.end):
        return None
    # Nine months are a year less its last quarter, and no move.
    if (old.entity, old.metric) != (new.entity, new.metric) or figure.metric == new.metric:
        return None
    rates = (f for f in material.brief.figures if f.inputs == figure.inputs and f.unit == "%")
    is_amount = figure.unit == new.unit != "%"
    return Move(old, new, figure, next(rates, None) if is_amount else None)


def essentials(figures: Sequence[Figure], material: Material) -> list[Figure]:
    """Less those that a move among them shows anyway."""
    moves = [move for figure in figures if (move := move_of(figure, material))]
    rates = {move.rate.id for move in moves if move.rate}
    once = {(m.old.id, m.new.id): m for m in reversed(moves) if m.by.id not in rates}
    shown = {move.by.id for move in moves} - {move.by.id for move in once.values()}
    for same_line in grouped(once.values(), lambda move: line_of(move.new)):
        ends = {same_line[0].old.id, same_line[0].new.id}
        given = {f.id for f in figures if line_of(f) == line_of(same_line[0].new)}
        if len(same_line) == 1 and given <= ends:
            shown |= ends
        elif len(same_line) > 1:  # a run of moves is a series of its own, of rates
            shown -= rates
    return [figure for figure in figures if figure.id not in shown]


def line_of(figure: Figure) -> tuple[str, str]:
    return metric_name(figure), figure.entity


def series_of(figures: Iterable[Figure]) -> list[list[Figure]]:
    """Each company's metric, oldest first. The companies of one metric stay together."""
    return [
        sorted(series, key=lambda figure: figure.period.end if figure.period else date.max)
        for metric in grouped(figures, metric_name)
        for series in grouped(metric, lambda figure: figure.entity)
    ]


def lined_up(figures: Sequence[Figure]) -> tuple[Callable[[Figure], str], bool]:
    """What names a figure's column, and whether that is the calendar's and not the company's."""

    def calendar(figure: Figure) -> str:
        return figure.period.calendar if figure.period else ""

    if not all(map(calendar, figures)):
        return period_name, False
    labels, calendars = set(map(period_name, figures)), set(map(calendar, figures))
    pairs = {(period_name(figure), calendar(figure)) for figure in figures}
    alone = len({figure.entity for figure in figures}) == 1
    if alone or len(labels) < len(calendars) or len(pairs) == len(labels) == len(calendars):
        return period_name, False
    return calendar, True


def in_time_order(figures: Sequence[Figure], column: Callable[[Figure], str]) -> list[str]:
    dated = sorted(figures, key=lambda figure: figure.period.end if figure.period else date.max)
    return list(dict.fromkeys(map(column, dated)))


def grouped(things: Iterable[T], by: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for thing in things:
        groups.setdefault(by(thing), []).append(thing)
    return list(groups.values())
