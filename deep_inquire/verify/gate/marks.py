"""A checked segment as the reader sees it."""

from dataclasses import replace

from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.blocks import Mark
from deep_inquire.types.claims import Claim, Confidence
from deep_inquire.verify.gate.checking import Checked
from deep_inquire.verify.gate.confidence import LEVELS


def mark_of(claim: Claim) -> Mark:
    if claim.verdict == "unsupported":
        return "unverified"
    return "unchecked" if claim.judge_failure else "" if claim.kind == "fact" else claim.kind


def without_unverified(text: str) -> str:
    """For a prompt: what failed its check must not spread."""
    return " ".join(one for one in split_sentences(text) if "[unverified]" not in one)


def marked(
    checked: Checked, *, strict: bool = False, min_confidence: Confidence | None = None
) -> str:
    """The text with its mark, or only the layout that others need if it is left out."""
    segment, claim, body = checked.segment, checked.claim, checked.body
    if claim is None:
        return checked.text
    mark = mark_of(claim)
    too_weak = LEVELS.index(claim.confidence) < LEVELS.index(min_confidence or "low")
    # A table cannot lose its heading row.
    if ((strict and mark in ("unverified", "unchecked")) or too_weak) and segment.kind != "header":
        return checked.layout
    if not mark:
        return checked.text
    if segment.kind in ("row", "header"):
        body = f"{body.removesuffix('|').rstrip()} [{mark}] |"
    else:
        body = f"{body} [{mark}]"
    return replace(checked, body=body).text
