"""What a log of events adds up to. The store, the planner and every client fold it the same way."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from deep_inquire.types.blocks import ReportBlock
from deep_inquire.types.codec import from_plain
from deep_inquire.types.outcome import Usage
from deep_inquire.types.runs import Event, EventKind, Report, RunRequest, Steer, TreeNode

# A later item with the same value in this field replaces the earlier one.
_IDENTITY = {
    "sources": "url",
    "evidence": "key",
    "figures": "key",
    "citations": "number",
    "conflicts": "subject",
    "claims": None,
    "blocks": None,
    "cells": "id",
    "statement_rows": "id",
    "edits": "id",
    "redlines": "id",
    "guidance": "id",
    "unread": "id",
    "note_lines": "id",
}
_OF_THE_TEXT = ("blocks", "claims", "citations")


class RunView:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.tree: dict[str, TreeNode] = {}
        self.usage = Usage()
        self.ending: dict[str, Any] | None = None  # the metadata of this attempt's end chunk
        self.steers: dict[str, Steer] = {}
        self.report_from = 0  # the `seq` of the last attempt that set out to write the report anew
        self._text_is_old = False  # it stands until the new report has begun
        self._documents_hosts: list[str] = []
        self._markdown: list[str] = []
        self._answers: list[Any] = []
        self._job: Any = None
        self._has_blocks = False
        self._data: dict[str, dict[object, Any]] = {name: {} for name in _IDENTITY}
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        data = event.data
        match event.kind:
            case EventKind.CHUNK:
                if data["type"] == "completion":
                    if data["content"]:
                        self._drop_old_text()
                    self._markdown.append(data["content"])
                    if data["content"].strip() and not self._has_blocks:
                        self._add_text_alone(data["content"], is_last=bool(data.get("end")))
                if data.get("end"):
                    self.ending = data["metadata"]
                    self.usage = from_plain(Usage, data["metadata"]["usage"])
            case EventKind.ATTEMPT_STARTED:
                self.ending = None
                if data.get("rewrites"):
                    self.report_from, self._text_is_old = event.seq, True
                    self.tree.pop("report", None)
                if (host := data.get("documents_host")) and host not in self._documents_hosts:
                    self._documents_hosts.append(host)
            case EventKind.TREE_NODE_ADDED | EventKind.TREE_NODE_UPDATED:
                self.tree[data["node_id"]] = from_plain(TreeNode, data)
            case EventKind.STEERED:
                self.steers[data["id"]] = from_plain(Steer, data)
            case EventKind.USAGE:
                self.usage = from_plain(Usage, data)
            case EventKind.REPORT_DATA:
                if any(name in data for name in _OF_THE_TEXT):
                    self._drop_old_text()
                self._answers = data.get("answers", self._answers)
                self._job = data.get("job", self._job)
                self._has_blocks |= "blocks" in data
                for name, identity in _IDENTITY.items():
                    known = self._data[name]
                    for item in data.get(name, ()):
                        known[item[identity] if identity else len(known)] = item

    def unknown(self, lists: dict[str, list[Any]]) -> dict[str, list[Any]]:
        """Those of a job's rows that the log does not hold as they are."""
        new = {
            name: [row for row in rows if self._data[name].get(row["id"]) != row]
            for name, rows in lists.items()
        }
        return {name: rows for name, rows in new.items() if rows}

    def blocks(self, start: int = 0) -> list[ReportBlock]:
        return [from_plain(ReportBlock, one) for one in [*self._data["blocks"].values()][start:]]

    def _drop_old_text(self) -> None:
        if self._text_is_old:
            self._text_is_old, self._markdown = False, []
            self._data |= {name: {} for name in _OF_THE_TEXT}

    def _add_text_alone(self, text: str, *, is_last: bool) -> None:
        """A log of format 3 may have the report as Markdown only. Its last chunk lists sources."""
        from deep_inquire.blocks.reading import stored_blocks

        cited = {one["number"]: one["keys"] for one in self._data["citations"].values()}
        known = self._data["blocks"]
        for block in stored_blocks(text, cited):
            if is_last and cited:
                block = replace(
                    block, part="sources", kind="source" if block.number else block.kind
                )
            known[len(known)] = block

    def children(self, parent_id: str | None) -> list[TreeNode]:
        nodes = (node for node in self.tree.values() if node.parent_id == parent_id)
        return sorted(nodes, key=lambda node: node.order)

    def walk(self, parent_id: str | None = None) -> list[TreeNode]:
        """The tree in reading order, which does not depend on which branch finished first."""
        return [n for child in self.children(parent_id) for n in (child, *self.walk(child.node_id))]

    def report(self, request: RunRequest, unfinished: str = "running") -> Report:
        self._data["cells"] = dict(sorted(self._data["cells"].items(), key=_in_the_grid))
        ending = self.ending or {"status": unfinished}
        report = from_plain(
            Report,
            {
                "id": request.run_id,
                "question": request.question,
                "created": request.asked_at,
                "markdown": "".join(self._markdown),
                "status": ending["status"],
                "reason": ending.get("reason", ""),
                "tree": self.walk(),
                "usage": self.usage,
                "documents_hosts": self._documents_hosts,
                "report_from": self.report_from,
                "answers": self._answers,
                "job": self._job or request.job,
                **{name: list(items.values()) for name, items in self._data.items()},
            },
        )
        return _with_its_cells_shown(report) if report.cells and not report.blocks else report


def _with_its_cells_shown(report: Report) -> Report:
    """A grid that was cut off before its report."""
    from deep_inquire.blocks.grids import grid_blocks
    from deep_inquire.blocks.markdown import markdown

    blocks = tuple(grid_blocks(report.cells))
    return replace(report, blocks=blocks, markdown=markdown(blocks))


def _in_the_grid(entry: tuple[object, Any]) -> tuple[int, int]:
    """Cells arrive in any order."""
    return entry[1]["row_number"], entry[1]["column_number"]
