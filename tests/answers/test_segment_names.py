"""A segment is not taken for another company, and is found by the name that people have for it."""

import pytest

from tests.answers.asking import consult, given
from tests.answers.test_breakdowns import HEAD, INCOME
from tests.facts.filings import filing, titled

M = 10**6
SEGMENTS = titled(
    "Operating Segments",
    f"""{HEAD}
    Revenues: | |
    Otto's Ferries U.S. | $300 | $250
    Rail Freight Services | 150 | 110
    Outlet | 50 | 40
    Total revenues | $500 | $400""",
)


@pytest.fixture
def ask(tmp_path, home):
    def ask(question, company="NORVIK CORPORATION"):
        (path := tmp_path / "annual.html").write_text(filing(INCOME + SEGMENTS, company), "utf-8")
        return given(consult(question, [path], home))

    return ask


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("What was Otto's Ferries' revenue in 2025?", [300]),
        ("Otto’s Ferries revenue in 2024", [250]),
        ("What was Outlet's revenue in 2025?", [50]),
        ("Norvik's RFS revenue in 2025", [150]),
        ("Norvik's segment revenue in 2025", [300, 150, 50]),
    ],
)
def test_a_segment_is_its_company_s(ask, question, right):
    assert ask(question) == [value * M for value in right]


@pytest.mark.parametrize("name", ["Otto's Garden Centers", "O'Dwyer", "Telmar"])
def test_another_company_is_declined_by_its_whole_name(ask, name):
    [reason] = ask(f"What was {name}'s revenue in 2025?")
    assert reason.startswith(f"{name} revenue for 2025: no document here is about {name} (")


def test_a_company_is_known_by_a_first_word_with_an_apostrophe(ask):
    assert ask("Greta's revenue in 2025", company="Greta's Garden Centers, Inc.") == [500 * M]


@pytest.mark.parametrize(
    ("question", "files", "right"),
    [
        ("What was Sam's Club's revenue in fiscal 2025?", "edgar/html/wmt-10-k-2025*", [92561]),
        ("Sam's Club net sales in fiscal 2025", "edgar/html/wmt-10-k-2025*", [90238]),
        ("Sam's Club operating income in fiscal 2025", "edgar/html/wmt-10-k-2025*", [2404]),
        ("Frito-Lay's operating profit in Q2 2023", "edgar/releases/PEPSICO_2023Q2*", [1647]),
        ("Nike footwear revenue in fiscal 2023", "filings/pdfs/NIKE_2023*", [35290]),
        (
            "JPMorgan Commercial Banking net income in Q2 2023",
            "filings/pdfs/JPMORGAN_2023Q2*",
            [1208],
        ),
    ],
)
def test_real_segments(data, home, question, files, right):
    assert given(consult(question, sorted(data.glob(files)), home)) == [v * M for v in right]
