"""The cache files that are ours to delete."""

import re
import zlib
from contextlib import suppress
from pathlib import Path

from deep_inquire.memory.forgetting.intent import Caches
from deep_inquire.memory.forgetting.matching import Marks, file_holds
from deep_inquire.net.cache import ENTRY_NAME
from deep_inquire.store.home import named

_DATABASE = r"(-wal|-shm|-journal)?"
# By folder. A new cache needs a line here, or forgetting will not empty it.
_OF_DOCUMENTS = {
    "cache": rf"(documents-[0-9a-f]{{8}}|document-hashes|document-vectors)\.sqlite3{_DATABASE}",
    "cache/ocr": ENTRY_NAME,
}
_OF_THE_WEB = {
    "cache/http": ENTRY_NAME,
    "cache/yfinance": rf"(tkr-tz|cookies|isin-tkr)\.db{_DATABASE}",
}


def our_caches(home: Path, which: Caches = "all") -> list[Path]:
    folders = {"all": _OF_DOCUMENTS | _OF_THE_WEB, "documents": _OF_DOCUMENTS, "none": {}}[which]
    return [path for folder, name in folders.items() for path in named(home / folder, name)]


def is_cached(home: Path, marks: Marks) -> bool:
    for path in our_caches(home):
        if re.fullmatch(ENTRY_NAME, path.name):
            with suppress(FileNotFoundError, zlib.error):  # it was evicted, or is being written
                if marks.are_in(zlib.decompress(path.read_bytes()).decode(errors="replace")):
                    return True
        elif file_holds(path, marks.are_in):
            return True
    return False
