"""`deep-inquire watch`."""

import shlex
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result
from deep_inquire.cli.run_options import repeatable

if TYPE_CHECKING:
    from deep_inquire.triggers.queue import Queue
    from deep_inquire.triggers.runner import Outcome

watch = typer.Typer(
    help="Repeat research on a schedule or on news, and hear what changed.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Name = Annotated[str, Argument(metavar="NAME", help="The watch's name.")]
_TASKS_SHOWN = 30


@watch.command("add", help="Add a watch. It needs --cron, --feed or --filings.")
@watch.command("edit", help='Change a watch. What is given replaces what it had; "" empties it.')
def save(
    context: typer.Context,
    name: Name,
    topics: Annotated[
        list[str] | None, Argument(metavar="[QUESTION]...", help="Each gets its own run.")
    ] = None,
    cron: Annotated[
        str | None, Option("--cron", metavar="LINE", help='When, such as "0 7 * * 1-5".')
    ] = None,
    timezone: Annotated[
        str | None, Option("--timezone", metavar="ZONE", help="If not this computer's.")
    ] = None,
    feeds: Annotated[
        list[str] | None, repeatable("--feed", "URL", "Run on its new entries.")
    ] = None,
    filings: Annotated[
        list[str] | None, repeatable("--filings", "COMPANY", "Run on its new SEC filings.")
    ] = None,
    note: Annotated[
        bool | None, Option("--note/--no-note", help="Send an earnings note on each release filed.")
    ] = None,
    depth: Annotated[
        Literal["surface", "shallow", "medium", "deep", "exhaustive", "adaptive"] | None,
        Option("--depth", help="How far to go; a new watch is shallow."),
    ] = None,
    urls: Annotated[
        list[str] | None, repeatable("--url", "URL", "A page to read each time.")
    ] = None,
    docs: Annotated[list[str] | None, repeatable("--docs", "PATH", "A file or folder.")] = None,
    no_web: Annotated[bool | None, Option("--no-web/--web", help="Use no outside source.")] = None,
    send_alerts: Annotated[
        bool | None,
        Option("--send-alerts/--keep-alerts", help="Notify the targets in spite of --no-web."),
    ] = None,
    prefer_sites: Annotated[
        list[str] | None, repeatable("--prefer-site", "SITE", "Rank it higher.")
    ] = None,
    allow_sites: Annotated[
        list[str] | None, repeatable("--allow-site", "SITE", "Use only such sites.")
    ] = None,
    block_sites: Annotated[
        list[str] | None, repeatable("--block-site", "SITE", "Never use it.")
    ] = None,
    max_cost: Annotated[
        float | None, Option("--max-cost", metavar="USD", help="A limit on each run.")
    ] = None,
    priority: Annotated[
        float | None, Option("--priority", help="Among schedules, from 0.3 to 0.7.")
    ] = None,
) -> None:
    from deep_inquire.triggers.views import shown_watches
    from deep_inquire.triggers.watches import Watches

    given = {k: v for k, v in context.params.items() if v not in (None, (), [])}
    with _queue() as queue:
        if context.info_name == "edit":
            emptied = {k: () for k, v in given.items() if v in (("",), [""])}
            Watches(queue).edit(name, given | emptied, time.time())
        else:
            Watches(queue).add(given, time.time())
        _print_watch(*shown_watches(queue, time.time(), name))
    print_note("It runs while `deep-inquire serve` does, or after `deep-inquire watch install`.")


@watch.command("list")
def list_watches(
    tasks: Annotated[
        bool, Option("--tasks", help="The newest tasks, and why each was made.")
    ] = False,
    json: JsonFlag = False,
) -> None:
    """List the watches."""
    from deep_inquire.triggers.views import shown_tasks, shown_watches

    with _queue() as queue:
        now = time.time()
        found = shown_tasks(queue, now, _TASKS_SHOWN) if tasks else shown_watches(queue, now)
    if not found:
        example = 'deep-inquire watch add NAME "…" --cron "0 7 * * *"'
        print_note("No tasks yet." if tasks else f"No watches yet. Add one with: {example}")
    for one in found:
        (print_json if json else _print_task if tasks else _print_watch)(one)


@watch.command()
def remove(name: Name) -> None:
    """Remove a watch. Its reports stay."""
    from deep_inquire.triggers.watches import Watches

    with _queue() as queue:
        Watches(queue).remove(name)
    print_note(f"Removed {name}.")


@watch.command()
def run(
    name: Annotated[str, Argument(metavar="[NAME]", help="Run this watch now.")] = "",
    home: Annotated[Path | None, Option(metavar="PATH", help="The home folder.")] = None,
    json: JsonFlag = False,
) -> None:
    """Do what is due, once, and exit."""
    import asyncio

    from deep_inquire.planner.service import local_planner
    from deep_inquire.settings import Settings
    from deep_inquire.triggers.alerts import undelivered
    from deep_inquire.triggers.loop import open_loop

    settings = Settings(home=home) if home else Settings()
    statuses: list[str] = []

    def tell(outcome: "Outcome") -> None:
        statuses.append(outcome.task.status)
        if json:
            return print_json(outcome.to_dict())
        _print_task(outcome.task.to_dict())
        for line in outcome.changes or ():
            print_result(f"  - {line}")
        return None

    def warn(message: str) -> None:
        statuses.append("failed")
        print_note(f"Warning: {message}")

    async def work() -> None:
        async with local_planner(settings) as planner:
            with open_loop(settings, planner, tell=tell, warn=warn) as loop:
                only = [t.id for t in loop.watches.run_now(name, time.time())] if name else None
                await loop.run_once(only)
                left = [t for t in loop.queue.unfinished() if only is None or t.id in only]
                waiting = undelivered(loop.queue, time.time())
        for alert in waiting:
            print_note(_undelivered(alert))
        for task in left:
            state = "is running in another process" if task.status == "running" else "waits"
            print_note(f"Task {task.id} {state}{task.note and f': {task.note}'}.")
        if not statuses and not left:
            print_note("Another process ran it." if name else "Nothing is due.")

    asyncio.run(work())
    raise typer.Exit(int("failed" in statuses))


@watch.command()
def install(
    show: Annotated[bool, Option("--print", help="Only show it.")] = False,
    every: Annotated[int, Option(min=1, max=30, metavar="MINUTES", help="How often.")] = 5,
    system: Annotated[
        Literal["systemd", "launchd", "windows"] | None, Option(help="If not this computer's.")
    ] = None,
) -> None:
    """Have the system call `watch run`, with no server.

    It uses systemd, launchd or Task Scheduler, and prints how to turn the timer off.
    """
    from deep_inquire.settings import Settings
    from deep_inquire.triggers.timers import make_timer, this_system

    timer = make_timer(system or this_system(), Settings().home, every)
    if show:
        for path, text in timer.files.items():
            print_result(f"# {path}\n{text}")
        print_result("\n".join(["# Then:", *map(shlex.join, timer.commands)]))
    else:
        timer.install()
        print_note(
            f"Installed {', '.join(map(str, timer.files))}.\nTo turn it off: {timer.removal}"
        )
    print_note("It will not see this shell's variables: keep keys in config.yaml or ./.env.secret.")


@contextmanager
def _queue() -> Iterator["Queue"]:
    from deep_inquire.settings import Settings
    from deep_inquire.triggers.queue import Queue

    with closing(Queue(Settings())) as queue:
        yield queue


def _print_watch(shown: dict[str, Any]) -> None:
    triggers = [f"{shown['cron']} {shown['timezone']}".strip()] if shown["cron"] else []
    triggers += [f"feed at {host}" for host in shown["feeds"]]
    triggers += [f"filings of {company}" for company in shown["filings"]]
    triggers += ["an earnings note on each release"] * shown["note"]
    lines = [f"{shown['name']}  {'; '.join(triggers)}  ({shown['depth']})", *shown["topics"]]
    lines += [f"reads: {source}" for source in (*shown["urls"], *shown["docs"])]
    if shown["alerts_withheld"]:
        lines.append(
            f"no alert leaves this computer; to send them: watch edit {shown['name']} --send-alerts"
        )
    if shown["next_run"]:
        lines.append(f"next: {_local(shown['next_run'])}")
    if last := shown["last_task"]:
        lines.append(f"last: {_local(last['created'])}  {last['summary']}  {last['run_id']}")
        lines += last["note"].splitlines() if last["status"] == "failed" else ()
    lines += map(_undelivered, shown["undelivered"])
    print_result("\n  ".join([*lines, *shown["errors"]]))


def _undelivered(alert: dict[str, Any]) -> str:
    then = "given up" if alert["given_up"] else "it will be tried again"
    return f"undelivered: “{alert['title']}” of {_local(alert['created'])}; {then}"


def _print_task(task: dict[str, Any]) -> None:
    lines = [f"{task['watch'] or task['kind']}: {task['summary']}", task["question"][:200]]
    lines += [f"why: {task['reason']}", *task["note"].splitlines()]
    lines += ["its alert is undelivered"] * task.get("undelivered", False)
    lines.append(task["run_id"] and f"report: deep-inquire show {task['run_id']}")
    print_result("\n  ".join(filter(None, lines)))


def _local(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone().strftime("%a %Y-%m-%d %H:%M %Z")
