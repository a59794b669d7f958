"""Each range is read with its measure, basis and period, or not at all. It is July 2025."""

import tomllib
from pathlib import Path

import pytest

from deep_inquire.finance.earnings.releases import Release
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import split_passages
from tests.jobs.releases import in_short, outlook_of

CASES = tomllib.loads(Path(__file__).with_name("guidance_wordings.toml").read_text("utf-8"))
GIVES = CASES["sentences"] | {layout["text"]: layout["gives"] for layout in CASES["layouts"]}


def read(text, **more):
    return "; ".join(map(in_short, outlook_of(text, **more).statements))


@pytest.mark.parametrize("text", GIVES)
def test_a_range_is_read_as_it_is_meant(text):
    assert read(text) == GIVES[text]


@pytest.mark.parametrize("sentence", CASES["no_range"])
def test_a_number_that_is_not_surely_a_new_range_gives_none(sentence):
    assert read(sentence) == ""


def test_after_a_fourth_quarter_the_full_year_is_the_next():
    text = "We expect full-year revenue of $2 billion and first quarter revenue of $450 million."
    assert read(text, quarter=4) == "FY2026 revenue 2000; Q1 FY2026 revenue 450"


@pytest.mark.parametrize(
    ("opening", "issued"),
    [
        ("OSLO, Minn., July 24, 2025 /PRNewswire/ -- Norvik reported its results.", "2025-07-24"),
        ("OSLO--(BUSINESS WIRE)--Jul. 24, 2025-- Norvik reported its results.", "2025-07-24"),
        ("24 July 2025", "2025-07-24"),
        ("The ex-dividend date will be September 6, 2025.", "None"),
        ("There will be a call on Thursday, July 24, 2025, at noon.", "None"),
    ],
)
def test_a_release_is_dated_by_its_dateline_and_by_no_other_date(opening, issued):
    page = f"<h1>Norvik Reports Second Quarter 2025 Results</h1><p>{opening}</p><p>Sales rose.</p>"
    passages = split_passages(extract(page.encode(), url="file:///a.html"), "document")
    assert str(Release(passages, ("Norvik",)).issued) == issued


def test_two_values_for_one_thing_are_both_left_unread_and_quoted():
    outlook = outlook_of("We expect 2025 EPS of $3.00. We expect 2025 EPS of $3.20.")
    assert outlook.statements == ()
    assert [one.text for one in outlook.unread] == [
        "We expect 2025 EPS of $3.00.",
        "We expect 2025 EPS of $3.20.",
    ]
