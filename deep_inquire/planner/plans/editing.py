"""A plan as the user left it. `#2` follows its step when the steps are numbered anew."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from deep_inquire.planner.plans.analyzer import tidy
from deep_inquire.planner.plans.splitting import HOP, routed
from deep_inquire.types.plans import Plan, SubQuestion
from deep_inquire.types.runs import Command


def without_step(steps: Sequence[str], number: int) -> list[str]:
    """Where another step used its answer, that now has its words."""
    moved = {n: n - (n > number) for n in range(1, len(steps) + 1) if n != number}
    return [_renumbered(step, moved, steps) for n, step in enumerate(steps, 1) if n != number]


def edited(plan: Plan, command: Command) -> Plan:
    before = [step.question for step in plan.sub_questions]
    given = [q if q in before else tidy(q) for q in command.sub_questions if tidy(q)] or before
    kept = _kept(plan.sub_questions, given)
    moved = {step.number: number for number, step in kept.items()}
    if len(given) >= len(before):  # a step that was reworded in its place is still that step
        moved = {n: n for n in range(1, len(before) + 1) if n not in kept} | moved
    steps = []
    for number, question in enumerate(given, 1):
        earlier = {old: new for old, new in moved.items() if new < number}
        if question in before and not command.renumbered:
            question = _renumbered(question, earlier, before[: before.index(question)])
        step = routed(number, question)
        if old := kept.get(number):
            named = set(map(int, HOP.findall(old.question)))
            unnamed = {earlier[n] for n in old.depends_on if n in earlier and n not in named}
            needs = tuple(sorted({*unnamed, *step.depends_on}))
            if needs or old.kind != "analytical":
                step = replace(old, number=number, question=question, depends_on=needs)
        if clarification := tidy(command.clarification):
            step = replace(step, question=f"{step.question} ({clarification})")
        steps.append(step)
    return replace(plan, sub_questions=tuple(steps), simple=plan.simple and len(steps) == 1)


def _kept(proposed: Sequence[SubQuestion], given: Sequence[str]) -> dict[int, SubQuestion]:
    """The proposed steps that stay, by their new numbers. Only their references may differ."""
    left, kept = list(proposed), {}
    for number, question in enumerate(given, 1):
        alike = [step for step in left if HOP.sub("#", step.question) == HOP.sub("#", question)]
        if alike:
            kept[number] = next((step for step in alike if step.question == question), alike[0])
            left.remove(kept[number])
    return kept


def _renumbered(question: str, moved: Mapping[int, int], before: Sequence[str]) -> str:
    def reference(found: re.Match[str]) -> str:
        if (number := int(found[1])) in moved:
            return f"#{moved[number]}"
        if not 0 < number <= len(before):
            return found[0]
        return f"({_renumbered(before[number - 1], moved, before[: number - 1]).rstrip('?')})"

    return HOP.sub(reference, question)
