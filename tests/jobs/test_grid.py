"""Grids of companies from the providers, and from the user's documents and own figures."""

import csv
import io
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from deep_inquire import UsageError, grid
from deep_inquire.export.formats import export
from deep_inquire.finance.compute.expression import evaluate
from tests.answers.test_made_up import annual
from tests.environment import EXAMPLES
from tests.jobs.grids import ACME, GLOBEX, M, by_place, facts_fetched, sec_serving
from tests.servers.sec import Filer, made_up_filers
from tests.servers.yahoo import YahooServer

QUARTERS = ("03-31", "06-30", "09-30", "12-31")


def initech():
    """It has reported half of 2025, in which it left out its capital expenditure."""
    filer = Filer("INIT", "Initech Inc", 3)
    for year in (2023, 2024):
        lines = {"Revenues": [100 * M] * 4, "ProfitLoss": [10 * M] * 4, "Assets": [900 * M] * 4}
        lines["PaymentsToAcquirePropertyPlantAndEquipment"] = [5 * M] * 4
        filer.year(f"{year}-01-01", [f"{year}-{end}" for end in QUARTERS], lines)
    lines = {"Revenues": [150 * M] * 2, "ProfitLoss": [-40 * M] * 2, "Assets": [950 * M] * 2}
    filer.year("2025-01-01", ["2025-03-31", "2025-06-30"], lines)
    for start, end, value, filed, form in (
        ("2024-01-01", "2024-06-30", 1, "2024-08-04", "10-Q"),
        ("2024-01-01", "2024-12-31", 3, "2025-02-04", "10-K"),
        ("2025-01-01", "2025-06-30", 2, "2025-08-04", "10-Q"),
    ):
        filer.report(
            "EarningsPerShareDiluted", start, end, value, filed=filed, form=form, unit="USD/shares"
        )
    return filer


@pytest.fixture
def sec(monkeypatch):
    euros = Filer("EURO", "Eurotrade NV", 4)
    lines = {"Revenues": [10 * M] * 4, "NetIncomeLoss": [2 * M] * 4}
    euros.year("2024-01-01", [f"2024-{end}" for end in QUARTERS], lines, unit="EUR")
    with sec_serving(monkeypatch, filers=[*made_up_filers(), initech(), euros]) as sec:
        yield sec


def test_one_row_for_each_company_in_order_with_a_median_that_keeps_to_one_currency(sec):
    columns = ["total assets", "revenue", "net margin"]
    report = grid(["globex", "ACME", "Acme Corp", "NOPE", "EURO", "INIT"], columns)
    cells = by_place(report)
    rows = ["globex", "ACME", "NOPE", "EURO", "INIT", "Median"]
    assert list(cells) == [(row, column) for row in rows for column in columns]
    assert report.status == "complete"
    assert "No listed company is called 'NOPE'" in cells["NOPE", "revenue"].missing
    latest = cells["INIT", "revenue"]
    assert (latest.value, latest.unit, latest.period) == (500 * M, "USD", "TTM to Q2 FY2025")
    assert latest.source.startswith(f"{sec.url}/Archives/edgar/data/3/") and not latest.note
    assert cells["INIT", "total assets"].value == 950 * M

    median, figures = cells["Median", "revenue"], {f.id: f for f in report.figures}
    assert (median.value, median.unit) == (ACME, "USD") and "EURO" in median.note
    assert figures[median.figure].expression == "median(x0, x1, x2)"
    assert [figures[one].value for one in figures[median.figure].inputs] == [GLOBEX, ACME, 500 * M]
    assert len(figures[cells["Median", "net margin"].figure].inputs) == 4  # a ratio has no currency

    [table] = [block for block in report.blocks if block.kind == "table" and block.part == "body"]
    claims = {claim.key: claim for claim in report.claims}
    span = table.rows[1][3][0]
    assert span.text == "$780 million"
    assert claims[span.claim].traces[span.trace].figures == (
        figures[cells["ACME", "revenue"].figure].key,
    )


def test_as_many_in_each_currency_have_no_median(sec):
    assert "USD, EUR" in by_place(grid(["ACME", "EURO"], "revenue"))["Median", "revenue"].missing


def test_a_fallback_says_so_and_takes_its_whole_formula_with_it(sec):
    columns = ["capex", "capex / revenue", "net income", "revenue / net income", "EPS"]
    report = grid("INIT", columns)
    capex, share, income, loss, eps = report.cells
    assert (capex.value, capex.period) == (20 * M, "FY2024")
    assert (
        "falls back to FY2024, as there is none for the twelve months to 2025-06-30" in capex.note
    )
    assert (share.value, share.period, share.note) == (Decimal("0.05"), "FY2024", capex.note)
    assert "$20 million (FY2024)⁽¹⁾" in report.markdown and "⁽¹⁾ It falls back" in report.markdown
    assert income.note == "net income includes noncontrolling interests"
    assert "not meaningful" in loss.missing
    assert (eps.value, eps.period) == (4, "TTM to Q2 FY2025")


def test_a_period_that_is_given_has_no_stand_in(sec):
    columns = ["revenue", "capex", "revenue / total assets", "revenue FY2023"]
    revenue, capex, turns, own = grid("INIT", columns, period="Q2 FY2025").cells
    assert (revenue.value, revenue.period) == (150 * M, "Q2 FY2025")
    assert capex.value is None and capex.missing
    assert (round(turns.value * 950), turns.period) == (500, "TTM to Q2 FY2025")
    assert own.value == 400 * M


FORMULAS = {
    "(operating cash flow - capex)/revenue*100": (140 / 7.8, "%"),
    "net_income-capex": (62 * M, "USD"),
    "revenue growth + net margin": (160 / 6.2 + 10, "%"),
    "revenue * (1 - net margin)": (702 * M, "USD"),
    "revenue * 10%": (78 * M, "USD"),
    "net margin - 2.5%": (7.5, "%"),
    "revenue FY2024 / revenue FY2022 - 1": (780 / 460 - 1, None),
    "net income / equity in FY2023": (62 / 340, "x"),
    "net income / average total assets": (78 / 1520, "x"),
    "equity / revenue * 365": (420 / 780 * 365, "days"),
    "(revenue - capex) margin": (764 / 7.8, "%"),
    "Revenue ($m)": (ACME, "USD"),
    "2-year revenue CAGR": (((780 / 460) ** 0.5 - 1) * 100, "%"),
    "Twice = 2 × revenue": (2 * ACME, "USD"),
}
DECLINED = {
    "revenue + net margin": "differ in unit",
    "net margin - 5": "write it with %",
    "revenue /": "missing or misplaced",
    "revenue 2022 to 2024": "it has 3 figures",
    "margins": "it names 3 figures",
    "prior year revenue": "name its period",
    "revenu": "did you mean revenue?",
    "revenue estimate": "--estimates",
    "market cap": "no provider has a quote",
    "revenue / (capex - capex)": "not above zero",
}


def test_formulas_as_analysts_write_them(sec):
    report = grid("ACME", [*FORMULAS, *DECLINED])
    figures = {figure.id: figure for figure in report.figures}
    for cell, (value, unit) in zip(report.cells, FORMULAS.values(), strict=False):
        assert (float(cell.value), cell.unit) == (pytest.approx(value, rel=1e-4), unit), cell
        if (figure := figures[cell.figure]).inputs:
            inputs = {f"x{n}": figures[one].value for n, one in enumerate(figure.inputs)}
            assert round(evaluate(figure.expression, inputs), 6) == cell.value
    for cell, cause in zip(report.cells[len(FORMULAS) :], DECLINED.values(), strict=True):
        assert cell.value is None and cause in cell.missing, cell
    assert report.cells[len(FORMULAS) - 1].column == "Twice"


def test_the_users_prices_and_estimates_are_columns_and_operands(sec):
    Path("own.csv").write_text(
        "My list\n\nTicker;Price;Target;EPS 2026E\nINIT;50,0;60;5\nAcme Corp;12,5;;\n"
    )
    columns = ["price", "price / EPS", "P/E", "price / EPS FY2026E", "target / price - 1", "EPS"]
    report = grid(["Initech", "ACME"], columns, estimates="own.csv")
    values = [cell.value for cell in report.cells]
    assert values[:6] == [50, Decimal("12.5"), Decimal("12.5"), 10, Decimal("0.2"), 4]
    cells = by_place(report)
    note = cells["Initech", "price / EPS"].note
    assert note == "price is from your file, with no date, taken to be in USD"
    assert cells["ACME", "target / price - 1"].missing == "target: your file does not have it"
    price = next(f for f in report.figures if f.id == cells["ACME", "price"].figure)
    passage = next(p for p in report.evidence if p.digest == price.spot.passage)
    assert passage.table.rows[price.spot.row][price.spot.column] == "12.5"
    assert cells["ACME", "price"].source.endswith("/own.csv")


def test_a_multiple_is_of_twelve_months_though_the_grid_is_of_a_quarter(sec):
    Path("own.csv").write_text("Ticker,Price\nINIT,50\nACME,1\n")
    [cell] = grid("INIT", "P/E", estimates="own.csv", period="Q2 FY2025").cells
    assert (cell.value, cell.period) == (Decimal("12.5"), "TTM to Q2 FY2025")


def test_a_price_in_another_currency_is_not_divided_by_earnings(sec):
    Path("own.csv").write_text("Ticker,Price,Currency\nINIT,50,EUR\nACME,1,EUR\n")
    [cell] = grid("INIT", "price / EPS", estimates="own.csv").cells
    assert "different currencies (EUR, USD)" in cell.missing


def test_a_fiscal_years_price_is_that_of_its_last_day_and_a_quote_gives_its_own(sec, monkeypatch):
    with YahooServer() as yahoo:
        monkeypatch.setenv("YAHOO_BASE_URL", yahoo.url)
        monkeypatch.setenv("DEEP_INQUIRE_FINANCE", "sec,yahoo")
        yahoo.chart("GLBX", {"2024-12-31": 10, "2025-01-31": 11})
        yahoo.quote("INIT", 80, str(date.today()))
        [dated] = grid("GLBX", "price", period="FY2025").cells
        [multiple] = grid("INIT", "price / EPS").cells
    assert (dated.value, dated.period) == (11, "2025-01-31")
    assert (multiple.value, multiple.note) == (20, f"price is of {date.today()}")


def test_a_failed_provider_costs_its_own_cells_and_an_added_column_redoes_only_those(sec, home):
    path = "/api/xbrl/companyfacts/CIK0000000002.json"
    facts, sec.replies[path] = sec.replies[path], (403, "Forbidden")
    first = grid(["ACME", "GLBX"], "revenue")
    acme, globex, _ = first.cells
    assert first.status == "partial" and acme.value == ACME
    assert "HTTP 403" in globex.missing and globex.unfinished

    sec.replies[path] = facts
    second = grid([], "net income", earlier=first.id)
    assert [cell.value for cell in second.cells[:4]] == [ACME, 78 * M, GLOBEX, 238 * M]
    assert second.cells[4].value == (ACME + GLOBEX) / 2
    steps = {node.title for node in second.tree}
    assert {"Acme: net income", "Globex: revenue, net income"} <= steps


def test_documents_come_first_and_providers_fill_their_gaps(sec):
    Path("filings").mkdir()
    Path("filings/a.html").write_text(annual(2024, (500, 400), (2, 1), company="ACME CORP"))
    Path("filings/b.html").write_text(annual(2025, (300, 250), (2, 1)))
    columns = ["revenue", "Marine revenue growth", "equity"]
    rows = ["ACME", "Norvik", "GLBX", "filings/b.html", "c.pdf"]
    cells = by_place(grid(rows, columns, docs=["filings"]))
    assert "no such file" in cells["c.pdf", "revenue"].missing
    assert cells["ACME", "revenue"].value == 500 * M
    assert cells["ACME", "revenue"].source.endswith("a.html")
    assert cells["ACME", "Marine revenue growth"].value == 25
    assert cells["ACME", "equity"].value == 420 * M
    assert cells["ACME", "equity"].note == "from SEC EDGAR, as your documents do not have it"
    assert cells["Norvik", "revenue"].value == cells["b.html", "revenue"].value == 300 * M
    assert cells["Norvik", "equity"].value is None
    assert cells["GLBX", "revenue"].value == GLOBEX


def test_a_segment_is_read_from_the_companys_own_filing(sec, monkeypatch):
    monkeypatch.setenv("DEEP_INQUIRE_ALLOW_NETS", "127.0.0.0/8")
    recent = {"form": ["10-K"], "accessionNumber": ["1-25-1"], "primaryDocument": ["k.htm"]}
    recent |= {"filingDate": ["2025-02-04"], "reportDate": ["2024-12-31"]}
    sec.replies["/submissions/CIK0000000001.json"] = {"filings": {"recent": recent}}
    staff = "<p>At year end we had 2,400 full-time employees.</p>"
    filing = annual(2024, (780, 620), (2, 1), company="ACME CORP", more=staff)
    sec.replies["/Archives/edgar/data/1/1251/k.htm"] = filing
    share, words = grid("ACME", ["Rail revenue / revenue * 100", "employees"]).cells
    assert (round(share.value, 1), share.source) == (Decimal("12.8"), words.source)
    assert words.text == "Quotation: “At year end we had 2,400 full-time employees.”"


def test_with_no_web_nothing_is_fetched_and_users_text_stays_text_in_csv(sec):
    columns = ["revenue", "=cmd|' /C calc'!A0", "-revenue"]
    report = grid(["AAPL", "@SUM(A1)", "Nvidia"], columns, docs=[EXAMPLES], no_web=True)
    assert sec.requests == []
    rows = list(csv.reader(io.StringIO(export(report, "csv").decode("utf-8-sig"))))
    assert rows[0][:5] == ["row", "revenue", "'" + columns[1], "'-revenue", "revenue: unit"]
    assert rows[1][:4] == ["AAPL", "416161000000", "", "-416161000000"]
    assert [row[0] for row in rows[2:]] == ["'@SUM(A1)", "Nvidia", "Median"]


@pytest.mark.parametrize(
    ("rows", "columns", "options", "cause"),
    [
        ([f"T{n}" for n in range(101)], ["revenue"], {}, "The most is 100 rows"),
        ([f"T{n}" for n in range(60)], [f"c{n}" for n in range(20)], {}, "1,000 cells"),
        (["ACME"], ["revenue" * 200], {}, "at most 1,000 characters"),
        (["ACME"], [], {}, "needs its columns"),
        (["ACME"], ["revenue"], {"period": "soon"}, "'soon' is not a period"),
        (["ACME"], ["revenue"], {"earlier": "abc"}, "abc"),
        ([f"T{n}" for n in range(70)], ["Who?", "Why?", "How?"], {}, "210 questions"),
        (["ACME"], ["price"], {"estimates": "none.csv"}, "no file 'none.csv'"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_work(sec, rows, columns, options, cause):
    with pytest.raises(UsageError, match=cause):
        grid(rows, columns, **options)
    assert facts_fetched(sec) == [] == sec.requests


def test_real_filers_against_their_tags(data, monkeypatch):
    from benchmarks.grid import DEVELOPMENT, Filed

    with sec_serving(monkeypatch, folder=data / "sec"):
        report = grid(["UAA", "LPA"], list(DEVELOPMENT))
    filed = {ticker: Filed(data / "sec", ticker) for ticker in ("UAA", "LPA")}
    for cell in report.cells[:20]:
        expected = DEVELOPMENT[cell.column](filed[cell.row])
        assert float(cell.value) == pytest.approx(expected, rel=1e-3), cell
