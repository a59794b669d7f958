"""A cache on disk, of bounded size, that threads and processes can share."""

import contextlib
import hashlib
import logging
import os
import re
import threading
import time
import uuid
import zlib
from pathlib import Path

log = logging.getLogger(__name__)

ENTRY_NAME = r"[0-9a-f]{64}|[0-9a-f]{32}\.part"  # the folder may hold the user's files too


class DiskCache:
    """One compressed file an entry. When the folder is full, the oldest entries go.

    A damaged entry is a miss, and a full disk costs only the entry: the work goes on.
    """

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder = folder
        self._slack = max_bytes // 10
        self._kept_bytes = max_bytes - self._slack
        self._written = self._slack  # so that a process's first write looks at the folder
        self._lock = threading.Lock()

    def get(self, key: str, max_age: float) -> bytes | None:
        path = self._path(key)
        try:
            if time.time() - path.stat().st_mtime > max_age:
                return None
            return zlib.decompress(path.read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, zlib.error) as error:
            log.warning("Ignoring the cache entry %s: %s", path, error)
            return None

    def put(self, key: str, value: bytes) -> None:
        packed = zlib.compress(value, 1)
        if len(packed) > self._kept_bytes:
            return
        draft = self._folder / f"{uuid.uuid4().hex}.part"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_bytes(packed)
            draft.replace(self._path(key))
            with self._lock:
                self._written += len(packed)
                if self._written > self._slack:
                    self._written = 0
                    self._evict()
        except OSError as error:
            log.warning("Cannot write to the cache in %s: %s", self._folder, error)
            with contextlib.suppress(OSError):
                draft.unlink()

    def _path(self, key: str) -> Path:
        return self._folder / hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()

    def _evict(self) -> None:
        entries = []
        with os.scandir(self._folder) as files:
            for file in (file for file in files if re.fullmatch(ENTRY_NAME, file.name)):
                with contextlib.suppress(FileNotFoundError):  # another process got there first
                    entries.append((file.stat().st_mtime_ns, file.stat().st_size, file.path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            total += size
            if total > self._kept_bytes:
                Path(path).unlink(missing_ok=True)
