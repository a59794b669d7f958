"""Text that is ready to be shown, with the claims that it makes."""

from dataclasses import dataclass

from deep_inquire.generator.markdown import blocks
from deep_inquire.types.claims import Claim


@dataclass(frozen=True)
class Prose:
    """Markdown that still cites by key, as `[E12]`."""

    text: str = ""
    claims: tuple[Claim, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.text)

    def under(self, heading: str, level: int = 2) -> "Prose":
        """This as a section. With nothing to say there is no heading either."""
        return joined(f"{'#' * level} {heading}", self) if self else self


def joined(*parts: Prose | str) -> Prose:
    """`parts` one below the other."""
    proses = [Prose(part) if isinstance(part, str) else part for part in parts]
    return Prose(
        blocks(*(prose.text for prose in proses)),
        tuple(claim for prose in proses for claim in prose.claims),
    )
