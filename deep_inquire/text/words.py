"""Text to the terms that search compares."""

import re
import threading
import unicodedata
from itertools import chain
from pathlib import Path

import Stemmer

from deep_inquire.text.caches import while_busy

_STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text("utf-8").split())
_CJK = "\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
# Combining marks are not \w, but they are inside the words of Indic scripts and Thai.
_MARKS = "\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
_WORD = re.compile(rf"[{_CJK}]+|\d+(?:[.,]\d+)+|\b\w&\w\b|\b\w\w&\w\b|(?:[^\W_{_CJK}]|[{_MARKS}])+")
# The same for ASCII text, in which it is several times quicker.
_ASCII_WORD = re.compile(r"\d+(?:[.,]\d+)+|[a-z0-9]+", re.ASCII)
_IS_CJK = re.compile(f"[{_CJK}]")
_CJK_FUNCTION_WORDS = re.compile(
    "为什么|什么|多少|哪些|哪个|哪里|如何|怎么样|怎么|怎样|请问|是否|这些|[的是了吗呢]"
    "|について|ですか|ますか|ください|いくら|でした|です|ます|[のはをがにでとか何]"
)
_FISCAL_YEAR = re.compile(r"\bfy ?'?(?:20)?(\d\d)(?!\d)")
_ACCENTS = re.compile("[\u0300-\u036f]")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """Words in order, lower-cased and stemmed, without stop words or accents.

    Chinese, Japanese and Korean text gives overlapping pairs of characters.
    """
    text = unicodedata.normalize("NFKC", text).casefold()
    if "fy" in text:
        text = _FISCAL_YEAR.sub(r"20\1 ", text)
    words = (_ASCII_WORD if text.isascii() and "&" not in text else _WORD).findall(text)
    return list(chain.from_iterable(map(_terms_of_word, words)))


@while_busy(8192)
def terms_once(text: str) -> tuple[str, ...]:
    """`terms`, for a passage or a phrase that is asked about again and again."""
    return tuple(terms(text))


def is_cjk(term: str) -> bool:
    return bool(_IS_CJK.match(term))


@while_busy(100_000)
def _terms_of_word(word: str) -> tuple[str, ...]:
    if word in _STOP_WORDS:
        return ()
    if is_cjk(word):
        runs = filter(None, _CJK_FUNCTION_WORDS.split(word))
        return tuple(run[i : i + 2] for run in runs for i in range(max(len(run) - 1, 1)))
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", word)).replace(",", "")
    with _stemmer_lock:
        return (_stemmer.stemWord(plain),)
