"""A figure as a sentence, and a sentence on what a table of them shows."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.blocks.building import line, separated
from deep_inquire.blocks.naming import capital, metric_name, period_name, subject_of
from deep_inquire.facts.metrics import catalogue
from deep_inquire.generator.figures.series import (
    Move,
    grouped,
    in_time_order,
    lined_up,
    move_of,
    series_of,
)
from deep_inquire.generator.figures.setting import Setter, in_a_cell, unrounded
from deep_inquire.generator.figures.tables import Naming, column_naming
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.blocks import Line
from deep_inquire.types.figures import Figure

_METRICS_WITH_VALUES = 2  # with more, values would only retell the table
_MOST_SENTENCES = 3
_END_OF_A_RANGE = re.compile(r", (?:low|high) end$")


def sentences(setter: Setter, figures: Sequence[Figure]) -> list[Line]:
    """One for each figure, but one for both ends of a range."""
    in_order = (figure for series in series_of(figures) for figure in series)
    said = []
    for same in grouped(in_order, lambda figure: subject_of(_whole_range(figure))):
        if len(same) == 2 and len({figure.metric for figure in same}) == 2:
            low, high = (setter.value(f, bold=True) for f in sorted(same, key=lambda f: f.value))
            ends = setter.say.line("range", low=low, high=high)
            said.append(_stated(setter, _whole_range(same[0]), ends, setter.cite(*same)))
        else:
            said += (sentence(setter, figure) for figure in same)
    return said


def _whole_range(figure: Figure) -> Figure:
    return replace(figure, metric_label=_END_OF_A_RANGE.sub("", figure.metric_label))


def _stated(setter: Setter, figure: Figure, value: Line, cited: Line) -> Line:
    subject = f"{setter.company(figure)} {metric_name(figure)}".strip()
    named = capital(", ".join(filter(None, (subject, period_name(figure)))))
    return setter.say.line("stated", subject=named, value=value, cited=cited)


def sentence(setter: Setter, figure: Figure) -> Line:
    if move := move_of(figure, setter.material):
        return _moved(setter, move)
    exact = unrounded(figure)
    value = line(setter.value(figure, bold=True), exact and f" ({exact})")
    metric, period = catalogue().get(figure.metric), figure.period
    is_plain = metric.kind != "market" if metric else not figure.inputs
    if not (is_plain and period and figure.entity) or figure.basis == "forecast":
        return _stated(setter, figure, value, setter.cite(figure))
    is_balance = metric.kind == "balance" if metric else period.dated and not period.start
    is_day = period_name(figure) == str(period.end)
    # "Had" suits a plural too, such as total assets.
    over_a_period = "was_in" if metric and metric.kind == "ratio" else "had_in"
    return setter.say.line(
        "had_on" if is_day else "had_at" if is_balance else over_a_period,
        company=setter.company(figure),
        metric=metric_name(figure),
        value=value,
        period=period_name(figure),
        cited=setter.cite(figure),
    )


def _moved(setter: Setter, move: Move) -> Line:
    def size(figure: Figure, bold: bool = False) -> Line:
        return setter.value(figure, format_figure(figure).removeprefix("-"), bold=bold)

    by = line(size(move.by, True), line(" (", size(move.rate), ")") if move.rate else "")
    way = "rose_by" if move.by.value > 0 else "fell_by" if move.by.value else "level"
    return _between(setter, way, move.old, move.new, by=by, cited=setter.cite(move.by))


def _between(setter: Setter, phrase: str, old: Figure, new: Figure, **more: Line) -> Line:
    return setter.say.line(
        phrase,
        company=setter.company(new),
        metric=_short_name(new),
        old=setter.value(old),
        start=period_name(old),
        new=setter.value(new),
        end=period_name(new),
        **more,
    )


def takeaway(setter: Setter, figures: Sequence[Figure]) -> Line:
    """Who leads, or where a series went. It is empty where nothing is sure to be comparable."""
    metrics = grouped(figures, metric_name)
    if len({figure.entity for figure in figures}) == 1:
        runs = [series for series in series_of(figures) if len(series) > 1]
        said = [_trend(setter, series) for series in runs if len(runs) <= _METRICS_WITH_VALUES]
        return separated(said, " ")
    ranked = [ranking for same in metrics if (ranking := _ranked(same))]
    if len(ranked) <= _METRICS_WITH_VALUES:
        return separated((_leader(setter, ranking) for ranking in ranked), " ")
    # "The higher" of two losses reads as the larger one, so those are given with their values.
    negative = [_leader(setter, ranking) for ranking in ranked if ranking[0].value < 0]
    led = [("higher" if len(r) == 2 else "highest", r[0], r) for r in ranked if r[0].value >= 0]
    is_over_time = any(len(series) > 1 for series in series_of(figures))
    leaders = _leaders(setter, led, column_naming(setter, figures) if is_over_time else None)
    return separated([leaders, *negative[:_METRICS_WITH_VALUES]], " ")


def moves_takeaway(setter: Setter, moves: Sequence[Move]) -> Line:
    """Whose rose or fell most. Amounts are ranked by their rates, since sizes differ."""
    led = []
    mixed = []
    for same in grouped(moves, lambda move: metric_name(move.new)):
        sizes = [move.rate or move.by for move in same]
        if len(same) < 2 or len({size.unit for size in sizes}) > 1:
            continue
        rose = [setter.company(move.new) for move in same if move.by.value > 0]
        fell = [setter.company(move.new) for move in same if move.by.value < 0]
        first, second, *_ = sorted(same, key=lambda move: -abs((move.rate or move.by).value))
        is_tie = in_a_cell(first.rate or first.by) == in_a_cell(second.rate or second.by)
        if rose and fell:
            names = {"rose": setter.say.listed(rose), "fell": setter.say.listed(fell)}
            metric = capital(metric_name(first.new))
            mixed.append(
                setter.say.line("mixed", metric=metric, cited=setter.cite(*sizes), **names)
            )
        elif not is_tie and all(size.unit in ("%", "pp", "bps") for size in sizes):
            phrase = f"{'rose' if rose else 'fell'}_{'more' if len(same) == 2 else 'most'}"
            led.append((phrase, first.new, sizes))
    return separated([_leaders(setter, led), *mixed[:_MOST_SENTENCES]], " ")


def _leaders(
    setter: Setter, led: Sequence[tuple[str, Figure, list[Figure]]], when: Naming | None = None
) -> Line:
    """Each of `led` is a phrase, the leader's figure, and all that were compared.

    `when` names the period that was compared, where the table has others.
    """
    said = []
    for same in grouped(led, lambda one: (one[0], one[1].entity, when and when(one[1]))):
        phrase, leader, _ = same[0]
        names = setter.say.listed([_short_name(figure) for _, figure, _ in same])
        names = setter.say("in_period", metrics=names, period=when(leader)) if when else names
        cited = setter.cite(*(figure for _, _, compared in same for figure in compared))
        company = setter.company(leader)
        said.append(setter.say.line(f"{phrase}_in", company=company, metrics=names, cited=cited))
    return separated(said[:_MOST_SENTENCES], " ")


def _ranked(figures: Sequence[Figure]) -> list[Figure]:
    """One metric's figures for the last period that all its companies have, highest first."""
    every = series_of(figures)
    latest = [series[-1] for series in every]
    if any(len(series) > 1 for series in every):
        column, _ = lined_up(figures)
        by_period = [{column(figure): figure for figure in series} for series in every]
        common = [p for p in in_time_order(figures, column) if all(p in one for one in by_period)]
        latest = [one[common[-1]] for one in by_period] if common else []
    if len(latest) < 2 or len({(figure.unit, figure.currency) for figure in latest}) > 1:
        return []
    latest.sort(key=lambda figure: -figure.value)
    shown = list(map(format_figure, latest))
    return [] if shown[0] == shown[1] or shown[-1] == shown[-2] else latest


def _leader(setter: Setter, ranking: Sequence[Figure]) -> Line:
    first, last = ranking[0], ranking[-1]
    is_negative, is_one_period = first.value < 0, period_name(first) == period_name(last)

    def value(figure: Figure) -> Line:
        when = period_name(figure)
        is_said = figure is (first if is_negative else last) and is_one_period
        return line(setter.value(figure, bold=True), f" ({when})" if when and not is_said else "")

    return setter.say.line(
        "all_negative" if is_negative else "higher" if len(ranking) == 2 else "highest",
        company=setter.company(first),
        metric=capital(_short_name(first)) if is_negative else _short_name(first),
        value=value(first),
        other=setter.company(last),
        other_value=value(last),
        cited=setter.cite(first, last),
    )


def _trend(setter: Setter, series: Sequence[Figure]) -> Line:
    old, new = series[0], series[-1]
    if (old.unit, old.currency) != (new.unit, new.currency) or period_name(old) == period_name(new):
        return ()
    way = "rose" if new.value > old.value else "fell"
    way = "level" if format_figure(old) == format_figure(new) else way
    said = [_between(setter, way, old, new, cited=setter.cite(old, new))]
    # The two ends alone would pass off a rise and a fall as one steady move.
    alike = [figure for figure in series if figure.unit == new.unit]
    for phrase, pick in (("peak", max), ("trough", min)):
        turn = pick(alike, key=lambda figure: figure.value)
        if format_figure(turn) not in (format_figure(old), format_figure(new)):
            value, period, cited = setter.value(turn), period_name(turn), setter.cite(turn)
            said.append(setter.say.line(phrase, value=value, period=period, cited=cited))
    return separated(said, " ")


def _short_name(figure: Figure) -> str:
    """The table's own label says what a growth is measured against."""
    return metric_name(figure).replace(", year over year", "")
