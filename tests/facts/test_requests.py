"""A question is read once into the things asked. No word that narrows it is dropped."""

from datetime import date

import pytest

from deep_inquire.facts.periods.ranges import recent_since
from deep_inquire.facts.request.drafts import FigureDraft, validated
from deep_inquire.facts.request.reading import read_request
from deep_inquire.generator.language import choose_language

TODAY = date(2025, 9, 10)


def lines(question):
    return [
        (*one.entities, *((term.metric, term.words) for term in one.terms))
        for one in read_request(question, TODAY).asked
    ]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Apple's iPhone revenue in FY24", [("Apple", ("revenue", "iPhone"))]),
        (
            "Apple's revenue and Nvidia's net income",
            [("Apple", ("revenue", "")), ("Nvidia", ("net_income", ""))],
        ),
        (
            "Tesla margins",
            [("Tesla", (f"{kind}_margin", "")) for kind in ("gross", "operating", "net")],
        ),
        ("What happened to Apple's revenue?", [("Apple", ("revenue", ""))]),
        ("Apple's cash conversion cycle", [("Apple", ("cash_conversion_cycle", ""))]),
        ("Apple's operating ratio in 2024", [("Apple", ("", "operating ratio"))]),
        (
            "Walmart's free cash flow after dividends and buybacks",
            [("Walmart", ("free_cash_flow", ""), ("dividends_paid", ""), ("buybacks", ""))],
        ),
    ],
)
def test_the_things_asked_keep_their_order_and_their_words(question, expected):
    assert lines(question) == expected


@pytest.mark.parametrize(
    ("written", "period"), [("1Q23", "Q1 2023"), ("FY24", "2024"), ("Q2 of fiscal 2026", "Q2 2026")]
)
def test_periods_are_read_as_analysts_write_them(written, period):
    assert list(map(str, read_request(f"Apple revenue {written}", TODAY).when.points)) == [period]


@pytest.mark.parametrize(
    "question",
    [
        "Who founded Apple?",
        "Summarise Apple's fiscal 2024 results",
        "Is Apple's revenue too dependent on the iPhone?",
        "Does Apple hedge revenue?",
        "How does Apple recognise revenue?",
        "Can Apple afford its dividend?",
    ],
)
def test_a_question_for_words_asks_for_no_figure(question):
    assert not [one for one in read_request(question, TODAY).asked if not one.tentative]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("revenue * 10%", "write 10% in its formula as a decimal"),
        ("revenue FY2024 / revenue FY2023", "different periods"),
        ("revenue growth + free cash flow margin", "a rate of growth"),
        ("operating income * (1 - tax rate)", "mixes a percentage"),
        ("gross margin - operating margin", ""),
        ("net income / revenue * 100%", ""),
    ],
)
def test_a_formula_is_not_read_without_what_sets_its_terms_apart(formula, cause):
    (asked,) = read_request(f"What is Apple's {formula}?", TODAY).asked
    assert cause in asked.unread and bool(cause) == bool(asked.unread)


def test_a_formula_that_cannot_be_read_says_why():
    (asked,) = read_request("Apple's (revenue - capex / assets in 2024", TODAY).asked
    assert "bracket" in asked.unread


@pytest.mark.parametrize(
    ("question", "since"),
    [
        ("What did Apple announce in the past week?", date(2025, 9, 3)),
        ("News on lithium in the last 3 days", date(2025, 9, 7)),
        ("Apple revenue over the last 3 years", None),
    ],
)
def test_the_past_week_is_a_date_limit(question, since):
    assert recent_since(question, TODAY) == since


def test_shorthand_is_not_taken_for_another_language():
    assert choose_language("Apple 2Q25 gross margin, y/y change in bps").code == "en"


@pytest.mark.parametrize(
    ("line", "period", "stands"),
    [
        ("revenue excluding Services", "2024", True),
        ("revenue", "2024", False),
        ("revenue excluding Services", "2023", False),
    ],
)
def test_the_model_s_reading_stands_unless_it_drops_or_changes_something(line, period, stands):
    draft = FigureDraft(companies=["Apple"], line=line, period=period)
    request = validated([draft], "Apple revenue excluding Services in 2024", TODAY)
    assert (request is not None) == stands


@pytest.mark.parametrize(
    ("line", "unit", "formula", "given"),
    [
        ("capex / revenue", "%", "(x0 / x1) * 100", "%"),
        ("365 * payables / cost_of_revenue", "", "365 * x0 / x1", "days"),
    ],
)
def test_the_model_s_formula_keeps_its_unit(line, unit, formula, given):
    draft = FigureDraft(companies=["Apple"], line=line, unit=unit)
    (asked,) = validated([draft], "Work this out for Apple", TODAY).asked
    assert (asked.formula, asked.unit) == (formula, given)


@pytest.mark.parametrize(
    ("question", "years"),
    [
        ("What was Apple's revenue in 2022? What is Nvidia's net margin?", [[2022], []]),
        ("Apple's revenue in 2022, and its cash now", [[2022], []]),
        ("What was Apple's revenue in 2022, and what was its net margin?", [[2022], [2022]]),
        ("What is Apple's revenue and what is its net margin in 2022?", [[2022], [2022]]),
        ("Compare Apple's revenue in 2015 with Nvidia's revenue in 2024", [[2015], [2024]]),
    ],
)
def test_each_part_of_a_question_has_the_period_that_is_meant_for_it(question, years):
    asked = read_request(question, TODAY).asked

    assert [[point.year for point in one.when.points] for one in asked] == years


def test_a_run_of_years_in_chinese_holds_for_each_line():
    asked = read_request("苹果公司过去三年的营收和净利率是多少?", TODAY).asked

    assert [(one.terms[0].metric, one.terms[0].words, one.when.count) for one in asked] == [
        ("revenue", "", 3),
        ("net_margin", "", 3),
    ]


def test_a_share_that_is_asked_as_a_question_is_named_as_a_figure():
    question = "What share of Apple's fiscal 2024 revenue came from Services?"
    [asked] = read_request(question, TODAY).asked
    assert asked.label == "Services share of revenue"
