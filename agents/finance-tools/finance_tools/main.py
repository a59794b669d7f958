"""The finance-tools agent. Its ports are listed in the README beside this package."""

from deep_inquire.flow.nodes.finance import serve
from deep_inquire.flow.startup import run_node


def main() -> None:
    run_node("finance-tools", serve)
