"""Checks claims against evidence: by code first, then by a model for what code cannot settle."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deep_inquire.verify.agreement import sample_agreement as sample_agreement
    from deep_inquire.verify.arbiter import settle_conflicts as settle_conflicts
    from deep_inquire.verify.judge import Judge as Judge

# These need the model client, which the checks in code should not wait for.
_HOMES = {"Judge": "judge", "sample_agreement": "agreement", "settle_conflicts": "arbiter"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
