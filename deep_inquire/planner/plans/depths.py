"""The ceilings of each depth, and how a round's searches and sources are shared out."""

from dataclasses import dataclass, replace

from deep_inquire.settings import Settings
from deep_inquire.settings.research import FixedDepth
from deep_inquire.types.runs import Depth

TOKENS_A_SOURCE = 600
LEAST_TOKENS_A_STEP = 2000


@dataclass(frozen=True)
class Ceilings:
    rounds: int
    sources: int  # web sources a round
    variants: int  # queries a round
    link_depth: int
    pages: int  # pages a source
    seconds: int
    words: int


DEPTHS: dict[FixedDepth, Ceilings] = {
    "surface": Ceilings(1, 3, 2, 1, 1, 60, 300),
    "shallow": Ceilings(1, 5, 3, 1, 2, 180, 1000),
    "medium": Ceilings(3, 10, 5, 2, 3, 600, 1500),
    "deep": Ceilings(4, 20, 8, 3, 5, 1800, 3000),
    "exhaustive": Ceilings(5, 50, 15, 5, 10, 3600, 5000),
}
_ADAPTIVE_LADDER: tuple[FixedDepth, ...] = ("shallow", "medium", "deep")


def level_in_round(depth: Depth, number: int) -> FixedDepth:
    """`adaptive` climbs a rung for each round that gaps or conflicts make necessary."""
    if depth == "adaptive":
        return _ADAPTIVE_LADDER[min(number, len(_ADAPTIVE_LADDER)) - 1]
    return depth


def ceilings(depth: Depth, settings: Settings) -> Ceilings:
    """With the user's changes. Those of `adaptive` are those of its top rung."""
    level = _ADAPTIVE_LADDER[-1] if depth == "adaptive" else depth
    changes = {str(name): value for name, value in settings.depths.get(level, {}).items()}
    limits = replace(DEPTHS[level], **changes)
    return replace(limits, rounds=min(limits.rounds, settings.max_iterations or limits.rounds))


@dataclass(frozen=True)
class Share:
    """What one tool call may use."""

    sources: int
    variants: int
    tokens: int


class Ration:
    """What is left of one round's sources and queries."""

    def __init__(self, limits: Ceilings) -> None:
        self.limits = limits
        self._sources = limits.sources
        self._variants = limits.variants

    @property
    def allows_search(self) -> bool:
        return self._sources > 0 and self._variants > 0

    def take(self, among: int) -> Share:
        """One of `among` equal parts: never less than a query and a source."""
        sources = max(1, self._sources // among)
        # One query is held back, for a branch whose first search finds nothing.
        variants = max(1, (self._variants - 1) // among)
        self._sources -= sources
        self._variants -= variants
        return Share(sources, variants, max(LEAST_TOKENS_A_STEP, sources * TOKENS_A_SOURCE))

    def give_back(self, share: Share, sources_used: int, variants_used: int) -> None:
        self._sources += max(0, share.sources - sources_used)
        self._variants += max(0, share.variants - variants_used)
