"""The lines of a page, cut into cells at wide gaps."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Cell:
    text: str
    left: float
    right: float
    spaces: tuple[tuple[int, float, float], ...] = ()  # the wide ones: place in the text, edges

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Line(NamedTuple):
    cells: list[Cell]
    y: float  # of its foot; grows down the page
    height: float
    bold: bool
    text: str
    left: float
    right: float


class Pages(NamedTuple):
    lines: list[list[Line]]
    details: dict[str, str]  # the file's own
    scanned: list[int]  # the numbers of pages that are pictures of their text
    overlaid: list[int]  # and of those whose text was laid unseen over a picture, by other OCR


def line_of(cells: list[Cell], y: float, height: float, bold: bool) -> Line:
    text = " ".join([cell.text for cell in cells])
    return Line(cells, y, height, bold, text, cells[0].left, cells[-1].right)
