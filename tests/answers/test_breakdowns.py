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
