"""What is read rather than computed: filings, releases, transcripts, options and holders."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import DAY, near
from deep_inquire.facts.periods.ranges import periods_back, window_of
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.listed.lookup import Lookup, asking_for
from deep_inquire.finance.providers.base import Filing
from deep_inquire.finance.providers.vendor import table_passage
from deep_inquire.types.figures import Period
from deep_inquire.types.requests import Asked, Timeframe

_MOST_LISTED = 10
_MOST_READ = 4
_PERIODIC = ("10-K", "10-Q", "20-F", "40-F")
_LEAST_LISTED = 3  # of one form; each year of a bank may take a dozen requests
_REPORTED_WITHIN = 85 * DAY


def find_papers(lookup: Lookup, company: Company, metric: Metric, request: Asked) -> Findings:
    found = Findings()
    match metric.name:
        case "options" if not lookup.as_of:
            found.passages += lookup.chain.first(lambda p: p.options(company)) or ()
        case "holders" if not lookup.as_of:
            found.passages += lookup.chain.first(lambda p: p.holders(company)) or ()
        case "transcript" if fiscal := _fiscal_quarter(lookup, company, request.when):
            found.passages += lookup.chain.first(lambda p: p.transcript(company, *fiscal)) or ()
        case "earnings_release":
            releases = _releases(lookup, company, request.when)
            if 0 < len(releases) < (wanted := periods_back(request.when, "quarterly") or 1):
                found.missing.append(
                    f"{company.name}: only {len(releases)} of the last {wanted} earnings releases"
                    " could be found"
                )
            for filing in releases:
                exhibit = lookup.chain.first(lambda p, f=filing: p.exhibit_url(f))  # type: ignore[misc]
                found.urls.append(exhibit or filing.url)
        case "filings":
            found = _listing(lookup, company, request)
    if not (found.passages or found.urls):
        found.missing.append(f"{company.name} {metric.label}")
    return found


def filings_with(lookup: Lookup, company: Company, asked: Asked) -> list[str]:
    """The documents that would print a segment, a company's own measure or its guidance."""
    if asked.terms[0].basis:
        releases = _releases(
            lookup,
            company,
            replace(asked.when, points=()) if asked.terms[0].basis == "forecast" else asked.when,
        )
        releases = releases[: _MOST_READ if asked.when.count else 1]
        return [lookup.chain.first(lambda p, f=f: p.exhibit_url(f)) or f.url for f in releases]  # type: ignore[misc]
    series = lookup.series(company, asking_for("net_income", asked.when))
    ends = [period.end for period in series.wanted] if series else []
    if not ends:
        return []
    reports = [f for f in _filings(lookup, company, ends[0], lookup.today) if f.form in _PERIODIC]
    own = [f for f in reports if f.period_end and any(near(f.period_end, end) for end in ends)]
    # An annual report has three years, so every third one will do.
    return [f.url for f in own[:: 3 if series and series.frequency == "annual" else 1]][:_MOST_READ]


def _quarters(lookup: Lookup, company: Company, when: Timeframe) -> tuple[Period, ...]:
    quarterly = replace(when, frequency="quarterly")
    series = lookup.series(company, asking_for("net_income", quarterly))
    return series.wanted if series else ()


def _fiscal_quarter(lookup: Lookup, company: Company, when: Timeframe) -> tuple[int, int] | None:
    named = when.points[-1] if when.points else None
    if named and named.year and named.quarter and not lookup.as_of:
        return named.year, named.quarter
    last = next(reversed(_quarters(lookup, company, when)), None)
    return (
        (last.fiscal_year, last.fiscal_quarter)
        if last and last.fiscal_year and last.fiscal_quarter
        else None
    )


def _filings(
    lookup: Lookup,
    company: Company,
    start: date | None,
    end: date,
    is_wanted: Callable[[Filing], bool] = bool,
    least: int = 1,
) -> list[Filing]:
    """With no `start`, it goes back until it has `least` that are wanted."""

    def enough(filings: list[Filing]) -> bool:
        return sum(map(is_wanted, filings)) >= least

    end = min(end, lookup.today)
    found = lookup.chain.first(lambda provider: provider.filings(company, start, end, enough))
    return list(filter(is_wanted, found or ()))


def _releases(lookup: Lookup, company: Company, when: Timeframe) -> list[Filing]:
    start, end, most = None, lookup.today, periods_back(when, "quarterly") or 1
    if when.points:
        if not (quarters := _quarters(lookup, company, when)):
            return []
        start, end, most = quarters[0].end + DAY, quarters[-1].end + _REPORTED_WITHIN, _MOST_LISTED
    return _filings(lookup, company, start, end, lambda f: f.is_earnings_release, most)[:most]


def _listing(lookup: Lookup, company: Company, request: Asked) -> Findings:
    start, end = window_of(request.when, lookup.today) or (None, lookup.today)
    if request.when.points and request.forms:  # a year's report is filed after the year
        end += _REPORTED_WITHIN
    least = min(request.when.count or (_LEAST_LISTED if request.forms else 1), _MOST_LISTED)
    filings = _filings(
        lookup, company, start, end, lambda f: f.form.startswith(request.forms or ""), least
    )[:_MOST_LISTED]
    if not filings:
        return Findings()
    table = table_passage(
        f"{company.name} filings with the SEC, newest first",
        f"https://www.sec.gov/edgar/browse/?CIK={company.cik}",
        ("Form", "Filed", "Period or event"),
        ((f.form, str(f.filed), str(f.period_end or "")) for f in filings),
    )
    return Findings(passages=[table], urls=[f.url for f in filings[: 1 if request.forms else 3]])
