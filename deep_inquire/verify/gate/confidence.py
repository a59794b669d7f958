"""How far a claim can be trusted, by what it rests on."""

from collections.abc import Iterable
from typing import NamedTuple

from deep_inquire.text.sites import origin_of
from deep_inquire.types.claims import Confidence
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.verify.gate.evidence.index import EvidenceIndex

LEVELS: tuple[Confidence, ...] = ("low", "medium", "high")


class ByKey(NamedTuple):
    """All that a level needs of the evidence, for a caller that has no use for its facts."""

    passages: dict[str, Passage]
    figures: dict[str, Figure]
    figures_by_id: dict[str, Figure]


def confidence_of(keys: Iterable[str], index: EvidenceIndex | ByKey, *, exact: bool) -> Confidence:
    """The level of something that `keys` each bear out: by code if `exact`, else by the judge."""
    keys = list(keys)
    figures = [index.figures[key] for key in keys if key in index.figures]
    passages = [index.passages[key] for key in keys if key in index.passages]
    read = [passage for passage in passages if passage.origin != "snippet"]
    reported = any(_is_reported(key, index) for key in keys if key in index.figures)
    primary = any(p.tier == 1 or p.origin == "document" for p in read)
    independent = len({origin_of(passage.url) for passage in read}) > 1
    if independent or (exact and (reported or primary)):
        return "high"
    return (
        "medium" if figures or any(p.tier <= 3 or p.origin == "document" for p in read) else "low"
    )


def _is_reported(key: str, index: EvidenceIndex | ByKey) -> bool:
    """Structured data, a figure with a second source, or a formula over nothing weaker."""
    figure = index.figures[key]
    inputs = [index.figures_by_id[name] for name in figure.inputs if name in index.figures_by_id]
    return bool(figure.confirmed_by) or all(f.origin != "web" for f in (figure, *inputs))
