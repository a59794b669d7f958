"""Checks a memo, statement by statement."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.memo.anchors import Anchor
from deep_inquire.memo.comments import open_word, with_comments
from deep_inquire.memo.reading import Memo
from deep_inquire.memo.sources import gather_sources
from deep_inquire.settings import Settings
from deep_inquire.store.files import explained, write_whole
from deep_inquire.types.memos import Grounds, MemoAudit, MemoStatement
from deep_inquire.verify.audit.claims import judge_client
from deep_inquire.verify.audit.whole_report import Library, audit_report

Progress = Callable[[MemoStatement], Awaitable[None]]


@dataclass(frozen=True)
class Audited:
    memo: Memo
    audit: MemoAudit
    anchors: list[Anchor]  # one for each statement
    grounds: dict[int, Grounds]  # by id, of the statements that have a place

    def commented(self) -> bytes:
        """The author's Word file, with a comment on each problem."""
        return with_comments(self.memo, self.audit.statements, self.anchors)

    def save(self, output: Path) -> None:
        with explained(output):
            write_whole(output, self.commented())


async def audit_memo(
    memo: Memo,
    docs: Sequence[str],
    settings: Settings,
    *,
    web: bool = True,
    progress: Progress | None = None,
) -> Audited:
    """With no `docs` and no links in the memo, its companies' filings are fetched."""
    sources = await gather_sources(memo, docs, settings, web=web)
    library = await asyncio.to_thread(Library, sources.linked, sources.documents)
    statements: list[MemoStatement] = []
    anchors, grounds = [], {}
    async with judge_client(settings) as client:
        async for part, outcome in audit_report(memo.report, library, sources.unread, client):
            number = len(statements) + 1
            statements.append(MemoStatement(id=number, claim=part.text, **outcome.as_row()))
            anchors.append(Anchor(part.position, part.cell))
            if outcome.grounds:
                grounds[number] = outcome.grounds
            if progress:
                await progress(statements[-1])
    notes = (*memo.notes, *sources.notes)
    audit = MemoAudit(statements=tuple(statements), sources=sources.titles, notes=notes)
    return Audited(memo, audit, anchors, grounds)


def check_commentable(memo: Memo) -> None:
    if memo.word is None:
        raise UsageError(
            f"Only a Word memo can be given back with comments, and {memo.name} is not one. "
            "Save it as .docx, or ask for the findings alone"
        )
    open_word(memo)


def check_output(output: Path, memo: Memo, inputs: Sequence[str]) -> None:
    """Refuses, before any work is done, a commented copy that could not or must not be written."""
    check_commentable(memo)
    if output.suffix.lower() != ".docx":
        raise UsageError(f"The commented memo is a Word file: end {output.name} in .docx")
    if not output.parent.is_dir():
        raise UsageError(f"Cannot write {output}: there is no folder {output.parent}")
    if output.exists() and any(os.path.exists(one) and output.samefile(one) for one in inputs):
        raise UsageError(f"{output} is a file being read, and is never overwritten. Name another")
