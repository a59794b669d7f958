"""What research adds up to: a graph of checked facts, each with its source and date."""

from deep_inquire.memory.memory import Memory

__all__ = ["Memory"]
