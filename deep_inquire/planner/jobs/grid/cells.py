"""A cell from its operands, with all that a reader must know before comparing it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from deep_inquire.blocks.naming import period_name
from deep_inquire.blocks.places import lineage, origins_of
from deep_inquire.facts.metrics import catalogue, metric_called, metrics_near
from deep_inquire.facts.periods.calendars import near
from deep_inquire.facts.periods.ranges import time_spans
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import length_of, period_of
from deep_inquire.finance.estimates import read_name
from deep_inquire.finance.jobs.grid.arithmetic import apply_formula, median_of
from deep_inquire.finance.jobs.grid.columns import Column
from deep_inquire.finance.providers.sec.lines import PROVIDER as SEC
from deep_inquire.generator.figures.setting import in_a_cell
from deep_inquire.planner.jobs.grid.operands import Found
from deep_inquire.planner.jobs.grid.rows import NO_WEB, Row
from deep_inquire.planner.state.pool import EvidencePool
from deep_inquire.types.figures import Figure
from deep_inquire.types.grids import Cell

# Of a figure's own notes, and of those of its inputs, the ones that limit its use.
_CAUTIONS = ("in doubt", "read by OCR", "only some of these", "a 53-week", "the listing may", "on ")
_ANY_CURRENCY = "XXX"


def figure_cell(
    blank: Cell, row: Row, column: Column, operands: Sequence[Found], pool: EvidencePool
) -> Cell:
    if column.unread:
        return replace(blank, missing=column.unread)
    if not all(found.figure for found in operands):
        failed = any(found.failed for found in operands)
        return replace(blank, missing=_reason(row, column, operands), unfinished=failed)
    figures = [found.figure for found in operands if found.figure]
    figure, notes = figures[0], ["from your file"] * operands[0].is_own
    if column.formula != "x0":
        try:
            figure, notes = _computed(row, column, operands, figures)
        except Incalculable as error:
            return replace(blank, missing=str(error))
    [figure] = pool.add_figures([replace(figure, headline=True)])
    by_id = pool.figures_by_id
    for found, own in zip(operands, figures, strict=True):
        notes += _origin_notes(row, found, own, by_id)
        notes += _definition_notes(own, by_id)
    origin = max(origins_of(figure, by_id), key=_recency)
    return replace(
        _showing(blank, figure),
        period=period_name(figure) or None,
        source=origin.url or None,
        page=origin.page,
        note="; ".join(dict.fromkeys(notes)),
    )


def with_hint(cell: Cell, column: Column) -> Cell:
    """An empty cell's column may have a slip of the finger in it."""
    unknown = (t.words for o in column.operands if o.asked for t in o.asked.terms if not t.metric)
    near_ones = [name for words in unknown for name in metrics_near(words, 0.8)[:1]]
    if not (cell.missing and near_ones) or cell.missing.endswith("?"):
        return cell
    meant = " and ".join(catalogue()[name].label for name in near_ones)
    return replace(cell, missing=f"{cell.missing.rstrip('.')}; did you mean {meant}?")


def median_cell(blank: Cell, cells: Sequence[Cell], pool: EvidencePool) -> Cell:
    """`cells` are those of one column."""
    figures = [
        replace(pool.figures_by_id[cell.figure], entity=cell.row) for cell in cells if cell.figure
    ]
    if not figures:
        return replace(blank, missing="the column has no figures")
    try:
        figure, note = median_of(figures, blank.column)
    except Incalculable as error:
        return replace(blank, missing=str(error))
    pool.add_figures([figure])
    source = f"the median of {len(figure.inputs)} cells"
    return replace(_showing(blank, figure), source=source, note=note)


def _showing(blank: Cell, figure: Figure) -> Cell:
    text = in_a_cell(figure)
    return replace(blank, value=figure.value, unit=figure.unit or None, text=text, figure=figure.id)


def _recency(figure: Figure) -> tuple[bool, bool, str]:
    """A formula's source is its latest filing, before any price."""
    end = str(figure.period.end) if figure.period else ""
    return bool(figure.tag or figure.page), figure.basis != "market", end


def _reason(row: Row, column: Column, operands: Sequence[Found]) -> str:
    lacking = [(o, found) for o, found in zip(column.operands, operands, strict=True)]
    lacking = [(operand, found) for operand, found in lacking if not found.figure]
    reasons = dict.fromkeys(found.missing for _, found in lacking)
    if row.unlisted in reasons and row.unlisted != NO_WEB:
        return row.unlisted
    if len(reasons) == 1 and lacking[0][1].failed:
        return lacking[0][1].missing
    if list(reasons) == [NO_WEB]:
        return f"it is not in your files, and {NO_WEB}"
    said = (f"{operand.text}: " * bool(operands[1:]) + found.missing for operand, found in lacking)
    return "; ".join(said)


def _computed(
    row: Row, column: Column, operands: Sequence[Found], figures: Sequence[Figure]
) -> tuple[Figure, list[str]]:
    currency = next((figure.currency for figure in figures if figure.currency), _ANY_CURRENCY)
    lead = max((figure for figure in figures if figure.period), key=_leads, default=None)
    notes = []
    named: dict[str, Figure] = {}
    for operand, found, figure in zip(column.operands, operands, figures, strict=True):
        said = ["from your file"] * found.is_own
        if lead and not (_goes_with(figure, lead) or time_spans(operand.text)):
            said.append(f"of {period_name(figure)}" if figure.period else "with no date")
        if found.is_own and not figure.unit and (unit := _unit_meant(operand.text, currency)):
            figure = replace(figure, unit=unit)
            whole = "" if "/" in unit else "whole "
            said += [f"taken to be in {whole}{unit.partition('/')[0]}"] * (
                currency != _ANY_CURRENCY
            )
        named[f"x{len(named)}"] = figure
        notes += [f"{operand.text} is {', '.join(said)}"] * bool(said)
    made = apply_formula(column.formula, named, column.heading, lead.period if lead else None)
    counted = (f for f in figures if f.metric == "shares_outstanding" and f.form[:2] not in "10")
    if any(found.is_own for found in operands) and any(counted):
        notes.append("the listing may be of receipts, each for several of the shares counted")
    return replace(made, entity=row.name), notes


def _unit_meant(name: str, currency: str) -> str:
    read = read_name(name)
    if read.is_per_share:
        return f"{currency}/shares"
    metric = metric_called(read.words)
    is_money = metric and (metric.kind in ("flow", "balance") or metric.name == "market_cap")
    return metric.unit_in(currency) if metric and is_money else ""


def _leads(figure: Figure) -> tuple[bool, bool, date]:
    """A formula is of its latest span of time, before any balance or price."""
    period = period_of(figure)
    return figure.basis != "market", bool(period.start), period.end


def _goes_with(figure: Figure, lead: Figure) -> bool:
    """A balance goes with the period that ends on its day."""
    one, other = figure.period, lead.period
    if not (one and other) or not near(one.end, other.end) or one.dated != other.dated:
        return False
    return not one.start or length_of(one) == length_of(other)


def _origin_notes(
    row: Row, found: Found, figure: Figure, by_id: dict[str, Figure]
) -> Iterator[str]:
    if found.wanted:
        yield f"it falls back to {period_name(figure)}, as there is none for {found.wanted}"
    providers = {origin.provider for origin in origins_of(figure, by_id)} - {""}
    if figure.basis != "market" and (row.covers or providers - {SEC}) and providers:
        reason = ", as your documents do not have it" if row.covers else ", not from a filing"
        yield f"from {' and '.join(sorted(providers if row.covers else providers - {SEC}))}{reason}"


def _definition_notes(figure: Figure, by_id: dict[str, Figure]) -> Iterator[str]:
    for used in lineage([figure], by_id):
        yield from (note for note in used.note.split("; ") if note.startswith(_CAUTIONS))
        if used.basis == "IFRS":
            yield "under IFRS"
        if not (metric := catalogue().get(used.metric)):
            continue
        for tag in used.tag.split():
            if difference := metric.differs.get(tag.rpartition(":")[2]):
                yield f"{metric.label} {difference}"
        if metric.tags and metric.formula and used.note.startswith("computed as"):
            yield f"{metric.label} is not reported, and is {used.note.partition('; ')[0]}"
        if metric.vendors_differ and used.provider not in ("", SEC):
            yield metric.vendors_differ
