"""What the model may do here: read a question, write code, choose tools."""

import math
import re
import time
from contextlib import AbstractAsyncContextManager
from decimal import Decimal
from typing import TypeVar

from pydantic import BaseModel

from deep_inquire.facts.request.drafts import FigureDraft, validated
from deep_inquire.facts.request.ownership import OwnershipDraft, from_draft
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.formulas import describe, new_figure
from deep_inquire.finance.compute.sandbox import CodeFailed, code_passage, run_python
from deep_inquire.finance.model.figures_prompt import figures_prompt
from deep_inquire.llm import Meter, ModelClient, Prompt, load_prompt, moving_timeout
from deep_inquire.text.numbers import find_quantities, plain
from deep_inquire.types.figure_queries import FigureQuery
from deep_inquire.types.requests import OwnershipAsked, Request

Reply = TypeVar("Reply", bound=BaseModel)

MOST_TOOL_CALLS = 3
_EVIDENCE_CHARACTERS = 9000
_CONSTANTS = frozenset(map(Decimal, ("0.5", *range(13), 52, 252, 360, 365, "365.25")))


class FigureRequest(BaseModel):
    figures: list[FigureDraft]


class Program(BaseModel):
    code: str
    label: str
    unit: str


class ToolCall(BaseModel):
    tool: str
    arguments: str


class ToolCalls(BaseModel):
    calls: list[ToolCall]


class Assistant:
    """The model, for one query and within its allowance."""

    def __init__(self, client: ModelClient, query: FigureQuery) -> None:
        self._client = client
        self._query = query
        self.meter = Meter(query.allowance)

    def time_limit(self, seconds: float) -> AbstractAsyncContextManager[object]:
        """Waits for the model are left out of `seconds`, as far as the query's allowance goes."""
        now, allowed = time.monotonic(), self._query.allowance.seconds or math.inf
        waits = self.meter.waits
        return moving_timeout(
            lambda: now + min(seconds + waits.seconds, allowed) - time.monotonic()
        )

    async def read_request(self) -> Request | None:
        """For a question that the rules cannot read, and that no plan has read."""
        draft = await self._ask("request", FigureRequest, figures=figures_prompt())
        return validated(draft.figures, self._query.question, self._query.now.date())

    async def read_ownership(self) -> OwnershipAsked | None:
        draft = await self._ask("ownership", OwnershipDraft)
        return from_draft(draft, self._query.question, self._query.now.date())

    async def choose_tools(self, tools: str) -> list[ToolCall]:
        chosen = await self._ask("choose_tools", ToolCalls, tools=tools, most=MOST_TOOL_CALLS)
        return chosen.calls[:MOST_TOOL_CALLS]

    async def program(self) -> Findings:
        """Raises CodeFailed if the code fails, or uses a number that it was not given."""
        query = self._query
        lines = [f"[{f.key}] {describe(f)}: {f.value:f} {f.unit}" for f in query.figures]
        lines += [f"[{passage.key}] {passage.text}" for passage in query.passages]
        evidence = "\n".join(lines)[:_EVIDENCE_CHARACTERS]
        program = await self._ask("program", Program, evidence=evidence)
        if not program.code.strip():
            return Findings()
        given = _numbers_given(f"{query.question}\n{evidence}")
        if strays := [n for n in _literals(program.code) - _CONSTANTS if _digits(n) not in given]:
            raise CodeFailed(f"The model's code uses {min(strays):f}, which is not in the evidence")
        result = await run_python(program.code)
        found = Findings(passages=[code_passage(program.code, result)])
        if result.number is not None:
            figure = new_figure(
                value=plain(Decimal(f"{result.number:.15g}")),
                unit=program.unit,
                currency=program.unit if re.fullmatch("[A-Z]{3}", program.unit) else "",
                entity="Calculation",
                metric="result",
                metric_label=program.label,
                basis="",
                origin="formula",
                formula=program.code.strip(),
                inputs=tuple(
                    f.id for f in query.figures if abs(f.value) in _literals(program.code)
                ),
                note="Python written by the model",
            )
            found.figures.append(figure)
        return found

    async def _ask(self, name: str, schema: type[Reply], **variables: object) -> Reply:
        today, question = self._query.now.date(), self._query.question
        text = load_prompt(__package__, name, today=today, question=question, **variables)
        prompt = Prompt(stable=text, task="Reply with the JSON object alone.")
        return await self._client.ask_json(
            prompt, schema, role="planner", meter=self.meter, max_tokens=700
        )


def _literals(code: str) -> set[Decimal]:
    bare = re.sub(r"#.*", "", code)
    return {Decimal(n) for n in re.findall(r"(?<![\w.])\d[\d_]*(?:\.\d+)?(?:e-?\d{1,2})?", bare)}


def _digits(value: Decimal) -> Decimal:
    """A number without its scale, so that 1.2 billion and 1200000000 are the same."""
    return plain(abs(value).scaleb(-value.adjusted()))


def _numbers_given(text: str) -> set[Decimal]:
    values = {quantity.value for quantity in find_quantities(text)} | _literals(text)
    return {Decimal(1), *map(_digits, values)}
