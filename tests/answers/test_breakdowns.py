"""A breakdown is one run of cells that adds up to the company, not all that looks like a part."""

import pytest

from tests.answers.asking import consult
from tests.facts.filings import filing, table, titled

HEAD = "Year Ended December 31, | 2025 | 2024"
INCOME = titled(
    "Consolidated Statements of Income",
    f"""{HEAD}
    Revenue | $500 | $400
    Cost of revenue | 200 | 190
    Operating income | 90 | 70
    Net income | 40 | 37""",
)


def two_way(year, marine, rail):
    return table(f"""Year Ended December 31, {year} (in millions) | Marine | Rail | Total
        Europe | ${marine - 50} | ${rail - 10} | ${marine + rail - 60}
        Asia | 50 | 10 | 60
        Net sales | ${marine} | ${rail} | ${marine + rail}""")


TWO_WAY = "<p><b>Note 9 - Segments</b></p><p>Net sales by geography were as follows:</p>"
TWO_WAY += two_way(2025, 380, 120) + two_way(2024, 304, 96)
REGIONS = titled(
    "Operating Segments",
    f"""{HEAD}
    Revenues: | |
    North America | $300 | $250
    Greater China | 150 | 110
    Total Norvik Brand | 450 | 360
    Outlet | 50 | 40
    Total Norvik, Inc. revenues | $500 | $400
    Earnings before interest and taxes: | |
    North America | $70 | $60
    Greater China | 30 | 20""",
)


@pytest.fixture
def ask(tmp_path, home):
    def ask(body, question):
        (path := tmp_path / "annual.html").write_text(filing(INCOME + body), "utf-8")
        return consult(question, [path], home)

    return ask


def parts(found):
    return [a.missing or (a.segment, a.period, float(a.value) / 10**6) for a in found.answers]


def test_each_year_s_table_gives_the_same_parts_whatever_stands_above_it(ask):
    assert parts(ask(TWO_WAY, "Norvik revenue by segment in 2024 and 2025")) == [
        ("Marine", "FY2024", 304),
        ("Marine", "FY2025", 380),
        ("Rail", "FY2024", 96),
        ("Rail", "FY2025", 120),
    ]


def test_the_columns_of_a_table_by_region_are_not_its_regions(ask):
    [reason] = parts(ask(TWO_WAY, "Norvik revenue by region in 2025"))
    assert "a breakdown by region could not be identified" in reason


def test_neither_a_subtotal_nor_a_part_of_one_segment_is_a_segment(ask):
    inner = (
        f"{HEAD}\nRevenues: | |\nShoes | $200 | $150\nHats | 100 | 100\nTotal revenues | 300 | 250"
    )
    found = ask(titled("North America Segment", inner) + REGIONS, "Norvik revenue by segment, 2025")
    assert [(name, value) for name, _, value in parts(found)] == [
        ("North America", 300),
        ("Greater China", 150),
        ("Outlet", 50),
    ]


def test_segments_that_are_places_stand_for_regions_and_a_printed_line_follows_them(ask):
    found = ask(REGIONS, "Norvik EBIT by region in 2025")
    assert [value for *_, value in parts(found)] == [70, 30]
    assert found.notes == (
        "Norvik's segments are given, as most are regions.",
        "Norvik's EBIT could not be identified for Outlet.",
    )


def test_a_year_that_was_not_read_is_not_said_to_be_absent_nor_replaced_by_another(ask):
    body = titled("Backlog", "Year Ended December 31, | 2024 | 2023\nOrder intake | $60 | $50")
    found = ask(body, "Norvik order intake from 2024 to 2025, year over year")
    reason, level = parts(found)
    assert "2025: it could not be identified here for that period" in reason
    assert level == (None, "FY2024", 60)


def test_in_total_and_by_segment_adds_no_years(ask):
    found = ask(TWO_WAY, "Norvik's revenue, in total and by segment, in 2024 and 2025")
    assert [value for *_, value in parts(found)] == [400, 500, 304, 380, 96, 120]


def by_segment(title, rows):
    head = "Year Ended December 31, 2025 | Marine | Rail | Total"
    return titled(title, f"{head}\n{rows}")


SEGMENTS = by_segment("Segment information", "Revenue | $380 | $120 | $500")
ACQUIRED = "Segment results of the acquired Telmar business"


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("operating income", "Operating income | $7 | $4 | $11"),
        ("operating income", "Revenue | $31 | $12 | $43\nOperating income | 7 | 4 | 11"),
        ("depreciation and amortization", "Depreciation and amortization | $7 | $4 | $11"),
        ("marketing expense", "Revenue | $31 | $12 | $43\nMarketing expense | 7 | 4 | 11"),
    ],
)
def test_a_line_of_an_acquired_business_is_not_the_segments(ask, line, row):
    [reason] = parts(ask(SEGMENTS + by_segment(ACQUIRED, row), f"Norvik {line} by segment, 2025"))
    assert "a breakdown by segment could not be identified" in reason


def test_with_no_statement_an_acquired_business_is_still_not_the_company(tmp_path, home):
    summary = titled("Highlights", f"{HEAD}\nRevenue | $500 | $400")
    acquired = by_segment(ACQUIRED, "Revenue | $31 | $12 | $43")
    (path := tmp_path / "annual.html").write_text(filing(summary + acquired), "utf-8")
    [reason] = parts(consult("Norvik revenue by segment in 2025", [path], home))
    assert "adds up to 43 million for FY2025, which is not the revenue" in reason


def test_profits_that_leave_out_central_costs_are_given_with_the_difference(ask):
    own = by_segment(
        "Segment information", "Revenue | $380 | $120 | $500\nOperating income | 80 | 30 |"
    )
    acquired = by_segment(ACQUIRED, "Revenue | $31 | $12 | $43\nOperating income | 7 | 4 | 11")
    found = ask(acquired + own, "Norvik operating income by segment in 2025")
    assert parts(found) == [("Marine", "FY2025", 80), ("Rail", "FY2025", 30)]
    assert found.notes == (
        "For FY2025 these parts add up to 110 million, and Norvik's own operating income is "
        "90 million.",
    )


def test_two_parts_of_one_name_are_told_apart_by_their_groups(ask):
    rows = f"""{HEAD.replace("2025 | 2024", "2025 Net sales | 2024 Net sales")}
        Europe: | |\nGermany | $210 | $150\nOther | 90 | 80\nTotal Europe | 300 | 230
        Asia: | |\nJapan | 130 | 120\nOther | 70 | 50\nTotal Asia | 200 | 170
        Total | $500 | $400"""
    found = ask(titled("Net sales by geographic area", rows), "Norvik revenue by region in 2025")
    assert {name: value for name, _, value in parts(found)} == {
        "Germany": 210,
        "Other Europe": 90,
        "Japan": 130,
        "Other Asia": 70,
    }


@pytest.mark.parametrize(
    ("question", "file", "right"),
    [
        (
            "JPMorgan revenue by segment in Q2 2023",
            "JPMORGAN_2023Q2_10Q",
            [17233, 12519, 3988, 4943, 3718, -1094],
        ),
        ("Nike revenue by product in fiscal 2023", "NIKE_2023_10K", [35290, 13933, 1755, 239]),
        ("Square revenue by segment in 2020", "BLOCK_2020_10K", [5968.386, 3529.192]),
    ],
)
def test_real_breakdowns(data, home, question, file, right):
    found = consult(question, [data / f"filings/pdfs/{file}.pdf"], home)
    assert [value for *_, value in parts(found)] == right


def test_a_table_of_another_measure_is_declined_with_its_total(data, home):
    path = data / "filings/pdfs/CORNING_2022_10K.pdf"  # its net sales were 14,189 million
    [reason] = parts(consult("Corning revenue by region in 2022", [path], home))
    assert "p. 106 adds up to 14,805 million for FY2022, which is not the revenue" in reason
