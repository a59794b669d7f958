"""Looks added to a workbook's own styles."""

from deep_inquire.export.workbook.cells import Look
from deep_inquire.export.workbook.xml.package import Element, add, child

_FIRST_OWN_FORMAT = 164


class Styles:
    def __init__(self, tree: Element) -> None:
        self._tree = tree
        self._known: dict[Look, str] = {}

    def number(self, look: Look) -> str:
        if look not in self._known:
            style, number = self._new("cellXfs", "xf")
            parts = {
                "Font": ("fontId", self._font(look)),
                "Fill": ("fillId", self._fill(look) if look.fill else "0"),
                "Border": ("borderId", self._rule() if look.ruled else "0"),
                "NumberFormat": ("numFmtId", self._format(look.format)),
            }
            for name, (attribute, value) in parts.items():
                style.attrib.update({attribute: value, f"apply{name}": "1"})
            style.attrib.update({"xfId": "0", "applyAlignment": "1"})
            side = look.align or ("left" if look.indent else "general")
            add(style, "alignment", horizontal=side, indent=look.indent, wrapText=int(look.wrap))
            self._known[look] = number
        return self._known[look]

    def _new(self, group: str, tag: str) -> tuple[Element, str]:
        parent = child(self._tree, group, before=("fonts",))
        element = add(parent, tag)
        parent.set("count", str(len(parent)))
        return element, str(len(parent) - 1)

    def _font(self, look: Look) -> str:
        font, number = self._new("fonts", "font")
        for tag, is_on in (("b", look.bold), ("i", look.italic), ("u", look.underline)):
            if is_on:
                add(font, tag)
        add(font, "sz", val=look.size)
        add(font, "color", rgb=f"FF{look.color}")
        add(font, "name", val="Calibri")
        add(font, "family", val=2)
        return number

    def _fill(self, look: Look) -> str:
        fill, number = self._new("fills", "fill")
        add(add(fill, "patternFill", patternType="solid"), "fgColor", rgb=f"FF{look.fill}")
        return number

    def _rule(self) -> str:
        border, number = self._new("borders", "border")
        for side in ("left", "right", "top", "bottom", "diagonal"):
            add(border, side, **({"style": "thin"} if side == "top" else {}))
        return number

    def _format(self, code: str) -> str:
        if code == "General":
            return "0"
        formats = child(self._tree, "numFmts", before=("fonts",))
        known: dict[str, str] = {one.get("formatCode"): one.get("numFmtId") for one in formats}
        if code not in known:
            numbers = (int(one.get("numFmtId")) + 1 for one in formats)
            known[code] = str(max([_FIRST_OWN_FORMAT, *numbers]))
            self._new("numFmts", "numFmt")[0].attrib.update(
                {"numFmtId": known[code], "formatCode": code}
            )
        return known[code]
