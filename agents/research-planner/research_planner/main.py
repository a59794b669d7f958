"""The research-planner agent. Its ports are listed in the README beside this package."""

from deep_inquire.flow.nodes.planner import serve
from deep_inquire.flow.startup import run_node
from deep_inquire.llm import ModelClient


def main() -> None:
    ModelClient.warm_up()  # now, while the other nodes are not yet loading
    run_node("research-planner", serve)
