"""The report's language, and the fixed phrases that code writes in it."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from deep_inquire.blocks.building import Piece, line
from deep_inquire.types.blocks import Line, Span

_FALLBACK = "en"
_PIECE = re.compile(r"(\{\w+\}|\*\*[^*]+\*\*|`[^`]+`)")


@cache
def _languages() -> dict[str, dict[str, Any]]:
    """Every file in phrases/, by language code. The fallback is first, so it wins ties."""
    found = {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8"))
        for file in files("deep_inquire.generator").joinpath("phrases").iterdir()
    }
    return {code: found[code] for code in sorted(found, key=lambda c: (c != _FALLBACK, c))}


@dataclass(frozen=True)
class Language:
    """Call it with a phrase's name. A language with no file gets its headings in English."""

    code: str
    wanted: str  # as the model is told it

    def __call__(self, phrase: str, /, **values: object) -> str:
        return str(_languages()[self.code]["phrases"][phrase]).format(**values)

    def line(self, phrase: str, /, **values: Piece | int) -> Line:
        """The phrase with its **bold** and `code` as styles. `values` are only ever text."""
        spans: list[Span] = []
        template = _languages()[self.code]["phrases"][phrase]
        for piece in filter(None, _PIECE.split(template)):
            if piece.startswith("{"):
                value = values[piece[1:-1]]
                spans += line(str(value) if isinstance(value, int) else value)
            else:
                spans.append(Span(piece.strip("*`"), bold=piece[0] == "*", code=piece[0] == "`"))
        return tuple(spans)

    def listed(self, names: Sequence[str]) -> str:
        *others, last = names
        return self("and", others=", ".join(others), last=last) if others else last

    @property
    def capitalises_nouns(self) -> bool:
        return bool(_languages()[self.code].get("capitalises_nouns"))


def choose_language(question: str, asked_for: str = "") -> Language:
    """The language `asked_for` by code or name, or else the question's."""
    if not asked_for:
        return Language(_detect(question), "the language of the question")
    name = re.split(r"[-_ ]", asked_for.strip().casefold())[0]
    for code, language in _languages().items():
        if name == code or name in (known.casefold() for known in language["names"]):
            return Language(code, f"{language['names'][0]} ({asked_for})")
    return Language(_FALLBACK, asked_for)


def in_every_language(phrase: str) -> set[str]:
    return {language["phrases"][phrase] for language in _languages().values()}


def _detect(question: str) -> str:
    # Only words that stand alone: the "y" of "y/y" is no Spanish.
    words = re.findall(r"(?<![\w/&.-])\w+(?![\w/&])", question.casefold())

    def signs(code: str) -> int:
        language = _languages()[code]
        common = language.get("common_words", "").split()
        letters = language.get("letters", {}).items()
        by_letters = sum(weight * len(re.findall(sign, question)) for sign, weight in letters)
        count = 2 * sum(word in common for word in words) + int(by_letters)
        # One short word is as likely a name or an abbreviation, as in "Estée Lauder EL revenue".
        return count if count > 2 or by_letters or code == _FALLBACK else 0

    return max(_languages(), key=signs)
