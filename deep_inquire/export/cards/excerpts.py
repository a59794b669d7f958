"""A passage as HTML with its marks: whole, or cut down to what a reader needs to place them."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, pairwise

from deep_inquire.export.cards.marks import HEADER, InProse, InTable, Mark, Range
from deep_inquire.facts.passages import blocks_of, tables_of
from deep_inquire.facts.tables.layout import body_rows
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact

HIT = '<mark class="hit"'  # how a cited number's tag begins
_CONTEXT = 140  # characters on each side of a sentence
_COLUMNS = 4  # what fits a phone
_LABELS = 3


def whole(passage: Passage, marks: Sequence[Mark] = ()) -> str:
    parts = []
    for number, block in enumerate(blocks_of(passage)):
        if isinstance(block, Table):
            cells = [m for m in marks if isinstance(m, InTable) and m.block == number]
            columns = range(len(block.header))
            rows = (_row(block, n, columns, cells) for n in range(len(block.rows)))
            parts.append(_table(block.caption if passage.table else (), block.header, rows, cells))
        else:
            words = [m for m in marks if isinstance(m, InProse) and m.block == number]
            parts.append(_paragraph(block.text, words, (0, len(block.text))))
    return "".join(parts)


def excerpt(passage: Passage, marks: Sequence[Mark]) -> str:
    """Each marked row under its headings, and each marked sentence among its neighbours."""
    if any(isinstance(mark, InTable) and mark.row == HEADER for mark in marks):
        return whole(passage, marks)
    blocks = blocks_of(passage)
    parts: list[str] = []
    for number, same in groupby(sorted(marks, key=lambda m: m.block), lambda m: m.block):
        block, own = blocks[number], list(same)
        if isinstance(block, Table):
            cells = [mark for mark in own if isinstance(mark, InTable)]
            place = sum(isinstance(earlier, Table) for earlier in blocks[:number])
            facts = [facts for _, facts in tables_of(passage)][place]
            parts += _rows_alone(block, facts, cells)
        else:
            words = [mark for mark in own if isinstance(mark, InProse)]
            parts.append(_paragraph(block.text, words, _around(block.text, words)))
    return "".join(parts)


def _rows_alone(table: Table, facts: Sequence[Fact], marks: Sequence[InTable]) -> Iterator[str]:
    """A table for each run of marked rows that stand under the same headings."""
    laid_out = {row.number: row for row in body_rows(table)}
    numbers = sorted({mark.row for mark in marks})
    columns = _columns(table, facts, marks)
    read = {(fact.row, fact.column): fact.heading for fact in facts}

    def headings(number: int) -> tuple[str, ...]:
        row = laid_out.get(number)
        above = (
            [table.header[0], *(one.heading for one in row.columns[1:])] if row else table.header
        )
        return tuple(read.get((number, column)) or above[column] for column in columns)

    caption = table.caption
    for header, run in groupby(numbers, headings):
        rows: list[str] = []
        said = {""}
        for number in run:
            row = laid_out.get(number)
            labels = dict.fromkeys((row.dated, *row.groups) if row else ())
            above = [label for label in labels if label not in said]
            said.update(above)
            # Rows are left out between, and one of them may have closed the group.
            if above and any(table.rows[number - 1][1:]):
                above.append("⋮")
            rows += (_group_row(label, len(columns)) for label in above)
            rows.append(_row(table, number, columns, marks))
        yield _table(caption, header, rows)
        caption = ()


def _columns(table: Table, facts: Sequence[Fact], marks: Sequence[InTable]) -> list[int]:
    """Those that name the rows, the marked ones, and as many of their neighbours as fit."""
    rows = {mark.row for mark in marks}
    filled = [c for c in range(len(table.header)) if any(table.rows[row][c] for row in rows)]
    marked = {mark.column for mark in marks if mark.column is not None}
    if any(mark.column is None for mark in marks):
        return sorted({0, *filled})
    figures = marked | {f.column for f in facts if f.row in rows and f.column is not None}

    def names_rows(column: int) -> bool:
        sign = str.isalnum if column < min(figures) else str.isalpha
        return column not in figures and any(any(map(sign, table.rows[r][column])) for r in rows)

    kept = {*[c for c in filled if names_rows(c)][:_LABELS], *marked}
    kept |= set() if 0 in figures else {0}
    nearest = sorted(set(filled) - kept, key=lambda c: min(abs(c - one) for one in marked))
    return sorted((*kept, *nearest[: max(0, _COLUMNS - len(kept))]))


def _table(
    caption: Sequence[str],
    header: Sequence[str],
    rows: Iterable[str],
    marks: Sequence[InTable] = (),
) -> str:
    title = f'<p class="caption" dir="auto">{escape(" · ".join(caption))}</p>' if caption else ""
    top = ""
    for column, cell in enumerate(header) if any(header) else ():
        numbers = [m.number for m in marks if (m.row, m.column) == (HEADER, column) and m.number]
        top += f"<th>{_marked(cell, (0, len(cell)), numbers, ())}</th>"
    return (
        f'{title}<div class="wide"><table dir="auto">{top and f"<thead><tr>{top}</tr></thead>"}'
        f"<tbody>{''.join(rows)}</tbody></table></div>"
    )


def _row(table: Table, number: int, columns: Iterable[int], marks: Sequence[InTable]) -> str:
    own = [mark for mark in marks if mark.row == number]
    is_quoted = any(mark.column is None for mark in own)
    cells = []
    for column in columns:
        text = table.rows[number][column]
        numbers = [mark.number for mark in own if mark.column == column and mark.number]
        sentences = [(0, len(text))] if is_quoted else []
        cells.append(f"<td>{_marked(text, (0, len(text)), numbers, sentences)}</td>")
    style = ' class="cited"' if own else ""
    return f"<tr{style}>{''.join(cells)}</tr>"


def _group_row(label: str, width: int) -> str:
    return f'<tr class="group"><td colspan="{width}">{escape(label)}</td></tr>'


def _around(text: str, marks: Sequence[InProse]) -> Range:
    start = min(mark.sentence[0] for mark in marks) - _CONTEXT
    end = max(mark.sentence[1] for mark in marks) + _CONTEXT
    # Cut between words, so that no number is shown in part.
    before = text.find(" ", start, start + _CONTEXT) + 1 or start + _CONTEXT if start > 0 else 0
    after = max(text.rfind(" ", 0, end), end - _CONTEXT) if end < len(text) else len(text)
    return before, after


def _paragraph(text: str, marks: Sequence[InProse], shown: Range) -> str:
    numbers = [mark.number for mark in marks if mark.number]
    words = _marked(text, shown, numbers, [mark.sentence for mark in marks]).strip()
    before, after = "… " * (shown[0] > 0), " …" * (shown[1] < len(text))
    return f'<p class="words" dir="auto">{before}{words}{after}</p>'


def _marked(text: str, shown: Range, numbers: Sequence[Range], sentences: Sequence[Range]) -> str:
    """A sentence is marked in full only where no number is."""
    edges = sorted({*shown, *(edge for span in (*numbers, *sentences) for edge in span)})
    pieces = []
    for start, end in pairwise(edges):
        piece = escape(text[start:end])
        if any(first <= start < last for first, last in numbers):
            piece = f"{HIT}>{piece}</mark>"
        elif any(first <= start < last for first, last in sentences):
            piece = f'<span class="said">{piece}</span>' if numbers else f"<mark>{piece}</mark>"
        pieces.append(piece)
    return "".join(pieces)
