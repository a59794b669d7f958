"""A question from another agent: plain text, or a JSON object with its options."""

import re
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from deep_inquire.api.options import options_from
from deep_inquire.errors import UsageError
from deep_inquire.flow.plain.envelopes import is_id, json_or_none, raise_its_error
from deep_inquire.planner.requests import checked_options
from deep_inquire.text.questions import checked_question
from deep_inquire.types.outcome import Allowance
from deep_inquire.types.runs import Options

LIMITS = ("max_tokens", "max_cost", "max_time")
_FORM = 'a question, or a JSON object such as {"user_query": "…", "id": "…"}'
_MEANT_AS_JSON = re.compile(r"""\W*\{\s*(?:["'“]|\w+\s*:\s*["'“])""")
_NOT_OPTIONS = ("user_query", "id", "metadata")


def read_question(text: str, takes: Collection[str] | None = None) -> tuple[str, Options]:
    """`takes` names the options that a worker can keep to. A planner takes them all."""
    given = structure_of(text)
    if given is None:
        return checked_question(text), Options()
    if not isinstance(given, dict):
        raise UsageError(f"Expected {_FORM}, not a list. Send one message for each question.")
    return question_in(given, takes)


def structure_of(text: str) -> dict[str, Any] | list[Any] | None:
    """None for words. Broken JSON is refused, or its paths and options would be searched for."""
    if isinstance(given := json_or_none(text), dict | list):
        return given
    if _MEANT_AS_JSON.match(text):
        raise UsageError(f"Expected {_FORM}. This starts like an object, but is not valid JSON.")
    return None


def question_in(given: dict[str, Any], takes: Collection[str] | None) -> tuple[str, Options]:
    raise_its_error(given)
    if not isinstance(question := given.get("user_query"), str):
        keys = ", ".join(map(repr, list(given)[:10])) or "none"
        raise UsageError(f"Expected {_FORM}. `user_query` must be a string; the keys are {keys}.")
    if given.get("id") is not None and not is_id(given["id"]):
        raise UsageError("`id` must be a string or a whole number.")
    options = options_from({name: v for name, v in given.items() if name not in _NOT_OPTIONS})
    if options.review:
        raise UsageError("The option `review` needs a person to approve the plan: use a terminal.")
    if takes is not None and (name := option_outside(options, takes)):
        raise UsageError(
            f"The option `{name}` needs the planner. This node takes {', '.join(sorted(takes))}."
        )
    return checked_question(question), checked_options(options)


def option_outside(options: Options, takes: Collection[str]) -> str:
    """The first option that is set and not among `takes`. `lift` only qualifies the others."""
    chosen = (one.name for one in fields(Options) if getattr(options, one.name) != one.default)
    return next((name for name in chosen if name not in (*takes, "lift")), "")


def allowance_of(options: Options) -> Allowance:
    return Allowance(tokens=options.max_tokens, cost=options.max_cost, seconds=options.max_time)
