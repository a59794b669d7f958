"""Each stage of a one-round run on ten sources, against its budget: cold, the median of three.

Usage: python -m benchmarks.stages
"""

import asyncio
import os
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from deep_inquire import Settings, research_stream
from deep_inquire.processor.extract import extract
from deep_inquire.store.runs import Store
from tests.rig import QUESTION, Profile, Rig
from tests.rig.content import article_html

AIMS = {
    "planning, s": "under 2",
    "discovery of 10 sources, s": "under 10",
    "extraction of a page, s": "under 5",
    "synthesis of 10 sources, s": "under 30",
    "mean source score": "above 0.7",
    "share of citations verified": "above 0.95",
    "passages kept from a page": "",
    "facts kept from a page": "",
}


async def one_run(rig, home):
    os.environ.update(rig.env())
    # Steps find some pages twice, so more than ten are allowed.
    settings = Settings(home=home, depths={"medium": {"rounds": 1, "sources": 13}})
    events = [event async for event in research_stream(QUESTION, settings=settings)]
    with Store(settings) as store, closing(sqlite3.connect(Path(home, "store.sqlite3"))) as tables:
        report = store.report(events[0].run_id)
        (facts,) = tables.execute("SELECT count(*) FROM facts").fetchone()

    def times(node):
        return [event.time for event in events if event.data.get("node_id", "").startswith(node)]

    plan, pages = rig.requests("llm")[0], rig.requests("page")
    cited = [claim for claim in report.claims if claim.evidence]
    figures = (
        plan.end - plan.start,
        times("observation")[-1] - times("tool")[0],
        statistics.median(page.end - page.start for page in pages) + extraction_seconds(rig),
        next(event.time for event in events if event.data.get("end")) - times("observation")[-1],
        statistics.mean(source.score for source in report.sources),
        statistics.mean(claim.verdict in ("supported", "corrected") for claim in cited),
        len(report.evidence) / len(pages),
        facts / len(pages),
    )
    return figures, len(pages)


def extraction_seconds(rig):
    page = article_html(1, rig.profile.page_words).encode()
    began = time.perf_counter()
    extract(page, url=rig.page_url(1), content_type="text/html")
    return time.perf_counter() - began


def main():
    runs = []
    for _ in range(3):
        with Rig(profile=Profile()) as rig, tempfile.TemporaryDirectory() as home:
            figures, pages = asyncio.run(one_run(rig, home))
        runs.append(figures)
    print(f"{pages} pages read")
    for (name, aim), values in zip(AIMS.items(), zip(*runs, strict=True), strict=True):
        print(f"{name:30}{statistics.median(values):7.2f}  {aim}")


if __name__ == "__main__":
    main()
