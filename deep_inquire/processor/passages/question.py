"""What a question asks for, apart from how it asks."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from deep_inquire.facts.topics import Topic, find_topics
from deep_inquire.text.cues import cue
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.words import task_terms, terms

_ASIDE_WEIGHT = 0.3
_VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
_CAPITALISED = r"(?:[A-ZÀ-ÞĀ-Ž]|\d+[A-Z]|[a-z][A-Z])[\w&]*"
_NAME = re.compile(rf"\b{_CAPITALISED}(?:(?:[ -]|\. | of | de | the ){_CAPITALISED})*")


@dataclass(frozen=True)
class Question:
    text: str
    weights: dict[str, float]  # 1 for the terms of the question proper, less for those of asides
    pairs: frozenset[tuple[str, str]]
    names: frozenset[str]  # the terms of proper names
    topics: dict[tuple[str, ...], Topic]
    is_broad: bool
    wants_cause: bool

    @property
    def parts(self) -> list[Topic]:
        """The topics asked about, and those that they are computed from."""
        parts = (part for topic in self.topics.values() for part in topic.with_parts())
        return list(dict.fromkeys(parts))


@cache
def vocabulary(kind: str) -> frozenset[str]:
    return frozenset(terms(_VOCABULARY[kind]))


def parse_question(text: str) -> Question:
    sentences = split_sentences(re.sub("|".join(_VOCABULARY["task_cjk"]), " ", text))
    asking = [sentence for sentence in sentences if sentence.endswith(("?", "？"))] or sentences
    topics = find_topics(words := terms(text))
    topic_terms = {term for name in topics for term in name}
    weights: dict[str, float] = {}
    names = set()
    for sentence in sentences:
        for term in terms(sentence):
            if term in topic_terms or term not in task_terms():
                weight = 1.0 if sentence in asking else _ASIDE_WEIGHT
                weights[term] = max(weight, weights.get(term, 0))
        # A sentence's first word has a capital whatever it is.
        inner = re.sub(r"^[^\w(]*[A-Z][a-z]+\b(?!['’]s|:)", "", sentence)
        if re.search(r"\b[a-z]|^\(", inner):
            names |= {term for name in find_names(inner) for term in name}
    names = {name for name in names if not name.isdigit()} & weights.keys()
    return Question(
        text=text,
        weights=weights,
        pairs=frozenset(pair for pair in pairwise(words) if weights.keys() >= set(pair)),
        names=frozenset(names - topic_terms - vocabulary("not_names")),
        topics=topics,
        wants_cause=cue("wants_cause", text),
        is_broad=bool(re.search(r"\w", text)) and weights.keys() <= vocabulary("aspects"),
    )


def find_names(text: str) -> list[tuple[str, ...]]:
    """The terms of each run of capitalised words."""
    names = (tuple(terms(name)) for name in _NAME.findall(text))
    return list(dict.fromkeys(filter(None, names)))
