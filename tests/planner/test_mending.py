"""Resuming a run whose report has ended, but badly."""

from dataclasses import replace

import pytest

from deep_inquire import Settings, UsageError
from deep_inquire.planner.jobs.requests import job_request
from deep_inquire.planner.resuming import resume_request
from deep_inquire.planner.service import local_planner
from deep_inquire.store.runs import Store
from deep_inquire.types.jobs import Job
from deep_inquire.types.runs import Options
from tests.chunks import ending, parse, report
from tests.jobs.grids import ACME, GLOBEX, sec_serving
from tests.planner.steering import Steered
from tests.rig import QUESTION, Fault


async def test_after_a_bad_search_key_it_searches_again_and_does_not_plan_again(terse):
    terse.faults.add(Fault.SEARCH_BAD_KEY)
    run = Steered(QUESTION)
    assert (await run.attempt()).status == "failed"
    terse.faults.clear()
    done = await run.attempt()
    assert (done.status, done.reason) == ("complete", "")
    assert {node.status for node in done.tree} == {"complete"}
    assert done.tree[-1].node_id == "report" and run.steps_under("step-1")
    assert sum("Decide whether the question" in call.prompt for call in terse.requests("llm")) == 1


@pytest.mark.parametrize("fault", [Fault.LLM_BAD_KEY, Fault.LLM_NO_CREDIT, Fault.STREAM_ALWAYS_CUT])
async def test_after_a_fault_of_the_model_the_new_report_takes_the_old_ones_place(terse, fault):
    terse.faults.add(fault)
    run = Steered(QUESTION, depth="surface")
    old = await run.attempt()
    assert old.status == "partial"
    terse.faults.clear()
    searched = {search.note for search in terse.requests("search")}
    seen = len(terse.requests("search"))

    new = await run.attempt()

    assert new.status == "complete" and len(run.steps_under("plan")) == 3
    assert searched.isdisjoint(search.note for search in terse.requests("search")[seen:])
    events = run.events[new.report_from :]
    assert new.markdown == report([e.data for e in events if e.kind == "CHUNK"])
    for name in ("blocks", "claims"):
        sent = [item for e in events if e.kind == "REPORT_DATA" for item in e.data.get(name, ())]
        assert len(getattr(new, name)) == len(sent) > 0
    assert all(f"[{citation.number}]" in new.markdown for citation in new.citations)


async def test_a_request_that_is_sent_again_starts_no_further_attempt(terse):
    terse.faults.add(Fault.SEARCH_BAD_KEY)
    run = Steered(QUESTION, depth="surface")
    await run.attempt()
    async with local_planner(Settings()) as planner:
        again = resume_request(planner.store, run.id)
        for request in (run.request, again, again):
            kinds = [event.kind async for event in planner.events(request)]
    assert kinds.count("ATTEMPT_STARTED") == 2


async def test_a_report_is_not_given_up_for_one_that_the_limit_has_no_room_for(terse):
    terse.faults.add(Fault.STREAM_ALWAYS_CUT)
    run = Steered(QUESTION, depth="surface")
    spent = (await run.attempt()).usage.tokens
    run = Steered(QUESTION, depth="surface", max_tokens=int(spent * 1.2))
    assert (await run.attempt()).status == "partial"
    with Store(Settings()) as store, pytest.raises(UsageError, match="Ask a follow-up"):
        resume_request(store, run.id)


async def test_the_old_report_stands_until_a_new_one_which_the_command_prints_alone(terse, cli):
    terse.faults.add(Fault.LLM_BAD_KEY)
    run = Steered(QUESTION, depth="surface")
    old = await run.attempt()
    terse.faults.clear()
    stopped = await run.attempt(tool_2_1=[("cancel", "")])
    assert (stopped.status, stopped.markdown) == ("cancelled", old.markdown)
    resumed = cli("resume", "last", "--in-process", "--json")
    chunks = parse(resumed.stdout)
    assert (resumed.returncode, ending(chunks)["status"]) == (0, "complete")
    assert "API key" not in resumed.stdout + resumed.stderr
    assert report(chunks) == (await run.attempt()).markdown


async def test_a_partial_grid_is_filled_in_and_written_once(monkeypatch):
    path = "/api/xbrl/companyfacts/CIK0000000002.json"
    job = Job(kind="grid", rows=("ACME", "GLBX"), columns=("revenue",))
    with sec_serving(monkeypatch) as sec:
        facts, sec.replies[path] = sec.replies[path], (403, b"")
        run = Steered("a grid")
        run.request = replace(job_request(job, Options(), Settings()), run_id=run.id)
        assert (await run.attempt()).status == "partial"
        sec.replies[path] = facts
        done = await run.attempt()
    assert (done.status, [cell.value for cell in done.cells[:2]]) == ("complete", [ACME, GLOBEX])
    assert done.markdown.count("$780 million") == 1
