from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deep_inquire.errors import UsageError
from deep_inquire.flow.messages import Kind, Message, Watch, decode, encode
from deep_inquire.flow.plain.envelopes import plain_text
from deep_inquire.types.evidence import Evidence, Query, SearchResult
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.runs import Command, Event
from deep_inquire.types.writing import Brief, Written


@cache
def values(annotation):
    """Any value of one of our types, with every field filled in."""
    finite = st.floats(allow_nan=False, allow_infinity=False)
    leaves = {
        str: st.text(max_size=3),
        int: st.integers(-(2**62), 2**62),
        float: finite,
        Decimal: st.decimals(allow_nan=False),
        datetime: st.datetimes(timezones=st.just(UTC)),
        dict[str, float]: st.dictionaries(st.text(), finite, max_size=2),
        dict[str, Any]: st.dictionaries(st.text(), st.lists(st.text() | st.none()), max_size=2),
    }
    if annotation in leaves:
        return leaves[annotation]
    if get_origin(annotation) in (Union, UnionType):
        return st.one_of(*map(values, get_args(annotation)))
    if get_origin(annotation) is tuple:
        return st.lists(values(get_args(annotation)[0]), max_size=1).map(tuple)
    if is_dataclass(annotation):
        hints = get_type_hints(annotation)
        return st.builds(annotation, **{f.name: values(hints[f.name]) for f in fields(annotation)})
    return st.from_type(annotation)


@pytest.mark.parametrize(
    "kind",
    [
        Watch,
        Command,
        Event,
        Query,
        SearchResult,
        Evidence,
        FigureQuery,
        FigureReply,
        Brief,
        Written,
    ],
)
@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(drawn=st.data())
def test_every_message_survives_arrow_unchanged(kind, drawn):
    message = Message("run", "request", Kind.ITEM, 7, drawn.draw(values(kind)))
    array = encode(message)
    assert pa.types.is_struct(array.type.field("body").type)
    assert decode(array, kind) == message


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        ("Why?", "Why?"),
        ("42", "42"),
        ('{"q": 1}', '{"q": 1}'),
        ('{"step_name": "s", "node_results": "Why?", "dataflow_status": true}', "Why?"),
        ('{"node_results": {"q": 1}}', '{"q": 1}'),
    ],
)
def test_other_agents_may_send_a_string_or_an_envelope(sent, read):
    assert plain_text(pa.array([sent])) == read


def test_anything_else_is_refused_by_its_type():
    with pytest.raises(UsageError, match="int64"):
        plain_text(pa.array([1]))
