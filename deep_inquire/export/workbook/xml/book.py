"""A saved workbook's sheets, whose cells can be read and replaced."""

from bisect import bisect_left
from copy import deepcopy
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import count

from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from deep_inquire.export.workbook.cells import Content, Place, Sheet, Value, address
from deep_inquire.export.workbook.xml.package import (
    MAIN,
    RELATION_ID,
    Element,
    Package,
    add,
    child,
)
from deep_inquire.export.workbook.xml.shifting import Shift, shift_all
from deep_inquire.export.workbook.xml.styles import Styles

_AFTER_LINKS = (
    *("printOptions", "pageMargins", "pageSetup", "headerFooter", "rowBreaks", "colBreaks"),
    *("customProperties", "cellWatches", "ignoredErrors", "smartTags", "drawing", "legacyDrawing"),
    *("legacyDrawingHF", "drawingHF", "picture", "oleObjects", "controls", "webPublishItems"),
    *("tableParts", "extLst"),
)
_AFTER_CALCULATION = (
    *("oleSize", "customWorkbookViews", "pivotCaches", "smartTagPr", "smartTagTypes"),
    *("webPublishing", "fileRecoveryPr", "webPublishObjects", "extLst"),
)
_A_SHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_EMPTY = (
    f'<worksheet xmlns="{MAIN[1:-1]}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetData/>'
    '<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>'
)


class Book:
    def __init__(self, data: bytes) -> None:
        self.package = package = Package(data)
        self._name = package.part_of("", "officeDocument")
        self._tree = package.tree(self._name)
        parts = {link: part for link, _, part in package.related(self._name)}
        self.sheets = [
            SavedSheet(self, sheet.get("name"), parts[sheet.get(RELATION_ID)])
            for sheet in self._tree.iter(MAIN + "sheet")
        ]
        strings = package.part_of(self._name, "sharedStrings")
        self.strings = [_text(item) for item in package.tree(strings)] if strings else []
        counts_from_1904 = (one.get("date1904") in ("1", "true") for one in self._tree)
        self._epoch = MAC_EPOCH if any(counts_from_1904) else WINDOWS_EPOCH

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.package.tree(self.package.part_of(self._name, "styles")))

    def stored(self, value: Value) -> str | Decimal | None:
        """As a cell holds it."""
        if isinstance(value, date):
            return Decimal(to_excel(value, self._epoch))
        return Decimal(value) if isinstance(value, int) else value

    def insert(self, shifts: dict[str, Shift]) -> None:
        """`shifts` are by the sheets' names."""
        parts = {sheet.name.lower(): sheet.part for sheet in self.sheets}
        shift_all(self.package, self._name, parts, {n.lower(): s for n, s in shifts.items()})
        for sheet in self.sheets:
            sheet.forget_places()

    def free_name(self, stem: str) -> str:
        taken = {sheet.name.lower() for sheet in self.sheets}
        return next(name for n in count(1) if (name := f"{stem} {n}").lower() not in taken)

    def append(self, sheet: Sheet) -> None:
        names = (f"xl/worksheets/sheet{n}.xml" for n in count(1))
        part = next(name for name in names if name not in self.package.parts)
        self.package.add(part, _EMPTY, _A_SHEET)
        listed = child(self._tree, "sheets")
        number = max(int(one.get("sheetId")) for one in listed) + 1
        link = self.package.relate(self._name, "worksheet", f"/{part}")
        add(listed, "sheet", name=sheet.name, sheetId=number).set(RELATION_ID, link)
        self.sheets.append(saved := SavedSheet(self, sheet.name, part))
        for place, content in sheet.cells.items():
            saved.put(place, content)
        for column, width in sheet.widths.items():
            saved.set_width(column, width)

    def saved(self) -> bytes:
        """The order of calculation names cells that have moved, and is rebuilt on opening."""
        self.package.drop(self._name, "calcChain")
        child(self._tree, "calcPr", _AFTER_CALCULATION).set("fullCalcOnLoad", "1")
        return self.package.saved()


class SavedSheet:
    def __init__(self, book: Book, name: str, part: str) -> None:
        self._book, self.name, self.part = book, name, part

    @cached_property
    def _tree(self) -> Element:
        return self._book.package.tree(self.part)

    @cached_property
    def _cells(self) -> dict[Place, Element]:
        """A file may leave out the number of a row or cell that follows the last."""
        cells, number = {}, 0
        for row in self._tree.iter(MAIN + "row"):
            row.set("r", str(number := int(row.get("r", number + 1))))
            column = 0
            for cell in row.iter(MAIN + "c"):
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                cell.set("r", address((number, column)))
                cells[number, column] = cell
        return cells

    @cached_property
    def _links(self) -> dict[str, Element]:
        return {link.get("ref"): link for link in self._tree.iter(MAIN + "hyperlink")}

    def forget_places(self) -> None:
        for name in ("_cells", "_links"):
            vars(self).pop(name, None)

    def texts(self) -> dict[Place, str]:
        cells = (
            place for place, cell in self._cells.items() if cell.get("t") in ("s", "inlineStr")
        )
        return {place: str(self.value(place) or "") for place in cells}

    def value(self, place: Place) -> str | Decimal | None:
        """As it was last saved."""
        if (cell := self._cells.get(place)) is None:
            return None
        kind, text = cell.get("t", "n"), cell.findtext(MAIN + "v")
        if kind == "inlineStr":
            return _text(cell) or None
        if not text:
            return None
        return (
            Decimal(text) if kind == "n" else self._book.strings[int(text)] if kind == "s" else text
        )

    def formula(self, place: Place) -> str | None:
        cell = self._cells.get(place)
        return None if cell is None else cell.findtext(MAIN + "f")

    def tables(self) -> list[tuple[str, range]]:
        """Each of Excel's tables, with its columns."""
        package = self._book.package
        found = (package.tree(p) for _, kind, p in package.related(self.part) if kind == "table")
        edges = ((table.get("displayName"), range_boundaries(table.get("ref"))) for table in found)
        return [(name, range(left, right + 1)) for name, (left, _, right, _) in edges]

    def put(
        self, place: Place, content: Content, *, restyle: bool = True, relink: bool = True
    ) -> None:
        cell = self._cell(place)
        style = self._book.styles.number(content.look) if restyle else cell.get("s", "0")
        cell.clear()
        cell.attrib.update({"r": address(place), "s": style})
        value = self._book.stored(content.value)
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            add(add(cell, "is"), "t").text = value
        elif value is not None:
            if content.formula:
                add(cell, "f").text = content.formula
            add(cell, "v").text = f"{value.normalize():f}"
        if relink:
            self._link(address(place), content)

    def set_width(self, column: int, width: float) -> None:
        columns = child(self._tree, "cols", before=("sheetData",))
        for old in [one for one in columns if int(one.get("min")) <= column <= int(one.get("max"))]:
            for first, last in (
                (int(old.get("min")), column - 1),
                (column + 1, int(old.get("max"))),
            ):
                if first <= last:
                    columns.append(rest := deepcopy(old))
                    rest.attrib.update({"min": str(first), "max": str(last)})
            columns.remove(old)
        add(columns, "col", min=column, max=column, width=width, customWidth=1)
        columns[:] = sorted(columns, key=lambda one: int(one.get("min")))

    def _cell(self, place: Place) -> Element:
        if place not in self._cells:
            rows = child(self._tree, "sheetData")
            index = bisect_left(rows, place[0], key=lambda row: int(row.get("r")))
            if index == len(rows) or int(rows[index].get("r")) != place[0]:
                rows.insert(index, add(rows, "row", r=place[0]))
            row = rows[index]
            before = sum(coordinate_to_tuple(c.get("r")) < place for c in row.iter(MAIN + "c"))
            self._cells[place] = add(row, "c", r=address(place))
            row.insert(before, self._cells[place])
            for dimension in self._tree.findall(MAIN + "dimension"):  # readers trust it
                _, _, right, bottom = range_boundaries(dimension.get("ref"))
                dimension.set("ref", f"A1:{address((max(bottom, place[0]), max(right, place[1])))}")
        return self._cells[place]

    def _link(self, cell: str, content: Content) -> None:
        if (old := self._links.pop(cell, None)) is not None:
            (links := old.getparent()).remove(old)
            if not len(links):
                self._tree.remove(links)
        if not content.link:
            return
        links = child(self._tree, "hyperlinks", _AFTER_LINKS)
        link = self._links[cell] = add(links, "hyperlink", ref=cell, tooltip=content.tip)
        target, _, location = content.link.partition("#")
        if location:
            link.set("location", location)
        if target:
            relate = self._book.package.relate
            link.set(RELATION_ID, relate(self.part, "hyperlink", target, TargetMode="External"))


def _text(item: Element) -> str:
    return "".join(part.text or "" for part in item.iter(MAIN + "t"))
