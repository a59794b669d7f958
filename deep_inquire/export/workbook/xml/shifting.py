"""Inserts rows and columns, and moves what refers to the cells behind them, as Excel would."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, get_column_letter

from deep_inquire.export.workbook.xml.package import MAIN, Element, Package, local_name

_LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_CELL, _COLUMN, _ROW = r"\$?[A-Z]{1,3}\$?\d+", r"\$?[A-Z]{1,3}", r"\$?\d+"
_REFERENCE = re.compile(
    r"""(?<![\w.!$])(?P<sheet>(?:'(?:[^']|'')+'|(?:\[\d+\])?[\w.]+(?::[\w.]+)?)!)?"""
    rf"(?P<area>{_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w.(\[!])"
    r"""|"(?:[^"]|"")*"|'(?:[^']|'')*'|\[[^\]]*\]"""
)
_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula")
_ON_A_SHEET = ("comments", "threadedComment", "table", "drawing", "pivotTable")
_ANCHOR = re.compile(rb"(<\w+:(Row|Column)>)(\d+)(?=<)")


@dataclass(frozen=True)
class Shift:
    """Each number is a row or column that a new one goes before. They are in order."""

    rows: Sequence[int]
    columns: Sequence[int]

    def row(self, number: int) -> int:
        return min(number + bisect_right(self.rows, number), _LAST_ROW)

    def column(self, number: int) -> int:
        return min(number + bisect_right(self.columns, number), LAST_COLUMN)

    def area(self, text: str) -> str:
        def moved(part: re.Match[str]) -> str:
            if part[0].isdigit():
                return str(self.row(int(part[0])))
            return str(get_column_letter(self.column(column_index_from_string(part[0]))))

        return re.sub(r"[A-Z]+|\d+", moved, text)


def shift_formula(text: str, shifts: dict[str, Shift], home: str) -> str:
    """`home` is the sheet that the formula is on. Names of sheets are in lower case."""

    def moved(found: re.Match[str]) -> str:
        named = (found["sheet"] or "")[:-1]
        name = named[1:-1].replace("''", "'") if named.startswith("'") else named
        shift = shifts.get(name.lower() or home)
        return (
            (found["sheet"] or "") + shift.area(found["area"])
            if shift and found["area"]
            else found[0]
        )

    return _REFERENCE.sub(moved, text)


def shift_all(package: Package, book: str, parts: dict[str, str], shifts: dict[str, Shift]) -> None:
    """`parts` has each sheet's, by its name in lower case."""
    homes = {part: name for name, part in parts.items()}
    for name, sheet in parts.items():
        for _, kind, part in package.related(sheet):
            if kind in _ON_A_SHEET:
                homes[part] = name
            elif kind == "vmlDrawing" and name in shifts:
                package.parts[part] = _moved_notes(package.parts[part], shifts[name])
    others = (part for part in package.parts if re.search(r"(charts|pivotCache)/[^/]+xml$", part))
    for part in [book, *homes, *(part for part in others if "Records" not in part)]:
        _shift_part(package.tree(part), shifts, homes.get(part, ""))


def _moved_notes(drawing: bytes, shift: Shift) -> bytes:
    """The boxes of notes are in a format that is often not well-formed XML."""

    def moved(found: re.Match[bytes]) -> bytes:
        move = shift.row if found[2] == b"Row" else shift.column
        return found[1] + str(move(int(found[3]) + 1) - 1).encode()

    return _ANCHOR.sub(moved, drawing)


def _shift_part(tree: Element, shifts: dict[str, Shift], home: str) -> None:
    own = shifts.get(home)
    _unshare(tree, everywhere=bool(own))
    for element in tree.iter("{*}*"):
        tag = local_name(element)
        if tag in (*_FORMULAS, "sqref") and element.text:
            element.text = shift_formula(element.text, shifts, home)
        elif tag == "hyperlink" and element.get("location"):
            element.set("location", shift_formula(element.get("location"), shifts, home))
        elif tag == "worksheetSource" and element.get("ref"):
            source = element.get("sheet", "").lower()
            element.set("ref", shift_formula(element.get("ref"), shifts, source))
        if own:
            _move(element, tag, own)


def _move(element: Element, tag: str, shift: Shift) -> None:
    names = ("r",) if tag in ("c", "row") else ("ref", "sqref", "activeCell", "r1", "r2")
    for name in names:
        if element.get(name):
            element.set(name, shift.area(element.get(name)))
    if tag == "row":
        element.attrib.pop("spans", None)
    if tag in ("row", "col") and element.text and element.text.isdigit():  # a drawing's, from 0
        element.text = str((shift.row if tag == "row" else shift.column)(int(element.text) + 1) - 1)
    elif tag == "col":
        for name in ("min", "max"):
            element.set(name, str(shift.column(int(element.get(name)))))


def _unshare(tree: Element, *, everywhere: bool) -> None:
    """Cells that share one formula may each need another once their cells have moved."""
    shared = [f for f in tree.iter(MAIN + "f") if f.get("t") == "shared"]
    firsts = {
        f.get("si"): Translator(f"={f.text}", f.getparent().get("r"))
        for f in shared
        if f.text and (everywhere or "!" in f.text)
    }
    for formula in shared:
        if first := firsts.get(formula.get("si")):
            formula.text = first.translate_formula(formula.getparent().get("r"))[1:]
            for name in ("t", "si", "ref"):
                formula.attrib.pop(name, None)
