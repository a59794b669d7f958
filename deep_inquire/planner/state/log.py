"""A run's ordered log. Every event is stored before anyone sees it."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from dataclasses import replace
from typing import Any

from deep_inquire.errors import StoreError
from deep_inquire.store.runs import Entry, Store
from deep_inquire.store.views import RunView
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.outcome import Status, Usage
from deep_inquire.types.runs import (
    Event,
    EventKind,
    NodeStatus,
    NodeType,
    RunRequest,
    Steer,
    TreeNode,
)
from deep_inquire.types.writing import Article, Chunk, ChunkMetadata, Written

APPROVAL, REPORT, WRITTEN = "approval", "report", "written-"  # in the journal
STOPPED = "Stopped by the user."
_COMPLETION_STAGE = "9"
_LAST = 1000

Fact = tuple[str, dict[str, Any]]


class RunLog:
    """It starts from what the store holds, so that replaying finished work adds nothing twice."""

    def __init__(self, store: Store, run_id: str) -> None:
        self.run_id = run_id
        self._store = store
        self._events = store.events(run_id)
        self.journal = store.journal(run_id)
        self.view = RunView(self._events)
        self.written = [
            from_plain(Written, entry.output)
            for name, entry in self.journal.items()
            if name.startswith(WRITTEN)
        ]
        self._pieces = Counter(
            _stage(event.data["id"]) for event in self._events if event.kind == EventKind.CHUNK
        )
        self._grown = asyncio.Event()
        self._closed = False

    @property
    def is_final(self) -> bool:
        """The generator has ended the report. Only a new report can take its place."""
        return any(written.chunk and written.chunk.end for written in self.written[-1:])

    def is_stopped(self, node_id: str | None) -> bool:
        """Whether the user has stopped this node, or one above it."""
        stops = (s for s in self.view.steers.values() if (s.action, s.state) == ("stop", "done"))
        node = self.view.tree.get(node_id or "")
        return any(stop.node_id == node_id for stop in stops) or (
            node is not None and (node.detail == STOPPED or self.is_stopped(node.parent_id))
        )

    async def follow(self, since: int = 0) -> AsyncGenerator[Event, None]:
        """The events from `since` to the end of this attempt."""
        while True:
            while since < len(self._events):
                yield self._events[since]
                since += 1
            if self._closed:
                return
            await self._grown.wait()

    def close(self) -> None:
        self._closed = True
        self._wake()

    def begin(
        self, request: RunRequest, model_host: str, *, rewrites: bool, again: Sequence[str]
    ) -> None:
        """`again` names the journal's work that is to be done again."""
        options = request.options
        data = {"question": request.question, "depth": options.depth, "no_web": options.no_web}
        data["documents_host"] = model_host if options.docs else ""
        facts: list[Fact] = [(EventKind.ATTEMPT_STARTED, data | {"rewrites": rewrites})]
        if rewrites and (root := self.view.tree.get("plan")):
            facts.append((EventKind.TREE_NODE_UPDATED, to_plain(replace(root, status="running"))))
        self._commit(facts, status="running", dropped=again)
        if rewrites:
            self.written = []

    def emit(self, kind: str, data: dict[str, Any]) -> None:
        self._commit([(kind, data)])

    def progress(self, message: str, *, warning: bool = False) -> None:
        self.emit(EventKind.PROGRESS, {"message": strip_controls(message), "warning": warning})

    def add_node(
        self,
        node_id: str,
        parent_id: str | None,
        node_type: NodeType,
        title: str,
        status: NodeStatus = "running",
        detail: str = "",
    ) -> None:
        title, detail = strip_controls(title), strip_controls(detail)
        if known := self.view.tree.get(node_id):
            if known.status != "complete" or known.title != title:
                self._replace_node(replace(known, title=title, status=status, detail=detail))
            return
        # Follow-ups come last in their branch, though they may start before it has ended.
        is_follow_up = node_id.startswith("step-") and parent_id != "plan"
        node = TreeNode(
            node_id=node_id,
            parent_id=parent_id,
            node_type=node_type,
            title=title,
            status=status,
            order=len(self.view.children(parent_id)) + _LAST * is_follow_up,
            detail=detail,
        )
        self.emit(EventKind.TREE_NODE_ADDED, to_plain(node))

    def set_node(self, node_id: str, status: NodeStatus, detail: str = "") -> None:
        node = self.view.tree[node_id]
        if node.status != "complete" or status not in ("pending", "running"):
            self._replace_node(replace(node, status=status, detail=strip_controls(detail)))

    def settle_nodes(self, status: NodeStatus, detail: str, under: str | None = None) -> None:
        for node in self.view.walk(under):
            if node.status in ("pending", "running"):
                self.set_node(node.node_id, status, detail)

    def record(
        self, entry: Entry, spent: Usage | None = None, steers: Sequence[Steer] = ()
    ) -> None:
        facts: list[Fact] = [(EventKind.STEERED, to_plain(steer)) for steer in steers]
        self._commit(facts + self._usage_after(spent or Usage()), entry)

    def add_written(self, written: Written) -> None:
        found = {
            name: [to_plain(item) for item in getattr(written, name)]
            for name in ("citations", "claims", "conflicts", "blocks")
            if getattr(written, name)
        }
        facts: list[Fact] = [(EventKind.REPORT_DATA, found)] if found else []
        facts += self._usage_after(written.usage)
        status = None
        if chunk := written.chunk:
            if chunk.end:
                status = chunk.metadata.status
                total = self.view.usage + written.usage
                chunk = replace(chunk, metadata=replace(chunk.metadata, usage=total))
            facts.append(self._numbered(chunk))
        self._commit(facts, Entry(f"{WRITTEN}{len(self.written)}", None, to_plain(written)), status)
        self.written.append(written)

    def cut_short(self, status: Status, reason: str, articles: tuple[Article, ...] = ()) -> None:
        """Ends an attempt that the generator did not end. The run can be resumed."""
        chunk = end_chunk(self.run_id, status, reason, self.view.usage)
        facts = [self._numbered(replace(chunk, articles=articles))]
        try:
            self.settle_nodes("cancelled" if status == "cancelled" else "failed", reason)
            self._commit(facts, status=status)
        except StoreError:
            # The one event that is shown unstored: it tells the user why the store failed.
            self._publish(self._number(facts))

    def _replace_node(self, node: TreeNode) -> None:
        if node != self.view.tree[node.node_id]:
            self.emit(EventKind.TREE_NODE_UPDATED, to_plain(node))

    def _usage_after(self, spent: Usage) -> list[Fact]:
        return [] if spent == Usage() else [(EventKind.USAGE, to_plain(self.view.usage + spent))]

    def _numbered(self, chunk: Chunk) -> Fact:
        """Pieces are counted here, since end chunks of earlier attempts have used numbers too."""
        stage = _stage(chunk.id)
        return EventKind.CHUNK, replace(chunk, id=f"{stage}-{self._pieces[stage]}").to_dict()

    def _commit(
        self,
        facts: list[Fact],
        entry: Entry | None = None,
        status: str | None = None,
        dropped: Sequence[str] = (),
    ) -> None:
        events = self._number(facts)
        self._store.append(self.run_id, events, entry, status, dropped)
        for name in dropped:
            del self.journal[name]
        if entry:
            self.journal[entry.name] = entry
        self._publish(events)

    def _number(self, facts: list[Fact]) -> list[Event]:
        return [
            Event(run_id=self.run_id, seq=seq, time=time.time(), kind=kind, data=data)
            for seq, (kind, data) in enumerate(facts, len(self._events))
        ]

    def _publish(self, events: list[Event]) -> None:
        for event in events:
            self._events.append(event)
            self.view.add(event)
            if event.kind == EventKind.CHUNK:
                self._pieces[_stage(event.data["id"])] += 1
        self._wake()

    def _wake(self) -> None:
        grown, self._grown = self._grown, asyncio.Event()
        grown.set()


def end_chunk(
    run_id: str, status: Status, reason: str, usage: Usage | None = None, piece: int = 0
) -> Chunk:
    """The last chunk of an attempt that ends without the generator's."""
    metadata = ChunkMetadata(
        stage="Completion", run_id=run_id, status=status, usage=usage or Usage(), reason=reason
    )
    return Chunk(
        type="completion",
        content="",
        metadata=metadata,
        id=f"{_COMPLETION_STAGE}-{piece}",
        end="yes",
    )


def _stage(chunk_id: str) -> str:
    return chunk_id.partition("-")[0]
