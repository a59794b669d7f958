"""Providers against servers that limit, cut and drop as their services do."""

from datetime import date
from decimal import Decimal

import pytest

from deep_inquire.facts.companies.directory import Company
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings
from tests.finance.conftest import only, values
from tests.servers.canned import CannedServer
from tests.servers.yahoo import weekdays

KEY = "s3cret-key"


@pytest.fixture
def vendor(serve):
    def start(name, replies):
        variables = {f"{name.upper()}_API_KEY": KEY, f"{name.upper()}_BASE_URL": "{url}"}
        return serve(CannedServer(replies), DEEP_INQUIRE_FINANCE=name, **variables)

    return start


def history(start, end):
    chain = Chain.configured(Settings(), HttpClient(Settings()))
    return chain.providers[0].history(Company("ACME"), start, end)


def test_fmp_prices_are_paged_past_five_thousand_rows(vendor):
    days = weekdays("1995-01-02", "2024-12-31")

    def prices(request):
        asked = [day for day in days if request.query["from"] <= day <= request.query["to"]]
        return [
            {"date": day, "high": 1, "low": 1, "close": 1, "volume": 1}
            for day in asked[::-1][:5000]
        ]

    server = vendor("fmp", {"/stable/historical-price-eod/full": prices})
    assert [str(bar.day) for bar in history(date(1995, 1, 1), date(2024, 12, 31)).bars] == days
    assert len(server.requests) == 2


@pytest.mark.parametrize(("allowed", "years", "calls"), [(1000, 8, 2), (5, 5, 3)])
async def test_fmp_gives_as_many_statements_as_the_plan_allows(vendor, ask, allowed, years, calls):
    def statements(request):
        if (limit := int(request.query.get("limit", 5))) > allowed:
            return 402, f"Premium Query Parameter: 'limit' must be between 0 and {allowed}"
        row = {"reportedCurrency": "USD", "revenue": 7}
        return [row | {"date": f"{year}-12-31"} for year in range(2024, 2000, -1)][:limit]

    server = vendor("fmp", {"/stable/income-statement": statements})
    for ticker in ("ACME", "GLBX"):
        assert len(values(await ask(f"{ticker} revenue for the last 8 years"), "revenue")) == years
    assert len(server.requests) == calls


def test_alpha_vantage_gets_one_call_a_second_and_another_try_after_a_burst(vendor):
    from deep_inquire.finance.providers.alpha_vantage import AlphaVantage
    from deep_inquire.net import Deadline

    bar = {"2. high": "2", "3. low": "1", "4. close": "1.5", "5. volume": "9"}
    replies = [
        {"Time Series (Daily)": {"2025-03-03": bar}},
        {"Information": "Please spread out your requests (1 request per second)."},
        {"data": []},
    ]
    vendor("alphavantage", {"/query": lambda request: replies.pop(0)})
    assert history(date(2025, 3, 3), date(2025, 3, 4)).bars[0].close == Decimal("1.5")
    # By the schedule and not the clock: of two calls at once, the second waits.
    rate = AlphaVantage(Settings(home="other"), HttpClient(Settings()))._wire.rate
    rate._clock = lambda: 100.0
    first, second = (sum(wait for wait, _ in rate.turn(Deadline(9))) for _ in range(2))
    assert first == 0 and second > 1


@pytest.mark.parametrize(
    ("name", "refusal", "cause"),
    [
        ("fmp", (401, {"Error Message": f"Invalid API KEY {KEY}"}), "Invalid API KEY"),
        ("massive", (401, {"status": "ERROR", "error": "Unknown API Key"}), "Unknown API Key"),
        ("alphavantage", {"Error Message": "the parameter apikey is invalid"}, "is invalid"),
    ],
)
async def test_a_wrong_key_is_named_with_the_vendors_reason(vendor, ask, name, refusal, cause):
    vendor(name, {}).reply_to = lambda request: refusal
    message = (await ask("ACME share price")).problems[0].message
    assert cause in message and f"{name.upper()}_API_KEY" in message and KEY not in message


async def test_a_passing_failure_costs_nothing_and_a_wrong_address_is_named(sec, ask, monkeypatch):
    path = "/api/xbrl/companyfacts/CIK0000000001.json"
    replies = [(429, "", ("Retry-After", "0.1")), sec.replies[path]]
    sec.replies[path] = lambda request: replies.pop(0)
    reply = await ask("Acme revenue in 2024")
    assert reply.figures and not reply.problems
    with CannedServer() as gone:
        monkeypatch.setenv("SEC_BASE_URL", gone.url)
    assert "check SEC_BASE_URL" in (await ask("Acme revenue")).problems[0].message


async def test_yfinance_may_send_a_dropped_long_url_again_in_pieces(serve, yahoo, ask, monkeypatch):
    from yfinance.data import YfData

    monkeypatch.setenv("DEEP_INQUIRE_FINANCE", "yahoo")
    monkeypatch.setattr(YfData(), "fundamentals_use_chunked", False)
    yahoo.quote("ACME", 10, "2025-03-14")
    yahoo.statements("ACME", {"annualTotalRevenue": {"2024-12-31": 780}})
    answer, dropped = yahoo.reply_to, []

    def drop_long(request):
        if len(request.query.get("type", "")) > 2500:
            return dropped.append(request)
        return answer(request)

    yahoo.reply_to = drop_long
    assert only(await ask("ACME revenue"), "revenue").value == 780 and dropped


@pytest.mark.parametrize(
    ("question", "listed", "pages"),
    [
        ("Acme earnings releases for the last 3 quarters", 3, 2),
        ("Acme's last 3 earnings releases", 3, 2),
        ("Acme's latest earnings release", 1, 0),
    ],
)
async def test_older_pages_are_read_until_there_are_enough(sec, ask, question, listed, pages):
    def page(year):
        return {
            "accessionNumber": [f"0000000001-{year % 100}-00000{n}" for n in (1, 2)],
            "form": ["10-K", "8-K"],
            "filingDate": [f"{year}-02-20", f"{year}-01-15"],
            "reportDate": ["", ""],
            "items": ["", "2.02"],
            "primaryDocument": ["report.htm", "cover.htm"],
        }

    years = (2021, 2024, 2023, 2022)
    files = [
        {"name": f"{y}.json", "filingFrom": f"{y}-01-01", "filingTo": f"{y}-12-31"} for y in years
    ]
    index = {"filings": {"recent": page(2025), "files": files}}
    sec.replies["/submissions/CIK0000000001.json"] = index
    sec.replies |= {f"/submissions/{year}.json": page(year) for year in years}
    urls = (await ask(question)).urls
    assert [url.split("/")[-2][10:12] for url in urls] == ["25", "24", "23"][:listed]
    assert sum("/submissions/2" in request.path for request in sec.requests) == pages
    [table] = (await ask("Acme's 10-K filings")).passages
    assert "2025-02-20" in table.text and "2024-02-20" in table.text
