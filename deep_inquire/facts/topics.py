"""What else a topic is called, which statement holds it, and what a ratio is made from."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from deep_inquire.facts.metrics import OPENING, Metric, catalogue
from deep_inquire.text.words import terms

_LONGEST_NAME = 5


@dataclass(frozen=True)
class Topic:
    printed: tuple[str, ...]
    statement: str = ""
    made_from: tuple["Topic", ...] = ()
    sections: tuple[str, ...] = ()

    def with_parts(self) -> list["Topic"]:
        return [self, *(part for topic in self.made_from for part in topic.with_parts())]


def find_topics(words: Sequence[str]) -> dict[tuple[str, ...], Topic]:
    """The topics that a run of search terms names, by the terms that name them."""
    known = _topics_by_name()
    found = {}
    start = 0
    while start < len(words):
        names = (tuple(words[start : start + size]) for size in range(_LONGEST_NAME, 0, -1))
        name = next((name for name in names if name in known), ())
        if name:
            found[name] = known[name]
        start += len(name) or 1
    return found


def other_wordings(question: str) -> list[str]:
    """How a report would print what the question asks about, and what that is computed from."""
    parts = (part for topic in find_topics(terms(question)).values() for part in topic.with_parts())
    return list(dict.fromkeys(phrase for part in parts for phrase in part.printed))


@cache
def _topics_by_name() -> dict[tuple[str, ...], Topic]:
    known: dict[tuple[str, ...], Topic] = {}
    for metric in catalogue().values():
        if metric.statement or (metric.kind != "market" and metric.formula):
            names = (metric.name.replace("_", " "), metric.label, *metric.words, *metric.loose)
            known |= dict.fromkeys((tuple(terms(name)) for name in names), _of_metric(metric))
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    for name, entry in entries.items():
        printed, sections = tuple(entry.get("printed", [name])), tuple(entry.get("sections", ()))
        topic = Topic(printed, entry.get("statement", ""), sections=sections)
        known |= {tuple(terms(wording)): topic for wording in (name, *entry.get("asked", []))}
    return known


def _of_metric(metric: Metric) -> Topic:
    printed = [" ".join(label.replace("*", " ").split()) for label in metric.printed]
    parts = (catalogue()[name.removeprefix(OPENING)] for name in metric.parts)
    return Topic(
        tuple(printed or [metric.label]),
        metric.statement,
        tuple(dict.fromkeys(map(_of_metric, parts))),
    )
