"""What the earlier runs of a watch read."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

from deep_inquire.planner.changes.sources import file_url
from deep_inquire.planner.changes.statements import reading_of
from deep_inquire.planner.state.run import Run
from deep_inquire.processor.ranking.urls import page_key
from deep_inquire.store.database import Database
from deep_inquire.store.readings import Readings
from deep_inquire.store.runs import Store
from deep_inquire.types.evidence import Passage
from deep_inquire.types.readings import Reading
from deep_inquire.types.runs import Report

_RUNS_BACK = 20


@dataclass(frozen=True)
class Past:
    reports: list[Report]  # newest first
    readings: dict[str, Reading]  # by `page_key`
    named: set[str]  # the pages and files that those runs were given
    is_whole: bool  # or else only cited passages are known, and not what else there was


def past_of(run: Run) -> Past | None:
    """None unless the run is a watch's, or repeats another. It blocks."""
    path = run.settings.folder() / "store.sqlite3"
    with closing(Database(path)) as database, Store(run.settings) as store:
        kept = Readings(database, run.request.run_id)
        if not (kept.watch or run.request.baseline):
            return None
        runs = kept.earlier_runs(_RUNS_BACK)
        reports = [report for report in map(store.report, runs) if report.status != "failed"]
        options = [store.request(run_id).options for run_id in runs]
        now = {page_key(url) for url in (*run.options.urls, *(p.url for p in run.pool.passages))}
        readings = kept.last(lambda key: key in now or key.startswith("file:"))
    is_whole = bool(readings)
    for report in reports:
        readings = excerpts_of(report.evidence) | readings
    named = {page_key(url) for one in options for url in (*one.urls, *map(file_url, one.docs))}
    return Past(reports, readings, named, is_whole)


def excerpts_of(passages: Iterable[Passage]) -> dict[str, Reading]:
    """Not snippets: one stands in for an unread page, and is cut anew for each search."""
    cited = defaultdict(list)
    for passage in passages:
        if passage.origin in ("web", "document"):
            cited[page_key(passage.url)].append(passage)
    return {key: reading_of(own) for key, own in cited.items()}
