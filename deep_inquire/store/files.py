"""Writing a file so that the old one stays until its successor is whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deep_inquire.errors import StoreError

DRAFTS = ".deep-inquire-*.part"


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A draft to write, which then takes the place of `path`. Raises OSError.

    A link stays a link, and a file keeps its permissions. `private` is for the home folder: it
    makes the file's folder, and keeps a new file to its owner.
    """
    if private:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    target = Path(os.path.realpath(path))
    if existed := target.exists():
        target.open("ab").close()  # renaming would get round a file's being read-only
    draft = target.with_name(DRAFTS.replace("*", secrets.token_hex(8)))
    draft.touch(mode=0o600 if private or existed else 0o666, exist_ok=False)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if existed:
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device has nothing to lose
        path.write_bytes(data)
        return
    with replacing(path, private=private) as draft:
        draft.write_bytes(data)


def write_private(path: Path, text: str) -> None:
    with explained(path):
        # The escape carries through whatever bytes the user's editor left in MEMORY.md.
        write_whole(path, text.encode("utf-8", "surrogateescape"), private=True)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot use {path}: {error.strerror or error}.") from error
