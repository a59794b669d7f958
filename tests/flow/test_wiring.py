"""dora accepts a misspelt setting or port without a word, so the files are checked here."""

import re
import subprocess
import tomllib

import pytest

from deep_inquire.flow.keeper import dora_environment
from tests.environment import ROOT
from tests.flow.conftest import lossless, wiring

FLOWS = sorted(path.name for path in (ROOT / "dataflows").glob("*.yml"))


@pytest.mark.parametrize("name", FLOWS)
def test_every_data_edge_is_lossless_and_comes_from_a_real_output(name):
    nodes = wiring(name)
    for node in nodes.values():
        for port, edge in node["inputs"].items():
            if port != "keepalive":
                assert edge == lossless(edge["source"])
                source, output = edge["source"].split("/")
                assert output in nodes[source]["outputs"]
    command = ["dora", "validate", ROOT / "dataflows" / name]
    assert subprocess.run(command, env=dora_environment()).returncode == 0


@pytest.mark.parametrize("name", FLOWS)
def test_every_node_is_an_agent_whose_readme_lists_its_ports(name):
    for node in wiring(name).values():
        folder = ROOT / "agents" / node["id"]
        scripts = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["scripts"]
        assert node["path"] in (*scripts, "dynamic")
        assert "env" not in node
        listed = set(re.findall(r"`(\w+)`", (folder / "README.md").read_text()))
        ports = {port.removesuffix("_loop") for port in (*node["inputs"], *node["outputs"])}
        assert ports - {"keepalive"} <= listed
