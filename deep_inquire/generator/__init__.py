"""Writes the thinking stages and the cited report. `ResearchGenerator` is public."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deep_inquire.generator.research_generator import ResearchGenerator

__all__ = ["ResearchGenerator"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from deep_inquire.generator import research_generator  # late: exports need only the phrases

    return getattr(research_generator, name)
