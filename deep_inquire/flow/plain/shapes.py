"""The JSON that a plain agent gets and gives in a worker's place. The agents' READMEs show it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from deep_inquire.blocks.naming import statement
from deep_inquire.errors import UsageError
from deep_inquire.flow.plain.envelopes import raise_its_error, read_json_as
from deep_inquire.net.formats.results import read_results
from deep_inquire.text.safety import defuse
from deep_inquire.text.sites import host_of
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import Evidence, Hit, Passage, Query, SearchResult, Source
from deep_inquire.types.figure_queries import FigureQuery, FigureReply
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.outcome import Problem
from deep_inquire.types.writing import Brief

_RESULTS = "a list of objects with `url`, `title` and `snippet`, or a reply of Serper's or Tavily's"
_PASSAGES = "an object with `passages`, each with `text` and `url`"
_FIGURES = "an object with `figures`, each with `entity`, `metric`, `value` and `unit`"
_REPORT = "an object with `report`, in Markdown"

Wanted = Callable[[str, date | None], bool]  # of a page, by its URL and date
_Words = Annotated[str, Field(pattern=r"\S")]


@dataclass(frozen=True, kw_only=True)
class _Passage:
    text: _Words
    url: _Words
    title: str | None = None
    page: Annotated[int, Field(ge=1, le=10**6)] | None = None
    published: date | None = None


@dataclass(frozen=True, kw_only=True)
class _Passages:
    passages: tuple[_Passage, ...]
    problems: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Figure:
    entity: _Words
    metric: _Words
    value: Annotated[Decimal, Field(max_digits=40)]
    unit: str
    start: date | None = None
    end: date | None = None
    period: str | None = None
    url: str | None = None


@dataclass(frozen=True, kw_only=True)
class _Figures:
    figures: tuple[_Figure, ...]
    missing: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Report:
    report: _Words


def hits_in(given: Any) -> tuple[tuple[Hit, ...], str]:
    """The hits, and the query if the results name it."""
    raise_its_error(given)
    try:
        if not isinstance(given, dict | list):
            raise UsageError("It is neither a JSON list nor an object")
        for name in ("organic", "news", "results"):
            if isinstance(given, dict) and not isinstance(given.get(name, []), list):
                raise UsageError(f"`{name}` is not a list")
        hits, query = read_results(given)
        if hits and not any(hit.url for hit in hits):
            raise UsageError("No result has a `link` or a `url`")
    except UsageError as error:
        raise UsageError(f"Expected search results: {_RESULTS}. {error}.") from None
    return tuple(hit for hit in hits if hit.url), query


def reading_request(found: SearchResult) -> dict[str, Any]:
    query = found.query
    return {
        "user_query": query.question,
        "results": [{"url": h.url, "title": h.title, "snippet": h.snippet} for h in found.hits],
        "urls": list(query.urls),
        "documents": [{"url": one.url, "name": one.name} for one in query.documents],
        "max_sources": query.max_sources,
        "token_budget": query.token_budget,
        "problems": [problem.message for problem in found.problems],
    }


def evidence_in(given: Any, query: Query, is_wanted: Wanted = lambda url, day: True) -> Evidence:
    reply = read_json_as(_Passages, given, _PASSAGES)
    own = {document.url: document for document in query.documents}
    passages, room = [], query.token_budget
    for one in reply.passages:
        if room <= 0:
            break
        is_own = not host_of(one.url) or one.url.startswith("file:")
        if not is_own and not is_wanted(one.url, one.published):
            continue
        room -= count_tokens(one.text)
        passage = Passage(
            text=defuse(one.text),
            url=defuse(one.url),
            title=defuse(one.title or ""),
            page=one.page,
            published=one.published,
        )
        if is_own:  # which keeps its words out of web queries
            sha256 = own[one.url].sha256 if one.url in own else ""
            passage = replace(passage, origin="document", sha256=sha256)
        passages.append(passage)
    sources = {
        p.url: Source(url=p.url, title=p.title, site=host_of(p.url), published=p.published)
        for p in passages
    }
    return Evidence(
        query=query,
        sources=tuple(sources.values()),
        passages=tuple(passages),
        problems=_problems(reply.problems),
    )


def finance_request(query: FigureQuery) -> dict[str, Any]:
    return {
        "user_query": query.question,
        "today": query.now.date().isoformat(),
        "as_of": query.as_of and query.as_of.isoformat(),
        "look_up": query.providers,
        "figures": list(map(_shown_figure, query.figures)),
        "passages": list(map(_shown_passage, query.passages)),
    }


def figures_in(given: Any, provider: str) -> FigureReply:
    reply = read_json_as(_Figures, given, _FIGURES)
    return FigureReply(
        figures=tuple(_figure(one, provider) for one in reply.figures),
        missing=tuple(map(defuse, reply.missing)),
        problems=_problems(reply.problems),
    )


def writing_request(brief: Brief) -> dict[str, Any]:
    return {
        "user_query": brief.question,
        "today": brief.today.isoformat(),
        "language": brief.language or None,
        "words": brief.words,
        "outline": list(brief.outline),
        "audience": brief.audience or None,
        "conversation": list(map(to_plain, brief.conversation)),
        "figures": list(map(_shown_figure, brief.figures)),
        "passages": list(map(_shown_passage, brief.passages)),
    }


def report_in(given: Any) -> str:
    return read_json_as(_Report, given, _REPORT).report


def _figure(given: _Figure, provider: str) -> Figure:
    if (given.start or given.period) and not given.end:
        raise UsageError(f"Expected {_FIGURES} (a figure with a period needs its `end`).")
    label, unit = defuse(given.period or ""), defuse(given.unit)
    currency = unit.partition("/")[0]
    return Figure(
        id=hashlib.sha256(repr(given).encode()).hexdigest()[:16],
        value=given.value,
        unit=unit,
        currency=currency if len(currency) == 3 and currency.isupper() else "",
        entity=defuse(given.entity),
        metric="_".join(defuse(given.metric).lower().split()),
        metric_label=defuse(given.metric).replace("_", " "),
        period=Period(start=given.start, end=given.end, label=label) if given.end else None,
        provider=provider,
        url=defuse(given.url or ""),
    )


def _shown_figure(figure: Figure) -> dict[str, Any]:
    shown = {name: getattr(figure, name) for name in ("key", "entity", "metric", "unit", "url")}
    return shown | {"value": str(figure.value), "text": statement(figure)}


def _shown_passage(passage: Passage) -> dict[str, Any]:
    return {name: getattr(passage, name) for name in ("key", "text", "url", "title", "page")}


def _problems(messages: tuple[str, ...]) -> tuple[Problem, ...]:
    return tuple(Problem(message=defuse(message)) for message in messages)
