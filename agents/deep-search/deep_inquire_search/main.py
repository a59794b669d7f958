"""The deep-search agent. Its ports are listed in the README beside this package."""

from deep_inquire.flow.nodes.planner import serve_alone
from deep_inquire.flow.startup import run_node


def main() -> None:
    run_node("deep-search", serve_alone)
