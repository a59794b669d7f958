from contextlib import AsyncExitStack

import pytest

from deep_inquire.llm import ModelClient
from deep_inquire.settings import Settings
from tests.llm.scripted import Scripted
from tests.rig import LLM_KEY


@pytest.fixture
async def connect():
    """Starts a rig, or a server that follows a script, and gives a client of it with the server."""
    async with AsyncExitStack() as stack:

        def start(*steps, rig=None, path="/v1", **settings):
            server = stack.enter_context(rig or Scripted(*steps))
            usual = {
                "llm_base_url": server.url + path,
                "llm_api_key": LLM_KEY,
                "research_model": "some-model",
            }
            client = ModelClient(Settings(**usual | settings))
            stack.push_async_callback(client.aclose)
            return client, server

        yield start
