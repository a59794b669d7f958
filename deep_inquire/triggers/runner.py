"""One task, from its claim to its outcome."""

import asyncio
import re
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from deep_inquire.errors import RunError, cause_of
from deep_inquire.planner.changes import NODE
from deep_inquire.planner.client import Client
from deep_inquire.planner.jobs.requests import job_request
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.service import CANCELLED
from deep_inquire.planner.state.log import REPORT
from deep_inquire.store.readings import REPORTED
from deep_inquire.store.runs import Store
from deep_inquire.text.keys import KEY
from deep_inquire.triggers.alerts import Alerts
from deep_inquire.triggers.queue import Queue
from deep_inquire.triggers.quotas import DAY, start_of_day
from deep_inquire.triggers.tasks import NOTE, Task, TaskStatus
from deep_inquire.types.jobs import Job
from deep_inquire.types.runs import Report, RunRequest

MOST_DEATHS = 3
_LOOK_AGAIN_SECONDS = 30
_SPACED_KEY = re.compile(f" ?{KEY.pattern}")
_CHANGES_SENT = 20
_OPENING = 1500  # characters of a first report that go into its notification


@dataclass(frozen=True)
class Outcome:
    task: Task
    changes: tuple[str, ...] | None = None

    def to_dict(self) -> dict[str, object]:
        return self.task.to_dict() | {"changed": list(self.changes or ())}


class Runner:
    def __init__(self, queue: Queue, store: Store, client: Client, alerts: Alerts) -> None:
        self._queue = queue
        self._store = store
        self._client = client
        self._alerts = alerts

    async def run(self, task: Task) -> Outcome:
        """The edge of a task. One that comes back as waiting is not over."""
        assert task.started is not None
        with self._queue.releasing(task):
            try:
                if task.deaths >= MOST_DEATHS:
                    raise RunError(f"The process running it died {task.deaths} times.")
                async with aclosing(self._client.events(self._request(task))) as events:
                    async for _ in events:
                        pass
                return self._conclude(task, self._store.report(task.run_id), task.started)
            except asyncio.CancelledError:
                self._queue.update(task, status="waiting")
                raise
            except Exception as error:  # noqa: BLE001
                if (
                    task.run_id in self._store
                    and self._store.report(task.run_id).status == "running"
                ):
                    later = task.started + _LOOK_AGAIN_SECONDS
                    return self._put_back(task, "another process has its run", later)
                return self._finish(task, "failed", cause_of(error))

    def _request(self, task: Task) -> RunRequest:
        if task.run_id in self._store:
            return self._store.request(task.run_id)
        options = task.options
        if task.unasked:
            costs = filter(None, (options.max_cost, task.cost))
            tokens = min(task.tokens, options.max_tokens or task.tokens)
            options = replace(options, max_tokens=tokens, max_cost=min(costs, default=None))
        if task.kind == NOTE:
            job = Job(kind="note", company=task.question)
            request = job_request(job, options, self._queue.settings)
            return replace(request, run_id=task.run_id, fresh=True)
        before = self._queue.previous(task, REPORTED)
        return replace(
            new_request(task.question, options, self._queue.settings),
            run_id=task.run_id,
            baseline=before.run_id if before else "",
            fresh=bool(task.watch or before) or task.kind != "user_request",
        )

    def _conclude(self, task: Task, report: Report, started: float) -> Outcome:
        task = self._queue.update(task, tokens=report.usage.tokens, cost=report.usage.cost or 0)
        journal = self._store.journal(task.run_id)
        if report.status == "cancelled":
            if CANCELLED in journal and journal[CANCELLED].output["by_user"]:
                return self._finish(task, "cancelled", report.reason)
            return self._put_back(task, "the planner was stopped", started + _LOOK_AGAIN_SECONDS)
        if REPORT not in journal:
            return self._finish(task, "failed", report.reason)
        brief = journal[REPORT].input
        if report.status == "failed" and any(p.get("until_tomorrow") for p in brief["problems"]):
            task = self._queue.update(task, run_id="")  # that run has ended
            return self._put_back(task, report.reason, start_of_day(started) + DAY)
        lines = brief["changes"]
        changes = None if lines is None else tuple(_with_links(line, report) for line in lines)
        unread = "\n".join(f"Could not read {source}" for source in brief.get("unread", ()))
        if unread and not changes:
            return self._finish(task, "failed", unread, ())
        if report.status == "failed":
            return self._finish(task, "failed", report.reason)
        if changes is None:
            news = report.markdown[: None if task.kind == NOTE else _OPENING].strip()
        else:
            news = "\n".join(filter(None, (_listed(changes), unread)))
        note = unread or report.reason
        if aside := NODE in journal and len(journal[NODE].output["set_aside"]):
            note += f"\nEdits set aside as off the topic: {aside}. The run's steps list them."
        return self._finish(task, "done", note.strip(), changes, news)

    def _put_back(self, task: Task, note: str, until: float) -> Outcome:
        return Outcome(self._queue.update(task, status="waiting", note=note, not_before=until))

    def _finish(
        self,
        task: Task,
        status: TaskStatus,
        note: str,
        changes: tuple[str, ...] | None = None,
        news: str = "",
    ) -> Outcome:
        """The outcome and its notification are stored together, so that neither is lost alone."""
        with self._queue.database.transaction():
            before = self._queue.previous(task, "status IN ('done', 'failed')")
            count = None if changes is None else len(changes)
            run_id = task.run_id if task.run_id in self._store else ""
            task = self._queue.update(task, status=status, note=note, changes=count, run_id=run_id)
            if status == "failed" and not (before and _fails_alike(before, task)):
                self._alert(task, note)
            elif status == "done" and changes != ():
                self._alert(task, news)
        return Outcome(task, changes)

    def _alert(self, task: Task, text: str) -> None:
        checked = datetime.fromtimestamp(task.started or task.created, UTC)
        show = task.run_id and f"\ndeep-inquire show {task.run_id}"
        parts = [task.question, text, f"Checked at {checked:%Y-%m-%d %H:%M:%S} UTC{show}"]
        title = f"{task.watch or 'Deep Inquire'}: {task.summary}"
        self._alerts.add(task, title, "\n\n".join(filter(None, parts)))


def _fails_alike(before: Task, task: Task) -> bool:
    """A source that stays down is told of once, and must not hide the next one to go."""
    if task.changes is None:
        return before.status == "failed" and before.changes is None
    told = {line.partition(": ")[0] for line in before.note.splitlines()}
    return all(line.partition(": ")[0] in told for line in task.note.splitlines())


def _listed(changes: tuple[str, ...]) -> str:
    more = [f"and {len(changes) - _CHANGES_SENT} more"] * (len(changes) > _CHANGES_SENT)
    return "\n".join(f"- {line}" for line in (*changes[:_CHANGES_SENT], *more))


def _with_links(line: str, report: Report) -> str:
    """Outside its report, a key means nothing."""
    urls = {p.key: p.url for p in report.evidence} | {f.key: f.url for f in report.figures}
    return _SPACED_KEY.sub(lambda key: f" ({url})" if (url := urls.get(key[1])) else "", line)
