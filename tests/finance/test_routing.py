from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.calendars import (
    FiscalCalendar,
    FiscalYear,
    add_months,
    calendar_quarter,
)
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.facts.request.reading import read_request
from deep_inquire.facts.request.signs import is_numerical, needs_arithmetic


@pytest.mark.parametrize(
    "question",
    [
        "What is the volume of Lake Superior?",
        "How does DNA replication work?",
        "What are the best options for a trip to Rome?",
        "How much profit does an apple orchard make?",
        "What was the tax revenue of the Roman Empire?",
        "How large is the US national debt?",
        "What is technical debt in Python projects?",
        "what is the best way to increase revenue",
        "Explain what EBITDA means",
        "Is IT ALL a matter of the price of eggs?",
        "Who founded Apple?",
        "When did Johnny Cash die?",
        "How close is Mars to the Sun?",
    ],
)
async def test_other_questions_cost_no_request(sec, ask, question):
    reply = await ask(question)
    assert not (sec.requests or reply.figures or reply.missing or reply.problems)


@pytest.mark.parametrize(
    "question",
    [
        "How much debt does Kraft Heinz have?",
        "Which has more cash, Kraft Heinz or Under Armour?",
        "kraft heinz net income 2017",
        "What is $F trading at?",
        "price of Bitcoin",
        "苹果2024年的营收是多少",
        "What is 15% of 240?",
    ],
)
def test_numerical_questions_are_seen(question):
    assert is_numerical(question)


def test_arithmetic_is_told_from_reading():
    assert needs_arithmetic("What is the percentage change in Other from 2018 to 2019?")
    assert needs_arithmetic("What was the operating margin?")
    assert not needs_arithmetic("What was Apple's revenue in 2024?")
    assert not needs_arithmetic("How has jazz changed since the war?")


@pytest.mark.parametrize(
    ("question", "metrics"),
    [
        ("What did it spend on buybacks and dividends?", ["buybacks", "dividends_paid"]),
        ("What dividends has it declared?", ["dividends"]),
        ("How many days of inventory does it hold?", ["days_inventory_outstanding"]),
    ],
)
def test_a_metric_is_read_in_its_context(question, metrics):
    assert [one.terms[0].metric for one in read_request(question, date.today()).asked] == metrics


@pytest.mark.parametrize(
    ("question", "lacking"),
    [
        ("Acme's revenue per share", "per share"),
        ("Acme's rent as a percent of revenue", "rent as a percent of revenue"),
    ],
)
async def test_a_total_does_not_pass_for_what_was_asked_of_it(sec, ask, question, lacking):
    assert lacking in " ".join((await ask(question)).missing)


days = st.dates(date(1990, 1, 1), date(2060, 12, 31))


@given(days, st.integers(-240, 240))
def test_adding_months_moves_just_that_many(day, months):
    moved = add_months(day, months)
    assert (moved.year - day.year) * 12 + moved.month - day.month == months
    assert abs(add_months(moved, -months) - day) <= timedelta(3)


@given(
    days,
    st.sampled_from([(13, 13, 13, 13), (14, 13, 13, 13), (12, 12, 12, 17), (16, 12, 12, 12)]),
    st.integers(-2, 2),
)
def test_quarters_are_numbered_in_any_calendar_of_weeks(start, weeks, years_away):
    ends = [start + timedelta(weeks=sum(weeks[: n + 1]), days=-1) for n in range(4)]
    calendar = FiscalCalendar([FiscalYear(start, ends[-1], 2020)])
    labels = [calendar.quarter(end + timedelta(weeks=52 * years_away)).label for end in ends]
    assert labels == [f"Q{n} FY{2020 + years_away}" for n in (1, 2, 3, 4)]


@given(st.integers(1990, 2060), st.integers(1, 12), st.integers(-4, 3))
def test_successive_quarters_fall_in_successive_calendar_quarters(year, month, drift):
    end = date(year, month, 1) - timedelta(1)
    one, two = calendar_quarter(end + timedelta(drift)), calendar_quarter(add_months(end, 3))
    assert (two[0] - one[0]) * 4 + two[1] - one[1] == 1


@given(days)
def test_a_date_is_read_however_it_is_written(day):
    for text in (str(day), f"{day:%B} {day.day}, {day.year}", f"{day.day} {day:%b %Y}"):
        assert [point.day for point in read_when(f"revenue to {text}", day).points] == [day]


def test_an_impossible_date_is_named():
    with pytest.raises(UsageError, match="2024-02-30"):
        read_when("revenue to 2024-02-30", date(2025, 1, 1))


@pytest.mark.parametrize(
    ("question", "quarters"),
    [
        ("revenue in the second quarter of 2025 compared with the first?", [1, 2]),
        ("revenue in the first and second quarters of fiscal 2025", [1, 2]),
        ("revenue from the first to the third quarter of 2025", [1, 3]),
        ("second quarter 2025 revenue: who was first?", [2]),
        ("First, give revenue for the third quarter of 2025", [3]),
    ],
)
def test_a_quarter_may_be_named_by_its_ordinal_alone(question, quarters):
    points = read_when(question, date(2026, 1, 1)).points
    assert [(point.year, point.quarter) for point in points] == [(2025, q) for q in quarters]
