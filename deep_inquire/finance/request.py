"""A question, read by rules into what is wanted."""

import re
from dataclasses import dataclass, replace
from datetime import date

from deep_inquire.facts.companies.directory import NAMES
from deep_inquire.facts.companies.mentions import PLACES, Mention, words_of
from deep_inquire.facts.metrics import Metric, MetricMention, catalogue
from deep_inquire.facts.periods.ranges import When, read_when
from deep_inquire.finance.routing import Operation, metrics_in, operations_in
from deep_inquire.text.patterns import lowered

_SPENDING = re.compile(r"(?i)\b(?:spen[dt]|spending|buybacks?|repurchases?|pa(?:y|id) out)\b")
_UNREPORTED = frozenset(NAMES["unreported"].split())
_CURRENCIES = {word: code for code, words in NAMES["currencies"].items() for word in words}
_IN_CURRENCY = re.compile(rf"(?i)\b(?:in|to|into) ({'|'.join(_CURRENCIES)})\b")
_AVERAGE_DAYS = re.compile(r"(?i)\b(\d{1,3})[ -]?days?\b")
_FORM = re.compile(r"(?i)\b(?:10-[kq]|8-k|20-f)\b")
_PER_SHARE = re.compile(r"(?i) per (?:\w+ )?share")
_NARROWING = re.compile(r"(?:['’]s?)? (?:growth )?(?:from|in|by|for|per|of) (?:the |its )?")


@dataclass(frozen=True, kw_only=True)
class Request:
    metrics: tuple[Metric, ...]
    when: When
    operations: frozenset[Operation] = frozenset()
    currency: str = ""  # to convert to
    average_days: tuple[int, ...] = ()  # the lengths of moving averages
    forms: tuple[str, ...] = ()  # of filings: "10-K"
    qualifier: str = ""  # narrows the metric to what statements do not give: "iPhone", "adjusted"


def read_request(question: str, companies: list[Mention], today: date) -> Request:
    text = question
    for mention in companies:  # a name may hold a metric's word: Realty Income
        text = text[: mention.start] + "§" * (mention.end - mention.start) + text[mention.end :]
    metrics = metrics_in(text, companies)
    # "Revenue, from the latest 10-K" asks for a figure, and only says where it is.
    metrics = [m for m in metrics if m.metric.name != "filings"] or metrics
    if _SPENDING.search(text):  # then "dividends" are the total paid, not the amounts per share
        paid = catalogue()["dividends_paid"]
        metrics = [replace(m, metric=paid) if m.metric.name == "dividends" else m for m in metrics]
    currency = _IN_CURRENCY.search(text)
    averaged = any(mention.metric.name == "moving_average" for mention in metrics)
    timing = re.sub(r"(?i)52.week|\b(?:10.[kq]|8.k|20.f)\b", "", text)
    wording = text
    for metric in metrics:
        wording = (
            wording[: metric.start] + " " * (metric.end - metric.start) + wording[metric.end :]
        )
    return Request(
        metrics=tuple(dict.fromkeys(mention.metric for mention in metrics)),
        when=read_when(_AVERAGE_DAYS.sub("", timing) if averaged else timing, today),
        operations=operations_in(wording),
        currency=_CURRENCIES[lowered(currency[1])] if currency else "",
        average_days=tuple(int(days) for days in _AVERAGE_DAYS.findall(text) if int(days)),
        forms=tuple(form.upper() for form in _FORM.findall(text)),
        qualifier=_qualifier(text, metrics),
    )


def _qualifier(text: str, metrics: list[MetricMention]) -> str:
    unusual = [word for word in words_of(text) if not word.ordinary]
    for word in unusual:
        if word.text.lower() in _UNREPORTED:
            return word.text
    for metric in (m for m in metrics if m.metric.kind not in ("market", "document")):
        if metric.metric.kind != "per_share" and _PER_SHARE.match(text, metric.end):
            return "per share"
        for word in unusual:
            if text[word.end : metric.start] in (" ", "'s ", "’s ") and not _is_verb(word.text):
                before = (w for w in unusual if text[w.end : word.start] == " ")
                return text[next(before, word).start : word.end]
            narrowed = _NARROWING.fullmatch(text[metric.end : word.start])
            if narrowed and word.text.lower() not in _CURRENCIES:
                return word.text
    return next((word.text for word in unusual if word.text.lower() in PLACES), "")


def _is_verb(word: str) -> bool:
    return word.islower() and word.endswith(("ed", "ly"))
