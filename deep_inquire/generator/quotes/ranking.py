"""Which sentences and table rows answer a question, judged from their words alone."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from deep_inquire.blocks.building import has_address
from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.request.clauses import read_clauses
from deep_inquire.facts.request.reading import read_request
from deep_inquire.facts.topics import other_wordings
from deep_inquire.facts.vocabulary import term_list
from deep_inquire.generator.quotes.excerpts import Excerpt, excerpts_of
from deep_inquire.generator.quotes.reasons import MOVE, Why
from deep_inquire.generator.quotes.subject import Subject
from deep_inquire.text.caches import while_busy
from deep_inquire.text.cues import cue, without
from deep_inquire.text.numbers import find_quantities
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.sites import site_of
from deep_inquire.text.tokens import count_tokens
from deep_inquire.text.words import relatives, terms
from deep_inquire.types.evidence import Passage
from deep_inquire.types.requests import Term

_ASIDE = 0.5  # the weight of a word outside the sentence that asks
_SETTING = 0.3  # of a year, or of a word in every title: they place a subject, and are not it
_AROUND = 0.4  # the worth of a word in the heading, caption or title, and not in the excerpt
_IN_COLUMNS = 0.8
_IMPLIED = 0.4  # in a sentence, of a word that the question only implies, such as a ratio's parts
_SENTENCE_END = tuple(".!?。！？…\"”')）")
_NAME = re.compile(r"\b[A-Z]\w+")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Match:
    excerpt: Excerpt
    score: float
    own: frozenset[str]  # the question's words that it holds itself
    borrowed: frozenset[str]  # those that only its columns, heading or title supply
    on_subject: bool  # it shares more with the question than a year or a title
    named: bool  # a row whose whole label is in the question


@dataclass(frozen=True)
class _Entry:
    excerpt: Excerpt
    words: tuple[str, ...]
    columns: frozenset[str]
    around: frozenset[str]
    form: float

    @property
    def has_figure(self) -> bool:
        return bool(self.excerpt.table or find_quantities(self.excerpt.text))


def asking_part(question: str) -> str:
    """The sentences that ask, without those that only say how to answer."""
    parts = split_sentences(question)
    asking = [part for part in parts if part.endswith(("?", "？"))]
    # A clause that was cut from a longer question has its subject after it, in brackets.
    subject = [part for part in parts[-1:] if part.startswith("(") and part.endswith(")")]
    return " ".join([*asking, *subject]) if asking else question


def names_in(question: str) -> set[str]:
    return set(terms(" ".join(_NAME.findall(question))))


class Ranker:
    def __init__(self, passages: Sequence[Passage], unknown: Sequence[str] = ()) -> None:
        self._passages, self._unknown = passages, unknown
        self._entries = [_entry(excerpt) for p in passages for excerpt in excerpts_of(p)]
        self._frequency = Counter(word for entry in self._entries for word in set(entry.words))

    def rank(self, question: str, keys: Sequence[str], aspect: str = "") -> list[Match]:
        """The excerpts of the passages `keys`. Both are best first.

        `aspect` has words that count for an excerpt, though it need not have them.
        """
        passages = {entry.excerpt.passage.key for entry in self._entries}
        places = {key: place for place, key in enumerate(k for k in keys if k in passages)}
        entries = [entry for entry in self._entries if entry.excerpt.passage.key in places]
        asking = asking_part(question)
        subject = Subject(asking, self._passages, self._unknown)
        words = question.replace(asking, subject.question)
        words = f"{aspect} {words}".replace("?", ".") if aspect else words
        asked = _Asked(words, entries, self._frequency, len(self._entries))
        matches = [asked.match(entry, places[entry.excerpt.passage.key]) for entry in entries]
        if cue("wants_overview", question) and not any(match.on_subject for match in matches):
            matches = [_in_overview(entry) for entry in entries]
        else:
            matches = [
                replace(match, score=match.score * subject.standing(entry.excerpt, entry.words))
                for match, entry in zip(matches, entries, strict=True)
                if subject.admits(entry.excerpt, entry.words)
            ]
        return sorted(matches, key=lambda match: -match.score)


class _Asked:
    """A question as weighted words. Rare ones weigh more."""

    def __init__(
        self, question: str, entries: Sequence[_Entry], frequency: Counter[str], total: int
    ) -> None:
        asking, subject = asking_part(question), _subject(question)
        words, central = _words(subject), set(_words(_subject(asking)))
        self._implied = set(words) - set(_words(question))
        present = {word for entry in entries for word in (*entry.words, *entry.around)}
        present |= {word for word in words if not present.isdisjoint(relatives(word))}
        self._years = set(filter(_YEAR.fullmatch, words))
        titled = _in_titles(words, entries)
        self._setting = self._years | set(words).intersection(*titled.values())
        # With sources on Apple, Nvidia and Walmart, a question on two of them is not on the third.
        names = names_in(question) - self._setting
        self._names = names & set().union(*titled.values())
        self._weights = {
            word: math.log(2 + total / (4 + frequency[word]))
            * (_SETTING if word in self._setting else 1 if word in central else _ASIDE)
            for word in words
            if word in present
        }
        self._relatives = {other: word for word in words for other in relatives(word)}
        self._pairs = set(pairwise(terms(subject)))
        self._named = set(term_list(subject))
        self._compares = cue("compares", asking)
        self._why = (
            Why(asking, _changed(asking) - self._setting) if cue("wants_cause", asking) else None
        )
        self._wants_number = cue("wants_number", asking) and not self._why
        self._counted = central - self._setting - names if cue("wants_count", asking) else set()

    def match(self, entry: _Entry, place: int) -> Match:
        own = self._weights.keys() & entry.words
        if not entry.excerpt.passage.identity.company:
            own |= {self._relatives[word] for word in self._relatives.keys() & entry.words}
        columns = (self._weights.keys() & entry.columns) - own
        around = (self._weights.keys() & entry.around) - own - columns
        implied = set() if entry.excerpt.table else own & self._implied
        score = self._weigh(own - implied) + _IMPLIED * self._weigh(implied)
        score += _IN_COLUMNS * self._weigh(columns)
        score += _AROUND * self._weigh(around)
        on_subject = bool(own - self._setting or (own and columns - self._setting))
        # The small constant orders excerpts that share no word with the question by their passage.
        score = (score * (1 if on_subject else 0.4) + 0.01) * self._fit(entry) * entry.form
        score /= 1 + 0.25 * math.log2(1 + place)
        if self._names and self._names.isdisjoint(own | columns | around):
            score, on_subject = score * 0.45, False
        named = (
            on_subject
            and bool(own - self._setting - self._names)
            and self._label_share(entry.excerpt) == 1
        )
        borrowed = frozenset(columns | around)
        # In a comparison each source has its own answer, though the words are the same.
        source = {entry.excerpt.passage.url} if self._compares else set()
        held = frozenset((own - implied or own) | source)
        return Match(entry.excerpt, score, held, borrowed, on_subject, named)

    def _fit(self, entry: _Entry) -> float:
        """How far the excerpt is the kind of thing that was asked for."""
        excerpt = entry.excerpt
        fit = 1 + 0.15 * min(2, len(self._pairs.intersection(pairwise(entry.words))))
        if excerpt.table:
            fit *= 0.45 + 0.75 * self._label_share(excerpt)
        if self._wants_number:
            fit *= 1 if entry.has_figure else 0.6
        if self._why:
            fit *= self._why.fit(excerpt)
        if not excerpt.table and _counts(entry.words, self._counted):
            fit *= 2.5
        years = set(filter(_YEAR.fullmatch, (*entry.words, *entry.columns)))
        return fit * (0.65 if years and self._years and not years & self._years else 1)

    def _label_share(self, row: Excerpt) -> float:
        """The row "Net sales" answers a question on net sales better than "Other net sales"."""
        label = {
            word for word in term_list(without("label_padding", row.label)) if not word.isdigit()
        }
        return len(self._named & label) / max(1, len(label))

    def _weigh(self, words: Iterable[str]) -> float:
        return math.fsum(self._weights[word] for word in words)


def _changed(question: str) -> set[str]:
    """The terms of the line that a question asks about."""
    asked = read_request(question, date.today(), guess=True).asked
    term = asked[0].terms[0] if asked else Term(wording="")
    label = catalogue()[term.metric].label if term.metric else ""
    return set(term_list(f"{term.words} , {label}"))


def _counts(words: Sequence[str], things: set[str]) -> bool:
    """Whether a number stands just before one of `things`: "164,000 full-time employees"."""
    numbers = (n for n, word in enumerate(words) if word[0].isdigit() and not _YEAR.fullmatch(word))
    nouns = {thing for thing in things if not thing.startswith("@")}
    return bool(nouns) and any(not nouns.isdisjoint(words[n + 1 : n + 5]) for n in numbers)


def _in_overview(entry: _Entry) -> Match:
    """With no subject to match, each source gets a turn, and what moved is the news."""
    excerpt = entry.excerpt
    news = 1 + entry.has_figure + cue("gives_trend", excerpt.text)
    score = entry.form * (0.5 if excerpt.table else news)
    return Match(excerpt, score, frozenset({excerpt.passage.url}), frozenset(), True, False)


def _subject(question: str) -> str:
    text = read_clauses(question, []).text
    if cue("wants_cause", question):  # reasons stand under a line's own name, with any verb
        return MOVE.sub("", text)
    return "; ".join([text, *other_wordings(question)])


def _words(text: str) -> list[str]:
    """Its terms, then one such as "@revenue" for each metric that it names in any wording."""
    return [*terms(text), *(term for term in term_list(text) if term.startswith("@"))]


@while_busy(256)
def _shared_words(text: str) -> frozenset[str]:
    """For a title or a heading, which many excerpts have."""
    return frozenset(_words(text))


def _in_titles(words: Sequence[str], entries: Sequence[_Entry]) -> dict[str, set[str]]:
    """For each source, those of `words` that are in its title or its name."""
    found = {}
    for url, passage in {e.excerpt.passage.url: e.excerpt.passage for e in entries}.items():
        name = terms(f"{passage.title} {site_of(url)}")
        # File names run words together.
        found[url] = {w for w in words if w in name or (len(w) > 3 and w in "".join(name))}
    return found


def _entry(excerpt: Excerpt) -> _Entry:
    passage, table = excerpt.passage, excerpt.table
    columns = _shared_words(" | ".join(table.header)) if table else frozenset()
    around = (passage.title, passage.heading, excerpt.heading, *(table.caption if table else ()))
    return _Entry(
        excerpt,
        tuple(_words(excerpt.text)),
        columns,
        _shared_words(" | ".join(around)) | columns,
        _form(excerpt),
    )


def _form(excerpt: Excerpt) -> float:
    """How well it stands on its own as a quotation, from 0 to 1."""
    if excerpt.table:
        return 1.0
    text, size = excerpt.text, count_tokens(excerpt.text)
    flaws = (
        (0.3, cue("filler", text) or text.endswith((":", "：", "?", "？"))),
        (0.5, has_address(text)),
        (0.7, not text.endswith(_SENTENCE_END) and excerpt.passage.origin != "snippet"),
        (0.7, re.match(r"[a-z]+\b", text)),
        (0.5, size < 7),
    )
    # A long sentence meets more of any question by chance.
    return math.prod(cost for cost, flawed in flaws if flawed) * min(
        1, math.sqrt(65 / max(1, size))
    )
