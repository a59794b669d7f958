"""The audit of a memo, from Python."""

import os
from collections.abc import Sequence
from pathlib import Path

from deep_inquire.api.blocking import run_blocking
from deep_inquire.memo.auditing import audit_memo, check_output
from deep_inquire.memo.reading import open_memo
from deep_inquire.settings import Settings
from deep_inquire.types.memos import MemoAudit

AnyPath = str | os.PathLike[str]


def check_memo(
    memo: AnyPath,
    *,
    docs: AnyPath | Sequence[AnyPath] = (),
    output: AnyPath | None = None,
    no_web: bool = False,
    settings: Settings | None = None,
) -> MemoAudit:
    """Checks a Word, PDF, Markdown or text file against `docs`, its links or filings.

    `output` gets a copy of a Word memo, with a comment on each problem. Raises UsageError for bad
    input, and RunError if no filing can be fetched.
    """
    paths = [os.fspath(one) for one in ([docs] if isinstance(docs, str | os.PathLike) else docs)]
    opened = open_memo(os.fspath(memo))
    if output is not None:
        check_output(Path(output), opened, [os.fspath(memo), *paths])
    audited = run_blocking(audit_memo(opened, paths, settings or Settings(), web=not no_web))
    if output is not None:
        audited.save(Path(output))
    return audited.audit
