"""`deep-inquire delete`, and `memory forget` and `allow`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from deep_inquire.cli.output import RunArgument, print_note, print_result
from deep_inquire.errors import UsageError

if TYPE_CHECKING:
    from deep_inquire.memory.forgetting import Forgetting, Loss
    from deep_inquire.settings import Settings

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]

_LISTED = 5


def forget(
    thing: Annotated[str, typer.Argument(help="A name, a phrase, a URL, a site or a file.")],
    topic: Annotated[bool, typer.Option("--topic", help="THING is a topic.")] = False,
    keep_runs: Annotated[bool, typer.Option("--keep-runs", help="Keep stored runs.")] = False,
    yes: Yes = False,
) -> None:
    """Remove a thing from memory, its files and backups, stored runs, uploads and the caches."""
    from deep_inquire.memory import Memory
    from deep_inquire.memory.forgetting import Forgetting
    from deep_inquire.settings import Settings

    forgetting = Forgetting(
        Memory(Settings()), thing, "topic" if topic else "words", keep_runs=keep_runs
    )
    _see_through(forgetting, "Forgotten", yes)


def delete(run: RunArgument, yes: Yes = False) -> None:
    """Delete a run, with its uploads and what was learned from it alone."""
    from deep_inquire.memory import Memory
    from deep_inquire.memory.forgetting import Forgetting
    from deep_inquire.settings import Settings

    _see_through(Forgetting(Memory(Settings()), run, "run"), "Deleted", yes)


def allow(
    source: Annotated[str, typer.Argument(help="A URL, a site or a file; none lists them.")] = "",
) -> None:
    """Let runs read a forgotten source again."""
    from deep_inquire.memory import Memory
    from deep_inquire.memory.forgetting.naming import shown
    from deep_inquire.settings import Settings

    memory = Memory(Settings())
    if source:
        return print_result(f"Allowed: {', '.join(map(shown, memory.allow(source)))}")
    memory.finish_forgetting()
    if listed := memory.exclusions.listed():
        return print_result("\n".join(map(shown, listed)))
    return print_note("No source is forgotten.")


def finish_forgetting(settings: "Settings") -> None:
    """For the commands that open stored runs without loading memory."""
    from deep_inquire.store.home import FORGETTING

    if (settings.home / FORGETTING).exists():
        from deep_inquire.memory import Memory

        Memory(settings).finish_forgetting()


def _see_through(forgetting: "Forgetting", done: str, yes: bool) -> None:
    foreseen = None
    if not yes:
        foreseen = forgetting.loss()
        print_note(_preview(foreseen))
        if not sys.stdin.isatty():
            raise UsageError("This cannot be undone. Add --yes to go ahead.")
        typer.confirm("This cannot be undone. Go ahead?", abort=True, err=True)
    loss = forgetting.carry_out()
    if foreseen is None or foreseen.goes != loss.goes:
        print_note(_what_goes(loss))
    print_result("\n".join([f"{done}. {loss.note}", *_what_stays(loss)]))


def _preview(loss: "Loss") -> str:
    return "\n".join([_what_goes(loss), *_what_stays(loss), loss.note])


def _what_goes(loss: "Loss") -> str:
    lines = [f"To forget: {'; '.join(loss.names)}"]
    for name, items in loss.goes.items():
        lines.append(f"  {name}: {len(items)}")
        lines += (f"    {' '.join(item.split())[:100]}" for item in items[:_LISTED])
        lines += [f"    and {len(items) - _LISTED} more"] * (len(items) > _LISTED)
    return "\n".join([*lines, f"  passages: {loss.passages}"])


def _what_stays(loss: "Loss") -> list[str]:
    return [f"Stays: {place}" for place in loss.stays]
