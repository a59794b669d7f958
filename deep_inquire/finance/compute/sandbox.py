"""Python that a model wrote, run with no files or network and with limits on time and memory."""

import asyncio
import sysconfig
from dataclasses import dataclass
from decimal import Decimal

from deep_inquire.errors import RunError
from deep_inquire.text.safety import defuse
from deep_inquire.types.evidence import Passage

_SECONDS = 1.0
_MEMORY_BYTES = 64_000_000
_OUTPUT_BYTES = 20_000


class CodeFailed(RunError):
    """The code raised an error, or was stopped."""


@dataclass(frozen=True)
class CodeResult:
    text: str  # what it printed, then the value of its last line
    number: Decimal | None  # that value, if it is a number


async def run_python(code: str) -> CodeResult:
    sysconfig.get_config_vars()  # Monty reads them, and two threads that do so first can collide
    # Not AsyncMonty: its own threads can abort the interpreter as it exits.
    return await asyncio.to_thread(_run, code)


def _run(code: str) -> CodeResult:
    from pydantic_monty import CollectString, Monty, MontyError, ResourceLimits

    printed = CollectString(_OUTPUT_BYTES)
    limits = ResourceLimits(max_feed_duration_secs=_SECONDS, max_memory=_MEMORY_BYTES)
    try:
        # One long operation does not look at the clock, so the worker is killed soon after.
        with (
            Monty(max_processes=1, request_timeout=_SECONDS + 0.5) as pool,
            pool.checkout(limits=limits, os_policy={"sleep": "zero"}) as session,
        ):
            value = session.feed_run(code, print_callback=printed)
        shown = "" if value is None else str(value)
    except (MontyError, ValueError) as error:  # ValueError: a result with too many digits
        raise CodeFailed(f"The code failed: {str(error)[:300]}") from error
    number = Decimal(shown) if type(value) in (int, float, Decimal) else None
    text = f"{printed.output}{shown}".strip()[:_OUTPUT_BYTES]
    return CodeResult(text, number if number is not None and number.is_finite() else None)


def code_passage(code: str, result: CodeResult) -> Passage:
    """The code beside its result, for a report to show and cite."""
    text = f"```python\n{code.strip()}\n```\n\nResult: {result.text or 'none'}"
    return Passage(text=defuse(text), url="", title="Python", origin="tool", tier=1)
