"""Excel workbooks: what each visible cell shows, from the values last saved."""

from dataclasses import replace

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, one_line
from deep_inquire.processor.extract.grids import sheet_blocks
from deep_inquire.processor.extract.marks import listed
from deep_inquire.processor.extract.package import Package, is_on
from deep_inquire.processor.extract.separators import doubt_about
from deep_inquire.processor.extract.workbook.cells import Cells
from deep_inquire.processor.extract.workbook.sheet import Sheet
from deep_inquire.types.documents import Block, Heading


def read_workbook(package: Package, main: str) -> Document:
    book = package.tree(main)
    cells = Cells(package, main, book)
    parts = {one.id: one.target for one in package.relations(main) if one.kind == "worksheet"}
    recalculates = any(is_on(one.get("fullCalcOnLoad")) for one in book.iterfind("calcPr"))
    blocks: list[Block] = []
    hidden, unsaved, doubts, short = [], [], [], []
    size = 0
    for entry in book.iterfind("sheets/sheet"):
        name = one_line(entry.get("name"))
        if entry.get("state", "visible") != "visible":
            hidden.append(f"sheet {name}")
        elif entry.get("id") in parts:
            sheet = Sheet(package, parts[entry.get("id")], cells, recalculates=recalculates)
            limits.check_cells(size := size + sheet.size)
            doubts += [(text, f"in row {row} of {name}") for row, text in sheet.rewrite_typed()]
            if tables := sheet_blocks(sheet.grid()):
                blocks += [Heading(name), *tables]
            hidden += [f"{place} of {name}" for place in sheet.hidden]
            short += [name] if any(place.startswith("row") for place in sheet.hidden) else []
            unsaved += [f"{name}!{place}" for place in sheet.unsaved]
    notices = [f"what is hidden is left out ({listed(hidden)})"] if hidden else []
    if unsaved:
        notices.append(
            f"formulas have no saved value ({listed(unsaved)}): open it in a spreadsheet "
            "and save it again"
        )
    if doubts:
        notices.append(f"{doubt_about(*doubts[0], len(doubts))}: store them as numbers, not text")
    details = replace(package.details(), unread="; ".join(notices), short_of_rows=tuple(short))
    return replace(details, blocks=tuple(blocks))
