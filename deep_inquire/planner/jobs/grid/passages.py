"""The passages of one row that bear on a question."""

from collections.abc import Sequence

from deep_inquire.finance.answers.library import Library, recency
from deep_inquire.finance.listed.lookup import asking_for
from deep_inquire.planner.jobs.grid.operands import RowReader
from deep_inquire.planner.jobs.grid.rows import NO_WEB
from deep_inquire.planner.jobs.work import Work
from deep_inquire.types.evidence import Evidence, Passage
from deep_inquire.types.requests import Timeframe


class NothingToRead(Exception):
    """The message is a cell's reason."""

    def __init__(self, reason: str, *, failed: bool = False) -> None:
        super().__init__(reason)
        self.failed = failed


async def passages_on(
    work: Work, node: str, reader: RowReader, question: str, when: Timeframe
) -> Sequence[Passage]:
    """From the user's documents or, if they have none of the company's, from its filings."""
    row = reader.row
    title = f"{row.label}: {question}"
    if row.documents:
        current = _current(row.covers, when) if row.covers and not row.url else None
        documents = [one for one in row.documents if current is None or one.url in current]
        if not documents:
            raise NothingToRead("none of your documents is of that period")
        is_known = row.url or row.covers
        asked = question if is_known else f"{row.name}: {question}"
        found = await work.read(node, title, None, documents=documents, question=asked)
        passages = _read(work, found)
        if is_known or (passages := Library(passages).of(row.name).passages):
            return passages
    if work.run.options.no_web:
        raise NothingToRead(f"it is not in your files, and {NO_WEB}")
    urls = [row.url] if row.url else await reader.filings(node, [asking_for("revenue", when)])
    if not urls:
        reason = reader.row.unlisted or "the providers list no filing of it for that period"
        raise NothingToRead(reason, failed=reader.row.failed)
    return _read(work, await work.read(f"{node}-filing", title, None, urls=urls, question=question))


def _read(work: Work, found: Evidence) -> Sequence[Passage]:
    faults = [problem.message for problem in found.problems if problem.fault]
    if faults and not found.passages:
        raise NothingToRead("; ".join(faults), failed=True)
    return work.run.pool.add_passages(found.passages)


def _current(covers: Sequence[Passage], when: Timeframe) -> set[str]:
    """Those of the period asked for, or else the latest annual report and all since."""
    if years := {point.year or (point.day and point.day.year) for point in when.points}:
        quarters = {point.quarter for point in when.points}
        return {
            cover.url
            for cover in covers
            if cover.identity.fiscal_year in years and quarters & {None, cover.identity.quarter}
        }
    annual = [c for c in covers if c.identity.quarter == 4 and c.identity.form != "release"]
    since = max((recency(cover)[0] for cover in annual), default=None)
    return {cover.url for cover in covers if since is None or recency(cover)[0] >= since}
