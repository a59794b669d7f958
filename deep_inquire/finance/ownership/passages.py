"""Tables of ownership as evidence."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Passage

_MOST_ROWS = 15


def passages_of(tables: Iterable[Table], title: str, url: str, day: date | None) -> list[Passage]:
    """The first rows of each table that has any. Its caption says when there are more."""
    passages = []
    for table in (table for table in tables if table.rows):
        if len(table.rows) > _MOST_ROWS:
            cut = f"Only the first {_MOST_ROWS} of {len(table.rows):,} rows are shown."
            table = replace(table, rows=table.rows[:_MOST_ROWS], caption=(*table.caption, cut))
        passages.append(
            Passage(
                text=table.markdown,
                url=url,
                title=title,
                origin="tool",
                tier=1,
                published=day,
                table=table,
            )
        )
    return passages
