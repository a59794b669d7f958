"""A grid's cells as a table, with its notes and the reasons for its gaps."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby

from deep_inquire.blocks.building import Piece, bold, heading, items, line, paragraph, table
from deep_inquire.blocks.naming import capital
from deep_inquire.facts.companies.directory import name_key
from deep_inquire.types.blocks import Line, ReportBlock
from deep_inquire.types.grids import Cell

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_NAMED = 6


def grid_blocks(
    cells: Sequence[Cell],
    shown: Callable[[Cell], Piece] = lambda cell: cell.text or "",
    sources: Callable[[Sequence[Cell]], Piece] = lambda row: "",
) -> list[ReportBlock]:
    """`cells` are in the grid's order. `shown` sets one that has a text."""
    rows = [list(row) for _, row in groupby(cells, lambda cell: cell.row_number)]
    notes = {note: n for n, note in enumerate(dict.fromkeys(c.note for c in cells if c.note), 1)}
    body: list[list[Piece]] = []
    for row in rows:
        period = _period_of(row)
        name = bold(row[0].row) if row[0].kind == "median" else row_name(row[0])
        filled = [_cell(cell, shown, period, notes) for cell in row]
        body.append([name, period, *filled, sources(row)])
    header = ["", "Period", *(cell.column for cell in rows[0]), "Sources"]
    listed = items(
        line(_mark(number), " ", capital(_ended(note))) for note, number in notes.items()
    )
    gaps = _gaps(cells)
    return [
        paragraph(_tally(cells)),
        table(header, body),
        *((heading("Notes"), *listed) if listed else ()),
        *((heading("Empty cells"), *gaps) if gaps else ()),
    ]


def row_name(cell: Cell) -> str:
    is_same = not cell.company or name_key(cell.company) == name_key(cell.row)
    return cell.company or cell.row if is_same else f"{cell.company} ({cell.row})"


def _tally(cells: Sequence[Cell]) -> str:
    own = [cell for cell in cells if cell.kind != "median"]
    filled = sum(bool(cell.text) and cell.kind != "quotation" for cell in own)
    counts = {
        "have only a quotation": sum(cell.kind == "quotation" for cell in own),
        "are not finished": sum(cell.unfinished for cell in own),
    }
    said = [f"{filled} of {len(own)} cells are filled."]
    for words, count in counts.items():
        singular = words.replace("have", "has").replace("are", "is")
        said += [f"{count} {singular if count == 1 else words}."] * bool(count)
    return " ".join(said)


def _period_of(row: Sequence[Cell]) -> str:
    """The one that most of its figures have, and first those that did not fall back."""
    dated = [(cell.period, not cell.note) for cell in row if cell.figure and cell.period]

    def share(period: str) -> tuple[int, int]:
        alike = [is_plain for own, is_plain in dated if _is_of(own, period)]
        return sum(alike), len(alike)

    return max((period for period, _ in dated), key=share, default="")


def _is_of(own: str, period: str) -> bool:
    """A balance of Q2 goes with the twelve months to Q2."""
    return period in (own, f"TTM to {own}")


def _cell(cell: Cell, shown: Callable[[Cell], Piece], period: str, notes: dict[str, int]) -> Line:
    if not cell.text:
        return line("…" if cell.unfinished else "–")
    own = cell.period if cell.figure and cell.period else ""
    is_said = _is_of(own, period) or own in cell.column
    mark = _mark(notes[cell.note]) if cell.note else ""
    return line(shown(cell), "" if is_said else f" ({own})", mark)


def _mark(number: int) -> str:
    return f"⁽{str(number).translate(_RAISED)}⁾"


def _ended(text: str) -> str:
    return text + "." * (not text.endswith((".", "?")))


def _gaps(cells: Sequence[Cell]) -> tuple[ReportBlock, ...]:
    """Cells that are empty for one reason are listed together."""
    figured = {cell.column_number for cell in cells if cell.figure and cell.kind != "median"}
    by_row: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for cell in cells:
        if cell.missing and (cell.kind != "median" or cell.column_number in figured):
            by_row[cell.missing, row_name(cell)].append(cell.column)
    width = len({cell.column_number for cell in cells})
    together: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for (reason, row), columns in by_row.items():
        together[reason, "" if len(columns) == width > 1 else _some(columns)].append(row)
    return items(
        line(bold(_some(rows)), columns and f", {columns}", ": ", _ended(reason))
        for (reason, columns), rows in together.items()
    )


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
