"""A stage is a list of parts. The model is asked for some, and code writes the others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from deep_inquire.generator.prose import Prose

Review = Literal["conflicts", "sampled"]


@dataclass(frozen=True, kw_only=True)
class Ask:
    """One request for prose. `keys` are best first, and as many go in as fit `evidence_tokens`."""

    task: str
    words: int
    keys: tuple[str, ...]
    evidence_tokens: int
    notes: str = ""
    follows_opening: bool = False  # it waits for the report's opening, which it builds on
    opening: str = ""  # that text
    titled: bool = False  # the model is asked for its heading

    @property
    def max_tokens(self) -> int:
        """Room for keys, for languages of long words, and for a model that runs over."""
        return 3 * self.words + 120


@dataclass(frozen=True, kw_only=True)
class Part:
    """With an `ask`, `by_code` is what stands in if the model fails."""

    by_code: Callable[[], Prose]
    ask: Ask | None = None
    title: str = ""  # of its section, which several parts may share
    leads: bool = False  # it must answer the question, whatever the model makes of it
    is_users: bool = False  # the user gave its title, so it keeps that and is never left out
    after: Review | None = None  # a review by the model that must end before it is filled
