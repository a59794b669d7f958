"""The cards of the page, which fetches each when it is opened."""

from collections.abc import Callable
from html import escape
from urllib.parse import quote, urlencode

from deep_inquire.blocks.anchors import fragment_of
from deep_inquire.export.cards.deck import Aim
from deep_inquire.export.cards.originals import kind_of
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot

HTML_FILES = (".html", ".htm", ".xhtml")
IMAGE_FILES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}
CITED = "cited"  # the id of the passage, in a file that is shown as it was read


class Served:
    def __init__(self, session: str) -> None:
        """`session` is the path of the run's routes."""
        self._session = session

    def opens(self, aim: Aim) -> str:
        fields = {"claim": aim.claim, "trace": aim.trace, "spot": aim.spot, "key": aim.keys}
        query = urlencode({k: v for k, v in fields.items() if v or v == 0}, doseq=True)
        return f'data-card="{escape(f"{self._session}/card?{query}")}"'

    def file_address(self, passage: Passage, spot: Spot | None = None) -> str:
        if kind_of(passage) in (".pdf", *HTML_FILES):
            return self._source(passage) + fragment_of(passage, spot)
        cell = {"row": spot.row, "column": spot.column} if spot and spot.row is not None else {}
        return f"{self._source(passage)}{'?' * bool(cell)}{urlencode(cell)}#{CITED}"

    def page_image(self, passage: Passage, page: int, size: str) -> str:
        return f'<image {size} href="{escape(self._source(passage))}/pages/{page}"/>'

    def whole(self, passage: Passage, label: str, marked: Callable[[], str]) -> str:
        return f'<details class="more"><summary>{label}</summary>{marked()}</details>'

    def _source(self, passage: Passage) -> str:
        return f"{self._session}/sources/{quote(passage.key, safe='')}"
