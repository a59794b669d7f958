"""The MCP tools for an analyst's jobs."""

from typing import Annotated, Any

from mcp.server.fastmcp import FastMCP
from pydantic import Field

from deep_inquire.server.bodies import NewJob
from deep_inquire.server.mcp_runs import run_for_client
from deep_inquire.server.sessions import Sessions
from deep_inquire.server.uploads import Uploads
from deep_inquire.settings import Settings

Company = Annotated[str, Field(description="Its name or ticker")]
Period = Annotated[str, Field(description='Such as "Q2 FY2024" or "2021 to 2023"')]
Estimates = Annotated[str, Field(description="The name of a file in `folders`, with the user's")]
Version = Annotated[str, Field(description="A year of `company`, a URL, or a file in `folders`")]


def add_job_tools(server: FastMCP, settings: Settings, sessions: Sessions) -> None:
    uploads = Uploads(settings, sessions.store)
    listed = ", ".join(settings.serve_folders) or "none"
    Folders = Annotated[tuple[str, ...], Field(description=f"Documents to read: {listed}")]

    async def done(**fields: Any) -> dict[str, Any]:
        return await run_for_client(NewJob(**fields).request(settings, uploads), sessions)

    @server.tool()
    async def grid(
        rows: Annotated[tuple[str, ...], Field(description="Companies, or files in `folders`")],
        columns: Annotated[tuple[str, ...], Field(description="Metrics, formulas or questions")],
        period: Period = "",
        estimates: Estimates = "",
        folders: Folders = (),
        no_web: bool = False,
    ) -> dict[str, Any]:
        """A table of peers. Each cell has a value and its source, or the reason for none."""
        asked = {"rows": rows, "columns": columns, "period": period, "estimates": estimates}
        return await done(kind="grid", folders=folders, no_web=no_web, **asked)

    @server.tool()
    async def statements(
        company: Company,
        period: Period = "",
        quarterly: bool = False,
        folders: Folders = (),
        no_web: bool = False,
    ) -> dict[str, Any]:
        """A company's three statements in its own lines and order, joined across filings."""
        asked = {"company": company, "period": period, "quarterly": quarterly}
        return await done(kind="statements", folders=folders, no_web=no_web, **asked)

    @server.tool()
    async def diff(
        old: Version,
        new: Version,
        company: Company = "",
        section: Annotated[str, Field(description='Such as "1A" or "risk factors"')] = "",
        folders: Folders = (),
        no_web: bool = False,
    ) -> dict[str, Any]:
        """What was added, removed and reworded between two filings, the most material first."""
        asked = {"old": old, "new": new, "company": company, "section": section}
        return await done(kind="diff", folders=folders, no_web=no_web, **asked)

    @server.tool()
    async def guidance(
        company: Company,
        period: Period = "",
        folders: Folders = (),
        no_web: bool = False,
    ) -> dict[str, Any]:
        """Each range that a company guided to, whether it was raised, and the actual result."""
        asked = {"company": company, "period": period}
        return await done(kind="guidance", folders=folders, no_web=no_web, **asked)

    @server.tool()
    async def earnings_note(
        company: Company,
        period: Period = "",
        estimates: Estimates = "",
        folders: Folders = (),
        no_web: bool = False,
    ) -> dict[str, Any]:
        """One page on a quarter: results against a named benchmark, segments and guidance."""
        asked = {"company": company, "period": period, "estimates": estimates}
        return await done(kind="note", folders=folders, no_web=no_web, **asked)
