"""Text to the terms that search compares."""

import re
import threading
import unicodedata
from functools import cache
from itertools import chain
from pathlib import Path

import Stemmer

from deep_inquire.text.caches import while_busy

_STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text("utf-8").split())
_CJK = "\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
# Thai, Lao, Burmese and Khmer, without their digits and punctuation.
_SOUTHEAST = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf\u1000-\u103f\u1050-\u108f\u1780-\u17d3"
)
_UNSPACED = _CJK + _SOUTHEAST
# Combining marks are not \w, but they are inside the words of Indic scripts.
_MARKS = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(
    rf"[{_CJK}]+|[{_SOUTHEAST}]+|\d+(?:[.,]\d+)+|\b\w&\w\b|\b\w\w&\w\b"
    rf"|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+"
)
# The same for ASCII text, in which it is several times quicker.
_ASCII_WORD = re.compile(r"[a-z][a-z0-9]*|\d+(?:[.,]\d+)+|[a-z0-9]+", re.ASCII)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_UNSPACED_FUNCTION_WORDS = re.compile(
    "为什么|什么|多少|哪些|哪个|哪里|如何|怎么样|怎么|怎样|请问|是否|这些|[的是了吗呢]"
    "|について|ですか|ますか|ください|いくら|でした|です|ます|[のはをがにでとか何]"
    "|เท่าไหร่|เท่าไร|เท่าใด|อย่างไร|เมื่อไร|เมื่อไหร่|ที่ไหน|หรือไม่|อะไร|ใคร|กี่|และ|ของ"
    "|ເທົ່າໃດ|ແນວໃດ|ຫຍັງ|ແລະ|ຂອງ"
    "|ဘယ်လောက်|ဘယ်နှ|သလဲ|လဲ|သည်"
    "|ប៉ុន្មាន|អ្វី|តើ|និង|របស់"
)
# A letter with the vowels and tones around it, and the letters that are stacked under it.
_CLUSTER = re.compile(r"[เ-ไເ-ໄ]?.(?:[\u1039\u17d2].|\W|[ะาະາ])*")
# Normalising would make plain digits and letters of these, joined to the word before them.
_RAISED = re.compile("[¹²³⁰⁴-⁾™℠]+")
_FRACTION = re.compile("(?=[¼-¾⅐-⅞])")
_FISCAL_YEAR = re.compile(r"\bfy ?'?(?:20)?(\d\d)(?!\d)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_KINDRED_ENDINGS = (("enc", "ens"), ("our", "or"), ("tr", "ter"), ("is", ""), ("er", ""))

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """Words in order, lower-cased and stemmed, without stop words or accents.

    Korean, and scripts that put no spaces between words, give overlapping pairs of characters.
    """
    if not text.isascii():
        for mark in "’“”—–•":  # often all that keeps English text from the quicker way
            text = text.replace(mark, ";")
    if not text.isascii():
        text = _FRACTION.sub(" ", _RAISED.sub(" ", text))
    text = unicodedata.normalize("NFKC", text).casefold()
    if "fy" in text:
        text = _FISCAL_YEAR.sub(r"20\1 ", text)
    words = (_ASCII_WORD if text.isascii() and "&" not in text else _WORD).findall(text)
    return list(chain.from_iterable(map(_terms_of_word, words)))


@while_busy(8192)
def terms_once(text: str) -> tuple[str, ...]:
    """`terms`, for a passage or a phrase that is asked about again and again."""
    return tuple(terms(text))


@cache
def task_terms() -> frozenset[str]:
    """Those that set a task and name no subject: "explain", "according"."""
    return frozenset(terms(Path(__file__).with_name("task_words.txt").read_text("utf-8")))


def relatives(term: str) -> list[str]:
    """Its other spelling and its comparative, which the stemmer keeps apart."""
    if len(term) < 4 or not (term.isascii() and term.isalpha()):
        return []
    endings = (pair for one in _KINDRED_ENDINGS for pair in (one, one[::-1]))
    found = (term.removesuffix(old) + new for old, new in endings if term.endswith(old))
    return [other for other in found if len(other) > 3]


def is_unspaced(term: str) -> bool:
    """Whether `term` is in a script whose terms are pairs of characters."""
    return bool(_IS_UNSPACED.match(term))


@while_busy(100_000)
def _terms_of_word(word: str) -> tuple[str, ...]:
    if word in _STOP_WORDS:
        return ()
    if is_unspaced(word):
        runs = map(_CLUSTER.findall, filter(None, _UNSPACED_FUNCTION_WORDS.split(word)))
        return tuple("".join(run[i : i + 2]) for run in runs for i in range(max(len(run) - 1, 1)))
    if word.isdecimal() and not word.isascii():
        word = "".join(str(unicodedata.decimal(digit)) for digit in word)
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", word)).replace(",", "")
    with _stemmer_lock:
        return (_stemmer.stemWord(plain),)
