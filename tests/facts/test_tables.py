"""Each printed number gets its size, unit and period, or is left unknown."""

from datetime import date
from decimal import Decimal

import pytest

from deep_inquire.facts.metrics import metric_printed_as
from deep_inquire.facts.passages import tables_of
from deep_inquire.types.evidence import Passage
from tests.chunks import parse
from tests.facts.filings import fact, facts_of, filing, table, titled
from tests.reading.files import CASES, case

M = 10**6
INCOME = filing(
    titled(
        "Consolidated Statements of Income",
        """
        | 6*Year Ended December 31,
        | 3*2025 | 3*2024
        Revenue | $ | 5,200 | | $ | 4,900 |
        Other expense | | (35 | ) | | (41 | )
        Net income | $ | 402 | | $ | 371 |
        Gross margin | | 61.5 | % | | 61.2 | %
        Diluted earnings per share | $ | 2.51 | | $ | 2.29 |
        Shares used in computing diluted earnings per share | | 160,100 | | | 162,300 |
        """,
        "(In millions, except number of shares, which are in thousands, and per share amounts)",
    )
)


@pytest.mark.parametrize(
    ("printed", "value", "unit"),
    [
        ("5,200", 5200 * M, "USD"),
        ("(35)", -35 * M, "USD"),
        ("61.5%", Decimal("61.5"), "%"),
        ("2.51", Decimal("2.51"), "USD/shares"),
        ("160,100", 160_100_000, "shares"),
    ],
)
def test_each_row_has_its_own_scale_and_unit(printed, value, unit):
    found = fact(INCOME, printed)
    assert (found.value, found.unit, found.entity) == (value, unit, "Norvik")
    assert (found.start, found.end) == (date(2025, 1, 1), date(2025, 12, 31))


def test_three_and_six_months_stand_side_by_side():
    rows = """
        | 2*Three Months Ended June 30, | 2*Six Months Ended June 30,
        | 2025 | 2024 | 2025 | 2024
        Revenue | $130 | $120 | $255 | $236
        Net income | 11 | 9 | 21 | 17
    """
    html = filing(titled("Statements of Income", rows), form="10-Q", ended="June 30, 2025")
    spans = [(str(f.start), str(f.end)) for f in facts_of(html) if f.metric == "revenue"]
    assert spans == [
        ("2025-04-01", "2025-06-30"),
        ("2024-04-01", "2024-06-30"),
        ("2025-01-01", "2025-06-30"),
        ("2024-01-01", "2024-06-30"),
    ]


def test_a_year_of_53_weeks_starts_the_day_after_the_last_one_ended():
    rows = """
        Years ended | September 30, 2023 | September 24, 2022
        Revenue | $383 | $394
        Net income | 97 | 99
    """
    html = filing(titled("Statements of Operations", rows), ended="September 30, 2023")
    assert (fact(html, "383").start, fact(html, "383").end) == (
        date(2022, 9, 25),
        date(2023, 9, 30),
    )


def test_a_balance_has_no_start_and_a_heading_row_names_those_below_it():
    rows = """
        | December 31, 2025 | December 31, 2024
        Current assets: | |
        Cash and cash equivalents | $80 | $64
        Inventories | 45 | 41
        Total current assets | 125 | 105
    """
    found = fact(filing(titled("Consolidated Balance Sheets", rows)), "45")
    assert (found.path, found.metric) == (("Current assets", "Inventories"), "inventory")
    assert (found.start, found.end) == (None, date(2025, 12, 31))


def test_a_table_that_states_no_scale_is_not_given_one():
    stated = titled("Statements of Income", "| 2025 | 2024\nRevenue | $5,200 | $4,900")
    prose = f"<p>{'Our leases run for many years, and some of them can be renewed. ' * 3}</p>"
    unstated = table("| 2025 | 2024\nLease cost | $310 | $290\nSublease income | $12 | $11")
    assert fact(filing(stated + prose + unstated), "310").value is None


def test_a_line_of_its_own_is_no_part_of_the_group_above_it():
    rows = """
        | 2025 | 2024
        Cost of revenues | |
        Marine | $300 | $280
        Gross profit, Marine | $150 | $140
    """
    html = filing(titled("Results", rows))
    assert (fact(html, "300").metric, fact(html, "300").segment) == ("cost_of_revenue", "Marine")
    assert fact(html, "150").metric != "cost_of_revenue"


def test_raised_marks_and_powers_in_a_page_stay_apart_from_its_numbers():
    text = case("superscript.html").text
    assert all(kept in text for kept in ("250²", "900³", "70⁴", "10⁶"))
    facts = facts_of((CASES / "superscript.html").read_text("utf-8"))
    assert [f.value for f in facts if f.row is not None] == [412 * M, 388 * M, 40 * M, 37 * M]


def test_struck_prices_are_left_out():
    text = case("strike.html").text
    assert all(f"costs ${price} a month" in text for price in (75, 175, 275, 375))


def test_the_command_lists_a_file_s_figures(cli, tmp_path):
    (path := tmp_path / "scan0001.html").write_text(INCOME, "utf-8")
    rows = parse(cli("read", path, "--figures", "--json").stdout)
    assert (
        rows[0].items()
        >= {
            "printed": "$5,200",
            "value": 5200 * M,
            "unit": "USD",
            "entity": "Norvik",
            "segment": None,
            "label": "Revenue",
            "start": "2025-01-01",
            "end": "2025-12-31",
            "page": None,
        }.items()
    )
    assert len(rows) == 12


@pytest.mark.parametrize(
    ("label", "metric"),
    [
        ("Total liabilities and stockholders’ equity", None),
        ("Total Acme stockholders’ equity", "equity"),
        ("Shares used in computing diluted net income per share", "diluted_shares"),
        ("Diluted net income per share", "eps_diluted"),
    ],
)
def test_a_label_that_only_ends_like_a_line_is_not_that_line(label, metric):
    assert getattr(metric_printed_as(label), "name", None) == metric


def test_a_long_term_amount_is_no_term_of_years():
    rows = "| 2025 | 2024\nCash | $500 | $400\nTaxes payable (long-term) | 12 | 9"

    assert fact(filing(titled("Consolidated Balance Sheets", rows)), "12").value == 12 * 10**6


def test_a_tables_first_group_does_not_name_the_rows_after_another():
    text = """| | 2025 | 2024 |
|---|---|---|
| Revenues: | | |
| Marine | 900 | 850 |
| Depreciation: | | |
| Marine | 128 | 124 |
| Total shipping | 128 | 124 |
| Corporate | 131 | 134 |"""
    [(_, facts)] = tables_of(Passage(url="", text=text))
    assert {one.metric for one in facts if one.label == "Corporate"} == {""}


def test_a_unit_line_among_the_rows_leaves_the_amounts_for_each_share_alone():
    text = """| | 2025 | 2024 |
|---|---|---|
| (In millions except per share data) | | |
| OPERATIONS | | |
| Revenue | $35,410 | $41,863 |
| PER SHARE DATA | | |
| Basic net income | $0.28 | $1.51 |
| Cash dividends | 1.48 | 1.40 |"""
    [(_, facts)] = tables_of(Passage(url="", text=text))
    assert (facts[-1].value, facts[-1].unit) == (Decimal("1.40"), "USD/shares")


def test_a_table_of_statistics_takes_no_scale_from_the_one_before_it():
    money = titled("Results", "Year | 2025 | 2024\nRevenue | $5,200 | $4,900")
    rows = (
        "| 2025 | 2024\nTon-miles (billions) | 847.4 | 837.5\nTrain length (feet) | 9,469 | 9,356"
    )
    html = filing(money + table(rows))

    assert fact(html, "847.4").value == 847_400 * M
    assert fact(html, "9,469").value is None


def test_a_dash_under_a_total_is_zero_only_where_the_parts_cancel_out():
    rows = """Year Ended December 31, 2025 | Marine | Rail | Consolidated
        Members | 44,738 | 30,024 | —
        Internal sales | 120 | (120) | —
        Revenue | $410 | $195 | $605"""
    facts = facts_of(filing(titled("Segments", rows, "(in thousands)")))

    assert [one.value for one in facts if one.heading.endswith("Consolidated")] == [
        None,
        0,
        605_000,
    ]
