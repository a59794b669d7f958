"""`deep-inquire mcp`."""


def mcp() -> None:
    """Serve the research, finance and check tools to an MCP client, over stdio."""
    import asyncio
    from contextlib import aclosing

    from deep_inquire.planner.service import local_planner
    from deep_inquire.server.mcp_research import full_server
    from deep_inquire.server.sessions import Sessions
    from deep_inquire.settings import Settings

    async def serve(settings: Settings) -> None:
        async with (
            local_planner(settings) as planner,
            aclosing(Sessions(planner, planner.store, settings.serve_runs_at_once)) as sessions,
        ):
            await full_server(settings, sessions).run_stdio_async()

    asyncio.run(serve(Settings()))
