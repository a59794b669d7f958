"""Series of figures as charts."""

from collections.abc import Sequence

from deep_inquire.blocks.building import harmless, line
from deep_inquire.blocks.naming import capital, metric_name
from deep_inquire.generator.figures.series import grouped, in_time_order, lined_up, series_of
from deep_inquire.generator.figures.setting import Setter, in_a_cell
from deep_inquire.types.blocks import Datum, ReportBlock
from deep_inquire.types.figures import Figure

_MOST_CHARTS = 2
_MOST_SERIES = 10


def charts_of(setter: Setter, figures: Sequence[Figure], least: int = 3) -> list[ReportBlock]:
    """One for each metric that has `least` periods, in one unit."""
    charts = []
    for same in grouped((f for f in figures if f.period), metric_name):
        every = series_of(same)
        alike = len({(figure.unit, figure.currency) for figure in same}) == 1
        if alike and max(map(len, every)) >= least and len(every) <= _MOST_SERIES and same[1:]:
            charts.append(_chart(setter, same))
    return [chart for chart in charts if chart][:_MOST_CHARTS]


def _chart(setter: Setter, figures: Sequence[Figure]) -> ReportBlock | None:
    column, by_calendar = lined_up(figures)
    periods = in_time_order(figures, column)
    if len({(figure.entity, column(figure)) for figure in figures}) < len(figures):
        return None  # one bar would hide another
    data = (
        Datum(
            series=harmless(setter.company(figure)),
            period=harmless(column(figure)),
            value=figure.value,
            text=in_a_cell(figure),
        )
        for figure in sorted(figures, key=lambda figure: periods.index(column(figure)))
    )
    name = capital(metric_name(figures[0]))
    title = setter.say("by_calendar", title=name) if by_calendar else name
    cited = line(title, " ", setter.cite(*figures))
    return ReportBlock(kind="chart", line=cited, data=tuple(data), unit=figures[0].unit)
