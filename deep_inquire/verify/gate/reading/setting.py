"""The period and the subject that a sentence leaves to its heading or to the sentence before."""

import re
from dataclasses import replace

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.facts.vocabulary import PHRASING
from deep_inquire.text.cleaning import plain
from deep_inquire.verify.gate.stream import Segment

_PRONOUN = re.compile(r"(?:It|That|This|They)\b")


def with_owner_meant(mentions: list[Mention], segment: Segment) -> list[Mention]:
    """After a sentence about a segment, "its margin" is the segment's and not the company's."""
    if segment.kind != "sentence" or not segment.body.startswith(("Its ", "Their ")):
        return mentions
    earlier = read_mentions(plain(segment.before))
    owners = earlier[0].owners if earlier else frozenset()
    return [replace(m, label=m.label | owners, owners=owners or m.owners) for m in mentions]


def in_setting(mentions: list[Mention], segment: Segment) -> list[Mention]:
    """The figures, with what their own sentence does not say filled in."""
    if segment.kind != "sentence" or not (segment.before or segment.heading):
        return mentions
    before = plain(segment.before)
    if not (segment.period or periods_in(segment.body)):
        named = periods_in(before) or periods_in(segment.heading)
        if len(set(named)) == 1 and named[0].year:
            mentions = [replace(m, periods=(replace(named[0], earlier=m.base),)) for m in mentions]
    if _PRONOUN.match(segment.body) and not any(m.label - PHRASING for m in mentions):
        earlier = read_mentions(before)
        if earlier and all(m.label - PHRASING <= earlier[0].label for m in earlier):
            subject = earlier[0]
            label = subject.label - PHRASING
            mentions = [replace(m, label=m.label | label, owners=subject.owners) for m in mentions]
    return mentions
