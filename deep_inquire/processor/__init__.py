"""The reading worker: from hits and documents to ranked sources and their best passages."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deep_inquire.processor.articles import ArticleProcessor

__all__ = ["ArticleProcessor"]


def __getattr__(name: str) -> Any:
    if name != "ArticleProcessor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from deep_inquire.processor.articles import ArticleProcessor  # late, to keep `find` quick

    return ArticleProcessor
