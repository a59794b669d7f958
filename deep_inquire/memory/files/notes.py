"""Rewrites MEMORY.md around what the user has written in it.

A line is the user's unless we wrote it. A copy of our own text is saved before the file is, and the
older copies go only afterwards, so that a crash never passes our lines off as theirs.
"""

import json
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path
from uuid import uuid4

from deep_inquire.errors import StoreError
from deep_inquire.store.files import explained, write_private


def write_around_notes(path: Path, lines: list[str]) -> None:
    """Each note stays under the heading that it was under; at the end, if that has gone."""
    with explained(path):
        folder = path.with_name(".generated")
        copies = list(folder.glob("*"))
        old, earlier = _read(path) if path.exists() else "", list(map(_read, copies))
        write_private(folder / uuid4().hex, text := "\n".join(lines))
        if old not in earlier:
            found = old.split("\n")
            text = "\n".join(_with_notes(lines, _notes(found, _theirs(found, earlier or [text]))))
        write_private(path, text)
        for copy in copies:
            copy.unlink()


def users_lines(path: Path) -> list[tuple[str, str]]:
    """Each with the heading of ours that it is under."""
    with explained(path):
        found = _read(path).split("\n") if path.exists() else []
        earlier = list(map(_read, path.with_name(".generated").glob("*")))
    notes = _notes(found, _theirs(found, earlier or [""]))
    return [(heading, line) for heading, note in notes.items() for line in note if line]


def _theirs(found: list[str], copies: list[str]) -> set[int]:
    return min((_added(found, copy.split("\n")) for copy in copies), key=len)


def _read(path: Path) -> str:
    data = path.read_bytes()
    encoding = json.detect_encoding(data)  # which of the Unicode encodings, whatever the text
    try:
        return data.decode(encoding, "surrogateescape").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise StoreError(f"{path} is only partly {encoding}. Save it as UTF-8.") from None


def _added(found: list[str], written: list[str]) -> set[int]:
    """The numbers of the lines that we did not write. Words alone do not make a line ours."""
    # Whole sections are matched first, so that only the edited ones are compared line by line.
    edited, original = _unmatched(found, written), _unmatched(written, found)
    matcher = SequenceMatcher(None, [written[n] for n in original], [found[n] for n in edited])
    same = {n for _, at, size in matcher.get_matching_blocks() for n in edited[at : at + size]}
    return set(edited) - same


def _unmatched(lines: list[str], others: list[str]) -> list[int]:
    """The numbers of the lines in sections that `others` does not have."""
    spare = Counter(tuple(section.values()) for section in _sections(others))
    numbers: list[int] = []
    for section in _sections(lines):
        spare[text := tuple(section.values())] -= 1
        if spare[text] < 0:
            numbers += section
    return numbers


def _sections(lines: list[str]) -> list[dict[int, str]]:
    sections: list[dict[int, str]] = [{}]
    for number, line in enumerate(lines):
        if line[:1] == "#":
            sections.append({})
        if line:
            sections[-1][number] = line
    return sections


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


def _notes(lines: list[str], theirs: set[int]) -> dict[str, list[str]]:
    notes: defaultdict[str, list[str]] = defaultdict(list)
    heading, blanks, in_note = "", 0, False
    for number, line in enumerate(lines):
        if not line:
            blanks += 1
            continue
        if number in theirs:
            notes[heading] += [""] * (blanks if in_note else bool(notes[heading])) + [line]
        elif line.startswith("#"):
            heading = line
        blanks, in_note = 0, number in theirs
    return {heading: [*note, ""] for heading, note in notes.items()}
