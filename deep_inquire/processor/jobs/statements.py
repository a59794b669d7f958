"""A company's statements from the filings at hand, with the figures and passages behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from deep_inquire.facts.companies.directory import is_called
from deep_inquire.finance.answers.library import Filing, Library, recency
from deep_inquire.finance.compute.formulas import derive, flatten
from deep_inquire.finance.statements.assembly import assemble
from deep_inquire.finance.statements.choosing import Periods
from deep_inquire.finance.statements.reading import Cited, period_of_column, read_statements
from deep_inquire.finance.statements.rows import by_column, columns_of, full_label
from deep_inquire.processor.jobs.desk import Desk
from deep_inquire.types.evidence import Evidence, Query
from deep_inquire.types.figures import Figure
from deep_inquire.types.jobs import Job, JobResult
from deep_inquire.types.outcome import Problem
from deep_inquire.types.statements import TITLES, Entry, StatementRow


async def read(desk: Desk, job: Job) -> Evidence:
    return await desk.with_filings(lambda filings: statements_in(filings, job, desk.query))


def statements_in(filings: Sequence[Filing], job: Job, query: Query) -> Evidence:
    """With no rows, `notes` say why."""
    library = Library((), filings)
    if not query.urls:  # those are the company's, under whatever name it then had
        named = library.named(job.company)
        if len(named) != 1:
            held = ", ".join(named or library.companies)
            note = f"{job.company} could be {held}." if named else f"Your filings are of {held}."
            return Evidence(
                query=query, notes=(note if held else "No file is a company's filing.",)
            )
        names = (named[0], *library.companies[named[0]])
        filings = [one for one in filings if is_called(names, one.cover.identity.company)]
    periods = Periods(job, date.today())
    cited: dict[str, Cited] = {}
    printed, problems = _printed(filings, cited)
    every = assemble(printed, quarterly=periods.quarterly)
    rows = periods.chosen(every, periods.usual if query.urls else None)
    if not rows:
        return Evidence(query=query, notes=(_why_none(printed, periods),), problems=problems)
    rows, figures = _with_figures(rows, cited)
    passages = {cited[f.id].passage.digest: cited[f.id].passage for f in figures if f.id in cited}
    return Evidence(
        query=query,
        passages=tuple(passages.values()),
        figures=tuple(figures),
        problems=(*problems, *_lacking(rows, periods)),
        result=JobResult(statement_rows=tuple(rows)),
    )


def _printed(
    filings: Sequence[Filing], cited: dict[str, Cited]
) -> tuple[list[list[StatementRow]], tuple[Problem, ...]]:
    """The latest first. Of two copies of one filing, the one with tags is read."""
    copies: dict[object, list[list[StatementRow]]] = {}
    problems = []
    for filing in sorted(filings, key=_lateness, reverse=True):
        identity = filing.cover.identity
        found = list(read_statements(filing.with_facts(), cited))
        key = (identity.form, identity.end or filing.cover.url)
        copies[key] = max(copies.get(key, []), found, key=_worth)
        lacking = [t for kind, t in TITLES.items() if all(r[0].statement != kind for r in found)]
        if lacking and identity.form in ("10-K", "10-Q", "20-F", "40-F"):
            message = f"Not found in {filing.cover.title}: {', '.join(lacking).lower()}."
            problems.append(Problem(message=message))
    return [rows for found in copies.values() for rows in found], tuple(problems)


def _lateness(filing: Filing) -> tuple[bool, date, bool]:
    end, is_filed = recency(filing.cover)
    return is_filed, end, filing.cover.identity.form.endswith("/A")


def _worth(statements: Sequence[Sequence[StatementRow]]) -> tuple[int, bool]:
    return len(statements), any(row.tags for rows in statements for row in rows)


def _why_none(printed: Sequence[Sequence[StatementRow]], periods: Periods) -> str:
    if not printed:
        return "No statement could be read in the filings."
    columns = columns_of(row for rows in printed for row in rows)
    held = ", ".join(dict.fromkeys(column.label for column in columns if column.months))
    has_years = any(column.months == 12 for column in columns)
    hint = "" if periods.quarterly or has_years else " Ask for quarters to see them."
    return f"The filings have statements for {held or 'other days'} only.{hint}"


def _lacking(rows: Sequence[StatementRow], periods: Periods) -> Iterator[Problem]:
    for kind, title in TITLES.items():
        if all(row.statement != kind for row in rows):
            yield Problem(
                message=f"No {title.lower()} could be read for these periods.", fault=True
            )
    if periods.quarterly and all(column.months in (0, 12) for column in columns_of(rows)):
        yield Problem(message="There is no quarterly report among the filings, so these are years.")
    if unmet := periods.unmet(rows):
        named = " or ".join(map(str, unmet))
        yield Problem(message=f"The filings have no statements for {named}.", fault=True)


def _with_figures(
    rows: Sequence[StatementRow], cited: dict[str, Cited]
) -> tuple[list[StatementRow], list[Figure]]:
    """A figure for each value, but for the checks that come to nothing."""
    entries = {row.id: by_column(row) for row in rows}
    figures: dict[str, Figure] = {}

    def figure_of(row_id: str, entry: Entry) -> Figure:
        name = entry.figure or f"line-{row_id.replace(':', '-')}-{entry.column.key}"
        if name not in figures:
            figures[name] = (
                cited[name].figure(name) if entry.figure else worked(name, row_id, entry)
            )
        return figures[name]

    def worked(name: str, row_id: str, entry: Entry) -> Figure:
        row = next(row for row in rows if row.id == row_id)
        inputs = {
            f"x{n}": figure_of(a.row, entries[a.row][a.column]) for n, a in enumerate(entry.addends)
        }
        terms = (f"{'+' if a.sign > 0 else '-'} x{n}" for n, a in enumerate(entry.addends))
        label = full_label(row, (other for other in rows if other.statement == row.statement))
        period = period_of_column(entry.column)
        figure = derive(
            " ".join(terms).removeprefix("+ "), inputs, period=period, metric_label=label
        )
        return replace(figure, id=name)

    def named(row: StatementRow, entry: Entry) -> Entry:
        if name := entry.earlier_figure:
            figures[name] = cited[name].figure(name)
        is_shown = entry.value is not None and (entry.value or row.kind != "check")
        return replace(entry, figure=figure_of(row.id, entry).id) if is_shown else entry

    rows = [replace(row, entries=tuple(named(row, e) for e in row.entries)) for row in rows]
    return list(rows), flatten(figures.values())
