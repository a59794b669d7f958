"""A table or a chart that the writer asks for. It names the evidence, and code fills it in."""

import re
from collections.abc import Sequence

from deep_inquire.blocks.building import cite, harmless, line
from deep_inquire.facts.passages import tables_of
from deep_inquire.facts.tables.layout import unmarked
from deep_inquire.finance.compute.printed import period_of_fact
from deep_inquire.generator.figures.charts import charts_of
from deep_inquire.generator.figures.presenting import tables_of as figure_tables
from deep_inquire.generator.figures.setting import Setter
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.quotes.excerpts import Excerpt, excerpts_of
from deep_inquire.generator.quotes.setting import quoted_rows
from deep_inquire.text.keys import LISTED, keys_listed
from deep_inquire.text.numbers import format_value, units_of
from deep_inquire.types.blocks import Datum, ReportBlock
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure

REQUEST = re.compile(r"[*_]*(TABLE|CHART)[*_]*:[*_]*")
_KEYS = re.compile(rf"\[?\b({LISTED})\b\]?")
_MOST_ROWS = 14


def exhibit(material: Material, request: str, shown: Sequence[ReportBlock]) -> Prose:
    """Nothing, if the evidence has no such figures or rows, or the report has `shown` them."""
    [kind] = REQUEST.findall(request)[:1]
    keys = [key for listed in _KEYS.findall(request) for key in keys_listed(listed)]
    named = [material.evidence[key] for key in dict.fromkeys(keys) if key in material.evidence]
    named = [item for item in named if material.is_confident(item)]
    if figures := [item for item in named if isinstance(item, Figure)]:
        setter = Setter(material)
        blocks = charts_of(setter, figures, 1) if kind == "CHART" else []
        made = setter.prose(blocks or figure_tables(setter, figures) if figures[1:] else None)
    else:
        labels = _KEYS.sub("", REQUEST.sub("", request)).split(";")
        rows = _rows([item for item in named if isinstance(item, Passage)], labels)
        chart = _chart(rows) if kind == "CHART" else None
        made = joined(chart) or (quoted_rows(material, rows) if rows else Prose())
    return Prose() if _is_repeat(made, shown) else made


def _rows(passages: Sequence[Passage], labels: Sequence[str]) -> list[Excerpt]:
    """Of one table. With no label named, all of a short one."""
    rows = [row for passage in passages for row in excerpts_of(passage) if row.table]
    if wanted := {words for label in labels if (words := _words_of(label))}:
        rows = [row for row in rows if _words_of(row.cells[0]) in wanted]
    # A table may print its total under each way of dividing it.
    rows = list({row.cells: row for row in rows if row.table == rows[0].table}.values())
    return rows if len(rows) <= _MOST_ROWS else []


def _words_of(label: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", unmarked(label).casefold()))


def _chart(rows: Sequence[Excerpt]) -> ReportBlock | None:
    """Only of cells whose size, unit and period were read."""
    points = [
        (period, row, fact, fact.value)
        for row in rows
        for fact in list(tables_of(row.passage))[row.table_number][1]
        if fact.row == row.row and fact.value is not None and not fact.doubt
        if (period := period_of_fact(fact)) and fact.unit
    ]
    amounts = [point for point in points if point[2].unit == points[0][2].unit]
    slots = {(period.label, row.cells[0]) for period, row, _, _ in amounts}
    if len(slots) < max(2, len(amounts)):
        return None
    unit = amounts[0][2].unit or ""
    data = (
        Datum(
            series=harmless(row.cells[0]),
            period=period.label,
            value=value,
            text=format_value(value, *units_of(unit)),
        )
        for period, row, _, value in sorted(amounts, key=lambda point: point[0].end)
    )
    passage = rows[0].passage
    title = line(
        passage.own_heading or passage.title,
        " ",
        cite(*(r.passage.key for r in rows)),
    )
    return ReportBlock(kind="chart", line=title, data=tuple(data), unit=unit)


def _is_repeat(made: Prose, shown: Sequence[ReportBlock]) -> bool:
    tabled = {s.claim for b in shown for row in b.rows for cell in row for s in cell}
    charts = [block.data for block in shown if block.data]
    if any(block.kind == "chart" for block in made.blocks):
        return all(block.data in charts for block in made.blocks)
    return all(claim.key in tabled for claim in made.claims)
