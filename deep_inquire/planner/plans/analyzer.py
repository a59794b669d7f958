"""Turns the question into a plan, handing over each step as soon as it is written."""

import asyncio
import re
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace
from datetime import date
from typing import Any, Literal

import json_repair
from pydantic import BaseModel, ValidationError

from deep_inquire.errors import LimitReached, RunError
from deep_inquire.facts.request.drafts import FigureDraft, validated
from deep_inquire.finance.model.figures_prompt import figures_prompt
from deep_inquire.llm import BadReply, ModelError, OutputCapped, load_prompt, moving_timeout
from deep_inquire.planner.following.reading import Reading
from deep_inquire.planner.jobs.asking import JobDraft, job_asked, job_drafted
from deep_inquire.planner.plans.comparisons import MOST_POINTS, checked
from deep_inquire.planner.plans.splitting import (
    HOP,
    routed,
    split_by_rules,
    with_outline,
    with_tool,
)
from deep_inquire.planner.plans.wording import repeats
from deep_inquire.planner.state.run import Run
from deep_inquire.store.runs import Entry
from deep_inquire.text.safety import defuse
from deep_inquire.types.codec import from_plain, to_plain
from deep_inquire.types.plans import Comparison, Plan, StepKind, SubQuestion

PLAN = "plan"
LONGEST_STEP = 400  # characters

OnStep = Callable[[SubQuestion], None]


class PlannedStep(BaseModel):
    question: str
    kind: StepKind = "qualitative"
    tool: Literal["search", "scholar", "finance"] = "search"
    depends_on: list[int] = []
    figures: list[FigureDraft] = []


class ComparisonDraft(BaseModel):
    things: list[str]
    points: list[str]


class ResearchPlan(BaseModel):
    job: JobDraft | None = None
    simple: bool = False
    steps: list[PlannedStep]
    ambiguities: list[str] = []
    comparison: ComparisonDraft | None = None


async def analyze(run: Run, on_step: OnStep = lambda step: None) -> Plan:
    """The plan. `on_step` hears of each step but the last while the model is still writing."""
    question = run.request.question
    run.log.add_node(PLAN, None, "plan", question, detail="planning")
    if done := run.log.journal.get(PLAN):
        plan = from_plain(Plan, done.output)
    else:
        plan = run.request.plan or await _new_plan(run, on_step)
        run.log.record(Entry(PLAN, {"question": question}, to_plain(plan)), run.adviser.spent())
    if run.request.conversation and plan.question != question:
        run.log.add_node(PLAN, None, "plan", plan.question)
        run.log.progress(f"Read as: {plan.question}")
        run.notes.append(f"The question was read as “{plan.question}”")
        run.request = replace(run.request, question=plan.question)
    return plan


async def _new_plan(run: Run, on_step: OnStep) -> Plan:
    reading = await asyncio.to_thread(Reading, run.request)
    job = job_asked(reading.text, run.documents, run.request.asked_at.date())
    if run.adviser.available and not job:
        # A follow-up's plan is checked whole, so none of its steps starts early.
        plan = await _ask_model(run, on_step if reading.stands_alone else lambda _: None, reading)
        if plan.fallback:
            return plan
        if not (objection := reading.objection(plan)):
            return reading.of(plan)
        run.log.progress(f"Rules stand in for the model's plan: {objection}.", warning=True)
    if run.adviser.lost_to:
        _require_rules_to_read(reading, run.adviser.lost_to)
    most = run.settings.max_sub_questions
    plan = with_outline(split_by_rules(reading.by_rules(), most), run.options.outline, most)
    return replace(plan, job=job)


def _require_rules_to_read(reading: Reading, cause: str) -> None:
    if reading.unplaced:
        raise RunError(f"{cause.rstrip('.')}. Without the model, {reading.unplaced}")


def tidy(text: str) -> str:
    """A model's question, as one short and harmless line."""
    return " ".join(defuse(text).split())[:LONGEST_STEP]


async def _ask_model(run: Run, on_step: OnStep, reading: Reading, *, again: bool = False) -> Plan:
    most = run.settings.max_sub_questions
    prompt = run.adviser.prompt(
        "plan", most=most, conversation=_conversation(run) + _outline(run), figures=figures_prompt()
    )
    today = run.request.asked_at.date()
    text = ""
    announced: list[SubQuestion] = []
    for_research = run.budget.research_seconds_left / 2
    try:
        async with (
            moving_timeout(lambda: run.budget.research_seconds_left - for_research),
            aclosing(run.adviser.stream(prompt, ResearchPlan)) as pieces,
        ):
            async for piece in pieces:
                text += piece
                if (
                    text.count('"question"') > len(announced) + 1
                    and (draft := _loose_object(text)).get("simple") is not True
                    and not draft.get("job")
                ):
                    # A step is whole once the one after it has begun.
                    before = text[: text.rfind('"question"')].rstrip("{ \n")
                    finished = _steps(_loose_object(before), most, today)
                    for step in finished[len(announced) :]:
                        announced.append(step)
                        on_step(step)
        draft = _loose_object(text)
        if not (steps := _steps(draft, most, today)):
            raise BadReply("Its reply was not a plan in JSON.")
    except (ModelError, LimitReached, TimeoutError) as error:
        if isinstance(error, OutputCapped) and not (announced or again):
            # If hidden thought used up the cap, the client now leaves room for it.
            return await _ask_model(run, on_step, reading, again=True)
        cause = run.adviser.give_up(error)
        if announced:
            run.log.progress(f"The plan was cut short, so it ends here. {cause}", warning=True)
            return Plan(question=run.request.question, sub_questions=tuple(announced))
        _require_rules_to_read(reading, cause)
        run.log.progress(
            f"The model gave no plan: falling back to one search. {cause}", warning=True
        )
        return Plan(question=reading.text, sub_questions=(routed(1, reading.text),), fallback=cause)
    ambiguities = draft.get("ambiguities")
    return Plan(
        question=run.request.question,
        sub_questions=(*announced, *steps[len(announced) :]),
        simple=draft.get("simple") is True and len(steps) == 1,
        job=None if announced else job_drafted(draft.get("job"), run.documents),
        comparison=_comparison(draft.get("comparison"), steps),
        ambiguities=tuple(tidy(a) for a in ambiguities[:2] if isinstance(a, str) and a.strip())
        if isinstance(ambiguities, list)
        else (),
    )


def _comparison(draft: Any, steps: list[SubQuestion]) -> Comparison | None:
    """Company figures have a table of their own."""
    try:
        given = ComparisonDraft.model_validate(draft)
    except ValidationError:
        return None
    comparison = checked([*map(tidy, given.things)], [*map(tidy, given.points[:MOST_POINTS])])
    is_in_words = any(step.kind == "qualitative" for step in steps)
    return comparison if comparison and comparison.points and is_in_words else None


def _loose_object(text: str) -> dict[str, Any]:
    value = json_repair.loads(text)
    return value if isinstance(value, dict) else {}


def _steps(draft: dict[str, Any], most: int, today: date) -> list[SubQuestion]:
    """The usable steps, renumbered, each depending only on steps before it."""
    written = draft.get("steps")
    steps: list[SubQuestion] = []
    numbers: dict[int, int] = {}
    for position, item in enumerate(written if isinstance(written, list) else [], 1):
        try:
            planned = _planned(item)
        except ValidationError:
            continue
        question = HOP.sub(lambda m: f"#{numbers.get(int(m[1]), m[1])}", tidy(planned.question))
        if len(steps) == most or not re.search(r"\w", question):
            continue
        if planned.kind != "analytical" and repeats(question, (s.question for s in steps)):
            continue
        step = _checked(routed(len(steps) + 1, question), planned, numbers)
        if planned.figures and not HOP.search(question):
            step = replace(step, request=validated(planned.figures, question, today))
        numbers[position] = step.number
        steps.append(step)
    return steps


def _planned(item: Any) -> PlannedStep:
    try:
        return PlannedStep.model_validate(item)
    except ValidationError:
        if not isinstance(item, dict) or "figures" not in item:
            raise
        return PlannedStep.model_validate({**item, "figures": []})  # rules read them instead


def _checked(by_rules: SubQuestion, planned: PlannedStep, numbers: dict[int, int]) -> SubQuestion:
    needs = {*by_rules.depends_on, *(numbers[n] for n in planned.depends_on if n in numbers)}
    if planned.kind == "analytical" and numbers:
        inputs = tuple(sorted(needs or numbers.values()))
        return replace(by_rules, kind="analytical", tool="finance", depends_on=inputs)
    return with_tool(replace(by_rules, depends_on=tuple(sorted(needs))), planned.kind, planned.tool)


def _outline(run: Run) -> str:
    headings = "; ".join(run.options.outline)
    return (
        headings and f"\nThe steps must find what these sections of the report need: {headings}\n"
    )


def _conversation(run: Run) -> str:
    # Earlier answers may quote the user's documents, and the plan's words become web queries.
    turns = [t for t in run.request.conversation if t.role == "user" or not run.guards_documents]
    newest_first = (f"{t.role}: {' '.join(t.content.split())[:1200]}" for t in reversed(turns))
    lines = run.adviser.fit(newest_first, 1200).splitlines()
    conversation = "\n".join(reversed(lines))
    return conversation and load_prompt("deep_inquire.planner", "follow_up", turns=conversation)
