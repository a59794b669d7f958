"""A paragraph or a cell as it is printed: its spans, its citations and its direction."""

from dataclasses import dataclass

from deep_inquire.blocks.layout import citation_text, plain_text
from deep_inquire.types.blocks import Span


@dataclass(frozen=True)
class Footnote:
    number: int
    text: "Text | None" = None  # None refers to a note that came earlier


@dataclass(frozen=True)
class Raised:
    """Footnotes, or the letters of the notes under a table."""

    markers: tuple[Footnote | str, ...]


@dataclass(frozen=True)
class SourceLink:
    """ "[3]", which leads to that entry in the list of sources if the run came as far as one."""

    number: int
    is_listed: bool
    locator: str = ""


Inline = Span | Raised | SourceLink


@dataclass(frozen=True)
class Text:
    pieces: tuple[Inline, ...]
    backward: bool  # it runs right to left
    language: str

    def __bool__(self) -> bool:
        return bool(self.pieces)


def printed(piece: Inline) -> str:
    match piece:
        case Span():
            return plain_text(piece)
        case Raised(markers):
            return ",".join(each if isinstance(each, str) else str(each.number) for each in markers)
        case SourceLink(number, _, locator):
            return f"[{citation_text(number, locator)}]"
