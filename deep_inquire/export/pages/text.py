"""A paragraph or a cell as it is printed: its spans, its citations' markers and its direction."""

from dataclasses import dataclass

from deep_inquire.blocks.layout import plain_text
from deep_inquire.types.blocks import Span


@dataclass(frozen=True)
class Marker:
    label: str
    source: int | None = None  # the entry in the list of sources that it leads to
    note: "Text | None" = None  # the footnote that starts here


@dataclass(frozen=True)
class Markers:
    """Raised, as ¹,², or else on the line, as [1], [2]."""

    each: tuple[Marker, ...]
    raised: bool = True

    @property
    def separator(self) -> str:
        return "," if self.raised else ", "

    def shown(self, marker: Marker) -> str:
        return marker.label if self.raised else f"[{marker.label}]".replace("–", "]–[")


Inline = Span | Markers


@dataclass(frozen=True)
class Text:
    pieces: tuple[Inline, ...]
    backward: bool  # it runs right to left
    language: str

    def __bool__(self) -> bool:
        return bool(self.pieces)


def printed(piece: Inline) -> str:
    if isinstance(piece, Span):
        return plain_text(piece)
    return piece.separator.join(map(piece.shown, piece.each))
