"""The research and check tools of the MCP server."""

import asyncio
import base64
import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from mcp.server.fastmcp import FastMCP
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import (
    BlobResourceContents,
    CallToolResult,
    ContentBlock,
    EmbeddedResource,
    TextContent,
)
from pydantic import AnyUrl, Field

from deep_inquire.errors import UsageError
from deep_inquire.memo.auditing import Audited, audit_memo, check_commentable
from deep_inquire.memo.reading import Memo, open_memo, read_memo
from deep_inquire.processor.extract.formats import suffix_of
from deep_inquire.server.bodies import NewSession, listed_folders
from deep_inquire.server.mcp_calls import CALL, PatientServer
from deep_inquire.server.mcp_jobs import add_job_tools
from deep_inquire.server.mcp_runs import add_handle_tools, run_for_client
from deep_inquire.server.mcp_tools import add_data_tools
from deep_inquire.server.sessions import Sessions
from deep_inquire.server.uploads import Uploads
from deep_inquire.settings import Settings
from deep_inquire.types.codec import to_plain
from deep_inquire.types.memos import MemoStatement
from deep_inquire.types.runs import Depth, Limit
from deep_inquire.verify.audit.claims import audit_claims, judge_client


def full_server(settings: Settings, sessions: Sessions) -> FastMCP:
    """The finance tools, and these."""
    # Over HTTP, Host and Origin are checked by our own guards, which know of the token.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server = PatientServer(
        "deep-inquire",
        settings.mcp_wait_seconds,
        log_level="WARNING",
        stateless_http=True,
        transport_security=unchecked,
    )
    add_data_tools(server, settings)
    uploads = Uploads(settings, sessions.store)
    listed = ", ".join(settings.serve_folders) or "none"

    @server.tool()
    async def research(
        question: str,
        depth: Annotated[Depth | None, Field(description="medium unless set")] = None,
        folders: Annotated[tuple[str, ...], Field(description=f"Documents to read: {listed}")] = (),
        no_web: bool = False,
        follow: Annotated[str, Field(description="The id of a run to carry on from")] = "",
        lift: Annotated[
            tuple[Limit, ...],
            Field(description="Limits of that run to drop, only if the user says so"),
        ] = (),
        outline: Annotated[tuple[str, ...], Field(description="The report's headings")] = (),
        words: Annotated[int | None, Field(description="The report's length")] = None,
        audience: Annotated[str, Field(description="Whom the report is for")] = "",
    ) -> dict[str, Any]:
        """Researches a question, and gives a cited report in Markdown.

        It can take minutes. If the status is "running", call `result` with the id.
        """
        chosen: dict[str, Any] = {"depth": depth} if depth else {}
        chosen |= {"outline": outline, "words": words, "audience": audience}
        body = NewSession(
            query=question, folders=folders, no_web=no_web, follow=follow, lift=lift, **chosen
        )
        return await run_for_client(body.request(settings, uploads), sessions)

    add_job_tools(server, settings, sessions)
    add_handle_tools(server, sessions)

    @server.tool()
    async def check(
        claims: Annotated[list[str], Field(min_length=1, max_length=100)],
        source: Annotated[str, Field(description="The text that should bear the claims out")],
    ) -> dict[str, Any]:
        """Says whether each claim is supported by the source, by what method, and why."""
        results: list[dict[str, str]] = []
        async with judge_client(settings) as client:
            async for outcome in audit_claims([(claim, source) for claim in claims], client):
                results.append({"claim": claims[len(results)], **outcome.as_row()})
                CALL.get().advance(total=len(claims))
        return {"results": results}

    @server.tool()
    async def check_memo(
        text: Annotated[str, Field(description="The memo, as Markdown or plain text")] = "",
        file: Annotated[str, Field(description="Or its Word or PDF file, as FOLDER/name")] = "",
        folders: Annotated[tuple[str, ...], Field(description=f"Its sources: {listed}")] = (),
        no_web: bool = False,
        commented: Annotated[
            bool, Field(description="Attach the Word file, with comments")
        ] = False,
    ) -> Annotated[CallToolResult, dict[str, Any]]:
        """Checks each statement of a memo, and gives the errors first with the right values.

        With no folders, it reads the memo's links, or else the filings of the companies named.
        """

        async def progress(statement: MemoStatement) -> None:
            CALL.get().advance()

        memo = await asyncio.to_thread(_memo_given, text, file, settings)
        docs = listed_folders(folders, settings)
        if commented:
            check_commentable(memo)
        audited = await audit_memo(memo, docs, settings, web=not no_web, progress=progress)
        ordered = replace(audited.audit, statements=tuple(audited.audit.worst_first))
        findings = {"summary": ordered.summary, **to_plain(ordered)}
        content: list[ContentBlock] = [
            TextContent(type="text", text=json.dumps(findings, ensure_ascii=False))
        ]
        if commented:
            content.append(await asyncio.to_thread(_commented_file, audited))
        return CallToolResult(content=content, structuredContent=findings)

    return server


def _memo_given(text: str, file: str, settings: Settings) -> Memo:
    if bool(text) == bool(file):
        raise UsageError("Give the memo either as text or as a file.")
    if text:
        return read_memo(text.encode(errors="replace"), "the memo")
    name, _, rest = file.partition("/")
    folder = Path(listed_folders([name], settings)[0]).resolve()
    path = (folder / rest).resolve()
    is_hidden = any(part.startswith(".") for part in Path(rest).parts)
    if is_hidden or not (path.is_relative_to(folder) and path.is_file() and suffix_of(path.name)):
        raise UsageError(f"file: the folder {name!r} has no document {rest!r}.")
    return open_memo(str(path))


def _commented_file(audited: Audited) -> EmbeddedResource:
    """A resource is for the client to save, where text would fill its model's context."""
    name = quote(f"{Path(audited.memo.name).stem}-checked.docx")
    contents = BlobResourceContents(
        uri=AnyUrl(f"deep-inquire://checks/{name}"),
        mimeType="application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        blob=base64.b64encode(audited.commented()).decode(),
    )
    return EmbeddedResource(type="resource", resource=contents)
