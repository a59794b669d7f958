"""A model's checked sentences as blocks, in which each points at its claim."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.blocks.claims import keyed, tied
from deep_inquire.blocks.reading import model_line
from deep_inquire.generator.prose import Prose
from deep_inquire.text.tables import markdown_cells
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.marks import mark_of

_LIST_MARKER = re.compile(r"[-*+•]|(\d+)")


def as_prose(unit: Sequence[Checked]) -> Prose:
    """One that has no words left may still open the list item that the next goes on with."""
    blocks: list[ReportBlock] = []
    claims = []
    opening = ReportBlock(kind="paragraph")
    is_open = False
    for checked in unit:
        segment = checked.segment
        if segment.starts_line:
            marker = _LIST_MARKER.search(segment.prefix)
            number = int(marker[1]) if marker and marker[1] else None
            opening = ReportBlock(kind="item" if marker else "paragraph", number=number)
            is_open = is_open and not marker and blocks[-1].kind == "paragraph"
        if not checked.body or segment.kind == "rule":
            continue
        if checked.claim:
            claims.append(keyed(checked.claim))
        cells = _cells(checked)
        if segment.kind == "row" and blocks and blocks[-1].kind == "table":
            blocks[-1] = _with_row(blocks[-1], cells)
        elif segment.kind in ("header", "row"):
            blocks.append(ReportBlock(kind="table", header=tuple(cells)))
        elif is_open:
            blocks[-1] = replace(blocks[-1], line=(*blocks[-1].line, Span(" "), *cells[0]))
        else:
            blocks.append(replace(opening, line=cells[0]))
        is_open = blocks[-1].kind != "table"
    return Prose(tuple(blocks), tuple(claims))


def _cells(checked: Checked) -> list[Line]:
    is_row = checked.segment.kind in ("header", "row")
    cells = list(map(model_line, markdown_cells(checked.body) if is_row else [checked.body]))
    if not checked.claim:
        return cells
    if mark := mark_of(checked.claim):
        cells[-1] = (*cells[-1], Span(" "), Span(mark=mark))
    return tied(cells, keyed(checked.claim))


def _with_row(table: ReportBlock, cells: Sequence[Line]) -> ReportBlock:
    """A row with too many cells widens the table, since its last holds the citation or the mark."""
    width = max(len(table.header), len(cells))
    header, *rows = (
        (*row, *[()] * (width - len(row))) for row in (table.header, *table.rows, cells)
    )
    return replace(table, header=header, rows=tuple(rows))
