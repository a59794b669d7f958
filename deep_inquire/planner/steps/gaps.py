"""After a round: close each branch, or carry it on with follow-ups.

One model call looks for the gaps of all branches: it sees what the others found, and the chain of
calls stays short.
"""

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
from deep_inquire.planner.recall import earlier_follow_ups
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.deepening import deepen, waiting_to_deepen
from deep_inquire.planner.steps.digest import counted, evidence_lines, is_private, is_thin, tally
from deep_inquire.planner.steps.gap_rules import follow_ups_by_rules, public_conflicts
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


async def find_gaps(run: Run, *, may_go_on: bool = True) -> Gaps:
    """The branches that the user wants deepened are carried on in any case."""
    node = f"gaps-{run.rounds}"
    done = run.log.journal.get(node)
    if not (done or may_go_on or waiting_to_deepen(run)):
        return Gaps()
    run.log.add_node(node, PLAN, "analysis", f"Look for gaps after round {run.rounds}")
    gaps = from_plain(Gaps, done.output) if done else Gaps()
    # An earlier attempt's last word stands only if nothing has been mended or asked for since.
    if not gaps.follow_ups and (may_go_on or waiting_to_deepen(run)):
        proposed = await _propose(run) if may_go_on else gaps
        planned = _NewSteps(run)
        steers = deepen(run, planned.take)
        planned.take(proposed.follow_ups, MOST_FOLLOW_UPS - len(planned.steps))
        gaps = replace(proposed, follow_ups=tuple(planned.steps))
        summaries = {f"step-{n}": result.summary for n, result in sorted(run.results.items())}
        run.log.record(Entry(node, summaries, to_plain(gaps)), steers=steers)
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
    if (follow_ups := await earlier_follow_ups(run)) is None:
        follow_ups = tuple(_as_step(run, follow_up) for follow_up in review.follow_ups)
    return Gaps(
        follow_ups=tuple(replace(step, parent=_parent(run, step.parent)) for step in follow_ups),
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
        if _is_stopped(run, step.number):
            yield f"Branch {step.number}: {step.question} (stopped by the user: drop it)"
            continue
        marks = [tally(result.passages, result.figures), *["thin"] * is_thin(result)]
        marks += [f"missing: {item}" for item in result.missing[:3]]
        strong = (p.key for p in result.passages if p.tier == 1 and not is_private(p))
        marks += [f"strong source: {key}" for key in islice(strong, 1)]
        question = step.question if hidden else result.question
        yield f"Branch {step.number}: {question} ({'; '.join(marks)})"
        yield from islice(evidence_lines(result, public_only=run.guards_documents), lines_each)


def _parent(run: Run, number: int | None) -> int | None:
    return number if number in run.results else min(run.results, default=None)


def _as_step(run: Run, follow_up: FollowUp) -> SubQuestion:
    step = replace(routed(0, tidy(follow_up.question)), parent=follow_up.parent)
    page = next((p.url for p in run.pool.passages if p.key == follow_up.target.strip("[] ")), "")
    if follow_up.tool == "visit" and page.startswith("http") and not run.options.no_web:
        return replace(step, kind="qualitative", tool="visit", target=page)
    return with_tool(
        step, follow_up.kind, "search" if follow_up.tool == "visit" else follow_up.tool
    )


def _is_stopped(run: Run, number: int | None) -> bool:
    return run.log.is_stopped(f"step-{number}")


class _NewSteps:
    """The next round's steps, numbered on from the tree's last."""

    def __init__(self, run: Run) -> None:
        self.steps: list[SubQuestion] = []
        self._run = run
        in_tree = [n for n in run.log.view.tree.values() if n.node_id.startswith("step-")]
        self._last = max(len(in_tree), *run.results, 0)
        results = run.results.values()
        self._visited = {result.sub_question.target for result in results}
        # A question that only the providers were asked is still new to search.
        self._searched = [*run.asked, *(r.question for r in results if r.tools != ("finance",))]
        self._searched += [n.title for n in in_tree if run.log.is_stopped(n.node_id)]
        self._looked_up = [result.question for result in results]

    def take(self, proposed: Sequence[SubQuestion], most: int) -> int:
        """Up to `most` that ask something new, of branches that are not stopped. Says how many."""
        before = len(self.steps)
        for step in proposed:
            if len(self.steps) - before < most and self._is_wanted(step):
                self.steps.append(replace(step, number=self._last + len(self.steps) + 1))
                self._searched.append(step.question)
                self._visited.add(step.target)
        return len(self.steps) - before

    def _is_wanted(self, step: SubQuestion) -> bool:
        if not step.question or _is_stopped(self._run, step.parent):
            return False
        if step.target:
            return step.target not in self._visited
        asked = self._searched + self._looked_up * (step.tool == "finance")
        return not repeats(step.question, asked)
