"""A company and its series of figures, from the first provider that has them."""

from datetime import date, datetime

from deep_inquire.facts.companies.directory import (
    TICKER,
    Company,
    Directory,
    UnknownCompany,
    name_key,
)
from deep_inquire.facts.metrics import catalogue
from deep_inquire.finance.compute import analysis
from deep_inquire.finance.compute.analysis import Series
from deep_inquire.finance.compute.statements import line_asked, metric_asked, series
from deep_inquire.finance.providers.base import Line, NoData, Provider
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.types.requests import Asked, Frequency, Term, Timeframe


class Lookup:
    """One request's view of the providers. Its methods block."""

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

    def series(self, company: Company, asked: Asked, *, by_calendar: bool = False) -> Series | None:
        """From the first provider that has any of the periods asked for."""
        metric = metric_asked(asked)
        frequency = analysis.frequency_for(asked, metric)
        frequencies: list[Frequency] = [frequency]
        if asked.when.frequency is None and frequency != "annual":
            frequencies.append("annual")  # some companies file once a year
        without_figures = []

        def ask(provider: Provider) -> Series:
            def read(term: Term, frequency: Frequency) -> Line:
                return series(
                    lambda m, f: provider.line(company, m, f, self.as_of),
                    catalogue()[term.metric],
                    frequency,
                    asked.when.months,
                )

            for frequency in frequencies:
                line = line_asked(asked, metric, read, frequency)
                whole = Series(company.name, metric, frequency, line)
                chosen = analysis.choose(whole, asked, by_calendar=by_calendar)
                if chosen.figures:
                    return chosen
                if line.figures:
                    without_figures.append(chosen)
            raise NoData

        return self.chain.first(ask) or next(iter(without_figures), None)


def asking_for(metric: str, when: Timeframe) -> Asked:
    label = catalogue()[metric].label
    return Asked(label=label, terms=(Term(wording=label, metric=metric),), when=when)
