"""The cache files that are ours to delete."""

from pathlib import Path

from deep_inquire.net.cache import ENTRY_NAME
from deep_inquire.store.home import named

_DATABASE = r"(-wal|-shm|-journal)?"
# By folder. A new cache needs a line here, or forgetting will not empty it.
_CACHES = {
    "cache": rf"(documents-[0-9a-f]{{8}}|document-hashes|document-vectors)\.sqlite3{_DATABASE}",
    "cache/http": ENTRY_NAME,
    "cache/ocr": ENTRY_NAME,
    "cache/yfinance": rf"(tkr-tz|cookies|isin-tkr)\.db{_DATABASE}",
}


def our_caches(home: Path) -> list[Path]:
    return [path for folder, name in _CACHES.items() for path in named(home / folder, name)]
