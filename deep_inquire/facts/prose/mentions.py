"""What a sentence says about each of its figures. Claims and prose evidence are read alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from deep_inquire.facts.periods.naming import Named, find_periods, without_periods
from deep_inquire.facts.prose.moves import (
    TO,
    change_named,
    movement,
    sole_move,
    trend_after,
)
from deep_inquire.facts.vocabulary import (
    METRICS,
    PHRASING,
    QUALIFIERS,
    Terms,
    is_inside_a_name,
    names_in,
    pattern_of,
    terms_of,
)
from deep_inquire.text.numbers import Quantity, find_quantities
from deep_inquire.types.facts import When

Bound = Literal["", "about", "over", "under"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Mention:
    """A figure with the words that say whose it is, what it measures and when."""

    quantity: Quantity
    clause: str = ""
    lead: str = ""  # the earlier clause whose subject it goes on about
    label: Terms = frozenset()
    inherited: tuple[Terms, ...] = ()  # the labels of other clauses, nearest first
    names: Terms = frozenset()
    owners: Terms = frozenset()
    periods: tuple[When, ...] = ()
    change: int = 0  # 1 or -1 if it is the size of a rise or a fall
    compares: bool = False  # it is a change or a gap whose direction is not said in words
    against: tuple[When, ...] = ()  # the period that it changed from, if that is named
    trend: int = 0  # 1 or -1 if it is a level that was risen or fallen to
    base: bool = False  # what another figure is compared with
    bound: Bound = ""
    denied: bool = False  # "did not reach"
    counts: bool = False  # a noun follows: "164 employees"

    @property
    def words(self) -> Terms:
        return self.label.union(*self.inherited)

    @property
    def wording(self) -> str:
        return f"{self.lead}{self.clause}"

    @property
    def is_change(self) -> bool:
        return bool(self.change) or self.compares

    @property
    def is_bare(self) -> bool:
        quantity = self.quantity
        return not (quantity.scale or quantity.currency or quantity.unit or self.counts)


_CLAUSE_BREAK = re.compile(r"[;；]|\b(?:while|whereas|but|although)\b|而")
_LIST_BREAK = re.compile(r"[,，、(（—]|\band\b")
_PHRASE_BREAK = re.compile(
    r"[,，、(（—]|\b(?:and|or|from|to|versus|vs|compared|against|than|up|down|with|on(?= [a-z]))\b"
)
_LIST_JOINT = re.compile(r"\s*(?:,|,? ?and|、|和)\s*")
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
# The last figure again, as a share: "$5 million, roughly 4% of sales".
_SHARE = re.compile(rf"\W*(?:or )?(?:{pattern_of('about')} )? +of ")
_RESTATES = re.compile(r"\W*(?:or\b|$)")
# What follows one of these explains a figure, and is no part of its name.
_EXPLAINS = re.compile(
    r"\b(?:primarily|mainly|largely|mostly|chiefly|partially|partly|reflecting|because|despite"
    r"|which|based on|and (?:also )?[a-z]+ed (?:an?|the|its)"
    r"|(?:due|thanks|owing) to|(?:driven|led|helped|hurt) by|as a result"
    r"|while|whereas|although|but)\b|;|, (?=and\b|yet\b|with\b|[a-z]+ing\b)"
    r"|, as (?!of\b|compared\b|an?\b|well\b|at\b|[a-z]+ed\b)|，(?=主要|但|由于|因为|原因)"
)
_TURNS = re.compile(r"\b(?:while|whereas|although|but|despite)\b")
# The verb is left out: "revenue grew 9% but profit only 3%".
_NO_VERB = re.compile(r"\W*(?:and|but|while|whereas)(?: (?!(?:was|were|is|are|of|at|to)\b)\w+)+  ")
_EARLIER_CLAUSE = re.compile(
    r"(?i).*(?:;|\b(?:while|whereas|but)\b|, yet\b)|\W*(?:despite|although) [^,]*,"
)
_NAME = r"[A-Z]\w*(?: [A-Z]\w*)*"
_LAST_NAME = re.compile(rf"(.* (?:in|from|to|at)) ({_NAME})\s*")
_FIRST_NAME = re.compile(rf"\s*({_NAME})(.*)")
_SPAN_OF_TIME = re.compile(r"s? (?:period|from \d{4}|end(?:ed|ing))")
_NOUN = re.compile(r" (?!and\b|in\b|for\b|at\b|as\b)([a-z]+)")


def read_mentions(sentence: str, *, counts_in_words: bool = False) -> list[Mention]:
    found = find_quantities(sentence, counts_in_words=counts_in_words)
    quantities = [quantity for quantity in found if not _says_when(quantity, sentence)]
    if not quantities:
        return []
    text = sentence.replace("*", " ")
    for quantity in quantities:
        start, end = quantity.span
        text = text[:start] + "\0" * (end - start) + text[end:]
    periods = find_periods(text)
    bare = without_periods(text, periods)
    bare = re.sub(r", respectively,(?= of\b)", lambda found: " " * len(found[0]), bare)
    groups = _lists(quantities, bare, text)
    cuts = [_cut(bare, a[-1].span[1], b[0].span[0]) for a, b in pairwise(groups)]
    mentions: list[Mention] = []
    for group, (start, end) in zip(groups, pairwise([0, *cuts, len(text)]), strict=True):
        named = [period for period in periods if start <= period.start < end]
        mentions += _read_clause(group, text, bare, named, start, end)
    return _in_context(mentions)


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


def read_movement(sentence: str) -> Mention | None:
    """ "Inventories fell in 2023", as a level that was fallen to and is not given."""
    end = sole_move(sentence)
    if end is None or _EXPLAINS.search(sentence):
        return None
    if terms_of(without_periods(sentence[end:])) - {"@yoy", "@qoq"}:
        return None
    found = read_mentions(f"{sentence[:end]} to 100 {sentence[end:]}")
    return found[0] if len(found) == 1 and found[0].trend else None


def _lists(quantities: list[Quantity], bare: str, text: str) -> list[list[Quantity]]:
    """Figures that share one clause: a range, or "$5 million and $4 million"."""
    groups = [[quantities[0]]]
    for before, quantity in pairwise(quantities):
        joined = _LIST_JOINT.fullmatch(text, before.span[1], quantity.span[0])
        alike = (before.unit, before.currency) == (quantity.unit, quantity.currency)
        own_noun = _NOUN.match(bare, quantity.span[1])
        listing = joined and alike and not (own_noun and terms_of(own_noun[1]))
        ranged = before.in_range and quantity.in_range and quantity.span[0] - before.span[1] < 6
        # "3,978 homes and 5,548 homes, respectively"
        noun = own_noun[0] if own_noun and "respectively" in text[quantity.span[1] :] else "\0"
        counted = text[before.span[1] : quantity.span[0]] in (f"{noun} and ", f"{noun}, ")
        if listing or ranged or (counted and alike):
            groups[-1].append(quantity)
        else:
            groups.append([quantity])
    return groups


def _cut(bare: str, start: int, end: int) -> int:
    """Where, between two figures, the words about the first give way to those about the second."""
    for pattern in (_CLAUSE_BREAK, _LIST_BREAK, _PHRASE_BREAK):
        for found in pattern.finditer(bare, start, end):
            if not is_inside_a_name(bare, found.start()):
                return found.start()
    return start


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
    noun = _NOUN.match(after)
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
    return _respectively(mentions, before, after)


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


def _respectively(mentions: list[Mention], before: str, after: str) -> list[Mention]:
    """Deals the listed periods, or else the listed labels, out to the listed figures."""
    periods = mentions[0].periods
    if len(periods) == len(mentions):
        return [replace(m, periods=(when,)) for m, when in zip(mentions, periods, strict=True)]
    for side in (before, after):
        pieces = [part for part in re.split(r",|\band\b|[、和]", side) if part.strip()]
        parts = [part for part in pieces if terms_of(part)]
        if len(parts) < len(mentions) and side is after and "respectively" in side:
            parts = pieces[:-1]  # "on a reported and an adjusted basis, respectively"
        if side is before and "respectively" in mentions[0].clause:
            parts = parts[-len(mentions) :]
        if len(parts) == len(mentions):
            parts = _with_shared_words(parts)
            return [
                replace(
                    mention,
                    label=terms_of(part),
                    inherited=(mention.label, *mention.inherited),
                    names=mention.names & terms_of(part),
                    owners=mention.names & terms_of(part),
                )
                for mention, part in zip(mentions, parts, strict=True)
            ]
    return mentions


def _with_shared_words(parts: list[str]) -> list[str]:
    """In "plants in Peru, Chile and Cuba made", what is around a list of names goes with each."""
    first, last = _LAST_NAME.fullmatch(parts[0]), _FIRST_NAME.fullmatch(parts[-1])
    if not (first and last and all(re.fullmatch(rf"\s*{_NAME}\s*", one) for one in parts[1:-1])):
        return parts
    return [f"{first[1]} {name} {last[2]}" for name in (first[2], *parts[1:-1], last[1])]


def _restates(mention: Mention, other: Mention, *, joint: Mention) -> bool:
    """Whether it is the other's change in another unit: "by $350 million, or 3.1%".

    `joint` is the second of the two.
    """
    is_plain = not (mention.change or mention.base) and _RESTATES.match(joint.clause)
    return bool(is_plain) and other.is_change and mention.quantity.unit != other.quantity.unit


def _shares_its_verb(mention: Mention, last: Mention) -> bool:
    is_plain = not (mention.is_change or mention.trend or mention.base)
    is_an_amount = mention.label & METRICS and not re.search("margin|rat(?:e|io)", mention.clause)
    in_percent = mention.quantity.unit == last.quantity.unit == "%"
    words = _NO_VERB.match(mention.clause) if is_plain and is_an_amount and in_percent else None
    return bool(words and not terms_of(words[0]) - METRICS - QUALIFIERS and "ed " not in words[0])


def _is_another_line(mention: Mention, last: Mention) -> bool:
    """ "Against 9% for revenue" is no earlier value of the last figure."""
    of_its_own = mention.label & METRICS - last.label and "  for " in mention.clause
    return mention.base and not mention.trend and bool(of_its_own)


def _like_the_level(mention: Mention, level: Mention | None) -> tuple[When, ...]:
    """In "from 5% in 2022 to 6% in 2023 for the nine months", both years have nine months."""
    if not (mention.base and level and len(level.periods) == len(mention.periods) == 1):
        return mention.periods
    [when], [later] = mention.periods, level.periods
    is_bare_year = when.year and when == When(year=when.year) and later.months and not later.part
    return (when.completed_by(When(months=later.months)),) if is_bare_year else mention.periods


def _waits_for_its_own(
    mention: Mention, later: Sequence[Mention], stated: Sequence[tuple[When, ...]]
) -> bool:
    """In "income of $5, over assets of $80 in 2016 and $90 in 2017", neither year is income's."""
    dated = [other for other in later if other.periods and not other.base]
    own = mention.label & METRICS
    is_first = len(dated) >= len(stated) and len(set(stated)) > 1
    return bool(own and is_first and all(other.label & METRICS - own for other in dated[:1]))


def _in_context(mentions: list[Mention]) -> list[Mention]:
    """Gives each figure what its clause leaves to be understood from the others."""
    stated = [m.periods for m in mentions if m.periods and not m.base and not m.periods[0].earlier]
    main = stated[0] if stated else ()
    done: list[Mention] = []
    for index, mention in enumerate(mentions):
        last = done[-1] if done else None
        following = mentions[index + 1] if index + 1 < len(mentions) else None
        periods = _like_the_level(mention, following)
        anchor = main[-1] if main else When()
        if periods and not periods[0].earlier:
            if not any(when.year for when in periods):
                periods = tuple(when.completed_by(When(year=anchor.year)) for when in periods)
            opens = last is not None and last.base and len(done) == 1
            main = periods if not mention.base and (opens or periods[0].year) else main
        elif not periods and last and last.base and mentions[index - 1].against:
            periods = main = last.against
        elif not periods and last and _is_another_line(mention, last):
            periods, mention = main, replace(mention, base=False)
        elif mention.base or (periods and not mention.is_change):
            periods = (replace(anchor, earlier=True),)
        elif not _waits_for_its_own(mention, mentions[index + 1 :], stated):
            periods = main
        others = [*reversed(mentions[:index]), *mentions[index + 1 :]][:6]
        label, trend, lead = mention.label, mention.trend, ""
        bases = (m.periods for m in mentions[index + 1 : index + 3] if m.base)
        against = mention.against or tuple(
            w for w in next(bases, ()) if (w.year or w.part) and not w.earlier
        )
        if following and not mention.trend and _restates(mention, following, joint=following):
            mention = replace(mention, change=following.change, compares=following.compares)
        if last:
            if _restates(mention, last, joint=mention):
                mention = replace(mention, change=last.change, compares=last.compares)
            elif _shares_its_verb(mention, last):
                mention = replace(mention, change=last.change)
            if mention.is_change and not mention.periods:
                against = against or last.against
            # "up from $4 million" and "Microsoft's $65 billion" go on about the same metric.
            goes_on = mention.is_change and not label - PHRASING - QUALIFIERS - {"net"}
            about_change = mention.base or goes_on or TO.search(mention.clause.rstrip())
            is_share = mention.quantity.unit == "%" != last.quantity.unit
            is_share = is_share and bool(_SHARE.match(mention.clause))
            is_unnamed = not label & METRICS and not mention.names
            if not label or is_share or (about_change and is_unnamed):
                label, lead = label | last.label, last.wording
            elif label < last.label and mention.periods and mention.periods != last.periods:
                label = last.label  # "51% of sales in 2023, and 49% of sales in 2022"
            elif mention.owners and not label & METRICS:
                label |= last.label & METRICS
            if re.match(r"\W*(?:to\b|[至到])", mention.clause):
                trend = trend or last.change or last.trend
        done.append(
            replace(
                mention,
                lead=lead,
                label=label,
                inherited=(*mention.inherited, *(other.label for other in others)),
                owners=mention.owners or (last.owners if last else frozenset()),
                periods=periods,
                trend=trend,
                against=against,
            )
        )
    return done


def contradicts_itself(mentions: list[Mention]) -> bool:
    """Whether the sentence has something rise to less than it rose from, or fall to more."""
    for one, other in pairwise(mentions):
        base, level = (one, other) if one.base else (other, one)
        old, new = base.quantity, level.quantity
        follows = base is other or re.match(r"\W*to\b", level.clause)
        comparable = (old.unit, old.currency) == (new.unit, new.currency) and not level.change
        if (
            base.base
            and not level.base
            and follows
            and comparable
            and min(old.value, new.value) > 0
        ):
            direction = base.trend or level.trend
            if direction * (new.value - old.value) < 0:
                return True
    return False
