"""The last few quarters are all given, or the report says how many there are."""

from datetime import date

import pytest

from deep_inquire import research
from deep_inquire.facts.request.reading import read_request
from tests.answers.asking import consult, given
from tests.facts.filings import filing, titled

M = 10**6


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "reports").mkdir()
    for day, now, before in (("March 31", 110, 90), ("June 30", 120, 95)):
        rows = f"""Three Months Ended {day}, | 2025 | 2024
            Revenue | ${now} | ${before}
            Operating income | 20 | 18
            Net income | 12 | 11"""
        balances = f"| {day}, 2025 | December 31, 2024\nTotal assets | $700 | $650"
        body = titled("Consolidated Statements of Income", rows)
        body += titled("Consolidated Balance Sheets", balances)
        body += "<p>Norvik said that advertising brought new customers to its ferries.</p>"
        (folder / f"{day}.html").write_text(
            filing(body, form="10-Q", ended=f"{day}, 2025"), "utf-8"
        )
    return folder


@pytest.mark.parametrize(
    "question",
    [
        "Apple's last 3 earnings releases",
        "Apple's revenue in the last three quarterly earnings reports",
        "Apple's revenue in its 3 most recent earnings press releases",
        "Apple's revenue in the past 3 quarterly reports",
    ],
)
def test_releases_are_counted_as_quarters(question):
    [asked] = read_request(question, date(2025, 9, 1)).asked
    assert (asked.when.count, asked.when.unit, asked.terms[0].words) == (3, "quarter", "")


def test_a_quarter_of_the_year_before_is_not_one_of_the_last(folder, home):
    reason, *values = given(consult("Norvik revenue in the last 3 quarters", [folder], home))
    assert values == [110 * M, 120 * M]
    assert "only 2 of those 3 periods" in reason


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Norvik revenue in the last 3 earnings releases", "only 2 of those 3 periods"),
        ("Show Norvik's last 3 earnings releases", "only 2 of those 3 periods"),
        (
            "What did Norvik say about advertising in the last 3 earnings releases?",
            "only 2 of the last 3 quarters: Q1 FY2025, Q2 FY2025",
        ),
    ],
)
def test_the_report_says_that_some_are_missing(folder, question, said):
    assert said in research(question, docs=[str(folder)], no_web=True).markdown
    assert (
        "only 2"
        not in research(question.replace("3", "2"), docs=[str(folder)], no_web=True).markdown
    )


def test_each_real_release_is_given(data, home):
    paths = sorted(data.glob("edgar/releases/PEPSICO*"))
    found = given(consult("Summarize PepsiCo's last 3 earnings releases", paths, home))
    assert found[:6] == [value * M for value in (27996, 17846, 22322, 518, 1932, 2748)]


def test_a_quarter_that_two_releases_give_counts_once(data, home):
    paths = sorted(data.glob("edgar/releases/EBAY*"))
    reason, *values = given(consult("eBay revenue over the last 3 quarters", paths, home))
    assert values == [2510 * M, 2540 * M]
    assert "only 2 of those 3" in reason
