"""Which PDFs a question cannot need, told from their covers.

A question that names a company is never answered from another company's filing, so such a filing
is left out of the search whether or not it has been read. Results do not depend on the cache.
"""

from collections.abc import Mapping

from deep_inquire.facts.identity import COVER_LINES, named, read_cover
from deep_inquire.processor import processes
from deep_inquire.processor.documents.shelf import Record, record_of
from deep_inquire.processor.extract import Ocr, Unreadable
from deep_inquire.processor.extract.formats import gunzipped
from deep_inquire.processor.extract.pdf.order import in_rows
from deep_inquire.processor.passages.corpus import Volume
from deep_inquire.processor.passages.subjects import match_filings
from deep_inquire.text.words import terms
from deep_inquire.types.documents import Identity
from deep_inquire.types.requests import Request

_READ_PAGES = "deep_inquire.processor.extract.pdf.file:read_pages"


def cover_key(key: str) -> str:
    return f"cover of {key}"


def cover_record(data: bytes, _suffix: str, _ocr: Ocr) -> Record:
    """With no passages. It names no company if the first pages alone cannot tell."""
    try:
        pages = processes.call(_READ_PAGES, gunzipped(data), COVER_LINES)
    except Unreadable:  # reading it whole will say why
        return record_of([])
    if pages.scanned:
        return record_of([])
    text = "\n".join(line.text for lines in pages.lines for line in in_rows(lines))
    return record_of([], identity=named(read_cover(text.split("\n"))))


def of_other_companies(
    question: str, request: Request | None, identities: Mapping[str, Identity]
) -> set[str]:
    """The keys of those that are not the named company's. None, if no document is its own."""
    keys = list(identities)
    volumes = [Volume("", 0, identity=identity) for identity in identities.values()]
    filings = match_filings(question, request, volumes)
    words = set(terms(question))
    if not any(filing.named_by & words for filing in filings.values()):
        return set()
    return {keys[source] for source, filing in filings.items() if not filing.fit}
