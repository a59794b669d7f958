"""The limits that a run hands on to whatever follows from it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

from deep_inquire.errors import UsageError
from deep_inquire.store.runs import Store
from deep_inquire.types.runs import Limit, Options
from deep_inquire.types.writing import Turn

LIMITS: tuple[Limit, ...] = get_args(Limit)
_USUAL = Options()


def within_limits_of(earlier: Options, options: Options) -> Options:
    """`options`, with each limit of `earlier` that they neither lift nor give another value.

    Leaving a switch off lifts nothing, since many clients send every default. The earlier
    documents stay in scope, which also keeps their text out of web queries.
    """
    kept: dict[str, Any] = {
        name: getattr(earlier, name)
        for name in limits_in(earlier)
        if name not in options.lift and getattr(options, name) == getattr(_USUAL, name)
    }
    if "block_sites" not in options.lift:
        kept["block_sites"] = tuple(dict.fromkeys((*earlier.block_sites, *options.block_sites)))
    if options.urls and kept.get("no_web"):
        raise UsageError("--url needs the web, which the earlier run kept off. Add --lift no-web.")
    return replace(options, docs=tuple(dict.fromkeys((*options.docs, *earlier.docs))), **kept)


def within_limits_of_chat(store: Store, turns: Sequence[Turn], options: Options) -> Options:
    """A chat names no run: it follows those whose question and report are among its turns."""
    for question, answer in reversed(list(pairwise(turns))):
        if (question.role, answer.role) != ("user", "assistant"):
            continue
        for run_id in store.asking(question.content.strip()):
            if (report := store.report(run_id).markdown.strip()) and report in answer.content:
                options = within_limits_of(store.request(run_id).options, options)
    return options


def limits_in(options: Options) -> list[Limit]:
    """Those that are set. A depth is one only below the usual depth."""
    names = [name for name in LIMITS if getattr(options, name) != getattr(_USUAL, name)]
    return [name for name in names if name != "depth" or options.depth in ("surface", "shallow")]


def with_depth_chosen(options: Options) -> Options:
    """For a user who named a depth, since the usual one looks the same as none."""
    return replace(options, lift=(*options.lift, "depth"))


def limit_named(flag: str) -> Limit:
    """By its option's name or its flag's, as `allow_sites` or `allow-site`."""
    wanted = flag.strip().lstrip("-").replace("-", "_").lower()
    for name in LIMITS:
        if name in (wanted, f"{wanted}s"):
            return name
    raise UsageError(f"Cannot lift {flag!r}. The limits are {', '.join(map(as_flag, LIMITS))}.")


def as_flag(name: Limit) -> str:
    return name.replace("_sites", "_site").replace("_", "-")
