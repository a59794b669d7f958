"""A report's figures as CSV, and as the rows of a workbook's sheet."""

import csv
import io
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from deep_inquire.blocks.naming import metric_name
from deep_inquire.blocks.places import file_name
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import Report

COLUMNS = (
    "key",
    "entity",
    "metric",
    "period",
    "start",
    "end",
    "value",
    "unit",
    "origin",
    "formula",
    "inputs",
    "note",
    "tag",
    "accession",
    "filed",
    "source",
)


def figures_csv(report: Report) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(COLUMNS)
    writer.writerows(map(as_csv, row) for row in figure_rows(report, report.figures))
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to read UTF-8


def as_csv(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}"
    acts = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if acts else value


def figure_rows(report: Report, figures: Sequence[Figure]) -> list[list[Any]]:
    keys = {each.id: each.key for each in report.figures}
    return [_row(figure, keys) for figure in figures]


def _row(figure: Figure, keys: dict[str, str]) -> list[Any]:
    period = figure.period
    row = [
        figure.key,
        figure.entity,
        metric_name(figure),
        period and period.label,
        *((period.start, period.end) if period and period.dated else (None, None)),
        figure.value,
        figure.unit,
        figure.origin,
        figure.formula,
        " ".join(keys[name] for name in figure.inputs if name in keys),
        figure.note,
        figure.tag,
        figure.accession,
        figure.filed,
        file_name(figure.url) or figure.url,
    ]
    return [strip_controls(value) if isinstance(value, str) else value for value in row]
