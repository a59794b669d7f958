"""The text of one cell, from the strings and styles that a workbook's sheets share."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from deep_inquire.processor.extract.document import one_line
from deep_inquire.processor.extract.marks import Piece, cell_text, joined
from deep_inquire.processor.extract.package import Element, Package, is_on, unescaped, value_of
from deep_inquire.processor.extract.workbook.number_formats import shown

_FORMATS = {
    **BUILTIN_FORMATS,
    **dict.fromkeys((*range(27, 37), *range(50, 59)), "yyyy-mm-dd"),  # East Asian dates
    **dict.fromkeys((32, 33), "h:mm:ss"),
    44: '"$"#,##0.00;"$"(#,##0.00)',  # openpyxl's copy lacks its semicolons
}


class _Style(NamedTuple):
    number_format: str = "General"
    is_struck: bool = False
    alignment: str = ""


class _Run(NamedTuple):
    text: str
    style: _Style | None  # without one of its own, it has the cell's


class Cells:
    def __init__(self, package: Package, main: str, book: Element) -> None:
        strings = package.part(main, "sharedStrings")
        self._strings = [_runs(item) for item in package.stream(strings, "si")] if strings else []
        root = package.related(main, "styles")
        own = root.iterfind("numFmts/numFmt")
        formats = _FORMATS | {int(one.get("numFmtId")): one.get("formatCode", "") for one in own}
        fonts = dict(enumerate(map(_font, root.iterfind("fonts/font"))))
        self._styles = {
            str(number): fonts.get(int(one.get("fontId", 0)), _Style())._replace(
                number_format=formats.get(int(one.get("numFmtId", 0)), "General")
            )
            for number, one in enumerate(root.iterfind("cellXfs/xf"))
        }
        from_1904 = any(is_on(one.get("date1904")) for one in book.iterfind("workbookPr"))
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH

    def text(self, cell: Element, value: str | None) -> str | None:
        """What the cell shows; None if its number format hides what it holds."""
        style, kind = self._styles.get(cell.get("s", "0"), _Style()), cell.get("t", "n")
        if kind == "inlineStr":
            runs = [run for item in cell.iterfind("{*}is") for run in _runs(item)]
        elif not value:
            return ""
        elif kind == "s":
            runs = self._strings[int(value)]
        elif kind in ("n", "d"):
            serial = value if kind == "n" else self._serial(value)
            number = Decimal(f"{float(serial):.15g}")  # Excel's precision, without binary noise
            runs = [_Run(shown(number, style.number_format, self._epoch), None)]
        else:
            runs = [_Run(str(is_on(value)).upper() if kind == "b" else unescaped(value), None)]
        if style.number_format == ";;;" or (kind == "n" and not runs[0].text):
            return None
        looks = ((run.text, run.style or style) for run in runs)
        text = joined(Piece(text, look.alignment) for text, look in looks if not look.is_struck)
        return cell_text(map(one_line, text.split("\n"))) if "\n" in text else one_line(text)

    def _serial(self, written: str) -> float:
        day = "" if "-" in written[:5] else "1899-12-30T"
        moment = datetime.fromisoformat(day + written).replace(tzinfo=None)
        return float(to_excel(moment, self._epoch))


def _runs(item: Element) -> list[_Run]:
    runs = [_Run(unescaped(text.text or ""), None) for text in item.iterfind("{*}t")]
    for run in item.iterfind("{*}r"):
        font = run.find("{*}rPr")
        style = None if font is None else _font(font)
        runs.append(_Run(unescaped(run.findtext("{*}t") or ""), style))
    return runs


def _font(font: Element) -> _Style:
    is_struck = is_on(value_of(font, "{*}strike"))
    return _Style(is_struck=is_struck, alignment=value_of(font, "{*}vertAlign"))
