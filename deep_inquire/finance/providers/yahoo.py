"""Yahoo Finance, through yfinance. Answers are kept on disk, since importing it is slow."""

import json
from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote as escape

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import DAY
from deep_inquire.finance.listed.clock import session_at
from deep_inquire.finance.providers import vendor
from deep_inquire.finance.providers.base import (
    HOUR,
    Bar,
    History,
    Line,
    NoData,
    Provider,
    Quote,
    Reported,
)
from deep_inquire.finance.providers.subunits import in_one_unit
from deep_inquire.finance.providers.vendor import number, required
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings
from deep_inquire.text.numbers import plain
from deep_inquire.types.evidence import Passage

_HUNDREDTHS = {"GBp": "GBP", "ZAc": "ZAR", "ILA": "ILS"}
_UNIT_NAMES = {
    "GBp": "pounds among pence",
    "ZAc": "rand among cents",
    "ILA": "shekels among agorot",
}
_STATEMENTS = {"income": "get_income_stmt", "balance": "get_balance_sheet", "cash": "get_cash_flow"}
_OPTION_COLUMNS = ("strike", "lastPrice", "bid", "ask", "volume", "openInterest")


class Yahoo(Provider):
    label = "Yahoo Finance"

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._settings = settings
        self._cache = http.cache

    def search(self, name: str) -> list[Company]:
        def ask(yf: Any) -> Any:
            return yf.Search(name, max_results=5, news_count=0, lists_count=0).quotes

        return [
            Company(row["symbol"], row.get("longname") or row.get("shortname", ""))
            for row in self._kept(("search", name), 168 * HOUR, ask)[0]
            if row.get("quoteType") in ("EQUITY", "ETF")
        ]

    def line(
        self, company: Company, metric: Metric, frequency: Reported, as_of: date | None
    ) -> Line:
        field = metric.fields.get("yahoo")
        if as_of or not field:  # it keeps only the latest version of a figure
            raise NoData
        years = rows = self._statement(company, metric.statement, "yearly")
        if frequency == "quarterly":
            rows = self._statement(company, metric.statement, "quarterly")
        # A foreign company's statements are not in the currency of its shares.
        if not (
            currency := self._info(company, vendor.STATEMENT_SECONDS)[0].get("financialCurrency")
        ):
            raise NoData
        return vendor.vendor_line(
            company,
            metric,
            frequency,
            rows={date.fromisoformat(end): (row.get(field), currency) for end, row in rows.items()},
            year_ends=map(date.fromisoformat, years),
            provider=self.label,
            url=_link(company, "financials"),
        )

    def quote(self, company: Company) -> Quote:
        is_open = session_at(datetime.now(UTC), company.ticker).is_open
        info, read_at = self._info(company, vendor.QUOTE_SECONDS if is_open else 600)
        price = required(info.get("regularMarketPrice"))
        traded = info["regularMarketTime"] + info.get("gmtOffSetMilliseconds", 0) / 1000
        return Quote(
            price=_price(price, info["currency"]),
            currency=_HUNDREDTHS.get(info["currency"], info["currency"]),
            day=datetime.fromtimestamp(traded, UTC).date(),
            market_cap=number(info.get("marketCap")),
            provider=self.label,
            url=_link(company),
            read_at=read_at,
        )

    def history(self, company: Company, start: date, end: date) -> History:
        def ask(yf: Any) -> Any:
            ticker = yf.Ticker(company.ticker)
            frame = ticker.history(start=str(start), end=str(end + DAY), auto_adjust=False)
            rows = {str(day.date()): row for day, row in frame.to_dict("index").items()}
            meta = ticker.get_history_metadata()
            return {
                "currency": meta["currency"],
                "latest": meta.get("regularMarketPrice"),
                "rows": rows,
            }

        key = ("history", company.ticker, start, end)
        reply, read_at = self._kept(key, vendor.history_seconds(end), ask)
        unit = reply["currency"]
        rows = {date.fromisoformat(day): row for day, row in reply["rows"].items()}
        rows = {day: row for day, row in rows.items() if start <= day <= end}
        bars = [
            Bar(
                day=day,
                volume=required(row["Volume"]),
                **{name: _price(row[name.title()], unit) for name in ("high", "low", "close")},
            )
            for day, row in rows.items()
            if number(row["Close"])
        ]
        mixed: list[date] = []
        if unit in _HUNDREDTHS:
            latest = number(reply.get("latest"))
            bars, mixed = in_one_unit(bars, latest and _price(latest, unit))
        return History(
            bars=tuple(bars),
            note=_mixed_note(mixed, unit) if mixed else "",
            currency=_HUNDREDTHS.get(unit, unit),
            dividends={d: _price(r["Dividends"], unit) for d, r in rows.items() if r["Dividends"]},
            splits={d: required(r["Stock Splits"]) for d, r in rows.items() if r["Stock Splits"]},
            provider=self.label,
            url=_link(company, "history"),
            read_at=read_at,
        )

    def options(self, company: Company) -> list[Passage]:
        def ask(yf: Any) -> Any:
            ticker = yf.Ticker(company.ticker)
            if not ticker.options:
                raise NoData
            chain = ticker.option_chain(ticker.options[0])
            return {
                f"{name} expiring {ticker.options[0]}": side.nlargest(10, "openInterest").to_dict(
                    "records"
                )
                for name, side in (("calls", chain.calls), ("puts", chain.puts))
            }

        return [
            vendor.table_passage(
                f"{company.name} {name}, those with the most open interest",
                _link(company, "options"),
                ("Strike", "Last", "Bid", "Ask", "Volume", "Open interest"),
                ([_cell(row[column]) for column in _OPTION_COLUMNS] for row in rows),
            )
            for name, rows in self._kept(("options", company.ticker), 60, ask)[0].items()
        ]

    def holders(self, company: Company) -> list[Passage]:
        def ask(yf: Any) -> Any:
            frame = yf.Ticker(company.ticker).institutional_holders
            if frame is None or frame.empty:
                raise NoData
            return frame.to_dict("records")

        rows = (
            [r["Holder"], _cell(r["Shares"]), f"{r['pctHeld']:.2%}", r["Date Reported"][:10]]
            for r in self._kept(("holders", company.ticker), 24 * HOUR, ask)[0]
        )
        title = f"The largest institutional holders of {company.name}"
        heading = ("Holder", "Shares", "Held", "Reported")
        return [vendor.table_passage(title, _link(company, "holders"), heading, rows)]

    def _statement(self, company: Company, statement: str, frequency: str) -> Any:
        def ask(yf: Any) -> Any:
            frame = getattr(yf.Ticker(company.ticker), _STATEMENTS[statement])(freq=frequency)
            if frame.empty:
                raise NoData
            return {str(end.date()): row for end, row in frame.to_dict().items()}

        return self._kept((statement, frequency, company.ticker), vendor.STATEMENT_SECONDS, ask)[0]

    def _info(self, company: Company, seconds: float) -> tuple[Any, datetime]:
        return self._kept(
            ("info", company.ticker), seconds, lambda yf: yf.Ticker(company.ticker).info
        )

    def _kept(
        self, what: object, seconds: float, ask: Callable[[Any], Any]
    ) -> tuple[Any, datetime]:
        """What `ask` gets from yfinance, as JSON values, and when it was read."""
        key = repr((self.label, self._settings.yahoo_base_url, what))
        if (kept := self._cache.get(key, seconds)) is None:
            from deep_inquire.finance.providers.yahoo_session import yahoo

            folder = self._settings.folder("cache") / "yfinance"
            with yahoo(self._settings.yahoo_base_url, folder) as yf:
                kept = json.dumps([ask(yf), datetime.now(UTC)], default=str).encode()
            self._cache.put(key, kept)
        reply, read_at = json.loads(kept)
        return reply, datetime.fromisoformat(read_at)


def _price(value: object, unit: str) -> Decimal:
    """Yahoo's prices are single-precision floats, whose later digits are noise."""
    price = Decimal(f"{required(value):.7g}")
    return plain(price / 100 if unit in _HUNDREDTHS else price)


def _mixed_note(days: list[date], unit: str) -> str:
    when = f"{len(days)} days from {days[0]} to {days[-1]}" if days[1:] else days[0]
    return (
        f"on {when}, prices came 100 times off, with {_UNIT_NAMES[unit]}; "
        "those days count by their corrected closes alone"
    )


def _cell(value: object) -> str:
    found = number(value)
    return "" if found is None else f"{found:,f}"


def _link(company: Company, page: str = "") -> str:
    return f"https://finance.yahoo.com/quote/{escape(company.ticker)}/{page}"
