"""A question's tokens, read into the things that it asks for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import cast

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.mentions import Mention
from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.facts.request.clauses import Clauses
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
from deep_inquire.facts.request.sense import check_formula, check_sense
from deep_inquire.facts.request.signs import asks_for_a_number, is_open, metrics_in
from deep_inquire.facts.request.tokens import CURRENCIES, Token, listed, tokenize
from deep_inquire.facts.request.trimming import trimmed, with_inner_operations, without_broad_words
from deep_inquire.text.patterns import lowered
from deep_inquire.types.requests import Asked, Breakdown, Operation, Term, Timeframe

_LONGEST_NAME = 4  # words, of a line that no metric names
_LINKS = frozenset(("of", "for", "from", "in", "the", "total", "us", "and", "s"))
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


class Reader:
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
            if t.kind not in ("metric", "by") or t.value in ("earnings_release", "transcript")
            if t.value not in ("yoy", "cagr")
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
        item = without_broad_words(item)
        content = [
            t
            for t in item
            if t.kind not in ("company", "time", "by") and t.value.lower() not in passed
        ]
        content = trimmed(content)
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
            check_sense(item, blank.when)
            for formula, excluded in self._formulas(content, blank.when, operations):
                formula = with_definitions(formula, self._clauses, self._all, blank.when)
                if not formula.is_one_line:
                    check_formula(item, formula)
                only = formula.terms[0]
                yield replace(
                    blank,
                    label=only.wording
                    if formula.is_one_line and not excluded
                    else formula.label or label,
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
        content = with_inner_operations(content[:cut], when, operations)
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
