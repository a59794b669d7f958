"""`deep-inquire monitor`."""

from typing import Annotated

from typer import Option

from deep_inquire.cli.output import JsonFlag, RunArgument


def monitor(
    run: RunArgument,
    server: Annotated[str, Option(metavar="URL", help="If not where `serve` listens.")] = "",
    json: JsonFlag = False,
) -> None:
    """Watch a run on a server from its start. Ctrl-C leaves it running."""
    from deep_inquire.cli.display import new_display
    from deep_inquire.cli.remote import RemoteClient
    from deep_inquire.cli.running import attend, exit_after
    from deep_inquire.server.address import url_of
    from deep_inquire.settings import Settings
    from deep_inquire.types.outcome import EXIT_CODES

    settings = Settings()

    async def watch() -> int:
        client = RemoteClient(server or url_of(settings.serve_host, settings.serve_port), settings)
        request = await client.attach(run)
        return EXIT_CODES[await attend(client, request, new_display(json=json), may_cancel=False)]

    exit_after(watch())
