"""`read --figures`: a document's facts, one a line."""

from collections.abc import Iterator
from typing import Any

from deep_inquire.cli.output import print_json, print_note, print_result
from deep_inquire.facts.tables.scans import ocr_note
from deep_inquire.facts.worded import facts_in
from deep_inquire.finance.compute.formulas import json_number
from deep_inquire.processor.extract import Document
from deep_inquire.processor.extract.sections import find_section
from deep_inquire.processor.passages.split import split_passages
from deep_inquire.types.documents import pipe_row

_SHOWN = ("printed", "value", "unit", "entity", "segment", "label", "start", "end", "page")


def print_figures(document: Document, section: str, *, json: bool) -> None:
    rows = list(figure_rows(document, section))
    for row in (row for row in rows if row["doubt"]):
        print_note(f"{row['label']}, {row['printed']}: {row['doubt']}")
    if json:
        for row in rows:
            print_json(row)
        return
    shown = (*_SHOWN, "note") if any(row["note"] for row in rows) else _SHOWN
    cells = (["" if row[name] is None else str(row[name]) for name in shown] for row in rows)
    print_result("\n".join(map(pipe_row, (shown, ["---"] * len(shown), *cells))))


def figure_rows(document: Document, section: str = "") -> Iterator[dict[str, Any]]:
    only = find_section(document.blocks, section).blocks if section else None
    for passage in split_passages(document, "document", only):
        for fact in facts_in(passage):
            yield {
                "printed": fact.printed,
                "value": None if fact.value is None else json_number(fact.value),
                "unit": fact.unit,
                "entity": fact.entity or None,
                "segment": fact.segment or None,
                "label": fact.label or None,
                "start": fact.start and fact.start.isoformat(),
                "end": fact.end and fact.end.isoformat(),
                "page": passage.page,
                "path": fact.path,
                "column": fact.heading or None,
                "section": passage.heading or None,
                "metric": fact.metric or None,
                "tag": fact.tag or None,
                "in_table": fact.row is not None,
                "doubt": fact.doubt or None,
                "note": ocr_note(fact) or None,
            }
