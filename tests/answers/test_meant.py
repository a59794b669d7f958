"""The line, the sign and the arithmetic are those that were meant."""

from datetime import date

import pytest

from deep_inquire.facts.request.drafts import FigureDraft, validated
from tests.answers.asking import consult, given
from tests.facts.filings import filing, titled

M = 10**6
HEAD = "Year Ended December 31, | 2025 | 2024"
INCOME = f"""{HEAD}
    Revenue | $500 | $400
    Cost of revenue | (200) | (190)
     | 300 | 210
    Operating income | 90 | 70
    Net income (loss) | (60) | 10"""
BALANCE = """December 31, | 2025 | 2024
    Cash and cash equivalents | $44 | $41
    Investments | 98 | 97
    Total assets | $900 | $950"""
CASH = f"""{HEAD}
    Net cash provided by operating activities | $120 | $100
    Payments to acquire property, plant and equipment | (30) | (25)
    Net cash used by investing activities | (35) | (20)
    Debt repayments | (13) | (15)
    Proceeds from (repayments of) commercial paper | (7) | 4
    Dividends paid | (28) | (26)
    Net cash used by financing activities | (48) | (37)"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    body = titled("Consolidated Statements of Operations", INCOME)
    body += titled("Consolidated Balance Sheets", BALANCE)
    body += titled("Consolidated Statements of Cash Flows", CASH)
    (path := tmp_path_factory.mktemp("filing") / "annual.html").write_text(filing(body), "utf-8")
    home = tmp_path_factory.mktemp("home")
    return lambda question, request=None: given(consult(question, [path], home, request))


@pytest.mark.parametrize(
    ("question", "millions"),
    [
        ("Norvik's operating, investing and financing cash flows in 2025", [120, -35, -48]),
        ("Norvik capex in 2025", [30]),
        ("How much cash did Norvik pay in dividends in 2025?", [28]),
        ("How much cash did Norvik spend on debt repayments in 2025?", [13]),
        ("How much cash did Norvik have in 2025?", [44]),
        ("Norvik's proceeds from (repayments of) commercial paper in 2025", [-7]),
        ("Norvik net income in 2025, year over year", [-60, -70]),
    ],
)
def test_the_figure_that_was_meant(ask, question, millions):
    assert ask(question) == [value * M for value in millions]


@pytest.mark.parametrize("word", ["operating", "investing"])
def test_a_word_names_no_row_by_its_stem_or_by_a_statement_s_title(ask, word):
    [reason] = ask(f"Norvik {word} in 2025")
    assert "could not be identified" in reason


def test_growth_across_zero_is_given_as_its_amounts(ask):
    [reason] = ask("Norvik net income growth in 2025")
    assert reason.endswith("as a percentage, since it went from $10 million to -$60 million")


def test_rules_do_not_put_other_arithmetic_in_place_of_a_model_s(ask):
    question = "What was Norvik's revenue, in total, in 2024 and 2025?"
    asked = {"companies": ["Norvik"], "period": "FY2024 to FY2025", "operations": ["yoy"]}
    drafts = [FigureDraft(line=line, **asked) for line in ("revenue", "berths")]

    *values, reason = ask(question, validated(drafts, question, date(2026, 6, 1)))

    assert ask(question) == [900 * M]
    assert values == [400 * M, 500 * M, 25] and "berths" in reason
