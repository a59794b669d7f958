"""How slow the rig is, and what goes wrong in it."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Fault(StrEnum):
    """Failures to inject. They combine, and `Rig.faults` may change while the rig runs."""

    LLM_BAD_KEY = auto()  # the reply echoes the key, as real ones do
    LLM_NO_CREDIT = auto()
    LLM_DOWN = auto()  # the connection closes with no reply
    LLM_500 = auto()
    LLM_SILENT = auto()  # the request is accepted, and nothing is said for `hang_s`
    LLM_429 = auto()
    LLM_429_BURST = auto()  # for `burst_s` from the first call
    LLM_BAD_JSON = auto()  # prose where JSON was asked for
    STREAM_CUT = auto()  # the first prose reply's connection drops halfway
    STREAM_EOF = auto()  # the first prose reply ends halfway: valid HTTP, no finish_reason
    STREAM_ALWAYS_CUT = auto()  # every prose reply's connection drops halfway
    FABRICATE = auto()  # a fifth of the sentences have an invented figure, key or link
    SEARCH_BAD_KEY = auto()
    SEARCH_NO_CREDIT = auto()
    SEARCH_DOWN = auto()
    SEARCH_500 = auto()
    SEARCH_SILENT = auto()
    SEARCH_429 = auto()
    SEARCH_429_BURST = auto()
    SEARCH_EMPTY = auto()
    PAGE_HANG = auto()  # the first page requested sends nothing for `hang_s`, every time
    PAGE_DRIP = auto()  # the same page trickles over `hang_s`, defeating read timeouts


@dataclass(frozen=True)
class Profile:
    """Latencies in seconds, and sizes. The defaults are those of the benchmarks."""

    first_token_s: float = 0.5
    tokens_per_s: float = 100.0
    piece_tokens: int = 1  # in one event of a stream
    text_tokens: int = 300  # of prose whose prompt gives no length
    report_tokens: int = 1200  # of `Reply(report=True)`
    embedding_s: float = 0.15
    search_s: float = 0.6
    page_s: float = 0.4
    page_words: int = 2000
    page_hosts: int = 8
    hang_s: float = 120.0
    burst_s: float = 5.0


FAST = Profile(
    first_token_s=0,
    tokens_per_s=1e6,
    piece_tokens=7,
    embedding_s=0,
    search_s=0,
    page_s=0,
    page_words=400,
    burst_s=0.5,
)
