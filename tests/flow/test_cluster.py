"""cluster.yml on two real daemons, in network namespaces that the test makes."""

import json
import os
import shutil
import subprocess
import sys
import time
import zlib

import pytest
import yaml

from deep_inquire.flow.keeper import dora_environment
from tests.chunks import ending, parse, report
from tests.environment import EXAMPLES
from tests.flow.conftest import speaking_our_messages, wiring
from tests.manual import commands
from tests.processes import wait_for, with_home

ADDRESSES = {"main": "10.0.0.1", "worker": "10.0.0.2"}

pytestmark = pytest.mark.slow


class Machine:
    """A network and a mount namespace, held open by a sleeping process."""

    def __init__(self, name, folder):
        self.address, self.home = ADDRESSES[name], folder / name
        self.home.mkdir()
        self.environment = dora_environment() | {
            "DEEP_INQUIRE_HOME": str(self.home),
            "XDG_CONFIG_HOME": str(self.home),
            "DORA_COORDINATOR_ADDR": ADDRESSES["main"],
        }
        command = ["unshare", "--net", "--mount", "sleep", "600"]
        self.pid = subprocess.Popen(command, env=self.environment).pid
        wait_for(lambda: os.readlink(f"/proc/{self.pid}/exe").endswith("sleep"))

    def start(self, *command, **more):
        enter = ["nsenter", f"--target={self.pid}", "--net", "--mount", f"--wdns={self.home}"]
        return subprocess.Popen(
            [*enter, *map(str, command)], env=self.environment, text=True, **more
        )

    def succeeds(self, line):
        return self.start(*line.split(), stdout=subprocess.DEVNULL).wait() == 0

    def run(self, line):
        assert self.succeeds(line), line

    def wait_for_port(self, port):
        listening = ("ss", "-Hltn", "sport", "=", port)
        wait_for(lambda: self.start(*listening, stdout=subprocess.PIPE).communicate()[0], 60)

    def deep_inquire(self, *arguments):
        return self.start(sys.executable, "-m", "deep_inquire", *arguments, stdout=subprocess.PIPE)


@pytest.fixture
def machines(tmp_path):
    tools = all(map(shutil.which, ("ip", "ss", "unshare", "nsenter")))
    if not tools or subprocess.run(["unshare", "--net", "--mount", "true"]).returncode:
        pytest.skip("making network namespaces needs root, iproute2 and util-linux")
    main, worker = (Machine(name, tmp_path) for name in ADDRESSES)
    try:
        main.run(f"ip link add name link0 type veth peer name link0 netns {worker.pid}")
        for machine in (main, worker):
            machine.run(f"ip address add {machine.address}/24 dev link0")
            machine.run("ip link set dev link0 up")
            machine.run("ip link set dev lo up")
        yield main, worker
    finally:
        for process in with_home(main.home) + with_home(worker.home):
            process.kill()


def start_cluster(main, worker):
    nodes = wiring("cluster.yml")
    speaking_our_messages(nodes["research-generator"], "flood.py")
    for node in nodes.values():
        node["deploy"]["working_dir"] = str(main.home.parent / node["deploy"]["machine"])
    (folder := main.home / "dataflows").mkdir()
    (folder / "cluster.yml").write_text(yaml.safe_dump({"nodes": [*nodes.values()]}))
    lines = commands("docs/dataflows.md", "Use more machines")
    coordinator, *daemons, starting = (
        line.removesuffix(" &") for line in lines if line.startswith("dora")
    )
    main.start(*coordinator.split(), "--store", "memory", "--quiet")
    main.wait_for_port(6013)
    for machine, daemon in zip((main, worker), daemons, strict=True):
        machine.start(*daemon.split(), "--quiet")
        machine.wait_for_port(7201)
    main.run(starting)
    main.wait_for_port(8000)


def test_workers_that_cannot_see_the_documents_lose_nothing_over_a_link_cut_for_5_s(machines):
    main, worker = machines
    for hidden in (EXAMPLES, main.home):
        worker.run(f"mount -t tmpfs none {hidden}")
    assert not worker.succeeds(f"test -e {EXAMPLES}/apple.md")
    start_cluster(main, worker)

    def ask(chunks):
        flags = ("--server", "http://127.0.0.1:8000", "--docs", EXAMPLES, "--no-web", "--json")
        return main.deep_inquire("ask", f"How did Apple's margins change? {chunks}", *flags)

    shares = set()
    while len(shares) < 2:
        run_id = ending(parse(ask(1).communicate()[0]))["run_id"]
        stored = json.loads(main.deep_inquire("show", run_id, "--format", "json").communicate()[0])
        assert any("46.9%" in passage["text"] for passage in stored["evidence"])
        shares.add(zlib.crc32(run_id.encode()) % 2)

    burst = ask(3000)
    first = burst.stdout.readline()
    worker.run("ip link set dev link0 down")
    time.sleep(5)
    worker.run("ip link set dev link0 up")
    chunks = parse(first + burst.stdout.read())
    assert ending(chunks)["status"] == "complete"
    assert report(chunks) == "".join(f"第{piece}条 " for piece in range(3000))
