"""The gateway agent. Its ports are listed in the README beside this package."""

from deep_inquire.flow.nodes.gateway import serve
from deep_inquire.flow.startup import run_node


def main() -> None:
    run_node("gateway", serve)
