"""A whole run, in this process."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from datetime import datetime
from typing import Any

from deep_inquire.api.blocking import run_blocking
from deep_inquire.api.options import options_from
from deep_inquire.api.steps import plan_for
from deep_inquire.errors import RunError, UsageError
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.service import local_planner
from deep_inquire.settings import Settings
from deep_inquire.store.views import RunView
from deep_inquire.types.codec import from_plain
from deep_inquire.types.plans import Plan, StepResult
from deep_inquire.types.runs import Command, Event, EventKind, Report, RunRequest
from deep_inquire.types.writing import Turn

Reviewer = Callable[[Plan], Sequence[str] | None]


def research(
    question: str,
    *,
    settings: Settings | None = None,
    review: Reviewer | None = None,
    **options: Any,
) -> Report:
    """Researches a question, also from inside a running event loop.

    The options mirror the flags of `ask`. Bad input raises `UsageError`; a run that fails says so
    in `Report.status` and `Report.reason`. `review` is given the plan, and returns the
    sub-questions to run in its place, or None to keep it.
    """
    settings = settings or Settings()
    return report_on(_request(question, settings, review, options), settings, review)


def report_on(request: RunRequest, settings: Settings, review: Reviewer | None = None) -> Report:
    async def report() -> Report:
        events = [event async for event in _events(request, settings, review)]
        return RunView(events).report(request)

    return run_blocking(report())


def research_stream(
    question: str,
    *,
    settings: Settings | None = None,
    review: Reviewer | None = None,
    **options: Any,
) -> AsyncGenerator[Event, None]:
    """The events of `research`, as they happen. Closing it early cancels the run."""
    settings = settings or Settings()
    return _events(_request(question, settings, review, options), settings, review)


async def run_iterative_research(
    user_input: str,
    message_list: Sequence[Mapping[str, Any]] | None,
    model: str | None,
    preferred_urls: Sequence[str] | None = None,
    user_timezone: str | None = None,
    user_time: str | datetime | None = None,
    time_context: str = "",
) -> tuple[str, list[dict[str, str]], dict[str, Any]] | None:
    """`(text, sources, metadata)`, or None for a question too simple to need research.

    Sources are `{url, title}`. The metadata has `iterations_used`, `sub_questions_count`,
    `total_results`, `mcp_hits`, `web_hits`, `run_id` and `status`. A failed run raises `RunError`.
    """
    settings = Settings()
    chosen = {"model": model, "urls": preferred_urls, "timezone": user_timezone}
    request = _request(user_input, settings, None, chosen, _turns(message_list or ()))
    request = replace(
        request,
        asked_at=_on_the_users_clock(user_time, request.asked_at),
        time_context=time_context,
    )
    plan = await plan_for(request, settings)
    if plan.simple:
        return None
    async with local_planner(settings) as planner:
        events = [event async for event in planner.events(replace(request, plan=plan))]
        journal = planner.store.journal(request.run_id)
    report = RunView(events).report(request)
    if report.status == "failed":
        raise RunError(report.reason)
    results = [
        from_plain(StepResult, e.output) for n, e in journal.items() if n.startswith("step-")
    ]
    looked_up = [result for result in results if result.sub_question.kind != "analytical"]
    structured = [r for r in looked_up if any(f.origin == "structured" for f in r.figures)]
    titles = {figure.url: f"{figure.entity} {figure.form}".strip() for figure in report.figures}
    titles |= {passage.url: passage.title for passage in report.evidence}
    metadata = {
        "iterations_used": journal["report"].input["rounds"] if "report" in journal else 1,
        "sub_questions_count": len(plan.sub_questions),
        "total_results": len(results),
        "mcp_hits": len(structured),
        "web_hits": sum(bool(r.passages) for r in looked_up if r not in structured),
        "run_id": report.id,
        "status": report.status,
    }
    sources = [{"url": url, "title": title} for url, title in titles.items() if url]
    return report.markdown, sources, metadata


def _request(
    question: str,
    settings: Settings,
    review: Reviewer | None,
    options: Mapping[str, Any],
    chat: Sequence[Turn] = (),
) -> RunRequest:
    if not isinstance(question, str):
        raise UsageError(f"The question must be text, not {type(question).__name__}.")
    if review and not callable(review):
        raise UsageError("`review` takes a function, which is given the plan.")
    return new_request(question, options_from({**options, "review": bool(review)}), settings, chat)


async def _events(
    request: RunRequest, settings: Settings, review: Reviewer | None
) -> AsyncGenerator[Event, None]:
    async with local_planner(settings) as planner, aclosing(planner.events(request)) as events:
        async for event in events:
            yield event
            if review and event.kind == EventKind.PLAN_PROPOSED:
                edited = await asyncio.to_thread(review, from_plain(Plan, event.data))
                steps = tuple(edited or ())
                planner.command(
                    Command(run_id=request.run_id, action="approve", sub_questions=steps)
                )


def _on_the_users_clock(given: str | datetime | None, now: datetime) -> datetime:
    try:
        moment = datetime.fromisoformat(given) if given and isinstance(given, str) else given or now
    except ValueError:
        raise UsageError(f"user_time {given!r} is not a time such as 2025-06-30T09:30.") from None
    assert isinstance(moment, datetime)
    return moment.astimezone(now.tzinfo) if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)


def _turns(messages: Sequence[Mapping[str, Any]]) -> tuple[Turn, ...]:
    return tuple(
        Turn(role=message["role"], content=message["content"])
        for message in messages
        if message.get("role") in ("user", "assistant") and isinstance(message.get("content"), str)
    )
