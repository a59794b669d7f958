"""A memo's statements: each sentence and each figure of a table, with what it leaves unsaid."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.facts.tables.plain import cell_quantity
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.text.cleaning import safe_line
from deep_inquire.text.tables import split_row
from deep_inquire.types.documents import pipe_row
from deep_inquire.types.facts import When
from deep_inquire.verify.audit.links import Cited
from deep_inquire.verify.gate.kinds import is_caption
from deep_inquire.verify.gate.stream import Segment

CompaniesIn = Callable[[str], list[str]]


@dataclass(frozen=True, kw_only=True)
class Part:
    text: str  # as it is shown
    segment: Segment  # with the company and the period that are understood
    urls: tuple[str, ...]
    position: int  # of its segment in the report
    cell: int | None = None
    otherwise: tuple[Segment, ...] = ()  # with what else may be understood


@dataclass(frozen=True)
class _Topic:
    company: str = ""
    period: When | None = None


def parts_of(report: Sequence[Cited], companies_in: CompaniesIn) -> Iterator[Part]:
    headings = {0: _Topic()}
    running = led = headings[0]
    for position, cited in enumerate(report):
        segment = cited.segment
        named = companies_in(segment.body)
        if segment.kind == "heading":
            level = segment.prefix.count("#")
            headings = {above: topic for above, topic in headings.items() if above < level}
            running = _turned(headings[max(headings)], named, _heading_periods(segment.body))
            headings[level] = led = running
            if position == 0:  # the title, though it may be of the same level as the others
                headings[0] = running
        elif _leads_in(segment):
            led = _turned(headings[max(headings)], named, _heading_periods(segment.body))
            running = led
            if position == 0:
                headings[0] = led
            if is_caption(segment.body):
                continue
        above = headings[max(headings)]
        near, *others = dict.fromkeys(
            replace(segment, company="" if named else t.company, period=t.period)
            for t in (running, above, _whole_year(running))
        )
        whole = Part(
            text=safe_line(segment.body),
            segment=near,
            urls=cited.urls,
            position=position,
            otherwise=tuple(others),
        )
        yield from _cells(whole) if segment.kind == "row" else [whole]
        if segment.ends_paragraph:
            running = led
        elif segment.kind == "sentence":
            running = _turned(running, named, _sentence_periods(segment.body))


def _leads_in(segment: Segment) -> bool:
    """A short line that does a heading's work, such as "For 2024:" above a list."""
    is_line = segment.starts_line and (segment.ends_paragraph or "\n" in segment.suffix)
    if segment.kind != "sentence" or not is_line or segment.prefix or read_mentions(segment.body):
        return False
    is_title = len(segment.body.split()) <= 12 and segment.body[-1:].isalnum()
    return is_title or is_caption(segment.body)


def _whole_year(topic: _Topic) -> _Topic:
    """A memo on the fourth quarter speaks of the year too."""
    when = topic.period
    return replace(topic, period=When(year=when.year)) if when and when.part == 4 else topic


def _turned(topic: _Topic, companies: Sequence[str], periods: set[When]) -> _Topic:
    """Where several are named, it is no longer known which one is meant."""
    if companies:
        topic = replace(topic, company=companies[0] if len(companies) == 1 else "")
    if periods:
        topic = replace(topic, period=min(periods, key=str) if len(periods) == 1 else None)
    return topic


def _heading_periods(text: str) -> set[When]:
    """Not the memo's own date, nor the year of an outlook."""
    if "@forecast" in terms_of(text):
        return set()
    return {when for when in periods_in(text) if when.year and not (when.month or when.earlier)}


def _sentence_periods(text: str) -> set[When]:
    figures = (m for m in read_mentions(text) if not m.base and "@forecast" not in m.words)
    return {when for m in figures for when in m.periods if when.year and not when.earlier}


def _cells(row: Part) -> Iterator[Part]:
    """The row once for each of its figures, with the others left blank."""
    cells, headings = split_row(row.segment.body), split_row(row.segment.header)
    numeric = [n for n, cell in enumerate(cells) if n and cell_quantity(cell)]
    label = " ".join(cell for n, cell in enumerate(cells) if n not in numeric and cell)
    if not numeric or read_mentions(label):
        yield row
        return
    for number in (n for n in numeric if any(map(str.isdigit, cells[n]))):
        body = pipe_row(["" if n in numeric and n != number else c for n, c in enumerate(cells)])
        name = ", ".join(filter(None, (label, *headings[number : number + 1])))
        yield replace(
            row,
            text=safe_line(f"{name}: {cells[number]}"),
            segment=replace(row.segment, body=body),
            otherwise=tuple(replace(other, body=body) for other in row.otherwise),
            cell=number,
        )
