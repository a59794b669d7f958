"""Statements from the SEC: made-up filers for each trap, and recorded ones for real answers."""

import json
from datetime import date
from decimal import Decimal

import pytest

from deep_inquire.finance.compute.calc import calculate
from tests.finance.conftest import only, values
from tests.servers.sec import Filer, SecServer

M = 10**6
QUARTERS = ("2023-03-31", "2023-06-30", "2023-09-30", "2023-12-31")


async def test_the_fourth_quarter_is_the_year_less_nine_months(sec, ask):
    reply = await ask("What was Acme's revenue in Q4 2024?")
    figure = only(reply, "revenue")
    assert (figure.value, figure.formula) == (210 * M, "780 million − 570 million")
    assert (figure.period.start, figure.expression) == (date(2024, 10, 1), "x0 - x1")
    assert [f.form for f in reply.figures if f.id in figure.inputs] == ["10-K", "10-Q"]


async def test_cash_flow_to_date_becomes_quarters_and_trailing_years(sec, ask):
    reply = await ask("Acme free cash flow for each quarter of 2024")
    assert list(values(reply, "free_cash_flow").values()) == [32 * M, 34 * M, 36 * M, 38 * M]
    reply = await ask("Acme TTM revenue to 2024-06-30")
    assert only(reply, "revenue").value == (160 + 170 + 180 + 190) * M


@pytest.mark.parametrize(
    "question",
    [
        "Compare Acme and Globex revenue growth over the last 3 quarters",
        "How fast did sales grow at ACME vs. GLBX in the past three quarters?",
        "Tabulate Acme's and Globex's revenue growth in their three most recent quarters",
        "acme and globex top line growth, latest 3 quarters",
    ],
)
async def test_companies_are_lined_up_by_calendar(sec, ask, question):
    reply = await ask(question)
    growth = [f for f in reply.figures if f.metric == "revenue_growth_yoy"]
    assert [(f.entity, f.period.label, f.period.calendar) for f in growth[2::3]] == [
        ("Acme", "Q4 FY2024", "2024 Q4"),
        ("Globex", "Q4 FY2025", "2024 Q4"),
    ]
    assert growth[2].value == Decimal("23.529412")
    assert "lined up" in reply.notes[0] and not reply.missing
    assert all(round(calculate(f.formula).value, 6) == f.value for f in growth)


@pytest.mark.parametrize(
    ("question", "metric", "expected"),
    [
        ("Acme revenue CAGR from 2022 to 2024", "revenue_cagr", "30.21721"),
        ("Acme revenue growth between 2022 and 2024", "revenue_growth", "69.565217"),
        ("Acme's sequential revenue growth last quarter", "revenue_growth_qoq", "5"),
        ("Acme revenue in the first half of 2024", "revenue", "370000000"),
        ("Acme revenue for the nine months ended September 30, 2024", "revenue", "570000000"),
        ("Acme revenue for the three months ended September 30, 2024", "revenue", "200000000"),
        ("Globex revenue in calendar 2023", "revenue", "2220000000"),
        ("Acme's FY23 net income % margin, by the cash flow statement", "net_margin", "10"),
        ("Acme net margin in FY23", "net_margin", "10"),
        ("Acme return on equity, 2024", "return_on_equity", "20.526316"),
        ("Acme's combined net income in 2023 and 2024", "net_income_total", "140000000"),
        ("Acme's average revenue over the last 2 years", "revenue_average", "700000000"),
        ("Acme capex as a percentage of revenue in 2024", "capex_to_revenue", "2.051282"),
        ("Difference between Globex and Acme revenue in 2024", "revenue_difference", "1600000000"),
    ],
)
async def test_arithmetic_is_done_by_code(sec, ask, question, metric, expected):
    assert only(await ask(question), metric).value == Decimal(expected)


async def test_a_restatement_wins_unless_it_came_later_or_in_a_proxy(serve, ask):
    filer = Filer("RST", "Restate Inc", 7).year("2023-01-01", QUARTERS, {"Revenues": [9 * M] * 4})
    year = ("2023-01-01", "2023-12-31")
    filer.report("SalesRevenueNet", *year, 35 * M, filed="2024-08-01", form="10-K/A")
    filer.report("Revenues", *year, 35, filed="2024-09-01", form="DEF 14A")
    serve(SecServer(filers=[filer]))
    figure = only(await ask("RST revenue 2023"), "revenue")
    assert figure.value == 35 * M and "restated from 36 million" in figure.note
    assert only(await ask("RST revenue 2023", as_of=date(2024, 7, 1)), "revenue").value == 36 * M
    early = await ask("RST revenue 2023", as_of=date(2024, 1, 15))
    assert not early.figures and early.missing


async def test_a_banks_revenue_is_not_its_fees(serve, ask):
    lines = {
        "RevenueFromContractWithCustomerExcludingAssessedTax": [2 * M] * 4,
        "InterestIncomeExpenseNet": [10 * M] * 4,
        "NoninterestIncome": [3 * M] * 4,
    }
    serve(SecServer(filers=[Filer("BNK", "Bank Corp", 7).year("2023-01-01", QUARTERS, lines)]))
    figure = only(await ask("BNK revenue in 2023"), "revenue")
    assert (figure.value, figure.formula) == (52 * M, "40 million + 12 million")


async def test_a_retailer_names_its_53_week_year_for_when_it_began(serve, ask):
    ends = ("2023-05-20", "2023-08-12", "2023-11-04", "2024-02-03")  # 16, 12, 12 and 13 weeks
    filer = Filer("SHP", "Shop Co", 7).year("2023-01-29", ends, {"Revenues": [4, 3, 2, 1]}, fy=2023)
    serve(SecServer(filers=[filer]))
    reply = await ask("SHP quarterly revenue in fiscal 2023")
    assert values(reply, "revenue") == {f"Q{n} FY2023": 5 - n for n in (1, 2, 3, 4)}
    assert "53-week" in only(await ask("SHP revenue in fiscal 2023"), "revenue").note


async def test_an_ifrs_filer_keeps_its_currency_and_a_loss_has_no_growth(serve, ask):
    filer = Filer("EURO", "Euro AG", 7)
    filing = {"filed": "2024-03-01", "form": "20-F"}
    filer.report("ifrs-full:ProfitLoss", "2023-01-01", "2023-12-31", 9, **filing)
    filer.report("ifrs-full:ProfitLoss", "2022-01-01", "2022-12-31", -5, unit="EUR", **filing)
    filer.report("ifrs-full:ProfitLoss", "2023-01-01", "2023-12-31", 8, unit="EUR", **filing)
    serve(SecServer(filers=[filer]))
    reply = await ask("EURO net income growth")
    assert [(f.value, f.unit, f.basis) for f in reply.figures] == [(8, "EUR", "IFRS")]
    assert "not meaningful" in reply.answers[0].missing


async def test_earnings_per_share_follow_a_reverse_split(serve, ask):
    filer = Filer("SPL", "Split Inc", 7)
    for year, eps, shares, filed in (
        (2021, 0.3, 900, 2022), (2022, 0.5, 1000, 2023), (2022, 5, 100, 2024), (2023, 6, 99, 2024)
    ):  # fmt: skip
        span, filing = (
            (f"{year}-01-01", f"{year}-12-31"),
            {"filed": f"{filed}-02-01", "form": "10-K"},
        )
        filer.report("EarningsPerShareDiluted", *span, eps, unit="USD/shares", **filing)
        tag = "WeightedAverageNumberOfDilutedSharesOutstanding"
        filer.report(tag, *span, shares, unit="shares", **filing)
    serve(SecServer(filers=[filer]))
    reply = await ask("SPL EPS over the last 3 years")
    assert values(reply, "eps_diluted") == {"FY2021": 3, "FY2022": 5, "FY2023": 6}


@pytest.mark.parametrize(
    "question",
    [
        "Acme cloud revenue in 2024",
        "Acme adjusted net income",
        "Acme revenue in China",
        "Acme revenue in 2031",
        "Acme's goodwill",
    ],
)
async def test_what_statements_do_not_hold_is_missing(sec, ask, question):
    reply = await ask(question)
    assert reply.missing and not any(figure.headline for figure in reply.figures)


async def test_an_earnings_release_is_the_exhibit_of_an_8k(sec, ask):
    sec.replies["/submissions/CIK0000000001.json"] = {
        "filings": {
            "recent": {
                "accessionNumber": ["0000000001-25-000009", "0000000001-25-000008"],
                "form": ["8-K", "8-K"],
                "filingDate": ["2025-03-01", "2025-01-30"],
                "reportDate": ["", ""],
                "items": ["5.02", "2.02,9.01"],
                "primaryDocument": ["other.htm", "cover.htm"],
            }
        }
    }
    folder = "/Archives/edgar/data/1/000000000125000008"
    sec.replies[f"{folder}/0000000001-25-000008-index.htm"] = (
        f'<tr><td><a href="/ix?doc={folder}/cover.htm">cover</a></td><td>8-K</td></tr>'
        f'<tr><td><a href="{folder}/release.htm">release</a></td><td>EX-99.1</td></tr>'
    )
    assert (await ask("Acme's latest earnings release")).urls == (f"{sec.url}{folder}/release.htm",)


async def test_ten_companies_keep_to_the_rate_limit(serve, ask):
    tickers = [f"Z{letter}Z" for letter in "ABCDEFGHIJ"]
    filers = [
        Filer(t, t, n).year("2023-01-01", QUARTERS, {"Revenues": [n] * 4})
        for n, t in enumerate(tickers, 1)
    ]
    sec = serve(SecServer(filers=filers))
    reply = await ask(f"Compare the revenue of {', '.join(tickers)}")
    assert [figure.value for figure in reply.figures] == list(range(4, 44, 4))
    times = [request.time for request in sec.requests]
    assert len(times) == 11 and max(times) - min(times) > 1


def test_facts_prints_the_contract_and_then_needs_no_network(sec, cli):
    command = ("facts", "acme", "sales", "--quarterly", "--last", "2", "--json")
    first = cli(*command)
    rows = [json.loads(line) for line in first.stdout.splitlines()]
    assert [(r["value"], r["unit"], r["start"], r["label"], r["formula"]) for r in rows] == [
        (200 * M, "USD", "2024-07-01", "Q3 FY2024", None),
        (210 * M, "USD", "2024-10-01", "Q4 FY2024", "780 million − 570 million"),
    ]
    assert rows[0]["source"].startswith(f"{sec.url}/Archives/edgar/data/1/")
    assert cli(*command).stdout == first.stdout and len(sec.requests) == 2


@pytest.mark.parametrize(
    ("ticker", "metric", "code", "message"),
    [
        ("ACMEE", "revenue", 2, "did you mean ACME"),
        ("ACME", "revnue", 2, "did you mean revenue"),
        ("ACME", "goodwill", 1, "Missing: Acme goodwill"),
    ],
)
def test_facts_explains_bad_input(sec, cli, ticker, metric, code, message):
    result = cli("facts", ticker, metric)
    assert (result.returncode, result.stdout) == (code, "") and message in result.stderr


async def test_real_filings(serve, data, ask):
    serve(SecServer(data / "sec"))
    for question, metric, millions, label, note in (
        ("AAPL revenue, quarter to 2024-09-28", "revenue", 94930, "Q4 FY2024", "derived"),
        ("AAPL OCF, quarter to 2024-03-30", "operating_cash_flow", 22690, "Q2 FY2024", "derived"),
        ("NVDA revenue, quarter to 2025-01-26", "revenue", 39331, "Q4 FY2025", "derived"),
        ("KHC net income, 2017", "net_income", 10941, "FY2017", "restated from 10,999"),
        ("Under Armour revenue, quarter to 2022-06-30", "revenue", None, "Q1 FY2023", ""),
        (
            "UAA revenue, quarter to 2022-03-31",
            "revenue",
            None,
            "Transition quarter to 2022-03-31",
            "",
        ),
    ):
        figure = only(await ask(question), metric)
        assert figure.period.label == label and note in figure.note
        assert millions is None or figure.value == millions * M
    assert only(await ask("Nvidia EPS in fiscal 2019"), "eps_diluted").value == Decimal("6.63") / 40
    assert "could be DAL" in (await ask("Delta's revenue")).missing[0]
    for spelling in ("BRK.B", "BRK-B"):
        assert (await ask(f"{spelling} revenue")).missing[0].startswith("Berkshire Hathaway")
