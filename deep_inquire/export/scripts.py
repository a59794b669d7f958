"""What a text's letters tell: its language, where the script gives it away, and its direction."""

import re
from collections.abc import Iterator

RIGHT_TO_LEFT = ("ar", "fa", "ur", "he")

_HEBREW = "\u0590-\u05ff\ufb1d-\ufb4f"
_ARABIC = "\u0600-\u06ff\u0750-\u077f\u08a0-\u08ff\ufb50-\ufdff\ufe70-\ufefc"
_BACKWARD = f"[{_HEBREW}{_ARABIC}]"
_FORWARD = rf"[^\W\d_{_HEBREW}{_ARABIC}]"
# A script's languages, each with the letters that it alone has. The first wins a tie.
_SCRIPTS = {
    _ARABIC: {"ar": "ةيكىإ", "fa": "پچژگکی", "ur": "ٹڈڑںےھہ"},
    _HEBREW: {"he": ""},
    "\u0400-\u04ff": {"ru": "ыэё", "uk": "іїєґ"},
    "\u0370-\u03ff": {"el": ""},
    "\u0900-\u097f": {"hi": ""},
    "\u0980-\u09ff": {"bn": ""},
    "\u0b80-\u0bff": {"ta": ""},
    "\u0e00-\u0e7f": {"th": ""},
    "\uac00-\ud7af": {"ko": ""},
}
_BACKWARD_WORD, _FORWARD_WORD = re.compile(f"{_BACKWARD}+"), re.compile(f"{_FORWARD}+")
_LATIN_LETTER = re.compile("[A-Za-zÀ-ž]")
# A stretch against the paragraph's direction, with the spaces and numbers inside it.
_AGAINST = {
    False: re.compile(rf"({_BACKWARD}(?:(?:(?!{_FORWARD}|\u200e).)*{_BACKWARD})?)"),
    True: re.compile(rf"({_FORWARD}(?:[^{_HEBREW}{_ARABIC}\u200f]*(?:{_FORWARD}|\d))?)"),
}


def language_by_script(text: str) -> str:
    """Empty for Latin letters and Chinese characters, whose languages are told by their words."""
    counts = {script: len(re.findall(f"[{script}]", text)) for script in _SCRIPTS}
    script = max(counts, key=counts.__getitem__)
    # Names, tickers and metrics stay in Latin letters in any language, so those count for less.
    if 2 * counts[script] <= len(_LATIN_LETTER.findall(text)):
        return ""
    signs = {code: sum(map(text.count, own)) for code, own in _SCRIPTS[script].items()}
    if "ur" in signs:
        signs["ur"] *= 4  # Urdu has the Persian letters too
    return max(signs, key=signs.__getitem__)


def backward_language(text: str, usual: str) -> str:
    """Of the right-to-left words in `text`. A few words are not enough to overrule `usual`."""
    own = language_by_script("".join(_BACKWARD_WORD.findall(text)))
    return usual if usual in RIGHT_TO_LEFT and (own == "he") == (usual == "he") else own or usual


def runs_backward(text: str, *, usually: bool) -> bool:
    """Whether a paragraph runs right to left, in a document that `usually` does or does not.

    Its first letter would not tell: an Arabic sentence may open with a company's Latin name.
    """
    if not (backward := len(_BACKWARD_WORD.findall(text))):
        return False
    return backward * (3 if usually else 1) > len(_FORWARD_WORD.findall(text))


def fence(text: str, *, backward: bool) -> str:
    """The unseen letter that keeps what follows out of a stretch in the other direction."""
    return ("\u200f" if backward else "\u200e") if _AGAINST[backward].search(text) else ""


def stretches(text: str, *, backward: bool) -> Iterator[tuple[str, bool]]:
    """`text` in parts, each with whether it runs right to left, in a paragraph of one direction."""
    for place, part in enumerate(_AGAINST[backward].split(text)):
        if part:
            yield part, backward != bool(place % 2)
