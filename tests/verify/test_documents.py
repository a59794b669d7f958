"""Sentences against whole documents, as `check --docs` reads them."""

import asyncio
import json
from pathlib import Path

import pytest

from deep_inquire.cli.checking import check_report
from deep_inquire.settings import Settings

CASES = Path(__file__).with_name("cases")
TESTS = CASES.parents[1]


@pytest.fixture
def check(capsys):
    def run(report, *documents):
        docs = list(map(str, documents))
        asyncio.run(check_report(str(report), docs, Settings(), web=False, json=True))
        return list(map(json.loads, capsys.readouterr().out.splitlines()))

    return run


def rights(rows):
    """The source's value where a sentence is contradicted, and else its finding."""
    return [row["right"] or row["finding"] for row in rows]


@pytest.mark.parametrize(
    "table", [TESTS.parent / "examples" / "annual-results.csv", CASES / "exported-date.csv"]
)
def test_another_years_companys_or_columns_value_is_contradicted(check, table):
    rows = check(CASES / "wrong-year.md", table)
    assert {row["verdict"] for row in rows} == {"unsupported"}
    assert [right.removesuffix(" million") for right in rights(rows)] == [
        *["$383,285"] * 3,
        *["$72,880", "$130,497", "$680,985", "open", "$60,922", "$93,736"],
    ]
    assert rows[3]["place"].endswith("row “Nvidia, 2025”, column “Net income”")


def test_two_lines_of_a_cell_are_not_one_number(check):
    rows = check(CASES / "cell-breaks-claims.md", CASES / "cell-breaks.html")
    assert rights(rows) == ["confirmed", "140", "140"]


def test_a_table_keeps_its_years_and_unit_on_its_second_page(check):
    rows = check(CASES / "split-table-claims.md", CASES / "split-table.pdf")
    income, revenue = "$2,055 million", "$9,845 million"
    assert rights(rows) == ["confirmed", income, "confirmed", income, "confirmed", revenue]
    assert "page 2" in rows[0]["place"]


def test_a_hidden_draft_supports_nothing(check):
    says = "Norvik's revenue was ${} million in 2025.\n\n"
    Path("memo.md").write_text(says.format(480) + says.format(520))
    rows = check("memo.md", TESTS / "reading" / "cases" / "hidden.xlsx")
    assert rights(rows) == ["$520 million", "confirmed"]


def test_a_whole_annual_report(check, data):
    rows = check(CASES / "nike-claims.md", data / "filings" / "pdfs" / "NIKE_2023_10K.pdf")
    found = rights(rows)
    assert found[:3] == ["$2,283 million", "$2,283 million", "$21,608 million"]
    assert round(float(found[3].removesuffix("%"))) == 8
    assert found[4:] == ["rose from $8,420 million to $8,454 million", "confirmed", "confirmed"]


def test_a_quarters_release_with_the_one_before_beside_it(check, data):
    releases = [data / "edgar" / "releases" / f"SALESFORCE_2024Q{n}_EARNINGS.pdf" for n in (1, 2)]
    true = check(CASES / "salesforce-true.md", *releases)
    assert [row["claim"] for row in true if row["finding"] != "confirmed"] == []
    false = check(CASES / "salesforce-false.md", *releases)
    assert [row["claim"] for row in false if row["verdict"] != "unsupported"] == []
    assert (len(true), len(false)) == (13, 19)
    assert any("superseded" in row["reason"] for row in false)
