from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from deep_inquire.planner.changes.figures import figure_changes
from deep_inquire.planner.changes.findings import Known, edits_in, news_in
from deep_inquire.planner.changes.relevance import Topic
from deep_inquire.planner.changes.statements import reading_of
from deep_inquire.processor.extract import extract
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.readings import Part, Reading
from deep_inquire.types.runs import Report

URL = "https://example.com/a.md"
ANYTHING = "What is new?"
TABLE = """In millions

| | 2025 | 2024 |
|---|---|---|
| Revenue | {} | 880 |
| Net income | {} | 70 |"""


def reading(markdown):
    document = extract(markdown.encode(), url=URL)
    return Reading(url=URL, title=document.title, parts=tuple(map(Part.of, document.blocks)))


def changes(before, now, question=ANYTHING):
    before = reading(before) if isinstance(before, str) else before
    found = edits_in(before, reading(now), Topic(question), is_named=True)
    return tuple(one.text for one in found if one.is_asked)


def sections(layout, **fees):
    return "# Harbour Bank\n\n" + "\n\n".join(layout.format(*pair) for pair in fees.items())


LAYOUTS = [
    "## {0} card\n\nThe {0} card has a yearly fee of ${1}. Ask at any branch for the full terms.",
    "## {0} card\n\nThe yearly fee for this product is ${1}, taken each January.",
    "## {0} card\n\n### Fees\n\nYearly fee: ${1}",
    "## {0} card\n\n| Charge | Amount |\n|---|---|\n| Yearly fee | ${1} |\n| Copy | free |",
    "{0} card\n\n${1}",
    "- {0} card: ${1}",
    "The {0} card has a yearly fee of ${1}.",
]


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
            "3 March 2026 → 10 April 2026",
        ),
        ("It will be published on 3 May.", "It will be published on 9 May.", "3 May → 9 May"),
        ("Das Album erscheint am 4. Februar.", "Das Album erscheint am 5. Februar.", "Februar"),
        ("The yard was built 18 years ago.", "The yard was built 11 years ago.", "18 years → 11"),
        ("The gate opens at 08:00.", "The gate opens at 08:30.", "08:00 → 08:30"),
        ("Der Preis ist 1.234,50 €.", "Der Preis ist 1.334,50 €.", "1.334,50"),
        ("As of 3 May 2026 the rate is 5%.", "As of 4 May 2026 the rate is 6%.", "”: 5% → 6%"),
    ],
)
def test_a_moved_figure_is_the_one_change(before, now, move):
    [line] = changes(before, now)
    assert line.startswith("Moved: ") and move in line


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
        ("Pro costs $20. Basic costs $10.", "Basic costs $10.\n\nPro costs $20."),
        (
            "Pro costs $20. Last updated 3 March 2026 at 10:15.",
            "Pro costs $20. Last updated 4 March 2026 at 11:40.",
        ),
        ("Pro costs $20 (checked 2026-03-03).", "Pro costs $20 (checked 2026-03-04)."),
        ("Tuesday, 3 March 2026\n\nPro costs $20.", "Wednesday, 4 March 2026\n\nPro costs $20."),
        (
            "Pro costs $20. It has been viewed 90 times.",
            "Pro costs $20. It has been viewed 99 times.",
        ),
        (
            "Pro costs $20.\n\nYou are visitor number 5",
            "Pro costs $20.\n\nYou are visitor number 8",
        ),
        ("Pro costs $20.\n\nPosted 5 minutes ago", "Pro costs $20.\n\nPosted 2 hours ago"),
        ("Pro costs $20.", "Pro costs $20.\n\n14 comments"),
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
    assert changes(before, now) == (f"Reversed: “{before}” → “{now}”",)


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
    assert changes(known, f"{known} {added}") == (f"New: “{added}”",)


def test_two_figures_that_swap_have_both_moved():
    found = changes("Basic costs $10. Pro costs $20.", "Basic costs $20. Pro costs $10.")
    assert [line.split("”: ")[1] for line in found] == ["$10 → $20", "$20 → $10"]


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("The skiff is out of stock.", "The skiff is in stock."),
        ("The skiff costs $90 and is out of stock.", "The skiff costs $90 and is in stock."),
        ("A berth costs $410 a day.", "A berth costs $410 a week."),
        ("Orbit has bought Comet.", "Comet has bought Orbit."),
        ("The plant will open in Ohio.", "The plant may open in Ohio."),
        ("Revenue was $4 billion in 2024.", "Revenue was $5 billion in 2025."),
        ("The Model 3 costs $30,000.", "The Model 5 costs $41,000."),
        ("Out of stock", "In stock"),
    ],
)
def test_a_change_in_words_is_shown_whole_and_is_no_move(before, now):
    [line] = changes(f"Welcome to the shop.\n\n{before}", f"Welcome to the shop.\n\n{now}")
    assert line == f"Changed: “{before}” → “{now}”"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_figure_is_only_held_against_that_of_the_same_product(layout):
    before = sections(layout, Gold=100, Green=191, Farm=205)

    def after(**fees):
        return changes(before, sections(layout, **fees), "What are Harbour Bank's yearly fees?")

    [moved] = after(Farm=255, Gold=100, Green=191)
    assert moved.startswith("Moved") and "Farm" in moved and moved.endswith("$205 → $255")
    assert after(Farm=205, Green=191, Gold=100) == ()
    [gone] = after(Green=191, Farm=205)
    assert gone.startswith("Gone") and "Gold" in gone and "$100" in gone
    replaced = after(Ruby=150, Green=191, Farm=205)
    assert [line.partition(":")[0] for line in replaced] == ["Gone", "New"]
    assert len(after(Gold=191, Green=100, Farm=205)) == 2


@pytest.mark.parametrize("layout", LAYOUTS)
def test_another_products_figure_is_not_what_was_asked(layout):
    question, before = "What does the Farm card cost?", sections(layout, Gold=100, Farm=205)
    assert changes(before, sections(layout, Gold=120, Farm=205), question) == ()
    assert len(changes(before, sections(layout, Gold=120, Farm=255), question)) == 1


def test_each_part_of_a_question_counts_and_a_shared_word_does_not():
    said = "# Dock\n\nThe daily berth fee for yachts is ${}. The crane fee is ${}. Parking is {}."
    question, before = (
        "What is the daily berth fee for yachts, and parking?",
        said.format(9, 5, "free"),
    )
    assert changes(before, said.format(9, 6, "free"), question) == ()
    assert len(changes(before, said.format(8, 5, "closed"), question)) == 2


def test_a_title_says_what_the_figures_under_it_are():
    said = "# Berth fees\n\nBerth fees are set each spring.\n\nYachts pay ${} a day."
    assert len(changes(said.format(10), said.format(12), "What are the berth fees?")) == 1


def test_a_figure_is_about_what_the_sentence_beside_it_names():
    said = "The berth fee is set each spring. Boats pay ${} a day.\n\nSoup is ${}."
    [line] = changes(said.format(410, 4), said.format(420, 5), "What is the berth fee?")
    assert line.endswith("$410 → $420")


def test_a_heading_that_recurs_belongs_to_the_one_before_it():
    layout = "## {0} card\n\n## Fees\n\nThe yearly fee for this product is ${1}."
    before = sections(layout, Gold=100, Farm=205)
    assert changes(before, sections(layout, Farm=205, Gold=100)) == ()
    assert "→" not in "".join(changes(before, sections(layout, Ruby=150, Farm=205)))
    [moved] = changes(before, sections(layout, Farm=255, Gold=100))
    assert "Farm" in moved and moved.endswith("$205 → $255")


def test_a_counter_is_a_change_to_one_who_asks_for_it():
    said = "The museum had {} visitors. Entry costs $9."
    [line] = changes(said.format(900), said.format(950), "How many visitors did the museum have?")
    assert line.endswith("900 → 950")


def test_a_new_column_moves_no_figure():
    now = TABLE.replace("2025 | 2024", "2026 | 2025").format(990, 80)
    now = now.replace("880", "900").replace("| 70", "| 75")
    found = changes(TABLE.format(900, 75), now)
    assert found and not [line for line in found if line.startswith("Moved")]


def test_a_page_met_for_the_first_time_gives_only_what_is_asked_and_not_known():
    known = Known([Passage(text="Orbit's revenue was $4.2 billion in 2024.", url=URL)])
    page = reading(
        "Orbit had sales of $4.2 billion in 2024.\n\nOtters sleep 11 hours a day.\n\n"
        "Orbit's revenue was $5.1 billion in 2025."
    )
    [found] = news_in(page, Topic("What is Orbit's revenue?"), known)
    assert found.text == "New: “Orbit's revenue was $5.1 billion in 2025.”"


def test_cited_passages_show_an_edit_but_not_what_came_or_was_read_otherwise():
    cited = reading_of([Passage(text="Pro costs $20. Orbit has 4121 staff. It is", url=URL)])
    now = "Basic costs $9. Pro costs ${}. Orbit has 412¹ staff. It is based in Ohio."
    assert changes(cited, now.format(20)) == ()
    assert changes(cited, now.format(25)) == ("Moved: “Pro costs $25.”: $20 → $25",)


def test_structured_figures_are_compared_by_entity_metric_and_period():
    def revenue(year, value):
        period = Period(end=date(year, 12, 31), label=f"FY{year}")
        named = {"entity": "Orbit", "metric": "revenue", "unit": "USD", "currency": "USD"}
        return Figure(id=f"{year}{value}", key="F1", value=Decimal(value), period=period, **named)

    before = revenue(2023, "3e9"), revenue(2024, "4e9")
    now = replace(before[0], provider="Another"), revenue(2024, "4.1e9"), revenue(2025, "5e9")
    earlier = [Report(id="", question="", markdown="", status="complete", figures=before)]
    moved, new = figure_changes(now, earlier)
    assert moved.startswith("Moved: Orbit revenue FY2024: $4") and "→ $4.1" in moved
    assert new.startswith("New: Orbit revenue FY2025: $5")
