"""The work of `deep-inquire check`: its input, its sources, and what it prints."""

import json as json_format
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from deep_inquire.cli.output import print_json, print_note, print_result
from deep_inquire.errors import UsageError
from deep_inquire.settings import Settings
from deep_inquire.text.decoding import decode_text
from deep_inquire.types.memos import STANDINGS, MemoAudit, MemoStatement
from deep_inquire.verify.audit.claims import audit_claims, judge_client

_EXIT_WRONG, _EXIT_NOT_FOUND, _EXIT_UNCHECKED = 5, 6, 3


async def check_claims(path: str, settings: Settings, *, json: bool) -> int:
    lines = enumerate(_read(path).split("\n"), 1)
    rows = [_row(line, f"{path}, line {number}") for number, line in lines if line.strip()]
    verdicts: Counter[str] = Counter()
    async with judge_client(settings) as client:
        outcomes = audit_claims([(claim, source) for _, claim, source in rows], client)
        for name, claim, _ in rows:
            outcome = await anext(outcomes)
            verdicts[outcome.verdict] += 1
            if json:
                print_json({"id": name, **outcome.as_row()})
            else:
                text = " ".join(claim.split())
                print_result(f"{name}. {outcome.verdict} ({outcome.method}): {text}")
                print_result(f"   {outcome.reason}")
    print_note(", ".join(f"{n} {verdict}" for verdict, n in verdicts.items()) or "No claims found.")
    if verdicts["unsupported"]:
        return _EXIT_WRONG
    return _EXIT_UNCHECKED if verdicts["unchecked"] and settings.has_model else 0


async def check_report(
    path: str,
    docs: Sequence[str],
    settings: Settings,
    *,
    web: bool,
    json: bool,
    output: Path | None = None,
) -> int:
    from deep_inquire.memo.auditing import audit_memo, check_output
    from deep_inquire.memo.reading import open_memo, read_memo

    async def show(statement: MemoStatement) -> None:
        print_json(vars(statement))

    memo = read_memo(sys.stdin.buffer.read(), "standard input") if path == "-" else open_memo(path)
    if output:
        check_output(output, memo, [path, *docs])
    audited = await audit_memo(memo, docs, settings, web=web, progress=show if json else None)
    audit = audited.audit
    for note in audit.notes:
        print_note(note)
    if audit.sources and not docs:
        print_note(f"Checked against: {'; '.join(audit.sources)}")
    try:
        if json:
            print_note(audit.summary)
        else:
            _print_worst_first(audit)
    finally:  # a reader such as `head` may close the pipe first
        if output:
            audited.save(output)
            print_note(f"Wrote {output}")
    return _exit_status(audit, has_judge=settings.has_model)


def _print_worst_first(audit: MemoAudit) -> None:
    print_result(audit.summary)
    heading = ""
    for one in audit.worst_first:
        if heading != (heading := STANDINGS[one.outcome].capitalize()):
            print_result(f"\n{heading}")
        print_result(f"{one.id}. {one.claim}")
        lines = (
            (one.reason, one.place)
            if one.is_problem
            else (one.reason,) * (one.outcome in ("in_part", "recomputed"))
        )
        for line in filter(None, lines):
            print_result(f"   {line}")


def _exit_status(audit: MemoAudit, *, has_judge: bool) -> int:
    if audit.errors:
        return _EXIT_WRONG
    verdicts = {one.verdict for one in audit.statements if one.outcome != "opinion"}
    if "unsupported" in verdicts:
        return _EXIT_NOT_FOUND
    return _EXIT_UNCHECKED if has_judge and "unchecked" in verdicts else 0


def _read(path: str) -> str:
    try:
        return decode_text(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}") from error


def _row(line: str, place: str) -> tuple[object, str, str]:
    try:
        row = json_format.loads(line)
    except ValueError as error:
        raise UsageError(f"{place} is not JSON: {error}") from error
    if not isinstance(row, dict) or "id" not in row:
        raise UsageError(f'{place} is not an object with an "id"')
    for field in ("claim", "source"):
        if not isinstance(row.get(field), str):
            raise UsageError(f'{place} needs a string as its "{field}"')
    return row["id"], row["claim"], row["source"]
