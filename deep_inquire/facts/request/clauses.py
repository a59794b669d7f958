"""Tells what a question asks from how to answer it, and from the terms that it defines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from deep_inquire.facts.companies.mentions import Mention
from deep_inquire.facts.metrics import find_metrics
from deep_inquire.facts.periods.ranges import named_periods
from deep_inquire.facts.request.tokens import listed
from deep_inquire.text.sentences import split_sentences

Span = tuple[int, int]

_DIRECTIONS, _LIMITING = listed("directions"), listed("limiting")
_STATEMENT = (
    r"(?:the |its )?(?:consolidated )?"
    r"(?:(?:cash flows?|income|p&l|financial) statements?|p&l"
    r"|statements? of (?:cash flows?|income|operations|earnings|financial position)"
    r"|balance sheets?)"
)
_WHERE = re.compile(rf"(?i)[(\[](?:from|in|per) {_STATEMENT}[)\]]|\b{_STATEMENT}")
_IN_UNITS = re.compile(
    r"(?i)\(?\bin (?:units of )?(?:(?:usd|us dollars|dollars|\$) ?)?"
    r"(?:millions|billions|thousands|percents?)\b\)?"
)
_ASKS = r"(?:what|how|which|who|why|when|is|are|does|did|has|have)\b"
_CLAUSE_BREAK = re.compile(rf"(?i)[,:] (?={_ASKS}|(?:based on|using|according to|relying on)\b)")
_DEFINITIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:define|defining|calculate|compute|take) (?P<name>.+?)"
        r" (?:as|(?P<from>using)):? (?P<body>.+)",
        r"(?:where )?(?P<name>.+?)"
        r"(?: is (?:defined|calculated|computed) as:?| equals| ?=) (?P<body>.+)",
    )
]
_INLINE = re.compile(
    r"(?i)[,(] ?(?:(?:defined|calculated|computed) as|i\.e\.,?|where .{2,40}? (?:is|=)):? "
)
_THEN_A_TIME = re.compile(r"(?i), (?:in|for|at|as of) [^,]*$")
_IF_NOT = re.compile(r"(?i)if\b.*\b(?:not|n't)\b.*\b(?:state|say|explain)\b")


@dataclass(frozen=True)
class Definition:
    name: Span | None  # None if it defines all that is asked
    body: Span
    lists_inputs: bool = False  # "using A and B" says what goes in, and not how


@dataclass
class Clauses:
    text: str  # the question with all that only directs blanked out, so positions are the same
    asking: list[Span] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)


def read_clauses(question: str, names: list[Mention]) -> Clauses:
    text = question
    for pattern in (_WHERE, _IN_UNITS):
        text = pattern.sub(lambda found: " " * len(found[0]), text)
    clauses = Clauses(text)
    spans = list(_clauses(question))
    for start, end in spans:
        said = text[start:end].rstrip(".?？。 ")
        end = start + len(said)
        defining = next(filter(None, (pattern.fullmatch(said) for pattern in _DEFINITIONS)), None)
        has_subject = any(start <= name.start < end for name in names)
        if defining and spans[1:] and not has_subject:
            name, body = ((start + a, start + b) for a, b in map(defining.span, ("name", "body")))
            clauses.definitions.append(
                Definition(name, body, bool(defining.groupdict().get("from")))
            )
        elif spans[1:] and not has_subject and _only_directs(said):
            clauses.text = clauses.text[:start] + " " * (end - start) + clauses.text[end:]
        elif inline := _INLINE.search(said):
            closed = said[inline.start()] == "(" and said.rfind(")")
            dated = _THEN_A_TIME.search(said, inline.end())
            closed = closed or (dated and named_periods(dated[0]) and dated.start()) or 0
            body = (start + inline.end(), start + closed if closed > 0 else end)
            clauses.definitions.append(Definition(None, body))
            clauses.asking += [(start, start + inline.start()), (min(body[1] + 1, end), end)]
        else:
            clauses.asking.append((start, end))
    return clauses


def _clauses(question: str) -> Iterator[Span]:
    position = 0
    for sentence in split_sentences(question):
        start = question.find(sentence, position)
        if start < 0:
            yield position, len(question)
            return
        position = start + len(sentence)
        for found in _CLAUSE_BREAK.finditer(question, start, position):
            yield start, found.start()
            start = found.end()
        yield start, position


def _only_directs(clause: str) -> bool:
    if _IF_NOT.match(clause):
        return True
    words = set(re.findall(r"[a-z]+", clause.lower()))
    names = re.search(r"(?<=[a-z,] )(?!USD\b|I\b)[A-Z]", clause)
    says_what = find_metrics(clause) or any(n.when.year for n in named_periods(clause))
    is_direction = words & _DIRECTIONS or "   " in clause  # a statement's name has been blanked
    return bool(is_direction) and not (says_what or names or words & _LIMITING)
