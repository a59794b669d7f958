"""Whether a question calls for one of the jobs: by the model's plan, or else by its words."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ValidationError

from deep_inquire.facts.companies.directory import Directory
from deep_inquire.facts.metrics import find_metrics
from deep_inquire.facts.periods.naming import Named, find_periods, without_periods
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.facts.request.reading import read_request
from deep_inquire.facts.request.subjects import companies_in
from deep_inquire.facts.things import KINDS_OF_DOCUMENT
from deep_inquire.text.safety import defuse
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.codec import from_plain
from deep_inquire.types.evidence import DocumentRef
from deep_inquire.types.jobs import Job, JobKind

_WORDS = tomllib.loads(files(__package__).joinpath("asking.toml").read_text("utf-8"))
_BY_WORDS: tuple[JobKind, ...] = ("statements", "diff", "guidance", "note")
_ITEM = re.compile(r"(?i)\bitem (\d{1,2}[a-c]?)\b")
_ASKS_AGAIN = re.compile(r"(?i)\band (?=(?:what|how|why)\b)|\? (?=\w)")
_GRID = re.compile(r"(?i)\W*(?:\w+ ){0,3}?(?:grid|comps(?: table)?|peer table)(?: of| for|:)? ")
_FOR_EACH = re.compile(
    r"(?i)\W*(?:for|in) (?:each|every)(?: of (?:the|these|those|my|our))? "
    rf"(?:{KINDS_OF_DOCUMENT})s?\b[^,:]{{0,30}}[,:] (?=\w)"
)


class JobDraft(BaseModel):
    kind: JobKind
    company: str = ""
    period: str = ""
    rows: list[str] = []
    columns: list[str] = []
    old: str = ""
    new: str = ""
    section: str = ""
    quarterly: bool = False


def job_drafted(draft: Any, documents: Sequence[DocumentRef]) -> Job | None:
    """What the model cannot have meant is dropped, and the question is researched instead."""
    try:
        given = JobDraft.model_validate(draft).model_dump()
    except ValidationError:
        return None
    job = from_plain(Job, {name: _defused(value) for name, value in given.items()})
    # Only the user names addresses to read.
    if any("://" in name for name in (job.old, job.new, *job.rows)):
        return None
    if job.rows == ("*",):
        return _of_each_document(job.columns, documents)
    return _with_both_versions(job, documents) if job.kind == "diff" else job


def _of_each_document(questions: Sequence[str], documents: Sequence[DocumentRef]) -> Job | None:
    rows = tuple(document.url for document in documents)
    return Job(kind="grid", rows=rows, columns=tuple(questions)) if rows[1:] else None


def _defused(value: object) -> object:
    if isinstance(value, list):
        return list(map(_defused, value))
    return defuse(value) if isinstance(value, str) else value


def job_asked(question: str, documents: Sequence[DocumentRef], today: date) -> Job | None:
    if each := _FOR_EACH.match(question):
        return _of_each_document(split_sentences(question[each.end() :]), documents)
    if opening := _GRID.match(question):
        return _grid(question[opening.end() :], today)
    sections = _ITEM.findall(question)
    unnumbered = _ITEM.sub("item", question)
    rest = without_periods(unnumbered, _dated(unnumbered))
    needed = (kind for kind in _BY_WORDS if _has_its_words(kind, _words_of(rest)))
    if (kind := next(needed, None)) is None:
        return None
    subject = _WORDS[kind]["needs"][0].split()
    if any(_words_of(clause).isdisjoint(subject) for clause in _ASKS_AGAIN.split(rest)):
        return None  # a job would leave the other question out
    if kind == "guidance":  # its tables have every metric that was guided
        for metric in reversed(find_metrics(rest)):
            rest = f"{rest[: metric.start]} {rest[metric.end :]}"
    own = " ".join([_WORDS["filler"], _WORDS[kind]["may_have"], *_WORDS[kind]["needs"]]).split()
    named = companies_in(question, Directory(), guess=True)
    names = (one.text for one in named if one.certain or not one.text.islower())
    companies = [name for name in names if not _words_of(name) <= set(own)]
    if _words_of(rest) - set(own) != _words_of(" ".join(companies)) - set(own) or companies[1:]:
        return None
    job = Job(kind=kind, company="".join(companies), period=_period_of(question))
    if kind != "diff":
        return replace(job, quarterly="quarterly" in _words_of(rest)) if companies else None
    sections += [item for item, word in _WORDS["sections"].items() if word in _words_of(rest)]
    years = sorted({str(named.when.year) for named in _dated(question)})
    if len(years) > 2 or len(set(sections)) > 1 or any(n.when.part for n in _dated(question)):
        return None
    old, new = ["", "", *years][-2:]
    job = replace(job, period="", old=old, new=new, section="".join(sections[:1]))
    return _with_both_versions(job, documents)


def _has_its_words(kind: str, words: set[str]) -> bool:
    return all(not words.isdisjoint(choices.split()) for choices in _WORDS[kind]["needs"])


def _words_of(text: str) -> set[str]:
    return set(re.findall(r"\w[\w&-]*", text.lower()))


def _dated(question: str) -> list[Named]:
    return [named for named in find_periods(question) if named.when.year]


def _period_of(question: str) -> str:
    found = _dated(question)
    return question[found[0].start : found[-1].end] if found else ""


def _with_both_versions(job: Job, documents: Sequence[DocumentRef]) -> Job | None:
    """One year is held against the year before, and two files against each other."""
    if job.company and job.new.isdecimal():
        return replace(job, old=job.old or str(int(job.new) - 1))
    if len(documents) == 2 and not (job.old or job.new):
        return replace(job, old=documents[0].url, new=documents[1].url, older_first=True)
    return job if job.old and job.new else None


def _grid(wanted: str, today: date) -> Job | None:
    # At the very start, a capital would not show that the first word is a name.
    request = read_request(f"For {wanted}", today, guess=True)
    is_plain = not any(
        one.unread or one.tentative or one.operations or one.by or one.currency
        for one in request.asked
    )
    if not (request.companies and request.asked and is_plain):
        return None
    # A column is only its label, so the grid's rows and one period must say all the rest.
    period = _period_of(wanted)
    when = read_when(period, today)
    scopes = {(replace(one.when, fiscal=when.fiscal), one.entities) for one in request.asked}
    if when.points[1:] or scopes != {(when, request.companies)}:
        return None
    columns = tuple(dict.fromkeys(one.label for one in request.asked))
    return Job(kind="grid", rows=request.companies, columns=columns, period=period)
