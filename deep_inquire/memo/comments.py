"""The author's own Word file, with a comment on each problem."""

import io
from collections.abc import Sequence

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.text.run import Run

from deep_inquire.errors import UsageError
from deep_inquire.memo.anchors import Anchor, runs_at
from deep_inquire.memo.reading import COMMENTER, Memo
from deep_inquire.processor.extract.document import one_line
from deep_inquire.types.memos import STANDINGS, MemoStatement


def open_word(memo: Memo) -> Document:
    try:
        return docx.Document(io.BytesIO(memo.word or b""))
    except (LookupError, ValueError, SyntaxError) as error:
        raise UsageError(
            f"Comments cannot be added to {memo.name}: it is Strict Open XML, a template, "
            "has macros or lacks a part. Save it as a plain Word document (.docx)"
        ) from error


def with_comments(
    memo: Memo, statements: Sequence[MemoStatement], anchors: Sequence[Anchor]
) -> bytes:
    document = open_word(memo)
    problems = [(s, anchor) for s, anchor in zip(statements, anchors, strict=True) if s.is_problem]
    segments = [cited.segment for cited in memo.report]
    places = runs_at(document, segments, [anchor for _, anchor in problems])
    opening = next(document.element.body.iter(qn("w:r")), None)
    for (statement, _), place in zip(problems, places, strict=True):
        lines = remarks_on(statement)
        if place is None or not any(run.findall(qn("w:t")) for run in place):  # as on a note's mark
            lines.insert(0, f"On “{statement.claim}”")
        runs = [Run(run, document) for run in place or (opening, opening)]  # type: ignore[arg-type]
        text = "\n".join(map(one_line, lines))
        document.add_comment(runs, text, author=COMMENTER, initials="DI")
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def remarks_on(statement: MemoStatement) -> list[str]:
    lines = [f"{STANDINGS[statement.outcome].capitalize()}. {statement.reason}"]
    if statement.right and statement.right not in statement.reason:
        lines.append(f"Right value: {statement.right}")
    if statement.place:
        lines.append(f"Source: {statement.place}")
    return lines
