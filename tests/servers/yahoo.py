"""A local Yahoo Finance, for the real yfinance to talk to."""

from datetime import UTC, date, datetime, timedelta

from tests.servers.canned import CannedServer


def stamp(day):
    return int(datetime.fromisoformat(f"{day}T14:30:00").replace(tzinfo=UTC).timestamp())


def weekdays(first, last):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    days = (first + timedelta(n) for n in range((last - first).days + 1))
    return [str(day) for day in days if day.weekday() < 5]


class YahooServer(CannedServer):
    def __init__(self):
        super().__init__({"/": "ok", "/v1/test/getcrumb": "crumb"})
        self.quotes = {}
        self.replies["/v7/finance/quote"] = lambda request: {
            "quoteResponse": {
                "result": [self.quotes[s] for s in self.quotes if s == request.query["symbols"]]
            }
        }
        self.replies["/v1/finance/search"] = lambda request: {
            "quotes": [
                {"symbol": symbol, "longname": quote["longName"], "quoteType": "EQUITY"}
                for symbol, quote in self.quotes.items()
                if request.query["q"].lower() in quote["longName"].lower()
            ]
        }

    def env(self):
        return {"YAHOO_BASE_URL": self.url}

    def quote(self, symbol, price, day, *, currency="USD", name="", reports_in=None, **more):
        self.quotes[symbol] = {
            "symbol": symbol,
            "longName": name,
            "regularMarketPrice": price,
            "regularMarketTime": stamp(day),
            "currency": currency,
            "financialCurrency": reports_in or currency,
            **more,
        }
        summary = {"quoteSummary": {"result": [{"quoteType": {"symbol": symbol}}]}}
        self.replies[f"/v10/finance/quoteSummary/{symbol}"] = summary
        self.replies.setdefault(
            self._timeseries(symbol), {"timeseries": {"result": [{}], "error": None}}
        )
        if f"/v8/finance/chart/{symbol}" not in self.replies:
            self.chart(symbol, {day: price}, currency=currency)

    def chart(self, symbol, closes, *, currency="USD", dividends=None, splits=None):
        """`closes`, `dividends` and `splits` are by day."""
        prices = list(closes.values())
        hours = {
            "timezone": "EST",
            "start": stamp(max(closes)),
            "end": stamp(max(closes)) + 23400,
            "gmtoffset": -18000,
        }
        result = {
            "meta": {
                "currency": currency,
                "symbol": symbol,
                "instrumentType": "EQUITY",
                "exchangeTimezoneName": "America/New_York",
                "priceHint": 2,
                "validRanges": ["1d", "5d", "1mo", "max"],
                "currentTradingPeriod": dict.fromkeys(("pre", "regular", "post"), hours),
            },
            "timestamp": [stamp(day) for day in closes],
            "events": {
                "dividends": {
                    d: {"date": stamp(d), "amount": v} for d, v in (dividends or {}).items()
                },
                "splits": {
                    day: {"date": stamp(day), "numerator": ratio, "denominator": 1}
                    for day, ratio in (splits or {}).items()
                },
            },
            "indicators": {
                "quote": [
                    {
                        "open": prices,
                        "close": prices,
                        "high": [price + 1 for price in prices],
                        "low": [price - 1 for price in prices],
                        "volume": [1000] * len(prices),
                    }
                ],
                "adjclose": [{"adjclose": prices}],
            },
        }
        self.replies[f"/v8/finance/chart/{symbol}"] = {"chart": {"result": [result], "error": None}}

    def statements(self, symbol, lines):
        """`lines` is like {"annualTotalRevenue": {"2024-12-31": 5}}."""

        def reply(request):
            result = [
                {
                    "meta": {"type": [name]},
                    "timestamp": [stamp(end) - 52200 for end in values],
                    name: [{"asOfDate": e, "reportedValue": {"raw": v}} for e, v in values.items()],
                }
                for name, values in lines.items()
                if name in request.query["type"].split(",")
            ]
            return {"timeseries": {"result": result or [{}], "error": None}}

        self.replies[self._timeseries(symbol)] = reply

    def _timeseries(self, symbol):
        return f"/ws/fundamentals-timeseries/v1/finance/timeseries/{symbol}"
