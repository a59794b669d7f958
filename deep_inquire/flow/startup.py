"""The start and the end of a node's process."""

import asyncio
import logging
import os
import sys
from collections.abc import Awaitable, Callable
from importlib import import_module

from deep_inquire.errors import DeepInquireError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.private import READY, WORKING_FOLDER
from deep_inquire.net.threads import start_thread
from deep_inquire.settings import Settings


def load_model_client(settings: Settings) -> None:
    """In the background, or the first question would wait half a second for the import."""
    if settings.has_model:
        start_thread(import_module, "openai")


def run_node(name: str, serve: Callable[[FlowAgent, Settings], Awaitable[None]]) -> None:
    """Runs `serve`, which sets up the ports and then listens, until the dataflow stops."""

    async def main() -> None:
        os.chdir(os.environ.get(WORKING_FOLDER, "."))
        settings = Settings()
        agent = FlowAgent(name)
        # dora turns logging on for every library, and theirs may show a URL that holds a key.
        logging.getLogger().setLevel(logging.WARNING)
        # It runs once `serve` has set up its ports and waits for the first time.
        asyncio.get_running_loop().call_soon(lambda: print(READY, flush=True))
        await serve(agent, settings)
        logging.shutdown()
        os._exit(0)  # threads still inside a request would hold the node past dora's patience

    try:
        asyncio.run(main())
    except DeepInquireError as error:
        sys.exit(f"Error: {error}")
