"""The things that a question sets side by side, and on which points."""

import re
from collections.abc import Sequence

from deep_inquire.text.names import names
from deep_inquire.text.words import terms
from deep_inquire.types.plans import Comparison

COMPARES = re.compile(r"\b(?:compar\w+|contrast|versus|vs\.?|differ(?:s|ences?)?)(?!\w)", re.I)
MOST_THINGS, MOST_POINTS = 5, 5

_LONGEST_THING = 6  # words
_LEAD = re.compile(r"(?i)^(?:\W|\b(?:how|do|does|what|is|are|the|between|on|in|and|their)\b)+")
_BEFORE_POINTS = re.compile(r"(?i) (?:on|in terms of|regarding|with respect to|as to) ")
_BETWEEN_THINGS = re.compile(r"(?i),? (?:and|with|to|from|against) |, ")
_BETWEEN_POINTS = re.compile(r"(?i),? and (?:on )?|[,;] (?:on )?")
_LAST_LINK = re.compile(r"(?i)\b(?:between|in|of|for) $")
_VERSUS = re.compile(r"(?i) (?:versus|vs\.?) ")
_OF_EACH = re.compile(r"(?i)how (?:much|many \w+|\w+) (?:do|are) $")


def checked(things: Sequence[str], points: Sequence[str]) -> Comparison | None:
    things, points = (
        tuple(dict.fromkeys(filter(terms, (one.strip(" ?.") for one in given))))
        for given in (things, points)
    )
    fits = 2 <= len(things) <= MOST_THINGS and len(points) <= MOST_POINTS
    return Comparison(things=things, points=points) if fits else None


def comparison_asked(question: str) -> Comparison | None:
    """It has no points if the question names none."""
    return _spelled_out(question) or _of_listed_names(question)


def _spelled_out(question: str) -> Comparison | None:
    """ "Compare gzip and xz on speed and memory"."""
    opening, *rest = _BEFORE_POINTS.split(_VERSUS.sub(" compare and ", question), maxsplit=1)
    if not (rest and COMPARES.search(opening)):
        return None
    things = _BETWEEN_THINGS.split(_LEAD.sub("", " ".join(COMPARES.sub("", opening).split())))
    if any(len(thing.split()) > _LONGEST_THING or " of " in thing for thing in things):
        return None
    return checked([_LEAD.sub("", thing) for thing in things], _BETWEEN_POINTS.split(rest[0]))


def _of_listed_names(question: str) -> Comparison | None:
    """ "Compare Acme's and Zeta's strategies", or "How much do Acme and Zeta pollute?"."""
    if not (name := "|".join(map(re.escape, sorted(names(question), key=len, reverse=True)))):
        return None
    thing = rf"(?:{name})(?: (?:version )?\d{{1,3}}(?:\.\d+)*\b)?"
    side = rf"{thing}(?:[’']s)?"
    listed = re.search(rf"{side}(?:(?:,? (?:and|with|to|from|versus|vs\.?)|,) {side})+", question)
    if not listed:
        return None
    things = re.findall(thing, listed[0])
    before, after = question[: listed.start()], question[listed.end() :]
    if COMPARES.search(question):
        return checked(
            things,
            [" ".join(_LEAD.sub("", COMPARES.sub("", _LAST_LINK.sub("", before) + after)).split())],
        )
    return checked(things, [f"{before}they{after}"]) if _OF_EACH.match(before) else None
