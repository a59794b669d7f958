"""Sheets as plain values: what each cell holds, and how it looks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from openpyxl.utils import get_column_letter

from deep_inquire.blocks.building import is_web_link
from deep_inquire.blocks.places import file_name
from deep_inquire.text.safety import strip_controls

Place = tuple[int, int]  # a row and a column, from 1
Value = str | Decimal | int | date | None

BLACK, BLUE, GREY, WHITE = "000000", "0000FF", "666666", "FFFFFF"
_LONGEST_TEXT, _LONGEST_LINK, _LONGEST_TIP = 32_000, 2_000, 255  # Excel's limits
_WIDEST = 70


@dataclass(frozen=True, kw_only=True)
class Look:
    color: str = BLACK
    fill: str = ""
    bold: bool = False
    italic: bool = False
    underline: bool = False
    size: int = 11
    ruled: bool = False  # a line above it
    align: str = ""
    indent: int = 0
    wrap: bool = False
    format: str = "General"


PLAIN = Look()
TITLE = Look(bold=True, size=14)
ASIDE = Look(color=GREY)
HEADING = Look(bold=True, color=WHITE, fill="1F3864")
_OVER_NUMBERS = replace(HEADING, align="right")
LINK = Look(color=BLUE, underline=True)
NOTED, DECLINED = "FFF2CC", "EDEDED"  # the fills of cells that have a note
DAY = "yyyy-mm-dd"


@dataclass(frozen=True)
class Content:
    """Text is always text. Only `formula`, which code alone writes, is ever a formula."""

    value: Value = None
    look: Look = PLAIN
    formula: str = ""  # with no "="; `value` is then its result
    link: str = ""  # a web address, or "#" and a cell
    tip: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.value, str):
            object.__setattr__(self, "value", _storable(self.value)[:_LONGEST_TEXT] or None)
        object.__setattr__(self, "tip", _storable(self.tip)[:_LONGEST_TIP])
        if len(self.link) > _LONGEST_LINK or self.link != _storable(self.link):
            object.__setattr__(self, "link", "")


def _storable(text: str) -> str:
    whole = strip_controls(text).encode("utf-8", "replace").decode()
    return whole.replace("\ufffe", "").replace("\uffff", "")


@dataclass
class Sheet:
    name: str
    cells: dict[Place, Content] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)  # 0 hides a column
    heights: dict[int, float] = field(default_factory=dict)
    folds: set[int] = field(default_factory=set)  # columns that one click folds away
    frozen: Place = (1, 0)  # how many rows and columns stay in view
    gridlines: bool = True
    hidden: bool = False

    @property
    def length(self) -> int:
        return max((row for row, _ in self.cells), default=0)

    def add_table(self, header: Sequence[str], rows: Iterable[Sequence[Value | Content]]) -> None:
        """Below what is there, and wide enough to read."""
        top = self.length + 2 if self.cells else 1
        heads = [Content(name, HEADING) for name in header]
        for number, row in enumerate([heads, *rows], top):
            for column, given in enumerate(row, 1):
                cell = given if isinstance(given, Content) else Content(given)
                if isinstance(cell.value, date):
                    cell = replace(cell, look=replace(cell.look, format=DAY, align="left"))
                self.cells[number, column] = cell
                if isinstance(cell.value, Decimal | int):
                    self.cells[top, column] = replace(heads[column - 1], look=_OVER_NUMBERS)
                length = len(str(cell.value or ""))
                length = min(length * 4 // 3, 22) if isinstance(cell.value, Decimal) else length
                width = min(_WIDEST, length * 1.1 + 3)
                self.widths[column] = max(self.widths.get(column, 0), width)


def address(place: Place, sheet: str = "") -> str:
    cell = f"{get_column_letter(place[1])}{place[0]}"
    return f"'{sheet}'!{cell}" if sheet else cell


def source_name(url: str, page: int | None = None) -> str:
    """A file's path means nothing to whoever is sent the workbook, and may be private."""
    name = file_name(url) or url
    return f"{name}, page {page}" if name and page else name


def web_link(url: str, page: int | None = None) -> str:
    if not is_web_link(url):
        return ""
    return f"{url}#page={page}" if page and "#" not in url else url


def source_cell(url: str, page: int | None = None) -> Content:
    link = web_link(url, page)
    return Content(source_name(url, page), LINK if link else PLAIN, link=link)
