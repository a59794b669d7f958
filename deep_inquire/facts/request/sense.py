"""Requests that rules can read, but that cannot be meant as they would be read."""

import re
from itertools import pairwise

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.request.formula import Formula, Unread
from deep_inquire.facts.request.lists import (
    NAMING,
    companies_of,
)
from deep_inquire.facts.request.tokens import Token
from deep_inquire.types.requests import Timeframe


def check_sense(item: list[Token], when: Timeframe) -> None:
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


def check_formula(item: list[Token], formula: Formula) -> None:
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
