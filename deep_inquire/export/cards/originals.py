"""The user's files that a run read, which are opened only while they are as they were."""

import hashlib
import os

from deep_inquire.export.cards.pdf_page import PageText
from deep_inquire.processor import processes
from deep_inquire.processor.extract import Unreadable, limits
from deep_inquire.processor.extract.formats import gunzipped, suffix_of
from deep_inquire.text.paths import path_of
from deep_inquire.types.evidence import Passage

_PDF_PAGE = f"{__package__}.pdf_page"


def is_file(passage: Passage) -> bool:
    return passage.url.startswith("file:")


def kind_of(passage: Passage) -> str:
    """Its name's ending, also under .gz."""
    return suffix_of(passage.url) if is_file(passage) else ""


def read_original(passage: Passage) -> bytes:
    """Raises Unreadable, whose message follows "This file"."""
    if not (is_file(passage) and passage.sha256):
        raise Unreadable("may have changed, since the run did not record its version")
    path = path_of(passage.url)
    if not os.path.isfile(path):
        raise Unreadable("has been moved or deleted since the run")
    try:
        with open(path, "rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"can no longer be read ({error.strerror})") from error
    if hashlib.sha256(data).hexdigest() != passage.sha256:
        raise Unreadable("has changed since the run")
    return data


def page_picture(passage: Passage, page: int) -> bytes:
    """As WebP."""
    picture: bytes = processes.call(f"{_PDF_PAGE}:picture", gunzipped(read_original(passage)), page)
    return picture


class Originals:
    """Remembers what it found, for the time of one export or one request."""

    def __init__(self) -> None:
        self._faults: dict[tuple[str, str], str] = {}
        self._pages: dict[tuple[str, int], PageText] = {}

    def fault(self, passage: Passage) -> str:
        """Why the passage's file cannot be opened. Empty if it can."""
        if (version := (passage.url, passage.sha256)) not in self._faults:
            try:
                read_original(passage)
                self._faults[version] = ""
            except Unreadable as error:
                self._faults[version] = str(error)
        return self._faults[version]

    def page_text(self, passage: Passage, page: int) -> PageText:
        if (place := (passage.sha256, page)) not in self._pages:
            data = gunzipped(read_original(passage))
            self._pages[place] = processes.call(f"{_PDF_PAGE}:text", data, page)
        return self._pages[place]
