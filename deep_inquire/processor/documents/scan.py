"""Finds the files under the user's paths, and hashes those that are new or changed."""

import gzip
import hashlib
import os
import sqlite3
import stat
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.processor.documents.database import connect, explained
from deep_inquire.processor.extract import limits, ocr
from deep_inquire.processor.extract.document import Unreadable, one_line
from deep_inquire.processor.extract.formats import IMAGE_SUFFIXES, suffix_of, why_left_out
from deep_inquire.settings import Settings
from deep_inquire.text.paths import path_of
from deep_inquire.types.evidence import DocumentRef
from deep_inquire.types.outcome import Problem

_SCHEMA = "CREATE TABLE IF NOT EXISTS hashes (url TEXT PRIMARY KEY, stamp TEXT, sha256 TEXT);"
_NOT_DOCUMENTS = (".", "~$", "__MACOSX", "__pycache__", "node_modules")
_SETTLED_SECONDS = 2  # a file can change again within one tick of its clock


def scan_documents(
    paths: Sequence[str], settings: Settings
) -> tuple[list[DocumentRef], list[Problem]]:
    """A file that is named is always tried. In a folder, only known kinds and text are."""
    problems: list[Problem] = []
    files: dict[Path, str] = {}
    for given in paths:
        for path, name in _files_at(given, settings.home, problems):
            files.setdefault(path, one_line(name))
            if len(files) > settings.max_documents:
                raise UsageError(
                    f"There are more than {settings.max_documents:,} documents in "
                    f"{Path(given).name}: name a smaller folder, or raise the setting max_documents"
                )
    refs = []
    cache = settings.folder("cache") / "document-hashes.sqlite3"
    with explained(cache), closing(connect(cache, _SCHEMA)) as hashes:
        fresh: list[tuple[str, str, str]] = []
        for path, name in _without_second_names(files):
            try:
                refs.append(_reference(path, name, hashes, fresh))
            except Unreadable as error:
                problems.append(skipped(name, error))
            except OSError as error:
                problems.append(skipped(name, error.strerror))
        with hashes:
            hashes.executemany("REPLACE INTO hashes VALUES (?, ?, ?)", fresh)
    return refs, problems


def read_document(ref: DocumentRef) -> bytes:
    """The bytes that were hashed. Raises Unreadable if the file no longer holds them."""
    try:
        with path_of(ref.url).open("rb") as file:
            data = file.read(ref.size + 1)
    except OSError as error:
        raise Unreadable(error.strerror) from error
    check_unchanged(ref, data)
    return data


def read_file(given: str) -> tuple[bytes, str]:
    """The bytes and the URL of one file."""
    path = _existing(given)
    if path.is_dir():
        raise UsageError(f"{given} is a folder, not a file")
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1), path.as_uri()
    except OSError as error:
        raise Unreadable(error.strerror) from error


def check_unchanged(ref: DocumentRef, data: bytes) -> None:
    if hashlib.sha256(data).hexdigest() != ref.sha256:
        raise Unreadable("it has changed since the run began")


def skipped(name: str, reason: object) -> Problem:
    return Problem(message=f"Skipped {name}: {reason}")


def _existing(given: str) -> Path:
    path = os.path.expanduser(given)
    if not os.path.exists(path):
        raise UsageError(f"No such file or folder: {given}")
    return Path(os.path.abspath(path))


def _files_at(given: str, home: Path, problems: list[Problem]) -> Iterator[tuple[Path, str]]:
    root = _existing(given)
    if not root.is_dir():
        yield root, root.name
        return
    others: dict[str, list[str]] = {}
    images = []
    found = False

    def refused(error: OSError) -> None:
        problems.append(skipped(os.path.relpath(error.filename, root.parent), error.strerror))

    for folder, subfolders, names in os.walk(root, onerror=refused):
        inner = Path(folder).relative_to(root)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(_NOT_DOCUMENTS))
        if Path(folder) == home.parent and home.name in subfolders:
            subfolders.remove(home.name)  # our own memory and locks are no documents
        for name in subfolders:
            if os.path.islink(os.path.join(folder, name)):
                problems.append(skipped(str(inner / name), "links to folders are not followed"))
        if subfolders and len(inner.parts) >= limits.FOLDER_DEPTH:
            reason = f"they are deeper than the limit of {limits.FOLDER_DEPTH}"
            problems.append(skipped(f"the folders in {inner}", reason))
            subfolders.clear()
        for name in sorted(name for name in names if not name.startswith(_NOT_DOCUMENTS)):
            if suffix_of(name) in IMAGE_SUFFIXES:
                images.append((Path(folder, name), str(inner / name)))
            elif reason := _why_left_out(Path(folder, name)):
                others.setdefault(reason, []).append(one_line(name))
            else:
                found = True
                yield Path(folder, name), str(inner / name)
    if images and (reason := _why_no_images(len(images))):
        problems.append(skipped(_some([one_line(name) for _, name in images]), reason))
    elif images:
        found = True
        yield from images
    problems.extend(skipped(_some(names), reason) for reason, names in others.items())
    if not (found or images or others):
        problems.append(Problem(message=f"There are no documents in {root.name}"))


def _why_left_out(path: Path) -> str:
    def start() -> bytes:
        if not path.is_file():
            raise OSError
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            return bytes(file.read(4096))

    try:
        return why_left_out(path.name, start)
    except (OSError, EOFError, zlib.error):
        return ""  # so that reading it names the cause


def _without_second_names(files: dict[Path, str]) -> list[tuple[Path, str]]:
    """A link such as GPL is left out when the file that it points to, GPL-3, is read."""
    links = {path for path in files if path.is_symlink()}
    own = {os.path.realpath(path) for path in files if links and path not in links}
    return [
        (p, name) for p, name in files.items() if p not in links or os.path.realpath(p) not in own
    ]


def _why_no_images(count: int) -> str:
    if not ocr.is_installed():
        return f"an image needs OCR: {ocr.HOW_TO_INSTALL}"
    if count > limits.FOLDER_IMAGES:  # more likely photographs, at seconds each
        return f"a folder's images are read if there are at most {limits.FOLDER_IMAGES}: name them"
    return ""


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")


def _reference(
    path: Path, name: str, hashes: sqlite3.Connection, fresh: list[tuple[str, str, str]]
) -> DocumentRef:
    status, url = path.stat(), path.as_uri()
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("it is not a regular file")
    limits.check_size(status.st_size, limits.FILE_BYTES)
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
    query = "SELECT sha256 FROM hashes WHERE url = ? AND stamp = ?"
    if known := hashes.execute(query, (url, stamp)).fetchone():
        sha256 = known[0]
    else:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        if time.time() - status.st_mtime > _SETTLED_SECONDS:
            fresh.append((url, stamp, sha256))
    return DocumentRef(url=url, name=name, sha256=sha256, size=status.st_size)
