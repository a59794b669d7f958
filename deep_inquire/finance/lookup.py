"""A request about companies, answered from the providers."""

import asyncio
from collections.abc import Sequence
from datetime import date, datetime

from deep_inquire.errors import UsageError
from deep_inquire.finance import analysis
from deep_inquire.finance.analysis import Findings, Series
from deep_inquire.finance.companies import TICKER, Company, Directory, UnknownCompany, name_key
from deep_inquire.finance.formulas import period_of
from deep_inquire.finance.market import Market
from deep_inquire.finance.metrics import Metric
from deep_inquire.finance.papers import find_papers
from deep_inquire.finance.periods import Frequency
from deep_inquire.finance.prices import in_currency
from deep_inquire.finance.providers.base import NoData, Provider
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.finance.request import Request
from deep_inquire.finance.statements import series
from deep_inquire.net.threads import in_thread


class Lookup:
    """One request's view of the providers. All but `answer` block."""

    def __init__(self, chain: Chain, now: datetime, as_of: date | None) -> None:
        self.chain = chain
        self.now = now
        self.as_of = as_of
        self.today = min(now.date(), as_of or date.max)

    def at(self, day: date) -> "Lookup":
        return Lookup(self.chain, self.now, day)

    def directory(self) -> Directory:
        return Directory(self.chain.first(lambda provider: provider.companies()) or ())

    def company(self, text: str, directory: Directory) -> Company:
        """A listed company, or else one that only a market provider may know."""
        try:
            return directory.resolve(text)
        except UnknownCompany:
            is_symbol = TICKER.fullmatch(text.upper()) and (text.isupper() or "." in text)
            if is_symbol and not (directory and text.isalpha()):
                return Company(text.upper())
            for found in self.chain.first(lambda provider: provider.search(text)) or ():
                if found.ticker == text.upper() or name_key(found.title).startswith(name_key(text)):
                    return directory.by_ticker(found.ticker) or found
            raise

    def series(
        self, company: Company, metric: Metric, request: Request, *, by_calendar: bool = False
    ) -> Series | None:
        """From the first provider that has any of the periods asked for."""
        frequency = analysis.frequency_for(request, metric)
        frequencies: list[Frequency] = [frequency]
        if request.when.frequency is None and frequency != "annual":
            frequencies.append("annual")  # some companies file once a year
        without_figures = []

        def ask(provider: Provider) -> Series:
            for frequency in frequencies:
                line = series(
                    lambda m, f: provider.line(company, m, f, self.as_of), metric, frequency
                )
                whole = Series(company.name, metric, frequency, line)
                chosen = analysis.choose(whole, request, by_calendar=by_calendar)
                if chosen.figures:
                    return chosen
                if line.figures:
                    without_figures.append(chosen)
            raise NoData

        return self.chain.first(ask) or next(iter(without_figures), None)

    async def answer(self, companies: Sequence[Company], request: Request) -> Findings:
        reported = [m for m in request.metrics if m.kind not in ("market", "document")]
        by_calendar = request.when.calendar or (len(companies) > 1 and not request.when.fiscal)

        def fetch(company: Company) -> tuple[list[Series | None], Findings]:
            lines = [self.series(company, m, request, by_calendar=by_calendar) for m in reported]
            return lines, self._beyond_statements(company, request)

        fetched = await asyncio.gather(*(in_thread(fetch, company) for company in companies))
        found = Findings()
        groups = []
        for index, metric in enumerate(reported):
            lines = [company_lines[index] for company_lines, _ in fetched]
            lacking = (c for c, line in zip(companies, lines, strict=True) if line is None)
            found.missing += [self._lack(company, metric, request) for company in lacking]
            groups.append([line for line in lines if line])
        found.extend(analysis.analyse_all(groups, request))
        for _, other in fetched:
            found.extend(other)
        await in_thread(self._across_companies, found, request)
        return found

    def _lack(self, company: Company, metric: Metric, request: Request) -> str:
        filed = f", as filed by {self.as_of}" if self.as_of else ""
        return f"{company.name} {metric.label} ({analysis.frequency_for(request, metric)}{filed})"

    def _beyond_statements(self, company: Company, request: Request) -> Findings:
        found = Findings()
        for metric in request.metrics:
            if metric.kind == "market":
                found.extend(Market(self, company, request).answer(metric))
            elif metric.kind == "document":
                found.extend(find_papers(self, company, metric, request))
        return found

    def _across_companies(self, found: Findings, request: Request) -> None:
        currencies = {figure.currency for figure in found.figures if figure.currency}
        compared = request.operations & {"compare", "difference", "sum"} and len(currencies) > 1
        if target := request.currency or ("USD" if compared else ""):
            for index, figure in enumerate(found.figures):
                try:
                    found.figures[index] = in_currency(self.chain, figure, target)
                except UsageError as error:
                    found.missing.append(f"{figure.entity}, {period_of(figure).label}: {error}")
        found.extend(analysis.compare(found.figures, request))
