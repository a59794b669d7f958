"""How long to wait for a verdict: for as long as the model is at work, however slowly."""

import time
from contextlib import AbstractAsyncContextManager

from deep_inquire.llm import ModelClient, moving_timeout


def while_answering(client: ModelClient, silence: float) -> AbstractAsyncContextManager[object]:
    """Raises `TimeoutError` once the server has shown no sign of life for `silence` seconds.

    Tokens for other calls count, since a local server answers one call at a time.
    """
    started = time.monotonic()
    return moving_timeout(lambda: max(started, client.last_progress) + silence - time.monotonic())
