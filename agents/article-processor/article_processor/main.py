"""The article-processor agent. Its ports are listed in the README beside this package."""

from deep_inquire.flow.nodes.processor import serve
from deep_inquire.flow.startup import run_node


def main() -> None:
    run_node("article-processor", serve)
