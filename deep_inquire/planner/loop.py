"""The research loop."""

import asyncio
from collections.abc import Sequence

from deep_inquire.errors import RunError, StoreError, UsageError
from deep_inquire.planner.following.evidence import carry_over_evidence
from deep_inquire.planner.jobs.requests import checked_job
from deep_inquire.planner.jobs.work import do_job, withdraw_job
from deep_inquire.planner.plans.analyzer import analyze
from deep_inquire.planner.plans.steering import Steering
from deep_inquire.planner.remembering import write_and_remember
from deep_inquire.planner.state.inputs import list_documents, state_terms
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.executor import Executor
from deep_inquire.planner.steps.gaps import find_gaps
from deep_inquire.planner.steps.tables import settle_by_table
from deep_inquire.planner.synthesis import read_ahead, write_early_stages, write_report
from deep_inquire.types.jobs import Job
from deep_inquire.types.outcome import Problem
from deep_inquire.types.plans import Comparison, Plan, SubQuestion


async def research(run: Run, executor: Executor, steering: Steering) -> None:
    """Takes a run to its end chunk. Work that the journal holds is read back, not done again."""
    state_terms(run)
    await list_documents(run)
    if job := run.request.job:
        await _see_through(run, job)
        return
    if await settle_by_table(run):
        async with run.time_limit():
            await write_report(run, simple=True)
        return
    if run.options.review:
        plan = await steering.review(await analyze(run))
    else:
        plan = await analyze(run, executor.start_early)
    run.log.set_node("plan", "running")
    if plan.job and not run.options.review and await _did_instead(run, plan.job):
        return
    await carry_over_evidence(run, plan)

    async with run.time_limit(), asyncio.TaskGroup() as meanwhile:
        steps: Sequence[SubQuestion] = plan.sub_questions
        while steps:
            began = run.budget.elapsed
            await executor.run_round(steps)
            if plan.comparison and steps is plan.sub_questions:
                meanwhile.create_task(_compare(run, plan.comparison))
            may_go_on = _may_go_on(run, plan, round_seconds=run.budget.elapsed - began)
            if may_go_on and run.rounds == 1:
                meanwhile.create_task(write_early_stages(run))
            elif run.rounds == 1 and executor.is_computing:
                meanwhile.create_task(read_ahead(run))
            gaps = await find_gaps(run, may_go_on=may_go_on)
            run.open_gaps += gaps.open
            steps = gaps.follow_ups
        steering.end_rounds()
        await executor.finish()

    await write_and_remember(run, simple=plan.simple)


async def _compare(run: Run, comparison: Comparison) -> None:
    from deep_inquire.planner.steps.comparing import fill_table  # late: it loads the checks

    await fill_table(run, comparison)


async def _see_through(run: Run, job: Job) -> None:
    async with run.time_limit():
        await do_job(run, job)
        await write_report(run, simple=True)


async def _did_instead(run: Run, job: Job) -> bool:
    """A job that finds nothing to work on gives way to research, which may yet answer."""
    try:
        async with run.time_limit():
            await do_job(run, checked_job(job, run.options, run.settings)[0])
    except (UsageError, RunError) as error:
        if isinstance(error, StoreError):
            raise
        withdraw_job(run, f"The {job.kind} job could not be done, so this is researched: {error}")
        return False
    async with run.time_limit():
        await write_report(run, simple=True)
    return True


def _may_go_on(run: Run, plan: Plan, round_seconds: float) -> bool:
    if plan.simple or plan.fallback or run.rounds >= run.limits.rounds:
        return False
    if "report" in run.log.view.tree or any(problem.fault for problem in run.problems):
        return False
    if run.budget.research_seconds_left < round_seconds:
        limit = f"{run.budget.seconds:g} s"
        run.note(Problem(message=f"No further round of research fitted in the limit of {limit}."))
        return False
    return True
