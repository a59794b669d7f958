"""Tables that run over a page break, with their headings or first labels on the page before."""

from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.processor.extract.pdf.lines import Line
from deep_inquire.processor.extract.pdf.tables import Found, find_tables, is_row_label
from deep_inquire.types.documents import Row

Page = tuple[list[Line], list[Found]]

_MOST_LINES_LEFT_BEHIND = 12


def with_tables(pages: Sequence[list[Line]]) -> list[Page]:
    read: list[Page] = []
    for lines in pages:
        page = lines, list(find_tables(lines))
        if read and page[1] and not page[1][0].start:
            read[-1], page = _with_lines_left_behind(read[-1], page)
            page[1][0] = _with_headings(page[1][0], read[-1])
        read.append(page)
    return read


def _with_lines_left_behind(before: Page, page: Page) -> tuple[Page, Page]:
    """Moves to a table the lines that would be part of it, were there no page break."""
    (earlier, tables), (lines, (opening, *_)) = before, page
    tail = earlier[tables[-1].end if tables else 0 :][-_MOST_LINES_LEFT_BEHIND:]
    if not tail or all(opening.table.header[1:]):
        return before, page
    is_doubled = tail[-1].text == lines[0].text  # a line that the break cuts is on both pages
    shift = min(line.y for line in lines[: opening.end]) - max(line.y for line in tail)
    shift -= 1.2 * tail[-1].height * (not is_doubled)
    moved = [line._replace(y=line.y + shift) for line in tail[: len(tail) - is_doubled]]
    found = list(find_tables(moved + lines))
    if not found or found[0].end != opening.end + len(moved) or found[0].start > len(moved):
        return before, page
    start = found[0].start
    if not (any(found[0].table.header) or (tables and len(tail) == len(earlier) - tables[-1].end)):
        return before, page
    found = [one._replace(start=one.start - start, end=one.end - start) for one in found]
    return (earlier[: len(earlier) - len(tail) + start], tables), (moved[start:] + lines, found)


def _with_headings(part: Found, before: Page) -> Found:
    """A part with no headings takes those that stand over its columns on the page before."""
    lines, tables = before
    if any(part.table.header) or not tables:
        return part
    last = tables[-1]
    if not all(is_row_label(line, last.columns) for line in lines[last.end : last.end + 1]):
        return part
    places = [
        [
            n
            for n, old in enumerate(last.columns, 1)
            if old.left < new.right and new.left < old.right
        ]
        for new in part.columns
    ]
    if lines[last.end + 1 :] or any(len(place) != 1 for place in places):
        return part
    header: Row = (last.table.header[0], *(last.table.header[place] for (place,) in places))
    caption = part.table.caption or last.table.caption
    return part._replace(table=replace(part.table, header=header, caption=caption))
