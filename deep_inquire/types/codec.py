"""Our types to and from JSON values."""

from decimal import Decimal
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_plain(value: object) -> Any:
    """`value` as dicts, lists and scalars. Decimals and dates become strings, losing nothing."""
    kind: Any = type(value)
    return _adapter(kind).dump_python(value, mode="json")


def to_json(row: dict[str, Any]) -> dict[str, Any]:
    """For a caller's program, which expects a number as a number."""

    def plain(value: Any) -> Any:
        if isinstance(value, Decimal):
            return int(value) if value == value.to_integral_value() else float(value)
        if isinstance(value, dict):
            return to_json(value)
        return list(map(plain, value)) if isinstance(value, list | tuple) else to_plain(value)

    return {name: plain(value) for name, value in row.items()}


def from_plain(kind: type[T], plain: object) -> T:
    """The reverse of `to_plain`. Raises pydantic's ValidationError, which is a ValueError."""
    return cast(T, _adapter(cast(Any, kind)).validate_python(plain))
