"""One of our nodes, in which a rate limit's pause is never over before it has been waited out."""

import os
import time
from importlib import import_module

from deep_inquire.flow.startup import run_node


async def serve(agent, settings):
    from deep_inquire.net.limits import RateLimit, SharedRateLimit

    now = time.time()
    RateLimit._clock = SharedRateLimit._clock = staticmethod(lambda: now)
    await import_module(f"deep_inquire.flow.nodes.{os.environ['NODE']}").serve(agent, settings)


run_node("still-clock", serve)
