"""The card of a memo's finding. It is whole in itself, since a check keeps no file to open."""

from html import escape

from deep_inquire.blocks.anchors import address_of
from deep_inquire.export.cards.card import focused, passage_heading
from deep_inquire.export.cards.excerpts import excerpt, whole
from deep_inquire.export.cards.marks import marks_of
from deep_inquire.export.cards.originals import is_file
from deep_inquire.types.claims import Claim
from deep_inquire.types.evidence import Passage
from deep_inquire.types.memos import Grounds


def finding_card(grounds: Grounds) -> str:
    """Empty if nothing in its passages can be marked: an unmarked one might be the wrong one."""
    claim = grounds.claim
    shown = "".join(_marked(passage, claim) for passage in grounds.passages)
    formulas = "".join(f'<p class="formula">{escape(one)}</p>' for one in claim.formulas)
    return shown and focused(formulas + shown)


def _marked(passage: Passage, claim: Claim) -> str:
    if claim.right:  # what speaks against it, and not the numbers that it has right
        spots, words = list(claim.against), [] if claim.against else [claim.right]
    else:
        spots = [spot for trace in claim.traces for spot in trace.spots]
        words = [] if spots else list(claim.support)
    digest = passage.digest
    own = [spot for spot in spots if spot.passage == digest]
    if not (marks := marks_of(passage, own, words if passage.key in claim.evidence else ())):
        return ""
    address = "" if is_file(passage) else address_of(passage, own[0] if own else None)
    label = "Whole table" if passage.table else "Whole passage"
    return (
        f'<section class="passage">{passage_heading(passage, address)}'
        f'{excerpt(passage, marks)}<details class="more"><summary>{label}</summary>'
        f"{whole(passage, marks)}</details></section>"
    )
