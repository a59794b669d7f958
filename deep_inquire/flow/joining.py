"""A worker's start. Light to import, since dora lets no node begin until all have joined."""

import gc
import logging
from importlib import import_module

from dora import Node

from deep_inquire.flow.heap import share_one_heap


def run_worker(name: str, module: str) -> None:
    """Joins first and loads `module` afterwards, while the planner is waiting for its plan."""
    share_one_heap()
    node = Node()
    logging.getLogger().setLevel(logging.WARNING)  # joining turns it on for every library
    gc.disable()  # imports make much that lasts, and no garbage
    serve = import_module(f"deep_inquire.flow.nodes.{module}").serve
    gc.enable()
    import_module("deep_inquire.flow.startup").run_node(name, serve, node)
