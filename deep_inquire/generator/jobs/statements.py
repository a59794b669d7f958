"""The three statements as tables, after what a reader should know of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from deep_inquire.blocks.building import Piece, bold, items, line, paragraph, separated, table
from deep_inquire.finance.statements.rows import (
    amount,
    by_column,
    columns_of,
    full_label,
    is_within_rounding,
    unit_name,
    usual_unit,
)
from deep_inquire.generator.figures.setting import Setter
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.stages.parts import Part
from deep_inquire.types.blocks import Line, Span
from deep_inquire.types.jobs import Job
from deep_inquire.types.statements import TITLES, Column, Entry, StatementRow

Rows = Sequence[StatementRow]


def parts(material: Material, job: Job, by_model: bool) -> list[Part]:
    rows = material.brief.result.statement_rows
    kinds = {title: [row for row in rows if row.statement == k] for k, title in TITLES.items()}
    return [
        Part(by_code=partial(_summary, material, rows)),
        *(
            Part(by_code=partial(_statement, material, own), title=title)
            for title, own in kinds.items()
            if own
        ),
    ]


def _summary(material: Material, rows: Rows) -> Prose:
    columns = columns_of(rows)
    shown = [c.label for c in columns if c.months == 3] or [c.label for c in columns]
    span = " to ".join(dict.fromkeys((shown[0], shown[-1])))
    filings = len({column.url for row in rows for column in columns_of([row])} - {""})
    checks = [(row, entry) for row in rows if row.kind == "check" for entry in row.entries]
    out = [(row, entry) for row, entry in checks if entry.value]
    rounded = sum(is_within_rounding(row, entry) for row, entry in out)
    recast = sum(entry.earlier is not None for row in rows for entry in row.entries)
    opening = f"{rows[0].entity}'s statements for {span}, from {_count(filings, 'filing')}."
    said = [
        f"All {len(checks)} totals add up" if checks else "No total could be checked",
        ", some within rounding." if rounded else ".",
    ]
    if wrong := len(out) - rounded:
        said = [f"Of {len(checks)} totals, {wrong} {'does' if wrong == 1 else 'do'} not add up."]
    if recast:
        said.append(f" Later filings recast (†) or dropped {_count(recast, 'figure')}.")
    return joined(paragraph(bold(opening), " ", "".join(said)), items(material.brief.notes))


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _statement(material: Material, rows: Rows) -> Prose:
    setter = Setter(material)
    figures = material.figures_by_id
    columns, unit = _shown(rows), usual_unit(rows)

    def cell(row: StatementRow, entry: Entry | None) -> Piece:
        if entry is None or entry.value is None:
            return "n/a" if entry and entry.note else ""
        text = amount(entry.value, row)
        if not entry.figure:
            return text
        value = setter.value(figures[entry.figure], text, bold=row.kind == "total")
        return line(value, "†" * (entry.earlier is not None))

    def cells(row: StatementRow) -> list[Piece]:
        own = "" if row.kind == "heading" or unit_name(row) == unit else unit_name(row)
        label = line(row.label, own and f" ({own})")
        if row.kind == "heading":
            label = tuple(Span(span.text, italic=True) for span in label)
        entries = by_column(row)
        return [
            bold(label) if row.kind == "total" else label,
            *(cell(row, entries.get(column.key)) for column in columns),
        ]

    def head(column: Column) -> Line:
        own = (e for row in rows for e in row.entries if e.column.key == column.key and e.figure)
        first = next(own, None)
        source = setter.cite(figures[first.figure]) if first else ()
        return separated([column.label, "(derived)" * (not column.source), source], " ")

    lines = [cells(row) for row in rows if row.kind != "check"]
    checks = [cells(row) for row in rows if row.kind == "check"]
    return setter.prose(
        table([unit, *map(head, columns)], lines),
        table(["Check", *(column.label for column in columns)], checks) if checks else None,
        table(["Recast", "Period", "Now", "Was"], recast)
        if (recast := [*_recast(setter, rows)])
        else None,
        items(_notes(rows)),
    )


def _shown(rows: Rows) -> list[Column]:
    """A part of a year is shown only for want of its last quarter. The workbook has them all."""
    columns = columns_of(rows)
    quarters = {column.end for column in columns if column.months == 3}
    return [c for c in columns if c.months not in (6, 9) or c.end not in quarters]


def _recast(setter: Setter, rows: Rows) -> Iterator[list[Piece]]:
    figures = setter.material.figures_by_id
    for row in rows:
        for entry in row.entries:
            if entry.earlier is not None:
                first = figures[entry.earlier_figure]
                now: Piece = "not printed"
                if entry.value is not None:
                    now = setter.value(figures[entry.figure], amount(entry.value, row))
                was = line(setter.value(first, amount(entry.earlier, row)), " ", setter.cite(first))
                yield [full_label(row, rows), entry.column.label, now, was]


def _notes(rows: Rows) -> Iterator[str]:
    """Each once, with the lines and periods that it is about."""
    about: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for row in rows:
        for entry in (entry for entry in row.entries if entry.note):
            about[entry.note].append((full_label(row, rows), entry.column.label))
    for note, places in about.items():
        labels, periods = (dict.fromkeys(each) for each in zip(*places, strict=True))
        yield f"{'; '.join(labels)} ({', '.join(periods)}). {note}"
    if gaps := _underived(rows):
        yield f"For {', '.join(gaps)}, a quarter cannot be derived without the report before it."


def _underived(rows: Rows) -> list[str]:
    columns = columns_of(rows)
    quarters = {column.end for column in columns if column.months == 3}
    is_quarterly = any(column.months in (3, 6, 9) for column in columns)
    return [c.label for c in columns if is_quarterly and c.months and c.end not in quarters]
