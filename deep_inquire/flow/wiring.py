"""Which of a dataflow's nodes use our numbered messages, read from its descriptor."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

# In a node's `env`, `numbered` or `plain` overrules what the name of its program suggests.
MESSAGES = "DEEP_INQUIRE_MESSAGES"
_OUR_PROGRAMS = {
    "research-planner", "serper-search", "article-processor", "finance-tools", "research-generator",
}  # fmt: skip

Edge = tuple[str, str]  # a node, and one of its outputs


class Wiring:
    def __init__(self, descriptor: Mapping[str, Any], inputs: Mapping[str, Any]) -> None:
        """`inputs` are those of the node that is looking."""
        self._nodes = {node["id"]: node for node in descriptor["nodes"]}
        self._inputs = _edges(inputs)

    def inputs(self, port: str) -> list[str]:
        """An input takes one source, so further sources arrive as `<port>_<anything>`."""
        return [name for name in self._inputs if name == port or name.startswith(f"{port}_")]

    def source(self, input: str) -> str:
        return self._inputs[input][0]

    def is_numbered(self, node_id: str) -> bool:
        node = self._nodes.get(node_id, {})
        if declared := (node.get("env") or {}).get(MESSAGES):
            return bool(declared == "numbered")
        # Windows's paths take either slash.
        return PureWindowsPath(node.get("path") or "").name.removesuffix(".exe") in _OUR_PROGRAMS

    def is_dynamic(self, node_id: str) -> bool:
        return bool(self._nodes.get(node_id, {}).get("path") == "dynamic")

    def has_ours_behind(self, port: str, output: str) -> bool:
        """Whether a worker of ours writes the `output` that leads, by any way, to this port."""
        waiting, seen = [self._inputs[name] for name in self.inputs(port)], set()
        while waiting:
            node_id, its_output = waiting.pop()
            if its_output == output and self.is_numbered(node_id):
                return True
            if node_id not in seen and (edges := self._inputs_of(node_id)) != self._inputs:
                seen.add(node_id)
                waiting += edges.values()
        return False

    def answers_a_planner(self, input: str) -> bool:
        """Whether the node behind this input gets a planner's queries."""
        edges = self._inputs_of(self.source(input)).values()
        return any(output == "queries" and self.is_numbered(node) for node, output in edges)

    def _inputs_of(self, node_id: str) -> dict[str, Edge]:
        return _edges(self._nodes.get(node_id, {}).get("inputs") or {})


def _edges(inputs: Mapping[str, Any]) -> dict[str, Edge]:
    sources = {name: e["source"] if isinstance(e, dict) else e for name, e in inputs.items()}
    return {name: source.partition("/")[::2] for name, source in sources.items()}
