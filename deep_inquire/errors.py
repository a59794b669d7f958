"""Errors, in two families: the caller's mistakes, and failures of a run.

Every message is written for display: it names the cause, and never holds a key.
"""

import logging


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


def cause_of(error: BaseException) -> str:
    """What to tell the user of an error caught at an edge. A bug's traceback goes to the log."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, DeepInquireError):
        return str(error)
    logging.getLogger("deep_inquire").error("Internal error", exc_info=error)
    return f"Internal error ({type(error).__name__}: {error}). The log has the details."
