"""A chart's saved data as a table, with each number as the chart shows it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.tables.layout import bare
from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import one_line
from deep_inquire.processor.extract.marks import UNKNOWN, cell_text
from deep_inquire.processor.extract.package import Element, is_on, value_of
from deep_inquire.processor.extract.slides.text import lines_of
from deep_inquire.processor.extract.workbook.number_formats import shown
from deep_inquire.types.documents import Table

_MOST_COLUMNS = 12
_UNNAMED = re.compile(r"(?i)(?:series|column) ?\d*|")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")
_POWERS = {"hundreds": 2, "thousands": 3, "tenThousands": 4, "hundredThousands": 5, "millions": 6}
_POWERS |= {"tenMillions": 7, "hundredMillions": 8, "billions": 9, "trillions": 12}

Points = dict[int, str]


class _Series(NamedTuple):
    name: str
    categories: Points
    values: Points
    axis: tuple[str, ...] = ()  # what its axis says of it, such as the unit


def chart_tables(chart: Element) -> list[Table]:
    """One for the series that share their categories and their axis."""
    title = _title(chart.find("chart/title"))
    alike = defaultdict(list)
    for series in (*_series(chart), *_newer_series(chart)):
        if series.values:
            alike[tuple(series.categories.items()), series.axis].append(series)
    return [_table(group, title) for group in alike.values()]


def _table(group: Sequence[_Series], title: str) -> Table:
    places = sorted({place for series in group for place in series.values})
    limits.check_cells(len(places) * len(group))
    categories = [group[0].categories.get(place, "") for place in places]
    is_alone = len(group) == 1
    lines = [
        (
            title if is_alone and _UNNAMED.fullmatch(one.name) else one.name,
            *(one.values.get(place, "") for place in places),
        )
        for one in group
    ]
    grid = [("", *categories), *lines]
    # Periods go across, as in a statement.
    if len(places) > _MOST_COLUMNS or not all(periods_in(c) and not bare(c) for c in categories):
        grid = list(zip(*grid, strict=True))
    return Table(grid[0], tuple(grid[1:]), tuple(filter(None, (title, *group[0].axis))))


def _series(chart: Element) -> Iterator[_Series]:
    axes = {value_of(axis, "axId"): axis for axis in chart.iterfind("chart/plotArea/valAx")}
    is_1904 = is_on(value_of(chart, "date1904"))
    for series in chart.iterfind("chart/plotArea/*/ser"):
        plot = series.getparent()
        axis = next((axes.get(one.get("val")) for one in plot.findall("axId")[1:2]), None)
        name = one_line(" ".join(series.xpath("tx//v/text()")))
        divisor, said = _display_unit(axis)
        values = {
            place: _shown(text, _format(series, axis, code), divisor) or UNKNOWN
            for holder in series.xpath("val|yVal")
            for place, text, code in _points(holder)
            if text != "#N/A"  # which leaves a gap
        }
        categories = _categories(next(iter(series.xpath("cat|xVal")), None), is_1904)
        yield _Series(name, categories, values | _typed_labels(series), said)


def _newer_series(chart: Element) -> Iterator[_Series]:
    """Those of a waterfall, a treemap or a funnel."""
    data = {one.get("id"): one for one in chart.iterfind("chartData/data")}
    for series in chart.iterfind("chart/plotArea/plotAreaRegion/series"):
        own = data.get(value_of(series, "dataId"))
        if own is not None and not is_on(series.get("hidden")):
            names = {int(p.get("idx")): one_line(p.text) for p in own.iterfind("strDim/lvl[1]/pt")}
            values = {
                int(point.get("idx")): _shown(point.text or "", level.get("formatCode", ""))
                for level in own.iterfind("numDim/lvl[1]")
                for point in level.iterfind("pt")
            }
            yield _Series(one_line(series.findtext("tx//v")), names, values)


def _points(holder: Element) -> Iterator[tuple[int, str, str]]:
    """The place, the text and the number format of each."""
    code = holder.findtext(".//formatCode", "")
    for point in holder.iter("pt"):
        if text := one_line(point.findtext("v")):
            yield int(point.get("idx")), text, point.get("formatCode", code)


def _categories(holder: Element, is_1904: bool) -> Points:
    if holder is None:
        return {}
    inner, *outer = (
        {
            place: (code and _shown(text, code, is_1904=is_1904)) or text
            for place, text, code in _points(level)
        }
        for level in holder.findall(".//lvl") or [holder]
    )
    for level in outer:  # a year is written once, at the first of its quarters
        over = ""
        for place in sorted(inner):
            over = level.get(place, over)
            inner[place] = f"{inner[place]} {over}".strip()
    return inner


def _format(series: Element, axis: Element, saved: str) -> str:
    """That of the labels, or else of the data, or else of the axis."""
    own = "dLbls/numFmt[not(@sourceLinked='1')]/@formatCode"
    is_of_a_whole = value_of(series.getparent(), "grouping") == "percentStacked"
    shows_shares = series.xpath("(.|..)/dLbls/showPercent[@val='1']")
    codes = [] if shows_shares else [*series.xpath(own), *series.getparent().xpath(own)]
    codes.append(saved)
    codes += [] if axis is None or is_of_a_whole else axis.xpath("numFmt/@formatCode")
    return next((str(code) for code in codes if code.lower() not in ("", "general")), "")


def _shown(text: str, code: str, divisor: Decimal = Decimal(1), *, is_1904: bool = False) -> str:
    """Empty if it is no number."""
    if not _NUMBER.fullmatch(text):
        return ""
    number = Decimal(f"{float(text):.15g}") / divisor
    return one_line(shown(number, code, MAC_EPOCH if is_1904 else WINDOWS_EPOCH))


def _display_unit(axis: Element) -> tuple[Decimal, tuple[str, ...]]:
    """What the axis divides its numbers by, and what it says of them."""
    if axis is None:
        return Decimal(1), ()
    unit, label = value_of(axis, "dispUnits/builtInUnit"), axis.find("dispUnits/dispUnitsLbl")
    divisor = Decimal(value_of(axis, "dispUnits/custUnit", str(10 ** _POWERS.get(unit, 0))))
    said = "" if label is None else _title(label) or f"in {unit}" * bool(unit)
    return divisor, tuple(filter(None, (_title(axis.find("title")), said)))


def _typed_labels(series: Element) -> Points:
    """Bars are often drawn out of scale, with the true figure typed over each."""
    labels = (one for one in series.iterfind("dLbls/dLbl") if one.find("tx//fld") is None)
    typed = {int(value_of(one, "idx")): _title(one) for one in labels}
    is_percent = any("%" in code for code in series.xpath(".//formatCode/text()|.//@formatCode"))
    return {
        place: text
        for place, text in typed.items()
        if re.fullmatch(r"[-−(]?[$€£¥]?\(?\d[\d,.]* ?[%a-zA-Z]{0,2}\)?", text)
        if ("%" in text) == is_percent  # or it is the growth, not the figure
    }


def _title(holder: Element) -> str:
    text = None if holder is None else holder.find("tx")
    return "" if text is None else cell_text(lines_of(text)) or one_line(text.findtext(".//v"))
