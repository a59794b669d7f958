"""The start and the end of a node's process."""

import asyncio
import logging
import os
import sys
from collections.abc import Awaitable, Callable

from deep_inquire.errors import DeepInquireError
from deep_inquire.flow.agent import FlowAgent
from deep_inquire.flow.heap import give_back_when_quiet, prepare_heap
from deep_inquire.flow.private import READY, WORKING_FOLDER
from deep_inquire.settings import Settings


def run_node(
    name: str, serve: Callable[[FlowAgent, Settings], Awaitable[None]], node: object = None
) -> None:
    """Runs `serve`, which sets up the ports and then listens, until the dataflow stops.

    `node` is dora's, if the process has joined already.
    """

    async def main() -> None:
        os.chdir(os.environ.get(WORKING_FOLDER, "."))
        settings = Settings()
        agent = FlowAgent(name, node=node)
        # dora turns logging on for every library, and theirs may show a URL that holds a key.
        logging.getLogger().setLevel(logging.WARNING)
        # It runs once `serve` has set up its ports and waits for the first time.
        asyncio.get_running_loop().call_soon(lambda: print(READY, flush=True))
        tidying = asyncio.create_task(give_back_when_quiet())
        await serve(agent, settings)
        tidying.cancel()
        logging.shutdown()
        os._exit(0)  # threads still inside a request would hold the node past dora's patience

    prepare_heap()
    try:
        asyncio.run(main())
    except DeepInquireError as error:
        sys.exit(f"Error: {error}")
