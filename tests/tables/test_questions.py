"""With no model, a question becomes a rule only if each of its words has a part in it."""

from decimal import Decimal
from pathlib import Path

import pytest

from tests.tables.asking import ORDERS, consult, given, written

RESULTS = Path(__file__).parents[2] / "examples" / "annual-results.csv"


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("What are the total sales in the West region?", 1500.5),
        ("total sales for Total Wine", 300),
        ("total sales not in the West", 900.25),
        ("total sales excluding Acme and Birch", 200),
        ("total sales in Q1 2024", 2200.75),
        ("total sales before March 2024", 1500.5),
        ("total units from 2024-01-01 to 2024-03-02", 6),
        ("total units where sales are at least $700.25", 8),
        ("total sales where units are equal to 4", 200),
        ("How many orders have units between 2 and 4?", 4),
        ("How many units did Acme order?", 8),
        ("How many customers are there?", 4),
        ("How many rows have a missing discount?", 1),
        ("average sales", Decimal("480.15")),
        ("median units", 3.5),
        ("What was the lowest sale?", -100),
        ("total sales in West and East", {"West": 1500.5, "East": 900.25, None: 2400.75}),
        ("Sales by region", {"West": 1500.5, "East": 900.25, None: 2400.75}),
        ("average units by quarter", {"2024-Q1": 2.75, "2024-Q2": 4}),
        ("Which region has the least sales?", {"East": 900.25}),
        ("Top 2 customers by sales", {"Acme": 1900.75, "Total Wine": 300, "Birch": 300}),
        ("Which customer had the most orders?", {"Acme": 2, "Birch": 2}),
        ("Which order has the highest discount?", {"1003, 2024-03-02": 10}),
    ],
)
def test_a_question_is_computed_over_the_records(question, right):
    assert given(consult(question, written(ORDERS))) == right


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("total profit in Narnia", "“profit” and “Narnia”"),
        ("second highest sales", "“second”"),
        ("total sales last year", "“last”"),
        ("total sales in the West or for Acme", "“or”"),
        ("total sales except Acme and East", "“East”"),
        ("total sales from March 2024", "“from March 2024”"),
        ("total units and sales", "“sales”"),
        ("top 10% of customers by sales", "“10%”"),
        ("average sales per customer", "rate"),
        ("total Order ID", "identifiers"),
        ("total sales with a discount over 0.05", "in percent"),
        ("How many orders have no discount?", "0 or blank"),
        ("How many customers have sales over 1000?", "of a row or of their total"),
        ("Which customer has the highest discount?", "“average discount”"),
        ("What is the total?", "“Units”, “Net sales” or “Discount”"),
        ("Wie hoch ist die Summe der Units?", "“Summe”"),
    ],
)
def test_what_cannot_be_placed_is_named(question, named):
    assert named in given(consult(question, written(ORDERS)))


def test_an_ambiguous_column_value_or_date_names_its_candidates():
    path = written(
        "Origin,Destination,Ordered,Shipped,Net sales,Gross sales\n"
        "Oslo,Rome,2023-12-30,2024-01-02,5,7\nRome,Oslo,2024-01-05,2024-01-09,11,13\n"
    )
    assert "“Net sales” or “Gross sales”" in given(consult("total sales", path))
    assert "“Origin” and of “Destination”" in given(consult("total net sales for Oslo", path))
    assert "“Ordered” or “Shipped”" in given(consult("total net sales in 2024", path))
    assert given(consult("total net sales with destination Oslo", path)) == 11
    assert given(consult("total gross sales shipped in 2024", path)) == 20


def test_two_files_that_could_answer_are_named_until_the_question_names_one():
    paths = [
        written(f"Team,Hours\nA,{n}\nB,4\n", f"{name}.csv")
        for n, name in enumerate(("plan", "log"))
    ]
    assert "“plan.csv” or “log.csv”" in given(consult("total hours", *paths))
    assert given(consult("total hours in log.csv", *paths)) == 5


def test_a_word_of_a_file_s_name_stands_for_its_rows_only_if_it_names_them_all():
    sheet = "Kind,Amount\nIn,5\nOut,2\n"
    assert given(consult("total amount of costs", written(sheet, "costs.csv"))) == 7
    both = written(sheet, "income and costs.csv")
    assert "“costs”" in given(consult("total amount of costs", both))


def test_rows_are_listed_whole_or_only_counted():
    path = written("Site,Load\n" + "".join(f"{'AB'[n < 20]}x,{n}\n" for n in range(150)))
    listed = consult("Load of Bx", path).table.result
    assert (len(listed.lines), listed.overall.shown) == (20, "20")
    counted = consult("List the rows of Ax", path).table.result
    assert (counted.lines, counted.overall.shown) == ((), "130")
    assert "“like”" in given(consult("What is the load of Ax like?", path))


@pytest.mark.parametrize(
    "question",
    [
        "What was Apple's total revenue in 2024?",
        "Average revenue of Apple from 2023 to 2025",
        "What was Tesla's total revenue?",
        "Total revenue in 2024",
        "Which company has the highest operating margin?",
    ],
)
def test_a_company_s_figures_are_left_to_the_reader_of_filings(question):
    assert given(consult(question, RESULTS)) is None


def test_a_company_s_rows_in_a_ledger_are_added_up():
    rows = "".join(f"I-{n},{('Apple', 'Acme')[n % 2]},{n}\n" for n in range(40))
    path = written(f"Invoice,Company,Revenue\n{rows}")
    assert given(consult("Total revenue for Apple", path)) == 380
    assert given(consult("What was Acme's revenue?", path)) == 400


def test_a_ranking_of_companies_is_in_the_title_s_millions():
    found = consult("Which company had the highest net income in 2024?", RESULTS)
    assert (given(found), found.answers[0].unit) == ({"Apple, 2024": Decimal("93736e6")}, "USD")


@pytest.mark.parametrize(
    "question", ["How many moons does Jupiter have?", "Top risks for Acme", "Who is Acme?"]
)
def test_other_questions_are_left_to_research(question):
    assert given(consult(question, written(ORDERS), alone=False)) is None
