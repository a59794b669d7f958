"""The documented way: `dora up`, `dora start dataflow.yml`, and terminals that come and go."""

import shutil
import socket
import subprocess

import pytest

from deep_inquire.flow.keeper import dora_environment, free_ports
from tests.chunks import ending, parse
from tests.environment import EXAMPLES, ROOT
from tests.manual import commands
from tests.processes import wait_for, with_home


@pytest.fixture
def dora(rig, home, tmp_path, monkeypatch):
    with socket.socket() as probe:
        if probe.connect_ex(("127.0.0.1", 53291)) == 0:
            pytest.skip("another dora daemon holds the port that `dora up` always uses")
    monkeypatch.setenv("DORA_COORDINATOR_PORT", str(free_ports(1)[0]))
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = shutil.copytree(ROOT / "dataflows", tmp_path / "dataflows")

    def run(line):
        """Its exit status and all that it said. A pipe would be held open by the daemon."""
        with (said := tmp_path / "dora.txt").open("w") as log:
            place = {"cwd": folder, "env": dora_environment()}
            done = subprocess.run(line, shell=True, stdout=log, stderr=log, **place)
        return done.returncode, said.read_text()

    yield run
    for process in with_home(home):
        process.kill()


def test_a_terminal_asks_question_after_question_and_can_leave_and_come_back(dora, cli, home):
    lines = commands("docs/dataflows.md", "Keep one running")
    *starting, stopping = (line for line in lines if "dora " in line)
    status, said = dora(" && ".join(starting))
    assert status == 0, said
    flags = ("terminal", "--json", "--docs", EXAMPLES, "--no-web", "--depth", "surface")

    first = cli(
        *flags, input="How did Apple's net income change?\n" + "x" * 9000 + "\nAnd Nvidia?\n"
    )
    second = cli(*flags, input="What did Walmart spend on property and equipment?\n")

    runs = {}
    for chunk in parse(first.stdout + second.stdout):
        runs.setdefault(chunk["metadata"]["run_id"], []).append(chunk)
    assert [ending(chunks)["status"] for chunks in runs.values()] == ["complete"] * 3
    assert "8,000" in first.stderr and "23,783" in second.stdout
    assert [run["id"] for run in parse(cli("runs", "--json").stdout)] == [*reversed(runs)]
    status, said = dora(stopping)
    _, stopped, going_down = said.partition("Stopped 1 dataflow")
    # On a busy machine, dora's coordinator can exit before its last reply has left.
    assert stopped and (status == 0 or "WS connection closed" in going_down), said
    wait_for(lambda: not with_home(home))


def test_a_terminal_with_no_dataflow_says_how_to_start_one(cli, monkeypatch):
    monkeypatch.setenv("DORA_DAEMON_LOCAL_LISTEN_PORT", str(free_ports(1)[0]))
    done = cli("terminal", input="Why?\n")
    assert done.returncode == 1
    assert "dora start dataflow.yml" in done.stderr and "Traceback" not in done.stderr
