"""The log of requests, and what it adds up to."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass
class Record:
    """One request. Times are `time.monotonic()`; `end` is None while it is open."""

    kind: str  # llm, models, embedding, search, page, robots or other
    target: str
    start: float
    end: float | None = None
    status: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    report: bool = False
    hung_up: bool = False  # the client left before the reply was whole
    note: str = ""  # a search's query, or a chat's schema title
    prompt: str = field(default="", repr=False)
    reply: str = field(default="", repr=False)
    body: dict = field(default_factory=dict, repr=False)


def serial_depth(records: Iterable[Record]) -> int:
    """The longest chain of requests in which each starts after the one before has ended."""
    depth, free_at = 0, -math.inf
    for end, start in sorted((r.end, r.start) for r in records if r.end is not None):
        if start >= free_at - 0.02:  # a client can react just before `end` is stamped
            depth, free_at = depth + 1, end
    return depth


def summarize(log: Sequence[Record]) -> dict[str, int]:
    """Headline counts for one run. Token counts cover answered model calls only."""
    llm = [r for r in log if r.kind == "llm"]
    answered = [r for r in llm if r.status == 200]
    pages = [r.target for r in log if r.kind == "page" and r.status == 200]
    return {
        "llm_calls": len(llm),
        "llm_depth": serial_depth(answered),
        "prompt_tokens": sum(r.prompt_tokens for r in answered),
        "completion_tokens": sum(r.completion_tokens for r in answered),
        "embedding_calls": sum(r.kind == "embedding" for r in log),
        "searches": sum(r.kind == "search" for r in log),
        "page_fetches": len(pages),
        "distinct_pages": len(set(pages)),
        "unknown_requests": sum(r.kind == "other" for r in log),
    }
