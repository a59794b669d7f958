"""A document says whose it is, and what its parts are."""

from datetime import date

import pytest

from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import split_passages
from tests.facts.filings import filing
from tests.reading.files import read

ITEMS = filing(
    "<p><b>PART I</b></p><p><b>Item 1. Business</b></p><p>Norvik makes sensors for ships.</p>"
    "<p><b>Item 1A. Risk Factors</b></p><p>Storms may close the port for weeks.</p>"
    "<p><b>Item 2. Properties</b></p><p>Norvik leases one plant.</p>"
)


def test_the_cover_counts_and_the_file_name_does_not():
    identity = read("talmar-10-Q-2019.html", filing("<p>We make sensors.</p>")).identity
    assert (identity.company, identity.form) == ("Norvik", "10-K")
    assert (identity.end, identity.fiscal_year) == (date(2025, 12, 31), 2025)


def test_a_note_that_only_mentions_a_filing_is_nobody_s():
    note = "# Norvik\n\nFigures are from Norvik's Form 10-K for the year ended December 31, 2025."
    assert read("NORVIK_2025_10K.md", note).identity.company == ""


@pytest.mark.parametrize("name", ["1A", "item 1a", "Risk Factors"])
def test_a_section_is_read_by_its_item_or_its_title(cli, tmp_path, name):
    (path := tmp_path / "a.html").write_text(ITEMS, "utf-8")
    text = cli("read", path, "--section", name).stdout
    assert "Storms" in text and "sensors" not in text and "leases" not in text


def test_an_unknown_section_is_refused_with_those_that_there_are(cli, tmp_path):
    (path := tmp_path / "a.html").write_text(ITEMS, "utf-8")
    done = cli("read", path, "--section", "7A")
    assert done.returncode and "7A" in done.stderr and "Risk Factors" in done.stderr


@pytest.mark.parametrize(
    "text",
    ["---\nversion: 2.10\n---\n# Berth policy\nPay monthly.", "# Berth policy\n\nVersion 2.10"],
)
def test_any_other_document_has_its_version(text):
    assert read("policy.md", text).identity.version == "2.10"


def test_an_index_of_notes_opens_no_note():
    index = "".join(f"<p><b>Note {n} - Debt</b></p><p>{60 + n}</p>" for n in (1, 2))
    body = f"<p><b>Item 8. Financial Statements</b></p>{index}<p>The statements come first.</p>"

    passages = split_passages(extract(filing(body).encode(), url="file:///a.html"), "document")

    [first] = [passage for passage in passages if "come first" in passage.text]
    assert "Item 8" in first.heading and "Note" not in first.heading


def test_a_release_whose_tables_give_no_day_ends_when_its_opening_says():
    text = (
        "# Norvik Reports First Quarter 2025 Results\n\nOSLO, April 26, 2025 -- Norvik Inc. "
        "(Nasdaq: NRVK) today reported results for its first quarter ended March 31, 2025."
    )
    identity = read("release.md", text).identity
    assert (identity.end, identity.year_end) == (date(2025, 3, 31), date(2024, 12, 31))
