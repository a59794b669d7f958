"""A question cut into companies, metrics, times, operations, arithmetic, and words left over."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from deep_inquire.facts.companies.directory import NAMES
from deep_inquire.facts.companies.mentions import Mention
from deep_inquire.facts.metrics import MetricMention, metric_printed_as
from deep_inquire.facts.periods.ranges import time_spans

Kind = Literal[
    "company",
    "metric",
    "time",
    "operations",
    "arithmetic",
    "basis",
    "by",
    "number",
    "filler",
    "word",
]

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
CURRENCIES = {word: code for code, words in NAMES["currencies"].items() for word in words}
_PIECE = re.compile(
    r"\d[\d,.]*\d(?!\w)|[^\W_\u3400-\u9fff]+"
    r"(?:[&.][^\W_\u3400-\u9fff]+|/(?<=\b[yq]/)[yq]\b)*(?:['’]s\b)?"
    r"|[\u3400-\u9fff]|[-+*/×÷−%&,;()\[\]、]"
)
_HAN_FILLER = frozenset("的是多少了吗呢年财请问有为")
_HAN_COMPANY = re.compile("(?<![子母分])公司")  # but not a subsidiary, parent or branch
_PHRASE_KINDS: tuple[Kind, ...] = ("operations", "arithmetic", "basis", "by")


def listed(name: str) -> frozenset[str]:
    entry = _WORDS[name]
    return frozenset(entry.split() if isinstance(entry, str) else entry)


def spelled_out(words: str) -> str:
    return " ".join(_WORDS["abbreviations"].get(word.lower(), word) for word in words.split())


_FILLER = listed("filler") | _HAN_FILLER | CURRENCIES.keys()
_OPENERS, _NOUNS = listed("openers"), listed("nouns")
_PHRASES: dict[tuple[str, ...], tuple[Kind, str]] = {
    tuple(_PIECE.findall(phrase)): (kind, value)
    for kind in _PHRASE_KINDS
    for value, phrases in _WORDS[kind].items()
    for phrase in phrases
}
_LONGEST_PHRASE = max(map(len, _PHRASES))


@dataclass(frozen=True)
class Token:
    kind: Kind
    value: str  # a company as named, a metric's or an operation's name, or else the text
    start: int
    end: int

    def is_(self, *signs: str) -> bool:
        return self.kind == "arithmetic" and self.value in signs


def tokenize(
    text: str,
    companies: Sequence[Mention],
    metrics: Sequence[MetricMention],
    rows: Iterable[str] = (),
) -> list[Token]:
    """Where two readings overlap, the longer wins."""
    pieces = [m for m in _PIECE.finditer(text) if not _is_hyphen(m)]
    found = [Token("company", m.text, m.start, m.end) for m in companies]
    others = [Token("metric", m.metric.name, m.start, m.end) for m in metrics]
    others += _phrases(pieces)
    others += _rows(text, rows)
    others += [Token("time", text[start:end], start, end) for start, end in time_spans(text)]
    others += (Token("filler", found[0], *found.span()) for found in _HAN_COMPANY.finditer(text))
    others += (_single(piece) for piece in pieces)
    taken = bytearray(len(text))
    tokens = []
    for token in (*found, *sorted(others, key=lambda token: token.start - token.end)):
        if not any(taken[token.start : token.end]):
            taken[token.start : token.end] = b"\1" * (token.end - token.start)
            tokens.append(token)
    tokens.sort(key=lambda token: token.start)
    edge = Token("arithmetic", "join", 0, 0)
    beside = zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False)
    return [
        replace(token, kind="filler") if _is_idle(text, b, token, a) else token
        for b, token, a in beside
    ]


def _is_idle(text: str, before: Token, token: Token, after: Token) -> bool:
    word = token.value.lower()
    if token.kind != "word":
        return False
    if word in _OPENERS:
        opens = not text[: token.start].strip() or text[: token.start].rstrip()[-1] in ".?!:,"
        return opens or before.value.lower() in ("please", "you", "to", "me", "us", "and")
    follows = before.value.lower() in ("for", "from", "in", "of") and after.kind != "time"
    return word in _NOUNS and after.kind not in ("metric", "word") and not follows


def _is_hyphen(piece: re.Match[str]) -> bool:
    around = piece.string[max(0, piece.start() - 1) : piece.end() + 1]
    return piece[0] == "-" and " " not in around


def _phrases(pieces: Sequence[re.Match[str]]) -> Iterator[Token]:
    words = [piece[0].lower().translate({91: "(", 93: ")"}) for piece in pieces]
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if known := _PHRASES.get(tuple(words[start:end])):
                yield Token(*known, pieces[start].start(), pieces[end - 1].end())


def _rows(text: str, labels: Iterable[str]) -> Iterator[Token]:
    for label in labels:
        words = re.findall(r"\w+", label)
        if len(words) < 2 or words[0].lower() not in text.lower():
            continue
        pattern = r"\b" + r"\W{1,4}".join(words) + (r"\)" if label.endswith(")") else r"\b")
        if found := re.search(pattern, text, re.IGNORECASE):
            metric = None if re.search(r"(?i)%|percent", label) else metric_printed_as(label)
            yield Token(
                "metric" if metric else "word", metric.name if metric else found[0], *found.span()
            )


def _single(piece: re.Match[str]) -> Token:
    text = piece[0]
    kind: Kind = "number" if re.fullmatch(r"\d[\d,.]*", text) else "word"
    # In capitals, "US" and "IT" are names.
    is_name = text in ("US", "Us", "IT")
    if text == "%" or (text.lower().replace("’", "'") in _FILLER and not is_name):
        kind = "filler"
    return Token(kind, text, piece.start(), piece.end())
