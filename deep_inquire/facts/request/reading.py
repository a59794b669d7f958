"""A question, read by rules into a request. A word that they cannot place is never dropped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import cast

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import KNOWN, Directory, name_key
from deep_inquire.facts.companies.mentions import Mention
from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.facts.request.clauses import Clauses, read_clauses
from deep_inquire.facts.request.definitions import with_definitions
from deep_inquire.facts.request.formula import Formula, Unread, read_formula, read_term
from deep_inquire.facts.request.lists import (
    NAMING,
    as_a_comparison,
    as_one_sum,
    blocks_of,
    companies_of,
    is_about_now,
    is_dated,
    items_of,
    operations_of,
    split_at_joints,
    whole_and_parts,
)
from deep_inquire.facts.request.signs import asks_for_a_number, is_open, metrics_in
from deep_inquire.facts.request.subjects import companies_in
from deep_inquire.facts.request.tokens import CURRENCIES, Token, listed, tokenize
from deep_inquire.text.patterns import lowered
from deep_inquire.types.requests import Asked, Breakdown, Operation, Request, Term, Timeframe

MOST_ASKED = 24
_MOST_UNKNOWN = 6  # words; with more it is a question in prose, which rules do not read
_LONGEST_NAME = 4  # words, of a line that no metric names
_LINKS = frozenset(("of", "for", "from", "in", "the", "total", "us", "and", "s"))
_BROAD = listed("broad")
_METHOD = re.compile(r"(?i)\W*how (?:does|do)\b(?!.*\b(?:compare|rank|vs|versus)\b)")
_MARKET, _MEASURES, _WANTS_WORDS = (
    listed("market"),
    listed("measures") | listed("abbreviations"),
    listed("wants_words"),
)
_MARGINS = ("gross_margin", "operating_margin", "net_margin")
_SPENDING = re.compile(r"(?i)\b(?:spen[dt]|spending|buybacks?|repurchases?|pa(?:y|id))\b")
# In "how much cash did it pay in dividends", cash is not the line.
_PAID_IN_CASH = re.compile(
    r"(?i) (?:did|does|has|was) (?:\S+ ){0,5}?(?:spen[dt]|pa(?:y|id))(?: out)? (?:in|on|for|as)\b"
    r"(?! (?:fiscal|FY|Q\d|\d))"
)
_IN_CURRENCY = re.compile(rf"(?i)\b(?:in|to|into) ({'|'.join(CURRENCIES)})\b")
_AVERAGE_DAYS = re.compile(r"(?i)\b(\d{1,3})[ -]?days?\b")
_FORM = re.compile(r"(?i)\b(10|8|20)-?([kqf])\b")
_NOT_A_TIME = re.compile(r"(?i)52.week|\b(?:10.?[kq]|8.?k|20.?f)\b")


def read_request(
    question: str,
    today: date,
    directory: Directory | None = None,
    *,
    guess: bool = False,
    rows: Iterable[str] = (),
) -> Request:
    """`directory` has the companies that may be meant. See `companies_in` for `guess`.

    Where the question repeats one of the labels in `rows`, that is one name, whatever is in it.
    """
    companies = companies_in(question, directory or Directory(), guess=guess)
    clauses = read_clauses(question, companies)
    is_listed = _has_accounts(companies, directory or Directory())
    reader = _Reader(clauses, companies, today, rows, is_listed=is_listed)
    words = {token.value.lower() for token in reader.tokens if token.kind == "word"}
    wants_words = bool(words & _WANTS_WORDS or _METHOD.match(question))
    asked = [] if len(words) > _MOST_UNKNOWN and not reader.counts else list(reader.asked())
    if wants_words:
        asked = [replace(one, tentative=True) for one in asked]
    try:
        when = reader.timeframe(reader.tokens)
    except UsageError:
        when = Timeframe()
    return Request(
        companies=tuple(dict.fromkeys(mention.text for mention in companies)),
        asked=tuple(dict.fromkeys(asked))[:MOST_ASKED],
        when=when,
        forms=reader.forms,
        wants_words=wants_words,
    )


def read_line(text: str, today: date) -> list[Asked]:
    """The words for a line or a formula alone, in which no name is taken for a company."""
    return list(_Reader(Clauses(text, [(0, len(text))]), [], today).asked())


def _has_accounts(companies: Sequence[Mention], directory: Directory) -> bool:
    """With no company named, it is any of those that the directory has."""
    known = (
        name_key(one.text) in KNOWN or directory.starting(one.text) or directory.by_ticker(one.text)
        for one in companies
    )
    return any(known) if companies else bool(directory)


class _Reader:
    def __init__(
        self,
        clauses: Clauses,
        companies: list[Mention],
        today: date,
        rows: Iterable[str] = (),
        *,
        is_listed: bool = False,
    ) -> None:
        self._clauses, self._today = clauses, today
        self._text = text = clauses.text
        masked = text
        for mention in companies:  # a name may hold a metric's word: Realty Income
            masked = (
                masked[: mention.start]
                + "§" * (mention.end - mention.start)
                + masked[mention.end :]
            )
        metrics = metrics_in(masked, companies)
        # "Revenue, from the latest 10-K" asks for a figure, and only says where it is.
        is_where = any(m.metric.kind != "document" for m in metrics)
        tokens = tokenize(masked, companies, metrics, rows)
        self._all = as_a_comparison([self._in_context(token, is_where) for token in tokens], text)
        self.tokens: list[Token] = []
        for start, end in clauses.asking:
            self.tokens += [Token("arithmetic", "join", start, start)] * bool(
                self.tokens and self._starts_anew(start, end)
            )
            self.tokens += (token for token in self._all if start <= token.start < end)
        self.forms = tuple(f"{a}-{b.upper()}" for a, b in _FORM.findall(text))
        self.counts, self._is_open = asks_for_a_number(text), is_open(text)
        # Without a company or a time, "how much" is as likely to be about a program or a planet.
        self._is_business = is_listed or is_dated(self.tokens)

    def _starts_anew(self, start: int, end: int) -> bool:
        return any(t.kind == "metric" and start <= t.start < end for t in self._all)

    def _in_context(self, token: Token, is_where: bool) -> Token:
        said = self._text[token.start : token.end].lower()
        if token.kind == "metric":
            if is_where and token.value in ("filings", "earnings_release"):
                return replace(token, kind="filler")
            if token.value == "dividends" and _SPENDING.search(self._text):
                return replace(token, value="dividends_paid")
            if token.value == "cash" and _PAID_IN_CASH.match(self._text, token.end):
                return replace(token, kind="filler")
            if said in ("margin", "margins"):
                return replace(token, kind="arithmetic", value="margin")
        elif said == "to":
            return replace(token, kind="filler", value="to")
        return token

    def timeframe(self, tokens: Sequence[Token]) -> Timeframe:
        text = " ".join(
            self._text[t.start : t.end] if t.kind != "company" else "§"
            for t in tokens
            if t.kind not in ("metric", "by") and t.value not in ("yoy", "cagr")
        )
        # A range is often written with a hyphen alone, which is no token.
        text = (
            re.sub(r"(?<=\d) (?=(?:FY)?\d)", " - ", text)
            if re.search(r"\d-(?:FY)?\d{2,4}\b(?!-)", self._text)
            else text
        )
        is_averaged = any(token.value == "moving_average" for token in tokens)
        text = _NOT_A_TIME.sub("", _AVERAGE_DAYS.sub("", text) if is_averaged else text)
        return read_when(text, self._today)

    def asked(self) -> Iterator[Asked]:
        for block in blocks_of(self.tokens):
            block, both = whole_and_parts(block, self._text)
            companies = companies_of(block) or companies_of(self.tokens)
            items = items_of(block)
            if len(companies) < 2:
                items = as_one_sum(items)
            own_times = sum(map(is_dated, items)) == len(items) > 1
            shared = block if is_dated(block) else self.tokens
            for number, item in enumerate(items):
                operations = operations_of(item, items[:number], items[number + 1 :], self._text)
                timed = item if own_times or is_about_now(item, shared) else shared
                for one in self._read(item, timed, operations):
                    for by in ("", both) if both else (one.by,):
                        yield replace(one, entities=companies, by=cast(Breakdown, by))

    def _read(
        self, item: list[Token], timed: Sequence[Token], operations: list[Operation]
    ) -> Iterator[Asked]:
        metrics = [catalogue()[token.value] for token in item if token.kind == "metric"]
        is_market = any(metric.kind in ("market", "document") for metric in metrics)
        # A current margin is the latest one. Current tax and current debt are parts.
        is_latest = metrics and all(metric.kind in ("ratio", "per_share") for metric in metrics)
        passed = _WANTS_WORDS | (_MARKET if is_market else {"current"} if is_latest else set())
        item = _without_broad_words(item)
        content = [
            t
            for t in item
            if t.kind not in ("company", "time", "by") and t.value.lower() not in passed
        ]
        content = _trimmed(content)
        named = [t for t in content if t.kind in NAMING or t.is_("margin")]
        if not named:
            for token in (t for t in content if t.kind == "basis"):  # "revenue and guidance"
                said = self._text[token.start : token.end]
                term = Term(wording=said, words=said)
                yield Asked(label=said, terms=(term,), tentative=True, unread="it names no line")
            return
        first = next(t for t in content if t.kind not in ("filler", "operations"))
        is_formula = any(t.is_("/", "*", "+", "-") for t in content)
        label = " ".join(
            self._text[t.start : t.end]
            for t in content
            if first.start <= t.start <= named[-1].start
            and (t.kind != "operations" or (is_formula and t.value in ("average", "change")))
        )
        label = re.sub(r" (?=[,)])|(?<=\() ", "", label) + ")" * (
            label.count("(") - label.count(")")
        )
        words = {t.value.lower() for t in named}
        is_terse = len(named) <= _LONGEST_NAME and is_dated(timed) and not self._is_open
        is_line = (metrics or words & _MEASURES or is_terse) and self._is_one_phrase(item, named)
        currency = _IN_CURRENCY.search(self._text)
        blank = Asked(
            label=label,
            terms=(Term(wording=label, words=label),),
            by=cast(Breakdown, next((t.value for t in item if t.kind == "by"), "")),
            currency=CURRENCIES[lowered(currency[1])] if currency else "",
            average_days=tuple(
                int(days) for days in _AVERAGE_DAYS.findall(self._text) if int(days)
            ),
            forms=self.forms,
            tentative=not (is_line or (self.counts and (metrics or self._is_business))),
        )
        try:
            blank = replace(blank, when=self.timeframe(timed))
            _check_sense(item, blank.when)
            for formula, excluded in self._formulas(content, blank.when, operations):
                formula = with_definitions(formula, self._clauses, self._all, blank.when)
                if not formula.is_one_line:
                    _check_formula(item, formula)
                only = formula.terms[0]
                yield replace(
                    blank,
                    label=only.wording if formula.is_one_line and not excluded else label,
                    terms=tuple(formula.terms),
                    formula="" if formula.is_one_line else formula.text,
                    unit=formula.unit,
                    excluding=excluded,
                    operations=tuple(operations),
                )
        except (Unread, UsageError) as error:
            yield replace(blank, unread=str(error))

    def _is_one_phrase(self, item: list[Token], named: list[Token]) -> bool:
        """Whether its unknown words can be a line's name, and not a sentence about one."""
        if not any(token.kind == "word" for token in named):
            return True
        first, last = item.index(named[0]), item.index(named[-1])
        for token, following in pairwise(item[first : last + 1]):
            if token.kind == "filler" and token.value.lower() not in _LINKS:
                return False
            if token.kind == "company" and following.kind not in ("filler", "time"):
                return False
        # "Does Apple hedge revenue?" has a verb where "Is Apple's Mac revenue up?" has a name.
        before = self._text[: named[0].start]
        return not self._is_open or bool(re.search(r"['’]s? (?:\S*\d\S* |fiscal )*$", before))

    def _formulas(
        self, content: list[Token], when: Timeframe, operations: list[Operation]
    ) -> Iterator[tuple[Formula, tuple[Term, ...]]]:
        cut = next((n for n, token in enumerate(content) if token.is_("excluding")), len(content))
        if cut < len(content) and not any(
            t.kind == "metric" or t.is_("margin") for t in content[:cut]
        ):
            content[cut], cut = replace(content[cut], kind="word"), len(content)  # "Asia ex Japan"
        excluded = tuple(
            read_term(self._text, part) for part in split_at_joints(content[cut + 1 :])
        )
        content = _with_inner_operations(content[:cut], when, operations)
        margin = next((n for n, token in enumerate(content) if token.is_("margin")), None)
        if margin is not None and not any(token.kind == "metric" for token in content):
            # "Margins" are all three. After other words "margin" ends a name: net interest margin.
            content[margin] = replace(content[margin], kind="word", value="margin")
            rest = [token for token in content if token is not content[margin]]
            term = read_term(self._text, rest) if any(t.kind in NAMING for t in rest) else None
            if term is None or self._text[: content[margin].end].lower().endswith("margins"):
                for name in _MARGINS:
                    wording = f"{term.wording if term else ''} {catalogue()[name].label}".strip()
                    one = Term(wording=wording, metric=name, words=term.words if term else "")
                    yield Formula("x0", [one]), excluded
                return
        yield read_formula(self._text, content), excluded


def _check_sense(item: list[Token], when: Timeframe) -> None:
    """Raises Unread for a period or a sum over time that cannot be meant as it would be read."""
    for token in item:
        if token.kind == "word" and re.fullmatch(r"(?i)Q[05-9]|[05-9]Q\d*", token.value):
            raise Unread(f"{token.value} is no quarter")
    said = [token.value for token in item if token.kind == "operations"]
    if said[:2] in (["change", "average"], ["difference", "average"], ["growth", "average"]):
        raise Unread("it asks for the change in an average; ask for each average")
    named = [number for number, token in enumerate(item) if token.kind in NAMING]
    is_list = named and any(token.is_("join") for token in item[named[0] : named[-1]])
    is_one_time = len(when.points) < 2 and not when.count and len(companies_of(item)) < 2
    if said[:1] in (["sum"], ["difference"]) and is_list and is_one_time:
        raise Unread("it is not plain which lines it combines; write it as A + B or A - B")


def _check_formula(item: list[Token], formula: Formula) -> None:
    """Raises Unread where its terms would lose what sets them apart. A grid's column keeps it."""
    signs = [token.start for token in item if token.is_("+", "-", "*", "/")]
    if not signs:
        return
    for number, following in pairwise(item):
        if number.kind == "number" and following.value == "%" and number.value != "100":
            raise Unread(f"write {number.value}% in its formula as a decimal, or use a grid")
    times = [token for token in item if token.kind == "time"]
    named = [token.start for token in item if token.kind == "metric"]
    if len(named) > len(formula.terms) and any(
        one.value != other.value and any(one.start < sign < other.start for sign in signs)
        for one, other in pairwise(times)
    ):
        raise Unread("its terms are of different periods, which only a grid's column can be")
    rates = (t for t in item if t.kind == "operations" and t.value in ("growth", "cagr"))
    if named and any(named[0] < rate.start < signs[-1] for rate in rates):
        raise Unread("it computes with a rate of growth, which only a grid's column can")
    percents = [bool(t.metric) and catalogue()[t.metric].unit == "%" for t in formula.terms]
    has_constant = re.search(r"(?<!\w)\d+\)* [-+]|[-+] \(*\d", formula.text)
    if any(percents) and (has_constant or not all(percents)):
        raise Unread("it mixes a percentage with other figures, which only a grid's column can")


def _without_broad_words(item: list[Token]) -> list[Token]:
    """They stay where they may be part of a name, as in "remaining performance obligation"."""
    owner = next((token.start for token in item if token.kind == "company"), 0)
    last = max((token.start for token in item if token.kind in NAMING), default=0)
    return [
        token
        for token in item
        if not (token.value.lower() in _BROAD and (token.start < owner or token.start == last))
    ]


def _trimmed(tokens: list[Token]) -> list[Token]:
    """Without the brackets and joints that held only what has been taken out."""
    kept: list[Token] = []
    for token in tokens:
        if token.is_(")") and (opened := [n for n, t in enumerate(kept) if t.is_("(")]):
            inside, before = kept[opened[-1] + 1 :], kept[: opened[-1]]
            named = {t.value for t in inside if t.kind != "filler"}
            if named <= {t.value for t in before if t.kind == "metric"}:
                kept = before
                continue
        kept.append(token)
    useful = [
        n
        for n, t in enumerate(kept)
        if t.kind in (*NAMING, "basis") or t.is_("margin", ")", "(", "ratio", "share", "portion")
    ]
    return [
        t
        for n, t in enumerate(kept)
        if t.kind != "arithmetic" or (useful and useful[0] <= n <= useful[-1])
    ]


def _with_inner_operations(
    content: list[Token], when: Timeframe, operations: list[Operation]
) -> list[Token]:
    """Keeps "average" and "change" inside a formula, and takes them off `operations`."""
    kept = []
    seen_arithmetic = False
    for number, token in enumerate(content):
        seen_arithmetic |= token.kind == "arithmetic" and not token.is_("join")
        following = next((t for t in content[number + 1 :] if t.kind != "filler"), None)
        is_balance = (
            following
            and following.kind == "metric"
            and catalogue()[following.value].kind == "balance"
        )
        one_period = len(when.points) < 2 and (when.count or 1) == 1
        is_inner = (
            following
            and following.kind == "metric"
            and (seen_arithmetic or (token.value == "average" and is_balance and one_period))
        )
        if token.kind != "operations":
            kept.append(token)
        elif token.value in ("average", "change") and is_inner:
            kept.append(token)
            operations[:] = [name for name in operations if name != token.value]
    return kept
