"""The rows of Markdown tables."""

import re


def split_row(line: str) -> list[str]:
    """The cells of a line with pipes. An escaped pipe is part of its cell."""
    line = line.strip()
    if line.startswith("|") and line.endswith("|"):
        line = line[1:-1]
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)]


def markdown_cells(line: str) -> list[str]:
    """The same for a Markdown row, where either outer pipe may be left out."""
    return split_row(f"|{line.strip().removeprefix('|').removesuffix('|')}|")
