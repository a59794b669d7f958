"""The document's styles, under Word's own names where it has one, and its kinds of list."""

from deep_inquire.export.pages.tables import PADDING
from deep_inquire.export.word.xml import flag, twips, w, whole_part

_INK, _QUIET, _ACCENT, _HAIRLINE = "1C2330", "5B6573", "1D5A9E", "D5D9DE"
_REGIONS = {"ar": "SA", "fa": "IR", "ur": "PK", "he": "IL", "zh": "CN", "ja": "JP", "ko": "KR"}
_REGIONS |= {"en": "US", "hi": "IN", "bn": "IN", "ta": "IN", "el": "GR", "uk": "UA", "pt": "BR"}
_EAST_ASIAN = {"zh": "Microsoft YaHei", "ja": "Yu Gothic", "ko": "Malgun Gothic"}
_COMPLEX = ("ar", "fa", "ur", "he", "hi", "bn", "ta", "th")
_INDENT = 420  # twips
BULLETS, NUMBERS, BRACKETS = range(3)


def language_tag(code: str) -> str:
    """Word keeps three languages for a run, one for each kind of script."""
    kind = "eastAsia" if code in _EAST_ASIAN else "bidi" if code in _COMPLEX else "val"
    return w("lang", **{"val": "en-US", kind: f"{code}-{_REGIONS.get(code, code.upper())}"})


def sized(points: float) -> str:
    return w("sz", val=round(points * 2)) + w("szCs", val=round(points * 2))


def styles(language: str) -> bytes:
    east_asian = _EAST_ASIAN.get(language, _EAST_ASIAN["zh"])
    fonts = w("rFonts", ascii="Calibri", hAnsi="Calibri", eastAsia=east_asian, cs="Arial")
    defaults = w(
        "docDefaults",
        w("rPrDefault", w("rPr", fonts, sized(11), language_tag(language))),
        w("pPrDefault", w("pPr", _spacing(0, 7, 1.1))),
    )
    return whole_part("styles", defaults, *_paragraph_styles(), *_run_styles(), _table_style())


def _paragraph_styles() -> list[str]:
    def style(name: str, layout: str = "", font: str = "", base: str = "Normal") -> str:
        inside = (w("basedOn", val=base), w("qFormat"), w("pPr", layout), w("rPr", font))
        return _style("paragraph", name, *inside)

    def heading(level: int, size: float, colour: str) -> str:
        layout = (
            keep + w("keepLines") + _spacing(20 - 3 * level, 5) + w("outlineLvl", val=level - 1)
        )
        return _style(
            "paragraph",
            f"heading {level}",
            w("basedOn", val="Normal") + w("next", val="Normal") + w("qFormat"),
            w("pPr", layout) + w("rPr", _font(size, colour, bold=True)),
        )

    keep, shade = w("keepNext"), w("shd", val="clear", color="auto", fill="F3F4F6")
    sides = (_border(side, 4, "F3F4F6", 4) for side in ("top", "left", "bottom", "right"))
    boxed = w("pBdr", *sides) + shade + _spacing(8, 10) + w("ind", left=100, right=100)
    underlined = w("pBdr", _border("bottom", 8, _ACCENT, 6)) + _spacing(0, 12)
    normal = w("name", val="Normal"), w("qFormat"), w("pPr", w("widowControl"))
    return [
        w("style", *normal, type="paragraph", default=1, styleId="Normal"),
        style("Title", keep + _spacing(0, 4), _font(20, _INK, bold=True)),
        style("Subtitle", underlined, _font(9, _QUIET)),
        heading(1, 14.5, _ACCENT),
        heading(2, 12, _INK),
        heading(3, 11, _INK),
        heading(4, 11, _QUIET),
        style("List Paragraph", _spacing(0, 4, 1.1)),
        style("Bibliography", _spacing(0, 3) + w("ind", left=_INDENT, hanging=_INDENT), _font(9.5)),
        style("Note", boxed, _font(9.5)),
        style("Code", "", w("rFonts", ascii="Consolas", hAnsi="Consolas") + _font(8.5), "Note"),
        style("caption", keep + _spacing(8, 4), _font(10, _INK, bold=True)),
        style("Figure", keep + _spacing(8, 0)),
        style("Table Text", _spacing(0, 0), _font(8)),
        style("Table Heading", keep, _font(8, bold=True), "TableText"),
        style("Table Note", _spacing(4, 10), _font(8, _QUIET)),
        style("Spacer", w("spacing", before=0, after=0, line=160, lineRule="exact")),
        style("Appendix Text", _spacing(0, 5), _font(9.5, "3C4450")),
        style("footnote text", _spacing(0, 1) + w("ind", left=300, hanging=300), _font(8, _QUIET)),
        style("footer", _spacing(0, 0), _font(8, _QUIET)),
    ]


def _run_styles() -> list[str]:
    raised = w("color", val=_ACCENT) + w("vertAlign", val="superscript")
    fonts = {
        "Hyperlink": w("color", val=_ACCENT),
        "footnote reference": raised,
        "Code Text": w("rFonts", ascii="Consolas", hAnsi="Consolas") + sized(9),
        "Label": w("color", val=_QUIET),
        "Warning": w("color", val="7A3E00"),
    }
    return [_style("character", name, w("rPr", font)) for name, font in fonts.items()]


def _table_style() -> str:
    rules = (
        _border("top", 6, _QUIET),
        _border("bottom", 6, _QUIET),
        _border("insideH", 4, _HAIRLINE),
    )
    padding = {"top": 2.5, "left": PADDING, "bottom": 2.5, "right": PADDING}
    margins = (w(side, w=twips(points), type="dxa") for side, points in padding.items())
    shaded = w("tcPr", w("shd", val="clear", color="auto", fill="EEF2F7"))
    return _style(
        "table",
        "Report Table",
        w("tblPr", w("tblBorders", *rules), w("tblCellMar", *margins)),
        w("tblStylePr", shaded, type="firstRow"),
    )


def font_table() -> bytes:
    """What to take in place of a font that the reader does not have."""
    families = {"Calibri": "swiss", "Arial": "swiss", "Consolas": "modern"}
    fonts = (w("font", w("family", val=family), name=name) for name, family in families.items())
    return whole_part("fonts", *fonts)


def list_kinds() -> str:
    """In the order of BULLETS, NUMBERS and BRACKETS."""

    def level(depth: int, form: str, pattern: str) -> str:
        return w(
            "lvl",
            w("start", val=1) + w("numFmt", val=form) + w("lvlText", val=pattern.format(depth + 1)),
            w("pPr", w("ind", left=_INDENT * (depth + 1), hanging=_INDENT)),
            ilvl=depth,
        )

    kinds = (("bullet", "•"), ("decimal", "%{}."), ("decimal", "[%{}]"))
    return "".join(
        w("abstractNum", *(level(depth, *kind) for depth in range(9)), abstractNumId=number)
        for number, kind in enumerate(kinds)
    )


def _style(kind: str, name: str, *inside: str) -> str:
    return w(
        "style", w("name", val=name), *inside, type=kind, styleId=name.title().replace(" ", "")
    )


def _font(size: float, colour: str = "", *, bold: bool = False) -> str:
    return flag("b", bold) + flag("bCs", bold) + (colour and w("color", val=colour)) + sized(size)


def _spacing(before: float, after: float, lines: float = 1) -> str:
    line = round(240 * lines)
    return w("spacing", before=twips(before), after=twips(after), line=line, lineRule="auto")


def _border(side: str, eighths: int, colour: str, space: int = 0) -> str:
    return w(side, val="single", sz=eighths, space=space, color=colour)
