"""A served dataflow as a `Client`, for `ask --server` and `monitor`."""

import asyncio
import json
from collections.abc import AsyncGenerator
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx
from httpx_sse import EventSource

from deep_inquire.cli.output import print_note
from deep_inquire.errors import DeepInquireError, RunError, UsageError
from deep_inquire.processor.documents import read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.settings.network import is_loopback
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.runs import Command, Event, RunRequest

_SESSIONS = "api/research/sessions"
_RECONNECTS = 10


class RemoteClient:
    stores_runs = True

    def __init__(self, url: str, settings: Settings) -> None:
        try:
            base = httpx.URL(url)
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise UsageError(f"--server {url} must start with http:// or https://.")
        token = settings.token.get_secret_value() if settings.token else ""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._settings = settings
        self._http = httpx.AsyncClient(
            base_url=base, headers=headers, timeout=60, trust_env=not is_loopback(base.host)
        )
        self._ids: dict[str, str] = {}  # the server gives a run its own id
        self._commands: set[asyncio.Task[Any]] = set()

    async def events(self, request: RunRequest, since: int = 0) -> AsyncGenerator[Event, None]:
        if request.run_id not in self._ids:
            self._ids[request.run_id] = await self._start(request)
        path, failures = f"{_SESSIONS}/{self._ids[request.run_id]}/events", 0
        while True:
            try:
                async with self._http.stream("GET", path, params={"after": since - 1}) as response:
                    await self._check(response)
                    async for message in EventSource(response).aiter_sse():
                        if not message.data:  # a keep-alive
                            continue
                        data = message.json()
                        if message.event == "end":
                            if data["status"] == "interrupted":
                                raise RunError(data["reason"] or "The run was interrupted.")
                            return
                        since, failures = data["seq"] + 1, 0
                        yield from_plain(Event, data)
                cause = "the stream was cut"
            except httpx.TransportError as error:
                cause = str(error) or type(error).__name__
            if (failures := failures + 1) > _RECONNECTS:
                raise RunError(f"Lost the server at {self._http.base_url}: {cause}.")
            await asyncio.sleep(1)

    def command(self, command: Command) -> None:
        if session := self._ids.get(command.run_id):
            edits = ("sub_questions", "clarification", "renumbered")
            plan = {name: getattr(command, name) for name in edits}
            action, body = ("plan", plan) if command.action == "approve" else ("cancel", None)
            self._commands.add(task := asyncio.create_task(self._tell(session, action, body)))
            task.add_done_callback(self._commands.discard)

    async def _tell(self, session: str, action: str, body: object) -> None:
        try:
            await self._call("POST", f"{_SESSIONS}/{session}/{action}", json=body)
        except DeepInquireError as error:
            if action == "plan":  # a cancel is said again until the run ends
                print_note(f"The server did not take the plan: {error}")

    async def attach(self, run: str) -> RunRequest:
        """A request that stands for a run which the server already has."""
        listed = await self._call("GET", _SESSIONS, params={"limit": 10_000})
        found = [each["id"] for each in listed if run == "last" or each["id"].startswith(run)]
        if not run or not found or (len(found) > 1 and run != "last"):
            raise UsageError(f"The server has no one run {run!r}.")
        self._ids[found[0]] = found[0]
        start = (await self._call("GET", f"{_SESSIONS}/{found[0]}"))["report_from"]
        return RunRequest(run_id=found[0], question="", asked_at=datetime.now(), report_from=start)

    async def _start(self, request: RunRequest) -> str:
        options = to_plain(request.options)
        if options.pop("model"):
            raise UsageError("--model cannot be used with --server, which chooses its own.")
        if options["follow"] and "depth" not in options["lift"]:
            del options["depth"]  # none was chosen, so the earlier run's may hold
        documents, skipped = scan_documents(options.pop("docs"), self._settings)
        for problem in skipped:
            print_note(problem.message)
        uploads = [
            await self._call(
                "POST", "api/uploads", params={"name": Path(d.name).name}, content=read_document(d)
            )
            for d in documents
        ]
        body = {"query": request.question, "uploads": [upload["id"] for upload in uploads]}
        return str((await self._call("POST", _SESSIONS, json=body | options))["id"])

    async def _call(self, method: str, path: str, **arguments: Any) -> Any:
        try:
            response = await self._http.request(method, path, **arguments)
            await self._check(response)
            return response.json()
        except httpx.TransportError as error:
            cause = str(error) or type(error).__name__
            raise RunError(f"Cannot reach the server at {self._http.base_url}: {cause}.") from error
        except ValueError as error:
            raise RunError(f"{self._http.base_url} is not a Deep Inquire server.") from error

    async def _check(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        if response.status_code == 401:
            raise UsageError("The server wants its token. Put it in DEEP_INQUIRE_TOKEN.")
        try:
            message = json.loads(await response.aread())["error"]["message"]
        except (ValueError, LookupError, TypeError):
            message = f"{self._http.base_url} answered with HTTP {response.status_code}."
        raise (UsageError if response.status_code in (413, 422) else RunError)(message)
