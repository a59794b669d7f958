"""The cards of a file with no script: each is a popover, and each PDF page is held once."""

from base64 import b64encode
from collections.abc import Callable

from deep_inquire.export.cards.card import Cards
from deep_inquire.export.cards.deck import Aim
from deep_inquire.export.cards.originals import page_picture
from deep_inquire.processor.extract import Unreadable
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot
from deep_inquire.types.runs import Report

MOST_PAGES = 40


class Embedded:
    def __init__(self) -> None:
        self._aims: list[Aim] = []
        self._names: dict[Aim, str] = {}
        self._pages: dict[tuple[str, int], str] = {}
        self._images: list[str] = []

    def opens(self, aim: Aim) -> str:
        if aim not in self._names:
            self._aims.append(aim)
            self._names[aim] = f"card-{len(self._aims)}"
        return f'popovertarget="{self._names[aim]}"'

    def file_address(self, passage: Passage, spot: Spot | None = None) -> str:
        return ""  # a path means nothing to whoever the report is sent to

    def page_image(self, passage: Passage, page: int, size: str) -> str:
        if (place := (passage.sha256, page)) not in self._pages:
            if len(self._pages) == MOST_PAGES:
                raise Unreadable(f"an exported report holds {MOST_PAGES} pages at most")
            picture = b64encode(page_picture(passage, page)).decode()
            name = self._pages[place] = f"page-{len(self._pages) + 1}"
            self._images.append(
                f'<image id="{name}" {size} href="data:image/webp;base64,{picture}"/>'
            )
        return f'<use href="#{self._pages[place]}"/>'

    def whole(self, passage: Passage, label: str, marked: Callable[[], str]) -> str:
        return f'<button class="more" {self.opens(Aim(keys=(passage.key,)))}>{label}</button>'

    def html(self, report: Report) -> str:
        """Every card that a button has been made for."""
        cards, parts = Cards(report, self), []
        for aim in self._aims:  # it grows, as cards have buttons too
            name = self._names[aim]
            parts.append(
                f'<aside popover id="{name}" class="proof" lang="en" aria-label="Evidence"><button '
                f'class="close" popovertarget="{name}" popovertargetaction="hide">Close</button>'
                f"{cards.html(aim) or '<p>The run has not kept this evidence.</p>'}</aside>\n"
            )
        images = "".join(self._images)
        return "".join(parts) + (images and f'<svg class="pages"><defs>{images}</defs></svg>')
