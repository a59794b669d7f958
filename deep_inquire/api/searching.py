"""Search alone: no page is read, no model is called and no run is stored."""

import warnings
from collections.abc import Sequence
from contextlib import closing
from datetime import date
from typing import Any, get_args

from deep_inquire.api.blocking import run_blocking
from deep_inquire.api.options import options_from
from deep_inquire.errors import RunError, UsageError
from deep_inquire.processor.ranking.ranker import Ranker
from deep_inquire.processor.ranking.sites import Sites
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.text.questions import checked_question
from deep_inquire.types.evidence import Query, SourceFilter, Vertical


def web_search(
    query: str,
    *,
    vertical: Vertical = "auto",
    since: date | str | None = None,
    until: date | str | None = None,
    allow_sites: str | Sequence[str] = (),
    block_sites: str | Sequence[str] = (),
    settings: Settings | None = None,
) -> list[dict[str, Any]]:
    """Asks the configured engines, and gives their results in a form that `ArticleProcessor` takes.

    Each has `title`, `url`, `snippet`, `date`, `source`, `engine`, `position` and `query`. An empty
    list means that nothing was found. Raises `RunError` if no engine could answer; one that failed
    beside others is named in a warning. It also works inside a running event loop.
    """
    if not isinstance(query, str):
        raise UsageError(f"The query must be a string, not {type(query).__name__}.")
    if vertical not in get_args(Vertical):
        raise UsageError(f"Unknown vertical {vertical!r}: use {', '.join(get_args(Vertical))}")
    query, settings = checked_question(query), settings or Settings()
    sites = {"allow_sites": allow_sites, "block_sites": block_sites}
    given = options_from({"since": since, "until": until, **sites})
    first, last = given.since or date.min, given.until or date.max
    if first > last:
        raise UsageError(f"since ({first}) is after until ({last}).")
    wishes = SourceFilter(
        allow=given.allow_sites, block=given.block_sites, since=given.since, until=given.until
    )
    with closing(Searcher(settings)) as searcher:
        asked = Query(question=query, vertical=vertical, filter=wishes)
        found = run_blocking(searcher.search(asked))
    if not found.hits and any(problem.fault for problem in found.problems):
        raise RunError("; ".join(problem.message for problem in found.problems))
    for problem in found.problems:
        warnings.warn(problem.message, stacklevel=2)
    permits = Ranker(Sites(settings.home), query, wishes).permits
    return [
        {
            "title": hit.title,
            "url": hit.url,
            "snippet": hit.snippet,
            "date": hit.published and hit.published.isoformat(),
            "source": hit.publisher,
            "engine": hit.engine,
            "position": hit.position,
            "query": query,
        }
        for hit in found.hits
        if permits(hit.url) and first <= (hit.published or first) <= last
    ]
