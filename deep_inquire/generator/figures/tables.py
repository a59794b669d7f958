"""Figures side by side in one table. What its cells share is said once, in a heading."""

from collections.abc import Callable, Hashable, Sequence

from deep_inquire.blocks.building import Piece, line, separated, table
from deep_inquire.blocks.naming import capital, metric_name, period_name
from deep_inquire.generator.figures.series import (
    Move,
    grouped,
    in_time_order,
    lined_up,
    series_of,
)
from deep_inquire.generator.figures.setting import Setter, in_a_cell
from deep_inquire.types.blocks import Line, ReportBlock
from deep_inquire.types.figures import Figure

_WIDEST = 8  # columns of figures
_NONE = "–"

Naming = Callable[[Figure], str]


def side_by_side(setter: Setter, figures: Sequence[Figure]) -> ReportBlock:
    every = series_of(figures)
    figures = [figure for series in every for figure in series]
    title, name = _names(setter, figures)
    if any(len(series) > 1 for series in every):
        return _over_time(setter, figures, title, name)
    metrics, companies = len(grouped(figures, metric_name)), len(grouped(figures, setter.company))

    def metric(figure: Figure) -> str:
        return capital(metric_name(figure))

    if min(metrics, companies) == 1:
        return _grid(setter, figures, title, name, lambda _: "")
    if companies <= max(metrics, 3):
        return _grid(setter, figures, title, metric, setter.company)
    return _grid(setter, figures, title, setter.company, metric)


def moves_table(setter: Setter, moves: Sequence[Move]) -> ReportBlock:
    """From, to and the change, with a row for each company's metric."""
    moves = [m for same in grouped(moves, lambda move: metric_name(move.new)) for m in same]
    title, name = _names(setter, [move.new for move in moves])
    spans = {(period_name(move.old), period_name(move.new)) for move in moves}
    shared = spans.pop() if len(spans) == 1 else None

    def end(figure: Figure) -> Line:
        return line(setter.value(figure), "" if shared else f" ({period_name(figure)})")

    def by(move: Move) -> Line:
        amount = setter.value(move.by, in_a_cell(move.by, signed=True), bold=True)
        rate = move.rate and setter.value(move.rate, in_a_cell(move.rate, signed=True))
        return line(amount, " (", rate, ")") if rate else amount

    say = setter.say
    rows: list[list[Piece]] = [
        [name(m.new), end(m.old), end(m.new), by(m), setter.cite(m.by)] for m in moves
    ]
    header = ["", *(shared or (say("from"), say("to"))), say("change"), say("source")]
    return table(header, rows, title)


def _names(setter: Setter, figures: Sequence[Figure]) -> tuple[str, Naming]:
    """The title, of what all the figures share, and a name made of what they do not."""

    def whole(figure: Figure) -> str:
        return figure.metric_label or figure.metric

    parts: list[Naming] = [metric_name, setter.company]
    if (
        len(set(map(whole, figures)))
        == 1
        < len({(f.segment, f.basis) for f in figures})
        == len({f.segment for f in figures})
    ):
        parts = [whole, setter.company, lambda figure: figure.segment or setter.say("total")]
    varying = [part for part in parts if len(set(map(part, figures))) > 1] or parts[:1]
    shared = (part(figures[0]) for part in reversed(parts) if part not in varying)
    title = capital(" ".join(filter(None, shared)))
    return title, lambda figure: capital(" · ".join(filter(None, (p(figure) for p in varying))))


def column_naming(setter: Setter, figures: Sequence[Figure]) -> Naming:
    """What a table of them over time calls each figure's period."""
    column, by_calendar = lined_up(figures)
    return (lambda figure: setter.say("calendar", period=column(figure))) if by_calendar else column


def _over_time(setter: Setter, figures: Sequence[Figure], title: str, name: Naming) -> ReportBlock:
    period = column_naming(setter, figures)
    periods = in_time_order(figures, period)
    if len(periods) > max(_WIDEST, len(grouped(figures, name))):
        in_order = sorted(figures, key=lambda figure: periods.index(period(figure)))
        columns = list(dict.fromkeys(map(name, figures)))
        return _grid(setter, in_order, title, period, name, columns)
    return _grid(setter, figures, title, name, period, periods)


def _grid(
    setter: Setter,
    figures: Sequence[Figure],
    title: str,
    row_of: Naming,
    column_of: Naming,
    over_time: Sequence[str] = (),
) -> ReportBlock:
    """`over_time` orders the columns of a table whose rows or columns are periods."""
    rows = grouped(figures, row_of)
    names = over_time or list(dict.fromkeys(map(column_of, figures)))
    columns = [[figure for figure in figures if column_of(figure) == name] for name in names]

    def shared_by(aspect: Callable[[Figure], Hashable]) -> str:
        levels: dict[str, Sequence[Sequence[Figure]]]
        levels = {"table": [figures], "column": columns, "row": rows}
        alike = (k for k, sets in levels.items() if all(len(grouped(s, aspect)) == 1 for s in sets))
        return next(alike, "cell")

    cited_by = shared_by(lambda figure: frozenset(setter.material.places.of([figure.key])))
    dated_by = "" if over_time else shared_by(period_name)

    def noted(words: Piece, some: Sequence[Figure], level: str, *, cites: bool = True) -> Line:
        period = period_name(some[0]) if dated_by == level else ""
        dated = line(words, f" ({period})") if words and period else line(words or period)
        return separated([dated, setter.cite(*some) if cites and cited_by == level else ""], " ")

    def cell(row: Sequence[Figure], name: str) -> Piece:
        # Two figures for one cell are both shown.
        held = [figure for figure in row if column_of(figure) == name]
        values = (noted(setter.value(f, in_a_cell(f)), [f], "cell") for f in held)
        return separated(values, "; ") or _NONE

    body = [
        [
            noted(row_of(row[0]), row, "row", cites=False),
            *(cell(row, name) for name in names),
            setter.cite(*row) if cited_by == "row" else "",
        ]
        for row in rows
    ]
    tops = (noted(name, some, "column") for name, some in zip(names, columns, strict=True))
    header = ["", *(top or setter.say("value") for top in tops), setter.say("source")]
    return table(header, body, noted(title, figures, "table"))
