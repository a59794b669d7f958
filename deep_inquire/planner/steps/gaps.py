"""After a round: close each branch, or carry it on with follow-ups."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal

from pydantic import BaseModel

from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.planner.plans.analyzer import PLAN, tidy
from deep_inquire.planner.plans.splitting import routed, with_tool
from deep_inquire.planner.plans.wording import repeats
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.digest import counted, evidence_lines, is_private, is_thin, tally
from deep_inquire.planner.steps.gap_rules import deepened, follow_ups_by_rules, public_conflicts
from deep_inquire.store.runs import Entry
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.plans import Gaps, StepResult, SubQuestion

MOST_FOLLOW_UPS = 3


class FollowUp(BaseModel):
    parent: int = 1
    question: str
    kind: Literal["numerical", "qualitative"] = "qualitative"
    tool: Literal["search", "scholar", "finance", "visit"] = "search"
    target: str = ""


class GapReview(BaseModel):
    follow_ups: list[FollowUp] = []
    open_gaps: list[str] = []


async def find_gaps(run: Run, *, may_go_on: bool = True, deepen: Sequence[int] = ()) -> Gaps:
    """`deepen` names the branches that the user wants carried on in any case."""
    node = f"gaps-{run.rounds}"
    done = run.log.journal.get(node)
    if not (done or may_go_on or deepen):
        return Gaps()
    run.log.add_node(node, PLAN, "analysis", f"Look for gaps after round {run.rounds}")
    if done:
        gaps = from_plain(Gaps, done.output)
    else:
        proposed = await _propose(run) if may_go_on else Gaps()
        wanted = [
            step for n in deepen if n in run.results for step in deepened(run, run.results[n])
        ]
        gaps = replace(proposed, follow_ups=_new_only(run, [*wanted, *proposed.follow_ups]))
        summaries = {f"step-{n}": result.summary for n, result in sorted(run.results.items())}
        run.log.record(Entry(node, summaries, to_plain(gaps)))
    count = len(gaps.follow_ups)
    run.log.set_node(node, "complete", counted(count, "follow-up") if count else "Nothing to add")
    return gaps


async def _propose(run: Run) -> Gaps:
    tolerance = run.settings.conflict_tolerance
    compared = await asyncio.to_thread(compare_sources, run.pool.passages, (), tolerance)
    run.pool.add_conflicts(compared.conflicts)
    results = [result for _, result in sorted(run.results.items())]
    prompt = run.adviser.prompt(
        "gaps",
        branches=run.adviser.fit(_describe(run, results), 3000),
        signals="\n".join(f"Sources conflict on: {c.subject}" for c in public_conflicts(run)[:3]),
        most=MOST_FOLLOW_UPS,
    )
    review = await run.adviser.consult(f"review-{run.rounds}", prompt, GapReview)
    if review is None:
        return Gaps(follow_ups=tuple(follow_ups_by_rules(run)))
    return Gaps(
        follow_ups=tuple(_as_step(run, follow_up) for follow_up in review.follow_ups),
        open=tuple(filter(None, map(tidy, review.open_gaps[:MOST_FOLLOW_UPS]))),
    )


def _describe(run: Run, results: Sequence[StepResult]) -> Iterator[str]:
    """While documents are guarded the model sees none of them, since its words go to the web."""
    lines_each = max(2, 18 // max(1, len(results)))
    for result in results:
        step = result.sub_question
        if step.kind == "analytical" or (run.guards_documents and step.private):
            continue
        hidden = run.guards_documents and result.private
        marks = [tally(result.passages, result.figures), *["thin"] * is_thin(result)]
        marks += [f"missing: {item}" for item in result.missing[:3]]
        strong = (p.key for p in result.passages if p.tier == 1 and not is_private(p))
        marks += [f"strong source: {key}" for key in islice(strong, 1)]
        question = step.question if hidden else result.question
        yield f"Branch {step.number}: {question} ({'; '.join(marks)})"
        yield from islice(evidence_lines(result, public_only=run.guards_documents), lines_each)


def _as_step(run: Run, follow_up: FollowUp) -> SubQuestion:
    parent = follow_up.parent if follow_up.parent in run.results else min(run.results, default=None)
    step = replace(routed(0, tidy(follow_up.question)), parent=parent)
    page = next((p.url for p in run.pool.passages if p.key == follow_up.target.strip("[] ")), "")
    if follow_up.tool == "visit" and page.startswith("http") and not run.options.no_web:
        return replace(step, kind="qualitative", tool="visit", target=page)
    return with_tool(
        step, follow_up.kind, "search" if follow_up.tool == "visit" else follow_up.tool
    )


def _new_only(run: Run, proposed: Sequence[SubQuestion]) -> tuple[SubQuestion, ...]:
    """The first few that ask something new, numbered on from the tree's last step."""
    asked = [*run.asked, *(result.question for result in run.results.values())]
    visited = {result.sub_question.target for result in run.results.values()}
    in_tree = sum(node_id.startswith("step-") for node_id in run.log.view.tree)
    last = max(in_tree, *run.results, 0)
    kept: list[SubQuestion] = []
    for step in proposed:
        stale = step.target in visited if step.target else repeats(step.question, asked)
        if step.question and not stale and len(kept) < MOST_FOLLOW_UPS:
            kept.append(replace(step, number=last + len(kept) + 1))
            asked.append(step.question)
            visited.add(step.target)
    return tuple(kept)
