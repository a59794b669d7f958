"""The user's own files: found and hashed where they are, indexed and searched on a worker."""

from deep_inquire.processor.documents.index import DocumentIndex
from deep_inquire.processor.documents.indexing import LoadDocument
from deep_inquire.processor.documents.scan import read_document, scan_documents

__all__ = ["DocumentIndex", "LoadDocument", "read_document", "scan_documents"]
