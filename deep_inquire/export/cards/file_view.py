"""A file that no browser can open at a cell, such as a workbook, as a page of what was read."""

from collections.abc import Sequence
from html import escape

from deep_inquire.export.cards.card import stale_notice
from deep_inquire.export.cards.excerpts import HIT, whole
from deep_inquire.export.cards.marks import InTable, Mark
from deep_inquire.export.cards.served import CITED
from deep_inquire.facts.passages import blocks_of
from deep_inquire.processor.extract import Unreadable, extract
from deep_inquire.processor.passages import split_passages
from deep_inquire.text.sites import site_of
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Passage

_MOST_AROUND = 40  # passages on each side, which is about a thousand rows


def file_page(passage: Passage, data: bytes, row: int | None, column: int | None) -> str:
    try:
        every = split_passages(extract(data, url=passage.url), "document")
    except Unreadable as error:
        return stored_page(passage, f"cannot be shown: {error}")
    place = (passage.text, passage.heading)
    found = next((n for n, one in enumerate(every) if (one.text, one.heading) == place), None)
    middle = found or 0
    shown = range(max(0, middle - _MOST_AROUND), min(len(every), middle + _MOST_AROUND + 1))
    part = "Part of its text" if len(shown) < len(every) else "Its text"
    parts = [f'<p class="where">{part}, as it was read. <a href="?download=true">Download</a></p>']
    if found is None:  # a job, such as a redline, cuts passages of its own
        parts += ["<h2>The cited passage</h2>", _cited(passage, _cell(passage, row, column))]
        parts.append("<h2>From the start of the file</h2>")
    for number in shown:
        one = every[number]
        if one.heading and (number == shown[0] or one.heading != every[number - 1].heading):
            parts.append(f'<h2 dir="auto">{escape(one.heading)}</h2>')
        parts.append(_cited(one, _cell(one, row, column)) if number == found else whole(one))
    return _page(passage, "".join(parts))


def stored_page(passage: Passage, fault: str) -> str:
    return _page(passage, stale_notice(fault) + _cited(passage, ()))


def _cell(passage: Passage, row: int | None, column: int | None) -> list[Mark]:
    table = blocks_of(passage)[0]
    if not isinstance(table, Table) or row is None or column is None:
        return []
    is_there = row < len(table.rows) and column < len(table.header)
    return [InTable(0, row, column, (0, len(table.rows[row][column])))] if is_there else []


def _cited(passage: Passage, marks: Sequence[Mark]) -> str:
    if HIT in (shown := whole(passage, marks)):
        return shown.replace(HIT, f'{HIT} id="{CITED}"', 1)
    return f'<section id="{CITED}">{shown}</section>'


def _page(passage: Passage, body: str) -> str:
    name = escape(site_of(passage.url))
    return (
        '<!doctype html><html><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{name}</title><link rel="stylesheet" href="/page/report.css">'
        f'<body class="file"><h1 dir="auto">{name}</h1>{body}</body></html>'
    )
