"""The work of `deep-inquire check`: its input, its sources, and what it prints."""

import asyncio
import json as json_format
import sys
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from deep_inquire.cli.output import print_json, print_note, print_result
from deep_inquire.errors import RunError, UsageError
from deep_inquire.settings import Settings
from deep_inquire.text.decoding import decode_text
from deep_inquire.types.evidence import Passage
from deep_inquire.verify.audit.claims import Outcome, audit_claims, judge_client
from deep_inquire.verify.audit.links import Cited, read_report
from deep_inquire.verify.audit.whole_report import Library, audit_report

_EXIT_UNSUPPORTED, _EXIT_UNCHECKED = 5, 3
_PAGES_AT_ONCE = 8

Result = tuple[object, str, Outcome]  # id, claim, outcome


async def check_claims(path: str, settings: Settings, *, json: bool) -> int:
    lines = enumerate(_read(path).split("\n"), 1)
    rows = [_row(line, f"{path}, line {number}") for number, line in lines if line.strip()]

    async def results() -> AsyncIterator[Result]:
        async with judge_client(settings) as client:
            outcomes = audit_claims([(claim, source) for _, claim, source in rows], client)
            for name, claim, _ in rows:
                yield name, claim, await anext(outcomes)

    return await _print(results(), json=json, with_text=False)


async def check_report(
    path: str, docs: Sequence[str], settings: Settings, *, web: bool, json: bool
) -> int:
    report = _without_bookkeeping(_read(path))
    urls = list(dict.fromkeys(url for cited in report for url in cited.urls))
    if not urls and not docs:
        raise UsageError(f"{path} links to no source. Give the documents to check with --docs")
    documents = _documents(docs, settings) if docs else []
    # A report must not be able to make us open a file, so its file links need --docs.
    unread = {url: "give it with --docs" for url in urls if url.startswith("file:") and not docs}
    pages = [url for url in urls if not url.startswith("file:")]
    linked: dict[str, list[Passage]] = {}
    if web:
        linked = await _pages(pages, settings, unread)
    elif not docs:
        raise UsageError("With --no-web there is nothing to check against. Add --docs")
    for url, reason in unread.items():
        print_note(f"Could not read {url}: {reason}")
    library = Library(linked, documents)

    async def results() -> AsyncIterator[Result]:
        number = 0
        async with judge_client(settings) as client:
            async for text, outcome in audit_report(report, library, unread, client):
                number += 1
                yield number, text, outcome

    return await _print(results(), json=json, with_text=True)


def _without_bookkeeping(markdown: str) -> list[Cited]:
    """Our own reports also speak of the run that made them, which no source can bear out."""
    from deep_inquire.generator.language import in_every_language

    for notice in in_every_language("no_model") | in_every_language("by_code"):
        markdown = markdown.replace(notice, "")
    report = read_report(markdown)
    if in_every_language("confidence").isdisjoint(cited.section for cited in report):
        return report
    names = ("agreement", "gaps", "problems", "confidence", "method")
    headings = {heading for name in names for heading in in_every_language(name)}
    skipped = dict.fromkeys(c.section for c in report if c.section in headings and not c.urls)
    if skipped:
        print_note(f"Not checked: uncited text under {', '.join(skipped)}.")
    return [cited for cited in report if cited.urls or cited.section not in skipped]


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


def _documents(paths: Sequence[str], settings: Settings) -> list[Passage]:
    from deep_inquire.processor.documents import read_document, scan_documents
    from deep_inquire.processor.extract import extract
    from deep_inquire.processor.passages import split_passages

    refs, skipped = scan_documents(paths, settings)
    for problem in skipped:
        print_note(problem.message)
    passages = []
    for ref in refs:
        try:
            document = extract(read_document(ref), url=ref.url)
        except RunError as error:
            print_note(f"Skipped {ref.name}: {error}")
            continue
        if document.unread:
            print_note(f"Skipped part of {ref.name}: {document.unread}")
        passages += split_passages(document, "document")
    if not passages:
        raise UsageError("None of the documents has text that can be read")
    return passages


async def _pages(
    urls: Sequence[str], settings: Settings, unread: dict[str, str]
) -> dict[str, list[Passage]]:
    """The passages of each page. Those that cannot be read are added to `unread`."""
    from deep_inquire.processor.passages import split_passages
    from deep_inquire.processor.web.reader import PageReader

    reader = PageReader(settings)
    pages: dict[str, list[Passage]] = {}
    slots = asyncio.Semaphore(_PAGES_AT_ONCE)

    async def read(url: str) -> None:
        async with slots:
            try:
                pages[url] = split_passages((await reader.read(url)).document, "web")
            except RunError as error:
                unread[url] = str(error)

    await asyncio.gather(*map(read, urls))
    return pages


async def _print(results: AsyncIterator[Result], *, json: bool, with_text: bool) -> int:
    verdicts: Counter[str] = Counter()
    async for name, text, outcome in results:
        verdicts[outcome.verdict] += 1
        if json:
            print_json({"id": name, **vars(outcome), **({"claim": text} if with_text else {})})
        else:
            print_result(f"{name}. {outcome.verdict} ({outcome.method}): {' '.join(text.split())}")
            print_result(f"   {outcome.reason}")
    print_note(", ".join(f"{n} {verdict}" for verdict, n in verdicts.items()) or "No claims found.")
    if verdicts["unsupported"]:
        return _EXIT_UNSUPPORTED
    return _EXIT_UNCHECKED if verdicts["unchecked"] else 0
