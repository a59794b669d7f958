"""Checks a question and its options, and makes the request for a run. Light to import."""

import math
import re
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from deep_inquire.blocks.building import uncited, with_lines
from deep_inquire.blocks.markdown import markdown
from deep_inquire.errors import UsageError
from deep_inquire.planner.state.limits import within_limits_of, within_limits_of_chat
from deep_inquire.settings import Settings
from deep_inquire.store.names import saved_names
from deep_inquire.store.runs import Store
from deep_inquire.text.questions import checked_question
from deep_inquire.text.safety import defuse
from deep_inquire.types.evidence import SourceFilter
from deep_inquire.types.runs import Options, RunRequest
from deep_inquire.types.writing import Turn

TURNS_KEPT = 10
LEAST_WORDS, MOST_WORDS = 30, 10_000
MOST_HEADINGS = 12

_LONGEST_LINE = 200
_MARKER = re.compile(r"^\s*(?:#+|[-*•]|\d{1,2}[.)])\s+")


def new_run_id() -> str:
    return secrets.token_hex(6)


def new_request(
    question: str, options: Options, settings: Settings, chat: Sequence[Turn] = ()
) -> RunRequest:
    """`chat` is what was said before. Raises `UsageError` for what the user has to mend."""
    question = checked_question(saved_names(settings).in_question(checked_question(question)))
    conversation = tuple(chat)
    if options.follow:
        options, conversation = _following(options, settings)
    elif chat:
        with Store(settings) as store:
            options = within_limits_of_chat(store, chat, options)
    options = checked_options(options)
    return RunRequest(
        run_id=new_run_id(),
        question=question,
        options=options,
        asked_at=datetime.now().astimezone(_zone(options.timezone)),
        conversation=conversation,
    )


def checked_options(options: Options) -> Options:
    """With absolute paths, since a node's working folder is not the user's."""
    for name in ("max_cost", "max_tokens", "max_time"):
        value = getattr(options, name)
        if value is not None and not 0 < value < math.inf:
            raise UsageError(f"--{name.replace('_', '-')} must be a number above 0, not {value}.")
    if options.since and options.until and options.since > options.until:
        raise UsageError(f"--since {options.since} is after --until {options.until}.")
    if options.urls and options.no_web:
        raise UsageError("--url needs the web, which --no-web turns off.")
    for url in options.urls:
        _check_url(url)
    _zone(options.timezone)
    if options.words is not None and not LEAST_WORDS <= options.words <= MOST_WORDS:
        raise UsageError(
            f"--words must be from {LEAST_WORDS} to {MOST_WORDS:,}, not {options.words}."
        )
    return replace(
        options,
        docs=tuple(dict.fromkeys(map(_existing, options.docs))),
        outline=_headings(options.outline),
        audience=_one_line("--audience", options.audience),
    )


def _headings(outline: Sequence[str]) -> tuple[str, ...]:
    """As people write an outline: on lines or with semicolons, and with or without markers."""
    lines = (line for given in outline for line in re.split(r"[;\r\n]", given))
    headings = (_one_line("--outline", _MARKER.sub("", line)) for line in lines)
    kept = tuple(dict.fromkeys(filter(None, headings)))
    if len(kept) > MOST_HEADINGS:
        raise UsageError(f"--outline has {len(kept)} headings. The most is {MOST_HEADINGS}.")
    return kept


def _one_line(flag: str, text: str) -> str:
    if len(text) > _LONGEST_LINE:
        raise UsageError(f"{flag} takes at most {_LONGEST_LINE} characters at a time.")
    return " ".join(defuse(text).split())


def where_documents_go(options: Options, settings: Settings) -> str:
    if host := settings.model_host:
        said = f"Passages of your documents go to the model at {host}."
    else:
        said = "No model is set, so your documents go to none."
    shared = options.share_docs and not options.no_web
    return said + " Words from them may go into web queries." * shared


def source_filter(request: RunRequest) -> SourceFilter:
    from deep_inquire.facts.periods.ranges import recent_since

    options = request.options
    today = min(request.asked_at.date(), options.until or date.max, options.as_of or date.max)
    return SourceFilter(
        prefer=options.prefer_sites,
        allow=options.allow_sites,
        block=options.block_sites,
        since=options.since or recent_since(request.question, today),
        until=min(filter(None, (options.until, options.as_of)), default=None),
    )


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise UsageError(f"--url {url} is not a URL: {error}.") from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise UsageError(
            f"--url {url} must start with http:// or https://. For a file, use --docs."
        )


def _existing(name: str) -> str:
    try:
        path = Path(name).expanduser().absolute()
        if name and path.exists():
            return str(path)
    except (OSError, RuntimeError) as error:
        raise UsageError(f"Cannot read {name}: {error}.") from None
    raise UsageError(f"There is no file or folder {name!r}.")


def _zone(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UsageError(f"Unknown time zone {name!r}. Use one such as Asia/Tokyo.") from None


def _following(options: Options, settings: Settings) -> tuple[Options, tuple[Turn, ...]]:
    with Store(settings) as store:
        run_id = store.find(options.follow)
        before, report = store.request(run_id), store.report(run_id)
    # The old citation numbers would point at the wrong sources in a new report.
    body = markdown(with_lines(block, uncited) for block in report.blocks if block.part == "body")
    in_full = report.tree[0].title if report.tree else before.question
    turns = (Turn(role="user", content=in_full), Turn(role="assistant", content=body))
    options = within_limits_of(before.options, replace(options, follow=run_id))
    return options, (*before.conversation, *turns)[-TURNS_KEPT:]
