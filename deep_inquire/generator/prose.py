"""Blocks that are ready to be shown, with the claims that they make."""

from collections.abc import Iterable
from dataclasses import dataclass

from deep_inquire.blocks.building import heading
from deep_inquire.types.blocks import ReportBlock
from deep_inquire.types.claims import Claim


@dataclass(frozen=True)
class Prose:
    """Its citations have keys, and no numbers yet."""

    blocks: tuple[ReportBlock, ...] = ()
    claims: tuple[Claim, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.blocks)

    def under(self, title: str, level: int = 2) -> "Prose":
        """This as a section. With nothing to say there is no heading either."""
        return joined(heading(title, level), self) if self else self


def joined(*parts: Prose | ReportBlock | Iterable[ReportBlock] | None) -> Prose:
    """`parts` one below the other."""
    blocks: list[ReportBlock] = []
    claims: list[Claim] = []
    for part in parts:
        if isinstance(part, Prose):
            blocks += part.blocks
            claims += part.claims
        elif part is not None:
            blocks += [part] if isinstance(part, ReportBlock) else part
    return Prose(tuple(blocks), tuple(claims))
