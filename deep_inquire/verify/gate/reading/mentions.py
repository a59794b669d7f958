"""The figures that a sentence or a table's row claims."""

import re
from dataclasses import replace

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.facts.prose.versions import designations_in
from deep_inquire.facts.tables.units import read_units, scaled
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.text.designations import Designation
from deep_inquire.verify.gate.reading.asides import without_asides
from deep_inquire.verify.gate.reading.rows import row_designations, row_mentions
from deep_inquire.verify.gate.stream import Segment

_OWN_UNITS = re.compile(r"(?i)\bin (?:thousands|millions|billions)\b")


def mentions_of(segment: Segment, text: str) -> list[Mention]:
    return [as_understood(mention, segment) for mention in _as_written(segment, text)]


def designations_of(segment: Segment, text: str) -> list[Designation]:
    if segment.kind == "row":
        return row_designations(text, segment.header)
    return designations_in(text)


def as_understood(mention: Mention, segment: Segment) -> Mention:
    """With the company and the period that went without saying. A forecast is of a later one."""
    mention = replace(mention, owners=mention.owners or terms_of(segment.company))
    period = segment.period
    if not period or "@forecast" in mention.words or any(when.year for when in mention.periods):
        return mention
    periods = tuple(
        when if when.earlier else replace(when, year=period.year) for when in mention.periods
    )
    return replace(mention, periods=periods or (period,))


def _as_written(segment: Segment, text: str) -> list[Mention]:
    if segment.kind == "row":
        return row_mentions(text, segment.header, segment.caption)
    mentions = read_mentions(without_asides(text))
    if not (stated := _OWN_UNITS.search(text)):
        return mentions
    scale = read_units(stated[0]).scale
    return [
        m if m.quantity.scale or m.quantity.unit else replace(m, quantity=scaled(m.quantity, scale))
        for m in mentions
    ]
