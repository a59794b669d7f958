"""Files that clients send. Each is kept in a folder of its own until its last run is deleted."""

import os
import re
import secrets
import shutil
import time
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

from starlette.exceptions import HTTPException

from deep_inquire.errors import StoreError, UsageError
from deep_inquire.settings import Settings
from deep_inquire.store.home import UPLOAD_ID, named
from deep_inquire.store.runs import Store
from deep_inquire.text.paths import windows_name

_UNUSED_SECONDS = 24 * 3600
_LONGEST_NAME = 255  # bytes


class Uploads:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._folder = settings.folder("uploads")
        self._total_bytes = settings.serve_uploads_total_mb * 2**20
        self._store = store

    async def receive(self, name: str, pieces: AsyncIterator[bytes]) -> str:
        _check_name(name)
        if os.name == "nt":
            name = windows_name(name)
        stale = time.time() - _UNUSED_SECONDS
        ours = named(self._folder, UPLOAD_ID)
        self.discard(str(each) for each in ours if each.stat().st_mtime < stale)
        room = self._total_bytes - sum(f.stat().st_size for each in ours for f in each.glob("*"))
        folder = self._folder / secrets.token_hex(16)
        try:
            folder.mkdir()
            with (folder / name).open("wb") as file:
                async for piece in pieces:
                    if (room := room - file.write(piece)) < 0:
                        raise HTTPException(413, "The room for uploads is full. Delete some runs.")
        except BaseException as error:
            shutil.rmtree(folder, ignore_errors=True)
            if isinstance(error, OSError):
                raise StoreError(f"Cannot keep the upload: {error.strerror}.") from error
            raise
        return folder.name

    def path(self, upload_id: str) -> str:
        if not (folder := self._folder / upload_id).is_dir():
            raise UsageError(f"uploads: there is no upload {upload_id}. Send the file again.")
        return str(folder)

    def discard(self, paths: Iterable[str]) -> None:
        """Removes those of `paths` that are uploads which no run reads."""
        for path in map(Path, paths):
            is_upload = path.parent == self._folder and re.fullmatch(UPLOAD_ID, path.name)
            if is_upload and not self._store.mentions(path.name):
                shutil.rmtree(path, ignore_errors=True)


def _check_name(name: str) -> None:
    if not name.strip() or re.search(r"[/\\\x00-\x1f\x7f]", name):
        raise UsageError("Give the file's own name, such as report.pdf, with no folder.")
    if name.startswith((".", "~$")):
        raise UsageError(f"{name} is named like a hidden or temporary file. Rename it.")
    if len(name.encode()) > _LONGEST_NAME:
        raise UsageError(f"The name {name[:40]}… is over {_LONGEST_NAME} bytes long. Shorten it.")
