"""The files in the home folder that will still hold a thing, not being ours to change."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from deep_inquire.memory.files.exports import FILES
from deep_inquire.memory.files.notes import users_lines
from deep_inquire.memory.forgetting.caches import our_caches
from deep_inquire.memory.forgetting.matching import file_holds
from deep_inquire.store.home import our_logs, our_uploads
from deep_inquire.text.words import terms

if TYPE_CHECKING:
    from deep_inquire.memory.memory import Memory

_STILL_SAID = 0.6  # the share of a statement's terms that an edited line has kept
_SHOWN = 120


def edited_lines(
    memory: "Memory",
    holds: Callable[[str], bool],
    topics: Collection[str],
    statements: Collection[str],
) -> Iterator[str]:
    """The user's lines in MEMORY.md that hold it, stand under it, or reword it."""
    path = memory.folder / FILES[0]
    said = [set(terms(statement)) for statement in statements]
    headings = {tuple(terms(name + mark)) for name in topics for mark in ("", " (private)")}
    for heading, line in users_lines(path):
        words = set(terms(line))
        rewords = any(one and len(one & words) >= _STILL_SAID * len(one) for one in said)
        if (
            rewords
            or holds(line)
            or (heading.startswith("### ") and (*terms(heading),) in headings)
        ):
            text = line.encode(errors="replace").decode().strip()
            text = text[:_SHOWN] + "…" * (len(text) > _SHOWN)
            yield f"{path.name} still holds it, in a line that you wrote or edited: {text}"


def other_files(memory: "Memory", holds: Callable[[str], bool]) -> Iterator[str]:
    home = memory.settings.home
    ours = {
        *(Path(f"{memory.store}{suffix}") for suffix in ("", "-wal", "-shm")),
        *(memory.folder / name for name in (*FILES, ".generated")),
        memory.exclusions.path,
        *memory.backups.ours(),
        *our_caches(home),
        *our_logs(home / "logs"),
        *our_uploads(home),
    }
    for path in sorted(home.rglob("*")):
        if path in ours or path.parent in ours or not path.is_file():
            continue
        place = f"In the home folder, {path.relative_to(home)}"
        if path.match(f"damaged-*-{memory.store.name}*") or path.match("queue/*.damaged"):
            yield f"{place} is damaged and may hold it. It is yours to delete."
            continue
        try:
            if file_holds(path, holds):
                yield f"{place} still holds it, and is yours to edit or delete."
        except OSError as error:
            yield f"{place} could not be searched: {error.strerror}."
