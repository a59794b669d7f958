"""What travels on an edge.

A request is answered by a numbered stream of replies. dora can lose messages, so the caller says
how far it has got, and asks again for the rest when it sees a hole or hears nothing.
"""

import json
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, TypeVar

import pyarrow as pa
from pydantic import ValidationError

from deep_inquire.errors import RunError, UsageError
from deep_inquire.flow.arrow import column
from deep_inquire.planner.state.log import end_chunk
from deep_inquire.types.codec import from_plain
from deep_inquire.types.runs import RunRequest

T = TypeVar("T")


class Kind(StrEnum):
    ITEM = "item"  # a reply, with more to come
    LAST = "last"  # a request, a lone reply, or (with no body) the end of a stream
    ERROR = "error"  # ends a stream, with the cause
    REFUSED = "refused"  # the same, where the cause is the user's input
    ALIVE = "alive"  # still working on it
    LOST = "lost"  # the node does not know this request any more
    ACK = "ack"  # the caller has everything before `seq`
    RESEND = "resend"  # the same, and it wants the rest again


@dataclass(frozen=True)
class Message:
    run_id: str
    request_id: str
    kind: Kind
    seq: int = 0
    body: Any = None
    error: str = ""


@dataclass(frozen=True, kw_only=True)
class Watch:
    """Asks the planner for a run's events from `since` on, starting or resuming it if need be."""

    request: RunRequest
    since: int = 0


@dataclass(frozen=True, kw_only=True)
class Piece:
    """Part of a user's document."""

    data: bytes


@cache
def _schema(body_type: Any) -> pa.DataType:
    head = [(name, pa.string()) for name in ("run_id", "request_id", "kind", "error")]
    body = [] if body_type is None else [("body", column(body_type).type)]
    return pa.struct([*head, ("seq", pa.int64()), *body])


def encode(message: Message) -> pa.Array:
    body_type: Any = None if message.body is None else type(message.body)
    row = vars(message) | {"error": column(str).pack(message.error)}
    if body_type is not None:
        row["body"] = column(body_type).pack(message.body)
    return pa.array([row], _schema(body_type))


def is_typed(value: pa.Array) -> bool:
    return bool(pa.types.is_struct(value.type))


def one_by_one(value: pa.Array) -> list[pa.Array]:
    """The messages in an array, which has a row for each."""
    if len(value) > 1 and is_typed(value):
        return [value.slice(row, 1) for row in range(len(value))]
    return [value]


def decode(value: pa.Array, body_type: type | None) -> Message:
    """With no `body_type`, the body is left unread, which is much quicker."""
    run_id, request_id, kind, seq, error = (
        value.field(name)[0].as_py() for name in ("run_id", "request_id", "kind", "seq", "error")
    )
    body = None
    if body_type is not None and value.type.get_field_index("body") >= 0:
        body = column(body_type).unpack(value.field("body")[0].as_py())
    return Message(run_id, request_id, Kind(kind), seq, body, error)


def plain_text(value: pa.Array) -> str:
    """What another MOFA agent sent: a string, or the result inside an envelope."""
    text = value[0].as_py() if len(value) else None
    if not isinstance(text, str):
        raise UsageError(f"Expected a string or a MOFA envelope, not an array of {value.type}.")
    envelope = json_or_none(text)
    if not isinstance(envelope, dict) or "node_results" not in envelope:
        return text
    result = envelope["node_results"]
    return result if isinstance(result, str) else json.dumps(result)


def json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def read_json_as(kind: type[T], given: dict[str, Any]) -> T:
    """A worker's envelope, read back by the next one."""
    if isinstance(cause := given.get("error"), str):
        raise RunError(cause)
    try:
        return from_plain(kind, given)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise UsageError(f"The input is not a {kind.__name__}: {place}: {first['msg']}.") from None


def failure_chunk(run_id: str, cause: str) -> dict[str, Any]:
    return end_chunk(run_id, "failed", cause).to_dict()
