"""Runs Typst with the installed fonts, and says so when none of them has the text's letters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import typst

from deep_inquire.errors import RunError
from deep_inquire.export.formulas import typst_string as quoted

_LATIN = ("Helvetica Neue", "Arial", "Liberation Sans", "Noto Sans", "Libertinus Serif")
_BACKWARD = ("Noto Sans Arabic", "Geeza Pro", "Noto Sans Hebrew")
# One character has different shapes in these languages.
_EAST_ASIAN = {
    "zh": ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei"),
    "ja": ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic"),
    "ko": ("Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"),
}
_BEYOND_TYPSTS_OWN = re.compile(r"[^\W\d_\x00-\u04ff]")  # letters
_UNDRAWN = re.compile(r'"(.+?)"`? could not be displayed')


def font_list(language: str) -> str:
    names = (*_LATIN, *_BACKWARD, *_EAST_ASIAN.get(language, _EAST_ASIAN["zh"]))
    return f"({', '.join(map(quoted, names))})"


def pdf_of(source: str) -> bytes:
    _require_fonts(source, "Install one, such as its Noto font, or export as html or docx.")
    return typst.compile(source.encode("utf-8", "replace"), font_paths=_installed())


def pictures_of(drawings: Sequence[str], language: str) -> list[bytes]:
    """SVG as PNG."""
    pages = (f'#page(image(bytes({quoted(svg)}), format: "svg", width: 100%))' for svg in drawings)
    source = (
        f"#set text(font: {font_list(language)})\n"
        f"#set page(width: 16cm, height: auto, margin: 2pt)\n{''.join(pages)}"
    )
    _require_fonts(source, "Install one, such as its Noto font, or export as html.")
    made: bytes | list[bytes] = typst.compile(
        source.encode("utf-8", "replace"), format="png", ppi=200.0, font_paths=_installed()
    )
    return made if isinstance(made, list) else [made]


def _require_fonts(source: str, advice: str) -> None:
    """Typst prints an empty box for a letter that it cannot draw, unless PDF/A forbids that."""
    if not (letters := sorted(set(_BEYOND_TYPSTS_OWN.findall(source)))):
        return
    proof = f"#{quoted(' '.join(letters))}".encode()
    try:
        typst.compile(proof, font_paths=_installed(), pdf_standards="a-2b", timestamp=0)
    except typst.TypstError as error:
        # Any other complaint is of PDF/A alone, such as a font's licence.
        if undrawn := _UNDRAWN.search(error.message):
            letter = undrawn[1][0]
            script = re.split("[ -]", unicodedata.name(letter, "unknown"))[0]
            raise RunError(
                f"No installed font has the {script if script == 'CJK' else script.title()} "
                f"letters of this report, such as {letter}. {advice}"
            ) from error


@cache
def _installed() -> typst.Fonts:
    return typst.Fonts()
