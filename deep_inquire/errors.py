"""Errors, in two families: the caller's mistakes, and failures of a run.

Every message is written for display: it names the cause, and never holds a key.
"""


class DeepInquireError(Exception):
    """The base of every error that we raise on purpose."""


class UsageError(DeepInquireError):
    """Bad input, a bad flag or a bad setting. Trying again unchanged will not help."""


class RunError(DeepInquireError):
    """Something that the work depends on failed."""


class ServiceError(RunError):
    """An outside service (a model, search, a data provider or a page) failed or refused."""


class StoreError(RunError):
    """The store could not be read or written."""


class LimitReached(RunError):
    """The next step would pass a limit on tokens, cost or time."""
