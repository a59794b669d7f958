"""A checked segment as the reader sees it."""

from deep_inquire.types.claims import Confidence
from deep_inquire.verify.confidence import LEVELS
from deep_inquire.verify.gate import Checked

UNVERIFIED = "[unverified]"


def marked(
    checked: Checked, *, strict: bool = False, min_confidence: Confidence | None = None
) -> str:
    """The text with its mark, or only the layout that others need if it is left out."""
    segment, claim, body = checked.segment, checked.claim, checked.body
    if claim is None:
        return _placed(body, checked)
    unsupported = claim.verdict == "unsupported"
    too_weak = LEVELS.index(claim.confidence) < LEVELS.index(min_confidence or "low")
    # A table cannot lose its heading row.
    if ((strict and unsupported) or too_weak) and segment.kind != "header":
        return checked.layout
    mark = UNVERIFIED if unsupported else "" if claim.kind == "fact" else f"[{claim.kind}]"
    if mark and segment.kind in ("row", "header"):
        body = f"{body.removesuffix('|').rstrip()} {mark} |"
    elif mark:
        body = f"{body} {mark}"
    return _placed(body, checked)


def _placed(body: str, checked: Checked) -> str:
    if not body:
        return checked.layout
    segment = checked.segment
    # Without a space, a bracket that opens the next sentence would make a key or a mark a link.
    runs_on = body.endswith("]") and not segment.ends_paragraph
    return segment.prefix + body + (segment.suffix or " " * runs_on)
