"""What every format needs to know in order to set blocks."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from deep_inquire.blocks.building import text_of
from deep_inquire.types.blocks import ReportBlock, Span

_NUMERIC = re.compile(r"[-−+(]?(?:[A-Z]{3} |[$€£¥] ?)?\(?[-−]?\d.{0,48}|[—–-]?|n/?[am]", re.I)
_WORDY = re.compile(r"(?:[^\W\d]{3,}\W+){2}[^\W\d]{3}")


def is_numeric(table: ReportBlock, column: int) -> bool:
    """Whether the column is set flush right. The first names the rows, even by their years."""
    cells = [text_of(row[column]).strip() for row in table.rows]
    are_numbers = all(_NUMERIC.fullmatch(cell) and not _WORDY.search(cell) for cell in cells)
    return column > 0 and any(cells) and are_numbers


def plain_text(span: Span) -> str:
    """With a citation's numbers, or a mark, in brackets."""
    names = [citation_text(*cited) for cited in span.cited] or [span.mark]
    return "".join(f"[{name}]" for name in names if name) or span.text


def citation_text(number: int, locator: str) -> str:
    return f"{number}, {locator}" if locator else str(number)


def in_lists(blocks: Iterable[ReportBlock]) -> Iterator[list[ReportBlock]]:
    """Each list's items together, and every other block alone."""

    def list_of(block: ReportBlock) -> object:
        return block.kind in ("item", "source") and (block.kind, block.number is None)

    for is_list, run in groupby(blocks, list_of):
        together = list(run)
        yield from [together] if is_list else ([block] for block in together)
