"""A Jupyter notebook: its prose, its code, and the text and tables that the code gave."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from deep_inquire.net.formats.fields import dig, records
from deep_inquire.processor.extract.document import Document, Unreadable, one_line, printable
from deep_inquire.processor.extract.markdown import read_markdown
from deep_inquire.types.documents import Block, Heading, Paragraph


def read_notebook(text: str) -> Document:
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not a notebook, since its JSON is broken: {error}") from error
    if not isinstance(dig(notebook, "cells"), list):
        raise Unreadable("it is not a notebook of format 4: open it in Jupyter and save it")
    blocks = tuple(block for cell in records(notebook, "cells") for block in _cell(cell))
    first_heading = next((block.text for block in blocks[:3] if isinstance(block, Heading)), "")
    title = one_line(_joined(dig(notebook, "metadata", "title")))
    return Document(title=title or first_heading, blocks=blocks)


def _cell(cell: Mapping[str, Any]) -> Iterator[Block]:
    source = _joined(cell.get("source"))
    if cell.get("cell_type") == "markdown":
        yield from read_markdown(source).blocks
        return
    yield from _as_it_is(source)
    for output in records(cell, "outputs"):
        html = _joined(dig(output, "data", "text/html"))
        if "<table" in html:
            from deep_inquire.processor.extract.html.tree import parse_html, tree_blocks

            yield from tree_blocks(parse_html(html))
        elif markdown := _joined(dig(output, "data", "text/markdown")):
            yield from read_markdown(markdown).blocks
        elif output.get("output_type") == "error":
            yield from _as_it_is(f"{output.get('ename')}: {output.get('evalue')}")
        elif not dig(output, "data", "image/png"):  # whose text is only "<Figure size …>"
            yield from _as_it_is(_joined(output.get("text") or dig(output, "data", "text/plain")))


def _as_it_is(text: str) -> list[Block]:
    return [Paragraph(shown)] if (shown := printable(text).strip("\n").rstrip()) else []


def _joined(lines: Any) -> str:
    parts = lines if isinstance(lines, list) else [lines]
    return "".join(part for part in parts if isinstance(part, str))
