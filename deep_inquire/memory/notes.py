"""Rewrites MEMORY.md around what the user has written in it.

A line is the user's unless we wrote it. A copy of our own text is saved before the file is, and the
older copies go only afterwards, so that a crash never passes our lines off as theirs.
"""

from collections import defaultdict
from pathlib import Path
from uuid import uuid4

from deep_inquire.memory.files import explained, write_text


def write_around_notes(path: Path, lines: list[str]) -> None:
    """Each note stays under the heading that it was under; at the end, if that has gone."""
    with explained(path):
        folder = path.with_name(".generated")
        copies = list(folder.glob("*"))
        write_text(folder / uuid4().hex, text := "\n".join(lines))
        old, earlier = _read(path) if path.exists() else "", list(map(_read, copies))
        if old not in earlier:
            ours = set(lines).union(*(copy.split("\n") for copy in earlier))
            text = "\n".join(_with_notes(lines, _notes(old.split("\n"), ours)))
        write_text(path, text)
        for copy in copies:
            copy.unlink()


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", "surrogateescape")


def _with_notes(lines: list[str], notes: dict[str, list[str]]) -> list[str]:
    merged: list[str] = []
    heading = ""
    for line in lines:
        if line[:1] == "#":
            merged += notes.pop(heading, ())
            heading = line
        merged.append(line)
    merged += notes.pop(heading, ())
    return merged + [line for left in notes.values() for line in left]


def _notes(lines: list[str], ours: set[str]) -> dict[str, list[str]]:
    notes: defaultdict[str, list[str]] = defaultdict(list)
    heading, blanks, in_note = "", 0, False
    for line in lines:
        if not line:
            blanks += 1
            continue
        if line not in ours:
            notes[heading] += [""] * (blanks if in_note else bool(notes[heading])) + [line]
        elif line.startswith("#"):
            heading = line
        blanks, in_note = 0, line not in ours
    return {heading: [*note, ""] for heading, note in notes.items()}
