"""Rewrites MEMORY.md around what the user has written in it.

A line is the user's unless we wrote it. Hashes of our lines are kept beside the file, and are saved
before it is, so that a crash between the two never passes our lines off as theirs.
"""

from collections import defaultdict
from hashlib import blake2b
from pathlib import Path

from deep_inquire.memory.files import explained, write_text


def write_around_notes(path: Path, lines: list[str]) -> None:
    """Each note stays under the heading that it was under; at the end, if that has gone."""
    ledger = path.with_name(f".{path.name}.lines")
    with explained(path):
        old = path.read_text("utf-8-sig", "surrogateescape").split("\n") if path.exists() else []
        written = set(ledger.read_text("ascii", "replace").split()) if ledger.exists() else set()
    hashes = {line: _hash(line) for line in {*old, *lines}}
    new = set(lines)
    ours = new | {line for line in hashes if hashes[line] in written}
    notes = _notes(old, ours)
    text, heading = [], ""
    for line in lines:
        if line.startswith("#"):
            text += notes.pop(heading, [])
            heading = line
        text.append(line)
    text += notes.pop(heading, [])
    text += (line for left in notes.values() for line in left)
    write_text(ledger, "\n".join(hashes[line] for line in ours))
    write_text(path, "\n".join(text))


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


def _hash(line: str) -> str:
    # Some editors strip the ends of lines.
    return blake2b(line.rstrip().encode("utf-8", "surrogateescape"), digest_size=8).hexdigest()
