"""Documents cut into passages, and the passages that answer a question."""

from deep_inquire.processor.passages.select import select_passages
from deep_inquire.processor.passages.split import split_passages

__all__ = ["select_passages", "split_passages"]
