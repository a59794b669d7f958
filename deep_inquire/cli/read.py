import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result
from deep_inquire.errors import RunError, UsageError

if TYPE_CHECKING:
    from deep_inquire.processor.extract import Document


def read(
    source: Annotated[str, typer.Argument(metavar="FILE_OR_URL", help="What to read.")],
    figures: Annotated[
        bool, typer.Option("--figures", help="List each printed figure, with what it means.")
    ] = False,
    section: Annotated[
        str, typer.Option(metavar="NAME", help='Only this section, such as 1A or "risk factors".')
    ] = "",
    json: JsonFlag = False,
) -> None:
    """Print the main text of a file or web page, with its tables."""
    try:
        document = _read_page(source) if re.match(r"\w[\w+]+://", source) else _read_file(source)
    except RunError as error:
        raise RunError(f"Cannot read {source}: {error}") from error
    if document.unread:
        print_note(f"Skipped part of {source}: {document.unread}")
    if pages := sorted({block.page for block in document.blocks if block.scan and block.page}):
        from deep_inquire.processor.extract.ocr import pages_named

        print_note(f"Read by OCR: {pages_named(pages)} of {source}")
    if figures:
        from deep_inquire.cli.printed_figures import print_figures

        print_figures(document, section, json=json)
        return
    if section:
        from deep_inquire.processor.extract.sections import find_section

        document = replace(document, blocks=tuple(find_section(document.blocks, section).blocks))
    if json:
        from deep_inquire.types.codec import to_plain

        identity = to_plain(document.identity)
        details = {"title": document.title, "url": document.url, "author": document.author}
        date = document.date.isoformat() if document.date else None
        print_json({**details, "date": date, "identity": identity, "text": document.text})
    else:
        print_result(document.text)


def _read_file(path: str) -> "Document":
    from deep_inquire.processor.documents.scan import read_file
    from deep_inquire.processor.extract import Ocr, Unreadable, extract
    from deep_inquire.processor.extract.formats import may_be_scanned
    from deep_inquire.processor.extract.ocr import is_installed

    data, url = read_file(path)
    ocr = None
    if may_be_scanned(data) and is_installed():
        from deep_inquire.settings import Settings

        ocr = Ocr(Settings().folder("cache"))
    document = extract(data, url=url, ocr=ocr)
    if not document.blocks:
        raise Unreadable("it has no text until its scripts are run")
    return document


def _read_page(url: str) -> "Document":
    if not url.lower().startswith(("http://", "https://")):
        raise UsageError("Only http and https URLs can be read; give a local file by its path")
    import asyncio

    from deep_inquire.processor.web.reader import PageReader
    from deep_inquire.settings import Settings

    return asyncio.run(PageReader(Settings(), ocr=True).read(url)).document
