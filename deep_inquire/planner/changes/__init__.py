"""What a repeated run found that the runs before it did not."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from deep_inquire.planner.changes.comparing import Kind
from deep_inquire.planner.changes.figures import figure_changes
from deep_inquire.planner.changes.findings import Finding, Known, edits_in, name_of, news_in
from deep_inquire.planner.changes.past import Past, excerpts_of, past_of
from deep_inquire.planner.changes.relevance import Topic
from deep_inquire.planner.changes.second_look import with_second_look
from deep_inquire.planner.changes.sources import TOO_LATE, Watched, file_url, read_sources
from deep_inquire.planner.state.run import Run
from deep_inquire.processor.ranking.urls import page_key
from deep_inquire.store.readings import entry_of
from deep_inquire.store.runs import Entry
from deep_inquire.text.sites import site_of
from deep_inquire.types.evidence import Source
from deep_inquire.types.readings import Reading

NODE = "changes"
_MOST_CITED = 50  # changes; a report shows fewer
_STUB = 300  # characters of a page that says only that it is down
_SHRUNK = 0.2


@dataclass(frozen=True)
class Changes:
    lines: tuple[str, ...] | None = None  # None if there is nothing to compare with
    unread: tuple[str, ...] = ()  # "source: cause"


@dataclass
class _Result:
    findings: list[Finding] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    first_read: list[str] = field(default_factory=list)
    kept: list[Watched] = field(default_factory=list)


async def changes_since(run: Run) -> Changes:
    """It keeps what each source says now, for the next run."""
    past = await asyncio.to_thread(past_of, run)
    if past is None:
        return Changes()
    run.log.add_node(NODE, "plan", "analysis", "Compare each source with its last reading")
    sources = await read_sources(run, past.readings)
    result = await asyncio.to_thread(_compare, run, sources, past)
    findings = await with_second_look(run, result.findings)
    for source in result.kept:
        assert source.reading
        run.log.record(entry_of(page_key(source.url), source.url, source.reading), source.usage)
    lines = [_line(run, one, n) for n, one in enumerate(f for f in findings if f.is_asked)]
    lines += _files_gone(run, past)
    if past.reports:
        lines += figure_changes(run.pool.figures, past.reports)
    if past.reports and not (run.options.urls or run.options.docs):
        faults = {p.message: 0 for step in run.results.values() for p in step.problems if p.fault}
        result.unread += [f"some sources: {message}" for message in faults]
    is_first = not lines and (result.first_read or not (past.reports or past.readings))
    lines += [f"New: {name} was read for the first time" for name in result.first_read]
    lines.sort(key=lambda line: get_args(Kind).index(line.partition(":")[0]))
    aside = [one.text for one in findings if not one.is_asked]
    run.log.record(Entry(NODE, None, {"changes": lines, "set_aside": aside}))
    run.log.set_node(NODE, "complete", f"edits off the topic: {len(aside)}" if aside else "")
    return Changes(None if is_first else tuple(dict.fromkeys(lines)), tuple(result.unread))


def _compare(run: Run, sources: Sequence[Watched], past: Past) -> _Result:
    topic, result = Topic(run.request.question), _Result()
    known = Known(passage for report in past.reports for passage in report.evidence)
    listed = {page_key(one.url) for report in past.reports for one in report.sources}
    cited = excerpts_of(run.pool.passages)
    for source in sources:
        new, key, name = source.reading, page_key(source.url), name_of(source.url)
        old = past.readings.get(key) or (new and past.readings.get(page_key(new.url)))
        cause = source.cause if new is None else _stub(old, new, topic)
        if new is None or cause:
            if source.is_named or (source.sha256 and ((old and old.parts) or cause == TOO_LATE)):
                result.unread.append(f"{name}: {cause}")
            if source.sha256 and not (old or source.is_named):  # so that it is not taken for new
                unread = Reading(url=source.url, sha256=source.sha256, is_whole=False)
                result.kept.append(replace(source, reading=unread))
            continue
        result.kept.append(source)
        if old and (old.parts or (old.sha256 and old.sha256 == new.sha256)):
            result.findings += edits_in(old, new, topic, is_named=source.is_named)
        elif key in past.named:
            result.first_read += [name] if past.is_whole or not past.readings else []
        elif past.reports and (past.is_whole or not (source.sha256 or key in listed)):
            is_found = not (source.is_named or source.sha256)
            result.findings += news_in(cited[key] if is_found else new, topic, known)
    return result


def _stub(old: Reading | None, new: Reading, topic: Topic) -> str:
    """A site that is down may say so on a page of its own, with no error's status."""
    before, now = (
        " ".join(part.block.markdown for part in one.parts if not part.level) if one else ""
        for one in (old, new)
    )
    has_shrunk = not new.sha256 and len(now) < min(_STUB, _SHRUNK * len(before))
    if has_shrunk and not topic.found_in(now) - topic.names:
        return f"its text has gone, and it says only “{now}”"
    return ""


def _line(run: Run, finding: Finding, number: int) -> str:
    passage, source = finding.passage, finding.source
    if passage is None or number >= _MOST_CITED:
        return f"{finding.text} ({name_of(source.url)})"
    run.pool.add_sources([Source(url=source.url, title=passage.title, site=site_of(source.url))])
    return f"{finding.text} [{run.pool.add_passages([passage])[0].key}]"


def _files_gone(run: Run, past: Past) -> Iterator[str]:
    """From the watched folders. One that was only renamed has not."""
    folders = tuple(f"{file_url(path)}/" for path in run.options.docs)
    present = {name for ref in run.documents for name in (ref.url, ref.sha256)}
    for key, old in past.readings.items():
        if old.is_whole and old.parts and key.startswith(folders) and key not in present:
            run.log.record(entry_of(key, key, Reading(url=key)))
            if old.sha256 not in present:
                yield f"Gone: {name_of(key)} is no longer among the documents"
