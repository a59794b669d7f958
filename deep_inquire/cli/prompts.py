"""Asking the user: for a line, and for their say on a plan."""

import contextlib
import signal
import sys

from deep_inquire.cli.output import print_note, unshielded_stdout
from deep_inquire.types.plans import Plan
from deep_inquire.types.runs import Command

_HELP = "Enter runs it · 2 TEXT rewrites step 2 · + TEXT adds a step · - 2 removes one · q cancels"


def read_line(prompt: str) -> str | None:
    """None at the end of the input, or on Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if sys.stdin.isatty() and sys.stdout.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 (gives input() editing and history)
            with unshielded_stdout():
                return input(prompt).strip()
        if sys.stdin.isatty():
            print(prompt, end="", file=sys.stderr, flush=True)
        return input().strip()
    except (EOFError, KeyboardInterrupt):
        return None
    finally:
        signal.signal(signal.SIGINT, before)


def review_plan(run_id: str, plan: Plan) -> Command:
    cancel = Command(run_id=run_id, action="cancel")
    steps = [step.question for step in plan.sub_questions]
    _show(steps)
    answers = []
    for ambiguity in plan.ambiguities:
        print_note(f"{ambiguity} (Enter skips)")
        if (answer := read_line("› ")) is None:
            return cancel
        answers.append(answer)
    print_note(_HELP)
    while line := read_line("› "):
        if line.lower() == "q":
            return cancel
        if _edit(steps, line):
            _show(steps)
        else:
            print_note(f"That is not an edit of this plan. {_HELP}")
    if line is None:
        return cancel
    clarification = "; ".join(filter(None, answers))
    return Command(
        run_id=run_id,
        action="approve",
        sub_questions=tuple(steps),
        clarification=clarification,
        renumbered=True,
    )


def _show(steps: list[str]) -> None:
    print_note("\n".join(["The plan:", *(f"  {n}. {step}" for n, step in enumerate(steps, 1))]))


def _edit(steps: list[str], line: str) -> bool:
    numbers = [str(number) for number in range(1, len(steps) + 1)]
    first, _, rest = line.partition(" ")
    if line[0] == "+" and line[1:].strip():
        steps.append(line[1:].strip())
    elif line[0] == "-" and line[1:].strip() in numbers and len(steps) > 1:
        from deep_inquire.planner.plans.editing import without_step

        steps[:] = without_step(steps, int(line[1:]))
    elif first.rstrip(".") in numbers and rest.strip():
        steps[int(first.rstrip(".")) - 1] = rest.strip()
    else:
        return False
    return True
