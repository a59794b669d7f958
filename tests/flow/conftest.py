import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from deep_inquire.flow.keeper import dora_environment
from deep_inquire.flow.private import DATAFLOWS, PrivateDataflow
from tests.environment import isolate
from tests.processes import start, with_home
from tests.rig import FAST, Rig

TEST_NODES = Path(__file__).parent / "nodes"


@dataclass
class Flow:
    rig: Rig
    home: Path
    environment: dict

    def terminal(self, *questions, flags=()):
        process = start("terminal", "--json", *flags, env=self.environment)
        process.stdin.write("".join(f"{question}\n" for question in questions))
        process.stdin.flush()
        return process

    def reset(self):
        self.rig.faults.clear()
        self.rig.log.clear()
        self.rig.profile = FAST
        return self


def wiring(name):
    """A shipped dataflow's nodes by id, for a test to change."""
    return {node["id"]: node for node in yaml.safe_load((DATAFLOWS / name).read_text())["nodes"]}


def lossless(source):
    return {"source": source, "queue_size": 100000, "queue_policy": "backpressure"}


def speaking_our_messages(node, script):
    node |= {"path": str(TEST_NODES / script), "env": {"DEEP_INQUIRE_MESSAGES": "numbered"}}


@pytest.fixture
def dora_run(home, tmp_path):
    """Runs a dataflow file until it ends by itself, and gives what its nodes printed."""

    def run(dataflow):
        with (log := tmp_path / "dora.txt").open("w") as output:
            environment = dora_environment() | {"HOME": str(tmp_path)}
            place = {"env": environment, "stdout": output, "stderr": output}
            code = subprocess.run(["dora", "run", dataflow], timeout=200, **place).returncode
        assert code == 0, log.read_text()[-3000:]
        return log.read_text()

    yield run
    for process in with_home(home):
        process.kill()


@contextmanager
def started(nodes, folder, **variables):
    """Real dora running these nodes against the rig."""
    with pytest.MonkeyPatch.context() as monkeypatch, Rig() as rig:
        home = isolate(monkeypatch, folder)
        for name, value in (rig.env() | variables).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("DEEP_INQUIRE_MEMORY", "false")
        (dataflow := folder / "flow.yml").write_text(yaml.safe_dump({"nodes": [*nodes.values()]}))
        environment = dict(os.environ)
        with PrivateDataflow(dataflow, folder, folder) as private:
            monkeypatch.undo()
            port = private.wait_until_ready()
            yield Flow(rig, home, environment | {"DORA_DAEMON_LOCAL_LISTEN_PORT": str(port)})
