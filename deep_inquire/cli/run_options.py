"""The flags that `ask` and `terminal` share."""

import functools
import inspect
from collections.abc import Callable, Sequence
from datetime import date
from typing import Annotated, Any, Literal

from typer import Option

from deep_inquire.errors import UsageError


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise UsageError(f"{text!r} is not a date such as 2025-06-30.") from None


def repeatable(flag: str, metavar: str, help: str) -> Any:
    return Option(flag, metavar=metavar, help=f"{help} May be repeated.")


def _date(help: str) -> Any:
    return Option(parser=_day, metavar="DATE", help=help)


def _flags(
    docs: Annotated[
        list[str] | None, repeatable("--docs", "PATH", "A file or folder to read.")
    ] = None,
    no_web: Annotated[bool, Option("--no-web", help="Use no outside source.")] = False,
    depth: Annotated[
        Literal["surface", "shallow", "medium", "deep", "exhaustive", "adaptive"] | None,
        Option(help="How far to go; medium unless set."),
    ] = None,
    urls: Annotated[list[str] | None, repeatable("--url", "URL", "A page to start from.")] = None,
    prefer_sites: Annotated[
        list[str] | None, repeatable("--prefer-site", "SITE", "Rank this site higher.")
    ] = None,
    allow_sites: Annotated[
        list[str] | None, repeatable("--allow-site", "SITE", "Use only the sites so named.")
    ] = None,
    block_sites: Annotated[
        list[str] | None, repeatable("--block-site", "SITE", "Never use this site.")
    ] = None,
    since: Annotated[date | None, _date("Leave out pages published before this.")] = None,
    until: Annotated[date | None, _date("Leave out pages published after this.")] = None,
    as_of: Annotated[date | None, _date("Use only what was filed or published by then.")] = None,
    share_docs: Annotated[
        bool, Option("--share-docs", help="Let words from your documents go into web queries.")
    ] = False,
    max_cost: Annotated[float | None, Option(metavar="USD", help="A hard limit.")] = None,
    max_tokens: Annotated[int | None, Option(metavar="N", help="A hard limit.")] = None,
    max_time: Annotated[float | None, Option(metavar="SECONDS", help="A hard limit.")] = None,
    language: Annotated[str, Option(help="The report's, if not the question's.")] = "",
    outline: Annotated[
        list[str] | None, repeatable("--outline", "HEADINGS", "The report's, with ; between them.")
    ] = None,
    words: Annotated[int | None, Option(metavar="N", help="The report's length.")] = None,
    audience: Annotated[str, Option(metavar="WHO", help="Whom the report is for.")] = "",
    timezone: Annotated[str, Option(help='Settles "today", if not this computer\'s.')] = "",
    model: Annotated[str, Option(help="Write with this model.")] = "",
    strict: Annotated[
        bool, Option("--strict", help="Leave out unverified and unchecked sentences.")
    ] = False,
    min_confidence: Annotated[
        Literal["low", "medium", "high"] | None, Option(help="Leave out claims below this.")
    ] = None,
    no_memory: Annotated[bool, Option("--no-memory", help="Neither recall nor remember.")] = False,
    review: Annotated[bool, Option("--review", help="See and edit the plan first.")] = False,
    follow: Annotated[str, Option(metavar="RUN", help="Carry on from an earlier run.")] = "",
    lift: Annotated[
        list[str] | None,
        repeatable("--lift", "LIMIT", "Drop a limit of the followed run, such as no-web."),
    ] = None,
) -> None:
    """Only its signature is used. The names are those of `Options`."""


Command = Callable[..., None]


def with_options(*names: str) -> Callable[[Command], Command]:
    return functools.partial(with_run_options, names=names)


def with_run_options(command: Command, names: Sequence[str] = ()) -> Command:
    """Gives a command these flags, or those in `names`, and hands it their values as `options`."""
    flags = inspect.signature(_flags).parameters
    shared = {name: flags[name] for name in names or flags}
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        from deep_inquire.planner.state.limits import limit_named, with_depth_chosen
        from deep_inquire.types.runs import Options

        given = {name: values.pop(name) for name in shared}
        chosen: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in given.items()
            if value is not None
        }
        chosen["lift"] = tuple(map(limit_named, chosen.get("lift", ())))
        options = Options(**chosen)
        if "depth" in chosen:
            options = with_depth_chosen(options)
        command(options=options, **values)

    every = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    wrapper.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in every}
    return wrapper


InProcessFlag = Annotated[bool, Option("--in-process", help="Run without starting a dataflow.")]
