"""Our dataclasses as Arrow structs. The schema comes from the annotations, so it cannot drift."""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import pyarrow as pa

from deep_inquire.errors import UsageError


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Column:
    """An Arrow type, with the ways to and from the plain values that pyarrow takes and gives."""

    type: pa.DataType
    pack: Callable[[Any], Any] = _same
    unpack: Callable[[Any], Any] = _same


def _utf8(text: str) -> str:
    # Arrow refuses the lone surrogates that bad JSON or a file's name can hold.
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _int64(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise UsageError("A whole number is too large to send: the limit is 64 bits.")
    return number


_SCALARS: dict[Any, Column] = {
    str: Column(pa.string(), _utf8),
    int: Column(pa.int64(), _int64),
    float: Column(pa.float64(), float),
    bool: Column(pa.bool_()),
    bytes: Column(pa.binary()),
    date: Column(pa.date32()),
    # Arrow's own types would fix one time zone, or one scale, for every value.
    datetime: Column(pa.string(), datetime.isoformat, datetime.fromisoformat),
    Decimal: Column(pa.string(), str, Decimal),
    dict[str, float]: Column(pa.map_(pa.string(), pa.float64()), lambda d: [*d.items()], dict),
    dict[str, Any]: Column(pa.string(), json.dumps, json.loads),
}


@cache
def column(annotation: Any) -> Column:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if origin is Literal:
        return _SCALARS[type(arguments[0])]
    if origin in (Union, UnionType):
        (present,) = (argument for argument in arguments if argument is not NoneType)
        return _optional(column(present))
    if origin is tuple:
        return _sequence(column(arguments[0]))
    if isinstance(annotation, type) and is_dataclass(annotation):
        return _struct(annotation)
    raise TypeError(f"{annotation} has no Arrow form")


def _optional(inner: Column) -> Column:
    return Column(
        inner.type,
        lambda value: None if value is None else inner.pack(value),
        lambda value: None if value is None else inner.unpack(value),
    )


def _sequence(item: Column) -> Column:
    return Column(
        pa.list_(item.type),
        lambda values: [item.pack(value) for value in values],
        lambda values: tuple(item.unpack(value) for value in values),
    )


def _struct(kind: type) -> Column:
    hints = get_type_hints(kind)
    parts = {field.name: column(hints[field.name]) for field in fields(kind)}
    return Column(
        pa.struct([(name, part.type) for name, part in parts.items()]),
        lambda value: {name: part.pack(getattr(value, name)) for name, part in parts.items()},
        lambda row: kind(**{n: part.unpack(row[n]) for n, part in parts.items()}),
    )
