"""What a card is of, and what differs between the one-file export and the page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot


@dataclass(frozen=True, kw_only=True)
class Aim:
    """One number of a claim, or else some evidence: `keys`, or with none all of the claim's."""

    claim: str = ""
    trace: int | None = None
    spot: int | None = None  # one input of that number's formula
    keys: tuple[str, ...] = ()


class Deck(Protocol):
    def opens(self, aim: Aim) -> str:
        """The attributes of a button that opens that card."""

    def file_address(self, passage: Passage, spot: Spot | None = None) -> str:
        """Where the reader can open a user's file at that place, if anywhere."""

    def page_image(self, passage: Passage, page: int, size: str) -> str:
        """An SVG element with the attributes `size`. Raises Unreadable with why there is none."""

    def whole(self, passage: Passage, label: str, marked: Callable[[], str]) -> str:
        """The way from an excerpt to all of its passage."""
