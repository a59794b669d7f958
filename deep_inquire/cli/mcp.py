"""deep-inquire mcp"""


def mcp() -> None:
    """Serve the finance tools to an MCP client, over standard input and output."""
    from deep_inquire.server.mcp_tools import build_server
    from deep_inquire.settings import Settings

    build_server(Settings()).run()
