"""Workbooks from Python."""

import os
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.export.workbook import workbook
from deep_inquire.export.workbook.updating import LARGEST_FILE, OldWorkbook
from deep_inquire.export.workbook.writing import refuse_to_replace
from deep_inquire.store.files import write_whole
from deep_inquire.types.runs import Report

Name = str | os.PathLike[str]


def save_workbook(report: Report, path: Name) -> None:
    """Writes any report, a grid's or a company's statements too, as an .xlsx file."""
    refuse_to_replace(Path(path))
    _write(Path(path), workbook(report))


def update_workbook(report: Report, old: Name, new: Name) -> tuple[str, ...]:
    """Writes `new`: a copy of `old` with the periods of `statements()`. Says what it changed."""
    done = open_workbook(Path(old), Path(new)).updated(report)
    _write(Path(new), done.data)
    return done.said


def open_workbook(old: Path, new: Path) -> OldWorkbook:
    """Refuses a `new` that is `old` by any name, or any other file that is there already."""
    try:
        with old.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {old}: {error.strerror}.") from error
    if new.exists():
        raise UsageError(f"{new} exists, and an update never overwrites. Give it a new name.")
    if new.suffix.lower() != old.suffix.lower():
        raise UsageError(f"The copy of {old.name} must end in {old.suffix} too.")
    return OldWorkbook(data, old.name)


def _write(path: Path, data: bytes) -> None:
    try:
        write_whole(path, data)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
