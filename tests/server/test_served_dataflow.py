"""`deep-inquire serve` itself, on real dora."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.chunks import ending, report
from tests.processes import node_process, served, wait_for, with_home
from tests.rig import QUESTION
from tests.server.conftest import Api

pytestmark = pytest.mark.slow


def test_runs_at_once_keep_their_own_chunks_and_outlive_the_gateway(rig, home):
    rig.profile = replace(rig.profile, first_token_s=0.3)
    with served() as url, Api(base_url=url, timeout=90) as api, ThreadPoolExecutor() as pool:
        sessions = [api.start(f"{QUESTION} ({n})", depth="surface") for n in range(4)]
        for session, events in zip(sessions, pool.map(api.events, sessions), strict=True):
            chunks = [event["data"] for event in events if event["kind"] == "CHUNK"]
            assert ending(chunks)["status"] == "complete"
            assert session.endswith(ending(chunks)["run_id"])
            assert report(chunks) == api.get(session).json()["markdown"]

        survivor = api.start(QUESTION)
        (gateway := node_process(home, "research-gateway")).kill()
        wait_for(
            lambda: (
                (new := node_process(home, "research-gateway")) != gateway
                and any(c.laddr.port == api.base_url.port for c in new.net_connections())
            )
        )
        api.events(survivor)
        assert api.get(survivor).json()["status"] == "complete"
    assert with_home(home) == []
