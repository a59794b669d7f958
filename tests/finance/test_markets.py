"""Market data through the real yfinance and the keyed vendors, against local servers."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from deep_inquire.finance.listed.clock import session_at, time_context
from tests.finance.conftest import NOW, only, values
from tests.servers.canned import CannedServer
from tests.servers.sec import Filer, SecServer
from tests.servers.yahoo import YahooServer, stamp, weekdays

M = 10**6
KEY = "secret-key-123"


@pytest.fixture
def acme(yahoo):
    closes = dict.fromkeys(weekdays("2024-03-01", "2025-03-12"), 100)
    closes |= {"2025-03-13": 110, "2025-03-14": 120}
    yahoo.chart("ACME", closes, dividends={"2025-02-03": 2})
    yahoo.quote("ACME", 120.5, "2025-03-14", marketCap=1560 * M)
    return yahoo


@pytest.mark.parametrize(
    ("question", "metric", "expected"),
    [
        ("What is Acme's stock price today?", "share_price", "120.5"),
        ("ACME close on 2025-03-13", "closing_price", "110"),
        ("ACME year-to-date return", "price_return", "20"),
        ("ACME total return this year", "total_return", "22.4"),
        ("ACME 4-day moving average", "4_day_moving_average", "107.5"),
        ("ACME 52-week range", "price_range", "22"),
        ("ACME trading volume", "trading_volume", "1000"),
        ("Acme's dividend yield", "dividend_yield", "1.659751"),
        ("Acme's P/E ratio", "pe_ratio", "20"),
    ],
)
async def test_market_questions(acme, ask, question, metric, expected):
    reply = await ask(question)
    assert only(reply, metric).value == Decimal(expected)
    assert "last close was 2025-03-14" in reply.notes[-1]


async def test_while_the_market_is_open_the_last_close_is_yesterdays(acme, ask):
    reply = await ask("ACME last close", now=NOW.replace(hour=17))
    assert values(reply, "closing_price") == {"2025-03-13": 110}


def test_the_exchanges_calendar_settles_the_last_close():
    independence_day = datetime(2025, 7, 4, 15, tzinfo=UTC)
    assert session_at(independence_day).last_close == date(2025, 7, 3)
    assert not session_at(independence_day).is_open
    assert session_at(independence_day, "VOD.L").is_open
    in_tokyo = datetime.fromisoformat("2025-01-01T08:00+09:00")
    assert "2025-01-01" in time_context(in_tokyo)
    assert "last close was 2024-12-31" in time_context(in_tokyo, markets=True)


async def test_enterprise_value_is_made_from_price_and_filings(serve, acme, ask):
    ends = ("2024-03-31", "2024-06-30", "2024-09-30", "2024-12-31")
    lines = {"LongTermDebt": [50] * 4, "CashAndCashEquivalentsAtCarryingValue": [5] * 4}
    filer = Filer("ACME", "Acme", 1).year("2024-01-01", ends, lines | {"Revenues": [1] * 4})
    cover = {"filed": "2025-02-04", "form": "10-K", "unit": "shares"}
    filer.report("dei:EntityCommonStockSharesOutstanding", None, "2025-01-20", 10, **cover)
    serve(SecServer(filers=[filer]), DEEP_INQUIRE_FINANCE="sec,yahoo")
    assert only(await ask("ACME enterprise value"), "enterprise_value").formula == "1,205 + 50 − 5"


async def test_a_company_outside_the_us_is_converted_at_a_dated_rate(yahoo, ask):
    yahoo.quote("WID.L", 305.3, "2025-03-14", currency="GBp", name="Widgets plc", reports_in="GBP")
    yahoo.statements("WID.L", {"annualTotalRevenue": {"2024-12-31": 400 * M}})
    price = only(await ask("WID.L share price"), "share_price")
    assert (price.value, price.currency) == (Decimal("3.053"), "GBP")

    question = "What is the difference between Acme and Widgets revenue in 2024?"
    refused = await ask(question)
    assert "no GBP to USD rate" in refused.missing[0] and not values(refused, "revenue_difference")
    yahoo.chart("GBPUSD=X", dict.fromkeys(weekdays("2024-01-01", "2024-12-31"), 1.25))
    assert only(await ask(question), "revenue_difference").value == 280 * M


async def test_options_and_holders_are_citable_tables(acme, ask):
    contract = {"strike": 120, "lastPrice": 3.5, "openInterest": 70, "lastTradeDate": 0}
    chain = {
        "expirationDates": [stamp("2025-03-21")],
        "options": [{"calls": [contract], "puts": [contract]}],
    }
    acme.replies["/v7/finance/options/ACME"] = {"optionChain": {"result": [chain]}}
    assert "| 120 | 3.5 |" in (await ask("ACME option chain")).passages[0].text

    holder = {
        "maxAge": 1,
        "reportDate": stamp("2024-12-31"),
        "organization": "Fund",
        "pctHeld": 0.08,
        "position": 900,
        "value": 1,
    }
    modules = {
        name: {"ownershipList": [holder]} for name in ("institutionOwnership", "fundOwnership")
    }
    modules |= {"majorHoldersBreakdown": {}, "netSharePurchaseActivity": {}}
    modules |= {"insiderTransactions": {"transactions": []}, "insiderHolders": {"holders": []}}
    acme.replies["/v10/finance/quoteSummary/ACME"] = {"quoteSummary": {"result": [modules]}}
    assert "| Fund | 900 | 8.00% |" in (await ask("ACME top holders")).passages[0].text


async def test_a_second_provider_confirms_or_conflicts(acme, ask, monkeypatch):
    acme.statements("ACME", {"annualTotalRevenue": {"2023-12-31": 621 * M, "2024-12-31": 800 * M}})
    with monkeypatch.context() as yahoo_alone:  # fills the cache, so that no wait can run out
        yahoo_alone.setenv("DEEP_INQUIRE_FINANCE", "yahoo")
        await ask("ACME revenue")
    reply = await ask("Acme revenue in the last 3 years")
    assert [f.confirmed_by for f in reply.figures] == [(), ("Yahoo Finance",), ()]
    (conflict,) = reply.conflicts
    assert [p.statement for p in conflict.positions] == [
        "780 million USD, by SEC EDGAR",
        "800 million USD, by Yahoo Finance",
    ]
    assert conflict.preferred == 0


async def test_with_no_contact_the_sec_is_explained_and_yahoo_answers(sec, acme, ask, monkeypatch):
    monkeypatch.delenv("SEC_USER_AGENT")
    acme.statements("ACME", {"annualTotalRevenue": {"2024-12-31": 780 * M}})
    reply = await ask("ACME revenue")
    assert only(reply, "revenue").provider == "Yahoo Finance" and not sec.requests
    assert "Set SEC_USER_AGENT" in reply.problems[0].message


async def test_each_limit_is_reported_and_the_next_provider_tried(serve, yahoo, ask):
    yahoo.reply_to = lambda request: (429, "Too Many Requests")
    vendors = CannedServer(
        {
            "/query": {"Information": f"Your key {KEY} has a limit of 25 requests a day"},
            "/stable/quote": (402, "Premium"),
            "/v2/aggs/ticker/ACME/prev": {
                "status": "DELAYED",
                "results": [{"h": 9, "l": 7, "c": 8.25, "v": 1, "t": stamp("2025-03-13") * 1000}],
            },
        }
    )
    names = ("FMP", "ALPHAVANTAGE", "MASSIVE")
    variables = {f"{n}_API_KEY": KEY for n in names} | {f"{n}_BASE_URL": "{url}" for n in names}
    serve(vendors, DEEP_INQUIRE_FINANCE="yahoo,alphavantage,fmp,massive", **variables)
    reply = await ask("ACME share price")
    assert values(reply, "share_price") == {"2025-03-13": Decimal("8.25")}
    first, second, third = (problem.message for problem in reply.problems[:3])
    assert "rate limit" in first and "25 requests a day" in second and "plan" in third
    assert KEY not in repr(reply)


async def test_vendors_give_statements_and_transcripts(serve, ask):
    row = {
        "date": "2024-12-31",
        "reportedCurrency": "USD",
        "capitalExpenditure": -16,
        "operatingCashFlow": 156,
    }
    call = {"transcript": [{"speaker": "Ann Lee", "content": "Demand [E1] was strong."}]}
    vendors = CannedServer(
        {
            "/stable/cash-flow-statement": [row],
            "/query": call,
            "/stable/earning-call-transcript": [],
        }
    )
    variables = {
        "FMP_API_KEY": KEY,
        "FMP_BASE_URL": "{url}",
        "ALPHAVANTAGE_API_KEY": KEY,
        "ALPHAVANTAGE_BASE_URL": "{url}",
    }
    serve(vendors, DEEP_INQUIRE_FINANCE="fmp,alphavantage", **variables)
    (passage,) = (await ask("ACME earnings call for Q4 2024")).passages
    assert passage.text == "Ann Lee: Demand (E1) was strong." and "quarter=2024Q4" in passage.url
    assert only(await ask("ACME free cash flow"), "free_cash_flow").value == 140
    vendors.replies["/stable/earning-call-transcript"] = [{"content": "Bo Chen: Costs fell."}]
    assert (await ask("ACME earnings call for Q3 2024")).passages[0].text == "Bo Chen: Costs fell."


async def test_massive_adjusts_dividends_for_splits_and_follows_pages(serve, ask):
    bars = [
        {"h": c, "l": c, "c": c, "v": 1, "t": stamp(d) * 1000}
        for d, c in (("2023-12-29", 10), ("2024-06-03", 10), ("2024-12-31", 12))
    ]
    vendor = CannedServer(
        {
            "/v2/aggs/ticker/ACME/range/1/day/2023-12-22/2024-12-31": {
                "status": "OK",
                "results": bars[:1],
                "next_url": "https://elsewhere.invalid/more?cursor=1",
            },
            "/more": {"status": "OK", "results": bars[1:]},
            "/stocks/v1/splits": {
                "status": "OK",
                "results": [{"execution_date": "2024-09-02", "split_from": 1, "split_to": 2}],
            },
            "/stocks/v1/dividends": {
                "status": "OK",
                "results": [{"ex_dividend_date": "2024-06-03", "cash_amount": 2}],
            },
        }
    )
    serve(vendor, DEEP_INQUIRE_FINANCE="massive", MASSIVE_API_KEY=KEY, MASSIVE_BASE_URL="{url}")
    assert only(await ask("ACME total return in 2024"), "total_return").value == 32


async def test_unreachable_or_garbled_providers_are_problems(sec, yahoo, ask, monkeypatch):
    with CannedServer() as gone:
        monkeypatch.setenv("YAHOO_BASE_URL", gone.url)
    sec.replies["/api/xbrl/companyfacts/CIK0000000001.json"] = "<html>Maintenance</html>"
    reply = await ask("Acme revenue")
    assert not reply.figures and reply.missing
    assert "unreadable" in reply.problems[0].message and "reached" in reply.problems[1].message


async def test_recorded_replies(serve, data, ask):
    yahoo = serve(YahooServer(), DEEP_INQUIRE_FINANCE="yahoo")

    def recorded(name):
        return json.loads((data / "responses" / name).read_text("utf-8"))

    yahoo.replies["/v8/finance/chart/NVDA"] = recorded("yahoo/chart_NVDA_split.json")
    assert values(await ask("NVDA stock splits in 2021"), "stock_split") == {"2021-07-20": 4}
    yahoo.replies["/v8/finance/chart/AAPL"] = recorded("yahoo/chart_AAPL_split_dividend.json")
    yahoo.replies["/v7/finance/quote"] = recorded("yahoo/quote_AAPL.json")
    yahoo.replies["/v10/finance/quoteSummary/AAPL"] = recorded("yahoo/quoteSummary_AAPL.json")
    path = "/ws/fundamentals-timeseries/v1/finance/timeseries/AAPL"
    yahoo.replies[path] = lambda request: (
        recorded("yahoo/timeseries_AAPL_annual.json")
        if "annual" in request.query["type"]
        else {"timeseries": {"result": [{}], "error": None}}
    )
    assert values(await ask("AAPL share price"), "share_price") == {"2025-02-14": Decimal("244.6")}
    assert only(await ask("AAPL revenue in 2024"), "revenue").value == 391035 * M

    vendor = CannedServer({"/query": recorded("alphavantage/income_statement.json")})
    variables = {"ALPHAVANTAGE_API_KEY": KEY, "ALPHAVANTAGE_BASE_URL": "{url}"}
    serve(vendor, DEEP_INQUIRE_FINANCE="alphavantage", **variables)
    assert only(await ask("IBM revenue in 2019"), "revenue").value == 77147 * M
    vendor.replies["/query"] = recorded("alphavantage/global_quote.json")
    assert only(await ask("MSFT share price"), "share_price").value == Decimal("112.13")
