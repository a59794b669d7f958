"""A run as plain lines, for pipes and logs."""

import sys
from typing import Any

from deep_inquire.cli.output import print_json, print_note
from deep_inquire.store.views import RunView
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.codec import from_plain
from deep_inquire.types.outcome import Usage
from deep_inquire.types.runs import Event, EventKind, TreeNode


class Display:
    def __init__(self, stages: bool = True, report: bool = True) -> None:
        self._shows = {"thinking": stages, "content": stages, "completion": report}
        self.view = RunView()
        self.has_text = False
        self.pieces = 0  # of the report
        self._last: dict[str, Any] | None = None
        self._stage = ""
        self._line_is_open = False
        self._said: set[str] = set()

    def starting(self, message: str) -> None:
        self.note(f"{message}…")

    def show(self, event: Event) -> None:
        self.view.add(event)
        match event.kind:
            case EventKind.CHUNK:
                self.has_text = True
                self.pieces += event.data["type"] == "completion"
                if self._shows[event.data["type"]]:
                    self.chunk(event.data)
            case EventKind.PROGRESS if event.data["message"] not in self._said:
                self._said.add(event.data["message"])
                self.note(event.data["message"], warning=event.data["warning"])
            case EventKind.TREE_NODE_ADDED:
                self.node(self.view.tree[event.data["node_id"]])

    def last_chunk(self, chunk: dict[str, Any]) -> dict[str, Any]:
        """Shows an end chunk unless one has been shown, and returns the one that was."""
        if self._last is None:
            self._last = chunk
            if self._shows["completion"]:
                self.chunk(chunk)
            self._close_line()
        return self._last

    def end(self, chunk: dict[str, Any], *, stored: bool) -> None:
        chunk = self.last_chunk(chunk)
        metadata = chunk["metadata"]
        status = metadata["status"]
        if status != "complete":
            self.note(
                f"{status.replace('_', ' ').capitalize()}: {metadata['reason']}", warning=True
            )
        if not self.pieces and not chunk["content"]:
            for article in chunk["articles"]:
                self.note(f"  Found: {article['title']} {article['url']}")
        if stored:
            spent = describe_usage(from_plain(Usage, metadata["usage"]))
            self.note(f"Run {metadata['run_id']} · {spent}")
            if any(block.part == "appendix" for block in self.view.blocks()):
                self.note(f"For the working: deep-inquire show {metadata['run_id']} --evidence")
            if status in ("cancelled", "partial", "failed"):
                self.note(f"To carry on: deep-inquire resume {metadata['run_id']}")

    def pause(self) -> None:
        """Frees the screen, for a prompt or for good."""

    def note(self, message: str, *, warning: bool = False) -> None:
        self._close_line()
        print_note(f"! {message}" if warning else message)

    def node(self, node: TreeNode) -> None:
        if node.node_id != "plan" and node.node_type != "summary":
            self.note(f"{node.node_id}: {node.title}")

    def chunk(self, chunk: dict[str, Any]) -> None:
        text = strip_controls(chunk["content"])
        if chunk["type"] == "completion":
            self._close_line()
            print(text, end="", flush=True)
            return
        if self._stage != (stage := chunk["metadata"]["stage"]):
            self._stage = stage
            self.note(f"\n── {stage} ──")
        print(text, end="", file=sys.stderr, flush=True)
        self._line_is_open = not text.endswith("\n") if text else self._line_is_open

    def _close_line(self) -> None:
        if self._line_is_open:
            self._line_is_open = False
            print_note("")


class JsonDisplay(Display):
    def node(self, node: TreeNode) -> None:
        pass

    def chunk(self, chunk: dict[str, Any]) -> None:
        print_json(chunk)


def describe_usage(usage: Usage) -> str:
    parts = [f"searches {usage.searches}", f"pages {usage.pages}", f"model calls {usage.calls}"]
    if usage.calls:
        cost = "unknown" if usage.cost is None else f"${usage.cost:.4f}"
        parts += [f"tokens {usage.tokens:,}", f"cost {cost}"]
    return " · ".join(parts)
