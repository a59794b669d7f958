"""Before any plan: a question about a whole table is computed over all its rows, or declined."""

import asyncio
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Literal

from pydantic import BaseModel

from deep_inquire.planner.following.reading import Reading
from deep_inquire.planner.plans.analyzer import PLAN, tidy
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.digest import tally
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.evidence import DocumentRef, Evidence, Query
from deep_inquire.types.plans import StepResult, SubQuestion
from deep_inquire.types.requests import Answer
from deep_inquire.types.table_rules import (
    TABLE_SUFFIXES,
    Aggregate,
    Grain,
    Order,
    TableQuery,
    TableReply,
    TableRule,
    Test,
)

_NODE = "table"
_DESCRIPTION_TOKENS = 4000


class FilterDraft(BaseModel):
    column: str
    test: Test
    values: list[str] = []

    model_config = {"coerce_numbers_to_str": True}


class RuleDraft(BaseModel):
    table: str
    aggregate: Aggregate
    column: str = ""
    filters: list[FilterDraft] = []
    group: str = ""
    grain: Grain = ""
    order: Order = ""
    limit: int = 0


class TableChoice(BaseModel):
    about: Literal["other", "table", "both", "unclear"]
    reason: str = ""
    candidates: list[str] = []
    rule: RuleDraft | None = None


async def settle_by_table(run: Run) -> bool:
    """True if only the report is left to write. Later steps get no rows of that table."""
    tables = tuple(filter(_is_a_table, run.documents))
    if not tables:
        return False
    if done := run.log.journal.get(_NODE):
        found, is_all = from_plain(Evidence, done.output), done.input["is_all"]
    elif PLAN in run.log.journal:  # an earlier attempt found that it is about something else
        return False
    else:
        async with run.time_limit():
            found, is_all = await _ask(run, tables)
    reply = found.table or TableReply()
    if not (reply.result or reply.declined):
        return False
    found = replace(found, table=replace(reply, descriptions=()))
    call = {"tool": "read", "question": found.query.question, "is_all": is_all}
    run.log.record(Entry(_NODE, call, to_plain(found)), run.adviser.spent())
    _keep(run, found, reply)
    run.documents = tuple(one for one in run.documents if one.url not in reply.urls)
    return bool(is_all)


def _is_a_table(document: DocumentRef) -> bool:
    return PurePosixPath(document.name.lower().removesuffix(".gz")).suffix in TABLE_SUFFIXES


async def _ask(run: Run, tables: tuple[DocumentRef, ...]) -> tuple[Evidence, bool]:
    """What the tables give, and whether that is all that the question needs."""
    are_all = len(tables) == len(run.documents) and not run.options.urls
    reading = await asyncio.to_thread(Reading, run.request)
    query = Query(
        run_id=run.request.run_id,
        question=reading.text,
        search=False,
        documents=tables,
        seconds=max(0.1, run.budget.research_seconds_left),
        table=TableQuery(describe=run.adviser.available, alone=are_all and run.options.no_web),
    )
    found = await run.workers.gather(query)
    reply = found.table or TableReply()
    choice = await _ask_model(run, reply) if reply.descriptions and not reply.ambiguous else None
    if choice is None or (choice.about == "other" and reply.result):
        # Words that the rules do not know may be answered by the other documents.
        return found, bool(reply.result or reply.ambiguous or are_all)
    if choice.about == "other":
        return Evidence(query=query), False
    if choice.about == "unclear" or choice.rule is None:
        urls = reply.urls or tuple(one.url for one in reply.descriptions[:1])
        declined = TableReply(declined=_doubt(choice, reply), urls=urls)
        return Evidence(query=query, table=declined, problems=found.problems), are_all
    rule = from_plain(TableRule, choice.rule.model_dump())
    if not (reply.result and reply.result.rule == rule):
        urls = tuple(one.url for one in reply.descriptions if one.name == rule.table)
        own = tuple(one for one in tables if one.url in urls) or tables
        again = await run.workers.gather(replace(query, documents=own, table=TableQuery(rule=rule)))
        found = replace(again, problems=(*found.problems, *again.problems))
    return found, choice.about == "table"


async def _ask_model(run: Run, reply: TableReply) -> TableChoice | None:
    lines = (line for one in reply.descriptions for line in one.text.splitlines())
    asked = [tidy(turn.content) for turn in run.request.conversation if turn.role == "user"]
    prompt = run.adviser.prompt(
        "table_rule",
        tables=run.adviser.fit(lines, _DESCRIPTION_TOKENS),
        earlier="".join(f"The user asked before: {question}\n" for question in asked[-3:]),
    )
    return await run.adviser.consult("table-rule", prompt, TableChoice)


def _doubt(choice: TableChoice, reply: TableReply) -> str:
    """Of the model's candidates, only those that the tables have are named."""
    known = "\n".join(one.text for one in reply.descriptions)
    names = " or ".join(f"“{tidy(name)}”" for name in choice.candidates if f'"{name}"' in known)
    reason = tidy(choice.reason).rstrip(".")
    parts = (
        "No rule over the whole table could be made",
        reason and f"The model says: {reason}",
        names and f"It could mean {names}",
    )
    return ". ".join(filter(None, parts))


def _keep(run: Run, found: Evidence, reply: TableReply) -> None:
    question, log = found.query.question, run.log
    log.add_node(PLAN, None, "plan", run.request.question)
    log.add_node(_NODE, PLAN, "tool_call", "Compute over all rows")
    run.note(*found.problems)
    run.pool.add_sources(found.sources)
    run.table = reply.result
    run.table_step = StepResult(
        sub_question=SubQuestion(number=0, question=question, kind="analytical", tool="read"),
        question=question,
        private=True,
        tools=("read",),
        sources=found.sources,
        passages=run.pool.add_passages(found.passages),
        figures=run.pool.add_figures(found.figures),
        answers=found.answers or (Answer(metric=question, missing=reply.declined),),
    )
    log.set_node(_NODE, "complete", reply.declined or tally((), found.figures))
