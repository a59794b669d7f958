from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.runs import Report
from deep_inquire.verify.differences import differences

URL = "https://example.com/a"
TABLE = """In millions

| | 2025 | 2024 |
|---|---|---|
| Revenue | {} | 880 |
| Net income | {} | 70 |"""


def passages(said):
    by_url = said if isinstance(said, dict) else {URL: said}
    return tuple(Passage(text=text, url=url, key="E1") for url, text in by_url.items())


def changes(*runs, question="What is new at Orbit?"):
    """Of the last run, against those before it."""
    earlier = [
        Report(id="", question="", markdown="", status="complete", evidence=passages(said))
        for said in reversed(runs[:-1])
    ]
    return differences(question, passages(runs[-1]), (), earlier)


@pytest.mark.parametrize(
    ("before", "now", "move"),
    [
        (
            "Orbit's revenue was $4.2 billion in 2024.",
            "Orbit's revenue was $4.5 billion in 2024.",
            "$4.2 billion → $4.5 billion",
        ),
        (
            "Orbit's revenue was $4.2 billion in 2024.",
            "In 2024 Orbit had sales of $4.5 billion.",
            "$4.2 billion → $4.5 billion",
        ),
        ("The policy rate is 5%.", "The policy rate is 5.25%.", "5% → 5.25%"),
        ("Basic costs $10. Pro costs $20.", "Basic costs $20. Pro costs $20.", "$10 → $20"),
        (
            "Orbit has 1,200 employees and 14 offices.",
            "Orbit has 1,201 employees and 14 offices.",
            "1,200 → 1,201",
        ),
        ("The reservoir is 61% full.", "The reservoir is 58% full.", "61% → 58%"),
        ("公司2024年营收为42亿元。", "公司2024年营收为45亿元。", "42亿元 → 45亿元"),
        (TABLE.format(900, 75), TABLE.format(910, 75), "Revenue, 2025: 900 → 910"),
        (TABLE.format(900, 75), TABLE.format(900, "(75)"), "Net income, 2025: 75 → (75)"),
        (
            "The Orbit rocket launches on 3 March 2026.",
            "The Orbit rocket launches on 10 April 2026.",
            "10 April 2026",
        ),
    ],
)
def test_a_moved_figure_is_the_one_change(before, now, move):
    [line] = changes(before, now)
    assert line.startswith("Moved: ") and move in line and line.endswith("[E1]")


@pytest.mark.parametrize(
    ("before", "now"),
    [
        (
            "Orbit's revenue was $4.2 billion in 2024.",
            "In 2024, sales at Orbit came to $4,200 million.",
        ),
        (
            "Orbit's revenue was $4.23 billion in 2024.",
            "Orbit made about $4.2 billion in revenue in 2024.",
        ),
        ("Orbit employs 1,200 people.", "The workforce numbers 1,200."),
        (
            "Orbit will close its Berlin office. Pro costs $20.",
            "Pro costs $20. The Berlin office of Orbit is closing.",
        ),
        (
            "Pro costs $20. Last updated 3 March 2026 at 10:15.",
            "Pro costs $20. Last updated 4 March 2026 at 11:40.",
        ),
        ("Pro costs $20. Basic costs $10.", "Pro costs $20."),
        (
            "Orbit's revenue was $4.2 billion in 2024.",
            {"https://other.example/": "Orbit had sales of $4.2 billion in 2024."},
        ),
        (
            "Pro costs $20.",
            {"https://other.example/": "Otters sleep 11 hours a day while holding hands."},
        ),
        (TABLE.format(900, 75), "Orbit's revenue was $900 million in 2025."),
    ],
)
def test_rewording_and_noise_are_no_change(before, now):
    assert changes(before, now) == ()


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("Orbit will build the plant in Ohio.", "Orbit will not build the plant in Ohio."),
        ("Demand for launches rose in Europe.", "Demand for launches fell in Europe."),
        ("Orbit's revenue rose 5% in 2024.", "Orbit's revenue fell 5% in 2024."),
    ],
)
def test_a_reversed_claim_is_shown_with_what_it_was(before, now):
    assert changes(before, now) == (f"Reversed: “{before}” → “{now}” [E1]",)


@pytest.mark.parametrize(
    "added",
    [
        "Orbit's revenue was $5.1 billion in 2025.",
        "Orbit's net income was $300 million in 2024.",
        "Regulators have grounded the whole fleet.",
        "The chief executive of Orbit is Bob Ray.",
    ],
)
def test_another_period_metric_or_claim_is_new(added):
    known = "Orbit's revenue was $4.2 billion in 2024. The chief executive of Orbit is Ann Lee."
    assert changes(known, f"{known} {added}") == (f"New: “{added}” [E1]",)


def test_two_figures_that_swap_have_both_moved():
    found = changes("Basic costs $10. Pro costs $20.", "Basic costs $20. Pro costs $10.")
    assert [line.split("”: ")[1] for line in found] == ["$10 → $20 [E1]", "$20 → $10 [E1]"]


def test_a_source_that_was_out_of_reach_is_compared_with_what_it_last_said():
    assert changes("Pro costs $20.", {}) == ()
    assert changes("Pro costs $20.", {}, "Pro costs $20.") == ()
    [line] = changes("Pro costs $20.", "Pro costs $25.", {}, "Pro costs $20.")
    assert "$25 → $20" in line


def test_structured_figures_are_compared_by_entity_metric_and_period():
    def revenue(year, value):
        period = Period(end=date(year, 12, 31), label=f"FY{year}")
        named = {"entity": "Orbit", "metric": "revenue", "unit": "USD", "currency": "USD"}
        return Figure(id=f"{year}{value}", key="F1", value=Decimal(value), period=period, **named)

    before = revenue(2023, "3e9"), revenue(2024, "4e9")
    now = replace(before[0], provider="Another"), revenue(2024, "4.1e9"), revenue(2025, "5e9")
    earlier = [Report(id="", question="", markdown="", status="complete", figures=before)]
    moved, new = differences("Revenue?", (), now, earlier)
    assert moved.startswith("Moved: Orbit revenue FY2024: $4") and "→ $4.1" in moved
    assert new.startswith("New: Orbit revenue FY2025: $5")
