"""What a question is about, and of what kind it is, by rules."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from deep_inquire.text.words import terms

_MOST_CONCEPTS = 8
_MOST_ENTITIES = 6
_MONTH = "January|February|March|April|June|July|August|September|October|November|December"
_TIME = re.compile(
    r"\b(?:(?:last|past|next|this)\s+(?:\w+\s+)?(?:day|week|month|quarter|year|decade)s?"
    rf"|(?:(?:Q[1-4]|H[12]|FY|fiscal|May|{_MONTH})\s*)*(?:19|20)\d\d|Q[1-4]|FY\d\d|{_MONTH})\b",
    re.IGNORECASE,
)
_TOKEN = re.compile(
    r"""["“]([^"“”]{2,80})["”]|(?:[A-Z][a-z]+ of (?=[A-Z]))?\w(?:[\w&+#-]|[.'’](?=\w))*|[,;.?!]"""
)
_COMMON_NOUN_FIRST = re.compile(r"^[A-Z][a-z]+(?=(?: [a-z]+)+ (?:of|for|at) [A-Z])")
_BEFORE_A_PLACE = ("in", "across", "within", "throughout", "near")


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    cue: str
    verb: str = ""
    engines: tuple[str, ...] = ()
    vertical: str = "web"
    angles: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Question:
    text: str
    kind: Kind
    entities: tuple[str, ...]
    concepts: tuple[str, ...]
    places: tuple[str, ...]
    times: tuple[str, ...]

    @property
    def subject(self) -> str:
        """Its words without the time, for engines that want every word to match."""
        return " ".join((*self.entities, *self.concepts, *self.places)) or self.text

    @property
    def essentials(self) -> list[str]:
        """The names and words of its subject, without those that only say what to bring back."""
        words = (*self.entities, *self.concepts, *self.places)
        asides = _rules()["asides"].split()
        return [word for word in words if word.lower() not in asides] or list(words)

    @property
    def keywords(self) -> str:
        return " ".join((self.subject, *self.times))

    @property
    def angles(self) -> tuple[str, ...]:
        """Words that turn the search another way, in the question's language."""
        general = _rules()["angles"]
        if re.search("[\u3040-\u30ff]", self.text):
            return tuple(general["ja"])
        if re.search("[\u4e00-\u9fff]", self.text):
            return tuple(general["zh"])
        return (*self.kind.angles, *general["en"])


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("questions.toml").read_text("utf-8"))


def read_question(text: str) -> Question:
    text = " ".join(text.split())
    filler = _rules()["filler"].split()
    entities: list[str] = []
    concepts: list[str] = []
    places: list[str] = []
    previous, name_list = "", None  # the list whose last name the next capital would continue
    timeless = _TIME.sub(",", _COMMON_NOUN_FIRST.sub(lambda first: first[0].lower(), text))
    for match in _TOKEN.finditer(timeless):
        word = re.sub("['’]s$", "", match[0])
        is_acronym = word.isupper() and len(word) > 1
        is_content = word.lower() not in filler and (is_acronym or bool(terms(word)))
        if match[1]:
            entities.append(match[1])
        elif is_content and word != word.lower():
            if name_list is None:
                name_list = places if previous in _BEFORE_A_PLACE else entities
                name_list.append(word)
            else:
                name_list[-1] += f" {word}"
            if word == match[0]:  # a possessive ends the name
                continue
        elif is_content:
            concepts.append(word)
        name_list = None
        previous = previous if word.lower() == "the" else word.lower()
    return Question(
        text=text,
        kind=_kind_of(text),
        entities=_distinct(entities, _MOST_ENTITIES),
        concepts=_distinct(concepts, _MOST_CONCEPTS),
        places=_distinct(places, 2),
        times=_distinct(_TIME.findall(text), 2),
    )


def _kind_of(text: str) -> Kind:
    return next(
        Kind(name=name, **rules)
        for name, rules in _rules()["kinds"].items()
        if all(re.search(rules.get(key, ""), text[:500], re.IGNORECASE) for key in ("cue", "verb"))
    )


def _distinct(items: list[str], most: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item[:80] for item in items))[:most]
