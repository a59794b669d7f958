import asyncio
import json
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from deep_inquire import Settings
from deep_inquire.planner.service import local_planner
from deep_inquire.server.app import web_server
from tests.processes import wait_for

SESSIONS = "/api/research/sessions"


@contextmanager
def serving(settings):
    """The real web server on a real socket, with the planner and workers in this process."""
    servers = []

    async def run():
        async with local_planner(settings) as planner:
            servers.append(web_server(settings, planner, planner.store))
            await servers[0].serve()

    thread = threading.Thread(target=lambda: asyncio.run(run()))
    thread.start()
    server = wait_for(lambda: servers and servers[0].started and servers[0])
    try:
        yield f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


class Api(httpx.Client):
    def start(self, query, **options):
        response = self.post(SESSIONS, json={"query": query, **options})
        assert response.status_code == 200, response.text
        return f"{SESSIONS}/{response.json()['id']}"

    def events(self, session, until=lambda event: False, **request):
        """Server-sent events, to the end or to the first that `until` accepts."""
        seen = []
        with self.stream("GET", f"{session}/events", **request) as response:
            for line in response.iter_lines():
                if line.startswith("data: ") and "seq" in (event := json.loads(line[6:])):
                    seen.append(event)
                    if until(event):
                        break
        return seen

    @property
    def url(self):
        return str(self.base_url).rstrip("/")


@pytest.fixture
def serve(rig):
    with ExitStack() as stack:

        def start(**settings):
            url = stack.enter_context(serving(Settings(serve_port=0, **settings)))
            return stack.enter_context(Api(base_url=url, timeout=90))

        yield start


@pytest.fixture
def api(serve):
    return serve()
