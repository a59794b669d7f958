"""The MCP server. Serve it with `run()` on stdio, or mount `streamable_http_app()`."""

from datetime import date, datetime
from typing import Annotated, Any

from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations
from pydantic import Field

from deep_inquire.facts.metrics import catalogue
from deep_inquire.finance.compute.calc import calculate
from deep_inquire.finance.compute.formulas import json_number
from deep_inquire.finance.compute.sandbox import run_python
from deep_inquire.finance.listed.by_name import figure_row, find_facts
from deep_inquire.finance.listed.ownership_by_name import Listing, list_holdings, list_trades
from deep_inquire.finance.tools import FinanceTools
from deep_inquire.net.threads import in_thread
from deep_inquire.processor.filings import filing_reader
from deep_inquire.settings import Settings
from deep_inquire.types.codec import to_plain
from deep_inquire.types.figure_queries import FigureQuery
from deep_inquire.types.requests import Breakdown, Frequency

_MOST_ROWS = 200
_READ_ONLY = ToolAnnotations(readOnlyHint=True)


def build_server(settings: Settings) -> FastMCP:
    """A server with the finance tools alone."""
    server = FastMCP("deep-inquire", log_level="WARNING")
    add_data_tools(server, settings)
    return server


def add_data_tools(server: FastMCP, settings: Settings) -> None:
    _add_finance_tools(server, settings)
    _add_ownership_tools(server, settings)


def _add_finance_tools(server: FastMCP, settings: Settings) -> None:
    # Without outside servers, so that one which names this server cannot make a loop.
    tools = FinanceTools(settings.model_copy(update={"mcp_servers": {}}))

    @server.tool(annotations=_READ_ONLY)
    async def facts(
        ticker: Annotated[str, Field(description="A ticker or a company's name")],
        metric: Annotated[str, Field(description=f"One of: {', '.join(catalogue())}")],
        frequency: Frequency = "annual",
        last: Annotated[int | None, Field(ge=1, le=1000)] = None,
        as_of: Annotated[date | None, Field(description="Use only what was filed by then")] = None,
        segment: Annotated[str, Field(description="One segment, product or region")] = "",
        by: Breakdown = "",
    ) -> dict[str, Any]:
        """A company's reported series, market figure or documents, with sources. Oldest first."""
        result = await find_facts(
            settings,
            ticker,
            metric,
            frequency=frequency,
            last=last,
            as_of=as_of,
            segment=segment,
            by=by,
            read_filings=filing_reader(settings),
        )
        return {
            "figures": [figure_row(figure) for figure in result.found.figures],
            "passages": [{"url": p.url, "text": p.text} for p in result.found.passages],
            "urls": result.found.urls,
            "warnings": result.warnings,
        }

    @server.tool(annotations=_READ_ONLY)
    async def figures(question: str, as_of: date | None = None) -> dict[str, Any]:
        """Exact figures and formulas for a question about up to ten companies, in plain words."""
        query = FigureQuery(question=question, now=datetime.now().astimezone(), as_of=as_of)
        return dict(to_plain(await tools.answer(query)))

    @server.tool(annotations=_READ_ONLY)
    def calc(expression: str) -> dict[str, Any]:
        """Exact arithmetic on numbers as people type them: $1.2bn, 15%, 1,234, (56) for -56."""
        return {"expression": expression, "value": json_number(calculate(expression).value)}

    @server.tool(annotations=_READ_ONLY)
    async def python(code: str) -> str:
        """Runs Python for a second at most, with no files or network. Gives its last value."""
        return (await run_python(code)).text


def _add_ownership_tools(server: FastMCP, settings: Settings) -> None:
    @server.tool(annotations=_READ_ONLY)
    async def insiders(
        company: Annotated[str, Field(description="A ticker or a company's name")],
        period: Annotated[
            str, Field(description="Such as 2024; by default the last 3 months")
        ] = "",
        insider: Annotated[str, Field(description="One person's name, CEO, CFO or directors")] = "",
        as_of: date | None = None,
    ) -> dict[str, Any]:
        """The trades of a company's insiders, from Form 4, newest first, with each one's totals."""
        found = await in_thread(list_trades, settings, company, period, insider, as_of)
        return {**_first_rows(found), "totals": found.tables[0].markdown}

    @server.tool(annotations=_READ_ONLY)
    async def holdings(
        manager: Annotated[str, Field(description="A manager's name, ticker or CIK")],
        period: Annotated[str, Field(description="Such as Q2 2024; by default the latest")] = "",
        changes: Annotated[bool, Field(description="Compare with the quarter before")] = False,
        as_of: date | None = None,
    ) -> dict[str, Any]:
        """An investment manager's holdings or their changes, from Form 13F, largest first."""
        return _first_rows(
            await in_thread(
                lambda: list_holdings(settings, manager, period, as_of, changes=changes)
            )
        )


def _first_rows(listing: Listing) -> dict[str, Any]:
    count = len(listing.rows)
    cut = [f"Only the first {_MOST_ROWS} of {count:,} rows are given"] * (count > _MOST_ROWS)
    rows = listing.rows[:_MOST_ROWS]
    return {"title": listing.title, "rows": rows, "warnings": [*listing.warnings, *cut]}
