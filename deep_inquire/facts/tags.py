"""A fact as its filer tagged it. The tag wins over whatever the layout seemed to say."""

import re
from dataclasses import replace

from deep_inquire.facts.metrics import metric_tagged
from deep_inquire.facts.periods.calendars import months_in
from deep_inquire.facts.periods.dating import Calendar
from deep_inquire.types.documents import Tag
from deep_inquire.types.facts import Fact, When

# It says that a segment's figure is before eliminations, and names no segment itself.
_NEUTRAL = "ConsolidationItemsAxis=OperatingSegmentsMember"
_WORD_BREAK = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?<!\bI)")


def with_tag(fact: Fact, tag: Tag, calendar: Calendar) -> Fact:
    months = months_in(tag.start, tag.end) if tag.start else 0
    when = When(year=tag.end.year, months=months, month=tag.end.month, day=tag.end.day)
    axes = tuple(axis for axis in tag.axes if axis != _NEUTRAL) or tag.axes
    is_opening = fact.end == tag.end and not tag.start and not all(w.day for w in fact.periods)
    metric = metric_tagged(tag.name.rpartition(":")[2])
    return replace(
        fact,
        value=tag.value,
        unit=tag.unit,
        scale=max(tag.scale, 0),
        segment=", ".join(words_of_tag(axis.partition("=")[2]) for axis in axes),
        metric=""
        if is_opening
        else metric.name
        if metric
        else ""
        if tag.name.startswith("us-gaap")
        else fact.metric,
        periods=fact.periods if is_opening else (calendar.date(when, not tag.start).when,),
        start=tag.start,
        end=tag.end,
        tag=tag.name,
        axes=axes,
        anchor=tag.anchor,
    )


def words_of_tag(name: str) -> str:
    """ "GreaterChinaSegmentMember" is "Greater China"."""
    name = re.sub(r"(?:Segment)?Member$", "", name.rpartition(":")[2]) or name
    return _WORD_BREAK.sub(" ", name).replace(" And ", " and ")
