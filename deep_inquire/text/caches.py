"""Caches of what was worked out from a run's text. An idle node empties them all."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_clears: list[Callable[[], None]] = []


def while_busy(size: int) -> Callable[[Function], Function]:
    """`lru_cache`, until `empty_caches`."""

    def cached(function: Function) -> Function:
        wrapper = lru_cache(size)(function)
        _clears.append(wrapper.cache_clear)
        return cast(Function, wrapper)

    return cached


def empty_caches() -> None:
    for clear in _clears:
        clear()
