"""What one attempt at a run works with, and what it has found so far."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

from deep_inquire.llm import ModelClient, Waits, moving_timeout
from deep_inquire.net.waits import hearing_of_waits
from deep_inquire.planner.adviser import Adviser
from deep_inquire.planner.plans.depths import ceilings
from deep_inquire.planner.state.budget import Budget
from deep_inquire.planner.state.log import RunLog
from deep_inquire.planner.state.pool import EvidencePool
from deep_inquire.planner.workers import Workers
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.evidence import DocumentRef, Evidence
from deep_inquire.types.figure_queries import FigureReply
from deep_inquire.types.grids import Cell
from deep_inquire.types.jobs import Job
from deep_inquire.types.outcome import Problem
from deep_inquire.types.plans import StepResult
from deep_inquire.types.runs import Report, RunRequest
from deep_inquire.types.table_rules import TableResult
from deep_inquire.types.writing import Written

Reply = TypeVar("Reply", Evidence, FigureReply)


class Run:
    def __init__(
        self,
        request: RunRequest,
        settings: Settings,
        workers: Workers,
        log: RunLog,
        client: ModelClient | None,
        earlier: Report | None = None,
    ) -> None:
        self.request = request
        self.options = request.options
        self.settings = settings
        self.workers = workers
        self.log = log
        self.client = client
        self.earlier = earlier  # the run that this one follows
        self.limits = ceilings(self.options.depth, settings)
        self.waits = Waits(lambda why: log.progress(why) if why else None)
        # Apart from the model's, since these do not stop the run's clock.
        self._service_waits = Waits(lambda why: log.progress(why) if why else None)
        self.budget = Budget(self.options, self.limits.seconds, lambda: self.waits.seconds)
        self.pool = EvidencePool(log, log.view.report(request))
        self.adviser = Adviser(request, log, client, self.budget, self.waits)
        self.documents: tuple[DocumentRef, ...] = ()
        self.job: Job | None = None
        self.table: TableResult | None = None
        self.table_step: StepResult | None = None  # that computed it, or declined to
        self.notes: list[str] = []  # for the report
        self.results: dict[int, StepResult] = {}
        self.problems: list[Problem] = []
        self.open_gaps: list[str] = []
        self.asked: list[str] = []
        self.recalled_from: set[str] = set()  # the runs whose searches memory has handed on
        self.compared: tuple[Cell, ...] = ()
        self.unknown: list[str] = []  # words of its questions that none of the documents has
        self.rounds = 0

    @property
    def guards_documents(self) -> bool:
        """Whether queries can reach the web while the user's documents must not."""
        return not (self.options.no_web or self.options.share_docs) and bool(self.options.docs)

    def time_limit(self) -> AbstractAsyncContextManager[object]:
        return moving_timeout(lambda: self.budget.seconds_left)

    def add_written(self, written: Written) -> None:
        if written.waiting is None:
            self.log.add_written(written)
        else:
            self.waits.set("generator", written.waiting)

    def note(self, *problems: Problem) -> None:
        for problem in problems:
            if problem not in self.problems:
                self.problems.append(problem)
                self.log.progress(problem.message, warning=True)

    async def call_once(
        self,
        node_id: str,
        call: dict[str, Any],
        kind: type[Reply],
        work: Callable[[], Awaitable[Reply]],
    ) -> Reply:
        """A worker's reply, from the journal if an earlier attempt got it without a fault."""
        done = self.log.journal.get(node_id)
        if done and all(done.input[name] == call[name] for name in ("tool", "question")):
            reply = from_plain(kind, done.output)
            if not any(problem.fault for problem in reply.problems):
                return reply
        try:
            with hearing_of_waits(lambda why: self._service_waits.set(node_id, why)):
                reply = await work()
        finally:
            self._service_waits.set(node_id, "")
        self.log.record(Entry(node_id, call, to_plain(reply)), reply.usage)
        return reply
