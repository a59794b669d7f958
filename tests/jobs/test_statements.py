"""Statements joined across filings."""

import gzip
import json
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

import deep_inquire
from deep_inquire.errors import UsageError
from deep_inquire.finance.statements.rows import remarks
from tests.jobs.acme_filings import cash, filing, flows, renamed, report_on, split
from tests.servers.sec import SecServer

MILLION = 10**6


def lines(report, statement, label=None):
    rows = (row for row in report.statement_rows if row.statement == statement)
    return [row for row in rows if label in (None, row.label)]


def values(row):
    return {e.column.label: e.value / MILLION for e in row.entries if e.value is not None}


def entry(row, period):
    return next(one for one in row.entries if one.column.label == period)


def misses(report):
    checks = [row for row in report.statement_rows if row.kind == "check"]
    assert checks
    return {(r.label, period): by for r in checks for period, by in values(r).items() if by}


def test_years_are_joined_in_the_companys_own_order():
    report = report_on(filing(2022), filing(2024), filing(2023))
    rows = [row for row in lines(report, "income") if row.kind != "check"]
    assert [row.label for row in rows][:4] == [
        *("Net sales", "Cost of sales", "Gross profit", "Operating expenses")
    ]
    assert values(rows[0]) == {f"FY{y}": flows(y, 1, 4)["sales"] for y in range(2021, 2025)}
    assert [row.label for row in rows if row.kind == "total"] == [
        *("Gross profit", "Total operating expenses", "Income before income taxes", "Net income")
    ]
    operating, investing = lines(report, "cash", "Other")
    assert values(operating)["FY2021"] == flows(2021, 1, 4)["other"]
    assert values(investing)["FY2021"] == flows(2021, 1, 4)["other investing"]
    assert lines(report, "balance", "Assets, less liabilities and equity") and not misses(report)


def test_each_value_is_a_figure_at_its_own_cell():
    report = report_on(filing(2023), filing(2024))
    figures = {figure.id: figure for figure in report.figures}
    tables = {passage.digest: passage.table for passage in report.evidence}
    printed = [(r, e) for r in report.statement_rows if r.kind != "check" for e in r.entries]
    assert len(printed) > 70
    for row, one in printed:
        figure = figures[one.figure]
        cells = tables[figure.spot.passage].rows[figure.spot.row]
        assert (cells[0].strip(), figure.value) == (row.label, one.value)
        assert cells[figure.spot.column] == figure.spot.printed


def test_the_latest_filing_stands_and_a_new_line_keeps_its_place():
    later = filing(2024, edit=split("Selling and administrative", "Restructuring", 250))
    report = report_on(filing(2023), later)
    labels = [row.label for row in lines(report, "income")]
    assert labels[5:8] == [
        "Selling and administrative",
        "Restructuring",
        "Total operating expenses",
    ]
    (selling,) = lines(report, "income", "Selling and administrative")
    first = flows(2023, 1, 4)["selling"]
    assert values(selling)["FY2023"] == first - 250
    assert f"Recast from {first:,} in Acme" in remarks(selling, entry(selling, "FY2023"))
    assert not misses(report)


def test_a_dropped_line_stays_in_its_section_and_is_not_counted_twice():
    report = report_on(filing(2023, edit=split("Depreciation", "Impairment", 250)), filing(2024))
    labels = [row.label for row in lines(report, "cash")]
    assert labels[2:5] == ["Depreciation", "Impairment", "Other"]
    (dropped,) = lines(report, "cash", "Impairment")
    assert values(dropped) == {"FY2022": 250}
    assert "later filing does not print it" in remarks(dropped, entry(dropped, "FY2023"))
    assert not misses(report)


def test_a_renamed_line_is_joined_by_its_values_and_never_on_a_guess():
    edit = renamed("Research and development", "Technology")
    (joined,) = lines(report_on(filing(2023), filing(2024, edit=edit)), "income", "Technology")
    assert len(values(joined)) == 3 and joined.other_labels == ("Research and development",)

    apart = report_on(filing(2022), filing(2024, edit=edit))
    assert list(values(*lines(apart, "income", "Technology"))) == ["FY2023", "FY2024"]
    assert list(values(*lines(apart, "income", "Research and development"))) == ["FY2021", "FY2022"]


def test_a_name_that_goes_from_a_total_to_one_of_its_lines_is_two_lines():
    older = filing(2022, edit=renamed("Total operating expenses", "Other (income) costs"))
    report = report_on(
        older, filing(2024, edit=renamed("Selling and administrative", "Other (income) costs"))
    )
    assert [row.kind for row in lines(report, "income", "Other (income) costs")] == [
        "line",
        "total",
    ]


def test_one_name_as_an_asset_and_as_a_liability_is_two_lines():
    asset = filing(2022, edit=renamed("Goodwill", "Deferred taxes"))
    report = report_on(asset, filing(2024, edit=renamed("Long-term debt", "Deferred taxes")))
    assert [set(values(row).values()) for row in lines(report, "balance", "Deferred taxes")] == [
        *({1234}, {4321})
    ]


@pytest.mark.parametrize("years", [(2024,), (2023, 2024)])
def test_a_total_that_does_not_add_up_says_by_how_much(years):
    def misprint(lines, year):
        return renamed("Depreciation", "Depreciation", 70 * (year in years))(lines, year)

    total = "Net cash provided by operating activities, less its lines"
    assert misses(report_on(filing(2024, edit=misprint))) == {(total, f"FY{y}"): -70 for y in years}


def test_a_label_that_sounds_like_a_rate_or_a_total_is_still_a_line():
    for label in (
        "Income taxes (current and long-term)",
        "Cash from discontinued operating activities",
    ):
        report = report_on(filing(2024, edit=renamed("Other", label)))
        (row,) = lines(report, "cash", label)
        assert (row.kind, values(row)["FY2024"]) == ("line", flows(2024, 1, 4)["other"])
        assert not misses(report)


def test_the_parts_of_the_closing_cash_below_it_are_not_a_total_or_a_flow():
    def reconciled(own, year):
        if not (held := own.get("Cash at end of period")):
            return own
        return own | {
            "Unrestricted": held - 1_271 - year,
            "Restricted": 1_271 + year,
            "Total": held,
        }

    report = report_on(*(filing(2024, n, edit=reconciled) for n in (3, 4)), quarterly=True)
    (restricted,) = lines(report, "cash", "Restricted")
    assert restricted.kind == "line" and not misses(report)
    assert entry(restricted, "Q4 FY2024").value is None


def test_statements_that_follow_an_index_of_notes_are_found():
    above = "<h1>Note 23 - Segments</h1><h2>Acme and Subsidiaries</h2><h3>Consolidated"
    page = filing(2024).replace("<h2>Consolidated", above).replace("</h2><p>(In", "</h3><p>(In")
    assert len({row.statement for row in report_on(page).statement_rows}) == 3
    assert not report_on(page.replace("<h2>Acme and Subsidiaries</h2>", "")).statement_rows


def test_an_empty_cell_beside_its_year_to_date_is_nil():
    def once(own, year):
        is_to_date = own.get("Net sales") == flows(year, 1, 2)["sales"]
        return own | {"Settlement": 57 if is_to_date else None} if "Net sales" in own else own

    report = report_on(filing(2024, 2, edit=once), quarterly=True)
    assert values(*lines(report, "income", "Settlement"))["Q1 FY2024"] == 57


def test_shares_that_add_up_are_still_shares():
    counts = {"Average shares outstanding": 4_312, "Effect of options": 27}
    counts["Average shares outstanding, diluted"] = 4_339
    page = filing(2024, edit=lambda own, year: own | counts if "Net sales" in own else own)
    assert {row.unit for row in lines(report_on(page), "income") if row.label in counts} == {
        "shares"
    }


def test_a_small_subtotal_is_not_counted_with_its_lines():
    def discontinued(own, year):
        if "Net increase in cash" not in own:
            return own
        more = {"Sold": 11, "Closed": -3, "Net cash of discontinued operations": 8}
        pairs = [*own.items()]
        last = {name: value + 8 * ("beginning" not in name) for name, value in pairs[-3:]}
        return dict(pairs[:-3]) | more | last

    assert not misses(report_on(filing(2024, edit=discontinued)))


def test_a_second_balance_sheet_below_the_first_is_left_out():
    page = filing(2024)
    table = page.split("<h2>")[2].partition("</h2>")[2].partition("<tr><td>Retained")[0]
    title = "<h2>Consolidated Statements of Cash"
    page = page.replace(title, f"<h2>Consolidated Balance Sheets</h2>{table}</table>{title}")
    assert len(lines(report_on(page), "balance", "Total assets")) == 1


def test_quarters_that_are_not_printed_are_derived_but_never_per_share():
    report = report_on(*(filing(2024, number) for number in (1, 2, 3, 4)), quarterly=True)
    (sales,) = lines(report, "income", "Net sales")
    assert values(sales)["Q4 FY2024"] == flows(2024, 4, 4)["sales"]
    figure = next(f for f in report.figures if f.id == entry(sales, "Q4 FY2024").figure)
    assert (figure.expression, figure.period.start) == ("x0 - x1", date(2024, 10, 1))
    for number in (2, 3, 4):
        period = f"Q{number} FY2024"
        own = {row.label: values(row).get(period) for row in lines(report, "cash")}
        assert own["Depreciation"] == flows(2024, number, number)["depreciation"]
        assert own["Cash at beginning of period"] == cash(2024, number - 1)
        assert own["Cash at end of period"] == cash(2024, number)
    per_share = entry(*lines(report, "income", "Diluted earnings per share"), "Q4 FY2024")
    assert per_share.value is None and "cannot be subtracted" in per_share.note
    assert not misses(report)


def test_a_line_that_the_two_filings_may_mean_differently_is_not_derived():
    year = filing(2024, edit=split("Other", "Impairment", 250))
    report = report_on(filing(2024, 3), year, quarterly=True)
    other = entry(lines(report, "cash", "Other")[0], "Q4 FY2024")
    assert other.value is None and "“Impairment”" in other.note
    assert entry(*lines(report, "cash", "Impairment"), "Q4 FY2024").value is None
    assert entry(lines(report, "cash", "Other")[1], "Q4 FY2024").value is not None

    recast = filing(2024, edit=split("Depreciation", "Amortization", 250))
    report = report_on(filing(2023), filing(2024, 3), recast, quarterly=True)
    assert "recast" in entry(*lines(report, "cash", "Depreciation"), "Q4 FY2024").note


def test_costs_printed_with_the_other_sign_are_not_subtracted():
    def bracketed(lines, year):
        return lines | {name: -lines[name] for name in lines.keys() & {"Cost of sales"}}

    report = report_on(filing(2024, 3), filing(2024, edit=bracketed), quarterly=True)
    cost = entry(*lines(report, "income", "Cost of sales"), "Q4 FY2024")
    assert cost.value is None and "other signs" in cost.note


@pytest.mark.parametrize(
    ("period", "labels"),
    [
        ("2022 to 2023", ["FY2022", "FY2023"]),
        ("last 2 years", ["FY2023", "FY2024"]),
        ("fy24", ["FY2024"]),
        ("Q4 2024", ["9M FY2024", "Q4 FY2024", "FY2024"]),
    ],
)
def test_the_periods_asked_for(period, labels):
    report = report_on(filing(2023), filing(2024, 3), filing(2024), period=period)
    assert list(values(*lines(report, "income", "Net sales"))) == labels


def test_what_cannot_be_given_is_said(tmp_path):
    assert "no statements for 2019" in report_on(filing(2024), period="2019 to 2024").reason
    assert "Ask for quarters" in report_on(filing(2024, 2)).reason
    (tmp_path / "acme.html").write_text(filing(2024))
    other = deep_inquire.statements("Globex", docs=[tmp_path], no_web=True)
    assert other.status == "failed" and "Your filings are of Acme" in other.reason
    for period, cause in [("soon", "names none"), ("1990 to 2024", "at most 15 years")]:
        with pytest.raises(UsageError, match=cause):
            deep_inquire.statements("Acme", period=period)


def test_filings_are_fetched_from_the_sec_and_one_that_fails_costs_its_own_years(monkeypatch):
    years = (2024, 2023, 2022)
    with SecServer() as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        recent = {
            "form": ["10-K"] * 3,
            "accessionNumber": [f"1-{year}" for year in years],
            "filingDate": [f"{year + 1}-02-01" for year in years],
            "reportDate": [f"{year}-12-31" for year in years],
            "primaryDocument": ["k.htm"] * 3,
        }
        sec.replies["/submissions/CIK0000000001.json"] = {"filings": {"recent": recent}}
        for year in years[:2]:
            sec.replies[f"/Archives/edgar/data/1/1{year}/k.htm"] = filing(year)
        report = deep_inquire.statements("ACME")
        unknown = deep_inquire.statements("ZZZZ")
    assert unknown.status == "failed" and "There are no statements for ZZZZ" in unknown.reason
    assert list(values(*lines(report, "income", "Net sales"))) == ["FY2022", "FY2023", "FY2024"]
    assert report.status == "partial" and "12022/k.htm" in report.markdown


def test_the_command_updates_a_workbook(cli, tmp_path):
    for year in (2023, 2024):
        (tmp_path / f"{year}.html").write_text(filing(year))
    old, new = tmp_path / "old.xlsx", tmp_path / "new.xlsx"
    report = deep_inquire.statements("Acme", docs=[tmp_path / "2023.html"], no_web=True)
    assert "All 26 totals add up" in report.markdown
    deep_inquire.save_workbook(report, old)

    flags = ("--docs", tmp_path / "2024.html", "--no-web", "--json", "--update", old, "-o", new)
    done = cli("statements", "Acme", *flags, "--in-process")
    assert done.returncode == 0 and "Added FY2024." in done.stderr
    sales = json.loads(done.stdout.splitlines()[0])
    assert sales["values"][-1]["value"] == flows(2024, 1, 4)["sales"] * MILLION
    header = next(openpyxl.load_workbook(new).active.iter_rows(3, 3, values_only=True))
    assert header[3:] == ("FY2022", "FY2023", "FY2024")


def test_a_real_split_is_noted_on_both_sides(data):
    names = ("nvda-10-k-2024", "nvda-10-k-2025-02-26")
    pages = (gzip.decompress((data / f"edgar/html/{n}.html.gz").read_bytes()) for n in names)
    report = report_on(*(page.decode() for page in pages), company="NVDA")
    diluted = lines(report, "income", "Diluted")[0]
    assert (entry(diluted, "FY2024").value, entry(diluted, "FY2024").earlier) == (
        *(Decimal("1.19"), Decimal("11.93")),
    )
    assert "split" in entry(diluted, "FY2022").note and not entry(diluted, "FY2025").note
    assert not misses(report)
