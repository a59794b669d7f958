"""The companies that a question names, told apart from its ordinary words."""

import re
from dataclasses import dataclass

from deep_inquire.facts.companies.directory import (
    KNOWN,
    NAMES,
    SUFFIXES,
    TICKER,
    Directory,
    name_key,
)
from deep_inquire.facts.metrics import find_metrics

ORDINARY = frozenset(NAMES["ordinary"].split())
PLACES = frozenset(NAMES["places"].split())
_ACRONYMS = frozenset(NAMES["acronyms"].split())
_TOKEN = re.compile(r"(?:\b[DLO]['’](?=[A-Z]))?[$^]?[A-Za-zÀ-ɏ0-9]+(?:[.&=-][A-Za-zÀ-ɏ0-9]+)*|&")
_TIME = re.compile(r"(?i)(?:[fc]y|[qh][1-4]|[1-4]q|\$?\d[\d.-]*(?:st|nd|rd|th)?)+(?:-.*)?")
_POSSESSIVE = re.compile(r"['’]s?(?![A-Za-z])")
_AFTER_A_NAME = re.compile(r"['’]s|[,)]| (?:and|vs|versus|stock|shares)\b")
_HAN_NAMES = re.compile("|".join(name for name in KNOWN if not name.isascii()))
_LONGEST_NAME = 6


@dataclass(frozen=True)
class Mention:
    """Words that name a company, or may: `Directory.resolve` says which."""

    text: str
    start: int
    end: int
    certain: bool  # a ticker or a listed name, rather than only capitalised


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    ordinary: bool


def words_of(question: str) -> list[Word]:
    metrics = find_metrics(question)
    words = []
    for match in _TOKEN.finditer(question):
        text, start = match[0], match.start()
        if question[start - 1 : start] in ("'", "’") and text.lower() in ("s", "t"):
            continue
        ordinary = (
            any(m.start < match.end() and start < m.end for m in metrics)
            or all(part in ORDINARY or part == "&" for part in text.lower().split("-"))
            or text.upper() in _ACRONYMS
            or bool(_TIME.fullmatch(text))
        )
        words.append(Word(text, start, match.end(), ordinary))
    return words


def find_mentions(question: str, directory: Directory) -> list[Mention]:
    """With an empty directory this needs no network, and is certain of fewer names."""
    words = words_of(question)
    rest = [word for word in words if not word.ordinary]
    # A terse question with no capitals to go by: "kraft heinz net income 2017".
    caseless = question[1:] == question[1:].lower() or question.isupper()
    terse = len(rest) <= 4 and (caseless or not any(w.text[0].isupper() for w in rest))
    mentions = [Mention(m[0], *m.span(), True) for m in _HAN_NAMES.finditer(question)]
    at = 0
    while at < len(words):
        mention = _mention_at(question, words[at : at + _LONGEST_NAME], directory, terse)
        if mention:
            mentions.append(mention)
        at += sum(word.start < mention.end for word in words[at:]) if mention else 1
    return sorted(mentions, key=lambda mention: mention.start)


def _mention_at(
    question: str, words: list[Word], directory: Directory, terse: bool
) -> Mention | None:
    first = words[0]
    if re.fullmatch(r"\$[A-Za-z][A-Za-z.-]*", first.text):
        return Mention(first.text[1:].upper(), first.start, first.end, True)
    capital = first.text != first.text.lower()
    for count in range(len(words), 0, -1):
        text = question[first.start : words[count - 1].end]
        last = words[count - 1]
        owned = _POSSESSIVE.match(question, last.end)
        if re.search(r"[,;:?(] ?(?!Inc|Ltd|Corp)", text) or "and" in (first.text, last.text):
            continue
        for name in (text, text + owned[0]) if owned else (text,):  # Macy's
            plain = all(word.ordinary or word.text.lower() in PLACES for word in words[:count])
            titled = capital and count > 1 and last.text[0].isupper()
            listed = (capital or terse) and (titled or not plain) and directory.named(name)
            if listed or (
                name_key(name) in KNOWN and (capital or not _has_article(question, first))
            ):
                return Mention(name, first.start, last.end, True)
            if titled and not plain and len(directory.starting(name)) == 1:
                return Mention(name, first.start, last.end, True)
    if _is_ticker(question, first, directory, terse):
        return Mention(first.text.upper(), first.start, first.end, True)
    if first.ordinary or first.text.lower() in PLACES or not (capital or terse):
        return None
    opens_sentence = question[: first.start].rstrip()[-1:] in ("", ".", "?", "!", ":")
    following = opens_sentence and words[1:] and _mention_at(question, words[1:], directory, terse)
    if following and following.certain:  # "Tabulate Apple's revenue"
        return None
    last = first
    for word in words[1:]:
        joined = question[last.end : word.start] == " "
        named = word.text[0].isupper() == capital and not word.ordinary
        if not (joined and (named or (word.text.lower() in SUFFIXES and word.text.istitle()))):
            break
        last = word
    return Mention(question[first.start : last.end], first.start, last.end, False)


def _has_article(question: str, word: Word) -> bool:
    return bool(re.search(r"(?i)\b(?:an?|the) $", question[max(0, word.start - 5) : word.start]))


def _is_ticker(question: str, word: Word, directory: Directory, terse: bool) -> bool:
    if not TICKER.fullmatch(word.text.upper()):
        return False
    if question.isupper() or not word.text.isupper():
        return terse and not word.ordinary and bool(directory.by_ticker(word.text))
    if word.text in _ACRONYMS or not word.ordinary:
        return word.text not in _ACRONYMS
    # NOW and ALL are tickers as well as words, but only where a company's name would stand.
    is_word = word.text.isalpha() and word.text.lower() in ORDINARY - {"a", "i", "vs", "and", "or"}
    owns = any(metric.start == word.end + 1 for metric in find_metrics(question))
    return is_word and (owns or bool(_AFTER_A_NAME.match(question, word.end)))
