"""The words that say what a figure is about.

Search drops "other" and "total" as stop words, but they tell one row of a table from the next.
"""

import re
import threading
import tomllib
from collections.abc import Iterator
from pathlib import Path

import Stemmer

from deep_inquire.facts.metrics import Metric, every_metric
from deep_inquire.text.caches import while_busy
from deep_inquire.text.numbers import MONTH
from deep_inquire.text.patterns import any_of

Terms = frozenset[str]

_DATA = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


def listed(*names: str) -> list[str]:
    entries = (_DATA[name] for name in names)
    return [word for e in entries for word in (e.split() if isinstance(e, str) else e)]


def pattern_of(*names: str) -> str:
    return f"(?<![A-Za-z]){any_of(listed(*names))}"


def _names_of(metric: Metric) -> Iterator[str]:
    """Its names as prose has them. "Total" is left out, since it tells one row from another."""
    for name in (metric.name.replace("_", " "), metric.label, *metric.words, *metric.loose):
        name = name.lower().removeprefix("total ")
        if name not in _TOO_VAGUE:
            yield from (
                name,
                f"{name}{'es' if name[-1] in 'sx' else 's'}",
                name.replace(" to ", "-to-"),
                name.replace("selling general", "selling, general"),
            )


_TOO_VAGUE = frozenset(listed("vague"))
_MEASURES = [metric for metric in every_metric().values() if metric.kind != "document"]
_CONCEPT_OF = {name: f"@{m.family or m.name}" for m in _MEASURES for name in _names_of(m)}
METRICS = frozenset(_CONCEPT_OF.values())
PROFITS = frozenset(f"@{metric.name}" for metric in _MEASURES if metric.profit)
QUALIFIERS = frozenset(f"@{name}" for name in _DATA["qualifiers"])
HAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+")

_CONCEPT_OF |= {
    phrase: f"@{name}"
    for table in ("qualifiers", "synonyms")
    for name, phrases in _DATA[table].items()
    for phrase in phrases
}
_TOKEN = re.compile(
    rf"(?<![a-z])({any_of(_CONCEPT_OF)})|([\u3040-\u30ff\u3400-\u9fff])|[^\W_\u3040-\u9fff]+"
)
_PLURAL_OWNER = re.compile(r"s['’] ")
_EMPTY = frozenset(listed("empty", "rose", "fell"))
_HAN_EMPTY = re.compile(
    "|".join(word for word in listed("rose", "fell") if not word.isascii())
    + "|达到|财年|截至|公司|同期|[的为是达了和在由则]"
)
_CAPITALISED = r"(?:[A-Z][\w&]*|[a-z]+[A-Z]\w*)"
_NAME = re.compile(rf"(?<![\w'’])(?!{MONTH}){_CAPITALISED}(?: {_CAPITALISED}){{0,4}}")
_ASIDE = r"(?:,[^,]{1,25},| today| also| \w+ly)?"
_OWNS = re.compile(rf"\.?(?:['’]s?(?!\w)|{_ASIDE} {any_of(listed('acts'))})")
_STEMMER, _STEMMER_LOCK = Stemmer.Stemmer("english"), threading.Lock()


def _ends_in_a_metric_of(text: str) -> bool:
    """As "the revenue of " does."""
    text = text.lower()
    tokens = _TOKEN.finditer(text) if text.endswith((" of ", " at ")) else ()
    return any(token[1] and token.end() == len(text) - len(" of ") for token in tokens)


@while_busy(50_000)
def _stem(word: str) -> str:
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def metric_term(name: str) -> Terms:
    """The term for all the names of a metric of the catalogue."""
    metric = every_metric().get(name)
    return frozenset([f"@{metric.family or name}"] if metric else [])


def term_list(text: str) -> list[str]:
    """Stems in order, with one term such as "@revenue" for all the names of a metric."""
    found = []
    last, last_end = "", -1
    text = " ".join(_PLURAL_OWNER.sub("s ", text.lower()).replace(" & ", " and ").split())
    for token in _TOKEN.finditer(text if text.isascii() else _HAN_EMPTY.sub(" ", text)):
        if token[1]:
            found.append(_CONCEPT_OF[token[1]])
        elif token[2]:
            if last_end == token.start():
                found.append(last + token[2])
            last, last_end = token[2], token.end()
        elif token[0] not in _EMPTY:
            found.append(_stem(token[0]))
    return found


@while_busy(20_000)
def terms_of(text: str) -> Terms:
    return frozenset(term_list(text))


def is_inside_a_name(text: str, position: int) -> bool:
    """Whether a metric's name runs over this place, as over the "and" of "cash and equivalents"."""
    start = max(0, position - 40)
    tokens = _TOKEN.finditer(text[start : position + 40].lower())
    return any(token[1] and token.start() < position - start < token.end() for token in tokens)


@while_busy(20_000)
def initials_of(name: str) -> Terms:
    """The abbreviation of a name of three words or more."""
    letters = "".join(re.findall(r"\b[A-Z]", name))
    return terms_of(letters) if len(letters) > 2 else frozenset()


def names_in(text: str, *, starts_sentence: bool = False) -> tuple[Terms, Terms]:
    """The proper names in `text`, and those of them that own a figure: "Apple's", "Mac revenue"."""
    names: set[str] = set()
    owners: set[str] = set()
    for found in _NAME.finditer(text):
        words = terms_of(found[0])
        name = {word for word in words - METRICS - QUALIFIERS if len(word) > 1} - _NOT_NAMES
        rest = text[found.end() : found.end() + 40]
        name &= terms_of(found[0] + rest)  # "Stockholders' equity" is no one's name
        following = _TOKEN.match(rest.lower().lstrip())
        after_metric = _ends_in_a_metric_of(text[max(0, found.start() - 30) : found.start()])
        owns = bool(_OWNS.match(rest) or after_metric)
        heads_metric = bool(following and _CONCEPT_OF.get(following[0]) in METRICS)
        if starts_sentence and not re.search(r"\w", text[: found.start()]):
            # Any word has a capital here.
            ordinary = re.fullmatch(r"[A-Z][a-z]+(?:ly|ing|ed|al|ive|er)", found[0])
            sure = re.search(".[A-Z]", found[0]) or owns
            if not sure and (ordinary or not heads_metric):
                continue
        names |= name
        if owns or heads_metric:
            owners |= name
    return frozenset(names), frozenset(owners)


NEUTRAL, CHANGES, ADDS, SUBTRACTS, AVERAGES, DIVIDES = (
    terms_of(" , ".join(listed(name)))
    for name in ("phrasing", "changes", "adds", "subtracts", "averages", "divides")
)
CHANGES |= {"@yoy", "@qoq"}
PHRASING = NEUTRAL | CHANGES | ADDS | SUBTRACTS | AVERAGES | DIVIDES
_NOT_NAMES = PHRASING | terms_of(
    "total net gross operating other gaap diluted basic free form sec cash because"
)
