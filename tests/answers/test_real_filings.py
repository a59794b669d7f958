"""Questions that the first release answered with a nearby figure."""

import pytest

from tests.answers.asking import consult, given

M = 10**6


@pytest.mark.parametrize(
    ("question", "files", "right"),
    [
        (
            "Boeing's free cash flow in Q2 2025",
            "edgar/html/[bk][ao]-10-q*",
            ["-$2.49 billion for the 6 months"],
        ),
        (
            "Nvidia's customer concentration in Q2 of fiscal 2026",
            "edgar/html/[an][av][pd][la]-10-q*",
            [23, 16],
        ),
        (
            "Tesla's 2024 automotive gross margin excluding regulatory credits",
            "edgar/html/tsla-10-k-2025*",
            [15.4],
        ),
        (
            "What was Corning's segment net income in 2022?",
            "filings/pdfs/CORNING_2022*",
            ["could not be identified"],
        ),
        ("CVS's total debt in 2018", "filings/pdfs/CVSHEALTH_2018*", [73429 * M]),
        ("Tesla's 2024 automotive segment gross margin", "edgar/html/tsla-10-k-2025*", [16.9]),
        (
            "capex as a share of revenue for Meta, Alphabet and Tesla",
            "edgar/html/[mgt]*-10-k-2025*",
            [22.6, 15.0, 11.6],
        ),
        (
            "Walmart's fiscal 2025 free cash flow after dividends and buybacks",
            "edgar/html/wmt-10-k-2025*",
            [1478 * M],
        ),
        (
            "Walmart's revenue by segment in fiscal 2025",
            "edgar/html/wmt-10-k-2025*",
            [465009 * M, 123363 * M, 92561 * M],
        ),
        ("Has Apple's revenue gone up or down since 2023?", "edgar/html/aapl-10-k*", [7750 * M]),
        ("Apple's cash conversion cycle", "edgar/html/aapl-10-k*", [-73.0]),
        ("iPhone units sold", "edgar/html/aapl-10-k*", ["could not be identified"]),
        ("Nike's total revenue in fiscal 2023", "filings/pdfs/NIKE_2023*", [51217 * M]),
        ("Intel's Q2 2023 revenue", "edgar/releases/INTEL*", ["the latest here is Q1 FY2023"]),
        ("PepsiCo's latest 2023 organic revenue guidance", "edgar/releases/PEPSICO*", [10]),
    ],
)
def test_the_thing_asked_is_given_or_declined(data, home, question, files, right):
    found = given(consult(question, sorted(data.glob(files)), home))
    for one, expected in zip(found, right, strict=True):
        assert expected in one if isinstance(expected, str) else one == expected


def test_operating_revenues_name_no_segment(data, home):
    paths = sorted(data.glob("edgar/html/unp-10-q*"))
    found = consult("What were Union Pacific's operating revenues in Q2 2025?", paths, home)
    assert given(found) == [6154 * M]
    assert "segment called" not in repr(found)
