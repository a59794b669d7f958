"""Filers' and Yahoo's own slips, each served as the service would serve it."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from tests.finance.conftest import only, values
from tests.servers.sec import Filer, SecServer
from tests.servers.yahoo import YahooServer, weekdays

M = 10**6
LATER = datetime(2026, 12, 28, 22, tzinfo=UTC)
YEAR = ("2025-01-01", "2025-12-31")
DILUTED = "WeightedAverageNumberOfDilutedSharesOutstanding"


def case(name):
    return json.loads((Path(__file__).with_name("cases") / f"{name}.json").read_text("utf-8"))


def norvik(*rows):
    return {"filers": [{"ticker": "NRVK", "title": "Norvik Corp", "cik": 7, "rows": rows}]}


@pytest.fixture
def stage(serve):
    def start(recorded):
        filers = []
        for entry in recorded.get("filers", ()):
            filers.append(Filer(entry["ticker"], entry["title"], entry["cik"]))
            for tag, first, last, value, filed, form, *unit in entry["rows"]:
                filing = {"filed": filed, "form": form, "unit": next(iter(unit), "USD")}
                filers[-1].report(tag, first, last, value, **filing)
        serve(SecServer(filers=filers))
        if "quotes" not in recorded:
            return None
        yahoo = serve(YahooServer(), DEEP_INQUIRE_FINANCE="sec,yahoo")
        for chart in recorded.get("charts", ()):
            yahoo.chart(**chart)
        for quote in recorded["quotes"]:
            yahoo.quote(day="2026-12-28", **quote)
        return yahoo

    return start


@pytest.mark.parametrize(
    ("name", "metric", "millions", "note"),
    [
        ("debt-same-line-twice", "debt", 450, "counted once"),
        ("debt-paper-inside-long-term", "debt", 400, "classed as long-term"),
        ("debt-reit-missing", "debt", 1821, "SeniorNotes + LineOfCredit"),
        ("depreciation-part-for-total", "depreciation", 220, ""),
        ("depreciation-other-tag", "depreciation", 129, "OtherDepreciationAndAmortization +"),
        ("liabilities-missing", "total_liabilities", 1200, "- StockholdersEquity"),
        ("reit-revenue-fee-slice", "revenue", 1512, "OperatingLeaseLeaseIncome +"),
        ("reit-revenue-old-tag", "revenue", 900, ""),
        ("ifrs-lines", "free_cash_flow", 900, ""),
        ("ifrs-lines", "debt", 3500, "LongtermBorrowings +"),
        ("ifrs-lines", "dividends_paid", 250, ""),
        ("market-cap-ads-10k-filer", "market_cap", 30000, "receipts"),
        ("market-cap-placeholder-shares", "market_cap", 1000, ""),
    ],
)
async def test_the_whole_is_given_once(stage, ask, name, metric, millions, note):
    stage(case(name))
    figure = only(await ask(f"NRVK {metric.replace('_', ' ')}", now=LATER), metric)
    assert figure.value == millions * M and note in figure.note


async def test_counts_tagged_in_millions_are_no_restatement(stage, ask):
    stage(case("shares-tagged-in-millions"))
    reply = await ask("NRVK diluted shares over the last 2 years", now=LATER)
    assert values(reply, "diluted_shares") == {"FY2024": 500 * M, "FY2025": 490_500_000}
    assert all("in millions" in f.note and "restated" not in f.note for f in reply.figures)


@pytest.mark.parametrize("tagged", [50_100, 50_100_000, 50_100_000_000])
async def test_a_count_is_held_against_earnings_per_share(stage, ask, tagged):
    filing = ("2026-02-20", "10-K")
    stage(
        norvik(
            ("NetIncomeLoss", *YEAR, 100 * M, *filing),
            ("EarningsPerShareDiluted", *YEAR, 2, *filing, "USD/shares"),
            (DILUTED, *YEAR, tagged, *filing, "shares"),
        )
    )
    figure = only(await ask("NRVK diluted shares", now=LATER), "diluted_shares")
    assert (figure.value, bool(figure.note)) == (50_100_000, tagged != 50_100_000)


async def test_a_refused_figure_comes_with_its_reason(stage, ask):
    filing = ("2026-02-20", "10-K")
    stage(norvik(("Revenues", *YEAR, 4 * M, *filing), ("GrossProfit", *YEAR, 300 * M, *filing)))
    reply = await ask("NRVK revenue", now=LATER)
    assert reply.missing and not reply.figures
    assert "is below GrossProfit" in reply.problems[0].message


async def test_a_placeholder_count_makes_no_market_value(stage, ask):
    recorded = case("market-cap-placeholder-shares")
    del recorded["quotes"][0]["marketCap"]
    stage(recorded)
    assert only(await ask("NRVK market cap", now=LATER), "market_cap").value == 1000 * M


async def test_a_lone_placeholder_count_is_refused(stage, ask):
    recorded = case("market-cap-placeholder-shares")
    del recorded["quotes"][0]["marketCap"], recorded["filers"][0]["rows"][-1]
    stage(recorded)
    assert "placeholder" in (await ask("NRVK market cap", now=LATER)).missing[0]


async def test_a_broken_quote_does_not_displace_the_filing(stage, ask):
    recorded = case("market-cap-placeholder-shares")
    recorded["quotes"][0]["marketCap"] = 2000
    stage(recorded)
    figure = only(await ask("NRVK market cap", now=LATER), "market_cap")
    assert (figure.value, figure.note) == (1000 * M, "Yahoo Finance gives 2 thousand")


async def test_receipts_have_no_past_market_value(stage, ask):
    yahoo = stage(case("market-cap-ads-10k-filer"))
    yahoo.chart("NRVK", dict.fromkeys(weekdays("2026-11-01", "2026-12-28"), 300))
    reply = await ask("NRVK market cap on 2026-11-20", now=LATER)
    assert "receipts" in reply.missing[0] and not reply.figures


async def test_pounds_among_pence_are_no_crash(stage, ask):
    stage(case("pence-flip"))
    reply = await ask("NRVK.L 52-week range", now=LATER)
    # The server puts each day's high and low a penny from its close.
    assert only(reply, "lowest_price").value == Decimal("4.99")
    assert only(reply, "highest_price").value == Decimal("6.11")
    assert "pounds among pence" in only(reply, "price_range").note


async def test_the_latest_price_says_which_unit_is_right(stage, ask):
    recorded = case("pence-flip")
    recorded["charts"][0]["closes"] = {"2026-12-22": 600, "2026-12-23": 61000, "2026-12-24": 620}
    chart = stage(recorded).replies["/v8/finance/chart/NRVK.L"]["chart"]["result"][0]
    chart["meta"]["regularMarketPrice"] = 610
    reply = await ask("NRVK.L close on 2026-12-23", now=LATER)
    assert only(reply, "closing_price").value == Decimal("6.1")
