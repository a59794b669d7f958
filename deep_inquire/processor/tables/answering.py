"""From the user's CSV files and workbooks to the reply to a `TableQuery`."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.errors import RunError
from deep_inquire.processor.documents import LoadDocument
from deep_inquire.processor.documents.scan import check_unchanged
from deep_inquire.processor.extract.formats import read_content, suffix_of
from deep_inquire.processor.tables.choosing import Candidate, best_of, by_rules
from deep_inquire.processor.tables.computing import compute
from deep_inquire.processor.tables.describing import described
from deep_inquire.processor.tables.evidence import evidence_of
from deep_inquire.processor.tables.sheets import Sheet, sheets_of
from deep_inquire.processor.tables.words import Ambiguous, Declined, quoted
from deep_inquire.types.evidence import DocumentRef, Evidence, Query
from deep_inquire.types.outcome import Problem
from deep_inquire.types.table_rules import TableQuery, TableReply, TableRule


async def answer_from_tables(query: Query, asked: TableQuery, load: LoadDocument) -> Evidence:
    """It reads the files themselves, and so does not wait for them to be indexed."""
    sheets: list[Sheet] = []
    problems = []
    for ref in {ref.sha256: ref for ref in query.documents}.values():
        try:
            sheets += await asyncio.to_thread(_read, ref, await load(ref))
        except RunError as error:
            problems.append(Problem(message=f"Could not read {ref.name}: {error}"))
    if asked.rule:
        found = await asyncio.to_thread(_by_rule, query, asked.rule, sheets)
    else:
        found = await asyncio.to_thread(_by_words, query, asked, sheets)
    return replace(found, problems=tuple(problems))


def _read(ref: DocumentRef, data: bytes) -> list[Sheet]:
    check_unchanged(ref, data)
    return list(sheets_of(ref, read_content(data, suffix=suffix_of(ref.name))))


def _by_rule(query: Query, rule: TableRule, sheets: Sequence[Sheet]) -> Evidence:
    named = [sheet for sheet in sheets if sheet.name == rule.table]
    try:
        if len(named) != 1:
            names = quoted([sheet.name for sheet in sheets], "and")
            raise Declined(f"“{rule.table}” does not name one table. There are {names or 'none'}")
        return evidence_of(query, compute(named[0], rule))
    except Declined as error:
        return _declined(query, error, named or sheets)


def _by_words(query: Query, asked: TableQuery, sheets: Sequence[Sheet]) -> Evidence:
    candidates = [Candidate(query.question, sheet) for sheet in sheets]
    if any(one.is_for_company_figures for one in best_of(candidates)):
        return Evidence(query=query, table=TableReply())
    found = Evidence(query=query, table=TableReply())
    best = best_of([one for one in candidates if one.is_meant(is_only_source=asked.alone)])
    try:
        if best and (outcome := by_rules(best)):
            found = evidence_of(query, outcome)
    except Declined as error:
        found = _declined(query, error, [one.sheet for one in best])
    if not asked.describe:
        return found
    assert found.table
    ranked = sorted(candidates, key=lambda one: len(one.unknown))
    return replace(found, table=replace(found.table, descriptions=tuple(map(described, ranked))))


def _declined(query: Query, error: Declined, sheets: Sequence[Sheet]) -> Evidence:
    urls = tuple(dict.fromkeys(sheet.ref.url for sheet in sheets))
    reply = TableReply(declined=str(error), ambiguous=isinstance(error, Ambiguous), urls=urls)
    return Evidence(query=query, table=reply)
