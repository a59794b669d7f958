"""A table in a few lines, from which a model can write a rule."""

import json

from deep_inquire.processor.tables.choosing import Candidate
from deep_inquire.processor.tables.columns import Column
from deep_inquire.text.safety import defuse
from deep_inquire.types.table_rules import TableDescription

_ALL_VALUES_UP_TO = 25
_SOME_VALUES = 4
_MOST_COLUMNS = 80


def described(candidate: Candidate) -> TableDescription:
    sheet = candidate.sheet
    said = {c for one in candidate.mentions for cells in one.values.values() for c in cells}
    named = [column for one in candidate.mentions for column in one.columns]
    columns = [c for n, c in enumerate(sheet.columns) if n < _MOST_COLUMNS or c in named]
    lines = [
        f"Table {_json(sheet.name)}, {len(sheet.rows):,} rows",
        *(f"Its title: {_json(line[:200])}" for line in sheet.caption[:3]),
        *(_column(column, said) for column in columns),
    ]
    return TableDescription(name=sheet.name, url=sheet.ref.url, text=defuse("\n".join(lines)))


def _column(column: Column, said: set[str]) -> str:
    values = column.values
    if column.kind == "text" and len(values) <= _ALL_VALUES_UP_TO:
        lead, shown = "all its values", values
    else:
        lead = f"{len(values):,} different values, such as"
        shown = [*filter(said.__contains__, values), *values[: _SOME_VALUES - 1], *values[-1:]]
    listed = ", ".join(_json(value[:60]) for value in dict.fromkeys(shown))
    return f"- {_json(column.name)} ({column.kind}), {lead}: {listed}"


def _json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
