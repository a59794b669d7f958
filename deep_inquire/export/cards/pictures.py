"""A passage's PDF page as a picture, with a box around what is cited."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from deep_inquire.errors import RunError
from deep_inquire.export.cards.deck import Deck
from deep_inquire.export.cards.locating import Located, Locator
from deep_inquire.export.cards.marks import HEADER, InProse, InTable, Mark
from deep_inquire.export.cards.originals import Originals
from deep_inquire.export.cards.pdf_page import Box, PageText
from deep_inquire.facts.passages import blocks_of
from deep_inquire.types.documents import Paragraph, Table
from deep_inquire.types.evidence import Passage

_ABOVE, _BELOW, _MARGIN = 130, 70, 8  # points


class Pictures:
    def __init__(self, originals: Originals, deck: Deck) -> None:
        self._originals, self._deck = originals, deck
        self._locators: dict[tuple[str, int], Locator] = {}

    def html(self, passage: Passage, number: int, marks: Sequence[Mark]) -> str:
        try:
            found = self._located(passage, number, marks)
            is_prose = any(isinstance(mark, InProse) for mark in marks)
            # A sentence that runs over a page is kept with the page where it starts.
            runs_on = is_prose and not self._originals.page_text(passage, number).is_last
            if runs_on and not found and (found := self._located(passage, number + 1, marks)):
                number += 1
            page = self._originals.page_text(passage, number)
            size = f'width="{page.width:.1f}" height="{page.height:.1f}"'
            image = self._deck.page_image(passage, number, size)
        except RunError as error:
            return f'<p class="where">Page {number} is not shown: {escape(str(error))}.</p>'
        drawn = image + "".join(_rectangle(box, one) for one in found for box in one.boxes)
        caption = f"Page {number}{_doubt(marks, found)}"
        whole = _svg(drawn, Box(0, 0, page.width, page.height), f"Page {number}")
        if found:
            band = _svg(drawn, _band(page, found), f"Part of page {number}")
            whole = f'{band}<details><summary>Whole page</summary><div class="wide">{whole}</div>'
            whole += "</details>"
        return f'<figure class="page"><figcaption>{caption}</figcaption>{whole}</figure>'

    def _located(self, passage: Passage, number: int, marks: Sequence[Mark]) -> list[Located]:
        if (place := (passage.sha256, number)) not in self._locators:
            self._locators[place] = Locator(self._originals.page_text(passage, number))
        locator, blocks, found = self._locators[place], blocks_of(passage), []
        for mark in marks:
            block = blocks[mark.block]
            if isinstance(mark, InTable) and isinstance(block, Table):
                if mark.row == HEADER:
                    block = replace(block, rows=(block.header, *block.rows))
                found.append(locator.cell(block, replace(mark, row=max(mark.row, 0))))
            elif isinstance(mark, InProse) and isinstance(block, Paragraph):
                found.append(locator.words(block.text, mark))
        return [one for one in found if one]


def _doubt(marks: Sequence[Mark], found: Sequence[Located]) -> str:
    if len(found) < len(marks):
        which = "Not all that is cited could" if found else "What is cited could not"
        return f". {which} be placed on it with certainty"
    if sum(one.is_number for one in found) < sum(bool(mark.number) for mark in marks):
        return ". The row is marked, since the number's place in it is not certain"
    return ""


def _band(page: PageText, found: Sequence[Located]) -> Box:
    """The marks with what stands just above and below, as wide as the text there."""
    boxes = [box for one in found for box in one.boxes]
    top = max(0.0, min(box.top for box in boxes) - _ABOVE)
    bottom = min(page.height, max(box.bottom for box in boxes) + _BELOW)
    beside = zip(page.letters, page.boxes, strict=True)
    boxes += [box for letter, box in beside if top < box.top < bottom and not letter.isspace()]
    left = max(0.0, min(box.left for box in boxes) - _MARGIN)
    return Box(left, top, min(page.width, max(box.right for box in boxes) + _MARGIN), bottom)


def _rectangle(box: Box, located: Located) -> str:
    return (
        f'<rect class="{"hit" if located.is_number else "said"}" x="{box.left - 1.5:.1f}" '
        f'y="{box.top - 0.5:.1f}" width="{box.right - box.left + 3:.1f}" '
        f'height="{box.bottom - box.top + 1:.1f}" rx="1.5"/>'
    )


def _svg(drawn: str, shown: Box, label: str) -> str:
    width, height = shown.right - shown.left, shown.bottom - shown.top
    view = f"{shown.left:.1f} {shown.top:.1f} {width:.1f} {height:.1f}"
    return f'<svg viewBox="{view}" role="img" aria-label="{label}">{drawn}</svg>'
