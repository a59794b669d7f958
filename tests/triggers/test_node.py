import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.flow.conftest import lossless, started, wiring
from tests.rig import QUESTION

pytestmark = pytest.mark.slow


def test_another_agent_triggers_research_and_hears_how_it_ended(tmp_path):
    nodes = wiring("serve.yml")
    del nodes["gateway"]
    planner = nodes["research-planner"]
    planner["inputs"] = {k: v for k, v in planner["inputs"].items() if "gateway/" not in str(v)}
    nodes["research-loop"]["inputs"]["trigger"] = lossless("sender/trigger")
    ports = {
        port: lossless(f"research-loop/{port}") for port in ("completed", "failed", "heartbeat")
    }
    nodes["sender"] = {"id": "sender", "path": "dynamic", "inputs": ports, "outputs": ["trigger"]}
    event = {"kind": "news_alert", "question": QUESTION, "depth": "surface"}
    command = [
        sys.executable,
        Path(__file__).with_name("sender.py"),
        '{"kind": "gossip"}',
        json.dumps(event),
    ]
    (folder := tmp_path / "flow").mkdir()
    with started(nodes, folder) as flow:
        printed = subprocess.check_output(command, env=flow.environment, text=True, timeout=90)
    heard = json.loads(next(line for line in printed.splitlines() if '"heartbeat"' in line))
    assert heard["heartbeat"].keys() == {"time", "waiting", "running"}
    assert "refused: kind" in heard["failed"]["error"]
    assert (heard["completed"]["origin"], heard["completed"]["summary"]) == (
        "agent",
        "first report",
    )
