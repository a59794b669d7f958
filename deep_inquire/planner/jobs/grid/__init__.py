"""A grid: rows are filled a few at a time, and each cell is stored as soon as it is known."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace

from deep_inquire.blocks.places import lineage
from deep_inquire.errors import RunError, UsageError
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.finance.jobs.grid.columns import Column, read_column
from deep_inquire.planner.jobs.grid.cells import figure_cell, median_cell, with_hint
from deep_inquire.planner.jobs.grid.operands import Found, RowReader, own_figures
from deep_inquire.planner.jobs.grid.passages import NothingToRead, passages_on
from deep_inquire.planner.jobs.grid.questions import CALLS_A_CELL, Answerer
from deep_inquire.planner.jobs.grid.rows import NO_WEB, Row, find_rows
from deep_inquire.planner.jobs.work import Work
from deep_inquire.types.grids import Cell
from deep_inquire.types.jobs import Job, JobResult
from deep_inquire.types.runs import Report

_ROWS_AT_ONCE = 3
_WAITING = "the grid has not reached it"


async def carry_out(work: Work, job: Job) -> None:
    run = work.run
    file = work.document(job.estimates) if job.estimates else None
    if job.estimates and not file:
        raise UsageError(f"There is no file {job.estimates!r} for the estimates.")
    today = run.request.asked_at.date()
    columns = [read_column(text, today) for text in job.columns]
    rows = await find_rows(work, job, [one for one in run.documents if one != file])
    grid = _Grid(work, job, rows, columns)
    grid.begin(run.earlier if job.earlier else None)
    own: Sequence[dict[str, Found] | None] = [None] * len(rows)
    if file:
        every = [*columns, *grid.at_own_price]
        own = await own_figures(work, job, file, rows, [o for c in every for o in c.operands])
    turns = asyncio.Semaphore(_ROWS_AT_ONCE)

    async def fill(number: int) -> None:
        async with turns:
            await grid.fill(number, own[number])

    async with asyncio.TaskGroup() as tasks:
        for number in range(len(rows)):
            tasks.create_task(fill(number))
    grid.finish()


class _Grid:
    def __init__(self, work: Work, job: Job, rows: list[Row], columns: list[Column]) -> None:
        self._work, self._run, self._rows, self._columns = work, work.run, rows, columns
        self._today = self._run.request.asked_at.date()
        self._period = read_when(job.period, self._today)
        self._answerer = Answerer(self._run)
        self._cells = {c.id: c for c in self._run.log.view.report(self._run.request).cells}
        self.at_own_price = [
            read_column(text, self._today, own_price=True) for text in job.columns if job.estimates
        ]

    def begin(self, earlier: Report | None) -> None:
        """Lays out every cell, with those that an earlier grid finished."""
        blanks = [self._blank(r, c) for r in range(len(self._rows)) for c in self._numbers]
        kept = self._kept_from(earlier, blanks) if earlier else {}
        waiting = (replace(blank, missing=_WAITING, unfinished=True) for blank in blanks)
        self._publish(kept.get(cell.id, cell) for cell in waiting if cell.id not in self._cells)
        questions = sum(
            bool(self._columns[cell.column_number].question)
            for cell in self._cells.values()
            if cell.unfinished
        )
        if questions and self._run.client:
            self._run.log.progress(
                f"This grid will call the model up to {CALLS_A_CELL * questions} times: to answer "
                f"and to check each of {questions} cell{'s' * (questions > 1)} in words."
            )

    async def fill(self, number: int, own: dict[str, Found] | None) -> None:
        columns = self.at_own_price if own and "price" in own else self._columns
        left = {c: columns[c] for c in self._numbers if self._cells[f"{number}.{c}"].unfinished}
        reader = RowReader(self._work, f"row-{number + 1}", self._rows[number], self._period)
        reader.take_own(left, own)
        questions: dict[int, Cell] = {}
        for source in (reader.from_documents, reader.from_providers, reader.from_filings):
            await source()
            is_last = source == reader.from_filings
            cells = []
            for place in [place for place in left if is_last or reader.is_settled(place)]:
                column = left.pop(place)
                found = [reader.found[place, index] for index in range(len(column.operands))]
                blank = self._blank(number, place)
                cell = figure_cell(blank, reader.row, column, found, self._run.pool)
                if column.question and not (cell.figure or found[0].is_own):
                    questions[place] = blank
                else:
                    cells.append(with_hint(cell, column))
            self._publish(cells)
        for place, blank in sorted(questions.items()):
            cell = await self._in_words(blank, reader, columns[place].question)
            self._publish([with_hint(cell, columns[place])])

    def finish(self) -> None:
        cells = [cell for cell in self._cells.values() if cell.kind != "median"]
        if not any(cell.text for cell in cells) and all(map(_is_unknown, self._rows)):
            reasons = dict.fromkeys(str(cell.missing).rstrip(".") for cell in cells)
            raise RunError(f"No row could be found: {'; '.join(list(reasons)[:3])}.")
        if len(self._rows) > 1 and any(cell.figure for cell in cells):
            columns = [[c for c in cells if c.column_number == place] for place in self._numbers]
            self._publish(
                median_cell(self._blank(len(self._rows), place), column, self._run.pool)
                for place, column in enumerate(columns)
            )

    async def _in_words(self, blank: Cell, reader: RowReader, question: str) -> Cell:
        when = read_when(question, self._today)
        node = f"row-{blank.row_number + 1}-column-{blank.column_number + 1}"
        try:
            passages = await passages_on(
                self._work, node, reader, question, when if when.points else self._period
            )
        except NothingToRead as error:
            return replace(blank, missing=str(error), unfinished=error.failed)
        return await self._answerer.cell(blank, reader.row.name, question, passages)

    @property
    def _numbers(self) -> range:
        return range(len(self._columns))

    def _blank(self, row: int, column: int) -> Cell:
        is_median = row == len(self._rows)
        return Cell(
            id=f"{row}.{column}",
            row="Median" if is_median else self._rows[row].label,
            company="" if is_median else self._rows[row].company,
            kind="median" if is_median else "figure",
            column=self._columns[column].heading,
            row_number=row,
            column_number=column,
        )

    def _kept_from(self, earlier: Report, blanks: Sequence[Cell]) -> dict[str, Cell]:
        """The pool is empty or has these passages already, so each keeps its key."""
        places = {(blank.id, blank.row, blank.column) for blank in blanks}
        kept = {
            cell.id: cell
            for cell in earlier.cells
            if (cell.id, cell.row, cell.column) in places
            and not (cell.unfinished or cell.kind == "median")
        }
        by_id = {figure.id: figure for figure in earlier.figures}
        pool = self._run.pool
        pool.add_sources(earlier.sources)
        pool.add_passages(earlier.evidence)
        pool.add_figures(lineage([by_id[c.figure] for c in kept.values() if c.figure], by_id))
        return kept

    def _publish(self, cells: Iterable[Cell]) -> None:
        given = tuple(cells)
        self._cells |= {cell.id: cell for cell in given}
        self._work.publish(JobResult(cells=given))


def _is_unknown(row: Row) -> bool:
    return bool(row.unlisted) and (row.unlisted != NO_WEB or not row.documents)
