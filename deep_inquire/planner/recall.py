"""What the planner takes from memory. A failure of memory is a warning, and the run goes on."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from deep_inquire.errors import StoreError, cause_of
from deep_inquire.memory import Memory
from deep_inquire.memory.recalling import find_evidence, lookup_of, shelf_life
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.digest import tally
from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.store.runs import Store
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.codec import from_plain
from deep_inquire.types.evidence import Evidence, Query
from deep_inquire.types.plans import Gaps, SubQuestion
from deep_inquire.types.runs import RunRequest


async def recall(run: Run, query: Query) -> Evidence | None:
    """Fresh knowledge that answers the query, or None if it has to be searched for."""
    if not (query.search and _reads_memory(run)):
        return None
    found = None
    with only_warning(run, "Memory could not be read"):
        found = await asyncio.to_thread(_look_up, run, query)
    if found is None:
        return None
    known, day, runs = found
    run.recalled_from |= runs
    run.log.progress(
        f"From memory, in place of a search: {tally(known.passages, ())}, "
        f"read on or after {day}, for “{query.question}”."
    )
    if not (query.documents or query.urls):
        return known
    room = query.token_budget // 2
    rest = await run.workers.gather(replace(query, search=False, token_budget=room))
    room = query.token_budget - sum(count_tokens(passage.text) for passage in rest.passages)
    fitting = [p for p in known.passages if (room := room - count_tokens(p.text)) >= 0]
    passages = (*rest.passages, *(fitting or known.passages[:1]))
    return replace(rest, query=query, sources=(*rest.sources, *known.sources), passages=passages)


async def with_reliability(run: Run, query: Query) -> Query:
    """The query, with what memory knows of each site's reliability."""
    if query.search and _reads_memory(run):
        with only_warning(run, "Memory could not be read"):
            reliability = await asyncio.to_thread(Memory(run.settings).reliability)
            return replace(query, filter=replace(query.filter, reliability=reliability))
    return query


async def earlier_follow_ups(run: Run) -> tuple[SubQuestion, ...] | None:
    """What the run that researched this same question followed up after this round.

    Only if memory has stood in for every search so far. The evidence is then that run's, and
    follow-ups in new words would only search again for what memory holds.
    """
    if run.recalled_from and not run.asked:
        with only_warning(run, "Memory could not be read"):
            return await asyncio.to_thread(_follow_ups_of_same_question, run)
    return None


def uses_memory(run: Run) -> bool:
    return run.settings.memory and not run.options.no_memory


def _reads_memory(run: Run) -> bool:
    return uses_memory(run) and not (run.request.baseline or run.options.no_web)


@contextmanager
def only_warning(run: Run, what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 (memory's edge)
        with suppress(StoreError):  # a store that is down reports itself
            run.log.progress(f"{what}. {cause_of(error)}", warning=True)


def _look_up(run: Run, query: Query) -> tuple[Evidence, str, set[str]] | None:
    if not (age := shelf_life(f"{run.request.question}\n{query.question}", run.settings)):
        return None
    wanted = lookup_of(query, run.options.depth, run.settings)
    with (memory := Memory(run.settings)).reading() as database:
        found = find_evidence(database, run.settings, query, wanted, run.request.asked_at - age)
    # A backup of the user's own may have brought a forgotten source back.
    out = Addresses(memory.exclusions.listed())
    return None if found and any(one.url in out for one in found[0].sources) else found


def _follow_ups_of_same_question(run: Run) -> tuple[SubQuestion, ...] | None:
    def subject(request: RunRequest) -> str:
        if request.conversation or request.options.docs:  # its words are not all that was asked
            return ""
        query = Query(run_id=request.run_id, question=request.question)
        return lookup_of(query, request.options.depth, run.settings).signature

    if not (wanted := subject(run.request)):
        return None
    with Store(run.settings) as store:
        for run_id in sorted(run.recalled_from):
            same = run_id in store and subject(store.request(run_id)) == wanted
            if same and (done := store.journal(run_id).get(f"gaps-{run.rounds}")):
                return from_plain(Gaps, done.output).follow_ups
    return None
