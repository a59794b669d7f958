"""The model's look at the edits whose words are not the question's."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from deep_inquire.planner.changes.findings import Finding
from deep_inquire.planner.state.run import Run

_TOKENS = 3000


class Bearing(BaseModel):
    number: int
    words_of_the_question: str


class ChangesThatMatter(BaseModel):
    changes: list[Bearing]


async def with_second_look(run: Run, findings: Sequence[Finding]) -> list[Finding]:
    """It can add to what is reported, by quoting the question. It cannot take anything away."""
    aside = {n: one for n, one in enumerate(findings, 1) if not one.is_asked}
    lines = run.adviser.fit((f"{n}. {one.text}" for n, one in aside.items()), _TOKENS)
    if not lines:
        return list(findings)
    name = f"changes-{hashlib.sha256(lines.encode(errors='replace')).hexdigest()[:12]}"
    prompt = run.adviser.prompt("changes", edits=lines)
    answer = await run.adviser.consult(name, prompt, ChangesThatMatter)
    question = run.request.question.casefold()
    chosen = {
        one.number
        for one in (answer.changes if answer else ())
        if (words := one.words_of_the_question.casefold().strip()) and words in question
    }
    return [replace(f, is_asked=True) if n in chosen else f for n, f in enumerate(findings, 1)]
