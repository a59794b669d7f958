"""A PDF's title. The one in its details is often a file name or an accession number."""

import re
from collections.abc import Sequence
from itertools import takewhile

from deep_inquire.processor.extract.document import join_lines
from deep_inquire.processor.extract.pdf.lines import Line

_NOT_A_TITLE = re.compile(r"\.\w{3,4}$|^Microsoft |^untitled|\d{2}-\d{2}|^\S*$", re.IGNORECASE)


def find_title(pages: Sequence[list[Line]], stated: str) -> str:
    if not _NOT_A_TITLE.search(stated):
        return stated
    lines = [line for line in next(filter(None, pages))[:15] if len(line.text) > 3]
    if not lines:
        return ""
    largest = max(lines, key=lambda line: (round(line.height), line.bold))
    same_style = takewhile(
        lambda line: (
            (round(line.height), line.bold) == (round(largest.height), largest.bold)
            and (line is largest or len(line.cells) == 1)  # a table's rows are no part of it
        ),
        lines[lines.index(largest) :],
    )
    title = join_lines(line.text for line in same_style)
    return title if len(title) < 200 and not title.endswith(".") else ""
