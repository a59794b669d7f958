"""The words around a number: what they mark, and the name that is left when those are gone."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from deep_inquire.facts.tables.layout import unmarked
from deep_inquire.text.caches import while_busy
from deep_inquire.text.patterns import any_of, lowered

_DATA = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


def _listed(text: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in text.split(","))


NOUNS, IN_PERCENT, JOINING, EFFECTS = (
    _listed(_DATA[name]) for name in ("nouns", "in_percent", "joining", "effects")
)
NEVER_IN_A_NAME, PARTICIPLES = (_listed(_DATA[name]) for name in ("never_in_a_name", "participles"))
BASES = frozenset({"gaap", "adjusted", "currency", "organic"})
AHEAD = frozenset({"forecast", "expects", "keeps"})
GROWS = frozenset({"growth", "rise", "fall"})
MOVES = frozenset({"raised", "lowered", "kept"})

_MARK_OF = {phrase: mark for mark, text in _DATA["marks"].items() for phrase in _listed(text)}
_TOKEN = re.compile(rf"(?<![\w&'])(?P<listed>(?i:{any_of(_MARK_OF)}))(?![&'])|\w[\w&'/]*|%")
_SPACING = re.compile(r"[\s,‐‑–—-]+")
# An abbreviation, a unit line or the "(loss)" of "earnings (loss)" adds nothing to a name.
_IDLE_ASIDE = re.compile(
    r"""\((?:["“][^()]*["”]|(?!GAAP|CC)[a-z]?[A-Z]{2,6}
       |(?i:loss(?:es)?|expense|benefit|decline|decrease)
       |(?i:[^()]*\b(?:thousands|millions|billions)\b[^()]*)|[$%]\w{0,2})\)
    |(?i:\b(?:\w+\ )?in\ (?:thousands|millions|billions)\b
        (?:,?\ except(?:\ (?:per|share|data|amounts?|and|percentages|for)\b)+)?)
    |(?i:\battributable\ to\b(?!\ (?:the\ )?(?:non|minor))\ ?
        (?:(?!per\b|of\b|is\b|to\b|in\b|diluted\b)[\w.'&]+\ ?){0,4})""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...] = ()  # the name: from the first word that is not listed to the last
    marks: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return " ".join(self.words)

    def has(self, *marks: str) -> bool:
        return not self.marks.isdisjoint(marks)

    def marked(self, marks: frozenset[str]) -> "Phrase":
        return Phrase(self.words, self.marks | marks)


@while_busy(20_000)
def read_phrase(text: str) -> Phrase:
    """`text` has no numbers or periods left in it."""
    text = _SPACING.sub(" ", _IDLE_ASIDE.sub(" ", unmarked(text).replace("’", "'")))
    tokens = [
        (token[0], _MARK_OF.get(lowered(token[0]), "word") if token["listed"] else "word")
        for token in _TOKEN.finditer(text)
    ]
    marks = set()
    for place, (_, mark) in enumerate(tokens):
        after = tokens[place + 1 :]
        if mark in ("rise", "fall") and _revises(tokens[place][0], after):
            marks.add("raised" if mark == "rise" else "lowered")
        elif not (mark in ("rise", "fall") and after[:1] and after[0][0].lower() == "to"):
            marks.add(mark)  # what will "rise to" a number is a level
    named = [place for place, (_, mark) in enumerate(tokens) if mark == "word"]
    inside = tokens[named[0] : named[-1] + 1] if named else []
    kept = (
        word for word, mark in inside if mark in ("word", "filler") and word.lower() != "diluted"
    )
    return Phrase(tuple(" ".join(kept).split()), frozenset(marks - {"word", "filler"}))


def _revises(verb: str, after: list[tuple[str, str]]) -> bool:
    """In "increasing its sales guidance", it is the guidance that grows."""
    is_verb = verb.lower().endswith(("ing", "es", "ed"))
    return is_verb and any(mark == "forecast" for _, mark in after)


def blanked(text: str, start: int, end: int, blank: str = " ") -> str:
    return text[:start] + blank * (end - start) + text[end:]
