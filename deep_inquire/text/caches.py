"""Caches of what was worked out from a run's text. An idle node empties them all."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

_clears: list[Callable[[], None]] = []


def while_busy(size: int) -> Callable[[Function], Function]:
    """`lru_cache`, until `empty_caches`."""

    def cached(function: Function) -> Function:
        wrapper = lru_cache(size)(function)
        _clears.append(wrapper.cache_clear)
        return cast(Function, wrapper)

    return cached


class fetched_once(Generic[Value]):
    """`cached_property` for what waits on a service. Before Python 3.12 that has one lock for all
    instances, so that one slow company would hold up every other."""

    def __init__(self, fetch: Callable[[Any], Value]) -> None:
        self._fetch = fetch

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        value = vars(instance)[self._fetch.__name__] = self._fetch(instance)
        return value


def empty_caches() -> None:
    for clear in _clears:
        clear()
