"""Research sessions over HTTP."""

import asyncio
import pathlib
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request
from fastapi.responses import HTMLResponse, Response

from deep_inquire.export.cards.served import Served
from deep_inquire.export.formats import FORMATS, export
from deep_inquire.export.html import html_body
from deep_inquire.memory import Memory
from deep_inquire.memory.forgetting import Forgetting
from deep_inquire.planner.resuming import resume_request
from deep_inquire.planner.state.limits import limits_in
from deep_inquire.search.engines import enabled_engines, engine_class, missing_setting
from deep_inquire.search.engines.searxng import Searxng
from deep_inquire.server.bodies import (
    Approval,
    BranchAction,
    Created,
    NewJob,
    NewSession,
    OwnWorkbook,
)
from deep_inquire.server.guards import UPLOAD_ROUTE
from deep_inquire.server.sessions import Sessions
from deep_inquire.server.uploads import Uploads
from deep_inquire.settings import Settings
from deep_inquire.store.runs import RunSummary, Store
from deep_inquire.types.codec import to_plain
from deep_inquire.types.runs import Command, Report, RunRequest

SESSIONS = "/api/research/sessions"
_ONE = SESSIONS + "/{id}"
_RAW_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}
_STOP_SECONDS = 10.0


def routes(settings: Settings, sessions: Sessions, uploads: Uploads) -> APIRouter:
    router, store = APIRouter(tags=["research"]), sessions.store

    async def known(id: Annotated[str, Path()]) -> str:
        if id not in store:
            raise HTTPException(404, "There is no such session.")
        return id

    async def running(run_id: Annotated[str, Depends(known)]) -> str:
        if not sessions.is_running(run_id):
            raise HTTPException(409, "This session is not running.")
        return run_id

    def report_of(run_id: Annotated[str, Depends(known)]) -> Report:
        # In a thread, with a connection of its own: a long log must not hold up the streams.
        with Store(settings) as own:
            return own.report(run_id)

    Known = Annotated[str, Depends(known)]
    Running = Annotated[str, Depends(running)]
    Stored = Annotated[Report, Depends(report_of)]

    @router.get("/api/server")
    async def describe_server() -> dict[str, Any]:
        """What a client can offer its user."""
        model = {"has_model": settings.has_model, "model_host": settings.model_host}
        sources = {"search": _search_of(settings), "has_sec": bool(settings.sec_user_agent)}
        return {**model, **sources, "folders": list(settings.serve_folders)}

    @router.post(UPLOAD_ROUTE, status_code=201, openapi_extra=_RAW_BODY)
    async def upload(request: Request, name: str) -> Created:
        """The body is the file itself. Give the id in a new session's `uploads`."""
        return Created(id=await uploads.receive(name, request.stream()))

    @router.post(SESSIONS)
    async def start_session(body: NewSession) -> Created:
        request = body.request(settings, uploads)
        await sessions.start(request)
        return Created(id=request.run_id)

    @router.post("/api/jobs")
    async def start_job(body: NewJob) -> Created:
        """A grid, statements, a redline, guidance or a note. It is a session like any other."""
        request = body.request(settings, uploads)
        await sessions.start(request)
        return Created(id=request.run_id)

    @router.get(SESSIONS)
    async def list_sessions(
        q: str = "", limit: Annotated[int, Query(ge=1, le=10_000)] = 200, watched: bool = True
    ) -> list[RunSummary]:
        """Newest first. `q` keeps those whose question holds each of its words.

        `watched` is whether to list those that watches made.
        """
        return store.runs(limit, containing=q, watched=watched)

    @router.get(_ONE)
    def read_session(report: Stored) -> dict[str, Any]:
        shown = {"id", "question", "created", "status", "reason", "usage", "markdown", "tree"}
        shown |= {"documents_hosts", "job", "report_from"}
        with Store(settings) as own:
            options = own.request(report.id).options
        asked = {"depth": options.depth, "no_web": options.no_web}
        return {name: value for name, value in to_plain(report).items() if name in shown} | asked

    @router.get(_ONE + "/thread")
    def read_thread(run_id: Known) -> dict[str, Any]:
        """The sessions before and after this one, and the limits that a follow-up would keep."""
        with Store(settings) as own:
            return {
                "earlier": own.leading_to(run_id),
                "follow_ups": own.follow_ups(run_id),
                "limits": limits_in(own.request(run_id).options),
            }

    @router.get(_ONE + "/full", response_model=Report)
    def read_whole_session(report: Stored) -> Response:
        """What `deep-inquire show --format json` prints."""
        return Response(export(report, "json"), media_type="application/json")

    @router.get(_ONE + "/report", response_class=HTMLResponse)
    def read_report_as_html(report: Stored) -> bytes:
        """The report so far, as a fragment for a page. `data-card` says what a button opens."""
        return html_body(report, Served(f"{SESSIONS}/{report.id}")).encode("utf-8", "replace")

    @router.get(_ONE + "/export", response_class=Response)
    def export_report(
        report: Stored,
        format: Annotated[str, Query(json_schema_extra={"enum": [*FORMATS]})] = "md",
        cite: str = "simple",
    ) -> Response:
        data, kind = export(report, format, cite), FORMATS[format]
        attachment = f'attachment; filename="deep-inquire-{report.id}{kind.suffix}"'
        return Response(data, 200, {"Content-Disposition": attachment}, kind.media_type)

    @router.post(_ONE + "/workbook", response_class=Response)
    async def update_workbook(report: Stored, body: OwnWorkbook) -> Response:
        """A copy of an uploaded workbook, with the periods of this session's statements."""
        folder = uploads.path(body.workbook)
        try:
            data = await asyncio.to_thread(_updated, folder, report)
        finally:
            uploads.discard([folder])
        return Response(data, media_type=FORMATS["xlsx"].media_type)

    @router.get(_ONE + "/nodes/{node_id}")
    def read_node(run_id: Known, node_id: str) -> dict[str, Any]:
        """A node of the tree, with its full input and output."""
        with Store(settings) as own:
            if (node := own.node(run_id, node_id)) is None:
                raise HTTPException(404, "This session has no such node.")
            return node

    @router.post(_ONE + "/nodes/{node_id}/{action}", status_code=202)
    async def steer_branch(
        run_id: Running,
        node_id: Annotated[str, Path(pattern=r"^step-\d{1,6}$")],
        action: BranchAction,
    ) -> None:
        await sessions.steer(Command(run_id=run_id, action=action, node_id=node_id))

    @router.post(_ONE + "/plan", status_code=202)
    async def approve_plan(run_id: Running, body: Approval) -> None:
        """Lets a session with `review` go on: as proposed, or with these sub-questions."""
        await sessions.steer(Command(run_id=run_id, action="approve", **body.model_dump()))

    @router.post(_ONE + "/cancel", status_code=202)
    async def cancel_session(run_id: Running) -> None:
        sessions.client.command(Command(run_id=run_id, action="cancel"))

    @router.post(_ONE + "/resume", status_code=202)
    async def resume_session(run_id: Known) -> None:
        """Finishes one that was interrupted, cancelled, failed or partial."""

        def request() -> RunRequest:
            with Store(settings) as own:
                return resume_request(own, run_id)

        await sessions.start(await asyncio.to_thread(request))

    @router.delete(_ONE, status_code=204)
    async def delete_session(run_id: Known) -> None:
        """Cancels it if need be, and removes it with its uploads and what it alone taught."""
        sessions.client.command(Command(run_id=run_id, action="cancel"))
        for _ in range(int(_STOP_SECONDS / 0.05)):
            if not sessions.is_running(run_id):
                await asyncio.to_thread(Forgetting(Memory(settings), run_id, "run").carry_out)
                return
            await asyncio.sleep(0.05)
        raise HTTPException(409, "This session is running in another process.")

    return router


def _search_of(settings: Settings) -> Literal["set", "keyless", "off"]:
    usable = (name for name in enabled_engines(settings) if not missing_setting(name, settings))
    engines = [engine for engine in map(engine_class, usable) if engine.whole_web]
    if any(engine.key_setting or engine is Searxng or engine.always_asked for engine in engines):
        return "set"
    return "keyless" if engines else "off"


def _updated(folder: str, report: Report) -> bytes:
    from deep_inquire.export.workbook.updating import OldWorkbook

    file = next(pathlib.Path(folder).iterdir())
    return OldWorkbook(file.read_bytes(), file.name).updated(report).data
