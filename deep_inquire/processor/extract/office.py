"""DOCX, XLSX and PPTX, which are ZIP archives of XML."""

import io
import zipfile
import zlib

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, Unreadable
from deep_inquire.processor.extract.package import Package

# What damaged parts raise. XML parsers' errors are SyntaxErrors.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    SyntaxError,
    ArithmeticError,
    RecursionError,  # notes that refer to notes, on and on
    NotImplementedError,  # zipfile's, for a compression method that it does not know
)


def read_office(data: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, data)
    except _DAMAGE as error:
        raise Unreadable(f"it is a broken Office file ({error})") from error


def _read(archive: zipfile.ZipFile, data: bytes) -> Document:
    parts = archive.infolist()
    # zipfile reads no more than a part's stated size, so the statement can be trusted.
    unpacked = sum(part.file_size for part in parts)
    limits.check_size(unpacked, limits.UNPACKED_BYTES, "unpacked, it")
    if any(part.flag_bits & 1 for part in parts):
        raise Unreadable("it is encrypted")
    package = Package(archive)
    main = package.part("", "officeDocument")
    if main.startswith("word/"):
        from deep_inquire.processor.extract.word import read_word

        return read_word(package, main)
    if main.startswith("xl/") and main.endswith(".xml"):
        from deep_inquire.processor.extract.workbook import read_workbook

        return read_workbook(package, main)
    if main.startswith("ppt/"):
        from deep_inquire.processor.extract.slides import read_slides

        return read_slides(package, data)
    raise Unreadable("it is an archive, but not a DOCX, XLSX or PPTX file")
