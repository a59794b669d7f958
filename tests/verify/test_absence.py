from datetime import date

import pytest

from deep_inquire.types.figures import Period
from deep_inquire.verify.gate.absence import with_absence_checked
from deep_inquire.verify.gate.checking import Gate
from tests.verify.evidence import FIGURES, checked, figure

YEAR = Period(start=date(2024, 1, 1), end=date(2024, 12, 31), label="FY2024")
GATE = Gate([], [*FIGURES, figure("F5", "391000000000", period=YEAR)])


def absence(sentence):
    return with_absence_checked(checked(sentence, GATE)[0], GATE.index)


@pytest.mark.parametrize(
    ("sentence", "key"),
    [
        ("The evidence does not give Tailspin's revenue for 2024.", "F5"),
        ("The sources do not provide Tailspin's net revenue for Q3 FY2025.", "F2"),
    ],
)
def test_a_figure_that_the_run_has_is_not_missing(sentence, key):
    claim = absence(sentence).claim
    assert (claim.verdict, claim.finding, claim.evidence) == ("unsupported", "contradicted", (key,))
    assert claim.right and claim.place


@pytest.mark.parametrize(
    "lacked",
    [
        "give Tailspin's revenue for 2023",
        "give Tailspin's revenue for 2025",
        "give Wingtip's revenue for 2024",
        "give revenue for 2024",
        "give Tailspin's revenue by region for 2024",
        "give Tailspin's revenue for each quarter of 2024",
        "give Tailspin's quarterly revenue for 2024",
        "give Tailspin's revenue growth for 2024",
        "explain Tailspin's revenue for 2024",
    ],
)
def test_anything_narrower_or_other_is_left_to_the_judge(lacked):
    found = absence(f"The evidence does not {lacked}.")
    assert found.open and found.claim.finding == "open"


def test_a_remark_on_the_question_is_no_claim():
    assert absence("The user asks about revenue.").claim is None
