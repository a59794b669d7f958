"""`ArticleProcessor`: search results to a ranked list of articles, with no network."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.net.formats.results import read_results
from deep_inquire.processor.ranking.ranker import Ranker
from deep_inquire.processor.ranking.sites import Sites
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Source, SourceFilter

Article = dict[str, Any]
Metric = Callable[[Article], float]

_METRICS: dict[str, Metric] = {
    "relevance": lambda article: article["relevance"],
    "score": lambda article: article["score"],
    "snippet_length": lambda article: len(article["snippet"]),
}


class ArticleProcessor:
    """Removes duplicates from search results, and ranks them.

    `results` is what `web_search` gives, a Serper reply, a list of replies, or a list of results
    with `link` (or `url`), `title` and `snippet`. Relevance is to `query`, or else to what was
    searched for.
    `metric` is "relevance", "score" (which adds trust and freshness), "snippet_length", or a
    function of an article; higher comes first. At most `max_articles` are kept.
    """

    def __init__(
        self,
        results: Mapping[str, Any] | Iterable[Mapping[str, Any]],
        *,
        query: str = "",
        metric: str | Metric = "relevance",
        max_articles: int | None = None,
        settings: Settings | None = None,
    ) -> None:
        if not callable(metric) and metric not in _METRICS:
            raise UsageError(f"Unknown metric {metric!r}: use {', '.join(_METRICS)} or a function")
        if max_articles is not None and max_articles < 1:
            raise UsageError("max_articles must be at least 1")
        self._hits, searched = read_results(results)
        self._query = query or searched
        self._metric = metric if callable(metric) else _METRICS[metric]
        self._settings = settings or Settings()
        self._max_articles = max_articles or self._settings.max_articles

    def process(self) -> list[Article]:
        """The best articles, each with `title`, `url`, `snippet`, `source` and `relevance`.

        They also have `date`, `tier`, `score`, `score_parts`, and the `query` that ranked them.
        """
        ranker = Ranker(Sites(self._settings.home), self._query, SourceFilter())
        ranked = ranker.rank(ranker.candidates(self._hits))
        articles = [_article(source) | {"query": self._query} for source, _ in ranked]
        return sorted(articles, key=self._metric, reverse=True)[: self._max_articles]


def _article(source: Source) -> Article:
    return {
        "title": source.title,
        "url": source.url,
        "snippet": source.snippet,
        "source": source.site,
        "relevance": source.relevance,
        "date": source.published.isoformat() if source.published else None,
        "tier": source.tier,
        "score": source.score,
        "score_parts": source.score_parts,
    }
