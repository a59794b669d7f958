"""One sub-question: its first tool, the fallbacks, and then the model's choices if need be."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from deep_inquire.facts.request.signs import needs_arithmetic
from deep_inquire.planner.plans.analyzer import tidy
from deep_inquire.planner.plans.depths import LEAST_TOKENS_A_STEP, Ration, Share
from deep_inquire.planner.plans.wording import repeats
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.digest import evidence_lines, is_thin
from deep_inquire.planner.steps.tools import Toolbox
from deep_inquire.types.plans import Tool

MOST_CHOICES = 2
_LOCAL_SHARE = Share(sources=1, variants=0, tokens=LEAST_TOKENS_A_STEP)
_DESCRIPTIONS: dict[Tool, str] = {
    "search": "search for `input`, a broader or differently worded query.",
    "scholar": "search research papers for `input`.",
    "visit": "look for `input` on the page behind the evidence key in `target`, such as E3.",
    "read": "look for `input` in the user's file named in `target`. The files: {files}.",
    "finance": "get reported or market figures; `input` names the company, metric and period.",
    "python": "run the short Python program in `input`; its last expression is the result.",
}


class NextTool(BaseModel):
    tool: Literal["none", "search", "scholar", "visit", "read", "finance", "python"]
    input: str = ""
    target: str = ""


async def research_branch(
    run: Run, tools: Toolbox, share: Share, ration: Ration, has_evidence: Callable[[], None]
) -> None:
    """`has_evidence` is called if all that is left is arithmetic, which may wait on the model."""
    step, question = tools.result.sub_question, tools.result.question
    if step.kind == "analytical":
        if tools.result.figures or (tools.result.passages and needs_arithmetic(question)):
            await tools.compute(question)
        return

    if step.number == 1 and run.options.urls:
        await tools.visit(question, run.options.urls, share)
    if step.tool == "finance":
        await _figures_first(run, tools, share, has_evidence)
    elif step.tool == "visit":
        await tools.visit(question, (step.target,), share)
    elif step.tool == "read":
        await tools.read(question, step.target, share)
    else:
        await tools.search(question, share, step.tool)
    for turn in range(1, MOST_CHOICES + 1):
        broken = any(problem.fault for problem in tools.result.problems)
        if broken or not is_thin(tools.result) or not await _choose(run, tools, ration, turn):
            return


async def _figures_first(
    run: Run, tools: Toolbox, share: Share, has_evidence: Callable[[], None]
) -> None:
    question = tools.result.question
    if not (run.options.no_web or tools.result.private):
        reply = await tools.look_up(question)
        if reply.urls:
            await tools.visit(question, reply.urls[: share.sources], share)
        if (
            tools.result.figures
            and not tools.result.missing
            and tools.result.sub_question.kind == "numerical"
        ):
            if run.documents:
                await tools.read(question, "", share)
            return
    await tools.search(question, share)
    is_answered = tools.result.answers and not tools.result.missing
    if (
        not is_answered
        and needs_arithmetic(question)
        and (tools.result.passages or run.options.no_web)
    ):
        if run.adviser.available and not is_thin(tools.result):
            has_evidence()
        await tools.compute(question)


async def _choose(run: Run, tools: Toolbox, ration: Ration, turn: int) -> bool:
    """Lets the model pick one more tool, and runs it. False if there is nothing more to try."""
    result = tools.result
    offered = _usable_tools(run, tools, ration)
    files = ", ".join(document.name for document in run.documents[:20])
    if run.guards_documents and not tools.holds_private_text:
        files = "all of them at once"  # their names must not find their way into a web query
    lines = (f'- "{tool}": {_DESCRIPTIONS[tool].format(files=files)}' for tool in offered)
    prompt = run.adviser.prompt(
        "next_tool",
        step=result.question,
        tried="\n".join(f"- {call}" for call in tools.tried),
        evidence=run.adviser.fit(evidence_lines(result), 1000) or "Nothing.",
        tools="\n".join(lines),
    )
    name = f"choice-{result.sub_question.number}-{turn}"
    choice = await run.adviser.consult(name, prompt, NextTool) if offered else None
    # Asked again, because another branch may have used the round's last query meanwhile.
    if choice is None or choice.tool not in _usable_tools(run, tools, ration):
        return False
    question = tidy(choice.input) or result.question
    page = next((p.url for p in result.passages if p.key == choice.target.strip("[] ")), "")
    if f"{choice.tool}: {question}" in tools.tried:
        return False
    match choice.tool:
        case "search" | "scholar" if not repeats(question, run.asked):
            await tools.search(question, ration.take(among=1), choice.tool)
        case "visit" if page.startswith("http"):
            await tools.visit(question, (page,), _LOCAL_SHARE)
        case "read":
            await tools.read(question, choice.target, _LOCAL_SHARE)
        case "finance":
            await tools.look_up(question)
        case "python" if choice.input.strip():
            await tools.compute(result.question, code=choice.input)
        case _:
            return False
    return True


def _usable_tools(run: Run, tools: Toolbox, ration: Ration) -> list[Tool]:
    # Having seen the user's documents, the model may no longer word anything that goes out.
    outward = not (run.options.no_web or (run.guards_documents and tools.holds_private_text))
    usable: dict[Tool, bool] = {
        "search": outward and ration.allows_search,
        "scholar": outward and ration.allows_search,
        "visit": outward and bool(tools.result.passages),
        "read": bool(run.documents),
        "finance": outward,
        "python": bool(tools.result.passages or tools.result.figures),
    }
    return [tool for tool, can in usable.items() if can]
