import asyncio

from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query


def consult(question, paths, home, request=None):
    """What the reading node finds in the files."""
    settings = Settings(home=str(home))
    refs, _ = scan_documents(list(map(str, paths)), settings)
    query = Query(question=question, documents=tuple(refs), request=request)
    found = DocumentIndex(settings).consult(query, lambda r: asyncio.to_thread(read_document, r))
    return asyncio.run(found)


def given(evidence):
    """Each answer's value, to one decimal place, or its reason."""
    return [a.missing or round(float(a.value), 1) for a in evidence.answers]
