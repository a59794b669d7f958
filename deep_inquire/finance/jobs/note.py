"""A note rests on the same releases as guidance."""

from deep_inquire.finance.jobs.guidance import look_up

__all__ = ["look_up"]
