"""What a sentence says about each of its figures. Claims and prose evidence are read alike."""

import re
from dataclasses import replace
from itertools import pairwise

from deep_inquire.facts.periods.naming import Named, find_periods, without_periods
from deep_inquire.facts.prose.context import in_context
from deep_inquire.facts.prose.lists import NOUN, in_lists, respectively
from deep_inquire.facts.prose.mentions import Bound, Mention
from deep_inquire.facts.prose.moves import (
    change_named,
    end_of_move,
    movement,
    sole_move,
    trend_after,
)
from deep_inquire.facts.prose.versions import versions_among
from deep_inquire.facts.vocabulary import (
    is_inside_a_name,
    names_in,
    pattern_of,
    terms_of,
)
from deep_inquire.text.numbers import Quantity, find_quantities
from deep_inquire.types.facts import When

_CLAUSE_BREAK = re.compile(r"[;；]|\b(?:while|whereas|but|although)\b|而")
_LIST_BREAK = re.compile(r"[,，、(（—]|\band\b")
_PHRASE_BREAK = re.compile(
    r"[,，、(（—]|\b(?:and|or|from|to|versus|vs|compared|against|than|up|down|with|on(?= [a-z]))\b"
)
_BOUNDS: dict[Bound, re.Pattern[str]] = {
    bound: re.compile(rf"{pattern_of(bound)} ?$", re.IGNORECASE)
    for bound in ("about", "over", "under")
}
_FROM = re.compile(
    r"(?i)(?:\b(?:from|versus|vs\.?|against|compared (?:with|to)|than)"
    r"(?: the| an?(?:(?: \w+){1,3} of)?)?|[从由较比])\s*$"
)
_BASE_PERIOD = re.compile(
    r"(?i)(?:\b(?:from|than(?: in)?|versus|vs\.?|with|to|over|since|against|on)|[较比])"
    r"(?: the)?(?: same)?(?: fiscal)?(?: year)? ?$"
)
_DENIAL = re.compile(
    r"(?i)(?:\b(?:not(?! only)|never|failed to|short of)|n['’]t)(?: +\w+){0,2} *$"
    r"|(?:没有|并非|未).{0,2}$"
)
_PREDICATE_BRACKET = re.compile(r"\b(?:was|were|is|are|of|at|to) \($")  # a minus, not an aside
# What follows one of these explains a figure, and is no part of its name.
_GIVES_A_CAUSE = re.compile(
    r"\b(?:primarily|mainly|largely|mostly|chiefly|partially|partly|reflecting|because"
    r"|(?:due|thanks|owing) to|(?:driven|led|helped|hurt)(?: [a-z]+ly)? by|as a result)\b"
)
_EXPLAINS = re.compile(
    rf"{_GIVES_A_CAUSE.pattern}|\b(?:despite|which|based on|and (?:also )?[a-z]+ed (?:an?|the|its)"
    r"|while|whereas|although|but)\b|;|, (?=and\b|yet\b|with\b|[a-z]+ing\b)"
    r"|, as (?!of\b|compared\b|an?\b|well\b|at\b|[a-z]+ed\b)|，(?=主要|但|由于|因为|原因)"
)
_TURNS = re.compile(r"\b(?:while|whereas|although|but|despite)\b")
_EARLIER_CLAUSE = re.compile(
    r"(?i).*(?:;|\b(?:while|whereas|but)\b|, yet\b)|\W*(?:despite|although) [^,]*,"
)
_SPAN_OF_TIME = re.compile(r"s? (?:period|from \d{4}|end(?:ed|ing))")


def warm_up() -> None:
    """Compiles the readers' patterns, which takes a quarter of a second."""
    read_mentions("The revenue of Acme rose 5% to $2 million in fiscal 2024.")


def read_mentions(sentence: str, *, counts_in_words: bool = False) -> list[Mention]:
    found = find_quantities(sentence, counts_in_words=counts_in_words)
    versions = {one.span for one in versions_among(found, sentence)}
    quantities = [q for q in found if q.span not in versions and not _says_when(q, sentence)]
    if not quantities:
        return []
    text = sentence.replace("*", " ")
    for quantity in quantities:
        start, end = quantity.span
        text = text[:start] + "\0" * (end - start) + text[end:]
    periods = find_periods(text)
    bare = without_periods(text, periods)
    bare = re.sub(r", respectively,(?= of\b)", lambda found: " " * len(found[0]), bare)
    groups = in_lists(quantities, bare, text)
    cuts = [_cut(bare, a[-1].span[1], b[0].span[0]) for a, b in pairwise(groups)]
    mentions: list[Mention] = []
    for group, (start, end) in zip(groups, pairwise([0, *cuts, len(text)]), strict=True):
        named = [period for period in periods if start <= period.start < end]
        mentions += _read_clause(group, text, bare, named, start, end)
    return in_context(mentions, sentence)


def _says_when(quantity: Quantity, sentence: str) -> bool:
    """Whether it is the length of another figure's period: "for the nine months ended"."""
    is_time = quantity.unit in ("years", "quarters", "months", "weeks")
    start, end = quantity.span
    if not is_time:
        return False
    if any(n.start <= start and end < n.end and n.when.day for n in find_periods(sentence)):
        return True
    is_named = sentence[:start].lower().endswith(("the ", "first "))
    return bool(_SPAN_OF_TIME.match(sentence, end) and is_named)


def cause_at(text: str) -> int | None:
    """Where the words begin that give a cause."""
    found = _GIVES_A_CAUSE.search(text)
    return found.start() if found else None


def read_movement(sentence: str) -> Mention | None:
    """ "Inventories fell in 2023", as a level that was fallen to and is not given."""
    end = sole_move(sentence)
    if end is None or _EXPLAINS.search(sentence):
        return None
    if terms_of(without_periods(sentence[end:])) - {"@yoy", "@qoq"}:
        return None
    found = read_mentions(f"{sentence[:end]} to 100 {sentence[end:]}")
    return found[0] if len(found) == 1 and found[0].trend else None


def _cut(bare: str, start: int, end: int) -> int:
    """Where, between two figures, the words about the first give way to those about the second."""
    for pattern in (_CLAUSE_BREAK, _LIST_BREAK, _PHRASE_BREAK):
        for found in pattern.finditer(bare, start, end):
            if not is_inside_a_name(bare, found.start()):
                return found.start()
    return min(end, end_of_move(bare, start))


def _read_clause(
    group: list[Quantity], text: str, bare: str, named: list[Named], start: int, end: int
) -> list[Mention]:
    before, after = bare[start : group[0].span[0]], bare[group[-1].span[1] : end]
    if turn := _TURNS.search(bare, group[-1].span[1], end):
        named = [period for period in named if period.start < turn.start()]
    explains = _EXPLAINS.search(after)
    after, aside = (
        (after[: explains.start()], after[explains.start() :]) if explains else (after, "")
    )
    if (earlier := _EARLIER_CLAUSE.match(before)) and terms_of(before[earlier.end() :]):
        before, aside = before[earlier.end() :], f"{earlier[0]} , {aside}"
    bound: Bound = ""
    for kind, pattern in _BOUNDS.items():
        if found := pattern.search(before[-20:]):
            bound, before = kind, before[: -len(found[0])]
            break
    if group[0].bracketed and group[0].value > 0 and _PREDICATE_BRACKET.search(before[-20:]):
        group = [replace(group[0], value=-group[0].value, bracketed=False), *group[1:]]
    base = bool(_FROM.search(before[-50:]))
    change, trend = movement(before, after, base=base)
    trend = trend or (0 if change or base else trend_after(text[group[-1].span[1] : end]))
    named_change = None if change or base else change_named(before)
    if named_change is not None:
        change, trend = named_change, 0
    compares = named_change == 0
    own = [p for p in named if not _BASE_PERIOD.search(text[max(0, p.start - 30) : p.start])]
    if not own and not (change or trend or base):
        own = named
    against = [p for p in named if p not in own and p.when.year] if not base else []
    dated = sorted(
        (p for p in named if p.when.year), key=lambda p: (p.when.year, p.when.month, p.when.part)
    )
    if (change or compares) and len(dated) == 2 and len(group) == 1:
        # A change "from 2017 to 2018", or between them, is 2018's.
        own, against = [dated[1], *(p for p in own if not p.when.year)], dated[:1]
    elif (
        base
        and len(dated) == 2
        and len(group) == 1
        and max(p.end for p in dated) < group[0].span[0]
    ):
        # "In 2022 against 2021 it fell from 21% to 19%"
        own, against = dated[:1], dated[1:]
    names, owners = names_in(bare[start:end], starts_sentence=start == 0)
    noun = NOUN.match(after)
    shared = Mention(
        quantity=group[0],
        clause=text[start:end].replace("\0", " "),
        label=terms_of(f"{before} , {after}"),
        inherited=(terms_of(aside),) if aside else (),
        names=names,
        owners=owners,
        periods=_merged([period.when for period in own]),
        change=change,
        compares=compares,
        against=tuple(period.when for period in against),
        trend=trend,
        base=base,
        bound=bound,
        denied=bool(_DENIAL.search(before[-50:])),
        counts=bool(noun and terms_of(noun[1])),
    )
    mentions = [replace(shared, quantity=quantity) for quantity in group]
    if len(group) == 1 or group[0].in_range:
        return mentions
    return respectively(mentions, before, after)


def _merged(periods: list[When]) -> tuple[When, ...]:
    """ "In 2024, fourth-quarter revenue" names one period, and "Q3 and Q4 2024" two of one year."""
    dated = [when for when in periods if when.year]
    loose = [when for when in periods if not when.year and not when.earlier]
    if len(dated) > 1 and dated[0].day and all(w == When(year=w.year) for w in dated[1:]):
        # "The years ended June 30, 2024 and 2023" both end in June.
        periods = [replace(dated[0], year=w.year) if w in dated else w for w in periods]
    if not dated or not loose:
        return tuple(periods)
    if all(when.part for when in periods) or all(when.month for when in periods):
        return tuple(when.completed_by(When(year=dated[-1].year)) for when in periods)
    return tuple(when.completed_by(loose[0]) for when in dated)
