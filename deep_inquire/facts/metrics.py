"""The catalogue of metrics in metrics.toml, and finding them in text."""

import difflib
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

from deep_inquire.errors import UsageError

Kind = Literal[
    "flow", "balance", "per_share", "average_shares", "ratio", "market", "document", "general"
]
Strength = Literal["words", "loose", "weak"]

OPENING = "opening_"  # in a formula, before a balance: its value when the period began


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """An entry of the catalogue, whose heading explains the fields."""

    name: str
    label: str
    kind: Kind = "flow"
    unit: str = ""  # empty for money
    words: Sequence[str] = ()
    loose: Sequence[str] = ()
    weak: Sequence[str] = ()
    printed: Sequence[str] = ()
    summed: Sequence[str] = ()
    listed_by: Sequence[str] = ()
    family: str = ""
    profit: bool = False
    segmented: bool = False
    statement: str = ""
    tags: Sequence[str] = ()
    fields: Mapping[str, str] = field(default_factory=dict)  # by vendor
    formula: str = ""
    yearly: bool = False
    non_gaap: bool = False
    total: bool = False
    largest: bool = False
    at_least: Sequence[str] = ()
    at_most: Sequence[str] = ()
    implied_by: Sequence[str] = ()
    leaves_out: Mapping[str, Sequence[str]] = field(default_factory=dict)
    borrowings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    outflow: bool = False
    differs: Mapping[str, str] = field(default_factory=dict)  # by tag, how it is another measure
    vendors_differ: str = ""  # why a vendor's figure cannot be held against a filing's

    @property
    def parts(self) -> list[str]:
        """The names in its formula."""
        return list(dict.fromkeys(re.findall(r"[a-z_][a-z_\d]*+(?!\()", self.formula)))

    def unit_in(self, currency: str) -> str:
        return self.unit or (f"{currency}/shares" if self.kind == "per_share" else currency)


@dataclass(frozen=True)
class MetricMention:
    metric: Metric
    strength: Strength
    start: int
    end: int


@cache
def catalogue() -> dict[str, Metric]:
    """The metrics of companies."""
    return {name: metric for name, metric in every_metric().items() if metric.kind != "general"}


@cache
def every_metric() -> dict[str, Metric]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {
        name: Metric(name=name, **{"label": name.replace("_", " "), **entry})
        for name, entry in entries.items()
    }


_WORD = re.compile(r"[A-Za-z0-9]+(?:[&/][A-Za-z]+)*(?:['’]s\b)?|[\u4e00-\u9fff]")
_LABEL_ASIDE = re.compile(
    r"\([^()]*\)|\b(?:of|less) (?:accumulated|allowance|reserve).*| of \W?\d.*"
)
# A label with one of these is a part of the line, or another line.
_OTHER_LINE = (
    r"non ?controlling|non ?cash|minority|discontinued|per |adjusted|unpaid|accrued|pro |liabilit"
)
_ANY_WORDS = rf"(?:(?!{_OTHER_LINE})\S+ )*?"
_BETWEEN_WORDS = re.compile(r"[\s_'’%-]*")


@lru_cache(maxsize=10_000)
def _key(text: str) -> tuple[str, ...]:
    """Spelling that ignores case, hyphens and plurals."""
    words = _WORD.findall(text.lower())
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in words)


@cache
def _phrases() -> dict[tuple[str, ...], tuple[Metric, Strength]]:
    phrases: dict[tuple[str, ...], tuple[Metric, Strength]] = {}
    for metric in catalogue().values():
        phrases |= {_key(text): (metric, "words") for text in (metric.name, metric.label)}
        phrases |= {_key(text): (metric, "words") for text in metric.words}
        phrases |= {_key(text): (metric, "loose") for text in metric.loose}
        phrases |= {_key(text): (metric, "weak") for text in metric.weak}
    return phrases


@cache
def _first_words() -> frozenset[str]:
    return frozenset(key[0] for key in _phrases() if key)


def metric_called(text: str) -> Metric | None:
    """The metric that the whole of `text` names."""
    found = _phrases().get(_key(text))
    return found[0] if found else None


@lru_cache(maxsize=20_000)
def metric_printed_as(label: str) -> Metric | None:
    """The metric whose line a row's label is. It must be all of the label."""
    return next((metric for metric, rank in _printed_as(label)), None)


def printed_rank(metric: Metric, label: str) -> int:
    """How far down the metric's labels this one is: "Total revenues" comes before "Net sales"."""
    return next(
        (rank for found, rank in _printed_as(label) if found is metric), len(metric.printed)
    )


def _printed_as(label: str) -> Iterator[tuple[Metric, int]]:
    label = _LABEL_ASIDE.sub(" ", label.lower().replace(" & ", " and "))
    words = _key(re.sub(r"['’]s?\b|['’]|/", " ", label))
    if not words or len(words) > 20:
        return
    forms = [words, words[words[0] == "total" :], words[: -1 if words[-1] == "net" else None]]
    for form in dict.fromkeys(filter(None, forms)):
        text = " ".join(form) + " "
        for number in sorted(n for word in set(form) for n in _labels_needing(word)):
            metric, rank, _, pattern = _labels()[number]
            if pattern.fullmatch(text):
                yield metric, rank
        if form in _phrases():
            metric, strength = _phrases()[form]
            is_named = strength == "words" or form == _key(metric.name)
            if is_named and metric.kind not in ("market", "document"):
                yield metric, len(metric.printed)


@lru_cache(maxsize=20_000)
def _labels_needing(word: str) -> list[int]:
    return [number for number, label in enumerate(_labels()) if label[2] == word]


@cache
def _labels() -> list[tuple[Metric, int, str, re.Pattern[str]]]:
    """Those of figures for each share come first, since they begin as other lines do."""
    labels = []
    for metric in sorted(catalogue().values(), key=lambda metric: metric.kind != "average_shares"):
        for rank, label in enumerate(metric.printed):
            words = [word if word == "*" else _key(word)[0] for word in label.split()]
            gap = r"(?:\S+ )*?" if "share" in words else _ANY_WORDS
            pattern = "".join(gap if word == "*" else f"{re.escape(word)} " for word in words)
            labels.append((metric, rank, max(words, key=len), re.compile(pattern)))
    return labels


@cache
def metric_tagged(tag: str) -> Metric | None:
    """The metric that this one XBRL tag gives whole."""
    return next((metric for metric in catalogue().values() if tag in metric.tags), None)


@lru_cache(maxsize=256)
def metrics_near(text: str, likeness: float = 0.6) -> list[str]:
    """The names of those that `text` may be a misspelling of."""
    spellings = {" ".join(key): metric.name for key, (metric, _) in _phrases().items()}
    close = difflib.get_close_matches(" ".join(_key(text)), spellings, n=4, cutoff=likeness)
    return list(dict.fromkeys(spellings[spelling] for spelling in close))


def require_metric(text: str) -> Metric:
    if metric := metric_called(text):
        return metric
    if names := metrics_near(text):
        raise UsageError(f"Unknown metric {text!r}; did you mean {' or '.join(names)}?")
    raise UsageError(f"Unknown metric {text!r}. The metrics are: {', '.join(catalogue())}")


def find_metrics(text: str) -> list[MetricMention]:
    """Each metric that `text` names, in order. The longest phrase wins."""
    words = list(_WORD.finditer(text))
    keys = [_key(word[0])[0] for word in words]
    phrases, mentions, at = _phrases(), [], 0
    while at < len(words):
        stops = range(min(at + 8, len(words)), at, -1) if keys[at] in _first_words() else ()
        stop = next((s for s in stops if _is_phrase(text, words[at:s], keys[at:s])), None)
        if stop:
            metric, strength = phrases[tuple(keys[at:stop])]
            mentions.append(
                MetricMention(metric, strength, words[at].start(), words[stop - 1].end())
            )
        at = stop or at + 1
    return mentions


def _is_phrase(text: str, words: list[re.Match[str]], keys: list[str]) -> bool:
    if tuple(keys) not in _phrases():
        return False
    # A comma parts two metrics ("cash, debt"), unless it is inside a list ("plant, and …").
    gaps = (text[a.end() : b.start()] for a, b in pairwise(words))
    return "and" in keys or all(_BETWEEN_WORDS.fullmatch(gap) for gap in gaps)


def name_for(label: str) -> str:
    """For a line that is not in the catalogue."""
    return re.sub(r"\W+", "_", label.lower()).strip("_")
