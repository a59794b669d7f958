"""Insiders' and managers' filings, from EDGAR's archive."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from urllib.parse import urlencode

from deep_inquire.facts.companies.directory import Company
from deep_inquire.finance.ownership import xml
from deep_inquire.finance.ownership.holdings import Holdings, read_cover, read_holdings
from deep_inquire.finance.ownership.insiders import InsiderReport, read_insider_report
from deep_inquire.finance.providers.base import HOUR, Filing, NoData, ProviderError
from deep_inquire.finance.providers.sec.edgar import Edgar
from deep_inquire.text.safety import defuse

_INSIDER_FORMS = re.compile("4(?:/A)?")
_HOLDINGS_FORMS = re.compile("13F-HR(?:/A)?")
_AS_A_PAGE = re.compile(r"/xsl\w+(?=/[^/]+$)")  # the list points at the form drawn as HTML
_TICKERS = re.compile(r"\s*\([A-Z\d, .-]+\)$")
_UNCHANGING = 2160 * HOUR


class OwnershipForms:
    """Its methods block, and raise ProviderError: no total may rest on a part of the filings."""

    def __init__(self, edgar: Edgar) -> None:
        self._edgar = edgar

    def page_of(self, company: Company) -> str:
        return f"https://www.sec.gov/edgar/browse/?CIK={company.cik}"

    def filers(self, name: str) -> list[Company]:
        """Listed or not, by the start of their names."""
        url = f"{self._edgar.search_url}?{urlencode({'keysTyped': name})}"
        with _reading("the search for filers"):
            return [
                Company("", defuse(_TICKERS.sub("", hit["_source"]["entity"])), int(hit["_id"]))
                for hit in self._edgar.get(url, 168 * HOUR).json()["hits"]["hits"]
            ]

    def insider_filings(self, company: Company, since: date, until: date) -> list[Filing]:
        with _reading(f"the list of {company.name}'s filings"):
            return self._edgar.filings(company, since, until, forms=_INSIDER_FORMS)

    def holdings_filings(self, manager: Company, since: date, until: date) -> list[Filing]:
        with _reading(f"the list of {manager.name}'s filings"):
            return self._edgar.filings(manager, since, until, forms=_HOLDINGS_FORMS)

    def insider_report(self, filing: Filing) -> InsiderReport:
        with _reading(filing.url):
            report = read_insider_report(self._xml(filing.url))
        return replace(report, url=filing.url, filed=filing.filed)

    def holdings(self, filing: Filing) -> Holdings:
        folder, _, primary = _AS_A_PAGE.sub("", filing.url).rpartition("/")
        with _reading(filing.url):
            cover = read_cover(self._xml(filing.url))
            listed = self._edgar.get(f"{folder}/index.json", _UNCHANGING).json()
            names = [item["name"] for item in listed["directory"]["item"]]
            urls = [f"{folder}/{n}" for n in names if n.lower().endswith(".xml") and n != primary]
            if cover.entries and not urls:
                raise xml.BrokenForm("it has no table of holdings")
            url = urls[0] if urls else filing.url
            return read_holdings(cover, map(self._xml, urls), filing.filed, url)

    def _xml(self, url: str) -> xml.Element:
        if not url.lower().endswith(".xml"):
            raise xml.BrokenForm("it is from before the form was filed as XML")
        return xml.parse(self._edgar.get(_AS_A_PAGE.sub("", url), _UNCHANGING, 30).body)


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except NoData:
        raise ProviderError(f"{what} was not found") from None
    except xml.BrokenForm as error:
        raise ProviderError(f"{what} cannot be read: {error}") from error
    except (ValueError, LookupError, TypeError) as error:
        raise ProviderError(
            f"{what} cannot be read: it is in a form that we do not know"
        ) from error
