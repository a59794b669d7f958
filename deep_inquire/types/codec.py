"""Our types to and from JSON values."""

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


def from_plain(kind: type[T], plain: object) -> T:
    """The reverse of `to_plain`. Raises pydantic's ValidationError, which is a ValueError."""
    return cast(T, _adapter(cast(Any, kind)).validate_python(plain))
