"""The web application: the page, the APIs and MCP, behind one set of guards."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from deep_inquire.errors import DeepInquireError, UsageError
from deep_inquire.export.html import STYLESHEET
from deep_inquire.planner.client import Client
from deep_inquire.server import (
    chat_routes,
    event_routes,
    memo_routes,
    memory_routes,
    research_routes,
    source_routes,
    watch_routes,
)
from deep_inquire.server.address import require_token_beyond_loopback
from deep_inquire.server.guards import Guards, refusal
from deep_inquire.server.mcp_research import full_server
from deep_inquire.server.sessions import Sessions
from deep_inquire.server.uploads import Uploads
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store

PAGE = Path(__file__).parent / "page"


def build_app(settings: Settings, client: Client, store: Store) -> FastAPI:
    sessions = Sessions(client, store, settings.serve_runs_at_once)
    mcp = full_server(settings, sessions)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.session_manager.run():
            yield
        await sessions.aclose()

    # FastAPI's documentation pages load their scripts from other hosts.
    app = FastAPI(
        title="Deep Inquire",
        version=version("deep-inquire"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.add_middleware(Guards, settings=settings)
    for kind in (HTTPException, RequestValidationError, DeepInquireError):
        app.add_exception_handler(kind, _explain)
    uploads = Uploads(settings, store)
    app.include_router(research_routes.routes(settings, sessions, uploads))
    app.include_router(source_routes.routes(settings))
    app.include_router(memo_routes.routes(settings, uploads))
    app.include_router(event_routes.routes(sessions))
    app.include_router(chat_routes.routes(settings, sessions))
    app.include_router(memory_routes.routes(settings))
    app.include_router(watch_routes.routes(settings))
    app.router.routes += mcp.streamable_http_app().routes

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        store.runs(1)
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(PAGE / "index.html")

    @app.get("/page/report.css", include_in_schema=False)
    async def report_styles() -> Response:
        return Response(STYLESHEET.read_bytes(), media_type="text/css")

    # Windows's registry may call it text/plain, which a browser refuses to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/page", StaticFiles(directory=PAGE))
    return app


def web_server(settings: Settings, client: Client, store: Store) -> uvicorn.Server:
    require_token_beyond_loopback(settings)
    config = uvicorn.Config(
        build_app(settings, client, store),
        host=settings.serve_host,
        port=settings.serve_port,
        log_config=None,
        access_log=False,  # a sign-in link holds the token
        ws_max_size=4096,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, str(error.detail), dict(error.headers or {}))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:])) if first["type"] != "json_invalid" else ""
        cause = first["msg"].removeprefix("Value error, ")
        return refusal(422, f"{field or first['loc'][0]}: {cause}")
    return refusal(422 if isinstance(error, UsageError) else 503, str(error))
