"""The user's own files: found and hashed where they are, indexed and searched on a worker."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from deep_inquire.processor.documents.scan import read_document, scan_documents

if TYPE_CHECKING:
    from deep_inquire.processor.documents.index import DocumentIndex
    from deep_inquire.processor.documents.indexing import LoadDocument

__all__ = ["DocumentIndex", "LoadDocument", "read_document", "scan_documents"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.index"), name)  # late: only the worker needs it
