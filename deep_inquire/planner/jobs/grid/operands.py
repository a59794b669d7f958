"""Where the figures of a row come from: the user's own file, their documents, then providers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deep_inquire.facts.metrics import catalogue
from deep_inquire.finance.estimates import read_name
from deep_inquire.finance.jobs.grid.columns import Column, Operand, is_priced
from deep_inquire.planner.jobs.grid.rows import NO_WEB, Row, with_listings
from deep_inquire.planner.jobs.work import Work
from deep_inquire.types.evidence import DocumentRef, Evidence
from deep_inquire.types.figure_queries import FigureReply
from deep_inquire.types.figures import Figure
from deep_inquire.types.jobs import Job
from deep_inquire.types.requests import Asked, Request, Term, Timeframe

Place = tuple[int, int]  # a column, and one of its operands
_NO_FILE = "it needs your own file of estimates (--estimates)"
_NOT_IN_THE_FILE = "your file does not have it"


@dataclass(frozen=True, kw_only=True)
class Found:
    """An operand's figure, or why it has none."""

    figure: Figure | None = None
    missing: str = ""
    wanted: str = ""  # the period that the figure stands in for
    is_own: bool = False  # it is from the user's file of prices and estimates
    failed: bool = False


async def own_figures(
    work: Work, job: Job, file: DocumentRef, rows: Sequence[Row], operands: Sequence[Operand]
) -> list[dict[str, Found]]:
    """For each row, by their text, the operands that the user's file speaks of."""
    terms = {"price": Term(wording="price")} | {one.text: _reported(one) for one in operands}
    asked = tuple(
        Asked(label=text, entities=(row.name, *row.aliases), terms=(term,))
        for row in rows
        for text, term in terms.items()
    )
    reading = Job(kind="grid", estimates=file.url, period=job.period)
    title = f"Read {file.name}"
    reply = await work.read("own", title, reading, documents=[file], request=Request(asked=asked))
    found = iter(_found_in(reply))
    every = [{text: replace(next(found), is_own=True) for text in terms} for _ in rows]
    every = [{text: one for text, one in own.items() if one.figure or one.missing} for own in every]
    # What is the user's own figure for one company is not to be looked for in another's filings.
    lines = {one.text for one in operands if one.asked and all(t.metric for t in one.asked.terms)}
    theirs = {text for own in every for text in own} - lines - {"price"}
    return [
        dict.fromkeys(theirs, Found(missing=_NOT_IN_THE_FILE, is_own=True)) | own for own in every
    ]


def _reported(operand: Operand) -> Term:
    """It has a metric if the company's accounts may have the figure too."""
    is_line = operand.asked and not operand.is_priced
    return operand.asked.terms[0] if operand.asked and is_line else Term(wording=operand.text)


def _found_in(reply: Evidence | FigureReply) -> list[Found]:
    figures = {figure.id: figure for figure in reply.figures}
    faults = [problem.message for problem in reply.problems if problem.fault]
    found = []
    for answer in reply.answers:
        missing = answer.missing or ""
        # Any gap may be that of a document which could not be read. A provider says which are its.
        failed = bool(missing and faults) and (isinstance(reply, Evidence) or missing in faults)
        found.append(
            Found(
                figure=figures.get(answer.figure or ""),
                missing="; ".join(faults) if failed else missing,
                wanted=answer.period or "",
                failed=failed,
            )
        )
    return found


class RowReader:
    """Finds the operands of one row's columns. A column's lines all come from one source."""

    def __init__(self, work: Work, node: str, row: Row, period: Timeframe) -> None:
        self.row = row
        self.found: dict[Place, Found] = {}
        self._work, self._node, self._period = work, node, period
        self._asked: dict[Place, Asked] = {}

    def take_own(self, columns: dict[int, Column], own: dict[str, Found] | None) -> None:
        for number, column in columns.items():
            for index, operand in enumerate(column.operands):
                place, asked = (number, index), operand.asked
                is_guided = own is None and asked and asked.terms[0].basis == "forecast"
                if own and operand.text in own:
                    self.found[place] = own[operand.text]
                elif asked is None:
                    self.found[place] = Found(missing=operand.unread)
                elif read_name(operand.text).is_estimate and not is_guided:
                    lacks = _NO_FILE if own is None else _NOT_IN_THE_FILE
                    self.found[place] = Found(missing=lacks)
                else:
                    self._asked[place] = _in_period(asked, self._period)
                    if asked.when == Timeframe() and _is_against_a_price(operand, column):
                        self._asked[place] = _for_a_year(self._asked[place])

    def is_settled(self, column: int) -> bool:
        return all(number != column for number, _ in self._open())

    async def from_documents(self) -> None:
        row = self.row
        places = [place for place in self._open() if not is_priced(self._asked[place])]
        if row.documents:
            await self._read("documents", places, documents=row.documents)
        elif row.url and not self._work.run.options.no_web:
            await self._read("document", places, urls=[row.url])

    async def from_providers(self) -> None:
        """A document's row takes only prices from them."""
        row = self.row
        narrow = {place[0] for place in self._open() if not _is_tagged(self._asked[place])}
        places = [
            place
            for place in self._open()
            if is_priced(self._asked[place]) or not (row.url or place[0] in narrow)
        ]
        if places and await self._is_listed():
            job, request = self._call(places, rows=(self.row.ticker,))
            title = f"{row.name}: {self._labels(places)}"
            reply = await self._work.look_up(f"{self._node}-providers", title, job, request=request)
            self._keep(places, reply)

    async def from_filings(self) -> None:
        """Segments and a company's own lines are in its filings alone."""
        narrow = {place[0] for place in self._open() if not _is_tagged(self._asked[place])}
        places = [p for p in self._open() if p[0] in narrow and not is_priced(self._asked[p])]
        if places and not self.row.url:
            urls = await self.filings("figures", [self._asked[place] for place in places])
            await self._read("filings", places if urls else [], urls=urls)
        for place in self._asked.keys() - self.found.keys():
            reason = self.row.unlisted or "the providers have no filing that would print it"
            if self.row.url and not self.row.unlisted:
                reason = "it needs a price" if is_priced(self._asked[place]) else NO_WEB
            self.found[place] = Found(missing=reason, failed=self.row.failed)

    async def filings(self, purpose: str, asked: Sequence[Asked]) -> tuple[str, ...]:
        if not await self._is_listed():
            return ()
        job = Job(kind="grid", rows=(self.row.ticker,), company=self.row.company)
        node, title = f"{self._node}-filings-for-{purpose}", f"Find {self.row.name}'s filings"
        return (await self._work.look_up(node, title, job, request=Request(asked=(*asked,)))).urls

    async def _is_listed(self) -> bool:
        if self.row.covers and not (self.row.ticker or self.row.unlisted):
            [self.row] = await with_listings(self._work, f"{self._node}-listing", [self.row])
        return bool(self.row.ticker)

    def _open(self) -> list[Place]:
        """A column that lacks one of its lines is asked again for all of them."""
        lacking = [p for p in self._asked if p not in self.found or not self.found[p].figure]
        sources = {(place[0], is_priced(self._asked[place])) for place in lacking}
        return [p for p, asked in self._asked.items() if (p[0], is_priced(asked)) in sources]

    async def _read(
        self,
        name: str,
        places: list[Place],
        documents: Sequence[DocumentRef] = (),
        urls: Sequence[str] = (),
    ) -> None:
        if places:
            job, request = self._call(places)
            title = f"{self.row.label} in the {name}: {self._labels(places)}"
            reply = await self._work.read(
                f"{self._node}-{name}", title, job, documents=documents, urls=urls, request=request
            )
            self._keep(places, reply)

    def _call(self, places: list[Place], rows: tuple[str, ...] = ()) -> tuple[Job, Request]:
        columns = tuple(str(column) for column, _ in places)
        company = self.row.company if self.row.url else self.row.name
        job = Job(kind="grid", company=company, rows=rows, columns=columns)
        return job, Request(asked=tuple(self._asked[place] for place in places))

    def _labels(self, places: list[Place]) -> str:
        return ", ".join(dict.fromkeys(self._asked[place].label for place in places))

    def _keep(self, places: list[Place], reply: Evidence | FigureReply) -> None:
        self.found |= dict(zip(places, _found_in(reply), strict=True))


def _is_tagged(asked: Asked) -> bool:
    """Whether providers may have it."""
    is_whole = all(term.metric and not (term.words or term.basis) for term in asked.terms)
    return is_whole and not (asked.excluding or catalogue()[asked.terms[0].metric].listed_by)


def _is_against_a_price(operand: Operand, column: Column) -> bool:
    return not operand.is_priced and any(other.is_priced for other in column.operands)


def _for_a_year(asked: Asked) -> Asked:
    """A price over a quarter's earnings would be four times the usual multiple."""
    if asked.when.frequency == "annual":
        return asked
    return replace(asked, when=replace(asked.when, frequency="ttm", months=0))


def _in_period(asked: Asked, period: Timeframe) -> Asked:
    """A column's own period comes before the grid's."""
    when = asked.when
    if when.points or period == Timeframe():
        return asked
    if when == Timeframe():
        return replace(asked, when=period)
    points = period.points
    if when.frequency == "ttm":
        points = tuple(replace(p, quarter=4) if p.year and not p.quarter else p for p in points)
    return replace(asked, when=replace(when, points=points, calendar=period.calendar))
