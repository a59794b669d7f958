"""What a run starts with: the user's documents, and the terms on which it uses them."""

import asyncio

from deep_inquire.planner.forgotten import leave_out_forgotten
from deep_inquire.planner.requests import where_documents_go
from deep_inquire.planner.state.limits import as_flag, limits_in
from deep_inquire.planner.state.run import Run
from deep_inquire.processor.documents import scan_documents
from deep_inquire.types.outcome import Problem


def state_terms(run: Run) -> None:
    """Says who gets the user's documents, and what a follow-up keeps, before anything is sent."""
    if run.options.docs:
        run.log.progress(where_documents_go(run.options, run.settings))
    if run.earlier and (limits := limits_in(run.options)):
        flags = ", ".join(map(as_flag, limits))
        run.log.progress(f"This follows run {run.earlier.id}, within these limits: {flags}.")


async def list_documents(run: Run) -> None:
    if run.options.docs:
        found, problems = await asyncio.to_thread(scan_documents, run.options.docs, run.settings)
        run.documents = tuple(found)
        run.note(*problems)
    await leave_out_forgotten(run)
    if run.options.no_web and not (run.options.docs or run.earlier):
        run.note(Problem(message="With the web off and no file given, there is nothing to read."))
