"""Series of figures as SVG charts, which a page can recolour for dark mode.

They are drawn here because matplotlib, with the CSL styles, would add over 100 MB.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from html import escape

from deep_inquire.blocks.building import text_of
from deep_inquire.text.numbers import format_value, units_of
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import Datum, ReportBlock

WIDTH = 680
_PLOT_HEIGHT = 200
_TOP, _LEFT = 44, 76
_MOST_BARS = 40
_MOST_LABELLED_BARS = 12
_LEGEND_COLUMNS = 3
_COLOURS = (
    "2563a8",
    "e08a1e",
    "2a9d7c",
    "b8528f",
    "6b7a90",
    "c9503c",
    "7d62c9",
    "8a9a2b",
    "3fb0d0",
    "8b5e3c",
)
_SHORT_SCALES = {" trillion": "T", " billion": "B", " million": "M"}


def svg(block: ReportBlock) -> str:
    series: defaultdict[str, list[Datum]] = defaultdict(list)
    for datum in block.data:
        series[datum.series].append(datum)
    periods = tuple(dict.fromkeys(datum.period for datum in block.data))
    return _drawn(_Chart(text_of(block.line).strip(), periods, series), block.data, block.unit)


@dataclass(frozen=True)
class _Chart:
    title: str
    periods: tuple[str, ...]
    series: dict[str, list[Datum]]


def _drawn(chart: _Chart, figures: Sequence[Datum], unit: str) -> str:
    ticks = _ticks([float(figure.value) for figure in figures])
    legend_top = _TOP + _PLOT_HEIGHT + 44
    height = legend_top + 20 * math.ceil(len(chart.series) / _LEGEND_COLUMNS) - 6
    plot = _Plot(chart, ticks[0], ticks[-1])
    parts = [_text(0, 16, chart.title, "start", size=14, strong=True)]
    for tick in ticks:
        y, label = plot.y(tick), format_value(Decimal(f"{tick:.12g}"), *units_of(unit))
        shade = "#8a93a0" if tick == 0 else "#8a93a040"
        parts.append(f'<path d="M{_LEFT} {y:.1f}H{WIDTH}" stroke="{shade}"/>')
        parts.append(_text(_LEFT - 8, y + 4, _short(label), "end"))
    for index in range(0, len(chart.periods), math.ceil(len(chart.periods) / 8)):
        parts.append(_text(plot.x(index), _TOP + _PLOT_HEIGHT + 20, chart.periods[index]))
    for index, entity in enumerate(chart.series):
        colour = "#" + _COLOURS[index % len(_COLOURS)]
        parts += (
            plot.line(entity, colour) if len(figures) > _MOST_BARS else plot.bars(index, colour)
        )
        x, y = _LEFT + index % _LEGEND_COLUMNS * 200, legend_top + index // _LEGEND_COLUMNS * 20
        parts.append(f'<rect x="{x}" y="{y - 9}" width="10" height="10" rx="2" fill="{colour}"/>')
        parts.append(_text(x + 16, y, entity[:28], "start"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" '
        f'aria-label="{_safe(chart.title)}" font-family="Helvetica, Arial, Liberation Sans, '
        f'DejaVu Sans, sans-serif">{"".join(parts)}</svg>'
    )


@dataclass(frozen=True)
class _Plot:
    chart: _Chart
    low: float
    high: float

    @property
    def slot(self) -> float:
        return (WIDTH - _LEFT) / len(self.chart.periods)

    def x(self, period: int) -> float:
        return _LEFT + self.slot * (period + 0.5)

    def y(self, value: float) -> float:
        return _TOP + _PLOT_HEIGHT * (self.high - value) / (self.high - self.low)

    def bars(self, number: int, colour: str) -> Iterator[str]:
        count = len(self.chart.series)
        width = min(64, self.slot * 0.8 / count)
        for figure in [*self.chart.series.values()][number]:
            period, value = figure.period, figure.text
            centre = self.x(self.chart.periods.index(period)) + (number - (count - 1) / 2) * width
            top, bottom = sorted((self.y(float(figure.value)), self.y(0)))
            yield (
                f'<rect x="{centre - width / 2 + 1:.1f}" y="{top:.1f}" width="{width - 2:.1f}" '
                f'height="{bottom - top:.1f}" rx="2" fill="{colour}">'
                f"<title>{_safe(f'{figure.series}, {period}: {value}')}</title></rect>"
            )
            if count * len(self.chart.periods) <= _MOST_LABELLED_BARS:
                yield _text(centre, top - 5, _short(value))

    def line(self, entity: str, colour: str) -> Iterator[str]:
        points = " ".join(
            f"{self.x(self.chart.periods.index(one.period)):.1f},{self.y(float(one.value)):.1f}"
            for one in self.chart.series[entity]
        )
        yield f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'


def _ticks(values: list[float]) -> list[float]:
    """Round numbers that take in every value, and zero."""
    low, high = min(0, *values), max(0, *values)
    rough = (high - low or 1) / 4
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    first = math.floor(low / step)
    return [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _short(label: str) -> str:
    label = label.replace(".0%", "%").removesuffix(".00")
    for word, letter in _SHORT_SCALES.items():
        label = label.replace(f".00{word}", letter).replace(word, letter)
    return label


def _text(
    x: float, y: float, text: str, anchor: str = "middle", size: int = 11, strong: bool = False
) -> str:
    weight = ' font-weight="600"' if strong else ""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}" '
        f'fill="#3c4450"{weight}>{_safe(text)}</text>'
    )


def _safe(text: str) -> str:
    return escape(strip_controls(text))
