"""How long a prompt may be. What a reply teaches of that lapses, since servers are restarted."""

import math
import re
import time
from collections import deque

from deep_inquire.llm.ledger import MEMORY_SECONDS
from deep_inquire.llm.scheduler import Scheduler

FRAMING_TOKENS = 48  # what a chat template adds
_SMALLEST = 1024
_USUAL_RATIO, _HIGHEST_RATIO = 1.2, 3.0
_UNSPACED = re.compile("[\u2e80-\ud7ff]")


class _Lapsing:
    """A number that goes back to `usual` unless it is set again."""

    def __init__(self, usual: int) -> None:
        self._usual = self._value = usual
        self._until = 0.0

    def get(self) -> int:
        return self._value if time.monotonic() < self._until else self._usual

    def set(self, value: int) -> None:
        self._value, self._until = value, time.monotonic() + MEMORY_SECONDS


class Context:
    def __init__(self, assumed: int, scheduler: Scheduler) -> None:
        self._assumed, self._scheduler = assumed, scheduler
        self._stated, self._guessed = _Lapsing(assumed), _Lapsing(assumed)
        self._longest_read = _Lapsing(_SMALLEST)
        self._ratios = deque([_USUAL_RATIO], maxlen=20)

    @property
    def most(self) -> int:
        """The tokens of a prompt and its cap, past which a call is not worth sending."""
        return min(self._stated.get(), self._scheduler.tokens_a_minute or self._assumed)

    def needed(self, estimate: int) -> int:
        """The server's tokens for a prompt of this size by `count_tokens`."""
        return math.ceil(estimate * max(self._ratios)) + FRAMING_TOKENS

    def room(self, max_tokens: int, headroom: int) -> int:
        size = min(self.most, self._guessed.get())
        reply = min(max_tokens + min(headroom, size // 4), size // 2)
        return int((size - reply - FRAMING_TOKENS) / max(self._ratios))

    def has_read(self, estimate: int) -> bool:
        """Whether the server has lately read the whole of a prompt as long as this."""
        return estimate <= self._longest_read.get()

    def note_read(self, estimate: int, counted: int) -> None:
        self._longest_read.set(max(self._longest_read.get(), estimate))
        if max(counted, estimate) > self._guessed.get():
            self._guessed.set(self._assumed)
        if estimate >= 500 and counted:
            ratio = (counted - FRAMING_TOKENS) / estimate
            self._ratios.append(min(_HIGHEST_RATIO, max(_USUAL_RATIO, ratio)))

    def note_listed(self, size: int | None) -> None:
        if size and size <= self._assumed:
            self._stated.set(size)

    def note_overflow(self, stated: int | None, tried: int) -> None:
        """A size that the server did not state only guides later prompts, and bars none."""
        if stated and stated < self._stated.get():
            self._stated.set(stated)
        else:
            self._guessed.set(max(_SMALLEST, min(self._guessed.get(), tried * 3 // 4)))


def size_cut_to(prompt: str, estimate: int, counted: int, *, by_ollama: bool) -> int | None:
    """The server's context, if the tokens that it counted show that it dropped part of the prompt.

    No tokenizer makes fewer tokens than there are words. A smaller loss shows only with Ollama,
    which keeps its whole context or, in later versions, half of it and two tokens.
    """
    if counted < _SMALLEST // 2:
        return None
    is_round = any(n & (n - 1) == 0 for n in (counted, counted - 2))
    if by_ollama and is_round and estimate * _HIGHEST_RATIO > counted:
        return 2 * (counted - 2) if counted % 4 else counted
    unspaced = len(_UNSPACED.findall(prompt))
    return counted if counted < 0.9 * max(len(prompt.split()), unspaced / 3) else None
