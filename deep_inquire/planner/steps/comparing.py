"""A comparison's table: each thing on each point, from the documents and the pages read so far."""

import asyncio
from dataclasses import replace
from itertools import product

from deep_inquire.planner.jobs.grid.questions import Answerer
from deep_inquire.planner.jobs.work import Work
from deep_inquire.planner.state.run import Run
from deep_inquire.store.runs import Entry
from deep_inquire.text.words import terms
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.grids import Cell
from deep_inquire.types.plans import Comparison

_MOST_PAGES = 6  # for each thing


async def fill_table(run: Run, comparison: Comparison) -> None:
    answerer = Answerer(run)
    pages = {thing: _pages_on(run, thing) for thing in comparison.things}

    async def fill(row: int, column: int) -> Cell:
        thing, point = comparison.things[row], comparison.points[column]
        node, question = f"compare-{row + 1}-{column + 1}", f"{thing}: {point}"
        blank = Cell(id=node, row=thing, column=point, row_number=row, column_number=column)
        if not (run.documents or pages[thing]):
            return await answerer.cell(blank, thing, question, ())
        found = await Work(run).read(
            node, question, None, documents=run.documents, urls=pages[thing]
        )
        passages = run.pool.add_passages(found.passages)
        if done := run.log.journal.get(f"{node}-cell"):
            return from_plain(Cell, done.output)
        if any(problem.fault for problem in found.problems) and not passages:
            return replace(blank, unfinished=True)
        cell = await answerer.cell(blank, thing, question, passages)
        if not cell.unfinished:
            run.log.record(Entry(f"{node}-cell", {"question": question}, to_plain(cell)))
        return cell

    places = product(range(len(comparison.things)), range(len(comparison.points)))
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(fill(*place)) for place in places]
    run.compared = tuple(task.result() for task in tasks)


def _pages_on(run: Run, thing: str) -> list[str]:
    name = set(terms(thing))
    web = (passage for passage in run.pool.passages if passage.origin == "web")
    urls = (p.url for p in web if name <= set(terms(f"{p.title} {p.heading} {p.text}")))
    return [] if run.options.no_web else list(dict.fromkeys(urls))[:_MOST_PAGES]
