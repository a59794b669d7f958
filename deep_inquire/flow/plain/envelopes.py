"""MOFA's envelopes: the text that comes in them, and whose a reply is."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pyarrow as pa
from pydantic import ValidationError

from deep_inquire.errors import RunError, UsageError
from deep_inquire.planner.state.log import end_chunk
from deep_inquire.text.questions import LONGEST_QUESTION
from deep_inquire.types.codec import from_plain

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Envelopes(Generic[T]):
    """How other MOFA agents feed a service and read it."""

    port: str
    read: Callable[[str, str], T]  # from their text and a new run id
    question: Callable[[T], str]
    show: Callable[[Any], dict[str, Any] | None]  # a reply as JSON; None leaves it out
    failure: Callable[[str, str], dict[str, Any]] = lambda run_id, cause: {"error": cause}
    at_once: int  # the rest of a batch waits


def plain_text(value: pa.Array) -> str:
    """What another agent sent: a string, or the result inside an envelope. Records become JSON."""
    if pa.types.is_struct(value.type) and len(value):
        rows = value.to_pylist()
        return json.dumps(rows if len(rows) > 1 else rows[0], default=str)
    text = value[0].as_py() if len(value) else None
    if not isinstance(text, str):
        raise UsageError(f"Expected a string or a MOFA envelope, not an array of {value.type}.")
    envelope = json_or_none(text)
    if not isinstance(envelope, dict) or "node_results" not in envelope:
        return text
    result = envelope["node_results"]
    if not isinstance(result, str | dict | list):
        raise UsageError(f"Expected text or JSON in the envelope, not {json.dumps(result)}.")
    return result if isinstance(result, str) else json.dumps(result)


def json_or_none(text: str) -> Any:
    try:
        given = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return json_or_none(given) if isinstance(given, str) else given  # it was encoded twice


def read_json_as(kind: type[T], given: Any, expected: str) -> T:
    """`expected` describes the shape, for the error. Another agent's `error` is raised."""
    raise_its_error(given)
    try:
        return from_plain(kind, given)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        cause = f"{place}: {first['msg']}" if place else "it is not a JSON object"
        raise UsageError(f"Expected {expected} ({cause}).") from None


def raise_its_error(given: Any) -> None:
    if isinstance(given, dict) and (cause := given.get("error")):
        raise RunError(cause if isinstance(cause, str) else json.dumps(cause))


def caller_of(value: pa.Array) -> dict[str, Any]:
    """The `caller_id` and `question` of a message, as far as they can be read even if it is bad."""
    try:
        text = plain_text(value)
    except UsageError:
        return {}
    if not isinstance(given := json_or_none(text), dict):
        return {"question": text[:LONGEST_QUESTION]}
    earlier = given["metadata"] if isinstance(given.get("metadata"), dict) else {}
    caller_id = given.get("id", earlier.get("caller_id"))
    question = given.get("user_query", earlier.get("question"))
    caller = {"question": question[:LONGEST_QUESTION]} if isinstance(question, str) else {}
    return caller | ({"caller_id": caller_id} if is_id(caller_id) else {})


def is_id(value: object) -> bool:
    return type(value) in (str, int)


def addressed(shown: dict[str, Any], caller: Mapping[str, Any], *, first: bool) -> dict[str, Any]:
    whose = {name: value for name, value in caller.items() if first or name != "question"}
    return shown | {"metadata": shown.get("metadata", {}) | whose}


def failure_chunk(run_id: str, cause: str) -> dict[str, Any]:
    return end_chunk(run_id, "failed", cause).to_dict()
