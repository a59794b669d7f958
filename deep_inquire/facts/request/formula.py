"""The words for one thing asked, as a formula over lines of the accounts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction

from deep_inquire.facts.metrics import OPENING, catalogue
from deep_inquire.facts.request.tokens import Token
from deep_inquire.types.facts import Basis
from deep_inquire.types.requests import Term

_NAMING = ("metric", "word", "basis", "number")
_DEEPEST = 20
_ASKING = re.compile(r"(?i) (?:did|does|do|has|have|was|were|will) ")
_REVENUE = Term(wording="revenue", metric="revenue")


class Unread(Exception):
    """Words that rules cannot account for. The message is for the asker."""


@dataclass
class Formula:
    text: str = ""  # over x0, x1, …
    terms: list[Term] = field(default_factory=list)
    unit: str = ""
    label: str = ""  # where the question's own words are no name for it

    @property
    def is_one_line(self) -> bool:
        return self.text == "x0"

    def name(self, term: Term) -> str:
        alike = [replace(other, wording="") for other in self.terms]
        if replace(term, wording="") not in alike:
            self.terms.append(term)
            alike.append(replace(term, wording=""))
        return f"x{alike.index(replace(term, wording=''))}"


def read_formula(question: str, tokens: Sequence[Token]) -> Formula:
    """`tokens` have no companies or times. Of operations they may have "average" and "change"."""
    return _Parser(question, tokens).formula()


def read_term(question: str, tokens: Sequence[Token]) -> Term:
    named = [token for token in tokens if token.kind in _NAMING]
    if not named:
        raise Unread("a term of its formula is missing")
    metrics = [token for token in named if token.kind == "metric"]
    bases = [token.value for token in named if token.kind == "basis"]
    basis: Basis = "forecast" if "forecast" in bases else "adjusted" if bases else ""
    # In "automotive sales revenue", the last is the metric and the first is part of a name.
    metric = metrics[-1] if len({token.value for token in metrics}) == 1 else None
    words = ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_own = token.kind in _NAMING and token is not metric
        if (is_own and token.value != "forecast") or (token.is_("join") and words):
            gap = "" if before is None or before.end == token.start else " "
            words += gap + question[token.start : token.end]
    words = words.strip(" ,&").removesuffix(" and")
    wording = question[named[0].start : named[-1].end]
    if not metric and _ASKING.search(wording):  # "iPhone units did Apple sell"
        wording = " ".join(question[token.start : token.end] for token in named)
    if metric and words and metric is named[0]:  # "revenue that Apple reported for Japan"
        wording = (
            f"{words} {question[metric.start : metric.end]}{' guidance' * (basis == 'forecast')}"
        )
    return Term(wording=wording, metric=metric.value if metric else "", words=words, basis=basis)


class _Parser:
    def __init__(self, question: str, tokens: Sequence[Token]) -> None:
        self._question = question
        self._tokens = list(tokens)
        self._made = Formula()
        self._depth = 0

    def formula(self) -> Formula:
        is_ratio = any(token.is_("ratio") for token in self._tokens)
        divides = any(t.value in ("to", "/") and t.kind != "word" for t in self._tokens[1:-1])
        if is_ratio and not divides:  # it ends a name: operating ratio, debt ratio
            is_ratio = False
            named = [t for t in self._tokens if t.kind in _NAMING]
            if not (len(named) == 1 and _is_a_ratio(named[0])):
                self._tokens = [
                    replace(t, kind="word", value=self._question[t.start : t.end])
                    if t.is_("ratio") or t.kind == "metric"
                    else t
                    for t in self._tokens
                ]
        kept = (t for t in self._tokens if t.kind != "filler" or (is_ratio and t.value == "to"))
        self._tokens = [t for t in kept if not t.is_("ratio")]
        self._tokens = [
            replace(t, kind="arithmetic", value="/") if is_ratio and t.value == "to" else t
            for t in self._tokens
        ]
        is_portion = self._take("portion")
        text = self._sum()
        first = self._made.terms[0] if self._made.terms else None
        if first is None:
            raise Unread("it names no line")
        if self._take("share"):
            text, self._made.unit = f"{_tight(text)} / {_tight(self._sum())} * 100", "%"
        elif self._take("margin"):
            whole = replace(_REVENUE, words=first.words if first.metric and not first.basis else "")
            text, self._made.unit = f"{_tight(text)} / {self._made.name(whole)} * 100", "%"
        elif is_portion:  # "what share of revenue came from Services"
            if not (first.metric and first.words and text == "x0"):
                raise Unread("it is not plain what is to be a share of what")
            whole = Term(wording=catalogue()[first.metric].label, metric=first.metric)
            text, self._made.unit = f"x0 / {self._made.name(whole)} * 100", "%"
            self._made.label = f"{first.words} share of {whole.wording}"
        if self._tokens:
            rest = self._question[self._tokens[0].start : self._tokens[-1].end]
            raise Unread(f"“{rest}” was not understood")
        self._made.text = text
        self._made.unit = self._made.unit or unit_of(text).strip("x")
        return self._made

    def _take(self, *signs: str) -> str:
        return self._tokens.pop(0).value if self._tokens and self._tokens[0].is_(*signs) else ""

    def _sum(self) -> str:
        text = self._product()
        while sign := self._take("+", "-", "after"):
            text += f" {'+' if sign == '+' else '-'} {self._product()}"
            while sign != "+" and self._take("join"):  # "after dividends and buybacks"
                text += f" - {self._product()}"
        return text

    def _product(self) -> str:
        text = self._factor()
        while sign := self._take("*", "/"):
            text += f" {sign} {self._factor()}"
        return text

    def _factor(self) -> str:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Unread("its formula is nested too deeply")
        try:
            return self._bare_factor()
        finally:
            self._depth -= 1

    def _bare_factor(self) -> str:
        if self._take("("):
            inner = self._sum()
            if not self._take(")"):
                raise Unread("a bracket in its formula is not closed")
            return _tight(inner)
        if self._tokens and self._tokens[0].kind == "operations":
            operation, name = self._tokens.pop(0).value, self._factor()
            if operation not in ("average", "change") or not name.isalnum():
                raise Unread("its formula takes an average or a change of more than one line")
            mean = f"(({OPENING}{name} + {name}) / 2)"
            return mean if operation == "average" else f"({name} - {OPENING}{name})"
        run: list[Token] = []
        while self._tokens and (self._tokens[0].kind in _NAMING or self._joins_a_name(run)):
            run.append(self._tokens.pop(0))
        if len(run) == 1 and run[0].kind == "number":
            return _constant(run[0].value)
        term = read_term(self._question, run)
        if term.metric == "dividends" and self._made.terms:  # the total paid, not each share's
            term = replace(term, metric="dividends_paid")
        if term.metric and self._made.terms and catalogue()[term.metric].kind in ("document",):
            raise Unread(f"“{term.wording}” is no figure")
        return self._made.name(term)

    def _joins_a_name(self, run: Sequence[Token]) -> bool:
        """ "Home and Accessories" may be one name. Between two metrics, "and" parts them."""
        following = self._tokens[1:2]
        is_between_words = run and following and following[0].kind == "word"
        return self._tokens[0].is_("join") and bool(is_between_words)


def divides_by_a_line(text: str) -> bool:
    return bool(re.search(r"/ \(*(?:opening_)?x", text))


def unit_of(text: str) -> str:
    """Of a formula that divides one line by another."""
    if not divides_by_a_line(text):
        return ""
    return "days" if re.search(r"\b36[05]\b", text) else "%" if re.search(r"\b100\b", text) else "x"


def _is_a_ratio(token: Token) -> bool:
    return token.kind == "metric" and catalogue()[token.value].kind == "ratio"


def _constant(digits: str) -> str:
    try:
        number = Fraction(Decimal(digits.replace(",", "")))
    except ArithmeticError:
        raise Unread(f"“{digits}” is not a number") from None
    return (
        str(number) if number.denominator == 1 else f"({number.numerator} / {number.denominator})"
    )


def _tight(text: str) -> str:
    return text if text.isalnum() else f"({text})"
