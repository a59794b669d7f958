"""What travels on an edge.

A request is answered by a numbered stream of replies. dora can lose messages, so the caller says
how far it has got, and asks again for the rest when it sees a hole or hears nothing.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

import pyarrow as pa

from deep_inquire.errors import UsageError
from deep_inquire.flow.arrow import column
from deep_inquire.types.runs import RunRequest

_HEAD = ("run_id", "request_id", "kind", "error", "seq")
_OPTIONAL = ("caller", "waiting")


class Kind(StrEnum):
    ITEM = "item"  # a reply, with more to come
    LAST = "last"  # a request, a lone reply, or (with no body) the end of a stream
    ERROR = "error"  # ends a stream, with the cause
    REFUSED = "refused"  # the same, where the cause is the user's input
    ALIVE = "alive"  # still working on it
    LOST = "lost"  # the node does not know this request any more
    ACK = "ack"  # the caller has everything before `seq`
    RESEND = "resend"  # the same, and it wants the rest again
    # Where a plain agent stands in for a worker:
    RELAYED = "relayed"  # a plain search agent's reply, on its way back to the caller
    ASIDE = "aside"  # a request that reaches the reader on its `documents` input
    HANDOVER = "handover"  # a query whose hits are for a plain reader


@dataclass(frozen=True)
class Message:
    run_id: str
    request_id: str
    kind: Kind
    seq: int = 0
    body: Any = None
    error: str = ""
    caller: str = ""  # as JSON, who asked, if it was a plain agent at the head of a chain
    waiting: str = ""  # with ALIVE: what holds the work up, in words for the user


@dataclass(frozen=True, kw_only=True)
class Watch:
    """Asks the planner for a run's events from `since` on, starting or resuming it if need be."""

    request: RunRequest
    since: int = 0


@dataclass(frozen=True, kw_only=True)
class Piece:
    """Part of a user's document."""

    data: bytes


@dataclass(frozen=True, kw_only=True)
class Relayed:
    """What a plain agent said, as it said it."""

    text: str


@cache
def _schema(body_type: Any) -> pa.DataType:
    head = [(name, pa.string()) for name in ("run_id", "request_id", "kind", "error", *_OPTIONAL)]
    body = [] if body_type is None else [("body", column(body_type).type)]
    return pa.struct([*head, ("seq", pa.int64()), *body])


def encode(message: Message) -> pa.Array:
    body_type: Any = None if message.body is None else type(message.body)
    row = vars(message) | {"error": column(str).pack(message.error)}
    if body_type is not None:
        row["body"] = column(body_type).pack(message.body)
    return pa.array([row], _schema(body_type))


def is_typed(value: pa.Array) -> bool:
    """Whether it is one of our messages, and not another agent's."""
    is_struct = pa.types.is_struct(value.type) and len(value) > 0
    return is_struct and all(value.type.get_field_index(name) >= 0 for name in _HEAD)


def one_by_one(value: pa.Array) -> list[pa.Array]:
    """The messages in an array, which has a row for each."""
    is_text = pa.types.is_string(value.type) or pa.types.is_large_string(value.type)
    if len(value) > 1 and (is_text or is_typed(value)):
        return [value.slice(row, 1) for row in range(len(value))]
    return [value]


def decode(value: pa.Array, body_type: type | None) -> Message:
    """With no `body_type`, the body is left unread, which is much quicker."""
    run_id, request_id, kind, error, seq = (value.field(name)[0].as_py() for name in _HEAD)
    has = value.type.get_field_index
    caller, waiting = (value.field(name)[0].as_py() if has(name) >= 0 else "" for name in _OPTIONAL)
    body = None
    try:
        if body_type is not None and has("body") >= 0:
            body = column(body_type).unpack(value.field("body")[0].as_py())
    except (KeyError, TypeError):
        expected = getattr(body_type, "__name__", "")
        raise UsageError(f"Expected a {expected}, not this message: check the wiring.") from None
    return Message(run_id, request_id, Kind(kind), seq, body, error, caller, waiting)
