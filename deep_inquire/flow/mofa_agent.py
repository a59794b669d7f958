"""MOFA's `MofaAgent`, imported without its effects and without the libraries that no node uses."""

import contextlib
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import pyarrow as pa

__all__ = ["MofaAgent"]


class _Deferred(ModuleType):
    """Stands in for a module that is only called into, and imports it at the first call."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)

        def call(*arguments: Any, **options: Any) -> Any:
            return getattr(import_module(self.__name__), name)(*arguments, **options)

        return call


class _NoPandas:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


@contextlib.contextmanager
def _deferring(*names: str) -> Iterator[None]:
    absent = {name: _Deferred(name) for name in names if name not in sys.modules}
    sys.modules.update(absent)
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def _start_arrow() -> None:
    """Its first call imports pandas if it can, in case the values are a series. Ours never are."""
    sys.meta_path.insert(0, refusal := _NoPandas())
    try:
        pa.array([""])
    finally:
        sys.meta_path.remove(refusal)


# Importing mofa loads ./.env, which would outrank .env.secret and fails on a file not in UTF-8.
with _deferring("pandas", "mcp.server"), contextlib.chdir(Path(__file__).parent):
    from mofa.agent_build.base.base_agent import MofaAgent
_start_arrow()
