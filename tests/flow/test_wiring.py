"""dora accepts a misspelt setting or port without a word, so the files are checked here."""

import re
import subprocess
import tomllib

import pytest
import yaml

from deep_inquire.flow.keeper import dora_environment
from tests.environment import ROOT
from tests.flow.conftest import lossless, wiring

FLOWS = sorted(path.name for path in (ROOT / "dataflows").glob("*.yml"))


@pytest.mark.parametrize("name", FLOWS)
def test_every_data_edge_is_lossless_and_comes_from_a_real_output(name):
    nodes = wiring(name) | {"_mod": {"inputs": {}, "outputs": ["user_query"]}}
    for node in nodes.values():
        for port, edge in node["inputs"].items():
            if port != "keepalive":
                assert edge == lossless(edge["source"])
                source, output = edge["source"].split("/")
                assert output in nodes[source]["outputs"]
    if name != "module.yml":
        assert dora_accepts(ROOT / "dataflows" / name)


@pytest.mark.parametrize("name", FLOWS)
def test_every_node_is_an_agent_whose_manifest_lists_its_ports(name):
    for node in wiring(name).values():
        folder = ROOT / "agents" / node["id"].removesuffix("-2")
        manifest = yaml.safe_load((folder / "dora-node.yml").read_text())
        assert node["path"] in (manifest["entrypoint"], "dynamic")
        assert "env" not in node
        inputs = {re.sub("_(loop|2)$", "", port) for port in node["inputs"]} - {"keepalive"}
        assert inputs <= set(manifest["inputs"])
        assert set(node["outputs"]) <= set(manifest["outputs"])


@pytest.mark.parametrize("folder", sorted((ROOT / "agents").iterdir()), ids=lambda path: path.name)
def test_every_agent_is_a_hub_package(folder):
    manifest = yaml.safe_load((folder / "dora-node.yml").read_text())
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    listed = set(re.findall(r"`(\w+)`", (folder / "README.md").read_text()))
    assert dora_accepts("--node-manifest", folder / "dora-node.yml")
    assert manifest["entrypoint"] in project["scripts"]
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text())
    [package] = folder.glob("*/main.py")
    assert project["scripts"].items() <= ours["project"]["scripts"].items()
    in_the_wheel = ours["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert package.parent.relative_to(ROOT).as_posix() in in_the_wheel
    assert {*manifest["inputs"], *manifest["outputs"]} <= listed
    assert not any("inquire" in name for name in project["dependencies"])


def dora_accepts(*arguments):
    return subprocess.run(["dora", "validate", *arguments], env=dora_environment()).returncode == 0
