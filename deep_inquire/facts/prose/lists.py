"""Figures that share a clause, and the labels or periods that are dealt out to them."""

import re
from dataclasses import replace
from itertools import pairwise

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.vocabulary import (
    terms_of,
)
from deep_inquire.text.numbers import Quantity

_LIST_JOINT = re.compile(r"\s*(?:,|,? ?and|、|和)\s*")
_NAME = r"[A-Z]\w*(?: [A-Z]\w*)*"
_LAST_NAME = re.compile(rf"(.* (?:in|from|to|at)) ({_NAME})\s*")
_FIRST_NAME = re.compile(rf"\s*({_NAME})(.*)")
NOUN = re.compile(r" (?!and\b|in\b|for\b|at\b|as\b)([a-z]+)")


def in_lists(quantities: list[Quantity], bare: str, text: str) -> list[list[Quantity]]:
    """Figures that share one clause: a range, or "$5 million and $4 million"."""
    groups = [[quantities[0]]]
    for before, quantity in pairwise(quantities):
        joined = _LIST_JOINT.fullmatch(text, before.span[1], quantity.span[0])
        alike = (before.unit, before.currency) == (quantity.unit, quantity.currency)
        own_noun = NOUN.match(bare, quantity.span[1])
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


def respectively(mentions: list[Mention], before: str, after: str) -> list[Mention]:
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
            # In "in Asia and Europe, where sales rose", the last words are all the items'.
            is_shared = pieces and re.match(r"\s*(?:where|which|whose|with)\b", pieces[-1])
            parts = [] if is_shared else parts[-len(mentions) :]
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
