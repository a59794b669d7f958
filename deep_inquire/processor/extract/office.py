"""DOCX and XLSX, which are ZIP archives of XML."""

import io
import zipfile
import zlib

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document, Unreadable

# What the libraries raise for damaged parts. XML parsers' errors are SyntaxErrors.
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
    NotImplementedError,  # zipfile's, for a compression method that it does not know
)


def read_office(data: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
        # zipfile reads no more than a part's stated size, so the statement can be trusted.
        unpacked = sum(part.file_size for part in parts)
        limits.check_size(unpacked, limits.UNPACKED_BYTES, "unpacked, it")
        if any(part.flag_bits & 1 for part in parts):
            raise Unreadable("it is encrypted")
        folders = {part.filename.partition("/")[0] for part in parts}
        if "word" in folders:
            from deep_inquire.processor.extract.word import read_word

            return read_word(data)
        if "xl" in folders:
            from deep_inquire.processor.extract.workbook import read_workbook

            return read_workbook(data)
    except _DAMAGE as error:
        raise Unreadable(f"it is a broken Office file ({error})") from error
    raise Unreadable("it is an archive, but not a DOCX or XLSX file")
