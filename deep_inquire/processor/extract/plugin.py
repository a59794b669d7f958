"""A reader from another package: a function from a file's bytes to Markdown."""

import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from deep_inquire.processor import processes
from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Document
from deep_inquire.settings.plugins import Plugin, PluginError

_CPU_SECONDS, _MEMORY = 300, 4 * 2**30


class ReaderFailed(processes.Stopped):
    """It is no verdict on the file, so the index does not keep it."""


def read_with(reader: Plugin, data: bytes) -> Document:
    """In another process, where it can neither crash a run nor print into its output."""
    from deep_inquire.processor.extract.markdown import read_markdown

    try:
        markdown = processes.call(f"{__name__}:markdown_from", reader.entry.value, data)
    except PluginError as error:
        raise ReaderFailed(f"the reader {reader.label} {error}") from None
    except processes.Stopped as error:
        raise ReaderFailed(f"{error}; that is {reader.label}") from None
    limits.check_size(len(markdown), limits.TEXT_BYTES, "its text")
    return read_markdown(markdown)


def markdown_from(function: str, data: bytes) -> str:
    from importlib.metadata import EntryPoint

    reader = Plugin(EntryPoint("", function, ""))
    with processes.limited(_CPU_SECONDS, _MEMORY), reader.running():
        if not isinstance(markdown := reader.load()(data), str):
            raise PluginError(f"gave {type(markdown).__name__}, and not a string of Markdown")
    return markdown


@cache
def version_of(reader: Plugin) -> str:
    """It changes with the package's version or its source, which is not imported for this."""
    package = reader.entry.dist
    checksum = zlib.crc32(f"{reader.entry.value} {package and package.version}".encode())
    if spec := find_spec(reader.entry.module.partition(".")[0]):
        folders = map(Path, spec.submodule_search_locations or ())
        files = [file for folder in folders for file in folder.rglob("*.py")]
        for file in sorted(filter(Path.is_file, files or [Path(spec.origin or "")])):
            checksum = zlib.crc32(file.read_bytes(), checksum)
    return f"@{checksum:08x}"
