"""The filings that a memo with no sources is about, by the companies and periods that it names."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import Company, Directory
from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.request.subjects import companies_in, other_names
from deep_inquire.finance.listed.lookup import Lookup, asking_for
from deep_inquire.finance.listed.papers import filings_with, find_papers
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings
from deep_inquire.types.requests import Point, Timeframe
from deep_inquire.verify.audit.links import Cited

_MOST_COMPANIES = 4
_MOST_PERIODS = 3
_HEADING_WEIGHT = 5  # a heading's company or period holds for the sentences below it


def filings_for(report: Sequence[Cited], settings: Settings) -> tuple[list[str], list[str]]:
    """Their addresses, and what went wrong in finding them. It blocks."""
    chain = Chain.configured(settings, HttpClient(settings))
    lookup = Lookup(chain, datetime.now().astimezone(), None)
    companies = _companies(report, lookup.directory())
    urls: list[str] = []
    problems = [f"The filings of {c.name} were not fetched" for c in companies[_MOST_COMPANIES:]]
    for company in companies[:_MOST_COMPANIES]:
        found = [_papers(lookup, company, when) for when in _timeframes(report)]
        urls += (url for papers in found for url in papers)
        if not any(found):
            problems.append(f"No filing of {company.name} was found for the memo's periods")
    return list(dict.fromkeys(urls)), [*(p.message for p in chain.problems), *problems]


def _weight(cited: Cited) -> int:
    return _HEADING_WEIGHT if cited.segment.kind == "heading" else 1


def _companies(report: Sequence[Cited], directory: Directory) -> list[Company]:
    """The most often named first."""
    names: Counter[str] = Counter()
    for cited in report:
        for mention in companies_in(cited.segment.body, directory, guess=False):
            if mention.certain:
                names[other_names(mention.text)[0]] += _weight(cited)
    companies: Counter[Company] = Counter()
    for name, count in names.items():
        try:
            companies[directory.resolve(name)] += count
        except UsageError:
            continue  # a name that no one listed company has
    return [company for company, _ in companies.most_common()]


def _timeframes(report: Sequence[Cited]) -> list[Timeframe]:
    """The years and quarters that it names most often, or else the latest of each."""
    points: Counter[Point] = Counter()
    for cited in report:
        for when in periods_in(cited.segment.body):
            if when.year and not when.month:
                quarter = when.part * (2 if when.months == 6 else 1)
                points[Point(year=when.year, quarter=quarter or None)] += _weight(cited)
    named = [
        Timeframe(frequency="quarterly" if point.quarter else "annual", points=(point,))
        for point, _ in points.most_common(_MOST_PERIODS)
    ]
    return named or [Timeframe(frequency="annual"), Timeframe(frequency="quarterly")]


def _papers(lookup: Lookup, company: Company, when: Timeframe) -> list[str]:
    """The period's report. A quarter's adjusted figures and guidance are in its release alone."""
    asked = asking_for("net_income", when)
    urls = filings_with(lookup, company, asked)
    if when.frequency == "quarterly":
        urls += find_papers(lookup, company, catalogue()["earnings_release"], asked).urls
    return urls
