"""Which metric, segment and basis a table's labels name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from deep_inquire.facts.metrics import Metric, metric_printed_as
from deep_inquire.facts.tables.layout import TOTAL, BodyRow, Column, bare, unmarked
from deep_inquire.facts.tables.records import Keys
from deep_inquire.facts.vocabulary import METRICS, Terms, listed, terms_of
from deep_inquire.text.caches import while_busy
from deep_inquire.types.documents import Table
from deep_inquire.types.facts import Basis

_WHOLE: Terms = terms_of(" ".join(listed("whole")))
_ADJUSTED = re.compile(
    r"(?i)\b(?:adjusted|non.?gaap|pro.?forma|organic|core|underlying|comparable|constant.currency"
    r"|currency.neutral|fx.neutral)\b"
)
_FORECAST = re.compile(r"(?i)\b(?:guidance|outlook|forecast|budget|projected)\b")


@dataclass(frozen=True)
class Naming:
    """What one row's own labels say."""

    path: tuple[str, ...]
    metric: Metric | None = None
    segment: str = ""

    def part_in(self, column: Column) -> str:
        return "" if is_whole(column.name) or column.compares else column.name

    def of_column(self, column: Column) -> tuple[Metric | None, str]:
        """For a table with a column for each metric, whose rows are then its segments."""
        if not (column.name and (metric := metric_printed_as(column.name))):
            return None, self.segment
        row = _part_named(self.path[-1]) if self.path else ""
        return metric, "" if is_whole(row) else row


@while_busy(8192)
def is_whole(name: str) -> bool:
    """Whether a label stands for all of the company, as "Total" and "Consolidated" do."""
    return not terms_of(_ADJUSTED.sub(" ", name)) - _WHOLE


@while_busy(8192)
def basis_of(text: str, *, titles: bool = False) -> Basis:
    """A title that reconciles two bases stands over rows of both, and so names neither."""
    if _FORECAST.search(text):
        return "forecast"
    return (
        "adjusted" if _ADJUSTED.search(text) and not (titles and "econcil" in text.lower()) else ""
    )


def name_rows(table: Table, rows: Sequence[BodyRow], keys: Keys) -> list[Naming]:
    paths = [_path(row, keys) for row in rows]
    metrics = [_metric(path, table) for path in paths]
    groups_of: defaultdict[Metric | None, set[tuple[str, ...]]] = defaultdict(set)
    for path, metric in zip(paths, metrics, strict=True):
        groups_of[metric].add(tuple(filter(None, map(bare, path[:-1]))))
    title = bare(rows[0].corner) or bare("".join(table.caption[-1:]))
    namings = []
    for path, metric in zip(paths, metrics, strict=True):
        group = bare(path[-2]) if path[1:] else ""
        if metric_printed_as(group) not in (None, metric_printed_as(title)):
            title = ""  # it was only the first of the table's groups
        above = metric_printed_as(group or title) if path and (group or not metric) else None
        if metric:
            # A line that comes again under several labels is broken down by them.
            is_part = metric.segmented and len(groups_of[metric]) > 1 and not above
            namings.append(Naming(path, metric, group if is_part and not is_whole(group) else ""))
        elif above and _is_part_of(above, path[-1], table):
            row = _part_named(path[-1])
            row = "" if _repeats(row, above) else row
            namings.append(Naming(path, above, "" if is_whole(row) else TOTAL.sub("", row).strip()))
        else:
            namings.append(Naming(path))
    return namings


def _repeats(label: str, metric: Metric) -> bool:
    """ "Total revenue, net of interest expense" is no part of the revenue."""
    return bool(TOTAL.match(label)) and metric_printed_as(label.partition(",")[0]) is metric


def _part_named(label: str) -> str:
    """The last word of a name, as of "United States", may be one that means nothing elsewhere."""
    name, printed = bare(label), unmarked(label)
    return printed if name and re.fullmatch(rf"{re.escape(name)} [A-Z][a-z]+", printed) else name


def _is_part_of(above: Metric, label: str, table: Table) -> bool:
    """Under "Cost of revenues", "Gross profit, automotive" is a line of its own."""
    named = terms_of(label) & METRICS
    is_other = named and not named & terms_of(above.label) and "@revenue" not in named
    return above.segmented and table.statement in ("", "income") and not is_other


def _path(row: BodyRow, keys: Keys) -> tuple[str, ...]:
    label = unmarked(keys.label(row))
    groups = tuple(unmarked(group).rstrip(":") for group in row.groups)
    return (*groups, label) if label or groups else ()


def _metric(path: tuple[str, ...], table: Table) -> Metric | None:
    if not path:
        return None
    metric = metric_printed_as(path[-1])
    # "Diluted" is named by its group, and so is "Net income" under "Per share".
    joined = metric_printed_as(" ".join(path[-2:])) if path[1:] else None
    if joined and joined.kind in ("per_share", "average_shares") and not (metric and metric.unit):
        metric = joined if not metric or "share" not in path[-1].lower() else metric
    elif not path[-1]:
        metric = joined
    if metric and table.statement == "cash" and metric.kind == "balance":
        return None  # there "Inventories" is their change
    return metric
