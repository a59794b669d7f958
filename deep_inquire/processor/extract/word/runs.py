"""The text that one paragraph shows."""

import re
from collections.abc import Callable, Iterator

from deep_inquire.processor.extract.marks import Piece, joined
from deep_inquire.processor.extract.package import Element, is_on, value_of
from deep_inquire.processor.extract.word.equations import equation_text
from deep_inquire.processor.extract.word.styles import Styles

# Deleted and moved text, the copy kept for old programs, and readings above characters.
NOT_SHOWN = frozenset(("del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr"))

_PROPERTIES = ("strike", "dstrike", "vanish", "vertAlign", "position")
_CHARACTERS = {"noBreakHyphen": "-", **dict.fromkeys(("tab", "ptab", "br", "cr"), "\n")}
_ASIDES = ("footnoteReference", "endnoteReference", "commentReference", "txbxContent")
# Fonts whose characters are not those of their codes.
_FONTS = {
    "Symbol": {
        **{ord(same): same for same in " !#%&()+,./0123456789:;<=>?[]_{|}"},
        **dict(zip(b"-\xa0\xa3\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb", "−€≤°±≥×•÷≠≈", strict=True)),
        **dict(zip(b"\xa5\xad\xae\xaf\xd2\xd3\xd4\xe2\xe3\xe4", "∞↑→↓®©™®©™", strict=True)),
        **dict(zip(b"abcdefghiklmnpqrstuwxyzDSW*", "αβχδεφγηικλμνπθρστυωξψζΔΣΩ*", strict=True)),
    },
    "Wingdings": dict(zip(b" o\xa8x\xfd\xfe\xfb\xfc\xa7\xe0", " ☐☐☒☒☑✗✓▪→", strict=True)),
}


class Runs:
    def __init__(self, styles: Styles, set_aside: Callable[[Element], str]) -> None:
        self._styles = styles
        self._set_aside = set_aside
        self.met_hidden_text = False

    def text(self, paragraph: Element) -> str:
        """With a newline for each tab and line break."""
        return joined(self._pieces(paragraph, value_of(paragraph, "pPr/pStyle"), []))

    def _pieces(self, parent: Element, style: str, fields: list[bool]) -> Iterator[Piece]:
        for child in parent:
            if child.tag == "oMath":
                edge = "\n" if parent.tag == "oMathPara" else ""
                yield Piece(edge + equation_text(child) + edge)
            elif child.tag == "r":
                yield from self._run(child, style, fields)
            elif child.tag not in NOT_SHOWN and not _is_prompt(child):
                yield from self._pieces(child, style, fields)

    def _run(self, run: Element, style: str, fields: list[bool]) -> Iterator[Piece]:
        """`fields` has, for each field that is open, whether its code has ended."""
        look = self._styles.of_run(run, style, _PROPERTIES)
        is_hidden = is_on(look["vanish"])
        is_shown = not (is_hidden or is_on(look["strike"]) or is_on(look["dstrike"]))
        for child in run:
            if child.tag == "fldChar":
                _follow_field(fields, child.get("fldCharType"))
            elif not all(fields) or child.tag in NOT_SHOWN:
                continue
            elif child.tag == "commentReference":  # old versions hide the mark
                self._set_aside(child)
            elif not is_shown:
                self.met_hidden_text |= is_hidden and child.tag == "t"
            elif child.tag in ("t", "sym"):
                text = _characters(child)
                yield Piece(text, _alignment(look, text))
            elif child.tag in _CHARACTERS:
                is_hyphen = child.tag == "noBreakHyphen"
                yield Piece(_CHARACTERS[child.tag], look["vertAlign"] if is_hyphen else "")
            elif child.tag == "ruby":
                yield from self._pieces(child, style, fields)
            else:
                yield from (Piece(self._set_aside(aside), "mark") for aside in _asides(child))


def _follow_field(fields: list[bool], step: str) -> None:
    if step == "begin":
        fields.append(False)
    elif fields and step == "separate":
        fields[-1] = True
    elif fields:
        fields.pop()


def _asides(element: Element) -> Iterator[Element]:
    if element.tag in _ASIDES:
        yield element
    elif element.tag not in NOT_SHOWN:
        for child in element:
            yield from _asides(child)


def _is_prompt(element: Element) -> bool:
    """Whether it is a content control that nobody has filled in."""
    return element.tag == "sdt" and is_on(value_of(element, "sdtPr/showingPlcHdr"))


def _alignment(look: dict[str, str], text: str) -> str:
    # Whole lines are moved up to align them, so only a mark counts as raised that way.
    is_moved_up = re.match("[1-9]", look["position"]) and re.fullmatch(r"\(?\d\d?\)?", text)
    return (
        "superscript" if is_moved_up and look["position"] not in ("1", "2") else look["vertAlign"]
    )


def _characters(element: Element) -> str:
    if element.tag == "sym":
        font, text = element.get("font"), chr(int(element.get("char", "20"), 16))
        if font in _FONTS or "\uf000" <= text <= "\uf0ff":
            return _FONTS.get(font, {}).get(ord(text) % 256, "\ufffd")
        return text
    text = (element.text or "").replace("\n", " ")
    fonts = None if text.isascii() else element.getparent().find("rPr/rFonts")
    if fonts is not None and (table := _FONTS.get(fonts.get("ascii"))):
        return re.sub("[\uf000-\uf0ff]", lambda one: table.get(ord(one[0]) % 256, "\ufffd"), text)
    return text
