"""What was computed, as figures and as one passage that says how."""

import hashlib
from decimal import Decimal

from deep_inquire.processor.tables.computing import Line, Outcome
from deep_inquire.text.numbers import plain, units_of, with_units
from deep_inquire.text.safety import defuse
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Evidence, Passage, Query, Source
from deep_inquire.types.figures import Figure
from deep_inquire.types.requests import Answer
from deep_inquire.types.table_rules import ResultLine, TableReply, TableResult, TableRule

_MEASURES = {
    "sum": "total {}",
    "average": "average {}",
    "median": "median {}",
    "min": "lowest {}",
    "max": "highest {}",
    "count": "number of rows",
    "distinct": "number of different {}",
    "rows": "{}",
}
_OMISSIONS = {
    "filtered": "that do not match",
    "summary": "that are totals",
    "label": "that are only a label",
    "blank": "with no value",
}


def evidence_of(query: Query, outcome: Outcome) -> Evidence:
    rule, selection, ref = outcome.rule, outcome.selection, outcome.selection.sheet.ref
    figures: list[Figure] = []

    def kept(line: Line) -> ResultLine:
        if line.value is None:
            return ResultLine(cells=line.cells)
        figures.append(figure := _figure(outcome, line, len(figures)))
        return ResultLine(cells=line.cells, figure=figure.id, shown=_shown(line.value, line.unit))

    lines = tuple(map(kept, outcome.lines))
    overall = outcome.overall and kept(outcome.overall)
    passage = Passage(
        text=defuse(_account(outcome, (*lines, *filter(None, [overall])))),
        url=ref.url,
        title=defuse(rule.table),
        origin="tool",
        sha256=ref.sha256,
        tier=1,
    )
    result = TableResult(
        rule=rule,
        passage=passage.digest,
        header=outcome.header,
        lines=lines,
        overall=overall,
        rows=len(selection.sheet.rows),
        used=len(selection.rows),
        left_out=selection.left_out,
        notes=tuple(outcome.notes),
    )
    return Evidence(
        query=query,
        sources=(Source(url=ref.url, title=ref.name, site="your documents", relevance=1, score=1),),
        passages=(passage,),
        figures=tuple(figures),
        answers=tuple(map(_answer, figures)),
        table=TableReply(result=result, urls=(ref.url,)),
    )


def _measure(rule: TableRule) -> str:
    name = f"{rule.column} ({rule.grain})" if rule.grain and not rule.group else rule.column
    return _MEASURES[rule.aggregate if name else "count"].format(name)


def _figure(outcome: Outcome, line: Line, place: int) -> Figure:
    rule, sheet = outcome.rule, outcome.selection.sheet
    assert line.value is not None
    conditions = " and ".join(map(str, rule.filters))
    # Two rows may have the same name.
    named = (sheet.ref.url, rule, line.name, place if rule.aggregate == "rows" else 0)
    return Figure(
        id="table-" + hashlib.sha256(repr(named).encode()).hexdigest()[:16],
        value=plain(line.value),
        unit=line.unit,
        currency=units_of(line.unit)[1],
        entity=defuse(line.name),
        metric=defuse(_measure(rule)),
        metric_label=defuse(_measure(rule)),
        basis="",
        segment=defuse(conditions),
        origin="document",
        provider=defuse(rule.table),
        url=sheet.ref.url,
        note=f"computed over {line.rows:,} of {len(sheet.rows):,} rows",
    )


def _answer(figure: Figure) -> Answer:
    return Answer(
        entity=figure.entity or None,
        metric=figure.metric,
        segment=figure.segment or None,
        value=f"{figure.value:f}",
        unit=figure.unit,
        figure=figure.id,
    )


def _shown(value: Decimal, unit: str) -> str:
    size, (unit, currency) = plain(value).copy_abs(), units_of(unit)
    has_cents = currency and size.as_tuple().exponent == -1
    return "-" * (value < 0) + with_units(f"{size:,f}{'0' if has_cents else ''}", unit, currency)


def _account(outcome: Outcome, lines: tuple[ResultLine, ...]) -> str:
    rule, selection = outcome.rule, outcome.selection
    how = [f"Computed by code over {rule.table}: {_measure(rule)}"]
    how += [f"for each {outcome.header[0]}"] if rule.group else []
    how += [f"where {' and '.join(map(str, rule.filters))}"] * bool(rule.filters)
    how += [f"{rule.order} {rule.limit or 'first'}"] * bool(rule.order)
    omitted = (f"{o.count:,} rows {_OMISSIONS[o.why]} are left out" for o in selection.left_out)
    used = f"{len(selection.rows):,} of {len(selection.sheet.rows):,} rows are used"
    said = "".join(f"{one}. " for one in (", ".join(how), used, *omitted, *outcome.notes)).strip()
    every = ("all", *[""] * len(outcome.header))[: len(outcome.header)]
    rows = tuple((*(line.cells or every), line.shown) for line in lines)
    return Table((*outcome.header, _measure(rule)), rows, (said,)).markdown
