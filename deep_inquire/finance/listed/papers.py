"""What is read rather than computed: filings, releases, transcripts, options and holders."""

from dataclasses import replace
from datetime import date

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.facts.periods.calendars import DAY
from deep_inquire.facts.periods.ranges import When
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.providers.base import Filing
from deep_inquire.finance.providers.vendor import table_passage
from deep_inquire.finance.request import Request
from deep_inquire.types.figures import Period

_MOST_LISTED = 10
_REPORTED_WITHIN = 85 * DAY


def find_papers(lookup: Lookup, company: Company, metric: Metric, request: Request) -> Findings:
    found = Findings()
    match metric.name:
        case "options" if not lookup.as_of:
            found.passages += lookup.chain.first(lambda p: p.options(company)) or ()
        case "holders" if not lookup.as_of:
            found.passages += lookup.chain.first(lambda p: p.holders(company)) or ()
        case "transcript" if fiscal := _fiscal_quarter(lookup, company, request.when):
            found.passages += lookup.chain.first(lambda p: p.transcript(company, *fiscal)) or ()
        case "earnings_release":
            for filing in _releases(lookup, company, request.when):
                exhibit = lookup.chain.first(lambda p, f=filing: p.exhibit_url(f))  # type: ignore[misc]
                found.urls.append(exhibit or filing.url)
        case "filings":
            found = _listing(lookup, company, request)
    if not (found.passages or found.urls):
        found.missing.append(f"{company.name} {metric.label}")
    return found


def _quarters(lookup: Lookup, company: Company, when: When) -> tuple[Period, ...]:
    quarterly = replace(when, frequency="quarterly")
    series = lookup.series(company, catalogue()["net_income"], Request(metrics=(), when=quarterly))
    return series.wanted if series else ()


def _fiscal_quarter(lookup: Lookup, company: Company, when: When) -> tuple[int, int] | None:
    named = when.points[-1] if when.points else None
    if named and named.year and named.quarter and not lookup.as_of:
        return named.year, named.quarter
    last = next(reversed(_quarters(lookup, company, when)), None)
    return (
        (last.fiscal_year, last.fiscal_quarter)
        if last and last.fiscal_year and last.fiscal_quarter
        else None
    )


def _filings(lookup: Lookup, company: Company, start: date | None, end: date) -> list[Filing]:
    return lookup.chain.first(lambda p: p.filings(company, start, min(end, lookup.today))) or []


def _releases(lookup: Lookup, company: Company, when: When) -> list[Filing]:
    start, end, most = None, lookup.today, when.periods_back("quarterly") or 1
    if when.points:
        if not (quarters := _quarters(lookup, company, when)):
            return []
        start, end, most = quarters[0].end + DAY, quarters[-1].end + _REPORTED_WITHIN, _MOST_LISTED
    return [f for f in _filings(lookup, company, start, end) if f.is_earnings_release][:most]


def _listing(lookup: Lookup, company: Company, request: Request) -> Findings:
    start, end = request.when.window(lookup.today) or (None, lookup.today)
    if request.when.points and request.forms:  # a year's report is filed after the year
        end += _REPORTED_WITHIN
    filings = _filings(lookup, company, start, end)
    filings = [f for f in filings if f.form.startswith(request.forms or "")][:_MOST_LISTED]
    if not filings:
        return Findings()
    table = table_passage(
        f"{company.name} filings with the SEC, newest first",
        f"https://www.sec.gov/edgar/browse/?CIK={company.cik}",
        ("Form", "Filed", "Period or event"),
        ((f.form, str(f.filed), str(f.period_end or "")) for f in filings),
    )
    return Findings(passages=[table], urls=[f.url for f in filings[: 1 if request.forms else 3]])
