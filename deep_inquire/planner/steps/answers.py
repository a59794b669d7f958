"""One answer for each thing asked, out of what several tools and steps found."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from deep_inquire.facts.companies.directory import is_called
from deep_inquire.types.figures import Figure
from deep_inquire.types.plans import StepResult
from deep_inquire.types.requests import Answer


def merge_answers(
    held: Sequence[Answer], new: Sequence[Answer], *, overrides: bool = False
) -> tuple[Answer, ...]:
    """Two tools' answers to one question. For each company, the tool that gives more stands.

    In a tie the first stands, unless the second `overrides`, as a file that the user gave does.
    """
    if not (held and new):
        return (*held, *new)
    merged = list(held)
    for entity in dict.fromkeys(answer.entity for answer in new):
        ours = [answer for answer in merged if _is_of(answer, entity)]
        theirs = [answer for answer in new if answer.entity == entity]
        gain = _given(theirs) - _given(ours)
        if gain > 0 or (overrides and not gain and _given(theirs)):
            place = merged.index(ours[0]) if ours else len(merged)
            merged = [answer for answer in merged if answer not in ours]
            merged[place:place] = theirs
    return tuple(merged)


def answers_of(results: Iterable[StepResult], figures: Sequence[Figure]) -> tuple[Answer, ...]:
    """Those of the plan's own steps, not of their follow-ups, each with its figure's key."""
    keys = {figure.id: figure.key for figure in figures}
    planned = (result for result in results if result.sub_question.parent is None)
    answers = [answer for result in planned for answer in result.answers]
    given = {(a.entity, a.metric, a.segment) for a in answers if a.value}
    return tuple(
        replace(answer, figure=keys.get(answer.figure or ""))
        for answer in dict.fromkeys(answers)
        if answer.value
        or answer.period
        or (answer.entity, answer.metric, answer.segment) not in given
    )


def _is_of(answer: Answer, entity: str | None) -> bool:
    if not (answer.entity and entity):
        return True
    return is_called([answer.entity], entity, exact=False) or is_called(
        [entity], answer.entity, exact=False
    )


def _given(answers: Sequence[Answer]) -> int:
    return sum(answer.value is not None for answer in answers)
